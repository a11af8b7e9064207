//! A map or list of a [`ObjectView`](super::ObjectView), as a value of the template language.

use std::fmt;
use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{Enumerator, Object, ObjectRepr};
use serde_json::Value as Json;

use super::session::Session;
use super::walk::{Cursor, Place};
use crate::path::Step;

/// Loops and built-in filters read through this. A failure is noted in the session and not handed
/// to them: some would swallow it, and `sort` panics on minijinja's invalid values.
pub(super) struct View {
    pub(super) cursor: Cursor,
    pub(super) session: Arc<Session>,
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cursor.subject.label)
    }
}

/// A subscript as a step. Other types of value name no field.
pub(super) fn step_of(key: &Value) -> Option<Step> {
    match key.as_str() {
        Some(key) => Some(Step::Key(key.to_owned())),
        None => key.as_i64().filter(|_| key.is_number()).map(Step::Index),
    }
}

impl Object for View {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        if self.cursor.value().is_some_and(Json::is_array) {
            ObjectRepr::Seq
        } else {
            ObjectRepr::Map
        }
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let place = Place::Known(self.cursor.clone()).step(&step_of(key)?);
        if matches!(place, Ok(Place::Missing(_))) {
            return None;
        }
        place
            .and_then(|place| self.session.value_at(place))
            .map_err(|stop| self.session.fail(stop))
            .ok()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        match (self.cursor.forbid_child_holes(), self.cursor.value()) {
            (Err(stop), _) => {
                self.session.fail(stop);
                Enumerator::Empty
            }
            (_, Some(Json::Array(items))) => Enumerator::Seq(items.len()),
            (_, Some(Json::Object(map))) => {
                // Sorted, because kustomize sorts keys and kpt does not.
                let mut keys: Vec<&str> = map.keys().map(String::as_str).collect();
                keys.sort_unstable();
                Enumerator::Values(keys.into_iter().map(Value::from).collect())
            }
            _ => Enumerator::Empty,
        }
    }

    fn is_true(self: &Arc<Self>) -> bool {
        let has_keys = self
            .cursor
            .value()
            .and_then(Json::as_object)
            .is_some_and(|map| !map.is_empty());
        has_keys || self.enumerator_len() != Some(0)
    }
}
