//! What either side did not judge, and whether a change could hide there.

use rustc_hash::FxHashSet;

use super::model::{Gap, Side};
use super::pairing::take_pairs;
use crate::diagnostic::{Code, Finding};
use crate::limits::MAX_COMPARED_LINKS;
use crate::report::Report;

/// After one of these, a file or a whole unit has no routes and no other findings.
const STOPPERS: [Code; 6] = [
    Code::InvalidInput,
    Code::InvalidYaml,
    Code::InputTooLarge,
    Code::InvalidMapping,
    Code::SeveralMappings,
    Code::InvalidTemplate,
];

pub(super) fn stops_judging(finding: &Finding) -> bool {
    STOPPERS.contains(&finding.code)
}

/// Tells whether the text behind a path that `one` did not judge is text that `other` did not judge either.
pub(super) fn is_unjudged_alike<'r>(one: &'r Report, other: &'r Report) -> impl Fn(&str) -> bool {
    let known = |report: &'r Report| {
        let digests = report.unjudged.iter();
        let known = digests.filter_map(|(path, digest)| Some((path.as_str(), digest.as_ref()?)));
        known.collect::<Vec<_>>()
    };
    let (mut ones, mut others) = (known(one), known(other));
    let mut pairs = take_pairs(&mut ones, &mut others, |it| it);
    pairs.extend(take_pairs(&mut ones, &mut others, |(_, digest)| digest));
    let paths: FxHashSet<&str> = pairs.into_iter().map(|((path, _), _)| path).collect();
    move |path| paths.contains(path)
}

/// What either side did not judge. Those that may hide a change come first.
pub fn gaps(base: &Report, now: &Report) -> Vec<Gap> {
    let mut all = of_side(Side::Base, base, now);
    all.extend(of_side(Side::WorkTree, now, base));
    all.sort_by(|a, b| (&a.path, &a.reason, a.side).cmp(&(&b.path, &b.reason, b.side)));
    all.dedup_by(|repeat, first| {
        let is_repeat = (&repeat.path, &repeat.reason) == (&first.path, &first.reason);
        if is_repeat && repeat.side != first.side {
            first.side = Side::Both;
            first.may_hide_change |= repeat.may_hide_change;
        }
        is_repeat
    });
    all.sort_by_key(|it| !it.may_hide_change);
    all
}

pub(super) fn too_many_links(count: usize) -> Gap {
    Gap {
        side: Side::Both,
        path: String::new(),
        reason: format!(
            "{count} links may differ, which is over the limit of {MAX_COMPARED_LINKS}; \
             compare one directory at a time"
        ),
        may_hide_change: true,
    }
}

fn of_side(side: Side, report: &Report, other: &Report) -> Vec<Gap> {
    let is_alike = is_unjudged_alike(report, other);
    let skipped = report.skipped.iter().map(|it| Gap {
        side,
        path: it.path.clone(),
        reason: it.reason.clone(),
        may_hide_change: !is_alike(&it.path),
    });
    let findings = report.findings.iter();
    let left_out = findings.filter(|it| it.code == Code::LeftOut || stops_judging(it));
    let left_out = left_out.map(|it| Gap {
        side,
        path: it
            .location
            .as_ref()
            .map(|at| at.file.clone())
            .unwrap_or_default(),
        reason: it.message.clone(),
        may_hide_change: stops_judging(it),
    });
    skipped.chain(left_out).collect()
}
