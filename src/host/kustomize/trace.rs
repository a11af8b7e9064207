//! From a field of a built object to the line that its author must edit.

use std::ops::Range;

use regex_lite::Regex;

use super::build::{Build, WrittenObjects};
use super::parts::{Kustomization, Patch};
use super::repository::{Overlay, Repository};
use crate::diagnostic::{Location, ObjectId};
use crate::object::{Authorship, File, Object};
use crate::path::{FieldPath, Segment};
use crate::yaml::{Lines, Node};

pub(crate) struct Tracer<'t> {
    build: &'t Build,
    /// The objects of the build, with their earlier names.
    built: Vec<Object<'t>>,
    written: WrittenObjects<'t>,
    /// The overlay's own comes first, as it has the last word.
    kustomizations: Vec<&'t Kustomization>,
}

impl<'t> Tracer<'t> {
    pub(crate) fn new(
        repository: &'t Repository,
        overlay: &'t Overlay,
        build: &'t Build,
        built: Vec<Object<'t>>,
    ) -> Self {
        Self {
            build,
            built,
            written: WrittenObjects::new(repository, overlay),
            kustomizations: repository.kustomizations_of(overlay).collect(),
        }
    }

    fn written(&self, object: ObjectId) -> Option<&Object<'t>> {
        self.written
            .get(self.build.provenance.get(object.position())?.written?)
    }

    fn in_patches(&self, object: &Object<'_>, field: &FieldPath) -> Option<Location> {
        let mut patches = self
            .kustomizations
            .iter()
            .flat_map(|it| it.patches.iter().rev());
        patches.find_map(|patch| {
            let span = span_in_patch(patch, object, field)?;
            Some(
                patch
                    .location
                    .clone()
                    .unwrap_or_else(|| patch.source.locate(span)),
            )
        })
    }

    /// The first of `words` that is in a kustomization, or in a file that one takes values from.
    fn in_inputs(&self, words: &[&str]) -> Option<Location> {
        let inputs = || self.kustomizations.iter().flat_map(|it| &it.inputs);
        words
            .iter()
            .find_map(|word| inputs().find_map(|file| find_word(file, word)))
    }

    /// For a field that is not what its manifest has, which is `written`.
    fn where_changed(
        &self,
        built: &Object<'_>,
        field: &FieldPath,
        written: Option<Node<'_>>,
        word: &str,
    ) -> Option<Location> {
        if let Some(location) = self.in_patches(built, field) {
            return Some(location);
        }
        // A generator or a replacement gave the value. Its own text is the best place, and else the
        // line that names the field.
        let (field, value) = changed_text(built.node, field, written)?;
        self.in_inputs(&[word, value.trim(), &field.dotted()])
    }

    /// For an object that is in no manifest.
    fn where_made(&self, built: &Object<'_>) -> Option<Location> {
        let first_name = built
            .origin
            .renames
            .earlier
            .first()
            .map_or(built.name, |it| it.name);
        self.in_inputs(&[first_name])
            .or_else(|| self.kustomizations.first()?.location.clone())
    }
}

impl Authorship for Tracer<'_> {
    fn locate(&self, object: ObjectId, field: &FieldPath, word: &str) -> Option<Location> {
        // It is cut from the text of the build, in which every string is quoted on one line.
        let word = word.split(['"', '\\']).next().unwrap_or_default();
        let (built, written) = (self.built.get(object.position())?, self.written(object));
        let (path, node) = written
            .and_then(|it| counterpart(built.node, it.node, &field.0))
            .unzip();
        if (written.is_none() || !same(built.node.at(field), node))
            && let Some(location) = self.where_changed(built, field, node, word)
        {
            return Some(location);
        }
        let Some(written) = written else {
            return self.where_made(built);
        };
        let of_word = node.filter(|_| !word.is_empty()).and_then(|node| {
            let start = node.span().start + node.source().find(word)?;
            Some(start..start + word.len())
        });
        let of_field = || written.node.pointer(path.as_ref().unwrap_or(field));
        Some(written.source.locate(of_word.unwrap_or_else(of_field)))
    }

    fn written_text(&self, object: ObjectId, field: &FieldPath) -> Option<&str> {
        let built = self.built.get(object.position())?;
        if self.in_patches(built, field).is_some() {
            return None;
        }
        counterpart(built.node, self.written(object)?.node, &field.0)?
            .1
            .as_str()
    }
}

/// The scalar at the field, or the `name` of the ref there, if it is not what the author wrote.
fn changed_text<'t>(
    built: Node<'t>,
    field: &FieldPath,
    written: Option<Node<'_>>,
) -> Option<(FieldPath, &'t str)> {
    let node = built.at(field)?;
    if let Some(text) = node.as_str() {
        return Some((field.clone(), text));
    }
    let name = node.get_str("name")?;
    (written.and_then(|it| it.get_str("name")) != Some(name)).then(|| (field.key("name"), name))
}

