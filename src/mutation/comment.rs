//! `# apply-time-mutation: [PREFIX]${GROUP/[VERSION/][namespaces/NS/]KIND/NAME:JSONPATH}[SUFFIX]`

use std::ops::Range;

use super::entry::{Declared, Entry, SourceRef};
use crate::diagnostic::{Anchor, Code, Diagnostic, Diagnostics, Mark};
use crate::object::known::MUTATIONS;
use crate::object::{GroupKind, Object, ObjectId, Source};
use crate::path::{self, FieldPath, Segment};
use crate::record::{self, Reason};
use crate::wording::clip;
use crate::yaml;

const MARKER: &str = "apply-time-mutation";
const GRAMMAR: &str = "write `# apply-time-mutation: ${GROUP/[VERSION/][namespaces/NS/]KIND/NAME:$.path}`; the core group is empty";

fn invalid(message: impl Into<String>, help: &str) -> Diagnostic {
    Diagnostic::new(Code::InvalidComment, message, help)
}

/// True for a comment that is meant as a mutation, whether or not it is well-formed.
fn is_meant(source: &Source, comment: &Range<usize>) -> bool {
    let text = source.tree.text();
    let body = text[comment.clone()].trim_start_matches(['#', ' ', '\t']);
    if !body.contains([':', '$']) {
        return false;
    }
    let folded = body.to_ascii_lowercase().replace('_', "-");
    match folded.split_once(MARKER) {
        Some(("", rest)) => rest.starts_with(':') || rest.contains("${"),
        // On a line of its own, this is prose or a field that was commented out.
        Some((_, rest)) => rest.contains("${") && !source.tree.starts_line(comment.start),
        None => false,
    }
}

fn meant(source: &Source) -> impl Iterator<Item = &Range<usize>> {
    let comments = source.tree.comments().iter();
    comments.filter(|comment| is_meant(source, comment))
}

pub(crate) fn count(source: &Source) -> usize {
    meant(source).count()
}

