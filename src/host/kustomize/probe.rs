//! Makes a build keep what kustomize drops at its end, and reads that back.
//!
//! kustomize prints no rename history and no `local-config` object. So builtin transformers of ours
//! copy each object's metadata to a field of its own, and a stamp says which manifest it was.

use super::history::{AWAITS_HASH, PREVIOUS_NAMES, PREVIOUS_NAMESPACES};
use crate::host::flow;
use crate::object::known::LOCAL_CONFIG;
use crate::object::{File, Object, Sighting, Source};
use crate::yaml::Node;

/// kustomize keeps annotations with this prefix even through a patch that replaces them all.
const INTERNAL: &str = "internal.config.kubernetes.io/";
const STAMP: &str = "internal.config.kubernetes.io/resolve-sinks-stamp";
/// Top-level fields: the metadata after all of the overlay's transformers, and when ours last ran.
const AT_THE_END: &str = "resolveSinksAtTheEnd";
const AT_TRANSFORMER: &str = "resolveSinksAtTransformer";

/// Names an object as its author wrote it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Stamp {
    pub(super) manifest: usize,
    pub(super) position: usize,
}

/// The manifest with this label, for the copy.
pub(super) fn stamped(source: &Source, manifest: &str) -> String {
    let mut text = String::new();
    for (position, object) in Object::all_of(&[source]).iter().enumerate() {
        let mut annotations = object.annotations().map(flow::entries).unwrap_or_default();
        flow::set(&mut annotations, STAMP, format!("at-{manifest}-{position}"));
        let entries = flow::with_annotations(object.node, &annotations);
        text.push_str(&flow::document(&flow::map(&entries)));
    }
    text
}

pub(super) fn in_place_of_transformer(mapping: &str) -> String {
    let operations = format!(
        r#"[{{"op": "copy", "from": "/metadata", "path": "/{AT_TRANSFORMER}"}},
            {{"op": "add", "path": "/{AT_TRANSFORMER}/mapping", "value": "m{mapping}"}}]"#
    );
    patch_of_all(&format!("resolve-sinks-{mapping}"), &operations)
}

/// The files of a kustomization that builds the overlay at this relative path.
pub(super) fn around(overlay: &str) -> Vec<File> {
    let keep_metadata =
        format!(r#"[{{"op": "copy", "from": "/metadata", "path": "/{AT_THE_END}"}}]"#);
    let keep_local_config = format!(
        "{{apiVersion: builtin, kind: AnnotationsTransformer, metadata: {{name: resolve-sinks}}, \
         annotations: {{{LOCAL_CONFIG}: 'false'}}, \
         fieldSpecs: [{{path: metadata/annotations, create: true}}]}}"
    );
    let probes =
        patch_of_all("resolve-sinks", &keep_metadata) + &flow::document(&keep_local_config);
    let kustomization = format!(
        "resources: [{}]\ntransformers: [probes.yaml]\n",
        flow::string(overlay)
    );
    vec![
        File::new("kustomization.yaml", kustomization),
        File::new("probes.yaml", probes),
    ]
}

/// Unlike an entry of `patches`, this adds nothing to the history, which would steer `nameReference`.
fn patch_of_all(name: &str, operations: &str) -> String {
    flow::document(&format!(
        "{{apiVersion: builtin, kind: PatchJson6902Transformer, metadata: {{name: {name}}}, \
         target: {{name: '.*'}}, jsonOp: {}}}",
        flow::string(operations)
    ))
}

/// `number` gives that of the manifest with a label.
pub(super) fn stamp(built: &Object<'_>, number: impl Fn(&str) -> Option<usize>) -> Option<Stamp> {
    let stamp = built.annotation(STAMP)?.strip_prefix("at-")?;
    let (manifest, position) = stamp.split_once('-')?;
    Some(Stamp {
        manifest: number(manifest)?,
        position: position.parse().ok()?,
    })
}

/// The label of the mapping with which our transformer would last have run on the object.
pub(super) fn mapping<'o>(built: &Object<'o>) -> Option<&'o str> {
    let label = built.node.get(AT_TRANSFORMER)?.get_str("mapping")?;
    label.strip_prefix('m')
}

