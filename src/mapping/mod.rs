//! The mapping: where it comes from, and the settings laid over it. Templates are compiled elsewhere.

mod check;
mod schema;
mod settings;
mod spec;

pub use schema::mapping_schema;
pub(crate) use schema::read_typed;
use spec::SinkMapping;
pub(crate) use spec::{Action, Encryption, Matcher, OnDeferred, Rule, Selector, Spec, Unmapped};

use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::object::{CONFIG_MAP, GroupKind, Index, LOCAL_CONFIG, Object, SINK_MAPPING, Scope};
use crate::path::{FieldPath, Query, Segment};
use crate::wording::{self, clip};

/// The variables of every template.
pub(crate) const VARIABLES: &[&str] = &[
    "ref",
    "object",
    "holder",
    "values",
    "clusterDomain",
    "systemNamespace",
];
/// The ConfigMap in which Knative keeps its own mapping.
const KNATIVE_MAPPING: &str = "config-kreference-mapping";

/// Something that configures a run.
#[derive(Clone)]
pub(crate) enum Layer<'a> {
    /// A SinkMapping or a ConfigMap.
    Object(Object<'a>),
    /// A map of settings inside another object, such as a Kptfile step's `configMap`.
    Inline(Object<'a>, FieldPath),
    /// `--set KEY=VALUE`.
    Setting(&'a str, &'a str),
}

/// A rule in Knative's own format.
pub(crate) struct KnativeRule<'a> {
    pub(crate) key: &'a str,
    pub(crate) matcher: Matcher,
    pub(crate) template: &'a str,
    pub(crate) origin: Option<(Object<'a>, FieldPath)>,
}

#[derive(Default)]
pub(crate) struct Mapping<'a> {
    pub(crate) spec: Spec,
    /// The SinkMapping that `spec` was read from.
    pub(crate) origin: Option<Object<'a>>,
    /// They follow `spec.rules`.
    pub(crate) knative_rules: Vec<KnativeRule<'a>>,
    /// The rules of a `config-kreference-mapping` that is left to Knative.
    pub(crate) left_to_knative: Vec<KnativeRule<'a>>,
    /// It has mistakes, so nothing that depends on it can be judged.
    pub(crate) is_broken: bool,
    /// The parsed paths of each entry of `spec.kinds`.
    destinations: Vec<Vec<Query>>,
    deferred_fields: Vec<Vec<Query>>,
}

