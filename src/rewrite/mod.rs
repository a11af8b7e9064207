//! Turns the wiring into edits, and the edits into checked splices of the sources.

mod annotations;
mod authored;
mod destinations;
mod edits;
mod pointers;
mod restore;
mod splices;
mod tokens;

use annotations::AnnotationChange;
use destinations::DestinationWriter;
pub(crate) use edits::{Edits, ObjectEdits};
pub(crate) use restore::restore;
use splices::ObjectRewrite;
pub(crate) use tokens::Tokens;

use crate::diagnostic::Diagnostics;
use crate::parallel;
use crate::record::{Reason, Record};
use crate::resolve::{Facts, Wiring};
use crate::site::Holder;
use crate::yaml::{Patch, Splice};

/// The edits of each object, and the splices of each source.
pub(crate) fn plan<'a>(
    facts: &Facts<'a>,
    wiring: &Wiring<'_>,
    diagnostics: &mut Diagnostics,
) -> (Edits, Vec<Vec<Splice>>) {
    let planned = parallel::map(facts.sites.values(), |holder| {
        holder
            .as_deref()
            .map(|holder| plan_object(holder, facts, wiring))
    });
    let (mut edits, mut rewrites) = (Vec::new(), Vec::new());
    for planned in planned {
        let Some(planned) = planned else {
            edits.push(None);
            continue;
        };
        edits.push(Some(planned.edits));
        rewrites.extend(planned.rewrite);
        diagnostics.extend(planned.diagnostics);
    }
    let splices = splices::by_source(facts.package.sources, rewrites, diagnostics);
    (edits.into_iter().collect(), splices)
}

struct Planned<'a> {
    edits: Box<ObjectEdits>,
    rewrite: Option<ObjectRewrite<'a>>,
    diagnostics: Diagnostics,
}

fn plan_object<'a>(holder: &Holder<'a>, facts: &Facts<'_>, wiring: &Wiring<'_>) -> Planned<'a> {
    let links = wiring.of(holder.object.id);
    let tokens = tokens::number(links);
    let mut writer = DestinationWriter::new(holder, facts.index);
    for (link, tokens) in links.iter().zip(&tokens) {
        writer.write(link, tokens);
    }
    let DestinationWriter {
        mut changes,
        sinks,
        declared,
        ..
    } = writer;
    for pointer in wiring.pointers(holder.object.id) {
        pointers::follow_rename(pointer, facts.index, &mut changes.edits);
    }
    let with_setters = sinks
        .iter()
        .filter(|sink| sink.was.contains("kpt-set:"))
        .map(|sink| sink.path.clone())
        .collect();
    let mut ledger = holder.ledger.clone();
    ledger.settle(declared, |entry| entry.from == Reason::Sink);

    let mut diagnostics = Diagnostics::default();
    let annotations = AnnotationChange {
        object: holder.object,
        old_record: &holder.record,
        new_record: Record {
            sinks,
            mutations: ledger.records(),
            spellings: holder.record.spellings.clone(),
        },
        annotation: &holder.annotation,
        lines: &ledger.lines,
    };
    diagnostics.ok(annotations.write(&mut changes));

    let is_changed = !changes.edits.is_empty() && !holder.is_broken;
    let edits = Box::new(ObjectEdits {
        patch: Patch::new(&changes.edits),
        is_changed,
        with_setters,
        ledger,
        tokens,
    });
    let mut rewrite = None;
    if is_changed {
        rewrite = diagnostics.ok(ObjectRewrite::new(holder.object, changes));
    }
    Planned {
        edits,
        rewrite,
        diagnostics,
    }
}
