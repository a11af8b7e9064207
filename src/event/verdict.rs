//! Whether a Trigger's filter passes every event that fits what is known, none, or some.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::attributes::{Attribute, Event};
use super::cesql::Evaluator;
use super::comparison::{self, Comparison};
use super::filters::{self, Filter, Test};
use super::fuel::Fuel;
use crate::knative::classes::{self, Reading};
use crate::limits::MAX_ATTRIBUTES_TRIED;
use crate::object::Object;
use crate::path::FieldPath;
use crate::wording::{self, clip};

/// Whether an event gets through.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    /// No event that fits what is known does.
    No,
    /// That depends on something unknown.
    Maybe,
    /// Every such event does, if its deliveries succeed.
    Yes,
}

impl Verdict {
    /// The lower-case name.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::No => "no",
            Self::Maybe => "maybe",
            Self::Yes => "yes",
        }
    }
}

#[derive(Debug)]
pub(crate) struct Judgement {
    pub(crate) verdict: Verdict,
    pub(crate) reason: String,
    /// The filter that the reason is about.
    pub(crate) field: Option<FieldPath>,
}

/// What a Trigger does with the event, on a Broker of this class. With no class, the verdict is
/// yes or no only if it is so in every class.
pub(crate) fn judge(trigger: &Object<'_>, class: Option<&str>, event: &Event) -> Judgement {
    let readings = classes::readings(class);
    let mut each = readings.iter().map(|it| judge_as_read(trigger, it, event));
    match each.next() {
        Some(first) if first.verdict == Verdict::Maybe => first,
        Some(first) if each.all(|it| it.verdict == first.verdict) => first,
        first => Judgement {
            verdict: Verdict::Maybe,
            reason: "depends on the Broker's class, which is not known".to_owned(),
            field: first.and_then(|it| it.field),
        },
    }
}

/// False if a Trigger on a Broker of this class is sure to stop the event.
pub(crate) fn may_pass(trigger: &Object<'_>, class: &str, event: &Event) -> bool {
    let reading = classes::reading(Some(class));
    let filter = filters::as_read(trigger, reading);
    filter.is_none_or(|it| Judge::new(reading, event).verdict(&it) != Verdict::No)
}

fn judge_as_read(trigger: &Object<'_>, reading: &Reading, event: &Event) -> Judgement {
    let Some(filter) = filters::as_read(trigger, reading) else {
        let reason = match filters::of(trigger) {
            Some(_) => "this class of Broker ignores its filter",
            None => "it has no filter",
        };
        return Judgement {
            verdict: Verdict::Yes,
            reason: reason.to_owned(),
            field: None,
        };
    };
    judge_in(&filter, reading, event)
}

/// As [`judge`], for the filter of a Trigger that is made for a program.
pub(crate) fn judge_filter(filter: &Filter<'_>, event: &Event) -> Judgement {
    judge_in(filter, &classes::CHANNEL_BASED, event)
}

fn judge_in(filter: &Filter<'_>, reading: &Reading, event: &Event) -> Judgement {
    let judge = Judge::new(reading, event);
    let verdict = judge.verdict(filter);
    let (about, reason) = match verdict {
        Verdict::Yes => (filter, format!("passes `{}`", clip(&filter.to_string()))),
        Verdict::No => {
            let obstacle = judge.narrowest(filter);
            (obstacle, format!("fails `{}`", clip(&obstacle.to_string())))
        }
        Verdict::Maybe => judge.doubt(filter),
    };
    Judgement {
        verdict,
        reason,
        field: Some(about.path.clone()),
    }
}

/// The part of a Trigger's filter that no event can pass, in any class that reads it.
pub(crate) fn impassable_part(trigger: &Object<'_>) -> Option<(FieldPath, String)> {
    let filter = filters::of(trigger)?;
    // Most filters are one comparison, or are a `filter`, which tests no attribute twice.
    let is_listed = filter
        .path
        .starts_with(&FieldPath::of(&["spec", "filters"]));
    if !is_listed || matches!(filter.test, Test::Compare(_)) {
        return None;
    }
    let mut event = Event::any();
    event.set("specversion", Attribute::Present);
    let stops_all = |reading: &Reading| {
        let judge = Judge::new(reading, &event);
        filters::as_read(trigger, reading).is_some_and(|it| judge.verdict(&it) == Verdict::No)
    };
    let mut readings = classes::readings(None).into_iter();
    readings
        .all(|it| !it.has_filters || stops_all(it))
        .then(|| {
            let part = Judge::new(&classes::CHANNEL_BASED, &event).narrowest(&filter);
            (part.path.clone(), part.to_string())
        })
}

