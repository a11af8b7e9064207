//! Findings for people, on stderr.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use clap::builder::styling::AnsiColor;
use rayon::prelude::*;
use resolve_sinks::{Finding, Location, Severity};

use super::{PLAIN, YELLOW, has_colour, inert, print_to_stderr};

/// Info findings are left out.
pub fn findings(findings: &[Finding]) {
    let coloured = has_colour(&std::io::stderr());
    let shown = Vec::from_iter(findings.iter().filter(|it| it.severity != Severity::Info));
    for batch in shown.chunks(4096) {
        let texts = batch.par_iter().with_min_len(64);
        print_to_stderr(&texts.map(|it| one(it, coloured)).collect::<String>());
    }
}

fn one(finding: &Finding, coloured: bool) -> String {
    // kpt shows only four lines, so a finding with no source to show takes one.
    let text = match &finding.location {
        Some(place) if place.position.is_some() => return with_source(finding, place, coloured),
        Some(place) => format!("{place}: {}", finding.sentence()),
        None => finding.sentence(),
    };
    let code = format!("[{}]", finding.code);
    one_line(finding.severity, &code, &text, coloured)
}

/// An error that stopped the run before it had findings.
pub fn failure(error: &anyhow::Error) {
    let (text, coloured) = (format!("{error:#}"), has_colour(&std::io::stderr()));
    print_to_stderr(&one_line(Severity::Error, "", &text, coloured));
}

fn one_line(severity: Severity, code: &str, text: &str, coloured: bool) -> String {
    let style = match severity {
        _ if !coloured => PLAIN,
        Severity::Error => AnsiColor::BrightRed.on_default().bold(),
        _ => YELLOW.bold(),
    };
    let severity = severity.as_str();
    format!("{style}{severity}{code}{style:#}: {}\n", inert(text))
}

fn with_source(finding: &Finding, location: &Location, coloured: bool) -> String {
    let level = if finding.severity == Severity::Error {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let title = level.primary_title(inert(&finding.message));
    let mut group = Group::with_title(title.id(finding.code.as_str()));
    let subject = finding.subject().unwrap_or_default();
    group = show(group, location, AnnotationKind::Primary, &subject);
    if let Some(template) = &finding.template {
        let label = "the template stopped here";
        group = show(group, template, AnnotationKind::Context, label);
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
    let Some(at) = &location.position else {
        return group;
    };
    let (file, label) = (inert(&location.file), inert(label).into_owned());
    let origin = Origin::path(file.clone())
        .line(at.line)
        .char_column(at.column);
    if at.text.is_empty() {
        return group
            .element(origin)
            .elements((!label.is_empty()).then(|| Level::NOTE.message(label)));
    }
    let shown = |text: &str| inert(&text.replace('\t', " ")).into_owned();
    let before = shown(&at.text[..at.highlight.start]);
    let marked = shown(&at.text[..at.highlight.end]);
    let source = shown(&at.text);
    let span = Some(before.len()..marked.len())
        .filter(|span| source.get(span.clone()).is_some())
        .unwrap_or(0..0);
    let snippet = Snippet::source(source).line_start(at.line).annotation(
        kind.span(span)
            .label(Some(label).filter(|label| !label.is_empty())),
    );
    // A snippet works its column out from its text, which is wrong once that is clipped or escaped.
    if before.chars().count() + 1 == at.column {
        group.element(snippet.path(file))
    } else {
        group.element(origin).element(snippet)
    }
}
