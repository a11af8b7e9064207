//! Finds the objects that a sibling or a `valuesFrom` entry selects, once its templates are rendered.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::facts::Facts;
use super::views::Views;
use super::{certainty, redaction};
use crate::diagnostic::{Code, Diagnostic};
use crate::object::known::SECRET;
use crate::object::{GroupKind, Index, NamespaceFilter, Object, ObjectId, Selection};
use crate::path::FieldPath;
use crate::rules::Choice;
use crate::template::{Blocked, Content, ObjectView, Values};
use crate::wording::{LISTED, clip};
use crate::yaml::{Node, Patch};

/// A selector with its templates rendered.
pub(super) struct Criteria<'c> {
    pub(super) choice: &'c Choice<'c>,
    pub(super) name: Option<String>,
    pub(super) namespace: Option<String>,
    pub(super) labels: BTreeMap<String, String>,
}

impl Criteria<'_> {
    /// `default` holds if the selector names no namespace.
    fn selection<'s>(&'s self, default: NamespaceFilter<'s>) -> Selection<'s> {
        Selection {
            group: self.choice.selector.group(),
            kind: &self.choice.selector.kind,
            namespace: self
                .namespace
                .as_deref()
                .map_or(default, NamespaceFilter::Named),
            follows_moves: self.namespace.is_some(),
            name: self.name.as_deref(),
            labels: &self.labels,
            label_key: None,
        }
    }

    fn require_known_labels(&self, facts: &Facts<'_>, ids: &[ObjectId]) -> Result<(), Diagnostic> {
        ids.iter()
            .try_for_each(|&id| certainty::require_labels(facts, id, self.labels.keys()))
    }
}

/// The sibling called `name`. Of several, one that was renamed together with `asker` is meant.
pub(super) fn sibling(
    facts: &Facts<'_>,
    name: &str,
    criteria: &Criteria<'_>,
    namespace: Option<&str>,
    asker: &Object<'_>,
) -> Result<Option<ObjectId>, Diagnostic> {
    let index = facts.index;
    let selection = criteria.selection(NamespaceFilter::exactly(namespace));
    let found = index.select_for(&selection, asker);
    let ids = found.ids();
    // Several are an error in any case.
    criteria.require_known_labels(facts, &ids[..ids.len().min(LISTED)])?;
    match ids[..] {
        [id] => Ok(Some(id)),
        [] if criteria.choice.selector.optional => Ok(None),
        [] => {
            let what = format!("the sibling `{name}`");
            Err(nothing_matches(&what, "selector", &selection, index))
        }
        _ => Err(index.ambiguity(
            &format!("the sibling `{name}` ({})", describe(&selection)),
            ids,
        )),
    }
}

/// The variable `values`. `render` gives the criteria of each entry of `valuesFrom`.
pub(super) fn values<'a>(
    views: &Views<'a>,
    mut render: impl FnMut(&'a Choice<'a>) -> Result<Criteria<'a>, Blocked>,
) -> Result<Arc<ObjectView>, Blocked> {
    let facts = &views.facts;
    let mut values = Values::new();
    if let Some(mapping) = facts.mapping.origin {
        let view = ObjectView::new("the mapping", Content::of(mapping, Patch::default()));
        values.lay_over(&Arc::new(view), &FieldPath::of(&["spec", "values"]));
    }
    for choice in &facts.rules.values_from {
        let in_mapping = |error| match facts.mapping.origin {
            Some(mapping) => mapping.flag(&choice.path, error),
            None => error,
        };
        let ids = sources_of_values(facts, &render(choice)?).map_err(in_mapping)?;
        let index = facts.index;
        for namesakes in ids.chunk_by(|&a, &b| index.key(a).name == index.key(b).name) {
            for &id in namesakes {
                values.lay_over(&views.of(id, None), &FieldPath::of(&["data"]));
            }
            for (key, pair) in disagreements(index, namesakes) {
                let mut error = index.ambiguity(&format!("`{}`", choice.path.dotted()), &pair);
                error.message += &format!("; they disagree on `{}`", clip(key));
                error.help = "give the entry a `namespace`".to_owned();
                values.forbid(key, error);
            }
        }
    }
    Ok(Arc::new(values.into_view()))
}

/// Objects of one name have no order to be merged in. These are the keys to which two give different values.
fn disagreements<'a>(
    index: &Index<'a>,
    namesakes: &[ObjectId],
) -> BTreeMap<&'a str, [ObjectId; 2]> {
    let mut disputed = BTreeMap::new();
    if namesakes.len() == 1 {
        return disputed;
    }
    let mut first_given = BTreeMap::new();
    for &id in namesakes {
        let data = index.object(id).node.get("data");
        for (key, value) in data.map(Node::entries).unwrap_or_default() {
            let (giver, given) = *first_given.entry(key).or_insert((id, value));
            if given.typed() != value.typed() {
                disputed.entry(key).or_insert([giver, id]);
            }
        }
    }
    disputed
}

/// In order of name.
fn sources_of_values(
    facts: &Facts<'_>,
    criteria: &Criteria<'_>,
) -> Result<Vec<ObjectId>, Diagnostic> {
    let (index, selection) = (facts.index, criteria.selection(NamespaceFilter::Any));
    if selection.kind == SECRET.kind && selection.group.is_none_or(str::is_empty) {
        return Err(redaction::secret_read(&"a Secret"));
    }
    let mut ids = index.select(&selection);
    criteria.require_known_labels(facts, &ids)?;
    // A mapping above some overlays is also run alone, with nothing to resolve and nothing to select.
    let mut holders = facts.sites.values().iter().flatten();
    if ids.is_empty()
        && !criteria.choice.selector.optional
        && holders.any(|holder| !holder.destinations.is_empty())
    {
        let what = format!("`{}`", criteria.choice.path.dotted());
        return Err(nothing_matches(&what, "entry", &selection, index));
    }
    ids.sort_by_key(|&id| (index.key(id).name, index.key(id)));
    if let Some(twins) = ids
        .windows(2)
        .find(|pair| index.key(pair[0]) == index.key(pair[1]))
    {
        return Err(index.ambiguity(&index.key(twins[0]).to_string(), twins));
    }
    Ok(ids)
}

fn describe(selection: &Selection<'_>) -> String {
    let mut words = vec![format!("a {}", selection.kind)];
    if let Some(name) = selection.name {
        words.push(format!("named `{}`", clip(name)));
    }
    for (key, value) in selection.labels {
        words.push(format!("labelled `{key}={}`", clip(value)));
    }
    match selection.namespace {
        NamespaceFilter::Any => {}
        NamespaceFilter::Unset => words.push("with no namespace".to_owned()),
        NamespaceFilter::Named(name) => words.push(format!("in `{}`", clip(name))),
    }
    words.join(" ")
}

/// `noun` is what the mapping calls the thing that selects.
fn nothing_matches(
    what: &str,
    noun: &str,
    wanted: &Selection<'_>,
    index: &Index<'_>,
) -> Diagnostic {
    let mut details = describe(wanted);
    if let Some(name) = wanted.name {
        let kind = GroupKind::new(wanted.group.unwrap_or_default(), wanted.kind);
        let key = kind.named(wanted.namespace.name(), name);
        details += &format!("; {}", index.nearest_advice(key));
    }
    let message = format!("nothing matches {what} ({details})");
    let help = format!("add that object, correct the {noun}, or mark it `optional: true`");
    Diagnostic::new(Code::SiblingNotFound, message, help)
}
