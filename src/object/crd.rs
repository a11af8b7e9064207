//! What a CustomResourceDefinition in the input says about its kind.

use super::identity::GroupKind;
use super::manifest::Object;
use crate::diagnostic::{Code, Diagnostic};
use crate::path::{Query, Step};
use crate::wording;
use crate::yaml::Node;

#[derive(Clone, Copy)]
pub(crate) struct Crd<'a> {
    pub(crate) kind: GroupKind<'a>,
    pub(crate) object: &'a Object<'a>,
    spec: Node<'a>,
    /// With none, all of its versions count.
    version: Option<&'a str>,
}

/// What a schema says of a path.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum SchemaAnswer {
    /// With advice on the step that fails.
    RuledOut(String),
    Open,
    Declared,
}

impl<'a> Crd<'a> {
    pub(super) fn new(object: &'a Object<'a>) -> Option<Self> {
        let spec = object.node.get("spec")?;
        let kind = GroupKind::new(spec.get_str("group")?, spec.get("names")?.get_str("kind")?);
        Some(Self {
            kind,
            object,
            spec,
            version: None,
        })
    }

    /// What it says of the objects of one `apiVersion`.
    pub(crate) fn at(&self, api_version: &'a str) -> Self {
        Self {
            version: api_version.rsplit('/').next(),
            ..*self
        }
    }

    pub(super) fn scope(&self) -> Option<&'a str> {
        self.spec.get_str("scope")
    }

    fn schemas(&self) -> impl Iterator<Item = Option<Node<'a>>> {
        let wanted = self.version;
        self.spec
            .items_in(&["versions"])
            .filter(move |version| wanted.is_none() || version.get_str("name") == wanted)
            .map(|version| version.get_in(&["schema", "openAPIV3Schema"]))
    }

    /// The most permissive answer of any version, since the applier reads the preferred one.
    fn judge(&self, path: &Query) -> SchemaAnswer {
        if is_true(self.spec, "preserveUnknownFields")
            || ["metadata", "apiVersion", "kind"]
                .iter()
                .any(|key| path.starts_with_key(key))
        {
            return SchemaAnswer::Open;
        }
        self.schemas()
            .map(|schema| schema.map_or(SchemaAnswer::Open, |schema| judge(schema, &path.0)))
            .max()
            .unwrap_or(SchemaAnswer::Open)
    }

    pub(crate) fn rules_out(&self, path: &Query) -> bool {
        matches!(self.judge(path), SchemaAnswer::RuledOut(_))
    }

    pub(crate) fn declares(&self, path: &Query) -> bool {
        self.judge(path) == SchemaAnswer::Declared
    }

    /// Refuses a path that no live object of this kind can have.
    pub(crate) fn check(&self, path: &Query) -> Result<(), Diagnostic> {
        match self.judge(path) {
            SchemaAnswer::RuledOut(advice) => Err(Diagnostic::new(
                Code::ImpossiblePath,
                format!("the CRD of {} rules out `{path}`", self.kind),
                advice,
            )),
            _ => Ok(()),
        }
    }

    /// True if a new object starts with a status that makes kpt wait for it.
    pub(crate) fn starts_unready(&self) -> bool {
        self.schemas()
            .flatten()
            .filter_map(|schema| schema.get_in(&["properties", "status"]))
            .any(|status| {
                let default = |key| {
                    status
                        .get_in(&["default", key])
                        .or_else(|| status.get_in(&["properties", key, "default"]))
                };
                let is_unready = |condition: Node<'_>| {
                    condition.get_str("type") == Some("Ready")
                        && condition.get_str("status") != Some("True")
                };
                default("observedGeneration").is_some()
                    || default("conditions").is_some_and(|list| list.items().any(is_unready))
            })
    }
}

fn is_true(map: Node<'_>, key: &str) -> bool {
    map.get_str(key) == Some("true")
}

fn judge(schema: Node<'_>, steps: &[Step]) -> SchemaAnswer {
    let Some((step, rest)) = steps.split_first() else {
        return SchemaAnswer::Declared;
    };
    let is_open = is_true(schema, "x-kubernetes-preserve-unknown-fields")
        || is_true(schema, "x-kubernetes-embedded-resource")
        || is_true(schema, "additionalProperties");
    match (schema.get_str("type"), step) {
        (_, Step::Descend | Step::Script(_)) => SchemaAnswer::Open,
        (Some("array"), Step::Key(key)) if key.parse::<usize>().is_err() && key != "length" => {
            SchemaAnswer::RuledOut(format!(
                "the path looks for `{key}` in a list; choose an item first, as in `[0].{key}`"
            ))
        }
        (Some("array"), _) => schema
            .get("items")
            .map_or(SchemaAnswer::Open, |items| judge(items, rest)),
        (Some("object") | None, Step::Key(key)) => {
            let properties = schema.get("properties");
            let known = properties.and_then(|properties| properties.get(key));
            match known.or_else(|| {
                schema
                    .get("additionalProperties")
                    .filter(|extra| extra.is_map())
            }) {
                Some(child) => judge(child, rest),
                None if is_open || (properties.is_none() && schema.get("type").is_none()) => {
                    SchemaAnswer::Open
                }
                None => {
                    let keys = properties.map(Node::entries).unwrap_or_default();
                    SchemaAnswer::RuledOut(
                        match wording::nearest(key, keys.iter().map(|(key, _)| *key)) {
                            Some(nearest) => {
                                format!("it has no `{key}` there; the nearest key is `{nearest}`")
                            }
                            None => format!(
                                "it has no fields where `{key}` is asked for; correct the path"
                            ),
                        },
                    )
                }
            }
        }
        (Some("object"), Step::Index(_)) if !is_open && schema.get("properties").is_some() => {
            SchemaAnswer::RuledOut(format!(
                "the path applies `{step}` to a map; name a key instead"
            ))
        }
        (Some("object") | None, _) => SchemaAnswer::Open,
        (Some(scalar), _) => SchemaAnswer::RuledOut(format!(
            "the path applies `{step}` to a {scalar}; end the path before it"
        )),
    }
}