pub(super) fn sighting(built: &Object<'_>) -> Option<Sighting> {
    let metadata = built.node.get(AT_TRANSFORMER)?;
    Some(Sighting {
        name: metadata.get_str("name")?.to_owned(),
        namespace: metadata.get_str("namespace").map(str::to_owned),
        earlier_names: listed(metadata, PREVIOUS_NAMES).map(Into::into).collect(),
    })
}

/// The oldest name and namespace that kustomize remembers.
pub(super) fn first_identity<'a>(built: &Object<'a>) -> (&'a str, Option<&'a str>) {
    let metadata = built.node.get(AT_THE_END);
    let history = metadata.map_or(Vec::new(), |it| history(built, it, None));
    match history.first() {
        Some(&(name, namespace)) => (name, Some(namespace)),
        None => (built.name, built.namespace),
    }
}

/// The object as it is applied, with the annotations that a transformer would see on it.
/// `written` is what it was made from.
pub(super) fn restored(built: &Object<'_>, written: Option<&Object<'_>>) -> String {
    let Some(metadata) = built.node.get(AT_THE_END) else {
        return flow::document(&flow::value(built.node));
    };
    let mut annotations = built.annotations().map(flow::entries).unwrap_or_default();
    annotations.retain(|(key, _)| *key != LOCAL_CONFIG);
    let at_the_end = metadata.get("annotations").map(flow::entries);
    for (key, value) in at_the_end.unwrap_or_default() {
        if key == LOCAL_CONFIG || key.starts_with(INTERNAL) {
            flow::set(&mut annotations, key, value);
        }
    }
    if built.node.get(AT_TRANSFORMER).is_none() {
        // Only a transformer runs before the hash is added.
        annotations.retain(|(key, _)| *key != AWAITS_HASH);
    }
    let (names, namespaces): (Vec<_>, Vec<_>) =
        history(built, metadata, written).into_iter().unzip();
    for (key, list) in [(PREVIOUS_NAMES, names), (PREVIOUS_NAMESPACES, namespaces)] {
        if !list.is_empty() {
            flow::set(&mut annotations, key, flow::string(&list.join(",")));
        }
    }
    let mut entries = flow::with_annotations(built.node, &annotations);
    entries.retain(|(key, _)| ![AT_THE_END, AT_TRANSFORMER].contains(key));
    flow::document(&flow::map(&entries))
}

/// Earlier names with their namespaces, oldest first. kustomize's own list lacks the name before a
/// replacement or a `patchesJson6902`, and as yet the one before the hash.
fn history<'a>(
    built: &Object<'a>,
    metadata: Node<'a>,
    written: Option<&Object<'a>>,
) -> Vec<(&'a str, &'a str)> {
    let identity = |name, namespace: Option<&'a str>| (name, namespace.unwrap_or("default"));
    let names = listed(metadata, PREVIOUS_NAMES);
    let mut history: Vec<_> = names.zip(listed(metadata, PREVIOUS_NAMESPACES)).collect();
    let now = identity(built.name, built.namespace);
    if let Some(before_hash) = metadata.get_str("name").filter(|it| *it != built.name) {
        history.push(identity(before_hash, built.namespace));
    }
    if let Some(first) = written.map(|object| identity(object.name, object.namespace))
        && first != *history.first().unwrap_or(&now)
    {
        history.insert(0, first);
    }
    history
}

fn listed<'a>(metadata: Node<'a>, annotation: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let list = metadata.get_in(&["annotations", annotation]);
    let text = list.and_then(Node::as_str);
    text.into_iter().flat_map(|it| it.split(','))
}
