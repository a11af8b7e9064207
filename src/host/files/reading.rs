//! Tells manifests from the other files of a repository.

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic, Location};
use crate::object::{File, Source, Unparsed, ancestors, parent_directory};
use crate::parallel;
use crate::yaml::Tree;

pub(super) const KUSTOMIZATIONS: [&str; 3] =
    ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const TEMPLATE_TAGS: [(&str, &str); 3] = [("{{", "}}"), ("{%", "%}"), ("<%", "%>")];

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(super) fn is_kustomization(path: &str) -> bool {
    KUSTOMIZATIONS.contains(&file_name(path))
}

/// `relative` as seen from `directory`, without `.` and `..` where they can be dropped.
pub(super) fn joined(directory: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = if directory.is_empty() || relative.starts_with('/') {
        Vec::new()
    } else {
        directory.split('/').collect()
    };
    for (number, part) in relative.split('/').enumerate() {
        match part {
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            "." => {}
            "" if number > 0 => {}
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The files that the kustomizations among `files` list as patches.
pub(super) fn patches<'f>(files: impl Iterator<Item = &'f File>) -> FxHashSet<String> {
    let mut patches = FxHashSet::default();
    for source in files
        .filter(|file| is_kustomization(&file.name))
        .filter_map(|file| Source::parse(file.clone()).ok())
    {
        let lists = source.tree.documents().flat_map(|document| {
            ["patches", "patchesStrategicMerge", "patchesJson6902"]
                .into_iter()
                .flat_map(move |key| document.items_in(&[key]))
        });
        let paths = lists.filter_map(|patch| patch.get_str("path").or(patch.as_str()));
        patches.extend(paths.map(|path| joined(parent_directory(&source.name), path)));
    }
    patches
}

/// The files that hold manifests, in order of name.
pub(super) fn parse_all(files: Vec<File>, problems: &mut Vec<Diagnostic>) -> Vec<Source> {
    let charts: FxHashSet<String> = files
        .iter()
        .filter(|file| file_name(&file.name) == "Chart.yaml")
        .map(|file| joined(parent_directory(&file.name), "templates"))
        .collect();
    let parsed = parallel::map_owned(files, |file| {
        let in_chart = !charts.is_empty()
            && ancestors(parent_directory(&file.name)).any(|directory| charts.contains(directory));
        if in_chart {
            Err(vec![skipped(&file.name)])
        } else {
            parse(file)
        }
    });
    let mut sources: Vec<Source> = parsed
        .into_iter()
        .filter_map(|source| source.map_err(|found| problems.extend(found)).ok()?)
        .collect();
    sources.sort_by(|a, b| a.name.cmp(&b.name));
    sources
}

fn parse(file: File) -> Result<Option<Source>, Vec<Diagnostic>> {
    let name = file.name.clone();
    let is_other_json = |text: &[u8]| {
        name.ends_with(".json") && memchr::memmem::find(text, b"\"apiVersion\"").is_none()
    };
    if !file.bytes.starts_with(&[0xff, 0xfe])
        && !file.bytes.starts_with(&[0xfe, 0xff])
        && is_other_json(&file.bytes)
    {
        return Ok(None);
    }
    match Source::parse(file) {
        // In a mapping, a map as a key is a template that lacks its quotes.
        Ok(source) if source.tree.has_collection_keys() && !is_mapping(source.tree.text()) => {
            Err(vec![skipped(&name)])
        }
        // A saved ResourceList is a function's input, not part of a package.
        Ok(source) => {
            Ok(Some(source).filter(|source| source.has_objects() && !source.is_resource_list))
        }
        Err(unparsed) if is_template(&unparsed) => Err(vec![skipped(&name)]),
        Err(unparsed) => Err(unparsed.problems),
    }
}

fn skipped(name: &str) -> Diagnostic {
    Diagnostic::new(
        Code::TemplateSkipped,
        "this file is a template, so it was not read",
        "pipe its rendered output through resolve-sinks",
    )
    .at(Some(Location::file(name)))
}

fn is_mapping(text: &str) -> bool {
    text.contains("SinkMapping") || text.contains("config-kreference-mapping")
}

/// A `{{` in a string does not excuse a syntax error elsewhere, so the tags must be what breaks it.
fn is_template(unparsed: &Unparsed) -> bool {
    let text = &unparsed.text;
    if is_mapping(text)
        || unparsed
            .problems
            .iter()
            .any(|problem| problem.code != Code::InvalidYaml)
        || text.contains("<<<<<<<")
    {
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