/// An attribute that is not known, and the comparisons that a filter makes with it.
type Open<'f> = (&'f str, Vec<Comparison<'f>>);

struct Judge<'j> {
    reading: &'j Reading,
    event: &'j Event,
    fuel: Fuel,
}

impl<'j> Judge<'j> {
    fn new(reading: &'j Reading, event: &'j Event) -> Self {
        Self {
            reading,
            event,
            fuel: Fuel::full(),
        }
    }

    fn verdict(&self, filter: &Filter<'_>) -> Verdict {
        if let Some(verdict) = self.if_sure(filter, self.event) {
            return verdict;
        }
        let mut open = self.open_attributes(filter);
        // Only tests of the same attribute can contradict each other.
        open.sort_by_key(|(_, comparisons)| Reverse(comparisons.len()));
        open.truncate(MAX_ATTRIBUTES_TRIED);
        self.in_every_case(filter, &mut self.event.clone(), &open)
    }

    fn if_sure(&self, filter: &Filter<'_>, event: &Event) -> Option<Verdict> {
        let evaluator = Evaluator {
            event,
            reading: self.reading,
            fuel: &self.fuel,
        };
        let answers = evaluator.answers(filter);
        match (answers.may_deliver(), answers.may_drop()) {
            (false, _) => Some(Verdict::No),
            (_, false) => Some(Verdict::Yes),
            _ => None,
        }
    }

    /// Tries each case of the open attributes in turn, for as long as the verdict depends on them.
    fn in_every_case(&self, filter: &Filter<'_>, event: &mut Event, open: &[Open<'_>]) -> Verdict {
        let ((name, comparisons), rest) = match open.split_first() {
            Some(next) if self.fuel.spend(1 + next.0.1.len()) => next,
            _ => return Verdict::Maybe,
        };
        let before = event.get(name).clone();
        let mut agreed = None;
        for case in comparison::cases(name, &before, comparisons) {
            event.assume(name, case);
            let sure = self.if_sure(filter, event);
            let verdict = sure.unwrap_or_else(|| self.in_every_case(filter, event, rest));
            if verdict == Verdict::Maybe || *agreed.get_or_insert(verdict) != verdict {
                agreed = None;
                break;
            }
        }
        event.assume(name, before);
        agreed.unwrap_or(Verdict::Maybe)
    }

    fn open_attributes<'f>(&self, filter: &'f Filter<'_>) -> Vec<Open<'f>> {
        let mut read: BTreeMap<&str, Vec<Comparison<'_>>> = BTreeMap::new();
        for leaf in filter.leaves() {
            let (names, comparisons) = match &leaf.test {
                Test::Compare(it) => (Vec::new(), vec![*it]),
                Test::IsSet(name) => (vec![*name], Vec::new()),
                Test::Cesql(_, it) => (it.attributes(), it.all_comparisons()),
                _ => continue,
            };
            for name in names {
                read.entry(name).or_default();
            }
            for comparison in comparisons {
                read.entry(comparison.attribute)
                    .or_default()
                    .push(comparison);
            }
        }
        read.retain(|name, _| !self.event.get(name).is_known());
        read.into_iter().collect()
    }

    /// The smallest part that stops the event by itself, in a filter that does.
    fn narrowest<'f, 'a>(&self, filter: &'f Filter<'a>) -> &'f Filter<'a> {
        let Test::All(parts) = &filter.test else {
            return filter;
        };
        let stopping = parts.iter().find(|it| self.verdict(it) == Verdict::No);
        stopping.map_or(filter, |part| self.narrowest(part))
    }

    /// The first test whose answer is open, and in words what all such tests depend on.
    fn doubt<'f, 'a>(&self, filter: &'f Filter<'a>) -> (&'f Filter<'a>, String) {
        let tests = self.undecided(filter);
        let open = tests.iter().flat_map(|it| self.open_attributes(it));
        let names: BTreeMap<&str, _> = open.collect();
        let first = tests.first().copied().unwrap_or(filter);
        let reason = if names.is_empty() {
            let text = clip(&first.to_string());
            format!("depends on `{text}`, which cannot be evaluated here")
        } else {
            let names = names.keys().map(|name| format!("`{}`", clip(name)));
            format!("depends on {}", wording::list(names))
        };
        (first, reason)
    }

    fn undecided<'f, 'a>(&self, filter: &'f Filter<'a>) -> Vec<&'f Filter<'a>> {
        let parts = filter.parts().iter();
        let open = parts.filter(|it| self.verdict(it) == Verdict::Maybe);
        let tests: Vec<_> = open.flat_map(|it| self.undecided(it)).collect();
        if tests.is_empty() {
            vec![filter]
        } else {
            tests
        }
    }
}
