//! Short stand-ins for texts, by which the record tells whether they have changed.

use serde_json::Value as Json;
use sha2::{Digest, Sha256};

use crate::knative::names::hex;

/// Stands for a long text, so that the record can tell whether the author has changed it.
pub(crate) fn fingerprint(text: &str) -> String {
    format!("sha256:{}", hex(&Sha256::digest(text)[..8]))
}

/// Stands for a ref and the `uri` beside it, however they are written.
pub(crate) fn ref_fingerprint(reference: &Json, relative: Option<&str>) -> String {
    let fields = reference.as_object().into_iter().flatten();
    let mut fields: Vec<(&str, &str)> = fields
        .filter_map(|(key, value)| Some((key.as_str(), value.as_str()?)))
        .collect();
    fields.extend(relative.map(|uri| ("uri", uri)));
    fields.sort_unstable();
    short_fingerprint(
        fields
            .into_iter()
            .flat_map(|(key, value)| [key, "=", value, "\n"]),
    )
}

/// Stands for these texts, run together.
pub(crate) fn short_fingerprint<'t>(parts: impl IntoIterator<Item = &'t str>) -> String {
    let mut hash = Sha256::new();
    parts.into_iter().for_each(|part| hash.update(part));
    hex(&hash.finalize()[..4])
}
