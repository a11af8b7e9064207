//! The mutations that comments and ApplyTimeMutations ask of each object.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::mistakes::Mistakes;
use crate::mutation::object::MutationSpec;
use crate::mutation::{Declared, comment};
use crate::object::known::APPLY_TIME_MUTATION;
use crate::object::{Directory, Index, Object, ObjectId, Package, Trust};
use crate::path::respelt;
use crate::record::{MutationRecord, Reason};

pub(super) struct Requests<'a> {
    trust: Trust,
    comments: FxHashMap<ObjectId, Vec<Range<usize>>>,
    declared: FxHashMap<ObjectId, Vec<Declared>>,
    /// By the name of an ApplyTimeMutation: false if one has a mistake, or is a subpackage's.
    is_compiled: FxHashMap<&'a str, bool>,
}

impl<'a> Requests<'a> {
    pub(super) fn gather(
        package: &Package<'a>,
        index: &Index<'a>,
        mistakes: &mut Mistakes,
    ) -> Self {
        let mut requests = Self {
            trust: package.trust,
            comments: FxHashMap::default(),
            declared: FxHashMap::default(),
            is_compiled: FxHashMap::default(),
        };
        let has_one_source = |a: &Object<'_>, b: &Object<'_>| std::ptr::eq(a.source, b.source);
        for objects in package.objects.chunk_by(has_one_source) {
            for (object, bytes) in comment::find(objects, &mut mistakes.malformed) {
                requests.comments.entry(object).or_default().push(bytes);
            }
        }
        for object in index.of_kind(APPLY_TIME_MUTATION) {
            let compiled = compile(object, index, mistakes);
            *requests.is_compiled.entry(object.name).or_insert(true) &= compiled.is_some();
            if let Some((target, entries)) = compiled {
                requests.declared.entry(target).or_default().extend(entries);
            }
        }
        requests
    }

    /// A subpackage with a mapping has compiled its own comments.
    pub(super) fn comments(&self, object: &Object<'_>) -> &[Range<usize>] {
        match self.comments.get(&object.id) {
            Some(comments) if !object.is_owned_below() => comments,
            _ => &[],
        }
    }

    pub(super) fn declared(&self, object: &Object<'_>) -> &[Declared] {
        self.declared.get(&object.id).map_or(&[], Vec::as_slice)
    }

    /// True if this run would see a mutation comment at `path`, if there were one.
    pub(super) fn sees_comment(
        &self,
        object: &Object<'_>,
        path: &str,
        commented: &FxHashSet<String>,
    ) -> bool {
        !object.is_owned_below() && (self.trust.comments || commented.contains(&respelt(path)))
    }

    /// Nothing asks for `entry` now. True if that is because its reason has gone, and is not merely
    /// out of sight. `commented` has the fields of the object that have a mutation comment.
    pub(super) fn is_withdrawn(
        &self,
        object: &Object<'_>,
        entry: &MutationRecord,
        commented: &FxHashSet<String>,
    ) -> bool {
        match &entry.from {
            Reason::Sink => false,
            Reason::Comment => self.sees_comment(object, &entry.path, commented),
            Reason::Object(name) => {
                // One further up is out of sight when a subdirectory is rendered.
                let depth = object.origin.directory.map_or(0, Directory::depth);
                let would_be_seen = self.trust.objects && depth >= entry.above;
                let is_compiled = self.is_compiled.get(name.as_str());
                is_compiled.copied().unwrap_or(would_be_seen)
            }
        }
    }
}

/// The target of an ApplyTimeMutation, and the entries that it is to have.
fn compile(
    object: &Object<'_>,
    index: &Index<'_>,
    mistakes: &mut Mistakes,
) -> Option<(ObjectId, Vec<Declared>)> {
    if object.is_owned_below() {
        return None;
    }
    let spec = MutationSpec::read(object).map_err(|found| mistakes.malformed.extend(found));
    let (spec, dangling) = (spec.ok()?, &mut mistakes.dangling);
    let target = dangling.ok(spec.target(object, index))?;
    let mut declared = spec.declare(object, target);
    Declared::complete_sources(&mut declared, target, index, dangling);
    Some((target.id, declared))
}
