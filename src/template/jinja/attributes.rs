//! The built-in filters that read one attribute of each item. They take a misspelt attribute for one
//! that no item has, and so would choose or order the items wrongly in silence.

use std::borrow::Cow;

use minijinja::value::{Kwargs, Rest, ValueKind, ValueOrKwargs};
use minijinja::{Environment, Error, State, Value, filters as built_in};

use super::fields::Container;
use super::session::Session;
use crate::path::{Query, Step};
use crate::template::walk::Reached;

type Choose = fn(
    &mut State,
    Value,
    Cow<'_, str>,
    Option<Cow<'_, str>>,
    Rest<ValueOrKwargs>,
) -> Result<Vec<Value>, Error>;
type Order = fn(&State, Value, Kwargs) -> Result<Value, Error>;

const CHOOSING: [(&str, Choose); 2] = [
    ("selectattr", built_in::selectattr),
    ("rejectattr", built_in::rejectattr),
];
const ORDERING: [(&str, Order); 4] = [
    ("sort", built_in::sort),
    ("unique", built_in::unique),
    ("min", built_in::min),
    ("max", built_in::max),
];

pub(super) fn register(environment: &mut Environment<'static>) {
    for (name, choose) in CHOOSING {
        let guarded = move |state: &mut State,
                            items: Value,
                            attribute: Cow<'_, str>,
                            test: Option<Cow<'_, str>>,
                            args: Rest<ValueOrKwargs>| {
            if !matches!(test.as_deref(), Some("defined" | "undefined")) {
                refuse_misspelling(state, &items, &attribute)?;
            }
            choose(state, items, attribute, test, args)
        };
        environment.add_filter(name, guarded);
    }
    for (name, order) in ORDERING {
        environment.add_filter(name, move |state: &State, items: Value, named: Kwargs| {
            let attributes: Option<&str> = named.peek("attribute")?;
            for attribute in attributes.into_iter().flat_map(|all| all.split(',')) {
                refuse_misspelling(state, &items, attribute.trim())?;
            }
            order(state, items, named)
        });
    }
    environment.add_filter("groupby", groupby);
    environment.add_filter("sum", sum);
}

fn sum(
    state: &State,
    items: Value,
    attribute: Option<&str>,
    start: Option<Value>,
    named: Kwargs,
) -> Result<Value, Error> {
    if let Some(attribute) = attribute.or(named.peek("attribute")?) {
        refuse_misspelling(state, &items, attribute)?;
    }
    built_in::sum(state, items, attribute, start, named)
}

fn groupby(
    state: &State,
    items: Value,
    attribute: Option<&str>,
    named: Kwargs,
) -> Result<Value, Error> {
    // Unlike the others, this built-in has no public form that takes fuel.
    let items = built_in::list(state, items)?;
    state.consume_fuel(items.len().unwrap_or_default() as u64)?;
    if let Some(attribute) = attribute.or(named.peek("attribute")?)
        && !named.has("default")
    {
        refuse_misspelling(state, &items, attribute)?;
    }
    built_in::groupby(items, attribute, named)
}

/// It is one if no item has the attribute, and some item has a key that is nearly it.
fn refuse_misspelling(state: &State, items: &Value, attribute: &str) -> Result<(), Error> {
    if !matches!(items.kind(), ValueKind::Seq | ValueKind::Iterable) {
        return Ok(());
    }
    let step = |part: &str| {
        part.parse()
            .map_or_else(|_| Step::Key(part.to_owned()), Step::Index)
    };
    let path = Query(attribute.split('.').map(step).collect());
    let mut absences = Vec::new();
    for item in items.try_iter()? {
        state.consume_fuel(1)?;
        if item.is_none() {
            continue;
        }
        let Some(Container { cursor, .. }) = item.downcast_object_ref() else {
            return Ok(());
        };
        match cursor.follow(&path) {
            Ok(Reached::Missing(absence)) => absences.push(absence),
            _ => return Ok(()),
        }
    }
    match absences.iter().find_map(|absence| absence.as_misspelling()) {
        Some(mut error) => {
            "no item has it, so correct it; if it is right, test it with `defined` or `undefined` instead"
                .clone_into(&mut error.help);
            Err(Session::of(state)?.fail(error.into()))
        }
        None => Ok(()),
    }
}
