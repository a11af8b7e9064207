//! Which files have the objects that a run may look for.
//!
//! A package sees all that is below it, so in deep nesting each file would be read again and again.
//! Instead, a package in the middle first runs without the subpackages that have a mapping of their
//! own. That result stands if it found no fault, and looked for nothing that they have.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::host::kustomize::history;
use crate::mapping::KNATIVE_MAPPING;
use crate::object::known::{CRD, RECORD};
use crate::object::{Object, Question, Questions, Source};

/// The positions of the files that answer each question.
#[derive(Default)]
pub(super) struct Answers(FxHashMap<Question, BTreeSet<usize>>);

impl Answers {
    pub(super) fn add(&mut self, position: usize, source: &Source) {
        for object in Object::all_of(&[source]) {
            let mut questions = Question::answered_by(&object);
            questions.extend(always_matters(&object).then_some(Question::ALWAYS));
            for question in questions {
                self.0.entry(question).or_default().insert(position);
            }
        }
    }

    /// True if a file in `range` that is not among `seen`, which is in order, answers any.
    pub(super) fn are_unseen(
        &self,
        asked: &Questions,
        range: Range<usize>,
        seen: &[usize],
    ) -> bool {
        let questions = asked.take().into_iter().chain([Question::ALWAYS]);
        questions
            .filter_map(|question| self.0.get(&question))
            .flat_map(|positions| positions.range(range.clone()))
            .any(|position| seen.binary_search(position).is_err())
    }
}

fn always_matters(object: &Object<'_>) -> bool {
    // Its entry must go if a parent's ApplyTimeMutation has gone.
    let may_be_a_parents = |record: &str| record.contains("above:");
    object.kind == CRD
        || object.name == KNATIVE_MAPPING
        || !history::read(object).earlier.is_empty()
        || object.annotation(RECORD).is_some_and(may_be_a_parents)
}
