//! Undoes everything that a record lists. It needs no mapping.

use super::annotations::AnnotationChange;
use super::splices::{self, ObjectRewrite};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::mutation::{Annotation, Ledger};
use crate::object::known::RECORD;
use crate::object::{Object, Package, is_text};
use crate::parallel;
use crate::path::FieldPath;
use crate::record::{MutationRecord, Record};
use crate::site::{self, Changes, RecordMatch};
use crate::yaml::{Edit, Node, Splice};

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
        .filter(|object| object.annotation(RECORD).is_some())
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
    splices::by_source(package.sources, rewrites, diagnostics)
}

fn restore_object<'a>(
    object: &'a Object<'a>,
    follows_renames: bool,
    diagnostics: &mut Diagnostics,
) -> Result<ObjectRewrite<'a>, Diagnostic> {
    let (record, annotation) = (Record::read(object)?, Annotation::read(object)?);
    let mut changes = Changes::default();
    for destination in site::recorded_destinations(object, &record.sinks, diagnostics) {
        if destination.record_match == RecordMatch::Doubtful {
            changes.release(&destination);
            diagnostics.push(object.flag(&destination.path.key("uri"), destination.forgotten()));
        } else {
            let followed = destination
                .recorded_for_same_ref()
                .filter(|sink| sink.renamed && follows_renames);
            changes.keep_ref(
                &destination,
                followed.map(|sink| &sink.target),
                object.namespace,
            );
        }
    }
    for mutation in &record.mutations {
        restore_commented_value(object, mutation, &mut changes);
    }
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

    // In a List, an anchor or alias that comes back may reach into another object.
    let has_shared_text = object
        .annotation(RECORD)
        .is_some_and(|text| text.contains('*') || text.contains(" &"));
    if has_shared_text && object.document().id() != object.node.id() {
        return Ok(ObjectRewrite::with_others(object, changes));
    }
    ObjectRewrite::new(object, changes)
}

/// Puts back the value that the text of a mutation comment replaced.
fn restore_commented_value(object: &Object<'_>, mutation: &MutationRecord, changes: &mut Changes) {
    let (Ok(path), Some(spelling)) = (FieldPath::try_from(mutation.path.clone()), &mutation.was)
    else {
        return;
    };
    let written = object
        .node
        .at(&path)
        .and_then(Node::as_str)
        .unwrap_or_default();
    // A value that the author has changed since is theirs.
    if written.contains(mutation.token.as_deref().unwrap_or("${ref"))
        && let Some(value) = spelling.value_at(&path, is_text)
    {
        changes.spellings.push((path.clone(), spelling.clone()));
        changes.edits.push(Edit::set(path, value));
    }
}
