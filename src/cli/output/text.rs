//! Findings for people, on stderr.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::adapter::strip_str;
use clap::builder::styling::{AnsiColor, Style};
use rayon::prelude::*;
use resolve_sinks::{Finding, Location, Position, Severity};

use super::{has_colour, inert, print_to_stderr};

/// Info findings are left out.
pub fn findings(findings: &[Finding]) {
    let coloured = has_colour(&std::io::stderr());
    let shown: Vec<&Finding> = findings
        .iter()
        .filter(|finding| finding.severity != Severity::Info)
        .collect();
    for batch in shown.chunks(4096) {
        let texts = batch.par_iter().with_min_len(64).map(|finding| {
            match finding.location.as_ref().filter(|at| at.position.is_some()) {
                Some(location) => with_source(finding, location, coloured),
                // kpt shows only four lines, so a finding with no source to show takes one.
                None => {
                    let file = finding
                        .location
                        .as_ref()
                        .map(|location| format!("{location}: "))
                        .unwrap_or_default();
                    one_line(
                        finding.severity,
                        &format!("[{}]", finding.code),
                        &format!("{file}{}", finding.sentence()),
                        coloured,
                    )
                }
            }
        });
        print_to_stderr(&texts.collect::<String>());
    }
}

/// An error that stopped the run before it had findings.
pub fn failure(error: &anyhow::Error) {
    print_to_stderr(&one_line(
        Severity::Error,
        "",
        &format!("{error:#}"),
        has_colour(&std::io::stderr()),
    ));
}

fn one_line(severity: Severity, code: &str, text: &str, coloured: bool) -> String {
    let style: Style = if severity == Severity::Error {
        AnsiColor::BrightRed
    } else {
        AnsiColor::Yellow
    }
    .on_default()
    .bold();
    let line = format!(
        "{style}{}{code}{style:#}: {}\n",
        severity.as_str(),
        inert(text)
    );
    if coloured {
        line
    } else {
        strip_str(&line).to_string()
    }
}

fn with_source(finding: &Finding, location: &Location, coloured: bool) -> String {
    let level = if finding.severity == Severity::Error {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let about: Vec<String> = finding
        .object
        .iter()
        .map(ToString::to_string)
        .chain(finding.field.clone())
        .collect();
    let mut group = Group::with_title(
        level
            .primary_title(inert(&finding.message))
            .id(finding.code.as_str()),
    );
    group = show(group, location, AnnotationKind::Primary, &about.join(", "));
    if let Some(template) = finding
        .template
        .as_ref()
        .filter(|template| template.position.is_some())
    {
        group = show(
            group,
            template,
            AnnotationKind::Context,
            "the template stopped here",
        );
    }
    if let Some(related) = &finding.related
        && let Some(place) = &related.location
    {
        let label = format!("{}, {}", related.object, related.field);
        group = show(group, place, AnnotationKind::Context, &label);
    }
    let report = [group.element(Level::HELP.message(inert(&finding.help)))];
    let renderer = if coloured {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    format!("{}\n\n", renderer.term_width(160).render(&report))
}

fn show<'g>(
    group: Group<'g>,
    location: &'g Location,
    kind: AnnotationKind,
    label: &str,
) -> Group<'g> {
    let Some(Position {
        line,
        column,
        text,
        highlight,
        ..
    }) = &location.position
    else {
        return group;
    };
    let (file, label) = (inert(&location.file), inert(label).into_owned());
    let origin = Origin::path(file.clone()).line(*line).char_column(*column);
    if text.is_empty() {
        return group
            .element(origin)
            .elements((!label.is_empty()).then(|| Level::NOTE.message(label)));
    }
    let shown = |text: &str| inert(&text.replace('\t', " ")).into_owned();
    let (before, marked) = (
        shown(&text[..highlight.start]),
        shown(&text[..highlight.end]),
    );
    let source = shown(text);
    let span = Some(before.len()..marked.len())
        .filter(|span| source.get(span.clone()).is_some())
        .unwrap_or(0..0);
    let snippet = Snippet::source(source).line_start(*line).annotation(
        kind.span(span)
            .label(Some(label).filter(|label| !label.is_empty())),
    );
    // A snippet works its column out from its text, which is wrong once that is clipped or escaped.
    if before.chars().count() + 1 == *column {
        group.element(snippet.path(file))
    } else {
        group.element(origin).element(snippet)
    }
}