impl<'a> Mapping<'a> {
    /// The first SinkMapping of `layers` is the base, else the one among `own_objects`. The other
    /// layers are laid over it in order.
    pub(crate) fn load(
        layers: &[Layer<'a>],
        own_objects: impl Iterator<Item = &'a Object<'a>>,
        all_objects: &[Object<'a>],
        problems: &mut Vec<Diagnostic>,
    ) -> Self {
        let among: Vec<&Object<'a>> = own_objects
            .filter(|object| object.kind == SINK_MAPPING)
            .collect();
        problems.extend(among.iter().filter_map(|object| not_local_config(object)));
        let first_problem = problems.len();
        let given = layers.iter().find_map(|layer| match layer {
            Layer::Object(object) if object.kind != CONFIG_MAP => Some(*object),
            _ => None,
        });
        let mut mapping = Self::default();
        match (given, among.as_slice()) {
            (None, []) => {}
            (Some(object), _) | (None, &[&object]) => mapping.read(object, problems),
            (None, [_, second, ..]) => {
                let names = wording::list(among.iter().map(|object| format!("`{}`", object.name)));
                let message = format!("the package has {} SinkMappings: {names}", among.len());
                let several = Diagnostic::new(
                    Code::SeveralMappings,
                    message,
                    "keep one, or choose one with `configPath` or `--config`",
                );
                problems.push(second.flag(&FieldPath::default(), several));
            }
        }
        for layer in layers {
            match layer {
                Layer::Object(object) if object.kind == CONFIG_MAP => {
                    mapping.lay_map(object, &FieldPath::of(&["data"]), problems)
                }
                Layer::Object(_) => {}
                Layer::Inline(object, path) => mapping.lay_map(object, path, problems),
                Layer::Setting(key, text) => problems.extend(mapping.lay(key, text, None).err()),
            }
        }
        for object in all_objects
            .iter()
            .filter(|object| object.kind == CONFIG_MAP && object.name == KNATIVE_MAPPING)
        {
            mapping.import(object, problems);
        }
        mapping.is_broken = problems[first_problem..]
            .iter()
            .any(|problem| problem.is_error());
        mapping
    }

    fn read(&mut self, object: Object<'a>, problems: &mut Vec<Diagnostic>) {
        match read_typed::<SinkMapping>(&object, Code::InvalidMapping) {
            Ok(read) => (self.spec, self.origin) = (read.spec.unwrap_or_default(), Some(object)),
            Err(_) if crate::wording::distance(object.kind.kind, SINK_MAPPING.kind) > 2 => {
                let message = format!("the config is a `{}`", clip(object.kind.kind));
                let help = "give a SinkMapping (fn.kpt.dev/v1alpha1) or a ConfigMap";
                problems.push(object.flag(
                    &FieldPath::of(&["kind"]),
                    Diagnostic::new(Code::InvalidMapping, message, help),
                ));
            }
            Err(mistakes) => problems.extend(mistakes),
        }
        check::check(self, problems);
    }

    fn lay_map(&mut self, object: &Object<'a>, path: &FieldPath, problems: &mut Vec<Diagnostic>) {
        if object
            .node
            .at(path)
            .is_some_and(|map| !map.is_map() && !map.is_null())
        {
            problems.push(object.flag(
                path,
                Diagnostic::new(
                    Code::InvalidMapping,
                    "this must be a map",
                    "write `key: value` lines",
                ),
            ));
        }
        for (key, text, at) in string_entries(object, path) {
            if object.name == KNATIVE_MAPPING && !key.contains('.') && !settings::is_setting(key) {
                problems.push(object.flag(&at, not_a_rule(key)));
                continue;
            }
            let not_text = || {
                Diagnostic::new(
                    Code::InvalidMapping,
                    "this must be a string",
                    "for rules and other structure, use a SinkMapping",
                )
            };
            let laid = text
                .ok_or_else(not_text)
                .and_then(|text| self.lay(key, text, Some((*object, at.clone()))));
            problems.extend(laid.err().map(|problem| object.flag(&at, problem)));
        }
    }

    fn lay(
        &mut self,
        key: &'a str,
        text: &'a str,
        origin: Option<(Object<'a>, FieldPath)>,
    ) -> Result<(), Diagnostic> {
        if !settings::is_rule_key(key) {
            return settings::set(&mut self.spec, key, text);
        }
        self.knative_rules.retain(|rule| rule.key != key);
        self.knative_rules.push(KnativeRule::new(key, text, origin));
        Ok(())
    }

    fn import(&mut self, object: &Object<'a>, problems: &mut Vec<Diagnostic>) {
        let imports = self.spec.knative.import_mapping;
        for (key, text, at) in string_entries(object, &FieldPath::of(&["data"])) {
            if key.contains('.') {
                let rules = if imports {
                    &mut self.knative_rules
                } else {
                    &mut self.left_to_knative
                };
                rules.push(KnativeRule::new(
                    key,
                    text.unwrap_or_default(),
                    Some((*object, at)),
                ));
            } else if imports {
                problems.push(object.flag(&at, not_a_rule(key)));
            }
        }
    }

    pub(crate) fn scopes(&self) -> Vec<(GroupKind<'_>, Scope)> {
        self.spec
            .kinds
            .iter()
            .filter_map(|facts| Some((facts.kind(), facts.scope?)))
            .collect()
    }

    fn of_kind<'m>(
        &'m self,
        kind: GroupKind<'m>,
        queries: &'m [Vec<Query>],
    ) -> impl Iterator<Item = &'m Query> {
        self.spec
            .kinds
            .iter()
            .zip(queries)
            .filter(move |(facts, _)| facts.kind() == kind)
            .flat_map(|(_, queries)| queries)
    }

    pub(crate) fn destinations<'m>(
        &'m self,
        kind: GroupKind<'m>,
    ) -> impl Iterator<Item = &'m Query> {
        self.of_kind(kind, &self.destinations)
    }

    pub(crate) fn deferred_fields<'m>(
        &'m self,
        kind: GroupKind<'m>,
    ) -> impl Iterator<Item = &'m Query> {
        self.of_kind(kind, &self.deferred_fields)
    }

    /// Drops what `ignore` names, and raises the other warnings under `strict`.
    pub(crate) fn weigh(&self, problems: &mut Vec<Diagnostic>, index: &Index<'_>, strict: bool) {
        problems.retain(|problem| {
            let is_about = |matcher: &Matcher| {
                let Some(object) = problem.about.map(|id| &index.objects[id]) else {
                    return false;
                };
                matcher.matches_kind(object.kind, Some(object.api_version))
                    && matcher.matches_name(index.namespace(object.id), object.name, Some(object))
                    && object.has_labels(&matcher.labels)
            };
            let mut entries = self
                .spec
                .ignore
                .iter()
                .filter(|ignore| ignore.code == problem.code.as_str());
            problem.is_error()
                || !entries.any(|ignore| ignore.matcher.as_ref().is_none_or(is_about))
        });
        if strict || self.spec.strict {
            raise_warnings(problems);
        }
    }
}

