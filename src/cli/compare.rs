//! The commands that take `--base`.

use anyhow::Result;
use resolve_sinks::{Report, Severity, Side};

use super::args::{Compare, DiffFormat, Repository};
use super::base::{check_both, compare_both};
use super::output::diff::{json, markdown, text, words};
use super::output::{self, plural, print, print_styled};

pub fn diff(repository: Repository, how: &Compare) -> Result<u8> {
    let (sides, comparison) = compare_both(&how.base, repository)?;
    match how.output_format {
        DiffFormat::Text => print_styled(&text::describe(&comparison, &sides))?,
        DiffFormat::Markdown => print(markdown::describe(&comparison, &sides).as_bytes())?,
        DiffFormat::Json => json::print(&comparison, &sides)?,
    }
    let is_unreadable = |report: &Report| report.exit_code(Severity::Error) == 2;
    Ok(if is_unreadable(&sides.base) || is_unreadable(&sides.now) {
        2
    } else if how.exit_code && comparison.has_changes() {
        1
    } else if how.exit_code && !comparison.is_complete() {
        2
    } else {
        0
    })
}

/// The check of the work tree, without the findings that the base has too.
pub fn check(repository: Repository, name: &str) -> Result<Report> {
    let (base, mut now) = check_both(name, repository)?;
    let mut gaps = resolve_sinks::gaps(&base, &now);
    gaps.retain(|it| it.may_hide_change && it.side != Side::WorkTree);
    let mut notes: Vec<String> = gaps.iter().map(words::gap_line).collect();
    let mut old = resolve_sinks::keep_new_findings(&base, &mut now);
    old.retain(|it| it.severity != Severity::Info);
    if !old.is_empty() {
        notes.push(format!(
            "not shown: {} that the base has too",
            plural(old.len(), "finding")
        ));
    }
    output::notes(&notes);
    Ok(now)
}
