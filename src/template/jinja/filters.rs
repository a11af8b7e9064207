//! Our own filters and functions.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use minijinja::value::{Rest, Serde, ValueKind, from_args};
use minijinja::{Environment, Error, State, Value};
use serde_json::Value as Json;
use sha2::Digest;

use super::address;
use super::chain::{as_call, query_key};
use super::errors::failure;
use super::fields::{Container, value_at};
use super::retrace::retraced;
use super::text::{describe, text, text_for, to_json, whole_object};
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::names;
use crate::path::FieldPath;
use crate::template::external_url::ExternalUrls;
use crate::wording::{self, clip};

/// The names to offer for a misspelt one.
#[rustfmt::skip]
pub(super) const SUGGESTED: &[&str] = &[
    "address", "adler32", "b64decode", "b64encode", "child_name", "default", "defined", "external_url", "first", "float",
    "format", "from_json", "int", "join", "jsonpath", "last", "length", "lookup", "lower", "map", "matching", "quantity",
    "regex_extract", "replace", "safe", "selectattr", "sha1", "sha256", "sha512", "split", "string", "to_bool", "tojson",
    "trim", "trim_prefix", "trim_suffix", "upper", "urlencode",
];

pub(super) fn register(environment: &mut Environment<'static>) {
    environment.add_filter("child_name", child_name);
    environment.add_filter(address::NAME, address_of);
    environment.add_filter("jsonpath", jsonpath);
    environment.add_filter("lookup", lookup);
    environment.add_filter("trim_prefix", trim_prefix);
    environment.add_filter("trim_suffix", trim_suffix);
    environment.add_filter("b64encode", b64encode);
    environment.add_filter("b64decode", b64decode);
    environment.add_filter("sha1", digest::<sha1::Sha1>);
    environment.add_filter("sha256", digest::<sha2::Sha256>);
    environment.add_filter("sha512", digest::<sha2::Sha512>);
    environment.add_filter("adler32", adler32);
    environment.add_filter("to_bool", to_bool);
    environment.add_filter("from_json", from_json);
    environment.add_filter("quantity", quantity);
    environment.add_function("fail", fail);
}

pub(super) fn external_url(
    state: &State,
    object: &Value,
    urls: &ExternalUrls,
) -> Result<String, Error> {
    let (cursor, (_, identity)) = whole_object("external_url", object)?;
    as_call(state, "external_url", |call| {
        // These must have a value, and `explain` lists them.
        for key in ["name", "namespace"] {
            let field = FieldPath::of(&["metadata", key]);
            value_at(call.session, cursor.follow(&(&field).into())?)?;
        }
        urls.of(identity.key(), &cursor.view)
    })
}

fn child_name(state: &mut State, args: Rest<Value>) -> Result<Value, Error> {
    retraced(state, &args, 1, &|_, args| {
        let (parent, suffix): (&Value, &str) = from_args(args)?;
        Ok(names::child_name(&text_for("`child_name`", parent)?, suffix).into())
    })
}

fn address_of(state: &State, object: &Value) -> Result<Value, Error> {
    as_call(state, address::NAME, |call| {
        address::read(call.session, object)
    })
}

/// The one field that `path` matches. Only `map("jsonpath", …)` gets here; a direct use is rewritten.
fn jsonpath(state: &State, value: &Value, path: &Value) -> Result<Value, Error> {
    as_call(state, "jsonpath", |call| {
        call.value(call.follow(value, &[query_key(path)?])?)
    })
}

/// The entry of `table` whose key is the value.
fn lookup(value: &Value, table: &Value) -> Result<Value, Error> {
    let key = text_for("`lookup`", value)?;
    if table.kind() != ValueKind::Map {
        return Err(failure(format!(
            "`lookup` needs a map for its table, but got {}",
            describe(table)
        )));
    }
    // YAML's keys reach us as text, but a table written in the template may have numbers.
    for key in [value, &Value::from(key.as_str())] {
        let found = table.get_item(key)?;
        if !found.is_undefined() {
            return Ok(found);
        }
    }
    let keys = match table.downcast_object_ref::<Container>() {
        Some(map) if map.cursor.forbid_child_holes().is_ok() => {
            wording::list(map.cursor.keys().iter().map(|key| describe(&key.into())))
        }
        _ => wording::list(table.try_iter()?.map(|key| describe(&key))),
    };
    Err(failure(format!(
        "`lookup` found no `{}` in its table, which has {keys}",
        clip(&key)
    )))
}

