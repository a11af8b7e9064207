//! From a field of a built object to the line that its author must edit.

use super::build::Build;
use super::counterpart::{counterpart, same};
use super::parts::Patch;
use super::{history, patches};
use crate::diagnostic::{Anchor, KnownPlace, Location, Mark, ObjectId, ObjectRef};
use crate::host::words;
use crate::object::{Authorship, Key, Object};
use crate::path::FieldPath;
use crate::yaml::Node;

const DESTINATION_KEYS: [&str; 4] = ["ref", "uri", "CACerts", "audience"];

impl Build {
    /// With its earlier names.
    fn built(&self, object: ObjectId) -> Option<Object<'_>> {
        let mut built = self.source.object(object.position())?;
        built.origin.renames = history::read(&built);
        Some(built)
    }

    fn written(&self, object: ObjectId) -> Option<Object<'_>> {
        let stamp = self.provenance.get(object.position())?.written?;
        self.manifests.get(&stamp.manifest)?.object(stamp.position)
    }

    /// The one with the last word comes first.
    fn patches(&self) -> Vec<&Patch> {
        let kustomizations = self.kustomizations.iter();
        kustomizations
            .flat_map(|it| it.patches.iter().rev())
            .collect()
    }

    fn in_patches(&self, object: &Object<'_>, field: &FieldPath) -> Option<Location> {
        patches::setting(&self.patches(), object, field)
    }

    /// The first of `wanted` that is in a kustomization, or in a file that one takes values from.
    fn in_inputs(&self, wanted: &[&str]) -> Option<Location> {
        let inputs = || self.kustomizations.iter().flat_map(|it| &it.inputs);
        wanted
            .iter()
            .find_map(|word| inputs().find_map(|file| words::find(file, word)))
    }

    /// A key of the Destination at `field` that a patch sets.
    fn patched_beside(
        &self,
        built: &Object<'_>,
        written: &Object<'_>,
        field: &FieldPath,
    ) -> Option<KnownPlace> {
        DESTINATION_KEYS.into_iter().find_map(|key| {
            let field = field.key(key);
            let before = counterpart(built.node, written.node, &field.0).map(|(_, node)| node);
            if same(built.node.at(&field), before) {
                return None;
            }
            Some(KnownPlace {
                location: Some(self.in_patches(built, &field)?),
                object: Some(built.to_ref()),
                field,
            })
        })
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
        let earliest = built.origin.renames.earlier.first();
        let first_name = earliest.map_or(built.name, |it| it.name);
        self.in_inputs(&[first_name])
            .or_else(|| self.kustomizations.first()?.location.clone())
    }
}

impl Authorship for Build {
    fn locate(&self, object: ObjectId, field: &FieldPath, word: &str) -> Option<Location> {
        // It is cut from the text of the build, in which every string is quoted on one line.
        let word = word.split(['"', '\\']).next().unwrap_or_default();
        let (built, written) = (&self.built(object)?, self.written(object));
        let (path, node) = (written.as_ref())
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
        let path = path.as_ref().unwrap_or(field);
        if written.is_built() {
            return written.location(path, &Mark::Field);
        }
        let of_word = node.filter(|_| !word.is_empty()).and_then(|node| {
            let start = node.span().start + node.source().find(word)?;
            Some(start..start + word.len())
        });
        let of_field = || written.node.pointer(path);
        Some(written.source.locate(of_word.unwrap_or_else(of_field)))
    }

    fn written_text(&self, object: ObjectId, field: &FieldPath) -> Option<&str> {
        let built = &self.built(object)?;
        if self.in_patches(built, field).is_some() {
            return None;
        }
        let (_, written) = counterpart(built.node, self.written(object)?.node, &field.0)?;
        written.as_str()
    }

    /// A finding may point at lines of a manifest that are right but for a patch.
    fn second_place(&self, object: ObjectId, field: &FieldPath, first: &Location) -> Anchor {
        let in_patch = || {
            let (built, written) = (self.built(object)?, self.written(object)?);
            (first.file == written.source.name)
                .then(|| self.patched_beside(&built, &written, field))?
        };
        in_patch().map_or(Anchor::Nowhere, |it| Anchor::Located(Box::new(it)))
    }

    fn texts(&self) -> Vec<(&str, &[u8])> {
        let inputs = self.kustomizations.iter().flat_map(|it| &it.inputs);
        let charts = self.manifests.values().filter_map(|it| it.release());
        let files = inputs.chain(charts.flat_map(|it| it.chart.files()));
        let mut patches = self.patches();
        patches.retain(|it| it.location.is_none());
        let manifests = self.manifests.values().filter_map(|it| it.file());
        let sources = manifests.chain(patches.iter().map(|it| &it.source));
        let of_sources = sources.map(|it| (it.name.as_str(), it.tree.text().as_bytes()));
        let of_files = files.map(|it| (it.name.as_str(), &it.bytes[..]));
        of_files.chain(of_sources).collect()
    }

    fn documents(&self, object: ObjectId) -> Vec<Location> {
        let kind = FieldPath::of(&["kind"]);
        let own = self.written(object);
        let own = own.and_then(|it| it.location(&kind, &Mark::Field));
        let naming = |built| patches::naming(&self.patches(), &built);
        let patches = self.built(object).map(naming).unwrap_or_default();
        own.into_iter().chain(patches).collect()
    }

    fn deletion(&self, object: Key<'_>) -> Anchor {
        let Some((location, api_version)) =
            patches::deleting(&self.patches(), object.kind.kind, object.name)
        else {
            return Anchor::Nowhere;
        };
        // A patch with a selector would fit a name that never existed, too.
        let sources = Vec::from_iter(self.manifests.values().filter_map(|it| it.source()));
        let is_it = |it: &Object<'_>| it.kind == object.kind && it.name == object.name;
        if !Object::all_of(&sources).iter().any(is_it) {
            return Anchor::Nowhere;
        }
        Anchor::Located(Box::new(KnownPlace {
            object: Some(ObjectRef {
                api_version: api_version.to_owned(),
                kind: object.kind.kind.to_owned(),
                namespace: object.namespace.map(str::to_owned),
                name: object.name.to_owned(),
            }),
            field: FieldPath::of(&["metadata", "name"]),
            location: Some(location),
        }))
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
