//! What each part of a filter may say of an event. Every test is judged alone, so two tests of one
//! unknown attribute seem to be independent; `verdict.rs` tries the cases.

use std::borrow::Cow;

use super::attributes::{ALWAYS_SET, Attribute};
use super::cesql::{Evaluator, Expression, Type};
use super::filters::{Filter, Test};
use crate::object::has_placeholder;

/// The answers that a filter may give.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Answers {
    pass: bool,
    fail: bool,
    neutral: bool,
    /// The Broker drops the event, whatever the filters around this one say.
    crash: bool,
}

impl Answers {
    const ANY: Self = Self {
        pass: true,
        fail: true,
        neutral: true,
        crash: true,
    };

    fn of(holds: Option<bool>) -> Self {
        Self {
            pass: holds != Some(false),
            fail: holds != Some(true),
            ..Self::default()
        }
    }

    fn negated(self) -> Self {
        Self {
            pass: self.fail,
            fail: self.pass,
            ..self
        }
    }

    pub(super) fn may_deliver(self) -> bool {
        self.pass || self.neutral
    }

    pub(super) fn may_drop(self) -> bool {
        self.fail || self.crash
    }
}

/// The first part that does not let the event go on decides, else the last.
fn all(parts: impl Iterator<Item = Answers>) -> Answers {
    let mut so_far = Answers::of(Some(true));
    for part in parts {
        so_far = Answers {
            fail: so_far.fail || part.fail,
            crash: so_far.crash || part.crash,
            ..part
        };
        if !so_far.may_deliver() {
            break;
        }
    }
    so_far
}

impl Evaluator<'_> {
    pub(super) fn answers(&self, filter: &Filter<'_>) -> Answers {
        if !self.fuel.spend(1) {
            return Answers::ANY;
        }
        match &filter.test {
            Test::Compare(it) if has_placeholder(it.attribute) || has_placeholder(it.value) => {
                Answers::of(None)
            }
            Test::Compare(it) => Answers::of(it.holds_for(&self.compared(it.attribute))),
            Test::IsSet(name) => Answers::of(self.is_set(name)),
            Test::All(parts) => all(parts.iter().map(|it| self.answers(it))),
            Test::Any(parts) => all(parts.iter().map(|it| self.answers(it).negated())).negated(),
            Test::Not(inner) => self.answers(inner).negated(),
            Test::Cesql(_, expression) => self.cesql(expression),
            Test::Neutral => Answers {
                neutral: true,
                ..Answers::default()
            },
            Test::Unread(_) => Answers::of(None),
        }
    }

    /// What a comparison finds under a name.
    fn compared(&self, name: &str) -> Cow<'_, Attribute> {
        if !self.reading.derived.contains(&name) {
            return Cow::Borrowed(self.event.get(name));
        }
        let known = |name| Some(self.event.get(name)).filter(|it| it.is_known());
        let derived = match name {
            "schemaurl" => known("dataschema").cloned(),
            "datamediatype" => known("datacontenttype").map(|it| match it {
                Attribute::Is(text) => Attribute::Is(text.split(';').take(1).collect()),
                absent => absent.clone(),
            }),
            // A time is printed anew, and may be printed even if there is none.
            _ => Some(Attribute::Present),
        };
        Cow::Owned(derived.unwrap_or(Attribute::Unknown))
    }

    fn is_set(&self, name: &str) -> Option<bool> {
        match &*self.compared(name) {
            _ if has_placeholder(name) => None,
            Attribute::Is(text) => Some(!text.is_empty()),
            Attribute::Absent => Some(false),
            Attribute::Other { .. } => Some(true),
            _ => (name == "time" || ALWAYS_SET.contains(&name)).then_some(true),
        }
    }

    fn cesql(&self, expression: &Expression) -> Answers {
        let mut outcome = self.evaluate(expression);
        if self.reading.has_lenient_cesql {
            outcome = self.cast(outcome, Type::Boolean);
        }
        Answers {
            pass: outcome.may_be(true),
            fail: outcome.may_be(false) || outcome.may_fail,
            neutral: false,
            crash: outcome.value_type().is_some_and(|it| it != Type::Boolean),
        }
    }
}
