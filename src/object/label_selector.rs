//! Kubernetes' label selector: `matchLabels` and `matchExpressions`.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value as Json;

use super::identity::GroupKind;
use super::index::Index;
use super::manifest::Object;
use super::placeholder::has_placeholder;
use super::selection::{NamespaceFilter, Selection};
use crate::diagnostic::ObjectId;
use crate::yaml::Node;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct LabelSelector {
    #[serde(default)]
    match_labels: BTreeMap<String, String>,
    #[serde(default)]
    match_expressions: Vec<LabelRequirement>,
}

#[derive(Debug, Deserialize)]
struct LabelRequirement {
    key: String,
    operator: LabelOperator,
    #[serde(default)]
    values: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, Deserialize)]
enum LabelOperator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
}

impl LabelSelector {
    /// There is none if it is malformed, or holds a placeholder.
    pub(crate) fn from_json(value: Json) -> Option<Self> {
        let selector: Self = serde_json::from_value(value).ok()?;
        (!has_placeholder(&selector.to_string())).then_some(selector)
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &String> {
        let of_expressions = self.match_expressions.iter().map(|it| &it.key);
        self.match_labels.keys().chain(of_expressions)
    }

    pub(crate) fn matches(&self, object: &Object<'_>) -> bool {
        self.fits(object.labels())
    }

    pub(crate) fn fits(&self, labels: Option<Node<'_>>) -> bool {
        let label = |key: &str| labels?.get_str(key);
        let (mut wanted, mut requirements) =
            (self.match_labels.iter(), self.match_expressions.iter());
        wanted.all(|(key, value)| label(key) == Some(value))
            && requirements.all(|it| it.is_met_by(label(&it.key)))
    }

    /// The objects that it selects. With no `group`, they may be of any. Objects with no namespace
    /// may end up in `namespace`, so they are among them.
    pub(crate) fn select(
        &self,
        index: &Index<'_>,
        kind: (Option<&str>, &str),
        namespace: Option<&str>,
    ) -> Arc<[ObjectId]> {
        let question = format!("{:?}", (self, kind, namespace));
        let search = || self.search(index, kind, namespace).into();
        index.by_label_selector.answer(question, search)
    }

    fn search(
        &self,
        index: &Index<'_>,
        (group, kind): (Option<&str>, &str),
        namespace: Option<&str>,
    ) -> Vec<ObjectId> {
        let namespaces = match namespace {
            Some(name) => vec![NamespaceFilter::Named(name), NamespaceFilter::Unset],
            None => vec![NamespaceFilter::Any],
        };
        let mut requirements = self.match_expressions.iter();
        let required = requirements.find(|it| it.operator == LabelOperator::Exists);
        let mut ids = Vec::new();
        for labels in &self.label_sets() {
            for &namespace in &namespaces {
                ids.extend(index.select(&Selection {
                    group,
                    kind,
                    namespace,
                    follows_moves: false,
                    name: None,
                    labels,
                    label_key: required.map(|it| it.key.as_str()),
                }));
            }
        }
        ids.retain(|&id| self.matches(index.object(id)));
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    pub(crate) fn select_kind(
        &self,
        index: &Index<'_>,
        kind: GroupKind<'_>,
        namespace: Option<&str>,
    ) -> Arc<[ObjectId]> {
        self.select(index, (Some(kind.group), kind.kind), namespace)
    }

    /// A selected object has all the labels of one of these, so the index can find it without a scan.
    fn label_sets(&self) -> Vec<BTreeMap<String, String>> {
        let mut requirements = self.match_expressions.iter();
        match requirements.find(|it| it.operator == LabelOperator::In) {
            Some(choice) if self.match_labels.is_empty() => {
                let set = |value: &String| BTreeMap::from([(choice.key.clone(), value.clone())]);
                choice.values.iter().map(set).collect()
            }
            _ => vec![self.match_labels.clone()],
        }
    }
}

impl LabelRequirement {
    fn is_met_by(&self, value: Option<&str>) -> bool {
        let is_listed = value.is_some_and(|value| self.values.iter().any(|it| it == value));
        match self.operator {
            LabelOperator::In => is_listed,
            LabelOperator::NotIn => !is_listed,
            LabelOperator::Exists => value.is_some(),
            LabelOperator::DoesNotExist => value.is_none(),
        }
    }
}

/// As `kubectl --selector` takes it.
impl fmt::Display for LabelSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut terms = Vec::new();
        for (key, value) in &self.match_labels {
            terms.push(format!("{key}={value}"));
        }
        for requirement in &self.match_expressions {
            let (key, values) = (&requirement.key, requirement.values.join(","));
            terms.push(match requirement.operator {
                LabelOperator::In => format!("{key} in ({values})"),
                LabelOperator::NotIn => format!("{key} notin ({values})"),
                LabelOperator::Exists => key.clone(),
                LabelOperator::DoesNotExist => format!("!{key}"),
            });
        }
        f.write_str(&terms.join(","))
    }
}
