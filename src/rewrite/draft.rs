//! Works out the edits of one holder.

use super::annotations::AnnotationChange;
use super::destinations::DestinationWriter;
use super::tokens::{self, Tokens};
use super::{comments, entries, pointers};
use crate::diagnostic::Diagnostics;
use crate::mutation::Ledger;
use crate::record::{Reason, Record, SinkRecord, Version};
use crate::resolve::{Facts, Wiring};
use crate::site::{Changes, Holder};

pub(super) struct Draft {
    pub(super) changes: Changes,
    pub(super) sinks_with_setters: Vec<SinkRecord>,
    pub(super) ledger: Ledger,
    pub(super) tokens: Vec<Tokens>,
    pub(super) diagnostics: Diagnostics,
}

pub(super) fn of(holder: &Holder<'_>, facts: &Facts<'_>, wiring: &Wiring<'_>) -> Draft {
    let links = wiring.of(holder.object.id);
    let tokens = tokens::number(links, &holder.commented_out);
    let mut writer = DestinationWriter::new(holder, facts.index);
    for (link, tokens) in links.iter().zip(&tokens) {
        writer.write(link, tokens);
    }
    let DestinationWriter {
        mut changes,
        mut sinks,
        declared,
        ..
    } = writer;
    for pointer in wiring.pointers(holder.object.id) {
        pointers::follow_rename(pointer, facts.index, &mut changes.edits);
    }
    let filled = comments::write(holder, wiring.fills(holder.object.id), &mut changes);
    entries::complete(&mut sinks, holder, links, &changes.edits);
    let has_setter = |sink: &&SinkRecord| sink.has_setter() && !facts.is_final;
    let sinks_with_setters = sinks.iter().filter(has_setter).cloned().collect();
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
            version: Version::Three,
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

    ledger.lines.shrink_to_fit();
    Draft {
        changes,
        sinks_with_setters,
        ledger,
        tokens,
        diagnostics,
    }
}
