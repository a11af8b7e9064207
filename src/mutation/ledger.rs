//! Merges the entries that are asked for now with those in the annotation, ours and other authors'.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::annotation::Annotation;
use super::entry::{Declared, Entry, Line};
use crate::diagnostic::{Diagnostics, Mark};
use crate::object::known::MUTATIONS;
use crate::object::{Index, Object};
use crate::path::{FieldPath, Query, respelt};
use crate::record::{MutationRecord, Reason};
use crate::url::has_token;

#[derive(Clone, Default)]
pub(crate) struct Ledger {
    pub(crate) lines: Vec<Line>,
    /// The entries of ours that have lost their reason.
    pub(crate) dropped: Vec<Line>,
}

/// A field that an entry will overwrite at apply time.
pub(crate) struct Overwrite {
    pub(crate) field: FieldPath,
    pub(crate) entry: Entry,
    /// False for a comment that we fill from observed state, so that no entry is written.
    pub(crate) is_left_to_applier: bool,
}

impl Overwrite {
    /// Those at `field`, around it or inside it. `sorted` is in order of field.
    pub(crate) fn overlapping<'o>(
        sorted: &'o [Self],
        field: &'o FieldPath,
    ) -> impl Iterator<Item = &'o Self> {
        (0..=field.0.len()).flat_map(move |depth| {
            let (outer, is_whole) = (&field.0[..depth], depth == field.0.len());
            let start = sorted.partition_point(|it| it.field.0[..] < *outer);
            sorted[start..].iter().take_while(move |it| {
                it.field.0 == outer || (is_whole && it.field.starts_with(field))
            })
        })
    }
}

impl Ledger {
    /// The annotation's entries as they stand. `recorded` says which are ours.
    pub(crate) fn open(
        object: &Object<'_>,
        annotation: &Annotation,
        recorded: &[MutationRecord],
    ) -> Self {
        let mut unclaimed: FxHashMap<_, VecDeque<&MutationRecord>> = FxHashMap::default();
        for record in recorded {
            let filled = (respelt(&record.path), record.token.clone());
            unclaimed.entry(filled).or_default().push_back(record);
        }
        let mut ledger = Self::default();
        for (place, entry) in annotation.entries.iter().enumerate() {
            let records = unclaimed.get_mut(&filled_by(entry));
            ledger.lines.push(Line {
                entry: entry.clone(),
                place: Some(place),
                record: records.and_then(VecDeque::pop_front).cloned(),
                blame: object.anchor(&FieldPath::annotation(MUTATIONS), Mark::Field),
            });
        }
        ledger
    }

    pub(crate) fn follow_renames(
        &mut self,
        object: &Object<'_>,
        index: &Index<'_>,
        diagnostics: &mut Diagnostics,
    ) {
        for line in &mut self.lines {
            if let Err(ambiguity) = line.entry.source_ref.follow_rename(object, index) {
                diagnostics.push(line.flag(ambiguity));
            }
        }
    }

    /// Takes an entry with one of our tokens in one of `fields` for ours, though the record has lost it.
    pub(crate) fn reclaim(&mut self, fields: impl Iterator<Item = FieldPath>) {
        let fields: FxHashSet<String> = fields.map(String::from).collect();
        for line in self.lines.iter_mut().filter(|line| line.record.is_none()) {
            if line.entry.token().is_some_and(has_token)
                && fields.contains(&respelt(&line.entry.target_path))
            {
                let declared = Declared::new(line.entry.clone(), Reason::Sink, line.blame.clone());
                line.record = line_for(declared, None).record;
            }
        }
    }

