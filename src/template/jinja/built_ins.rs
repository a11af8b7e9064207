//! Stricter forms of the built-in filters that could give a wrong URL.

use std::sync::LazyLock;

use minijinja::value::{Kwargs, Rest, ValueKind, ValueOrKwargs};
use minijinja::{Environment, Error, State, Value, filters as built_in};

use super::errors::failure;
use super::filters::go_json;
use super::methods::session_of;
use super::text::{describe, text_for};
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
        environment.add_filter(name, move |args: Rest<ValueOrKwargs>| {
            let mut args = args.into_values();
            for arg in args
                .iter_mut()
                .take(texts)
                .filter(|arg| arg.as_str().is_none() && !arg.is_kwargs())
            {
                *arg = Value::from(text_for(&format!("`{name}`"), arg)?);
            }
            if name == "replace" && args.get(1).and_then(Value::as_str) == Some("") {
                return Err(failure(
                    "`replace` cannot search for an empty string".to_owned(),
                ));
            }
            ORIGINALS.empty_state().apply_filter(name, &args)
        });
    }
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

/// As the built-in, but an item that cannot be printed is an error.
fn join(
    state: &State,
    items: &Value,
    separator: Option<&str>,
    named: Kwargs,
) -> Result<String, Error> {
    let separator = separator.or(named.get("d")?).unwrap_or_default();
    let attribute: Option<&str> = named.get("attribute")?;
    named.assert_all_used()?;
    if !matches!(
        items.kind(),
        ValueKind::Seq | ValueKind::Iterable | ValueKind::Map
    ) {
        return Err(failure(format!(
            "`join` needs a list, but got {}",
            describe(items)
        )));
    }
    let texts = items.try_iter()?.checked().map(|item| {
        let item = attribute
            .into_iter()
            .flat_map(|path| path.split('.'))
            .try_fold(item?, |item, key| item.get_attr(key))?;
        let text = text_for("each item of `join`", &item)?;
        state
            .consume_fuel(1 + (text.len() + separator.len()) as u64 / 64)
            .map(|()| text)
    });
    Ok(texts.collect::<Result<Vec<_>, Error>>()?.join(separator))
}

/// As the built-in, but its arguments print as they do everywhere else.
fn format(state: &mut State, pattern: &Value, args: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let printable = args.into_values().into_iter().map(|arg| match arg.kind() {
        ValueKind::Map if arg.is_kwargs() => Ok(arg),
        ValueKind::Number => Ok(text_for("`format`", &arg)?
            .parse::<i64>()
            .map_or(arg, Value::from)),
        _ => text_for("`format`", &arg).map(Value::from),
    });
    let args = printable.collect::<Result<Vec<_>, Error>>()?;
    let (args,): (Rest<ValueOrKwargs>,) = minijinja::value::from_args(&args)?;
    built_in::format(state, pattern, args)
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
    session_of(state)?.lock().encoded.push(encoded.clone());
    Ok(encoded)
}
