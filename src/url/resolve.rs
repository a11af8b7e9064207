//! Resolves a relative reference against a URL, as Go's `ResolveReference` does.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::parts::Url;

/// It marks the stand-ins for holes, and is never encoded. No valid URL holds it.
pub(super) const MARK: char = '\u{1}';

/// What Go encodes in a path.
const GO_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(MARK as u8)
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~')
    .remove(b'$')
    .remove(b'&')
    .remove(b'+')
    .remove(b',')
    .remove(b'/')
    .remove(b':')
    .remove(b';')
    .remove(b'=')
    .remove(b'@');
const GO_FRAGMENT: &AsciiSet = &GO_PATH
    .remove(b'?')
    .remove(b'!')
    .remove(b'(')
    .remove(b')')
    .remove(b'*');

/// The resolved URL, or why Go's might differ. Each part is worked out alone and never parsed
/// again, so that decoding `a%3A//b` cannot turn a path into a scheme and a host.
pub(super) fn resolve(base: &str, relative: &str) -> Result<String, &'static str> {
    let (base, relative) = (Url::split(base), Url::split(relative));
    let mut path = go_escaped(relative.path, GO_PATH);
    let mut query = relative.query;
    let mut fragment = non_empty(relative.fragment);
    match relative.authority {
        Some(authority) => check_authority(authority)?,
        None if path.is_empty() => {
            if query == Some("") && non_empty(base.query).is_some() {
                return Err(
                    "versions of Go disagree on whether a lone `?` drops the address's query",
                );
            }
            if query.is_none() {
                query = non_empty(base.query);
                fragment = fragment.or(non_empty(base.fragment));
            }
            path = go_escaped(base.path, GO_PATH);
        }
        None if !path.starts_with('/') => {
            let base_path = go_escaped(base.path, GO_PATH);
            let (directory, _) = base_path.rsplit_once('/').unwrap_or_default();
            path = format!("{directory}/{path}").into();
        }
        None => {}
    }
    let mut url = format!(
        "{}://{}{}",
        base.scheme.unwrap_or_default().to_ascii_lowercase(),
        relative.authority.or(base.authority).unwrap_or_default(),
        without_dot_segments(&path)?
    );
    if let Some(query) = query {
        url.extend(["?", query]);
    }
    if let Some(fragment) = fragment {
        url.extend(["#", &go_escaped(fragment, GO_FRAGMENT)]);
    }
    Ok(url)
}

fn non_empty(part: Option<&str>) -> Option<&str> {
    part.filter(|text| !text.is_empty())
}

/// Go decodes a user and a host, and encodes each again in a way of its own.
fn check_authority(authority: &str) -> Result<(), &'static str> {
    let is_plain = |text: &str, more: &str| {
        text.chars()
            .all(|c| c.is_ascii_alphanumeric() || "-._~:".contains(c) || more.contains(c))
    };
    let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    if is_plain(user, "$&+,;=") && user.matches(':').count() <= 1 && is_plain(host, "[]") {
        return Ok(());
    }
    Err("its user or host holds a character that Go would rewrite")
}

/// `path` is empty or starts with `/`.
fn without_dot_segments(path: &str) -> Result<Cow<'_, str>, &'static str> {
    let is_dots = |segment: &str| matches!(segment, "." | "..");
    if !path.split('/').any(is_dots) {
        return Ok(Cow::Borrowed(path));
    }
    if path.contains("//") {
        return Err("versions of Go disagree on a path with both `//` and a `.` or `..` segment");
    }
    let mut kept = Vec::new();
    for segment in path.split('/').skip(1) {
        if segment == ".." {
            kept.pop();
        } else if segment != "." {
            kept.push(segment);
        }
    }
    if path.rsplit('/').next().is_some_and(is_dots) {
        kept.push("");
    }
    Ok(format!("/{}", kept.join("/")).into())
}

/// Go keeps text that is validly encoded, and otherwise encodes all of it afresh.
fn go_escaped<'t>(text: &'t str, set: &'static AsciiSet) -> Cow<'t, str> {
    let is_valid =
        |c: char| c.is_ascii_alphanumeric() || c == MARK || "-_.~!$&'()*+,;=:@[]%/?".contains(c);
    if text.chars().all(is_valid) {
        return Cow::Borrowed(text);
    }
    let decoded: Vec<u8> = percent_decode_str(text).collect();
    let encoded = percent_encode(&decoded, set).to_string();
    // A `%01` of the author's must not become a mark.
    if text.contains(MARK) {
        return Cow::Owned(encoded);
    }
    Cow::Owned(encoded.replace(MARK, "%01"))
}
