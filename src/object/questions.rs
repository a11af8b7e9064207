//! What a run has looked for among its objects, so that a host can tell whether the objects that
//! it left out would have mattered.

use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::manifest::Object;
use crate::yaml::Node;

/// A hash of what is looked for. Two may collide, which only makes an object seem to matter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Question(u64);

/// What narrows a question, besides the kind and the namespace.
#[derive(Clone, Copy, Hash)]
pub(super) enum Criterion<'c> {
    None,
    Name(&'c str),
    Label(&'c str, &'c str),
}

#[derive(Clone, Copy, Hash)]
enum Place<'p> {
    Anywhere,
    /// As an object's manifest has it.
    Namespace(Option<&'p str>),
}

impl Question {
    /// Every object answers it.
    pub(crate) const ANY_OBJECT: Self = Self(0);
    /// Every run asks it, for the objects that it reads without the index.
    pub(crate) const ALWAYS: Self = Self(1);

    /// The group and the kind's letter case are left out, since a near miss may differ in those.
    fn new(kind: &str, place: Place<'_>, criterion: Criterion<'_>) -> Self {
        Self(FxBuildHasher.hash_one((kind.to_ascii_lowercase(), place, criterion)))
    }

    pub(crate) fn answered_by(object: &Object<'_>) -> Vec<Self> {
        let mut criteria = vec![Criterion::None, Criterion::Name(object.name)];
        for (key, value) in object.labels().map(Node::entries).unwrap_or_default() {
            criteria.extend(value.as_str().map(|value| Criterion::Label(key, value)));
        }
        let mut questions = vec![Self::ANY_OBJECT];
        for place in [Place::Anywhere, Place::Namespace(object.namespace)] {
            let question = |&criterion| Self::new(object.kind.kind, place, criterion);
            questions.extend(criteria.iter().map(question));
        }
        questions
    }
}

#[derive(Default)]
pub(crate) struct Questions(Mutex<FxHashSet<Question>>);

impl Questions {
    pub(crate) fn add(&self, question: Question) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.insert(question);
    }

    /// An object that names no namespace may be in any.
    pub(super) fn ask(&self, kind: &str, namespace: Option<&str>, criterion: Criterion<'_>) {
        let Some(namespace) = namespace else {
            return self.add(Question::new(kind, Place::Anywhere, criterion));
        };
        for written in [Some(namespace), None] {
            self.add(Question::new(kind, Place::Namespace(written), criterion));
        }
    }

    pub(crate) fn take(&self) -> FxHashSet<Question> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
