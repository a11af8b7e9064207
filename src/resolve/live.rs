//! What may be taken from an object's observed state.

use std::sync::Arc;

use serde_json::Value as Json;

use super::facts::Facts;
use super::redaction;
use crate::diagnostic::Diagnostic;
use crate::mutation::{Entry, Overwrite};
use crate::object::known::SECRET;
use crate::object::{Key, Object, ObjectId};
use crate::record::observed::{Live, LiveObject};
use crate::site::WRITTEN_KEYS;
use crate::template::{Binding, Blocked, Content, ObjectView, Trace};
use crate::url::resembles_token;
use crate::yaml::{Node, Patch, Value};

/// How many mutations to follow back in search of a Secret, before assuming that there is one.
const MAX_TRACED: usize = 256;

pub(super) fn state(facts: &Facts<'_>, key: Key<'_>) -> Live {
    let Some(observed) = facts.observed else {
        return Live::NotAsked;
    };
    match observed.find(key) {
        Ok(Some(live)) => usable_state(facts, key, live).unwrap_or_else(Live::Failed),
        Ok(None) => Live::Unavailable,
        Err(error) => Live::Failed(error),
    }
}

/// As [`state`], but an object counts as not observed until it has what is wanted of it.
pub(super) fn state_with(
    facts: &Facts<'_>,
    key: Key<'_>,
    has_wanted: impl Fn(Value<'_>) -> bool,
) -> Live {
    match state(facts, key) {
        Live::Ready(live) if !has_wanted(live.value()) => Live::Unavailable,
        live => live,
    }
}

fn usable_state(facts: &Facts<'_>, key: Key<'_>, live: &Object<'_>) -> Result<Live, Diagnostic> {
    let mut patch = Patch::default();
    redaction::remove(facts, live, &mut patch);
    if is_out_of_date(live.node) || !is_ready(facts, key, live, &patch)? {
        return Ok(Live::Unavailable);
    }
    if let Some(id) = facts.index.find_unrenamed(key).any() {
        remove_unusable(facts, id, live.node, &mut patch);
    }
    Ok(Live::Ready(Arc::new(LiveObject {
        tree: Arc::clone(&live.source.tree),
        node: live.node.id(),
        patch,
    })))
}

/// True if it is being deleted, or its status is about an earlier spec.
fn is_out_of_date(live: Node<'_>) -> bool {
    let number = |node: Option<Node<'_>>| Value::from(node?).text()?.parse::<u64>().ok();
    let generation = number(live.get_in(&["metadata", "generation"]));
    let lags = |status: Node<'_>| {
        number(status.get("observedGeneration")).is_some_and(|seen| Some(seen) < generation)
    };
    let mut statuses = ready_conditions(live).chain(live.get("status"));
    let deleted = live.get_in(&["metadata", "deletionTimestamp"]);
    deleted.is_some_and(|time| !time.is_null()) || statuses.any(lags)
}

fn ready_conditions(live: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let conditions = live.items_in(&["status", "conditions"]);
    conditions.filter(|condition| condition.get_str("type") == Some("Ready"))
}

fn is_ready(
    facts: &Facts<'_>,
    key: Key<'_>,
    live: &Object<'_>,
    patch: &Patch,
) -> Result<bool, Diagnostic> {
    let rules = facts.rules;
    let Some((_, condition)) = rules.ready_when.iter().find(|it| it.0 == key.kind) else {
        let holds = |it: Node<'_>| matches!(it.get_str("status"), Some("True" | "true"));
        return Ok(ready_conditions(live.node).all(holds));
    };
    let content = Content::of(live, patch.clone());
    let view = ObjectView::new(format!("the observed {key}"), content);
    let bindings = vec![("object", Binding::ObjectView(Arc::new(view)))];
    let trace = &mut Trace::default();
    match rules.engine.render(&condition.template, bindings, trace) {
        Ok(output) => Ok(!output.is_empty()),
        Err((Blocked::Failed(error) | Blocked::NeedsLiveValue(error), spot)) => {
            Err(condition.blame(error, spot))
        }
        Err((Blocked::Missing(_) | Blocked::WaitsFor(_), _)) => Ok(false),
    }
}

/// Takes out the fields that kubectl has applied unfilled, and those that were filled from a Secret.
fn remove_unusable(facts: &Facts<'_>, id: ObjectId, live: Node<'_>, patch: &mut Patch) {
    let written = facts.index.object(id).node;
    for overwrite in facts.sites.overwrites(id) {
        let Overwrite { field, entry, .. } = overwrite;
        let Some(value) = live.at(field) else {
            continue;
        };
        let is_unfilled = match entry.token() {
            Some(token) => value.as_str().is_none_or(|text| text.contains(token)),
            None => written.at(field).map(Node::typed) == Some(value.typed()),
        };
        // A field that we fill may have been applied before we did.
        if is_unfilled || !overwrite.is_left_to_applier || may_copy_secret(facts, entry) {
            patch.put(field, Some(Json::Null));
        }
    }
    for destination in facts.sites.destinations(id) {
        for field in WRITTEN_KEYS.map(|key| destination.field_of(key)) {
            let text = live.at(&field).and_then(Node::as_str);
            if text.is_some_and(resembles_token) {
                patch.put(&field, None);
            }
        }
    }
}

fn may_copy_secret(facts: &Facts<'_>, entry: &Entry) -> bool {
    let mut open = vec![entry];
    for _ in 0..MAX_TRACED {
        let Some(entry) = open.pop() else {
            return false;
        };
        let source = entry.source_ref.key();
        if source.kind == SECRET && !entry.source_path.starts_with("$.metadata.uid") {
            return true;
        }
        if let Some(id) = facts.index.find_unrenamed(source).any() {
            open.extend(facts.sites.overwrites(id).iter().map(|it| &it.entry));
        }
    }
    true
}
