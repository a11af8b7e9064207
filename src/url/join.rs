//! Joins the relative `uri` beside a ref to the target's address, as Knative does.

use std::borrow::Cow;

use oxiri::IriRef;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::partial::{PartialText, Piece};
use super::parts::Url;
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
/// It marks the stand-ins for holes. No valid URL holds it.
const MARK: char = '\u{1}';

#[derive(Debug)]
pub(crate) struct Joined {
    pub(crate) url: PartialText,
    /// A warning, if part of the address was lost.
    pub(crate) lost: Option<Diagnostic>,
}

#[derive(Debug)]
pub(crate) enum JoinError {
    /// The result depends on what fills a hole.
    NeedsLiveValue(Diagnostic),
    Invalid(Diagnostic),
}

pub(crate) fn join(address: &PartialText, relative: &str) -> Result<Joined, JoinError> {
    if relative.is_empty() {
        let url = address.clone();
        return Ok(Joined { url, lost: None });
    }
    // The result must not depend on what fills the holes, so it is worked out for two extremes.
    let least = StandIns::new(address, HoleSize::Least);
    let most = StandIns::new(address, HoleSize::Most);
    let resolved = resolve(&least.base, relative);
    let url = least.restore(&resolved);
    if url.outline().contains(MARK) || url != most.restore(&resolve(&most.base, relative)) {
        let message = format!(
            "joining `uri: {}` to `{}` depends on a value that is known only after creation",
            clip(relative),
            clip(&address.to_string())
        );
        let help = "move the path into the rule's `url`, or supply the value with `--observed`";
        return Err(JoinError::NeedsLiveValue(Diagnostic::new(
            Code::InvalidJoin,
            message,
            help,
        )));
    }
    let (before, after) = (Url::split(&least.base), Url::split(&resolved));
    if !after.has_host() {
        let message = format!("`uri: {}` leaves the URL with no host", clip(relative));
        let help = "start it with one `/`, or none";
        return Err(JoinError::Invalid(Diagnostic::new(
            Code::InvalidUrl,
            message,
            help,
        )));
    }
    let lost = loss(before, after).map(|loss| {
        let message = format!(
            "`uri: {}` {loss} of `{}`, which gives `{}`",
            clip(relative),
            clip(&address.to_string()),
            clip(&url.to_string())
        );
        let help = "to add to the path, end the address in `/` and start the `uri` without one";
        Diagnostic::new(Code::JoinDropsAddress, message, help)
    });
    Ok(Joined { url, lost })
}

/// What the join did to the address, if it did more than add to it.
fn loss(address: Url<'_>, joined: Url<'_>) -> Option<&'static str> {
    if address.authority != joined.authority {
        return Some("replaces the host");
    }
    match joined.path.strip_prefix(address.path.trim_end_matches('/')) {
        Some(added) if added.is_empty() || added.starts_with('/') => None,
        _ => Some("drops part of the path"),
    }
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

/// How much of a URL a hole is taken to stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum HoleSize {
    Least,
    Most,
}

/// An address with text in each hole.
struct StandIns {
    base: String,
    /// Each stand-in, with what it replaces.
    replaced: Vec<(String, Piece)>,
}

impl StandIns {
    fn new(address: &PartialText, size: HoleSize) -> Self {
        let is_lone_hole = address.outline().len() == 1;
        let mut replaced = Vec::new();
        let base = address.sketch(|before, piece| {
            let mark = format!("{MARK}{}{MARK}", replaced.len());
            let stand_in = match (before, size) {
                ("", _) if !address.starts_with_whole_url() => "deferred-scheme".to_owned(),
                ("", HoleSize::Least) => format!("http://{mark}"),
                ("", HoleSize::Most) if is_lone_hole => format!("http://{mark}/{mark}/{mark}?q"),
                ("", HoleSize::Most) => format!("http://{mark}/{mark}/{mark}"),
                (_, HoleSize::Most) if !Url::split(before).path.is_empty() => {
                    format!("{mark}/{mark}")
                }
                _ => mark,
            };
            replaced.push((stand_in.clone(), piece.clone()));
            stand_in
        });
        Self { base, replaced }
    }

    /// Puts back the holes whose stand-ins the join has left whole.
    fn restore(&self, joined: &str) -> PartialText {
        let mut url = PartialText::default();
        let mut rest = joined;
        for (stand_in, piece) in &self.replaced {
            if let Some((before, after)) = rest.split_once(stand_in) {
                url.push(Piece::Known(before.to_owned()));
                url.push(piece.clone());
                rest = after;
            }
        }
        url.push(Piece::Known(rest.to_owned()));
        url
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
            ("http://<a>:1/a/", "x", "http://<a>:1/a/x", false),
            ("http://h/<a>/", "x", "http://h/<a>/x", false),
            ("http://h/<a>", "/x", "http://h/x", true),
            ("http://${HOST}/a/", "x", "http://${HOST}/a/x", false),
            ("<a>://h/", "x", "<a>://h/x", false),
        ] {
            let joined = join(&PartialText::example(address), relative).unwrap();
            assert_eq!(
                (joined.url, joined.lost.is_some()),
                (PartialText::example(want), warns)
            );
        }
    }

    #[test]
    fn a_join_that_depends_on_a_hole_is_refused() {
        for (address, relative) in [
            ("<a>", "/x"),
            ("<a>", "?q=1"),
            ("http://h/<a>", "x"),
            ("http://h/<a>/", "../x"),
        ] {
            let joined = join(&PartialText::example(address), relative);
            assert!(
                matches!(joined, Err(JoinError::NeedsLiveValue(_))),
                "{address} + {relative}"
            );
        }
    }
}
