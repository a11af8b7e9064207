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
    /// Why a request for it is not passed on.
    pub(super) refusal: Option<String>,
}

/// In order of precedence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Matching {
    Exact,
    /// A regular expression, which we do not evaluate.
    Pattern,
    Prefix,
}

impl<'q> RoutePath<'q> {
    pub(super) fn new(text: &'q str, field: Field<'q>, matching: Matching) -> Self {
        Self {
            text,
            field,
            matching,
            needs_query: false,
            refusal: None,
        }
    }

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

/// The path of the address. It has none if the `uri` gives one. Of the `paths` that fit a request,
/// the first gets it.
pub(super) fn choose(
    inquiry: &mut Inquiry<'_>,
    paths: &[RoutePath<'_>],
) -> Result<Option<Reasoned>, Blocked> {
    const HELP: &str = "give the path beside the ref, as a `uri` that starts with `/`";
    if paths.is_empty() {
        return Ok(None);
    }
    let has_query = inquiry.uri.contains('?');
    let refusal = |path: &str| {
        let taker = paths.iter().find(|it| it.may_serve(path, has_query))?;
        let why = taker.refusal.as_ref()?;
        let why = format!("requests for `{}` are not passed on, as {why}", clip(path));
        Some(inquiry.no_address(
            &why,
            "give that path a rule with `backendRefs`, or use another",
        ))
    };
    if let Some(rooted) = inquiry.rooted_path() {
        if let Some(error) = refusal(rooted) {
            return Err(error);
        }
        if !paths.iter().any(|path| path.may_serve(rooted, has_query)) {
            inquiry.doubts.push(not_served(inquiry, paths).blocking());
        }
        return Ok(None);
    }
    let literal = served(paths).filter(|path| path.is_literal());
    let (mut literal, hidden): (Vec<_>, Vec<_>) =
        literal.partition(|path| refusal(&requested(path.text, inquiry.uri)).is_none());
    if literal.is_empty() {
        let mut refused = hidden.into_iter().chain(paths);
        if let Some(error) = refused.find_map(|it| refusal(&requested(it.text, inquiry.uri))) {
            return Err(error);
        }
    }
    literal.sort_by_key(|path| path.text);
    literal.dedup_by_key(|path| path.text);
    match literal[..] {
        [path] => path.reasoned(inquiry, "the route's only path").map(Some),
        [] => {
            let why = format!(
                "it matches only by a regular expression or a query: {}",
                wording::list(served(paths).map(|path| clip(path.text)))
            );
            Err(inquiry.no_address(&why, HELP))
        }
        _ => {
            let paths = literal.iter().map(|path| clip(path.text));
            Err(inquiry.several("paths", paths, HELP))
        }
    }
}

/// The path that a relative `uri` makes of the route's.
fn requested(path: &str, uri: &str) -> String {
    match (uri.split(['?', '#']).next(), path.rsplit_once('/')) {
        (Some(rest), Some((directory, _))) if !rest.is_empty() => format!("{directory}/{rest}"),
        _ => path.to_owned(),
    }
}

fn served<'p, 'q>(paths: &'p [RoutePath<'q>]) -> impl Iterator<Item = &'p RoutePath<'q>> {
    paths.iter().filter(|path| path.refusal.is_none())
}

fn not_served(inquiry: &Inquiry<'_>, paths: &[RoutePath<'_>]) -> Diagnostic {
    let describe = |path: &RoutePath<'_>| {
        let mut text = format!("`{}`", clip(path.text));
        if path.matching == Matching::Exact {
            text.insert_str(0, "exactly ");
        }
        if path.needs_query {
            text += " with a query";
        }
        text
    };
    let message = format!(
        "{} does not serve `{}`; it serves {}",
        inquiry.key,
        clip(inquiry.uri),
        wording::list(served(paths).map(describe))
    );
    let help = "correct the `uri`, or add that path to the route";
    Diagnostic::new(Code::JoinDropsAddress, message, help)
}
