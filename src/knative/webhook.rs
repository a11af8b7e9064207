//! What Knative's webhook checks in a Destination.

use base64::Engine;
use serde_json::Value as Json;

use crate::diagnostic::{Code, Diagnostic};
use crate::object::{GroupKind, group_of};
use crate::url::{check_absolute, check_syntax};
use crate::wording::{self, clip};

const REF_KEYS: [&str; 6] = [
    "apiVersion",
    "group",
    "kind",
    "name",
    "namespace",
    "address",
];

fn invalid(message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::InvalidDestination, message, help)
}

/// A valid `ref`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Reference<'r> {
    pub(crate) api_version: Option<&'r str>,
    pub(crate) kind: GroupKind<'r>,
    pub(crate) name: &'r str,
    pub(crate) namespace: Option<&'r str>,
    pub(crate) address: Option<&'r str>,
}

impl<'r> Reference<'r> {
    pub(crate) fn read(value: &'r Json) -> Result<Self, Diagnostic> {
        let map = value.as_object().ok_or_else(|| {
            invalid(
                "`ref` is not a map",
                "give it `apiVersion`, `kind` and `name`",
            )
        })?;
        if let Some(key) = REF_KEYS
            .iter()
            .find(|key| !matches!(value[key], Json::Null | Json::String(_)))
        {
            return Err(invalid(
                format!("`ref.{key}` is not a string"),
                "write it as text, in quotes",
            ));
        }
        if let Some(key) = REF_KEYS.iter().find(|key| {
            value[key]
                .as_str()
                .is_some_and(|text| text.contains(char::is_control))
        }) {
            return Err(invalid(
                format!("`ref.{key}` holds a line break or another control character"),
                "remove it",
            ));
        }
        let text = |key: &str| {
            map.get(key)
                .and_then(Json::as_str)
                .filter(|text| !text.is_empty())
        };
        let group = text("apiVersion")
            .map(group_of)
            .or_else(|| map.get("group")?.as_str());
        let (Some(group), Some(kind), Some(name)) = (group, text("kind"), text("name")) else {
            let missing = [
                ("apiVersion", group),
                ("kind", text("kind")),
                ("name", text("name")),
            ];
            let missing = missing
                .iter()
                .filter(|(_, value)| value.is_none())
                .map(|(key, _)| format!("`{key}`"));
            return Err(invalid(
                format!("`ref` has no {}", wording::list(missing)),
                "a ref needs `apiVersion`, `kind` and `name`",
            ));
        };
        if let Some(group) =
            text("apiVersion").filter(|text| text.contains('.') && !text.contains('/'))
        {
            return Err(invalid(
                format!("`apiVersion: {}` has no version", clip(group)),
                "add one, such as `/v1`",
            ));
        }
        if text("group").is_some_and(|given| given != group) {
            return Err(invalid(
                "`ref.group` and `ref.apiVersion` disagree",
                "keep one of them",
            ));
        }
        let kind = GroupKind::new(group, kind);
        Ok(Self {
            api_version: text("apiVersion"),
            kind,
            name,
            namespace: text("namespace"),
            address: text("address"),
        })
    }
}

/// A key of a ref that Knative does not know, such as a misspelt `namespace`.
pub(crate) fn unknown_ref_key(reference: &Json, code: Code) -> Option<Diagnostic> {
    let key = reference
        .as_object()?
        .keys()
        .find(|key| !REF_KEYS.contains(&key.as_str()))?;
    let help = if key == "uri" {
        "`uri` goes beside `ref`, not inside it".to_owned()
    } else {
        wording::advice(key, REF_KEYS)
    };
    Some(Diagnostic::new(
        code,
        format!("`ref` has the unknown key `{}`", clip(key)),
        help,
    ))
}

/// Checks a `uri` that has no `ref` beside it.
pub(crate) fn check_lone_uri(uri: &str) -> Result<(), Diagnostic> {
    check_absolute(uri).map(drop).map_err(|why| {
        invalid(
            format!("`uri: {}` stands without a `ref`, but {why}", clip(uri)),
            "write a whole URL, or add a `ref`",
        )
    })
}

pub(crate) fn check_relative_uri(uri: &str) -> Result<(), Diagnostic> {
    match check_syntax(uri) {
        Ok(url) if url.scheme.is_none() => Ok(()),
        Ok(_) => Err(invalid(
            format!(
                "`uri: {}` is absolute, but has a `ref` beside it",
                clip(uri)
            ),
            "remove one, or make the `uri` relative",
        )),
        Err(why) => Err(invalid(
            format!("`uri: {}` does not parse: {why}", clip(uri)),
            "correct it",
        )),
    }
}

/// Checks that the first PEM block is a certificate. The webhook parses it in full; this only
/// checks its framing.
pub(crate) fn check_ca_certs(pem: &str) -> Result<(), Diagnostic> {
    let body = pem.split_once("-----BEGIN ").and_then(|(_, rest)| {
        rest.strip_prefix("CERTIFICATE-----")?
            .split_once("-----END CERTIFICATE-----")
    });
    let decodes = |body: &str| {
        let base64: String = body.split_whitespace().collect();
        base64::engine::general_purpose::STANDARD
            .decode(base64)
            .is_ok_and(|der| !der.is_empty())
    };
    match body {
        Some((body, _)) if decodes(body) => Ok(()),
        _ => Err(invalid(
            "`CACerts` is not a PEM certificate, which Knative demands beside a `uri`",
            "correct it, or remove it",
        )),
    }
}

/// True for text that another tool is to fill in: `${x}`, `$(x)`, `$X`, `<x>` or `{{ x }}`.
pub(crate) fn has_placeholder(text: &str) -> bool {
    let after_dollar = |c: char| c == '{' || c == '(' || c == '_' || c.is_ascii_alphabetic();
    text.split('$')
        .skip(1)
        .any(|rest| rest.starts_with(after_dollar))
        || text
            .split_once('<')
            .is_some_and(|(_, rest)| rest.contains('>'))
        || text.contains("{{")
}

/// As [`has_placeholder`], but a lower-case `$batch` or `$filter` is a real part of a URL.
pub(crate) fn url_has_placeholder(url: &str) -> bool {
    let pieces = url
        .split('$')
        .enumerate()
        .map(|(number, piece)| match number {
            1.. if !piece.starts_with(|c: char| c.is_ascii_lowercase()) || url.starts_with('$') => {
                format!("${piece}")
            }
            _ => piece.to_owned(),
        });
    url.contains(['$', '<', '{']) && has_placeholder(&pieces.collect::<String>())
}
