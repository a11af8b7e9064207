//! The public form of a diagnostic.

use std::fmt;
use std::ops::Range;

use super::code::{Code, Severity};
use super::remedy::{Fix, Remedy};
use crate::path::FieldPath;

/// A place in a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Location {
    /// The file's name, as it was given.
    pub file: String,
    /// Absent for an item of a ResourceList, whose lines are not the file's.
    pub position: Option<Position>,
    /// The object's place among the documents of the file, where the host told us.
    pub(crate) document: Option<usize>,
}

impl Location {
    pub(crate) fn file(file: &str) -> Self {
        Self {
            file: file.to_owned(),
            position: None,
            document: None,
        }
    }

    /// Those of its position.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.position.as_ref().map(|at| (at.line, at.column))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.position {
            Some(at) => write!(f, "{}:{}:{}", self.file, at.line, at.column),
            None => f.write_str(&self.file),
        }
    }
}

/// A line and column, both counted from 1.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column, in characters.
    pub column: usize,
    /// The text of the line, clipped if long. Empty where it might show a Secret.
    pub text: String,
    /// The bytes of `text` that the finding is about.
    pub highlight: Range<usize>,
}

impl Position {
    pub(crate) fn hide_text(&mut self) {
        (self.text, self.highlight) = (String::new(), 0..0);
    }
}

/// Names an object.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectRef {
    /// Its `apiVersion`.
    pub api_version: String,
    /// Its `kind`.
    pub kind: String,
    /// Its namespace, if it has one.
    pub namespace: Option<String>,
    /// Its name.
    pub name: String,
}

/// What tells an object from others, whatever the version by which it is named.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectKey<'o> {
    /// Its namespace, if it has one.
    pub namespace: Option<&'o str>,
    /// Its `kind`.
    pub kind: &'o str,
    /// Its name.
    pub name: &'o str,
    /// The group of its `apiVersion`.
    pub group: &'o str,
}

impl ObjectKey<'_> {
    /// As a file that leaves out the namespace names the object.
    pub fn without_namespace(mut self) -> Self {
        self.namespace = None;
        self
    }
}

impl ObjectRef {
    /// Its identity.
    pub fn key(&self) -> ObjectKey<'_> {
        ObjectKey {
            group: self
                .api_version
                .rsplit_once('/')
                .map_or("", |(group, _)| group),
            kind: &self.kind,
            namespace: self.namespace.as_deref(),
            name: &self.name,
        }
    }
}

impl fmt::Display for ObjectRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.namespace {
            Some(namespace) => write!(f, "{} {namespace}/{}", self.kind, self.name),
            None => write!(f, "{} {}", self.kind, self.name),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct KnownPlace {
    pub(crate) object: Option<ObjectRef>,
    pub(crate) field: FieldPath,
    pub(crate) location: Option<Location>,
}

/// The second place of a finding that is about two objects, or two fields.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Related {
    /// The object there.
    pub object: ObjectRef,
    /// Its field, such as `spec.ports`.
    pub field: String,
    /// Where that field is.
    pub location: Option<Location>,
}

/// One thing that is wrong, or worth knowing.
///
/// Its texts quote manifests, so escape them for the medium that shows them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// The stable code.
    pub code: Code,
    /// The code's severity, or `Error` for a warning under `strict`.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// The way out.
    pub help: String,
    /// The object that it is about.
    pub object: Option<ObjectRef>,
    /// The field of that object, such as `spec.sink.ref`.
    pub field: Option<String>,
    /// Where that field, or the fault, is.
    pub location: Option<Location>,
    /// The place in the mapping, when a template failed for this object.
    pub template: Option<Location>,
    /// The other object that it is about, such as the one that a misspelt name was meant for.
    pub related: Option<Related>,
    /// After [`attach_fixes`](crate::attach_fixes): the edits that the help names. Nothing has tried them yet.
    pub fix: Option<Fix>,
    /// What `fix` is made from.
    pub(crate) remedy: Option<Remedy<KnownPlace>>,
    /// A hash of the value or the name that the field holds, which tells one mistake there from another.
    pub(crate) value: u64,
    /// One for each unit that has it.
    pub(crate) sightings: Vec<Sighting>,
}

/// A finding as one unit has it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Sighting {
    /// The unit's label.
    pub(crate) unit: Option<String>,
    pub(crate) object: Option<ObjectRef>,
    pub(crate) value: u64,
}

impl Finding {
    /// The object that it is about, as each unit that has the finding names it.
    pub fn objects(&self) -> impl Iterator<Item = &ObjectRef> {
        let of_units = self.sightings.iter().flat_map(|it| &it.object);
        self.object.iter().chain(of_units)
    }

    /// The labels of the units that have it. Plain files have none.
    pub fn units(&self) -> impl Iterator<Item = Option<&str>> {
        self.sightings.iter().map(|it| it.unit.as_deref())
    }

    /// The object and the field, as far as it has them.
    pub fn subject(&self) -> Option<String> {
        match (&self.object, &self.field) {
            (Some(object), Some(field)) => Some(format!("{object}, {field}")),
            (Some(object), None) => Some(object.to_string()),
            (None, field) => field.clone(),
        }
    }

    /// The subject, the message and the way out, in one sentence.
    pub fn sentence(&self) -> String {
        let subject = self.subject().map(|it| it + ": ").unwrap_or_default();
        format!("{subject}{}; {}", self.message, self.help)
    }
}

/// Puts errors first, then orders by place, and drops repeats.
pub(crate) fn sort(mut findings: Vec<Finding>) -> Vec<Finding> {
    fn key(finding: &Finding) -> impl Ord {
        let place = finding.location.as_ref();
        let place = place.map(|it| (&it.file, it.document, it.line_and_column()));
        (
            finding.severity,
            place,
            &finding.object,
            &finding.field,
            finding.code,
            &finding.message,
        )
    }
    findings.sort_by(|a, b| key(a).cmp(&key(b)));
    findings.dedup_by(|repeat, first| {
        let is_repeat = key(repeat) == key(first);
        if is_repeat {
            first.sightings.append(&mut repeat.sightings);
        }
        is_repeat
    });
    findings
}

/// 0 with no errors, 2 if some input could not be read, else 1.
pub(crate) fn exit_code(findings: &[Finding]) -> u8 {
    let errors = findings.iter().filter(|it| it.severity == Severity::Error);
    errors.map(|it| it.code.exit_code()).max().unwrap_or(0)
}
