//! Recognises values that another tool has yet to fill in.

/// Stands for a value that only the cluster or a Secret has. The checks take it for a placeholder.
pub(crate) const UNKNOWN: &str = "<unknown>";

/// True for text that another tool is to fill in: `${x}`, `$(x)`, `$X`, `<x>`, `{{ x }}` or `ENC[x]`.
pub(crate) fn has_placeholder(text: &str) -> bool {
    let after_dollar = |c: char| c == '{' || c == '(' || c == '_' || c.is_ascii_alphabetic();
    text.split('$')
        .skip(1)
        .any(|rest| rest.starts_with(after_dollar))
        || text
            .split_once('<')
            .is_some_and(|(_, rest)| rest.contains('>'))
        || text.contains("{{")
        || is_ciphertext(text)
}

/// True for a value that SOPS has encrypted.
pub(super) fn is_ciphertext(text: &str) -> bool {
    text.starts_with("ENC[")
}

/// As [`has_placeholder`], but a lower-case `$batch` or `$filter` is a real part of a URL.
pub(crate) fn url_has_placeholder(url: &str) -> bool {
    if url.starts_with('$') || !url.contains('$') {
        return has_placeholder(url);
    }
    let mut without_real_dollars = String::new();
    for (number, piece) in url.split('$').enumerate() {
        if number > 0 && !piece.starts_with(|c: char| c.is_ascii_lowercase()) {
            without_real_dollars.push('$');
        }
        without_real_dollars.push_str(piece);
    }
    has_placeholder(&without_real_dollars)
}

/// False only if the two namespaces are sure to differ.
pub(crate) fn may_be_one_namespace(a: Option<&str>, b: Option<&str>) -> bool {
    a.zip(b)
        .is_none_or(|(a, b)| a == b || has_placeholder(a) || has_placeholder(b))
}
