//! Merges the entries that are asked for now with those in the annotation, ours and other authors'.

use serde_json::Value as Json;

use super::entry::Blame;
use super::{Annotation, Declared, Entry};
use crate::diagnostic::{Code, Diagnostic};
use crate::object::{Index, MUTATIONS, Object};
use crate::path::{FieldPath, Query};
use crate::record::{MutationRecord, Reason};
use crate::wording::clip;

/// An entry of the annotation as it will be.
#[derive(Clone)]
pub(crate) struct Line {
    pub(crate) entry: Entry,
    /// The entry of today's annotation whose place it has.
    pub(crate) place: Option<usize>,
    /// Set if the entry is ours.
    pub(crate) record: Option<MutationRecord>,
    pub(crate) blame: Blame,
}

#[derive(Default)]
pub(crate) struct Ledger {
    pub(crate) lines: Vec<Line>,
    dropped: Vec<Entry>,
}

impl Ledger {
    /// The annotation's entries as they stand. `recorded` says which are ours.
    pub(crate) fn open(
        object: &Object<'_>,
        annotation: &Annotation,
        recorded: &[MutationRecord],
    ) -> Self {
        let mut unclaimed: Vec<&MutationRecord> = recorded.iter().collect();
        let lines = annotation.entries.iter().enumerate().map(|(place, entry)| {
            let record = unclaimed
                .iter()
                .position(|record| entry.fills(&record.path, record.token.as_deref()));
            Line {
                entry: entry.clone(),
                place: Some(place),
                record: record.map(|at| unclaimed.remove(at).clone()),
                blame: Blame {
                    object: object.id,
                    path: FieldPath::annotation(MUTATIONS),
                    span: None,
                },
            }
        });
        Self {
            lines: lines.collect(),
            dropped: Vec::new(),
        }
    }

    pub(crate) fn follow_renames(
        &mut self,
        object: &Object<'_>,
        index: &Index<'_>,
        problems: &mut Vec<Diagnostic>,
    ) {
        for line in &mut self.lines {
            problems.extend(
                line.entry
                    .source_ref
                    .follow_rename(object, index)
                    .err()
                    .map(|problem| line.blame.flag(index, problem)),
            );
        }
    }

    /// Makes `declared` ours, and drops our other entries for which `is_gone` holds.
    pub(crate) fn settle(
        &mut self,
        declared: Vec<Declared>,
        is_gone: impl Fn(&MutationRecord) -> bool,
    ) {
        let mut claimed = vec![false; self.lines.len()];
        for Declared {
            entry,
            reason,
            above,
            was,
            blame,
        } in declared
        {
            let asked = |line: &Line| line.entry.does_the_same_as(&entry);
            if self
                .lines
                .iter()
                .zip(&claimed)
                .any(|(line, claimed)| *claimed && asked(line))
            {
                continue;
            }
            // Only a comment takes over an entry that another author wrote for a purpose of their own.
            let can_take = |line: &Line| {
                line.entry.fills(&entry.target_path, entry.token())
                    && (reason == Reason::Comment
                        || line.record.is_some()
                        || asked(line)
                        || line.entry.lacks_only_the_namespace_of(&entry))
            };
            let at = (0..self.lines.len()).find(|&at| !claimed[at] && can_take(&self.lines[at]));
            let old = at.map(|at| &self.lines[at]);
            let record = MutationRecord {
                path: entry.target_path.clone(),
                token: entry.token().map(str::to_owned),
                adopted: old
                    .is_some_and(|old| old.record.as_ref().is_none_or(|record| record.adopted)),
                above: above
                    .or_else(|| Some(old?.record.as_ref()?.above))
                    .unwrap_or_default(),
                from: reason,
                was,
            };
            let entry = old
                .filter(|old| asked(old))
                .map_or_else(|| entry.clone(), |old| old.entry.clone());
            let line = Line {
                entry,
                place: old.and_then(|old| old.place),
                record: Some(record),
                blame,
            };
            match at {
                Some(at) => (self.lines[at], claimed[at]) = (line, true),
                None => {
                    self.lines.push(line);
                    claimed.push(true);
                }
            }
        }
        let mut claimed = claimed.into_iter();
        let gone = self.lines.extract_if(.., |line| {
            claimed.next() == Some(false) && line.record.as_ref().is_some_and(&is_gone)
        });
        self.dropped.extend(gone.map(|line| line.entry));
    }

    /// The fields that the entries of other authors, comments and objects will overwrite.
    pub(crate) fn overwritten_fields(&self, object: &Object<'_>) -> Vec<(FieldPath, Entry)> {
        let not_sinks = self.lines.iter().filter(|line| {
            line.record
                .as_ref()
                .is_none_or(|record| record.from != Reason::Sink)
        });
        let queries: Vec<(Query, &Entry)> = not_sinks
            .filter_map(|line| Some((Query::parse(&line.entry.target_path).ok()?, &line.entry)))
            .collect();
        if queries.is_empty() {
            return Vec::new();
        }
        let value = object.node.to_json();
        queries
            .iter()
            .flat_map(|(query, entry)| {
                query
                    .places(&value)
                    .into_iter()
                    .map(|field| (field, (*entry).clone()))
            })
            .collect()
    }

    pub(crate) fn records(&self) -> Vec<MutationRecord> {
        self.lines
            .iter()
            .filter_map(|line| line.record.clone())
            .collect()
    }

    /// The errors for dropped entries whose tokens would reach the cluster. `value` is the object after our edits.
    pub(crate) fn orphans(&self, object: &Object<'_>, value: &Json) -> Vec<Diagnostic> {
        let orphans = self.dropped.iter().filter_map(|entry| {
            let token = entry.token()?;
            let is_filled = |line: &Line| line.entry.targets(&entry.target_path) && line.entry.token().is_none_or(|other| other == token);
            let (path, text) = Query::parse(&entry.target_path).ok()?.select(value).ok()?.pop()?;
            if self.lines.iter().any(is_filled) || !text.as_str()?.contains(token) {
                return None;
            }
            let message = format!("nothing fills `{}` any more, but it is still in the field", clip(token));
            let help = "take the token out of the value, or bring back the ref, comment or ApplyTimeMutation that it came from";
            Some(object.flag(&path, Diagnostic::new(Code::OrphanedToken, message, help)))
        });
        orphans.collect()
    }
}
