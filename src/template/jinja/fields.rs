//! The fields of an [`ObjectView`], as values of the template language.

use std::fmt;
use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{Enumerator, Object, ObjectRepr, Serde};

use super::session::Session;
use crate::path::{Query, Step};
use crate::template::blocked::Blocked;
use crate::template::view::ObjectView;
use crate::template::walk::{Cursor, Reached};
use crate::yaml;

/// A map or a list. Loops and built-in filters read through this. A failure is noted in the session
/// and not handed to them: some would swallow it, and `sort` panics on minijinja's invalid values.
pub(super) struct Container {
    pub(super) cursor: Cursor,
    session: Session,
}

pub(super) fn container(session: &Session, cursor: Cursor) -> Value {
    let session = session.clone();
    Value::from_object(Container { cursor, session })
}

/// The value at the end of a walk.
pub(super) fn value_at(session: &Session, reached: Reached) -> Result<Value, Blocked> {
    match reached {
        Reached::Known(cursor) => known(session, cursor),
        Reached::Deferred(view, path) => {
            observed(session, &view, &path)?.ok_or_else(|| view.misuse(&path))
        }
        Reached::Missing(absence) => Err(absence.into()),
    }
}

fn known(session: &Session, cursor: Cursor) -> Result<Value, Blocked> {
    if let Some(scalar) = cursor.scalar() {
        if scalar.is_f64()
            && let Some(problem) = cursor.respelling()
        {
            return Err(problem.into());
        }
        session.note_read(&cursor.view, &cursor.path, "");
        if let Some(text) = scalar.as_str()
            && let Some(problem) = cursor.doubt()
        {
            return Ok(session.doubtful(text, problem));
        }
        return Ok(Value::from(Serde(scalar)));
    }
    if cursor.value().is_some() {
        return Ok(container(session, cursor));
    }
    cursor.forbid_holes(|_| true)?;
    Ok(Value::UNDEFINED)
}

/// The observed value of a deferred field, if there is one.
pub(super) fn observed(
    session: &Session,
    view: &ObjectView,
    path: &Query,
) -> Result<Option<Value>, Blocked> {
    let Some((_, identity)) = &view.object else {
        return Ok(None);
    };
    let recalled = (session.lock().trace.observations).recall_field(identity, &view.live, path);
    let Some(value) = recalled? else {
        return Ok(None);
    };
    session.note_read(view, path, " (observed)");
    if !value.is_array() && !value.is_object() {
        return Ok(Some(Value::from(Serde(value))));
    }
    let inner = ObjectView::plain(format!("`{path}` of {}", view.label), value);
    Ok(Some(container(session, Cursor::root(Arc::new(inner)))))
}

/// A subscript as a step. Other types of value name no field.
pub(super) fn step_of(key: &Value) -> Option<Step> {
    match key.as_str() {
        Some(key) => Some(Step::Key(key.to_owned())),
        None => key.as_i64().filter(|_| key.is_number()).map(Step::Index),
    }
}

impl fmt::Debug for Container {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cursor.view.label)
    }
}

impl Object for Container {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        if self.cursor.value().is_some_and(yaml::Value::is_list) {
            ObjectRepr::Seq
        } else {
            ObjectRepr::Map
        }
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let value = match Reached::Known(self.cursor.clone()).step(&step_of(key)?) {
            Ok(Reached::Missing(_)) => return None,
            Ok(reached) => value_at(&self.session, reached),
            Err(blocked) => Err(blocked),
        };
        value.map_err(|blocked| self.session.fail(blocked)).ok()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        if let Err(blocked) = self.cursor.forbid_child_holes() {
            self.session.fail(blocked);
            return Enumerator::Empty;
        }
        match self.cursor.value() {
            Some(list) if list.is_list() => Enumerator::Seq(list.items().count()),
            Some(map) => {
                // Sorted, because kustomize sorts keys and kpt does not.
                let mut keys: Vec<&str> = map.entries().into_iter().map(|(key, _)| key).collect();
                keys.sort_unstable();
                Enumerator::Values(keys.into_iter().map(Value::from).collect())
            }
            None => Enumerator::Empty,
        }
    }

    fn is_true(self: &Arc<Self>) -> bool {
        // A map with a key of its own is true whatever its holes turn out to hold.
        let has_keys = |map: yaml::Value<'_>| !map.entries().is_empty();
        self.cursor.value().is_some_and(has_keys) || self.enumerator_len() != Some(0)
    }
}
