//! Puts a URL together so that no printed value can change its shape.

use std::ops::Range;

use super::escape::{Treatment, encode};
use super::partial::{PartialText, Piece};
use super::parts::Url;

/// What ends a host or a port.
const AFTER_AUTHORITY: [char; 3] = ['/', '?', '#'];

/// The part of a URL in which the next value will land.
#[derive(Clone, Copy)]
enum Zone<'u> {
    Scheme,
    /// The host or the port, of which this much is there.
    Authority(&'u str),
    /// After a deferred URL, which may end in its host or in its path, and this much more.
    AfterWholeUrl(&'u str),
    /// The path, the query or the fragment.
    Rest,
}

/// What comes after a value. The template's own words count as `Treatment::Safe`, and a hole is `None`.
pub(crate) type Following<'f> = Option<(&'f str, Treatment)>;

#[derive(Default)]
pub(crate) struct UrlBuilder {
    url: PartialText,
    /// Where the escaped values are, in the outline of `url`.
    values: Vec<Range<usize>>,
}

impl UrlBuilder {
    /// Adds the template's own words, or a hole.
    pub(crate) fn push(&mut self, piece: Piece) {
        self.url.push(piece);
    }

    /// Adds a printed value and returns it as escaped, or says why it cannot stand here.
    pub(crate) fn push_value<'f>(
        &mut self,
        text: &str,
        treatment: Treatment,
        following: impl Iterator<Item = Following<'f>>,
    ) -> Result<String, String> {
        if treatment == Treatment::Untraceable {
            return Err("was made from values that could change the URL's shape, by a filter that hides where they are".to_owned());
        }
        let mut escaped = text.to_owned();
        if treatment != Treatment::Safe && !self.url.pieces().is_empty() {
            let before = self.url.outline();
            escaped = escape(self.zone(&before), text, treatment, following)?;
            self.values.push(before.len()..before.len() + escaped.len());
        }
        self.url.push(Piece::Known(escaped.clone()));
        Ok(escaped)
    }

    fn zone<'u>(&self, outline: &'u str) -> Zone<'u> {
        let is_whole_url = self.url.starts_with_whole_url()
            || (self.url.starts_unknown() && !outline.contains('/'));
        match outline.split_once("://") {
            _ if is_whole_url && outline.contains(AFTER_AUTHORITY) => Zone::Rest,
            _ if is_whole_url => Zone::AfterWholeUrl(outline),
            Some((_, rest)) if rest.contains(AFTER_AUTHORITY) => Zone::Rest,
            Some((_, authority)) => Zone::Authority(authority),
            None => Zone::Scheme,
        }
    }

    /// True if a value is, or borders on, a `.` or `..` segment of the path.
    pub(crate) fn has_dot_segment(&self) -> bool {
        let outline = self.url.outline();
        let outline = outline.trim_end();
        let path = Url::split(outline).path;
        let mut start = outline.find(['?', '#']).unwrap_or(outline.len()) - path.len();
        for segment in path.split('/') {
            let end = start + segment.len();
            let touches = |value: &Range<usize>| value.start <= end && start <= value.end;
            if matches!(segment, "." | "..") && self.values.iter().any(touches) {
                return true;
            }
            start = end + 1;
        }
        false
    }

    pub(crate) fn finish(self) -> PartialText {
        self.url.trimmed()
    }
}

fn escape<'f>(
    zone: Zone<'_>,
    text: &str,
    treatment: Treatment,
    following: impl Iterator<Item = Following<'f>>,
) -> Result<String, String> {
    let only = |allowed: &str, place: &str| {
        let is_refused = |c: &char| !c.is_ascii_alphanumeric() && !allowed.contains(*c);
        match text.chars().find(is_refused) {
            Some(c) => Err(format!("cannot stand in {place} because of {c:?}")),
            None => Ok(text.to_owned()),
        }
    };
    match zone {
        Zone::Scheme => only("+-.", "a URL's scheme"),
        Zone::Rest => Ok(encode(text, treatment)),
        Zone::Authority(before) | Zone::AfterWholeUrl(before) if text.is_empty() => {
            if could_end(before) && begins_path(following) {
                return Ok(String::new());
            }
            Err("is empty, in a URL's host or port".to_owned())
        }
        Zone::Authority(before) | Zone::AfterWholeUrl(before) if text.starts_with('/') => {
            let is_complete = matches!(zone, Zone::AfterWholeUrl(_)) || must_end(before);
            if could_end(before) && (is_complete || !continues_host(following)) {
                return Ok(encode(text, treatment));
            }
            Err("starts with `/`, and would cut the URL's host or port short".to_owned())
        }
        Zone::AfterWholeUrl(_) => only(
            ".-_",
            "a URL straight after a value that is filled at apply time",
        ),
        Zone::Authority(_) => only(".-_:[]", "a URL's host or port"),
    }
}

/// False for `queue-`, `queue.` and `queue:`, which wait for more.
fn could_end(authority: &str) -> bool {
    authority.ends_with(|c: char| c.is_alphanumeric() || c == ']')
}

/// True if nothing more could belong to it: it has a port, or the cluster's domain.
fn must_end(authority: &str) -> bool {
    let host = authority.rsplit('@').next().unwrap_or_default();
    host.contains([':', ']']) || host.ends_with(".cluster.local")
}

/// True if the URL ends here, or goes on with its path, query or fragment.
fn begins_path<'f>(mut following: impl Iterator<Item = Following<'f>>) -> bool {
    match following.find(|next| !matches!(next, Some(("", _)))) {
        None => true,
        Some(Some((text, _))) => text.starts_with(AFTER_AUTHORITY) || text.trim().is_empty(),
        Some(None) => false,
    }
}

/// True if what follows was meant as more of the host: the template's own words before any `/`, or
/// a value such as `.svc`.
fn continues_host<'f>(following: impl Iterator<Item = Following<'f>>) -> bool {
    for (text, treatment) in following.flatten() {
        if text.starts_with(AFTER_AUTHORITY) {
            return false;
        }
        let is_words = treatment == Treatment::Safe && !text.trim().is_empty();
        if is_words || text.starts_with(['.', ':']) {
            return true;
        }
    }
    false
}