/// The place in `other` that `path` names in `built`. A merge can reorder a list, so an item that has
/// a name is found by it.
fn counterpart<'o>(
    built: Node<'_>,
    mut other: Node<'o>,
    path: &[Segment],
) -> Option<(FieldPath, Node<'o>)> {
    let (mut built, mut found) = (Some(built), FieldPath::default());
    for segment in path {
        built = built.and_then(|node| node.at(&FieldPath(vec![segment.clone()])));
        let mut segment = segment.clone();
        if let (Segment::Index(_), Some(name)) = (&segment, built.and_then(|it| it.get_str("name")))
        {
            segment = Segment::Index(
                other
                    .items()
                    .position(|it| it.get_str("name") == Some(name))?,
            );
        }
        other = other.at(&FieldPath(vec![segment.clone()]))?;
        found.0.push(segment);
    }
    Some((found, other))
}

fn same(a: Option<Node<'_>>, b: Option<Node<'_>>) -> bool {
    let (Some(a), Some(b)) = (a, b) else {
        return a.is_none() && b.is_none();
    };
    if a.is_map() {
        let entries = a.entries();
        entries.len() == b.entries().len()
            && entries
                .into_iter()
                .all(|(key, value)| same(Some(value), b.get(key)))
    } else if a.is_list() {
        a.items().count() == b.items().count()
            && a.items()
                .zip(b.items())
                .all(|(a, b)| same(Some(a), Some(b)))
    } else {
        a.as_str() == b.as_str()
    }
}

/// Where the patch gives the field the value that it has in the build.
fn span_in_patch(patch: &Patch, object: &Object<'_>, field: &FieldPath) -> Option<Range<usize>> {
    patch.source.tree.documents().find_map(|document| {
        if !applies(patch, document, object) {
            return None;
        }
        if document.is_list() {
            return document
                .items()
                .filter_map(|it| span_in_operation(it, object.node, field))
                .last();
        }
        let (path, value) = counterpart(object.node, document, &field.0)?;
        explains(value, object.node.at(field)).then(|| document.pointer(&path))
    })
}

/// Label selectors are not evaluated: that the value agrees is evidence enough.
fn applies(patch: &Patch, document: Node<'_>, object: &Object<'_>) -> bool {
    let Some(target) = &patch.target else {
        let name = document
            .get_in(&["metadata", "name"])
            .and_then(Node::as_str);
        return document.get_str("kind") == Some(object.kind.kind)
            && name.is_some_and(|name| object.answers_to_name(name));
    };
    let matches = |pattern: &Option<String>, texts: &[&str]| match pattern {
        Some(pattern) => Regex::new(&format!("^(?:{pattern})$"))
            .is_ok_and(|regex| texts.iter().any(|text| regex.is_match(text))),
        None => true,
    };
    let earlier = object.origin.renames.earlier.iter().map(|then| then.name);
    matches(&target.kind, &[object.kind.kind])
        && matches(
            &target.name,
            &earlier.chain([object.name]).collect::<Vec<_>>(),
        )
}

/// For one operation of a JSON patch.
fn span_in_operation(
    operation: Node<'_>,
    object: Node<'_>,
    field: &FieldPath,
) -> Option<Range<usize>> {
    let pointer = operation.get("path")?;
    let tokens: Vec<String> = pointer
        .as_str()?
        .split('/')
        .skip(1)
        .map(|it| it.replace("~1", "/").replace("~0", "~"))
        .collect();
    let names = |(token, segment): (&String, &Segment)| match segment {
        Segment::Key(key) => token == key.as_ref(),
        Segment::Index(index) => token == "-" || token.parse() == Ok(*index),
    };
    if !tokens.iter().zip(&field.0).all(names) {
        return None;
    }
    let Some(value) = operation.get("value") else {
        return Some(pointer.span());
    };
    let Some(inside) = field.0.get(tokens.len()..) else {
        // It sets something below the field.
        let below = tokens[field.0.len()..]
            .iter()
            .try_fold(object.at(field)?, |node, key| node.get(key));
        return explains(value, below).then(|| value.span());
    };
    let inside = FieldPath(inside.to_vec());
    let is_explained = match value.at(&inside) {
        Some(set) => explains(set, object.at(field)),
        None => object.at(field).is_none(),
    };
    (is_explained && operation.get_str("op") != Some("test")).then(|| value.pointer(&inside))
}

/// True if some of what a patch sets is in the build. A name may have got a prefix or a suffix since.
fn explains(set: Node<'_>, built: Option<Node<'_>>) -> bool {
    let Some(built) = built else {
        return set.is_null();
    };
    if set.is_map() {
        set.entries()
            .into_iter()
            .any(|(key, value)| explains(value, built.get(key)))
    } else if set.is_list() {
        built.is_list()
    } else {
        set.as_str()
            .zip(built.as_str())
            .is_some_and(|(set, built)| built.contains(set))
    }
}

fn find_word(file: &File, word: &str) -> Option<Location> {
    let text = str::from_utf8(&file.bytes)
        .ok()
        .filter(|_| !word.is_empty())?;
    let is_in_name = |c: char| c.is_alphanumeric() || "-_./".contains(c);
    let (start, _) = text.match_indices(word).find(|(at, _)| {
        !text[..*at].ends_with(is_in_name) && !text[at + word.len()..].starts_with(is_in_name)
    })?;
    let (position, _) = Lines::new(text).position(text, start..start + word.len());
    Some(Location {
        position: Some(position),
        ..Location::file(&file.name)
    })
}