    /// Makes `declared` ours, and drops our other entries for which `is_gone` holds.
    pub(crate) fn settle(
        &mut self,
        declared: Vec<Declared>,
        is_gone: impl Fn(&MutationRecord) -> bool,
    ) {
        let mut claimed = vec![false; self.lines.len()];
        // Only the lines for one field and token need be compared.
        let mut places: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (at, line) in self.lines.iter().enumerate() {
            places.entry(filled_by(&line.entry)).or_default().push(at);
        }
        for declared in declared {
            let alike = places.entry(filled_by(&declared.entry)).or_default();
            let repeats =
                |&at: &usize| claimed[at] && self.lines[at].entry.does_the_same_as(&declared.entry);
            if alike.iter().any(repeats) {
                continue;
            }
            let is_free = |&at: &usize| !claimed[at] && can_take(&declared, &self.lines[at]);
            match alike.iter().copied().find(is_free) {
                Some(at) => {
                    self.lines[at] = line_for(declared, Some(&self.lines[at]));
                    claimed[at] = true;
                }
                None => {
                    alike.push(self.lines.len());
                    self.lines.push(line_for(declared, None));
                    claimed.push(true);
                }
            }
        }
        for (line, claimed) in std::mem::take(&mut self.lines).into_iter().zip(claimed) {
            if !claimed && line.record.as_ref().is_some_and(&is_gone) {
                self.dropped.push(line);
            } else {
                self.lines.push(line);
            }
        }
    }

    /// The fields that the entries of other authors, comments and objects will overwrite.
    pub(crate) fn overwrites(&self, object: &Object<'_>) -> Vec<Overwrite> {
        let mut overwrites = Vec::new();
        for line in self.lines.iter().filter(|line| !line.is_for_sink()) {
            let Ok(query) = Query::parse(&line.entry.target_path) else {
                continue;
            };
            for field in query.places_for_applier(object.node) {
                overwrites.push(Overwrite {
                    field,
                    is_left_to_applier: true,
                    entry: line.entry.clone(),
                });
            }
        }
        overwrites
    }

    /// The entries of sinks, by the path of the field that they fill.
    pub(crate) fn sink_entries(&self) -> FxHashMap<String, Vec<&Entry>> {
        let mut entries: FxHashMap<String, Vec<&Entry>> = FxHashMap::default();
        for line in self.lines.iter().filter(|line| line.is_for_sink()) {
            let path = respelt(&line.entry.target_path);
            entries.entry(path).or_default().push(&line.entry);
        }
        entries
    }

    pub(crate) fn records(&self) -> Vec<MutationRecord> {
        self.lines
            .iter()
            .filter_map(|line| line.record.clone())
            .collect()
    }
}

/// A sink does not take over an entry that another author wrote for a purpose of their own.
fn can_take(declared: &Declared, line: &Line) -> bool {
    let wanted = &declared.entry;
    line.entry.fills(&wanted.target_path, wanted.token())
        && (declared.reason != Reason::Sink
            || line.record.is_some()
            || line.entry.does_the_same_as(wanted)
            || line.entry.lacks_only_the_namespace_of(wanted))
}

/// The entry's `targetPath` in one spelling, and its token.
fn filled_by(entry: &Entry) -> (String, Option<String>) {
    (
        respelt(&entry.target_path),
        entry.token().map(str::to_owned),
    )
}

/// The line for `declared`, which takes the place of `old`.
fn line_for(declared: Declared, old: Option<&Line>) -> Line {
    let old_record = old.and_then(|old| old.record.as_ref());
    let record = MutationRecord {
        path: declared.entry.target_path.clone(),
        token: declared.entry.token().map(str::to_owned),
        adopted: old.is_some() && old_record.is_none_or(|record| record.adopted),
        above: declared
            .above
            .or(old_record.map(|record| record.above))
            .unwrap_or_default(),
        from: declared.reason,
        was: declared.was,
    };
    // An entry keeps the spelling that it has, if the applier can read that.
    let is_as_good = |old: &Entry| {
        *old != declared.entry && old.does_the_same_as(&declared.entry) && old.has_readable_paths()
    };
    let entry = match old {
        Some(old) if is_as_good(&old.entry) => old.entry.clone(),
        _ => declared.entry,
    };
    Line {
        entry,
        place: old.and_then(|old| old.place),
        record: Some(record),
        blame: declared.blame,
    }
}
