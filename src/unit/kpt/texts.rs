//! The files of a package, as the passes so far have left them.

use std::ops::Range;

use crate::diagnostic::Diagnostics;
use crate::object::{Object, Source, Whereabouts};
use crate::parallel;
use crate::unit::change::Change;
use crate::unit::judge::Store;
use crate::yaml::Splice;

pub(super) struct Texts<'a> {
    as_read: &'a [Source],
    pub(super) current: Vec<&'a Source>,
    changed: Vec<Option<String>>,
}

impl<'a> Texts<'a> {
    pub(super) fn new(as_read: &'a [Source]) -> Self {
        Self {
            as_read,
            current: as_read.iter().collect(),
            changed: vec![None; as_read.len()],
        }
    }

    /// For each object, the number of its source. `range` has those of all the objects' sources.
    pub(super) fn sources_of(&self, objects: &[Object<'_>], mut range: Range<usize>) -> Vec<usize> {
        let number = |object: &Object<'_>| {
            while !std::ptr::eq(self.current[range.start], object.source) {
                range.start += 1;
            }
            range.start
        };
        objects.iter().map(number).collect()
    }

    /// A pass shifts lines, so findings are to point into the files as they were read.
    pub(super) fn point_back(&self, objects: &mut [Object<'a>], range: Range<usize>) {
        let sources = self.sources_of(objects, range);
        for (at, (object, &source)) in objects.iter_mut().zip(&sources).enumerate() {
            if self.changed[source].is_some() {
                let position = at - sources.partition_point(|&it| it < source);
                object.origin.whereabouts = Whereabouts::Rewritten(&self.as_read[source], position);
            }
        }
    }

    /// Makes a pass's edits in memory, and gives the failures. `is_last` says that no pass will read them.
    pub(super) fn apply(
        &mut self,
        edits: impl Iterator<Item = (usize, Vec<Splice>)>,
        is_last: bool,
        store: &'a Store<'a>,
    ) -> Diagnostics {
        let edits: Vec<_> = edits.filter(|(_, splices)| !splices.is_empty()).collect();
        let rewritten = parallel::map(edits, |(number, mut splices)| {
            let source = self.current[number];
            let text = source.spliced(&mut splices)?;
            let parsed = (!is_last).then(|| source.with_text(text.clone()));
            let parsed = parsed.transpose().map_err(|it| it.diagnostics)?;
            Ok((number, text, parsed))
        });
        let mut failures = Diagnostics::default();
        for result in rewritten {
            match result {
                Ok((number, text, parsed)) => {
                    self.changed[number] = Some(text);
                    if let Some(parsed) = parsed {
                        self.current[number] = store.sources.push_get(Box::new(parsed));
                    }
                }
                Err::<_, Diagnostics>(diagnostics) => failures.extend(diagnostics),
            }
        }
        failures
    }

    pub(super) fn into_changes(self) -> Vec<Change> {
        let change = |(source, text): (&Source, Option<String>)| {
            Some(Change {
                new_text: text.filter(|text| text != source.tree.text())?,
                name: source.name.clone(),
                old_text: source.tree.text().to_owned(),
                encoding: source.encoding,
            })
        };
        let all = self.as_read.iter().zip(self.changed);
        all.filter_map(change).collect()
    }
}
