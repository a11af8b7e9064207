//! Recognises a credential in a value from a live object. The record holds the whole value, even if
//! the URL has only a part of it.

use serde_json::Value as Json;

use crate::password;
use crate::url::Url;

/// How the names of credentials end, in lower case and with letters only.
const NAMES: [&str; 12] = [
    "password",
    "passwd",
    "passphrase",
    "token",
    "apikey",
    "accesskey",
    "accountkey",
    "privatekey",
    "secretkey",
    "clientsecret",
    "credential",
    "credentials",
];
/// As a field, one of these may well name an object. As a parameter it does not.
const PARAMETERS: [&str; 5] = ["secret", "signature", "sig", "pwd", "authorization"];

/// The whole names under which Azure's and Google's functions take their keys.
const KEYS: [&str; 2] = ["code", "key"];

/// True if `value`, which is at `path`, is a credential or holds one.
pub(super) fn is_in(path: &str, value: &Json) -> bool {
    match value {
        Json::String(text) => {
            !text.is_empty()
                && (ends_with_any(path, &NAMES)
                    || has_parameter(text)
                    || has_user(text)
                    || !password::spans(text).is_empty())
        }
        Json::Array(items) => items.iter().any(|item| is_in(path, item)),
        Json::Object(fields) => fields.iter().any(|(key, value)| is_in(key, value)),
        _ => false,
    }
}

/// Over HTTP, a user with no password is a token.
fn has_user(text: &str) -> bool {
    let url = Url::split(text);
    matches!(url.scheme, Some("http" | "https")) && url.authority.is_some_and(|it| it.contains('@'))
}

/// Of a URL's query, or of a connection string.
fn has_parameter(text: &str) -> bool {
    let parts = text.split(['?', '&', ';', '#', ',', ' ']);
    parts
        .filter_map(|part| part.split_once('='))
        .any(|(name, value)| {
            !value.is_empty()
                && (ends_with_any(name, &NAMES)
                    || ends_with_any(name, &PARAMETERS)
                    || KEYS.contains(&name))
        })
}

fn ends_with_any(name: &str, endings: &[&str]) -> bool {
    let letters = name
        .replace(|c: char| !c.is_ascii_alphabetic(), "")
        .to_ascii_lowercase();
    endings.iter().any(|ending| letters.ends_with(ending))
}
