//! Stricter forms of the built-in filters that could give a wrong URL.

use std::sync::LazyLock;

use minijinja::value::{Kwargs, Rest, ValueKind, ValueOrKwargs};
use minijinja::{Environment, Error, State, Value, filters as built_in};

use super::attributes;
use super::composed::Composed;
use super::errors::failure;
use super::filters::go_json;
use super::retrace::retraced;
use super::session::Session;
use super::text::{describe, is_collection, text_for};
use crate::limits::TEMPLATE_FUEL;
use crate::url::percent_encoded;

/// These would take any value for text, and print null as `None`. Each has this many text arguments.
#[rustfmt::skip]
const TEXT_FILTERS: [(&str, usize); 9] = [
    ("capitalize", 1), ("indent", 1), ("lower", 1), ("replace", 3), ("safe", 1), ("string", 1), ("title", 1),
    ("trim", 2), ("upper", 1),
];

/// The forms of the built-ins that respect fuel can be reached only through an environment.
static ORIGINALS: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_fuel(Some(TEMPLATE_FUEL));
    environment
});

pub(super) fn register(environment: &mut Environment<'static>) {
    for (name, texts) in TEXT_FILTERS {
        environment.add_filter(name, move |state: &mut State, args: Rest<ValueOrKwargs>| {
            text_filter(state, name, texts, args.into_values())
        });
    }
    attributes::register(environment);
    environment.add_filter("join", join);
    environment.add_filter("format", format);
    environment.add_filter("int", int);
    environment.add_filter("float", float);
    // Unlike the built-in's, this result is still escaped in a URL.
    environment.add_filter("tojson", go_json);
    environment.add_filter("urlencode", urlencode);
    // HTML escaping marks its result as safe, which here would switch off the URL's escaping.
    environment.remove_filter("escape");
    environment.remove_filter("e");
}

/// As the built-in `name`, whose first `texts` arguments must be printable.
fn text_filter(
    state: &mut State,
    name: &str,
    texts: usize,
    mut args: Vec<Value>,
) -> Result<Value, Error> {
    for arg in args.iter_mut().take(texts) {
        if arg.as_str().is_none() && !arg.is_kwargs() {
            *arg = Value::from(text_for(&format!("`{name}`"), arg)?);
        }
    }
    if name == "replace" && args.get(1).and_then(Value::as_str) == Some("") {
        return Err(failure(
            "`replace` cannot search for an empty string".to_owned(),
        ));
    }
    // Of these filters only `replace` inserts an argument, its third.
    retraced(state, &args, 2, &|_, args| {
        ORIGINALS.empty_state().apply_filter(name, args)
    })
}

/// As the built-in, but an item that cannot be printed is an error.
fn join(
    state: &State,
    items: &Value,
    separator: Option<&Value>,
    named: Kwargs,
) -> Result<String, Error> {
    let separator = separator.or(named.get("d")?);
    let attribute: Option<&str> = named.get("attribute")?;
    named.assert_all_used()?;
    if !is_collection(items) {
        return Err(failure(format!(
            "`join` needs a list, but got {}",
            describe(items)
        )));
    }
    let session = Session::of(state)?;
    let parts_of = |user, value: &Value| {
        let text = text_for(user, value)?;
        state.consume_fuel(text.len() as u64 / 64)?;
        session.lock().compositions.parts_of(state, value, &text)
    };
    let mut joined = Composed::default();
    for (number, item) in items.try_iter()?.checked().enumerate() {
        let mut item = item?;
        for key in attribute.into_iter().flat_map(|path| path.split('.')) {
            item = item.get_attr(key)?;
        }
        state.consume_fuel(1)?;
        if let Some(separator) = separator.filter(|_| number > 0) {
            joined.append(parts_of("the separator of `join`", separator)?);
        }
        joined.append(parts_of("each item of `join`", &item)?);
    }
    let text = joined.text();
    session.lock().compositions.note(state, joined)?;
    Ok(text)
}

/// As the built-in, but its arguments print as they do everywhere else.
fn format(state: &mut State, pattern: &Value, args: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let mut printable = vec![pattern.clone()];
    for arg in args.into_values() {
        printable.push(match arg.kind() {
            ValueKind::String => arg,
            ValueKind::Map if arg.is_kwargs() => arg,
            ValueKind::Number => text_for("`format`", &arg)?
                .parse::<i64>()
                .map_or(arg, Value::from),
            _ => Value::from(text_for("`format`", &arg)?),
        });
    }
    retraced(state, &printable, 1, &|state, args| {
        let (pattern, args) = minijinja::value::from_args(args)?;
        built_in::format(state, pattern, args)
    })
}

/// As the built-in, but null is not 0.
fn int(
    state: &State,
    value: &Value,
    default: Option<Value>,
    base: Option<u32>,
    named: Kwargs,
) -> Result<Value, Error> {
    let refusal = || failure(format!("{} is not an integer", describe(value)));
    if value.is_none() && default.is_none() && !named.has("default") {
        return Err(refusal());
    }
    built_in::int(state, value, default, base, named).map_err(|_| refusal())
}

/// As the built-in, but null is not 0.
fn float(
    state: &State,
    value: &Value,
    default: Option<Value>,
    named: Kwargs,
) -> Result<Value, Error> {
    let refusal = || failure(format!("{} is not a number", describe(value)));
    if value.is_none() && default.is_none() && !named.has("default") {
        return Err(refusal());
    }
    built_in::float(state, value, default, named).map_err(|_| refusal())
}

/// Percent-encodes text, or a map as a query. The result is not encoded again.
fn urlencode(state: &State, value: &Value) -> Result<String, Error> {
    let encode = |value: &Value| {
        let text = text_for("`urlencode`", value)?;
        state
            .consume_fuel(text.len() as u64 / 16)
            .map(|()| percent_encoded(&text))
    };
    let pair = |key: Value| {
        Ok(format!(
            "{}={}",
            encode(&key)?,
            encode(&value.get_item(&key)?)?
        ))
    };
    let encoded = match value.kind() {
        ValueKind::Map => value
            .try_iter()?
            .map(pair)
            .collect::<Result<Vec<_>, Error>>()?
            .join("&"),
        _ => encode(value)?,
    };
    Session::of(state)?
        .lock()
        .compositions
        .note_encoded(&encoded);
    Ok(encoded)
}
