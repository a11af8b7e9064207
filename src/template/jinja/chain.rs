//! Follows a chain of lookups, such as `object.spec.ports[0] | jsonpath('$.port')`, in one go.

use std::sync::Arc;

use minijinja::value::{Object, Serde};
use minijinja::{Error, State, Value};

use super::errors::failure;
use super::fields::{Container, step_of, value_at};
use super::session::Session;
use super::text::{charge_for_size, describe, text_for, to_json};
use crate::path::Query;
use crate::template::blocked::Blocked;
use crate::template::view::ObjectView;
use crate::template::walk::{Absence, Cursor, Reached, unusable};
use crate::wording::clip;
use crate::yaml;

/// A variable that could not be bound. That matters only if it is read.
#[derive(Debug)]
pub(super) struct Unbound(pub(super) Blocked);
impl Object for Unbound {}

#[derive(Debug)]
struct QueryKey(Query);
impl Object for QueryKey {}

/// Makes a JSONPath a key of a chain.
pub(super) fn query_key(path: &Value) -> Result<Value, Blocked> {
    let path = text_for("`jsonpath`", path)?;
    let query = Query::parse_lenient(&path).map_err(|why| unusable(&path, &why))?;
    Ok(Value::from_object(QueryKey(query)))
}

/// One call from the engine into our code.
pub(super) struct Call<'c, 't, 'e> {
    pub(super) session: &'c Session,
    pub(super) state: &'c State<'t, 'e>,
    /// The expression that it is about, as the template spells it.
    pub(super) source: &'c str,
}

/// Does the work of the filter `name`. The session keeps a failure.
pub(super) fn as_call<T>(
    state: &State,
    name: &str,
    work: impl FnOnce(&Call) -> Result<T, Blocked>,
) -> Result<T, Error> {
    let (session, source) = (&Session::of(state)?, name);
    let call = Call {
        session,
        state,
        source,
    };
    work(&call).map_err(|blocked| session.fail(blocked))
}

pub(super) enum ChainEnd {
    Field(Reached),
    /// At a value that the template made.
    Computed(Value),
}

impl ChainEnd {
    fn missing(message: String, help: &str) -> Self {
        Self::Field(Reached::Missing(Absence::new(message, help)))
    }
}

impl Call<'_, '_, '_> {
    pub(super) fn follow(&self, start: &Value, keys: &[Value]) -> Result<ChainEnd, Blocked> {
        let mut end = self.end_at(start.clone())?;
        for key in keys {
            end = match key.downcast_object_ref::<QueryKey>() {
                Some(QueryKey(query)) => take_query(self.state, end, query)?,
                None => self.take_key(end, key)?,
            };
        }
        Ok(end)
    }

    pub(super) fn value(&self, end: ChainEnd) -> Result<Value, Blocked> {
        match end {
            ChainEnd::Field(reached) => value_at(self.session, reached),
            ChainEnd::Computed(value) => {
                charge_for_size(self.state, &value, 0, &mut 0)?;
                Ok(value)
            }
        }
    }

    fn end_at(&self, value: Value) -> Result<ChainEnd, Blocked> {
        if let Some(container) = value.downcast_object_ref::<Container>() {
            return Ok(ChainEnd::Field(Reached::Known(container.cursor.clone())));
        }
        if let Some(Unbound(blocked)) = value.downcast_object_ref() {
            return Err(blocked.clone());
        }
        if value.is_undefined() {
            let message = format!("`{}` is undefined", clip(self.source));
            let help = "correct it, or give a fallback with `| default(…)`";
            return Ok(ChainEnd::missing(message, help));
        }
        Ok(ChainEnd::Computed(value))
    }

    fn take_key(&self, end: ChainEnd, key: &Value) -> Result<ChainEnd, Blocked> {
        match end {
            // A string can be indexed too.
            ChainEnd::Field(Reached::Known(cursor))
                if key.is_number() && cursor.scalar().is_some_and(|it| it.is_string()) =>
            {
                let text = value_at(self.session, Reached::Known(cursor))?;
                self.end_at(text.get_item(key).unwrap_or_default())
            }
            ChainEnd::Field(reached) => {
                let step = step_of(key).ok_or_else(|| {
                    let source = clip(self.source);
                    failure(format!("{} cannot be a key in `{source}`", describe(key)))
                })?;
                reached.step(&step).map(ChainEnd::Field)
            }
            ChainEnd::Computed(value) if value.is_none() => {
                let message = format!(
                    "`{}` looks inside none; an optional sibling is none when no object matches it",
                    clip(self.source)
                );
                let help = "test it with `is none`, or add `| default(…)`";
                Ok(ChainEnd::missing(message, help))
            }
            ChainEnd::Computed(value) => self.end_at(value.get_item(key).unwrap_or_default()),
        }
    }
}

fn take_query(state: &State, end: ChainEnd, query: &Query) -> Result<ChainEnd, Blocked> {
    let charge = |work: usize| Ok(state.consume_fuel(work as u64)?);
    let value = match end {
        ChainEnd::Field(reached) => return reached.query(query, charge).map(ChainEnd::Field),
        ChainEnd::Computed(value) => value,
    };
    let view = ObjectView::plain("the value", to_json(state, &value, 0)?);
    match Reached::Known(Cursor::root(Arc::new(view))).query(query, charge)? {
        // What is inside a value that the template made may be text that it put together.
        Reached::Known(cursor) => {
            let json = cursor.value().map(yaml::Value::typed);
            Ok(ChainEnd::Computed(Value::from(Serde(json))))
        }
        other => Ok(ChainEnd::Field(other)),
    }
}
