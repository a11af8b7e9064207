//! Chooses among the paths that a route serves.

use super::inquiry::{Field, Inquiry};
use super::parts::Reasoned;
use crate::diagnostic::{Code, Diagnostic};
use crate::template::Blocked;
use crate::wording::{self, clip};

pub(super) struct RoutePath<'q> {
    pub(super) text: &'q str,
    pub(super) field: Field<'q>,
    pub(super) matching: Matching,
    /// The route also asks for a query.
    pub(super) needs_query: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Matching {
    Exact,
    Prefix,
    /// A regular expression, which we do not evaluate.
    Pattern,
}

impl RoutePath<'_> {
    /// True if the text is all that a URL needs.
    fn is_literal(&self) -> bool {
        self.matching != Matching::Pattern && !self.needs_query
    }

    fn may_serve(&self, path: &str, has_query: bool) -> bool {
        let fits = match self.matching {
            Matching::Exact => path == self.text,
            Matching::Prefix => path
                .strip_prefix(self.text.trim_end_matches('/'))
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
            Matching::Pattern => true,
        };
        fits && (has_query || !self.needs_query)
    }

    pub(super) fn reasoned(&self, inquiry: &Inquiry<'_>, why: &str) -> Result<Reasoned, Blocked> {
        let is_stray = |c: char| c.is_whitespace() || "?#".contains(c);
        if !self.text.starts_with('/') || self.text.contains(is_stray) {
            let why = format!("`{}` is not the path of a URL", clip(self.text));
            let help = format!("correct `{}`", self.field.path.dotted());
            return Err(inquiry.no_address(&why, &help));
        }
        Ok(Reasoned::text(self.text, why, self.field.source()))
    }
}

/// The path of the address. It has none if the `uri` gives one.
pub(super) fn choose(
    inquiry: &mut Inquiry<'_>,
    paths: &[RoutePath<'_>],
) -> Result<Option<Reasoned>, Blocked> {
    const HELP: &str = "give the path beside the ref, as a `uri` that starts with `/`";
    if paths.is_empty() {
        return Ok(None);
    }
    if let Some(rooted) = inquiry.rooted_path() {
        let has_query = inquiry.uri.contains('?');
        if !paths.iter().any(|path| path.may_serve(rooted, has_query)) {
            inquiry.doubts.push(not_served(inquiry, paths).blocking());
        }
        return Ok(None);
    }
    let mut literal: Vec<&RoutePath<'_>> = paths.iter().filter(|path| path.is_literal()).collect();
    literal.sort_by_key(|path| path.text);
    literal.dedup_by_key(|path| path.text);
    match literal[..] {
        [path] => path.reasoned(inquiry, "the route's only path").map(Some),
        [] => {
            let why = format!(
                "it matches only by a regular expression or a query: {}",
                wording::list(paths.iter().map(|path| clip(path.text)))
            );
            Err(inquiry.no_address(&why, HELP))
        }
        _ => {
            let message = format!(
                "{} has several paths: {}",
                inquiry.key,
                wording::list(literal.iter().map(|path| clip(path.text)))
            );
            Err(Diagnostic::new(Code::AmbiguousAddress, message, HELP).into())
        }
    }
}

fn not_served(inquiry: &Inquiry<'_>, paths: &[RoutePath<'_>]) -> Diagnostic {
    let describe = |path: &RoutePath<'_>| {
        let exactly = if path.matching == Matching::Exact {
            "exactly "
        } else {
            ""
        };
        let query = if path.needs_query {
            " with a query"
        } else {
            ""
        };
        format!("{exactly}`{}`{query}", clip(path.text))
    };
    let message = format!(
        "{} does not serve `{}`; it serves {}",
        inquiry.key,
        clip(inquiry.uri),
        wording::list(paths.iter().map(describe))
    );
    let help = "correct the `uri`, or add that path to the route";
    Diagnostic::new(Code::JoinDropsAddress, message, help)
}
