//! The keys of a kustomization, and of a builtin plugin's config, that are known to be safe.
//!
//! kustomize fetches a URL in any field that holds a path. So a key that is not listed here is never
//! copied, and a path is replaced by one of our own.

#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// There is no path in it, at any depth.
    Data,
    /// No check depends on it.
    Unneeded,
    Map(Keys),
    List(&'static Shape),
    /// The path of manifests, or of a directory with a kustomization.
    Resource,
    /// The path of a file that only kustomize has to understand.
    File,
    /// The path of a file that values come from.
    Input,
    /// As `Input`, with an optional `KEY=` before it.
    KeyedInput,
    /// A Secret's `KEY=VALUE`.
    SecretLiteral,
    /// As `KeyedInput`, for a Secret. The file is not read.
    SecretFile,
    /// The path of a Secret's keys and values, which is not read.
    SecretInput,
    PatchPath,
    PatchText,
    PatchPathOrText,
    /// The path or the text of plugins' configs.
    Plugins,
    Chart,
}

pub(super) type Keys = &'static [(&'static str, Shape)];

use Shape::{
    Chart, Data, File, Input, KeyedInput, List, Map, PatchPath, PatchPathOrText, PatchText,
    Plugins, Resource, SecretFile, SecretInput, SecretLiteral, Unneeded,
};

pub(super) const KUSTOMIZATION: Keys = &[
    ("apiVersion", Data),
    ("kind", Data),
    ("metadata", Unneeded),
    ("resources", List(&Resource)),
    ("bases", List(&Resource)),
    ("components", List(&Resource)),
    ("namePrefix", Data),
    ("nameSuffix", Data),
    ("namespace", Data),
    ("commonLabels", Data),
    ("labels", Data),
    ("commonAnnotations", Data),
    ("images", Data),
    ("imageTags", Data),
    ("replicas", Data),
    ("vars", Data),
    ("generatorOptions", Data),
    ("sortOptions", Unneeded),
    ("buildMetadata", Unneeded),
    ("openapi", Map(&[("path", File), ("version", Data)])),
    ("crds", List(&File)),
    ("configurations", List(&File)),
    ("configMapGenerator", List(&Map(CONFIG_MAP))),
    ("secretGenerator", List(&Map(SECRET))),
    ("patchesStrategicMerge", List(&PatchPathOrText)),
    ("patches", List(&Map(PATCH))),
    ("patchesJson6902", List(&Map(PATCH))),
    ("replacements", REPLACEMENTS),
    ("generators", List(&Plugins)),
    ("transformers", List(&Plugins)),
    ("validators", List(&Plugins)),
    ("helmGlobals", Unneeded),
    ("helmCharts", List(&Chart)),
    ("helmChartInflationGenerator", List(&Chart)),
];

const PATCH: Keys = &[
    ("path", PatchPath),
    ("patch", PatchText),
    ("target", Data),
    ("options", Data),
];

const REPLACEMENTS: Shape = List(&Map(&[
    ("path", Input),
    ("source", Data),
    ("sourceValue", Data),
    ("targets", Data),
]));

const CONFIG_MAP: Keys = &[
    ("name", Data),
    ("namespace", Data),
    ("behavior", Data),
    ("options", Data),
    ("literals", Data),
    ("files", List(&KeyedInput)),
    ("envs", List(&Input)),
    ("env", Input),
];

/// Its files are often kept out of Git, and no check may read them. A replacement may need a key, so
/// those that the kustomization spells out get a stand-in value.
const SECRET: Keys = &[
    ("name", Data),
    ("namespace", Data),
    ("behavior", Data),
    ("options", Data),
    ("type", Data),
    ("literals", List(&SecretLiteral)),
    ("files", List(&SecretFile)),
    ("envs", List(&SecretInput)),
    ("env", SecretInput),
];

/// What every builtin's config has. Annotations are left behind, as one of them can name a program.
pub(super) const BUILTIN_HEADER: Keys = &[
    ("apiVersion", Data),
    ("kind", Data),
    (
        "metadata",
        Map(&[
            ("name", Data),
            ("namespace", Data),
            ("labels", Unneeded),
            ("annotations", Unneeded),
        ]),
    ),
];

pub(super) const BUILTINS: &[(&str, Keys)] = &[
    (
        "AnnotationsTransformer",
        &[("annotations", Data), ("fieldSpecs", Data)],
    ),
    ("ConfigMapGenerator", CONFIG_MAP),
    ("HashTransformer", &[]),
    (
        "ImageTagTransformer",
        &[("imageTag", Data), ("fieldSpecs", Data)],
    ),
    (
        "LabelTransformer",
        &[("labels", Data), ("fieldSpecs", Data)],
    ),
    (
        "NamespaceTransformer",
        &[
            ("fieldSpecs", Data),
            ("unsetOnly", Data),
            ("setRoleBindingSubjects", Data),
        ],
    ),
    (
        "PatchJson6902Transformer",
        &[("path", PatchPath), ("jsonOp", PatchText), ("target", Data)],
    ),
    (
        "PatchStrategicMergeTransformer",
        &[("paths", List(&PatchPathOrText)), ("patches", PatchText)],
    ),
    ("PatchTransformer", PATCH),
    (
        "PrefixSuffixTransformer",
        &[("prefix", Data), ("suffix", Data), ("fieldSpecs", Data)],
    ),
    (
        "PrefixTransformer",
        &[("prefix", Data), ("fieldSpecs", Data)],
    ),
    ("ReplacementTransformer", &[("replacements", REPLACEMENTS)]),
    (
        "ReplicaCountTransformer",
        &[("replica", Data), ("fieldSpecs", Data)],
    ),
    ("SecretGenerator", SECRET),
    (
        "SuffixTransformer",
        &[("suffix", Data), ("fieldSpecs", Data)],
    ),
];
