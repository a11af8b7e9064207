//! Undoes everything that a record lists. It needs no mapping.

use rustc_hash::FxHashSet;

use super::annotations::AnnotationChange;
use super::splices::{self, ObjectRewrite};
use super::unfilled::unfilled_tokens;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::mutation::{Annotation, Ledger};
use crate::object::known::RECORD;
use crate::object::{Object, Package};
use crate::parallel;
use crate::path::{FieldPath, Query};
use crate::record::{self, Record, fingerprint};
use crate::site::{self, Changes, RecordMatch, forgotten};
use crate::wording::clip;
use crate::yaml::{Node, Patch, Spelling, Splice, Value};

/// The splices of each source.
pub(crate) fn restore(package: &Package<'_>, diagnostics: &mut Diagnostics) -> Vec<Vec<Splice>> {
    // Where the history of renames is gone, the name that the author wrote would name nothing.
    let follows_renames = package
        .objects
        .iter()
        .all(|object| object.origin.renames.earlier.is_empty());
    let recorded: Vec<&Object<'_>> = package
        .objects
        .iter()
        .filter(|object| record::annotation_keys(object).next().is_some())
        .collect();
    let restored = parallel::map(&recorded, |object| {
        let mut warnings = Diagnostics::default();
        (
            restore_object(object, follows_renames, &mut warnings),
            warnings,
        )
    });
    let mut rewrites = Vec::new();
    for (rewrite, warnings) in restored {
        rewrites.extend(diagnostics.ok(rewrite));
        diagnostics.extend(warnings);
    }
    splices::by_source(&package.sources, rewrites, diagnostics)
}

fn restore_object<'a>(
    object: &'a Object<'a>,
    follows_renames: bool,
    diagnostics: &mut Diagnostics,
) -> Result<ObjectRewrite<'a>, Diagnostic> {
    let (record, annotation) = (record::read(object)?, Annotation::read(object)?);
    let mut changes = Changes::default();
    let found = site::find_recorded(object, &record, diagnostics);
    changes.kept_comments = object.node.comments_to_next_node().to_vec();
    diagnostics.extend(
        found
            .commented_out
            .iter()
            .map(|sink| forgotten::of_commented_out(object, sink)),
    );
    diagnostics.extend(forgotten::of_removed(
        object,
        &found.removed,
        &found.destinations,
    ));
    for destination in found
        .destinations
        .iter()
        .filter(|destination| destination.recorded.is_some())
    {
        if destination.is_replaced() && !destination.is_field() {
            diagnostics.push(destination.replaced().anchored(destination.anchor(object)));
        } else if destination.record_match == RecordMatch::Doubtful {
            changes.release(destination);
            diagnostics.push(object.flag(&destination.path.key("uri"), destination.forgotten()));
        } else {
            let followed = destination
                .recorded_for_same_ref()
                .filter(|sink| sink.renamed && follows_renames);
            changes.keep_ref(
                destination,
                followed.map(|sink| &sink.target),
                object.namespace,
            );
        }
    }
    restore_commented_values(object, &record, &mut changes);
    let mut ledger = Ledger::open(object, &annotation, &record.mutations);
    ledger.settle(Vec::new(), |entry| !entry.adopted);
    let annotations = AnnotationChange {
        object,
        old_record: &record,
        new_record: Record::default(),
        annotation: &annotation,
        lines: &ledger.lines,
    };
    annotations.write(&mut changes)?;
    let patch = Patch::new(&changes.edits);
    for (field, token) in unfilled_tokens(&ledger, Value::new(object.node, &patch)) {
        let message = format!(
            "the value that was here is not in the record, so `{}` stays, and nothing fills it now",
            clip(token)
        );
        diagnostics.push(object.flag(
            &field,
            Diagnostic::new(
                Code::Placeholder,
                message,
                "write the value that the field is to have",
            ),
        ));
    }

    // In a List, an anchor or alias that comes back may reach into another object.
    let has_shared_text = object
        .annotation(RECORD)
        .is_some_and(|text| text.contains('*') || text.contains(" &"));
    if has_shared_text && object.document().id() != object.node.id() {
        return Ok(ObjectRewrite::with_others(object, changes));
    }
    ObjectRewrite::new(object, changes, &patch)
}

/// Puts back the values that mutation comments replaced. One that the author has changed since is theirs.
fn restore_commented_values(object: &Object<'_>, record: &Record, changes: &mut Changes) {
    let mut edited: FxHashSet<FieldPath> = changes.edits.iter().map(|it| it.path.clone()).collect();
    let mut put_back =
        |path: &FieldPath, was: &Option<Spelling>, is_ours: &dyn Fn(&str) -> bool| {
            let Some(was) = was else { return };
            let is_its = |(at, node): &(FieldPath, Node<'_>)| {
                node.as_str().is_some_and(is_ours) && !edited.contains(at)
            };
            let own = object.node.at(path).map(|node| (path.clone(), node));
            // The field may have moved within its list.
            let moved = || {
                object
                    .node
                    .matches(&Query::any_index(path))
                    .into_iter()
                    .find(is_its)
            };
            if let Some((at, _)) = own.filter(is_its).or_else(moved) {
                changes.put_back_value(&at, was);
                edited.insert(at);
            }
        };
    for mutation in &record.mutations {
        if let Ok(path) = FieldPath::try_from(mutation.path.clone()) {
            let token = mutation.token.as_deref().unwrap_or("${ref");
            put_back(&path, &mutation.was, &|text| text.contains(token));
        }
    }
    for filled in &record.filled {
        put_back(&filled.path, &filled.was, &|text| {
            fingerprint(text) == filled.written
        });
    }
}
