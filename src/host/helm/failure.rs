//! Why Helm failed, from its stderr.

use crate::wording::clip;

/// Helm leads up to the cause through every `include`, on one line or on several.
pub(super) fn reason(stderr: &str) -> String {
    let stderr = format!("\n{stderr}");
    let Some((_, error)) = stderr.split_once("\nError: ") else {
        return clip(stderr.trim_end().lines().next_back().unwrap_or_default());
    };
    let cause = error.split("\n\nUse --debug").next().unwrap_or(error);
    let cause = cause
        .rsplit("error calling include:")
        .next()
        .unwrap_or(cause);
    let words: Vec<&str> = cause.split_whitespace().collect();
    format!("helm says: {}", clip(&words.join(" ")))
}
