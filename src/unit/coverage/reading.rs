//! Tells manifests from the other files of a repository.

use super::{Coverage, non_objects, not_checked};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::host::kpt::kptfile;
use crate::host::outline;
use crate::host::paths::file_name;
use crate::mapping::Mapping;
use crate::object::{File, Identity, Source, Unparsed};
use crate::parallel;
use crate::yaml::{NodeBudget, Tree};

pub(super) const NOT_FOLLOWED: &str = "this is a symlink, which is not followed";
const TEMPLATE_TAGS: [(&str, &str); 3] = [("{{", "}}"), ("{%", "%}"), ("<%", "%>")];
const DIRECTIVES: [&str; 6] = ["if ", "range ", "with ", "for ", "define ", "include "];

/// No address is made from objects of these kinds, so only a rule that names one can read it.
#[rustfmt::skip]
const UNADDRESSED: [&str; 14] = [
    "ServiceAccount", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding", "Secret", "NetworkPolicy",
    "PersistentVolume", "PersistentVolumeClaim", "PodDisruptionBudget", "HorizontalPodAutoscaler",
    "ResourceQuota", "LimitRange", "StorageClass",
];

/// A file that holds no wiring but may hold objects, and that we could not read.
#[derive(Clone)]
pub(crate) struct UnreadFile {
    pub(crate) name: String,
    /// The kinds that it seems to hold. There is no list if nothing is known of it.
    kinds: Option<Vec<String>>,
    /// What is made of it is deployed in some other way, so it is missed only where absence is no error.
    is_template: bool,
    why: Diagnostic,
}

enum Content {
    Parsed(Source),
    /// It is not our business.
    Other,
    Template(String),
    Broken(Unparsed),
}

/// Gives the files that hold manifests, in order of name, and those that could not be read.
pub(crate) fn parse_all(
    files: Vec<File>,
    budget: &NodeBudget,
    coverage: &mut Coverage,
) -> (Vec<Source>, Vec<UnreadFile>) {
    let parsed = parallel::map(files, |file| (file.name.clone(), parse(file, budget)));
    let (mut sources, mut unread) = (Vec::new(), Vec::new());
    for (name, content) in parsed {
        match content {
            Content::Parsed(source) => {
                account_for(&source, coverage);
                sources.extend(source.has_objects().then_some(source));
            }
            Content::Other => {}
            Content::Template(text) => unread.push(template(&name, &text, coverage)),
            Content::Broken(unparsed) => unread.extend(broken(&name, unparsed, coverage)),
        }
    }
    sources.sort_by(|a, b| a.name.cmp(&b.name));
    (sources, unread)
}

/// What is wrong with these files has been said where they were first read.
pub(crate) fn parse_again(files: Vec<File>, budget: &NodeBudget) -> Vec<Source> {
    parse_all(files, budget, &mut Coverage::default()).0
}

/// Takes note of any wiring in `source` that is not in its objects.
pub(crate) fn account_for(source: &Source, coverage: &mut Coverage) {
    coverage.add(non_objects::warnings(source));
    if let Some(holder) = non_objects::nested_holder(source) {
        let reason =
            "this object is inside something else, and nothing here makes a manifest of it";
        let start = holder.span().start;
        coverage.add_template(reason, source.locate(start..start + 1));
    }
}

pub(crate) fn template(name: &str, text: &str, coverage: &mut Coverage) -> UnreadFile {
    let objects = outline::objects(text);
    let help = "commit what is made of it in its place";
    let why = not_checked("this is a template, which is not read", help);
    let mut file = UnreadFile::new(name, Some(&objects), why.at(Location::file(name)));
    file.is_template = true;
    coverage.unread_objects.extend(objects);
    if outline::holds_wiring(text) {
        let reason = "this file holds wiring, but is a template that nothing here renders";
        coverage.add_template(reason, Location::file(name));
    }
    file
}

/// It stops the run only if it holds wiring, or says how to run.
fn broken(name: &str, unparsed: Unparsed, coverage: &mut Coverage) -> Option<UnreadFile> {
    let text = &unparsed.text;
    let runs_us = file_name(name) == kptfile::FILE_NAME && text.contains(kptfile::OUR_NAME);
    if outline::holds_wiring(text) || is_mapping(text) || runs_us {
        coverage.add(unparsed.diagnostics);
        return None;
    }
    let objects = outline::objects(text);
    let seems_a_manifest = text.contains("apiVersion");
    let why = unparsed.diagnostics.into_iter().next()?;
    if seems_a_manifest {
        let mut note = why.clone().with_code(Code::LeftOut);
        note.message = format!("passed by, as it holds no wiring: {}", note.message);
        coverage.add(note);
    }
    let file = UnreadFile::new(name, Some(&objects), why);
    coverage.unread_objects.extend(objects);
    Some(file)
}

