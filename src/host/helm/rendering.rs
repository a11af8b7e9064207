//! Has a release rendered, and reads the objects that come back.

use std::collections::BTreeSet;

use super::blanks;
use super::release::Release;
use super::unknown::NAMESPACE;
use crate::diagnostic::Location;
use crate::host::gap::Gap;
use crate::host::workspace::Workspace;
use crate::host::{flow, outline};
use crate::object::{File, Identity, Object, Source, UNKNOWN, Unparsed};
use crate::path::Segment;
use crate::yaml::Node;

const SOURCE_LINE: &str = "# Source: ";
/// The functions whose results vary from run to run.
const UNSTEADY: [&str; 7] = ["rand", "uuidv4", "now", "shuffle", "genP", "genC", "genS"];

/// What gets applied.
pub(crate) struct Rendering {
    pub(crate) release: Release,
    pub(crate) source: Source,
    /// For each object of `source`, the path of its template in the chart's copy.
    pub(super) templates: Vec<Option<String>>,
    /// The documents that hold wiring, but that we cannot read.
    pub(crate) unreadable: Vec<Gap>,
    /// The objects that any such documents seem to hold.
    pub(crate) unread: Vec<Identity>,
}

impl Rendering {
    pub(crate) fn of(release: &Release, workspace: &dyn Workspace) -> Result<Self, Gap> {
        let printed = release.print(workspace, 1)?;
        let again = match release.mentions(&|text| calls_any(text, &UNSTEADY)) {
            true => Some(release.print(workspace, 2)?),
            false => None,
        };
        let mut twins = again.iter().flat_map(|text| documents(text));
        let (mut text, mut templates) = (String::new(), Vec::new());
        let (mut unreadable, mut unread) = (Vec::new(), Vec::new());
        let defaults = blanks::Defaults::new(&release.chart);
        for (called, document) in documents(&printed) {
            let template = template_path(release, called);
            let file = template.as_ref().and_then(|it| release.chart.files.get(it));
            let twin = twins.next().filter(|(_, twin)| *twin != document);
            let twin = twin.and_then(|(_, twin)| Source::parse(File::new("", twin)).ok());
            let source = match Source::parse(File::new("", document)) {
                Ok(source) if source.has_objects() => source,
                failed => {
                    unread.extend(outline::objects(document));
                    let name = file.map_or(release.chart.definition(), |it| it.name.clone());
                    let gap = || why_unreadable(failed.err(), &name);
                    unreadable.extend(outline::holds_wiring(document).then(gap));
                    continue;
                }
            };
            let written = file.map(File::text).unwrap_or_default();
            let known = known_text(release, &written);
            // With a deployer, a blank value is what gets installed.
            let unnamed = template.as_ref().filter(|_| release.name.is_none());
            let blanks = unnamed.map_or(Vec::new(), |it| defaults.blank_fields(it, &written));
            for (at, object) in Object::all_of(&[&source]).iter().enumerate() {
                let twin = twin.as_ref().and_then(|it| Some(it.object(at)?.node));
                let object = with_unknowns(release, object.node, twin, known.as_deref(), &blanks);
                text += &flow::document(&object);
                templates.push(template.clone());
            }
        }
        let source = Source::parse(File::new(&release.chart.directory.name, text));
        Ok(Self {
            source: source.map_err(|_| release.gap("what Helm printed does not parse"))?,
            release: release.clone(),
            templates,
            unreadable,
            unread,
        })
    }

    /// The names of the files that went into it. Only a template that prints an object is known to
    /// have been used, so the helpers, the values and other files count as used.
    pub(crate) fn used_files(&self) -> impl Iterator<Item = &str> {
        let printed: BTreeSet<&String> = self.templates.iter().flatten().collect();
        let is_off = move |path: &String| {
            let in_templates = path.starts_with("templates/") || path.contains("/templates/");
            in_templates && !path.contains("/_") && !printed.contains(path)
        };
        let files = self.release.chart.files.iter();
        let unreadable = self.unreadable.iter().flat_map(|it| &it.location);
        files
            .filter_map(move |(path, file)| (!is_off(path)).then_some(file.name.as_str()))
            .chain(unreadable.map(|it| it.file.as_str()))
    }
}

fn why_unreadable(unparsed: Option<Unparsed>, template: &str) -> Gap {
    let why = unparsed.and_then(|it| it.diagnostics.into_iter().next());
    let why = why.map_or("it lacks `apiVersion` or `kind`".into(), |it| it.message);
    let reason = format!("what it renders cannot be read: {why}");
    Gap::new(reason, Some(Location::file(template)))
}

/// Each with what its `# Source:` line calls its template.
fn documents(printed: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut called = "";
    printed.split("\n---").map(move |document| {
        let document = document.strip_prefix("---").unwrap_or(document);
        let heading = document.trim_start().strip_prefix(SOURCE_LINE);
        called = heading.and_then(|it| it.lines().next()).unwrap_or(called);
        (called, document)
    })
}

fn template_path(release: &Release, called: &str) -> Option<String> {
    let mut ends = called.rmatch_indices('/').map(|(at, _)| at);
    ends.find_map(|end| {
        let directory = release.chart.directories.get(&called[..end])?;
        Some(crate::host::paths::joined(directory, &called[end + 1..]))
    })
}

/// True if an action of the template names one of these functions, or one that starts so.
fn calls_any(template: &str, functions: &[&str]) -> bool {
    let actions = template.split("{{").skip(1);
    let mut words = actions
        .filter_map(|it| it.split("}}").next())
        .flat_map(|action| action.split([' ', '(', '|', '\n']));
    words.any(|word| functions.iter().any(|it| word.starts_with(it)))
}

/// If something that we cannot see may have gone into the template's output, the text that surely did.
fn known_text(release: &Release, template: &str) -> Option<String> {
    if calls_any(template, &["lookup"]) {
        return Some(template.to_owned());
    }
    let (_, weaker) = release.unseen_values.last()?;
    let stronger = release.values[*weaker..].iter().map(|it| it.text());
    Some(stronger.fold(template.to_owned(), |known, values| known + &values))
}

/// The object, with a placeholder for each value that varies, is left blank, or that `known` does not spell out.
fn with_unknowns(
    release: &Release,
    object: Node<'_>,
    twin: Option<Node<'_>>,
    known: Option<&str>,
    blanks: &[(&str, String)],
) -> String {
    flow::replacing(object, &|path, text| {
        let varies = twin.is_some_and(|it| it.at(path).and_then(Node::as_str) != text);
        let is_identity =
            matches!(&path.0[..], [top] | [top, _] if *top == Segment::key("metadata"));
        let may_be_overridden = path.0.len() > 1 && !is_identity;
        let is_unseen = known.is_some_and(|known| text.is_none_or(|it| !known.contains(it)));
        let has_namespace =
            release.is_placed_later && text.is_some_and(|it| it.contains(NAMESPACE));
        let is_blank = blanks.iter().any(|(key, blank)| {
            path.0.last() == Some(&Segment::key(key)) && text.unwrap_or_default() == blank
        });
        (varies || is_blank || (may_be_overridden && (is_unseen || has_namespace)))
            .then(|| UNKNOWN.to_owned())
    })
}
