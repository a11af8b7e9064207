//! What Knative's webhook checks in a Destination.

use base64::Engine;

use crate::diagnostic::{Code, Diagnostic};
use crate::url::{check_absolute, check_syntax};
use crate::wording::clip;

fn invalid(message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::InvalidDestination, message, help)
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
