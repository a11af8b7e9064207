//! What Knative's webhook checks in a Destination.

use serde_json::Value as Json;

use super::certificate;
use super::cluster::Cluster;
use super::reference::invalid;
use crate::diagnostic::Diagnostic;
use crate::url::{check_absolute, check_syntax};
use crate::wording::clip;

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
    let (fault, help) = match check_syntax(uri) {
        Ok(url) if url.scheme.is_none() => return Ok(()),
        Ok(_) => (
            "is absolute, but has a `ref` beside it".to_owned(),
            "remove one, or make the `uri` relative",
        ),
        Err(why) => (format!("does not parse: {why}"), "correct it"),
    };
    Err(invalid(format!("`uri: {}` {fault}", clip(uri)), help))
}

/// Checks that the first PEM block says that it is a certificate, and gives its bytes.
pub(crate) fn check_ca_certs(pem: &str) -> Result<Vec<u8>, Diagnostic> {
    match certificate::first_block(pem) {
        Some(("CERTIFICATE", bytes)) if !bytes.is_empty() => Ok(bytes),
        _ => Err(invalid(
            "`CACerts` is not a PEM certificate, which Knative demands beside a `uri`",
            "write it as a `|` block, with the BEGIN and END lines on lines of their own, or remove it",
        )),
    }
}

/// As [`check_ca_certs`], and looks inside the block.
pub(crate) fn check_certificate(pem: &str) -> Result<(), Diagnostic> {
    if certificate::is_x509(&check_ca_certs(pem)?) {
        return Ok(());
    }
    Err(invalid(
        "the first PEM block of `CACerts` is not a whole X.509 certificate, which Knative demands beside a `uri`",
        "copy the certificate again, or remove it",
    ))
}

/// True only if the input shows that a feature of Eventing is off.
pub(crate) fn is_off(cluster: &Cluster<'_>, feature: &str) -> bool {
    matches!(cluster.maps.feature(feature), Ok(Some(flag)) if flag != "enabled")
}

/// True only if the input shows that a Broker in `namespace` may not point into another.
pub(crate) fn confines_brokers(cluster: &Cluster<'_>, namespace: Option<&str>) -> bool {
    let Ok(Some(defaults)) = &cluster.broker_defaults else {
        return false;
    };
    // A namespace's `false` does not lift the cluster's `true`.
    let confines = |entry: &Json| entry["disallowDifferentNamespaceConfig"] == true;
    confines(&defaults["clusterDefault"])
        || namespace.is_some_and(|namespace| confines(&defaults["namespaceDefaults"][namespace]))
}
