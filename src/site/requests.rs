//! The mutations that comments and ApplyTimeMutations ask of each object.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Diagnostics;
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
    /// The names of the ApplyTimeMutations that were compiled.
    compiled: FxHashSet<&'a str>,
    /// The names of those that have a mistake, or that are a subpackage's.
    left_alone: FxHashSet<&'a str>,
}

impl<'a> Requests<'a> {
    pub(super) fn gather(
        package: &Package<'a>,
        index: &Index<'a>,
        malformed: &mut Diagnostics,
        dangling: &mut Diagnostics,
    ) -> Self {
        let mut requests = Self {
            trust: package.trust,
            comments: FxHashMap::default(),
            declared: FxHashMap::default(),
            compiled: FxHashSet::default(),
            left_alone: FxHashSet::default(),
        };
        for objects in package
            .objects
            .chunk_by(|a, b| std::ptr::eq(a.source, b.source))
        {
            for (object, bytes) in comment::find(objects[0].source, objects, malformed) {
                requests.comments.entry(object).or_default().push(bytes);
            }
        }
        for object in index.of_kind(APPLY_TIME_MUTATION) {
            match compile(object, index, malformed, dangling) {
                Some((target, declared)) => {
                    requests.compiled.insert(object.name);
                    requests
                        .declared
                        .entry(target)
                        .or_default()
                        .extend(declared);
                }
                None => {
                    requests.left_alone.insert(object.name);
                }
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
            Reason::Object(name) if self.left_alone.contains(name.as_str()) => false,
            Reason::Object(name) if self.compiled.contains(name.as_str()) => true,
            // One further up is out of sight when a subdirectory is rendered.
            Reason::Object(_) => {
                self.trust.objects
                    && object.origin.directory.map_or(0, Directory::depth) >= entry.above
            }
        }
    }
}

/// The target of an ApplyTimeMutation, and the entries that it is to have.
fn compile(
    object: &Object<'_>,
    index: &Index<'_>,
    malformed: &mut Diagnostics,
    dangling: &mut Diagnostics,
) -> Option<(ObjectId, Vec<Declared>)> {
    if object.is_owned_below() {
        return None;
    }
    let spec = match MutationSpec::read(object) {
        Ok(spec) => spec,
        Err(mistakes) => {
            malformed.extend(mistakes);
            return None;
        }
    };
    let target = dangling.ok(spec.target(object, index))?;
    let declared = spec.declare(object, target).into_iter();
    Some((
        target.id,
        declared
            .filter_map(|declared| dangling.ok(declared.complete_source(target, index)))
            .collect(),
    ))
}
