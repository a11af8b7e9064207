//! The `ref` of a Destination.

use serde_json::Value as Json;

use crate::diagnostic::{Code, Diagnostic};
use crate::object::{GroupKind, group_of, is_text};
use crate::path::FieldPath;
use crate::wording::{self, clip};
use crate::yaml::Node;

pub(crate) const KEYS: [&str; 6] = [
    "apiVersion",
    "group",
    "kind",
    "name",
    "namespace",
    "address",
];

pub(super) fn invalid(message: impl Into<String>, help: &str) -> Diagnostic {
    Diagnostic::new(Code::InvalidDestination, message, help)
}

/// The value of a `ref`, which a record can be merged with.
pub(crate) fn to_json(reference: Node<'_>) -> Json {
    reference.to_json_at(&FieldPath::default(), is_text)
}

/// A valid `ref`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Reference<'r> {
    pub(crate) api_version: Option<&'r str>,
    /// The `group` key as it is written. `apiVersion` comes first in `kind`.
    pub(crate) group: Option<&'r str>,
    pub(crate) kind: GroupKind<'r>,
    pub(crate) name: &'r str,
    pub(crate) namespace: Option<&'r str>,
    pub(crate) address: Option<&'r str>,
}

impl<'r> Reference<'r> {
    pub(crate) fn read(value: &'r Json) -> Result<Self, Diagnostic> {
        check_types(value)?;
        let text = |key: &str| value[key].as_str().filter(|text| !text.is_empty());
        let api_version = text("apiVersion");
        let group = api_version.map(group_of).or(value["group"].as_str());
        let (Some(group), Some(kind), Some(name)) = (group, text("kind"), text("name")) else {
            let required = [
                ("apiVersion", group),
                ("kind", text("kind")),
                ("name", text("name")),
            ];
            let missing = required.iter().filter(|(_, value)| value.is_none());
            let missing = wording::list(missing.map(|(key, _)| format!("`{key}`")));
            return Err(invalid(
                format!("`ref` has no {missing}"),
                "a ref needs `apiVersion`, `kind` and `name`",
            ));
        };
        if let Some(group) = api_version.filter(|text| text.contains('.') && !text.contains('/')) {
            return Err(invalid(
                format!("`apiVersion: {}` has no version", clip(group)),
                "add one, such as `/v1`",
            ));
        }
        let parts = [Some(group), Some(kind), text("namespace")];
        if let Some(part) = parts.into_iter().flatten().find(|it| it.contains('/')) {
            return Err(invalid(
                format!(
                    "`{}` has a `/`, which no group, kind or namespace has",
                    clip(part)
                ),
                "write `apiVersion` as GROUP/VERSION, and give the other keys no `/`",
            ));
        }
        Ok(Self {
            api_version,
            group: text("group"),
            kind: GroupKind::new(group, kind),
            name,
            namespace: text("namespace"),
            address: text("address"),
        })
    }
}

fn check_types(reference: &Json) -> Result<(), Diagnostic> {
    if !reference.is_object() {
        return Err(invalid(
            "`ref` is not a map",
            "give it `apiVersion`, `kind` and `name`",
        ));
    }
    for key in KEYS {
        let (fault, help) = match &reference[key] {
            Json::String(text) if text.contains(char::is_control) => (
                "holds a line break or another control character",
                "remove it",
            ),
            Json::Null | Json::String(_) => continue,
            _ => ("is not a string", "write it as text, in quotes"),
        };
        return Err(invalid(format!("`ref.{key}` {fault}"), help));
    }
    Ok(())
}

/// A key of a ref that Knative does not know, such as a misspelt `namespace`.
pub(crate) fn unknown_key(reference: &Json, code: Code) -> Option<Diagnostic> {
    let key = reference
        .as_object()?
        .keys()
        .find(|key| !KEYS.contains(&key.as_str()))?;
    Some(describe_unknown(key, code))
}

pub(crate) fn describe_unknown(key: &str, code: Code) -> Diagnostic {
    let help = match key {
        "uri" | "audience" | "CACerts" => format!("`{key}` goes beside `ref`, not inside it"),
        _ => wording::advice(key, KEYS),
    };
    Diagnostic::new(
        code,
        format!("`ref` has the unknown key `{}`", clip(key)),
        help,
    )
}
