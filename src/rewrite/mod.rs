//! Turns the wiring into edits, and the edits into checked splices of the sources.

mod annotations;
mod authored;
mod comments;
mod destinations;
mod edits;
mod pointers;
mod restore;
mod splices;
mod tokens;
mod unfilled;

use annotations::AnnotationChange;
use destinations::DestinationWriter;
pub(crate) use edits::{Edits, ObjectEdits};
pub(crate) use restore::restore;
use splices::ObjectRewrite;
pub(crate) use tokens::Tokens;
pub(crate) use unfilled::unfilled_tokens;

use crate::diagnostic::Diagnostics;
use crate::parallel;
use crate::record::{Reason, Record, SinkRecord};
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
    let filled = comments::write(holder, wiring.fillings(holder.object.id), &mut changes);
    let has_comment = |sink: &&SinkRecord| {
        sink.authored()
            .is_some_and(|authored| authored.excerpt.text.contains('#'))
    };
    let sinks_with_comments = sinks.iter().filter(has_comment).cloned().collect();
    let mut ledger = holder.ledger.clone();
    ledger.settle(declared, |entry| entry.from == Reason::Sink);

    let mut diagnostics = Diagnostics::default();
    let mut new_record = Record::default();
    if !facts.is_final {
        new_record = Record {
            sinks,
            mutations: ledger.records(),
            filled,
            spellings: holder.record.spellings.clone(),
            is_version_1: false,
        };
    }
    let annotations = AnnotationChange {
        object: holder.object,
        old_record: &holder.record,
        new_record,
        annotation: &holder.annotation,
        lines: &ledger.lines,
    };
    diagnostics.ok(annotations.write(&mut changes));

    let is_changed = !changes.edits.is_empty() && !holder.is_broken;
    let edits = Box::new(ObjectEdits {
        patch: Patch::new(&changes.edits),
        is_changed,
        sinks_with_comments,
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
