//! Undoes everything that a record lists. It needs no mapping.

use super::splices::{self, Rewrite};
use super::{Plan, annotations};
use crate::diagnostic::Diagnostic;
use crate::mutation::{Annotation, Ledger};
use crate::object::{Object, RECORD, Source};
use crate::parallel;
use crate::path::FieldPath;
use crate::record::Record;
use crate::sink::{Destination, Written};
use crate::yaml::{self, Edit};

pub(crate) fn restore(sources: &[&Source]) -> Plan {
    let objects = Object::all_of(sources);
    // Without kustomize's history, the name that the author wrote would name nothing.
    let follows_renames = objects.iter().all(|object| object.history().is_empty());
    let restored = parallel::map(&objects, |object| {
        let mut problems = Vec::new();
        let rewrite = object
            .annotation(RECORD)
            .map(|_| restore_object(object, follows_renames, &mut problems));
        (
            rewrite
                .transpose()
                .map_err(|problem| problems.push(problem))
                .ok()
                .flatten(),
            problems,
        )
    });
    let (rewrites, problems): (Vec<_>, Vec<_>) = restored.into_iter().unzip();
    let mut problems = problems.concat();
    let splices = splices::by_source(
        sources,
        &objects,
        rewrites.into_iter().flatten().collect(),
        &mut problems,
    );
    Plan {
        splices,
        problems,
        wires: Vec::new(),
    }
}

fn restore_object(
    object: &Object<'_>,
    follows_renames: bool,
    problems: &mut Vec<Diagnostic>,
) -> Result<Rewrite, Diagnostic> {
    let (record, annotation) = (Record::read(object)?, Annotation::read(object)?);
    let (mut edits, mut spellings) = (Vec::new(), Vec::new());
    for destination in Destination::find(object, None, &record.sinks, problems) {
        let written = Written::restored(object, &destination, follows_renames);
        edits.extend(written.edits);
        spellings.extend(written.spellings);
        problems.extend(written.problems);
    }
    for mutation in &record.mutations {
        let (Ok(path), Some(spelling)) =
            (FieldPath::try_from(mutation.path.clone()), &mutation.was)
        else {
            continue;
        };
        // A value that the author has changed since is theirs.
        let is_ours = |text: &str| text.contains(mutation.token.as_deref().unwrap_or("${ref"));
        if let Some(value) = spelling.value(&path).filter(|_| {
            object
                .node
                .at(&path)
                .and_then(yaml::Node::as_str)
                .is_some_and(is_ours)
        }) {
            spellings.push((path.clone(), spelling.clone()));
            edits.push(Edit::set(path, value));
        }
    }
    let mut ledger = Ledger::open(object, &annotation, &record.mutations);
    ledger.settle(Vec::new(), |entry| !entry.adopted);
    let change = annotations::Change {
        old_record: &record,
        new_record: Record::default(),
        annotation: &annotation,
        lines: &ledger.lines,
    };
    change.write(object, &mut edits, &mut spellings)?;
    // In a List, an anchor or alias that comes back may reach into another object.
    let has_shared_text = object
        .annotation(RECORD)
        .is_some_and(|text| text.contains('*') || text.contains(" &"));
    if has_shared_text && object.document().id() != object.node.id() {
        return Ok(Rewrite::with_others(object, edits, spellings));
    }
    Rewrite::new(object, edits, spellings)
}
