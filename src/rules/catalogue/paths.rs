//! Chooses among the paths that a route serves.

use super::inquiry::{Field, Inquiry};
use super::parts::Reasoned;
use crate::diagnostic::{Code, Diagnostic};
use crate::template::Blocked;
use crate::wording::{self, clip};

pub(super) struct RoutePath<'q> {
    pub(super) text: &'q str,
    pub(super) field: Field<'q>,
    /// False if the text is not all that a URL needs: it is a pattern, or a query must follow it.
    pub(super) is_literal: bool,
}

impl RoutePath<'_> {
    fn may_serve(&self, path: &str) -> bool {
        let rest = path.strip_prefix(self.text.trim_end_matches('/'));
        !self.is_literal || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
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

/// The path of the address. It has none if the `uri` gives one that the route serves.
pub(super) fn choose(
    inquiry: &Inquiry<'_>,
    paths: &[RoutePath<'_>],
) -> Result<Option<Reasoned>, Blocked> {
    const HELP: &str = "give the path beside the ref, as a `uri` that starts with `/`";
    let Some(first) = paths.first() else {
        return Ok(None);
    };
    if let Some(rooted) = inquiry.rooted_path() {
        if paths.iter().any(|path| path.may_serve(rooted)) {
            return Ok(None);
        }
        // The join will warn that the `uri` leaves this path.
        return first.reasoned(inquiry, "the route's first path").map(Some);
    }
    let mut literal: Vec<&RoutePath<'_>> = paths.iter().filter(|path| path.is_literal).collect();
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
