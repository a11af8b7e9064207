//! Joins the relative `uri` beside a ref to the target's address, as Knative does.

use percent_encoding::percent_decode_str;

use super::partial::{PartialText, Piece};
use super::parts::{Url, check_made};
use super::resolve::{MARK, resolve};
use crate::diagnostic::{Code, Diagnostic};
use crate::wording::clip;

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
    let resolve_against = |stand_ins: &StandIns| {
        resolve(&stand_ins.base, relative).map_err(|why| {
            let message = format!(
                "`uri: {}` might be joined differently here than by Knative: {why}",
                clip(relative)
            );
            JoinError::Invalid(Diagnostic::new(
                Code::InvalidJoin,
                message,
                "write the `uri` as a plain path, with no `//`, `.` or `..`",
            ))
        })
    };
    let resolved = resolve_against(&least)?;
    let url = least.restore(&resolved);
    if url.outline().contains(MARK) || url != most.restore(&resolve_against(&most)?) {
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
    if after.authority != before.authority
        && let Err(why) = check_made(&url)
    {
        let message = format!("`uri: {}` does not leave a URL: {why}", clip(relative));
        let help = "start it with one `/`, or none";
        return Err(JoinError::Invalid(Diagnostic::new(
            Code::InvalidUrl,
            message,
            help,
        )));
    }
    let lost = loss(before, after).map(|(loss, help)| {
        let message = format!(
            "`uri: {}` {loss} of `{}`, which gives `{}`",
            clip(relative),
            clip(&address.to_string()),
            clip(&url.to_string())
        );
        Diagnostic::new(Code::JoinDropsAddress, message, help)
    });
    Ok(Joined { url, lost })
}

/// What the join did to the address, if it did more than add to it, and how to avoid that.
fn loss(address: Url<'_>, joined: Url<'_>) -> Option<(&'static str, &'static str)> {
    const EXTEND: &str =
        "to add to the path, end the address in `/` and start the `uri` without one";
    if address.authority != joined.authority {
        return Some(("replaces the host", EXTEND));
    }
    let decoded = |path| percent_decode_str(path).decode_utf8_lossy();
    let (before, after) = (decoded(address.path), decoded(joined.path));
    let added = after.strip_prefix(before.trim_end_matches('/'));
    if !added.is_some_and(|it| it.is_empty() || it.starts_with('/')) {
        return Some(("drops part of the path", EXTEND));
    }
    let is_kept = |wanted| {
        joined
            .query
            .is_some_and(|it| it.split('&').any(|it| it == wanted))
    };
    let mut parameters = address.query?.split('&').filter(|it| !it.is_empty());
    let help = "repeat that query in the `uri`, or move the `uri` into the rule's `url`";
    (!parameters.all(is_kept)).then_some(("drops the query", help))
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
            let is_in_scheme = !address.starts_with_whole_url() && !before.contains(':');
            let stand_in = match (before, size) {
                _ if is_in_scheme => format!("hole{}.", replaced.len()),
                ("", HoleSize::Least) => format!("http://{mark}"),
                ("", HoleSize::Most) if address.starts_with_origin() => format!("https://{mark}"),
                ("", HoleSize::Most) if is_lone_hole => format!("https://{mark}/{mark}/{mark}?q"),
                ("", HoleSize::Most) => format!("https://{mark}/{mark}/{mark}"),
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
            ("http://h/?k=1", "x", "http://h/x", true),
            ("http://h/?k=1", "?a=b", "http://h/?a=b", true),
            ("http://h/?k=1", "x?a=b&k=1", "http://h/x?a=b&k=1", false),
            ("HTTP://H:80/a/", "x y", "http://H:80/a/x%20y", false),
            ("http://h/ns/br", "/ns/br/x", "http://h/ns/br/x", false),
            ("http://h/ns/br", "/ns/br2", "http://h/ns/br2", true),
            ("http://h/ns/br", "x", "http://h/ns/x", true),
            ("http://h/ns/br", "//other/x", "http://other/x", true),
            ("http://<a>:1/a/", "x", "http://<a>:1/a/x", false),
            ("http://h/<a>/", "x", "http://h/<a>/x", false),
            ("http://h/<a>", "/x", "http://h/x", true),
            ("http://${HOST}/a/", "x", "http://${HOST}/a/x", false),
            (
                "http://h/p/",
                "a%3A//o/x y",
                "http://h/p/a://o/x%20y",
                false,
            ),
            ("http://h/p/", "%2F%2Fo/x y", "http://h//o/x%20y", true),
            ("http://h/p", "/a/../../b/.", "http://h/b/", true),
            ("http://h/p/./q?a#f", "#", "http://h/p/q?a#f", true),
            (
                "http://h/a b/<a>/",
                "c#d e",
                "http://h/a%20b/<a>/c#d%20e",
                false,
            ),
            ("http<a>://h/", "x", "http<a>://h/x", false),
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
            ("<a>", "//other/x"),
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

    #[test]
    fn a_join_that_could_differ_from_go_is_refused() {
        for relative in [
            "///x",
            "//",
            "//:80",
            "//h[",
            "//h%41/x",
            "//u:p:q@h",
            "a//../b",
            "/.//b",
            "?",
        ] {
            let joined = join(&PartialText::known("http://h/p?q"), relative);
            assert!(matches!(joined, Err(JoinError::Invalid(_))), "{relative}");
        }
    }

    #[test]
    fn any_path_can_follow_a_url_that_has_none() {
        let field = PartialText::example("<a>").holes().next().unwrap().clone();
        let origin = PartialText::origin(field);
        for (relative, want) in [("/x", "<a>/x"), ("x/y", "<a>/x/y"), ("?q=1", "<a>?q=1")] {
            let joined = join(&origin, relative).unwrap();
            assert_eq!(joined.url, PartialText::example(want));
            assert!(joined.lost.is_none());
        }
        // Its scheme is still unknown.
        assert!(matches!(
            join(&origin, "//other"),
            Err(JoinError::NeedsLiveValue(_))
        ));
    }
}
