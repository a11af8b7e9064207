//! The functions that ApplicationSets commonly call: some of Sprig's, and Argo CD's own.

use gotmpl::{TemplateError, Value};

pub(super) type Function = fn(&[Value]) -> gotmpl::Result<Value>;

pub(super) const FUNCTIONS: &[(&str, Function)] = &[
    ("base", |args| {
        of_texts(args, |[it]| it.rsplit('/').next().unwrap_or(it).into())
    }),
    ("default", default),
    ("dig", dig),
    ("hasKey", |args| match args {
        [map, Value::String(key)] => Ok(Value::Bool(entry(map, key).is_some())),
        _ => Err(misused()),
    }),
    ("index", index),
    ("lower", |args| of_texts(args, |[it]| it.to_lowercase())),
    ("normalize", |args| of_texts(args, |[it]| normalized(it))),
    ("quote", |args| match args {
        [it] => Ok(serde_json::Value::from(it.to_string()).to_string().into()),
        _ => Err(misused()),
    }),
    ("replace", replace),
    ("trimPrefix", |args| {
        of_texts(args, |[start, it]| {
            it.strip_prefix(start).unwrap_or(it).into()
        })
    }),
    ("trimSuffix", |args| {
        of_texts(args, |[end, it]| it.strip_suffix(end).unwrap_or(it).into())
    }),
    ("upper", |args| of_texts(args, |[it]| it.to_uppercase())),
];

/// The text as a name that Kubernetes takes.
pub(crate) fn normalized(name: &str) -> String {
    let is_foreign = |c: char| !c.is_ascii_alphanumeric() && !"-.".contains(c);
    let name = name.to_lowercase().replace(is_foreign, "-");
    name.trim_matches(['-', '.']).to_owned()
}

fn misused() -> TemplateError {
    TemplateError::Exec("a function has the wrong arguments".to_owned())
}

fn of_texts<const N: usize>(
    args: &[Value],
    make: fn([&str; N]) -> String,
) -> gotmpl::Result<Value> {
    let texts: Option<Vec<&str>> = args.iter().map(Value::as_str).collect();
    let texts = texts.and_then(|it| it.try_into().ok());
    texts.map(|it| make(it).into()).ok_or_else(misused)
}

fn entry<'v>(map: &'v Value, key: &str) -> Option<&'v Value> {
    match map {
        Value::Map(entries) => entries.get(key),
        _ => None,
    }
}

fn default(args: &[Value]) -> gotmpl::Result<Value> {
    let given = args.get(1).filter(|it| it.is_truthy());
    given.or(args.first()).cloned().ok_or_else(misused)
}

fn dig(args: &[Value]) -> gotmpl::Result<Value> {
    let [keys @ .., default, map] = args else {
        return Err(misused());
    };
    let mut keys = keys.iter();
    let found = keys.try_fold(map, |map, key| entry(map, key.as_str()?));
    Ok(found.unwrap_or(default).clone())
}

fn index(args: &[Value]) -> gotmpl::Result<Value> {
    let (first, keys) = args.split_first().ok_or_else(misused)?;
    keys.iter().try_fold(first.clone(), |it, key| it.index(key))
}

/// Its result is measured only once it is made, so a long replacement is refused.
fn replace(args: &[Value]) -> gotmpl::Result<Value> {
    const MAX_REPLACEMENT: usize = 64;
    match args.get(1).and_then(Value::len) {
        Some(..=MAX_REPLACEMENT) => of_texts(args, |[old, new, it]| it.replace(old, new)),
        _ => Err(misused()),
    }
}