/// Knative skips such a key of its mapping, and so do we.
fn not_a_rule(key: &str) -> Diagnostic {
    Diagnostic::new(
        Code::UnknownKey,
        format!("`{}` is not a rule, so it is skipped", clip(key)),
        "write the key as `Kind.version.group`",
    )
}

pub(crate) fn raise_warnings(problems: &mut [Diagnostic]) {
    for problem in problems
        .iter_mut()
        .filter(|problem| problem.severity == Severity::Warning)
    {
        problem.severity = Severity::Error;
    }
}

impl<'a> KnativeRule<'a> {
    fn new(key: &'a str, template: &'a str, origin: Option<(Object<'a>, FieldPath)>) -> Self {
        let (kind, rest) = key.split_once('.').unwrap_or((key, ""));
        let api_version = rest.split_once('.').map_or_else(
            || rest.to_owned(),
            |(version, group)| format!("{group}/{version}"),
        );
        let matcher = Matcher {
            kind: Some(kind.to_owned()),
            api_version: Some(api_version),
            ..Matcher::default()
        };
        Self {
            key,
            matcher,
            template,
            origin,
        }
    }
}

/// The entries of a ConfigMap's `data`, without Knative's `_example`.
fn string_entries<'a>(
    object: &Object<'a>,
    path: &FieldPath,
) -> Vec<(&'a str, Option<&'a str>, FieldPath)> {
    let entries = object
        .node
        .at(path)
        .map(crate::yaml::Node::entries)
        .unwrap_or_default();
    let entries = entries.into_iter().filter(|(key, _)| *key != "_example");
    entries
        .map(|(key, value)| (key, value.as_str(), path.child(Segment::key(key))))
        .collect()
}

/// Warns of one of our own kinds that would be applied to the cluster.
pub(crate) fn not_local_config(object: &Object<'_>) -> Option<Diagnostic> {
    let message = "this is not marked local-config, so an apply would send it to the cluster";
    let warning = || {
        Diagnostic::new(
            Code::NotLocalConfig,
            message,
            format!("add the annotation `{LOCAL_CONFIG}: \"true\"`"),
        )
    };
    (!object.is_local_config()).then(|| object.flag(&FieldPath::of(&["metadata"]), warning()))
}
