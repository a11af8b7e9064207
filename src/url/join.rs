//! Joins the relative `uri` beside a ref to the target's address, as Knative does.

use std::borrow::Cow;

use oxiri::IriRef;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::parts::{Url, starts_with_whole_url};
use crate::diagnostic::{Code, Diagnostic};
use crate::wording::clip;

/// What Go leaves alone when it encodes a path.
const GO_PATH: &AsciiSet = &NON_ALPHANUMERIC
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
/// It marks the stand-ins for tokens. No valid URL holds it.
const MARK: char = '\u{1}';

/// The joined URL, and a warning if part of the address was lost. `${…}` in `address` is a deferred value.
pub(crate) fn join(
    address: &str,
    relative: &str,
) -> Result<(String, Option<Diagnostic>), Diagnostic> {
    if relative.is_empty() {
        return Ok((address.to_owned(), None));
    }
    // The result must not depend on what the tokens stand for, so it is worked out for two extremes.
    let (plain, rich) = (StandIns::new(address, false), StandIns::new(address, true));
    let plain_result = resolve(&plain.base, relative);
    let joined = plain.restore(&plain_result);
    if joined.contains(MARK) || joined != rich.restore(&resolve(&rich.base, relative)) {
        let message = format!(
            "joining `uri: {}` to `{}` depends on a value that is known only after creation",
            clip(relative),
            clip(address)
        );
        return Err(Diagnostic::new(
            Code::InvalidJoin,
            message,
            "move the path into the rule's `url`, or supply the value with `--observed`",
        ));
    }
    if !Url::split(&plain_result).has_host() {
        let message = format!("`uri: {}` leaves the URL with no host", clip(relative));
        return Err(Diagnostic::new(
            Code::InvalidUrl,
            message,
            "start it with one `/`, or none",
        ));
    }
    let (before, after) = (Url::split(&plain.base), Url::split(&plain_result));
    let keeps_path = after
        .path
        .strip_prefix(before.path.trim_end_matches('/'))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    let lost = match () {
        () if before.authority != after.authority => "replaces the host",
        () if !keeps_path => "drops part of the path",
        () => return Ok((joined, None)),
    };
    let message = format!(
        "`uri: {}` {lost} of `{}`, which gives `{}`",
        clip(relative),
        clip(address),
        clip(&joined)
    );
    let help = "to add to the path, end the address in `/` and start the `uri` without one";
    Ok((
        joined,
        Some(Diagnostic::new(Code::JoinDropsAddress, message, help)),
    ))
}

fn resolve(base: &str, relative: &str) -> String {
    let url = Url::split(relative);
    let part = |lead: &str, text: Option<&str>| {
        text.map(|text| format!("{lead}{text}")).unwrap_or_default()
    };
    let fragment = url
        .fragment
        .filter(|text| !text.is_empty())
        .map(|text| go_escaped(text, GO_FRAGMENT));
    let path = go_escaped(url.path, GO_PATH);
    let reference = [
        part("//", url.authority),
        path.into_owned(),
        part("?", url.query),
        part("#", fragment.as_deref()),
    ]
    .concat();
    let mut joined = IriRef::parse_unchecked(base)
        .resolve_unchecked(&IriRef::parse_unchecked(reference))
        .into_inner();
    let scheme = Url::split(&joined).scheme.map_or(0, str::len);
    joined[..scheme].make_ascii_lowercase();
    joined
}

/// Go keeps text that is validly encoded, and otherwise encodes all of it afresh.
fn go_escaped<'t>(text: &'t str, set: &'static AsciiSet) -> Cow<'t, str> {
    if text
        .bytes()
        .all(|b| b.is_ascii_alphanumeric() || b"-_.~!$&'()*+,;=:@[]%/?".contains(&b))
    {
        return Cow::Borrowed(text);
    }
    Cow::Owned(percent_encode(&percent_decode_str(text).collect::<Vec<u8>>(), set).to_string())
}

/// An address with each token replaced.
struct StandIns<'a> {
    base: String,
    tokens: Vec<(String, &'a str)>,
}

impl<'a> StandIns<'a> {
    /// With `rich`, each token stands for as much of a URL as it could.
    fn new(address: &'a str, rich: bool) -> Self {
        let mut this = Self {
            base: String::new(),
            tokens: Vec::new(),
        };
        let mut rest = address;
        while let Some((start, length)) = rest
            .find("${")
            .and_then(|start| Some((start, rest[start..].find('}')? + 1)))
        {
            let (token, after) = rest[start..].split_at(length);
            this.base.push_str(&rest[..start]);
            let mark = format!("{MARK}{}{MARK}", this.tokens.len());
            let stand_in = match (this.base.is_empty(), rich) {
                (true, _) if !starts_with_whole_url(address) => "deferred-scheme".to_owned(),
                (true, false) => format!("http://{mark}"),
                (true, true) => {
                    format!(
                        "http://{mark}/{mark}/{mark}{}",
                        if after.is_empty() { "?q" } else { "" }
                    )
                }
                (false, true) if !Url::split(&this.base).path.is_empty() => {
                    format!("{mark}/{mark}")
                }
                (false, _) => mark,
            };
            this.base.push_str(&stand_in);
            this.tokens.push((stand_in, token));
            rest = after;
        }
        this.base.push_str(rest);
        this
    }

    fn restore(&self, joined: &str) -> String {
        self.tokens
            .iter()
            .fold(joined.to_owned(), |text, (stand_in, token)| {
                text.replacen(stand_in, token, 1)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_join_follows_go() {
        for (address, relative, want, warns) in [
            ("http://h", "?a=b", "http://h?a=b", false),
            ("http://h", "x", "http://h/x", false),
            ("HTTP://H:80/a/", "x y", "http://H:80/a/x%20y", false),
            ("http://h/ns/br", "/ns/br/x", "http://h/ns/br/x", false),
            ("http://h/ns/br", "/ns/br2", "http://h/ns/br2", true),
            ("http://h/ns/br", "x", "http://h/ns/x", true),
            ("http://h/ns/br", "//other/x", "http://other/x", true),
            ("http://${sink0}:1/a/", "x", "http://${sink0}:1/a/x", false),
            ("http://h/${sink0}/", "x", "http://h/${sink0}/x", false),
            ("http://h/${sink0}", "/x", "http://h/x", true),
            ("${sink0}://h/", "x", "${sink0}://h/x", false),
        ] {
            let (joined, warning) = join(address, relative).unwrap();
            assert_eq!((joined.as_str(), warning.is_some()), (want, warns));
        }
    }

    #[test]
    fn a_join_that_depends_on_a_token_is_refused() {
        for (address, relative) in [
            ("${sink0}", "/x"),
            ("${sink0}", "?q=1"),
            ("http://h/${sink0}", "x"),
            ("http://h/${sink0}/", "../x"),
        ] {
            assert_eq!(
                join(address, relative).unwrap_err().code,
                Code::InvalidJoin,
                "{address} + {relative}"
            );
        }
    }
}
