//! What the text and the Markdown both say. Texts from manifests are not escaped yet.

use resolve_sinks::{Comparison, ConsumerChange, Fate, Gap, Report, Route, RouteChange, Side};

use super::sides::Sides;
use crate::cli::output::routes::{Row, target_rows};
use crate::cli::output::{first_few, plural};

const NAMES_SHOWN: usize = 10;
const COMMIT_CHARS: usize = 7;

pub(super) const TOO_MANY_PAIRS: &str =
    "there are too many pairs of a producer and a consumer to compare them all";

/// A change of a route, in words.
pub(super) struct Entry {
    pub(super) verb: &'static str,
    pub(super) units: Option<String>,
    /// The rows that only one side has.
    pub(super) before: Vec<Row>,
    pub(super) after: Vec<Row>,
}

pub(super) fn entry(change: &RouteChange, sides: &Sides) -> Entry {
    let (verb, report, before, after) = match change {
        RouteChange::Added(new) => ("added", &sides.now, Vec::new(), rows(new, false)),
        RouteChange::Removed(old) => ("removed", &sides.base, rows(old, false), Vec::new()),
        RouteChange::Changed(old, new) => {
            let (before, after) = differing_rows(old, new);
            ("changed", &sides.now, before, after)
        }
    };
    let units = units(&change.route().units, report);
    Entry {
        verb,
        units,
        before,
        after,
    }
}

fn differing_rows(old: &Route, new: &Route) -> (Vec<Row>, Vec<Row>) {
    // A Service and a Knative Service read alike.
    let targets = old.target.as_ref().zip(new.target.as_ref());
    let needs_version =
        targets.is_some_and(|(old, new)| old != new && old.to_string() == new.to_string());
    let (old_rows, new_rows) = (rows(old, needs_version), rows(new, needs_version));
    match (unlike(&old_rows, &new_rows), unlike(&new_rows, &old_rows)) {
        // What differs is hidden, as a Secret's value is.
        (before, after) if before.is_empty() && after.is_empty() => (old_rows, new_rows),
        differing => differing,
    }
}

/// The rows that only `own` has, and a "none" for each that it has nothing like.
fn unlike(own: &[Row], other: &[Row]) -> Vec<Row> {
    let only = own.iter().filter(|it| !other.contains(it)).cloned();
    let lacking = other
        .iter()
        .filter(|(name, _)| own.iter().all(|it| it.0 != *name));
    only.chain(lacking.map(|(name, _)| (*name, "none".to_owned())))
        .collect()
}

fn rows(route: &Route, needs_version: bool) -> Vec<Row> {
    let mut rows = target_rows(route, needs_version);
    rows.extend(route.uri.clone().map(|it| ("uri", it)));
    if let Some(made) = &route.derivation {
        for it in &made.deferred {
            let text = format!("{} from {} {}", it.token, it.source, it.path);
            rows.push(("deferred", text));
        }
        if made.fate == Fate::Failed {
            rows.push(("uri", "none: it has an error".to_owned()));
        }
    }
    rows
}

/// There are none for plain files, unless several sets of them are told apart by nothing else.
fn units(places: &[usize], report: &Report) -> Option<String> {
    let name = |&place: &usize| {
        let unit = &report.units[place];
        let is_one_of_several = report.units.len() > 1 && unit.kind == resolve_sinks::UnitKind::Kpt;
        unit.label()
            .or(is_one_of_several.then(|| format!("package {}", unit.path)))
    };
    let names: Vec<String> = places.iter().filter_map(name).collect();
    (!names.is_empty()).then(|| first_few(&names, NAMES_SHOWN))
}

pub(super) fn consumer(change: &ConsumerChange) -> String {
    let object = change.consumer.as_ref().map(ToString::to_string);
    object.or(change.uri.clone()).unwrap_or_default()
}

pub(super) fn by_consumer(comparison: &Comparison) -> impl Iterator<Item = &[ConsumerChange]> {
    (comparison.consumers).chunk_by(|a, b| consumer(a) == consumer(b))
}

pub(super) fn consumer_verb(change: &ConsumerChange) -> &'static str {
    if change.is_gained {
        "can now get events from"
    } else {
        "no longer gets events from"
    }
}

pub(super) fn consumer_units(change: &ConsumerChange, sides: &Sides) -> Option<String> {
    match change.is_gained {
        true => units(&change.units, &sides.now),
        false => units(&change.units, &sides.base),
    }
}

/// A finding also goes when its file is no longer judged.
pub(super) fn fixed(comparison: &Comparison) -> &'static str {
    let may_hide = |it: &Gap| it.may_hide_change && it.side != Side::Base;
    if comparison.gaps.iter().any(may_hide) {
        "gone"
    } else {
        "fixed"
    }
}

pub(super) fn side(gap: &Gap) -> &'static str {
    match gap.side {
        Side::Base => "in the base",
        Side::WorkTree => "in the work tree",
        Side::Both if gap.may_hide_change => "on either side, and it may have changed",
        Side::Both => "on either side",
    }
}

pub fn gap_line(gap: &Gap) -> String {
    let path = if gap.path.is_empty() {
        String::new()
    } else {
        format!("{}: ", gap.path)
    };
    format!("not judged {}: {path}{}", side(gap), gap.reason)
}

pub(super) fn base(sides: &Sides) -> String {
    match &sides.commit {
        Some(commit) if commit.starts_with(&sides.name) => {
            sides.name.chars().take(COMMIT_CHARS).collect()
        }
        Some(commit) => format!("{} ({commit:.COMMIT_CHARS$})", sides.name),
        None => sides.name.clone(),
    }
}

/// It holds no text of the user's.
pub(super) fn verdict(comparison: &Comparison) -> String {
    let (mut added, mut removed, mut changed) = (0, 0, 0);
    for change in &comparison.routes {
        match change {
            RouteChange::Added(_) => added += 1,
            RouteChange::Removed(_) => removed += 1,
            RouteChange::Changed(..) => changed += 1,
        }
    }
    let how_gone = format!(" {}", fixed(comparison));
    let counts = [
        (added, "route", " added"),
        (removed, "route", " removed"),
        (changed, "route", " changed"),
        (by_consumer(comparison).count(), "consumer", " affected"),
        (comparison.new_findings.len(), "new finding", ""),
        (comparison.fixed_findings.len(), "finding", &how_gone),
    ];
    let counts = counts.into_iter().filter(|(count, ..)| *count > 0);
    let mut parts = Vec::from_iter(counts.map(|(count, noun, how)| plural(count, noun) + how));
    if comparison.is_complete() && comparison.routes.is_empty() {
        let scope = if comparison.gaps.is_empty() {
            ""
        } else {
            " in what was judged"
        };
        parts.insert(0, format!("no route changed{scope}"));
    }
    match (comparison.is_complete(), parts.join(", ")) {
        (true, found) => found,
        (false, found) if found.is_empty() => {
            "cannot tell what changed, since some wiring was not judged".to_owned()
        }
        (false, found) => {
            format!("{found}; this may be wrong or incomplete, since some wiring was not judged")
        }
    }
}
