//! Tells manifests from the other files of a repository.

use rustc_hash::FxHashSet;

use super::report::PartialReport;
use crate::check::Inventory;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Location};
use crate::host::paths::{ancestors, file_name, joined, parent_directory};
use crate::object::known::SINK_MAPPING;
use crate::object::{File, Object, Source, Unparsed};
use crate::parallel;
use crate::yaml::{NodeBudget, Tree};

const TEMPLATE_TAGS: [(&str, &str); 3] = [("{{", "}}"), ("{%", "%}"), ("<%", "%>")];

enum FileKind {
    Manifests(Source),
    /// It has no object that we read. The warnings name those that we do not.
    Unread(Diagnostics),
    /// YAML or JSON that is not our business.
    Other,
    Template(Inventory),
    Broken(Diagnostics),
}

/// The files that hold manifests, in order of name.
pub(super) fn parse_all(
    files: Vec<File>,
    budget: &NodeBudget,
    report: &mut PartialReport,
) -> Vec<Source> {
    let charts = files
        .iter()
        .filter(|file| file_name(&file.name) == "Chart.yaml");
    let chart_templates: FxHashSet<String> = charts
        .map(|chart| joined(parent_directory(&chart.name), "templates"))
        .collect();
    let parsed = parallel::map_owned(files, |file| {
        let name = file.name.clone();
        if ancestors(parent_directory(&name)).any(|directory| chart_templates.contains(directory)) {
            return (name, template(&String::from_utf8_lossy(&file.bytes)));
        }
        (name, parse(file, budget))
    });
    if budget.is_spent() {
        // Which file used the last of it is a matter of chance, so none is named.
        report.add(NodeBudget::refusal().to_problem());
        return Vec::new();
    }
    let mut sources = Vec::new();
    for (name, content) in parsed {
        match content {
            FileKind::Manifests(source) => {
                report.add(source.unread_objects());
                sources.push(source);
            }
            FileKind::Other => {}
            FileKind::Template(inventory) => {
                report.inventories.push(inventory);
                let message = "this file is a template, so it was not read";
                let help = "pipe its rendered output through resolve-sinks";
                report.add(
                    Diagnostic::new(Code::TemplateSkipped, message, help).at(Location::file(&name)),
                );
                report.skipped_templates.push(name);
            }
            FileKind::Broken(diagnostics) | FileKind::Unread(diagnostics) => {
                report.add(diagnostics)
            }
        }
    }
    sources.sort_by(|a, b| a.name.cmp(&b.name));
    sources
}

/// True if the ASCII text is in `bytes` in UTF-8, UTF-16 or UTF-32.
fn mentions(bytes: &[u8], text: &str) -> bool {
    let letters: Vec<&[u8]> = text.as_bytes().chunks(1).collect();
    [0, 1, 3].into_iter().any(|zeros| {
        let encoded = letters.join(&[0; 3][..zeros]);
        memchr::memmem::find(bytes, &encoded).is_some()
    })
}

fn parse(file: File, budget: &NodeBudget) -> FileKind {
    // Most JSON in a repository is not worth parsing, and need not be well-formed.
    if file.name.ends_with(".json") && !mentions(&file.bytes, "\"apiVersion\"") {
        let words = ["\"kind\"", "List\"", "\"items\"", "\"metadata\""];
        if words.iter().all(|word| mentions(&file.bytes, word))
            && let Ok(source) = Source::parse_within(file, budget)
            && !source.is_resource_list
        {
            return FileKind::Unread(source.unread_objects());
        }
        return FileKind::Other;
    }
    match Source::parse_within(file, budget) {
        // In a mapping, a map as a key is a template that lacks its quotes.
        Ok(source) if source.tree.has_collection_keys() && !is_mapping(source.tree.text()) => {
            template(source.tree.text())
        }
        // A saved ResourceList is a function's input, not part of a package.
        Ok(source) if source.is_resource_list => FileKind::Other,
        Ok(source) if !source.has_objects() => FileKind::Unread(source.unread_objects()),
        Ok(source) => FileKind::Manifests(source),
        Err(unparsed) if is_template(&unparsed) => template(&unparsed.text),
        Err(unparsed) => FileKind::Broken(unparsed.diagnostics),
    }
}

fn template(text: &str) -> FileKind {
    FileKind::Template(Inventory::of_template(text))
}

pub(super) fn mappings_in(source: &Source) -> Vec<Object<'_>> {
    if !source.tree.text().contains(SINK_MAPPING.kind) {
        return Vec::new();
    }
    let mut objects = Object::all_of(&[source]);
    objects.retain(|object| object.kind == SINK_MAPPING);
    objects
}

fn is_mapping(text: &str) -> bool {
    text.contains("SinkMapping") || text.contains("config-kreference-mapping")
}

/// A `{{` in a string does not excuse a syntax error elsewhere, so the tags must be what breaks it.
fn is_template(unparsed: &Unparsed) -> bool {
    let text = &unparsed.text;
    if is_mapping(text) || unparsed.is_over_limit || text.contains("<<<<<<<") {
        return false;
    }
    let is_directive = |line: &str| {
        let line = line
            .trim_start()
            .trim_start_matches(['{', '%', '<', '-', ' ']);
        ["if ", "range ", "with ", "for ", "define ", "include "]
            .iter()
            .any(|word| line.starts_with(word))
    };
    let starts_with_tag = |line: &&str| {
        TEMPLATE_TAGS
            .iter()
            .any(|(open, _)| line.trim_start().starts_with(open))
    };
    let mut blanked: String = text
        .split_inclusive('\n')
        .filter(|line| !starts_with_tag(line))
        .collect();
    for (open, close) in TEMPLATE_TAGS {
        let mut pieces = blanked.split(open);
        let first = pieces.next().unwrap_or_default().to_owned();
        blanked = pieces.fold(first, |text, piece| {
            text + "x" + piece.split_once(close).map_or(piece, |(_, rest)| rest)
        });
    }
    let unindented_directive = text
        .lines()
        .filter(starts_with_tag)
        .any(|line| !line.starts_with(' ') && is_directive(line));
    // A text that parses, but for a duplicate key, is a template only if its tags read as maps.
    match Tree::parse(text.clone()) {
        Ok(tree) => tree.has_collection_keys(),
        Err(_) => unindented_directive || (blanked != *text && Tree::parse(blanked).is_ok()),
    }
}