impl UnreadFile {
    fn new(name: &str, objects: Option<&[Identity]>, why: Diagnostic) -> Self {
        let kinds = objects.map(|it| it.iter().map(|object| object.kind.clone()).collect());
        Self {
            name: name.to_owned(),
            kinds,
            is_template: false,
            why,
        }
    }

    /// `objects` are those that the file behind the symlink seems to hold.
    pub(crate) fn symlink(name: &str, objects: Option<&[Identity]>) -> Self {
        let why = not_checked(NOT_FOLLOWED, "put the file itself here");
        Self::new(name, objects, why.at(Location::file(name)))
    }

    /// The error for a package that has URLs of ours, if this file might change one.
    pub(crate) fn doubt(&self, mapping: &Mapping<'_>) -> Option<Diagnostic> {
        let rules = mapping.origin.map_or("", |it| it.node.source());
        let siblings = mapping
            .spec
            .rules
            .iter()
            .flat_map(|it| it.siblings.values());
        let read = siblings.chain(&mapping.spec.values_from);
        let may_be_read = |kind: &String| match self.is_template {
            true => read.clone().any(|it| it.optional && it.kind == *kind),
            false => {
                kind != "SinkMapping"
                    && (!UNADDRESSED.contains(&kind.as_str()) || rules.contains(kind.as_str()))
            }
        };
        if let Some(kinds) = &self.kinds
            && !kinds.iter().any(may_be_read)
        {
            return None;
        }
        let mut error = self.why.clone().blocking();
        error.message += "; a URL may be made from what it holds";
        error.help += ", or pass it by with `--exclude`";
        Some(error)
    }
}

fn parse(file: File, budget: &NodeBudget) -> Content {
    let text = file.text();
    // Most JSON in a repository is not worth parsing, and need not be well-formed.
    if file.name.ends_with(".json")
        && !text.contains("\"apiVersion\"")
        && !text.contains("\"metadata\"")
    {
        return Content::Other;
    }
    // ytt keeps its code in comments, so its templates parse.
    if text.contains("#@ ") && text.lines().any(|line| line.starts_with("#@ load(")) {
        return Content::Template(text.into_owned());
    }
    // The parser gives no text for an encoding that it refuses.
    let wide = file.bytes.contains(&0).then(|| text.into_owned());
    match Source::parse_within(file, budget) {
        // In a mapping, a map as a key is a template that lacks its quotes.
        Ok(source) if source.tree.has_collection_keys() && !is_mapping(source.tree.text()) => {
            Content::Template(source.tree.text().to_owned())
        }
        // A saved ResourceList is a function's input, not part of a package.
        Ok(source) if source.is_resource_list => Content::Other,
        Ok(source) => Content::Parsed(source),
        Err(unparsed) if is_template(&unparsed) => Content::Template(unparsed.text),
        Err(unparsed) => Content::Broken(Unparsed {
            text: wide.unwrap_or(unparsed.text),
            ..unparsed
        }),
    }
}

fn is_mapping(text: &str) -> bool {
    let mut lines = text.lines().filter(|it| !it.trim_start().starts_with('#'));
    lines.any(|it| it.contains("SinkMapping") || it.contains("config-kreference-mapping"))
}

/// A `{{` in a string does not excuse a syntax error elsewhere, so the tags must be what breaks it.
fn is_template(unparsed: &Unparsed) -> bool {
    let text = &unparsed.text;
    if is_mapping(text) || unparsed.is_over_limit || text.contains("<<<<<<<") {
        return false;
    }
    let is_directive = |line: &str| {
        let tag = line
            .trim_start()
            .trim_start_matches(['{', '%', '<', '-', ' ']);
        DIRECTIVES.iter().any(|word| tag.starts_with(word))
    };
    let starts_with_tag = |line: &&str| {
        let line = line.trim_start();
        TEMPLATE_TAGS.iter().any(|(open, _)| line.starts_with(open))
    };
    let lines = text.split_inclusive('\n');
    let (tagged, others): (Vec<&str>, Vec<&str>) = lines.partition(starts_with_tag);
    let mut blanked = others.concat();
    for (open, close) in TEMPLATE_TAGS {
        let mut pieces = blanked.split(open);
        let first = pieces.next().unwrap_or_default().to_owned();
        blanked = pieces.fold(first, |text, piece| {
            text + "x" + piece.split_once(close).map_or(piece, |(_, rest)| rest)
        });
    }
    let unindented_directive = tagged
        .iter()
        .any(|it| !it.starts_with(' ') && is_directive(it));
    // A text that parses, but for a duplicate key, is a template only if its tags read as maps.
    match Tree::parse(text.clone()) {
        Ok(tree) => tree.has_collection_keys(),
        Err(_) => unindented_directive || (blanked != *text && Tree::parse(blanked).is_ok()),
    }
}