/// Removes `prefix` once, if it is there.
fn trim_prefix(value: &Value, prefix: &str) -> Result<String, Error> {
    text_for("`trim_prefix`", value)
        .map(|text| text.strip_prefix(prefix).unwrap_or(&text).to_owned())
}

/// Removes `suffix` once, if it is there.
fn trim_suffix(value: &Value, suffix: &str) -> Result<String, Error> {
    text_for("`trim_suffix`", value)
        .map(|text| text.strip_suffix(suffix).unwrap_or(&text).to_owned())
}

/// Lets a rule refuse a ref in its own words.
fn fail(state: &State, message: &Value) -> Result<Value, Error> {
    let message = text_for("`fail`", message)?;
    let help = "the rule refuses this ref; correct what it names, or the rule";
    let problem = Diagnostic::new(Code::TemplateFailed, clip(&message), help);
    as_call(state, "fail", |_| Err(problem.into()))
}

/// Standard, padded base64.
fn b64encode(value: &Value) -> Result<String, Error> {
    text_for("`b64encode`", value).map(|text| BASE64.encode(text))
}

/// The text that standard, padded base64 holds.
fn b64decode(value: &Value) -> Result<String, Error> {
    let bytes = BASE64
        .decode(text_for("`b64decode`", value)?.replace(['\r', '\n'], ""))
        .ok();
    bytes
        .and_then(|bytes| String::from_utf8(bytes).ok())
        .ok_or_else(|| failure(format!("{} is not base64 of text", describe(value))))
}

/// Compact JSON with sorted keys, escaped as Go escapes it.
pub(super) fn go_json(state: &State, value: &Value) -> Result<String, Error> {
    let json = to_json(state, value, 0)?.to_string();
    Ok(['<', '>', '&', '\u{2028}', '\u{2029}']
        .iter()
        .fold(json, |json, c| {
            json.replace(*c, &format!("\\u{:04x}", u32::from(*c)))
        }))
}

/// What is hashed: a string's bytes, or any other value's JSON.
fn hashed(state: &State, value: &Value) -> Result<String, Error> {
    value
        .as_str()
        .map_or_else(|| go_json(state, value), |text| Ok(text.to_owned()))
}

/// The hash in lower-case hex.
fn digest<D: Digest>(state: &State, value: &Value) -> Result<String, Error> {
    Ok(names::hex(&D::digest(hashed(state, value)?)))
}

/// The checksum in decimal.
fn adler32(state: &State, value: &Value) -> Result<String, Error> {
    hashed(state, value).map(|text| adler2::adler32_slice(text.as_bytes()).to_string())
}

/// Reads a boolean as Go does. Of numbers, only 1 is true.
fn to_bool(value: &Value) -> Result<bool, Error> {
    match text(value).as_deref() {
        Some("1" | "t" | "T" | "TRUE" | "true" | "True") => Ok(true),
        Some("0" | "f" | "F" | "FALSE" | "false" | "False") => Ok(false),
        _ if value.is_number() => Ok(false),
        _ => Err(failure(format!("{} is not a boolean", describe(value)))),
    }
}

/// The value that a string of JSON holds.
fn from_json(value: &Value) -> Result<Value, Error> {
    let parsed = serde_json::from_str::<Json>(&text_for("`from_json`", value)?);
    parsed
        .map(|json| Value::from(Serde(json)))
        .map_err(|error| failure(format!("{} is not JSON: {error}", describe(value))))
}

/// The number that a Kubernetes quantity such as `500m` or `2Gi` stands for.
fn quantity(value: &Value) -> Result<f64, Error> {
    const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
    const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
    let text = text_for("`quantity`", value)?;
    let (digits, suffix) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit() && !"+-.".contains(c))
            .unwrap_or(text.len()),
    );
    let place = |units: &[&str]| {
        units
            .iter()
            .position(|unit| *unit == suffix)
            .map(|at| at as i32)
    };
    let number = match (place(&DECIMAL), place(&BINARY)) {
        (Some(at), _) => format!("{digits}e{}", 3 * at - 9).parse().ok(),
        (_, Some(at)) => digits
            .parse::<f64>()
            .ok()
            .map(|number| number * 1024_f64.powi(at + 1)),
        _ => text.parse().ok().filter(|_| suffix.starts_with(['e', 'E'])),
    };
    number
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| failure(format!("{} is not a quantity", describe(value))))
}
