//! How Knative names the objects that it makes.

use md5::{Digest, Md5};

/// The longest DNS label.
pub(crate) const MAX_LABEL: usize = 63;
/// What is left of a label beside an MD5 in hex.
const HEAD: usize = MAX_LABEL - 32;

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Knative's `kmeta.ChildName`: `parent + suffix`, shortened with a hash if it is too long for a label.
pub(crate) fn child_name(parent: &str, suffix: &str) -> String {
    let start = |text: &str, bytes: usize| {
        String::from_utf8_lossy(&text.as_bytes()[..bytes.min(text.len())]).into_owned()
    };
    if parent.len() + suffix.len() <= MAX_LABEL {
        return format!("{parent}{suffix}");
    }
    if suffix.len() < HEAD {
        return format!(
            "{}{}{suffix}",
            start(parent, HEAD - suffix.len()),
            hex(&Md5::digest(parent))
        );
    }
    let mut name = start(parent, HEAD) + &hex(&Md5::digest(format!("{parent}{suffix}")));
    name += &start(suffix, MAX_LABEL.saturating_sub(name.len()));
    name.trim_end_matches(|c: char| !c.is_ascii_alphanumeric())
        .to_owned()
}