/// The mutation comments of one source, each with the object that it is in. `objects` are all of
/// that source's, in order.
pub(crate) fn find(
    objects: &[Object<'_>],
    diagnostics: &mut Diagnostics,
) -> Vec<(ObjectId, Range<usize>)> {
    let mut found = Vec::new();
    for comment in meant(objects[0].source) {
        let before = objects.partition_point(|object| object.node.span().start <= comment.start);
        let object = &objects[before.saturating_sub(1)];
        if object.node.scalar_before_comment(comment.start).is_some() {
            found.push((object.id, comment.clone()));
        } else {
            let help = "put it at the end of the line of the value that it fills";
            let misplaced = invalid(
                "this `apply-time-mutation` comment is not beside a scalar value",
                help,
            );
            diagnostics.push(object.flag_at(&FieldPath::default(), comment.clone(), misplaced));
        }
    }
    found
}

/// One comment, and the field that it stands beside.
pub(crate) struct Comment {
    pub(crate) path: FieldPath,
    bytes: Range<usize>,
    /// The text before, between and after its references.
    literals: Vec<String>,
    /// The number of its first reference, among those of its object.
    first: usize,
    /// An entry for each reference.
    pub(crate) declared: Vec<Declared>,
}

/// The comments at `places` of one object, in document order.
pub(crate) fn read_all(
    object: &Object<'_>,
    places: &[Range<usize>],
    diagnostics: &mut Diagnostics,
) -> Vec<Comment> {
    let (mut comments, mut references) = (Vec::new(), 0);
    for bytes in places {
        let scalar = object.node.scalar_before_comment(bytes.start);
        let path = scalar.and_then(|node| object.node.path_to(node));
        let read = match &path {
            Some(path) if is_our_annotation(path) => Err(invalid(
                "this `apply-time-mutation` comment is where resolve-sinks writes its annotations",
                "put it beside the field that it fills",
            )),
            Some(path) => Comment::read(object, path, bytes, references),
            None => Err(invalid(
                "this `apply-time-mutation` comment is beside a key",
                "put it beside a value",
            )),
        };
        match read {
            Ok(comment) => {
                references += comment.references();
                comments.push(comment);
            }
            Err(mistake) => {
                diagnostics.push(object.flag_at(&path.unwrap_or_default(), bytes.clone(), mistake))
            }
        }
    }
    comments
}

/// True for such an annotation, and for the `annotations` or `metadata` that would hold it.
fn is_our_annotation(path: &FieldPath) -> bool {
    let annotations = FieldPath::of(&["metadata", "annotations"]);
    match path.0.strip_prefix(&annotations.0[..]) {
        Some([Segment::Key(key)]) => key == MUTATIONS || record::is_annotation(key),
        _ => annotations.starts_with(path),
    }
}

impl Comment {
    fn read(
        object: &Object<'_>,
        path: &FieldPath,
        bytes: &Range<usize>,
        first: usize,
    ) -> Result<Self, Diagnostic> {
        let text = body(&object.source.tree.text()[bytes.clone()])?;
        let (literals, references) = split(&text)?;
        let mut comment = Self {
            path: path.clone(),
            bytes: bytes.clone(),
            literals: literals.into_iter().map(str::to_owned).collect(),
            first,
            declared: Vec::new(),
        };
        for (number, reference) in references.into_iter().enumerate() {
            let (source_ref, source_path) = parse_reference(reference)?;
            let token = (!comment.is_lone()).then(|| comment.token(number));
            let entry = Entry {
                source_ref,
                source_path,
                target_path: path.to_string(),
                token,
            };
            let declared = Declared::new(entry, Reason::Comment, comment.anchor(object));
            comment.declared.push(declared);
        }
        Ok(comment)
    }

    pub(crate) fn anchor(&self, object: &Object<'_>) -> Anchor {
        object.anchor(&self.path, Mark::Bytes(self.bytes.clone()))
    }

    pub(crate) fn references(&self) -> usize {
        self.literals.len() - 1
    }

    /// A lone reference stands for the whole value, which need not be text.
    fn is_lone(&self) -> bool {
        self.literals == ["", ""]
    }

    fn token(&self, number: usize) -> String {
        format!("${{ref{}}}", self.first + number)
    }

    /// The comment's text with a value for each reference. A lone reference has no text.
    pub(crate) fn with_values(&self, values: impl Iterator<Item = String>) -> Option<String> {
        let pieces = self.literals.iter().zip(values.chain([String::new()]));
        (!self.is_lone()).then(|| {
            pieces
                .map(|(literal, value)| format!("{literal}{value}"))
                .collect()
        })
    }

    pub(crate) fn with_tokens(&self) -> Option<String> {
        self.with_values((0..self.references()).map(|number| self.token(number)))
    }
}

/// The text after the marker, without its quotes.
fn body(comment: &str) -> Result<String, Diagnostic> {
    let text = comment.trim_start_matches(['#', ' ', '\t']);
    let Some((MARKER, text)) = text.split_once(':') else {
        let message = "this comment does not start with `apply-time-mutation:`";
        return Err(invalid(message, GRAMMAR));
    };
    let text = text.trim();
    let Some(quote) = text.chars().next().filter(|c| matches!(c, '"' | '\'')) else {
        if text.contains(" # ") {
            let message = "a second comment follows, and would become part of the value";
            return Err(invalid(
                message,
                "move it to a line of its own, or put the text in quotes",
            ));
        }
        return Ok(text.to_owned());
    };
    // Quotes inside a JSONPath are often not escaped, so what is not valid YAML is taken as it stands.
    let as_yaml = yaml::json_of(text, |_| false)
        .ok()
        .and_then(|value| value.as_str().map(str::to_owned));
    let as_written = || text[1..].strip_suffix(quote).map(str::to_owned);
    as_yaml
        .or_else(as_written)
        .ok_or_else(|| invalid("the comment's quote is not closed", GRAMMAR))
}

/// The text around the references, and what is inside each `${…}`.
fn split(text: &str) -> Result<(Vec<&str>, Vec<&str>), Diagnostic> {
    let (mut literals, mut references, mut rest) = (Vec::new(), Vec::new(), text);
    while let Some((literal, after)) = rest.split_once("${") {
        let end = path::unquoted(after)
            .find(|(_, c)| *c == '}')
            .map(|(end, _)| end);
        let end = end.ok_or_else(|| invalid("a `${` in the comment is not closed", GRAMMAR))?;
        literals.push(literal);
        references.push(&after[..end]);
        rest = &after[end + 1..];
    }
    literals.push(rest);
    if references.is_empty() {
        Err(invalid("the comment has no `${…}` reference", GRAMMAR))
    } else {
        Ok((literals, references))
    }
}

fn parse_reference(reference: &str) -> Result<(SourceRef, String), Diagnostic> {
    let malformed = |why: &str| invalid(format!("`${{{}}}` {why}", clip(reference)), GRAMMAR);
    // A name may hold a colon, as `system:node` does.
    let colon = reference
        .find(":$")
        .ok_or_else(|| malformed("has no `:$.path` after the object"))?;
    let parts: Vec<&str> = reference[..colon].split('/').collect();
    let (group, version, namespace, kind, name) = match parts[..] {
        [group, kind, name] => (group, None, None, kind, name),
        [group, version, kind, name] if is_version(version) => {
            (group, Some(version), None, kind, name)
        }
        [group, "namespaces", namespace, kind, name] => (group, None, Some(namespace), kind, name),
        [group, version, "namespaces", namespace, kind, name] if is_version(version) => {
            (group, Some(version), Some(namespace), kind, name)
        }
        _ => return Err(malformed("does not name an object")),
    };
    if parts[1..].iter().any(|part| part.is_empty())
        || reference[..colon].contains(char::is_whitespace)
    {
        return Err(malformed("has an empty part or a space"));
    }
    if is_version(group) && !group.contains('.') {
        return Err(malformed(&format!(
            "takes `{group}` for a group; start with `/{group}`"
        )));
    }
    let mut source_ref = SourceRef::by_group(GroupKind::new(group, kind).named(namespace, name));
    if let Some(version) = version {
        source_ref.api_version = Some(match source_ref.group.take() {
            Some(group) => format!("{group}/{version}"),
            None => version.to_owned(),
        });
    }
    Ok((source_ref, reference[colon + 1..].to_owned()))
}

fn is_version(text: &str) -> bool {
    text.strip_prefix('v')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}
