//! From a field of a built object to the line that its author must edit.

use rustc_hash::FxHashMap;

use super::build::{Build, WrittenObjects};
use super::counterpart::{counterpart, same};
use super::parts::{Kustomization, Patch};
use super::patches;
use super::repository::{Overlay, Repository};
use crate::diagnostic::{Finding, Location, ObjectId, ObjectRef, Related};
use crate::object::{Authorship, File, Key, Object, Source, may_hold_secret};
use crate::path::FieldPath;
use crate::yaml::{Lines, Node};

const DESTINATION_KEYS: [&str; 4] = ["ref", "uri", "CACerts", "audience"];

pub(crate) struct Tracer<'t> {
    build: &'t Build,
    /// The objects of the build, with their earlier names.
    built: Vec<Object<'t>>,
    written: WrittenObjects<'t>,
    /// The overlay's own comes first, as it has the last word.
    kustomizations: Vec<&'t Kustomization>,
    /// Likewise.
    patches: Vec<&'t Patch>,
}

impl<'t> Tracer<'t> {
    pub(crate) fn new(
        repository: &'t Repository,
        overlay: &'t Overlay,
        build: &'t Build,
        built: Vec<Object<'t>>,
    ) -> Self {
        let kustomizations: Vec<_> = repository.kustomizations_of(overlay).collect();
        let patches = kustomizations.iter().flat_map(|it| it.patches.iter().rev());
        Self {
            build,
            built,
            written: WrittenObjects::new(repository, overlay),
            patches: patches.collect(),
            kustomizations,
        }
    }

    /// A finding may point at lines that are right but for a patch. That becomes its second place.
    pub(crate) fn show_patches(&self, findings: &mut [Finding]) {
        if self.patches.is_empty() || findings.is_empty() {
            return;
        }
        let objects: FxHashMap<ObjectRef, &Object<'_>> =
            self.built.iter().map(|it| (it.to_ref(), it)).collect();
        for finding in findings.iter_mut().filter(|it| it.related.is_none()) {
            let holder = finding.object.as_ref().and_then(|it| objects.get(it));
            finding.related = self
                .deleted_target(finding)
                .or_else(|| self.patched_destination(holder?, finding));
        }
    }

    fn deleted_target(&self, finding: &Finding) -> Option<Related> {
        let target = Key::parse(&finding.absence.as_ref()?.target)?;
        // A patch with a selector would fit a name that never existed, too.
        if !self.written.has(target.kind, target.name) {
            return None;
        }
        let (location, api_version) =
            patches::deleting(&self.patches, target.kind.kind, target.name)?;
        Some(Related {
            object: ObjectRef {
                api_version: api_version.to_owned(),
                kind: target.kind.kind.to_owned(),
                namespace: target.namespace.map(str::to_owned),
                name: target.name.to_owned(),
            },
            field: "metadata.name".to_owned(),
            location: Some(location),
        })
    }

    /// For a finding at one key of a Destination in its manifest, where a patch sets another.
    fn patched_destination(&self, built: &Object<'_>, finding: &Finding) -> Option<Related> {
        let written = self.written(built.id)?;
        if finding.location.as_ref()?.file != written.source.name {
            return None;
        }
        let destination = plain_path(finding.field.as_ref()?);
        DESTINATION_KEYS.into_iter().find_map(|key| {
            let field = destination.key(key);
            let before = counterpart(built.node, written.node, &field.0).map(|(_, node)| node);
            if same(built.node.at(&field), before) {
                return None;
            }
            Some(Related {
                location: Some(self.in_patches(built, &field)?),
                object: built.to_ref(),
                field: field.dotted(),
            })
        })
    }

    fn written(&self, object: ObjectId) -> Option<&Object<'t>> {
        self.written
            .get(self.build.provenance.get(object.position())?.written?)
    }

    fn in_patches(&self, object: &Object<'_>, field: &FieldPath) -> Option<Location> {
        patches::setting(&self.patches, object, field)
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

/// Reads a path such as `spec.steps[0]`. With a key that needs quotes, it leads nowhere.
fn plain_path(dotted: &str) -> FieldPath {
    let step = |path: FieldPath, part: &str| match part.strip_suffix(']').map(str::parse) {
        Some(Ok(index)) => path.index(index),
        _ => path.named(part),
    };
    dotted.split(['.', '[']).fold(FieldPath::default(), step)
}

fn find_word(file: &File, word: &str) -> Option<Location> {
    let text = str::from_utf8(&file.bytes)
        .ok()
        .filter(|_| !word.is_empty())?;
    let is_in_name = |c: char| c.is_alphanumeric() || "-_./".contains(c);
    let (start, _) = text.match_indices(word).find(|(at, _)| {
        !text[..*at].ends_with(is_in_name) && !text[at + word.len()..].starts_with(is_in_name)
    })?;
    let span = start..start + word.len();
    // A parsed file knows which of its lines hold a Secret's values.
    if may_hold_secret(text)
        && let Ok(source) = Source::parse(file.clone())
    {
        return Some(source.locate(span));
    }
    let (position, _) = Lines::new(text).position(text, span);
    Some(Location {
        position: Some(position),
        ..Location::file(&file.name)
    })
}
