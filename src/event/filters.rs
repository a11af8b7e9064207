//! A Trigger's `filter` and `filters`, read as a class of Broker reads them.

use std::collections::BTreeSet;
use std::fmt;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::attributes::ALWAYS_SET;
use super::cesql::{self, Expression};
use super::comparison::{Comparison, Operator};
use crate::knative::classes::{CHANNEL_BASED, EmptyValue, Reading};
use crate::knative::kinds::TRIGGER;
use crate::object::{Object, has_placeholder};
use crate::path::FieldPath;
use crate::yaml::Node;

/// The keys of an entry of `filters`.
pub(crate) const DIALECTS: [&str; 7] = ["exact", "prefix", "suffix", "all", "any", "not", "cesql"];

/// What an event must meet, and the field that says so.
pub(crate) struct Filter<'a> {
    pub(crate) path: FieldPath,
    pub(super) test: Test<'a>,
}

pub(super) enum Test<'a> {
    Compare(Comparison<'a>),
    IsSet(&'a str),
    All(Vec<Filter<'a>>),
    Any(Vec<Filter<'a>>),
    Not(Box<Filter<'a>>),
    Cesql(&'a str, Expression),
    /// It has no opinion, and neither has its `not`. Alone it passes.
    Neutral,
    /// A placeholder, or CESQL that was not parsed.
    Unread(&'a str),
}

/// The filter that is in force on a channel-based Broker. There is none if every event passes.
pub(crate) fn of<'a>(trigger: &Object<'a>) -> Option<Filter<'a>> {
    as_read(trigger, &CHANNEL_BASED)
}

/// As [`of`], for any class.
pub(crate) fn as_read<'a>(trigger: &Object<'a>, reading: &Reading) -> Option<Filter<'a>> {
    let spec = trigger.node.get("spec");
    let spec = spec.filter(|_| trigger.kind == TRIGGER)?;
    let reader = Reader(reading.empty_value);
    let is_given = |it: &Node<'_>| it.items().next().is_some() || it.as_str().is_some();
    let filter = match spec.get("filters").filter(is_given) {
        Some(list) if reading.has_filters => {
            reader.in_dialect("all", list, FieldPath::of(&["spec", "filters"]))
        }
        _ => reader.old_filter(spec.get("filter")?),
    };
    filter.filter(|it| !it.asks_nothing())
}

/// The filter of the Trigger that is made for a program. `entry` is the map that has its ref to the
/// Broker: with a SonataFlow's `eventType`, or with a Pipe's `properties`.
pub(crate) fn of_program<'a>(holder: &Object<'a>, entry: &FieldPath) -> Option<Filter<'a>> {
    let (node, properties) = (holder.node.at(entry)?, entry.key("properties"));
    let of_flow = node
        .get("eventType")
        .map(|it| ("type", it, entry.key("eventType")));
    let of_pipe = node
        .get("properties")
        .map(Node::entries)
        .into_iter()
        .flatten();
    let of_pipe = of_pipe.filter_map(|(key, value)| match key {
        "name" => None,
        "cloudEventsType" => Some(("type", value, properties.named(key))),
        _ => Some((key, value, properties.named(key))),
    });
    let compare = |(attribute, value, path): (&'a str, Node<'a>, FieldPath)| {
        Some(Test::Compare(Operator::Exact.of(attribute, value.as_str()?)).at(path))
    };
    let parts = of_flow.into_iter().chain(of_pipe).filter_map(compare);
    joined(parts.collect(), Test::All, entry.clone())
}

/// The dialect that a key of an entry names. Go decodes keys in any letter case.
pub(crate) fn dialect(key: &str) -> Option<&'static str> {
    DIALECTS.into_iter().find(|it| it.eq_ignore_ascii_case(key))
}

/// Each of its functions gives no filter for what has no test in it.
struct Reader(EmptyValue);

impl Reader {
    fn old_filter<'a>(&self, filter: Node<'a>) -> Option<Filter<'a>> {
        let Some(attributes) = filter.get("attributes") else {
            return unread(filter, &FieldPath::of(&["spec", "filter"]));
        };
        let path = FieldPath::of(&["spec", "filter", "attributes"]);
        let mut parts = comparisons(attributes, Operator::Exact, &path);
        parts.retain_mut(|part| match (part.empty_valued(), self.0) {
            (None, _) | (_, EmptyValue::Compared) => true,
            (Some(_), EmptyValue::Skipped) => false,
            (Some(attribute), EmptyValue::IsSet) => {
                part.test = Test::IsSet(attribute);
                !ALWAYS_SET.contains(&attribute)
            }
        });
        unread(attributes, &path).or_else(|| joined(parts, Test::All, path))
    }

    fn entry<'a>(&self, node: Node<'a>, path: FieldPath) -> Option<Filter<'a>> {
        let tested = |(key, value): (&'a str, Node<'a>)| match dialect(key) {
            Some(dialect) => self.in_dialect(dialect, value, path.named(key)),
            None => has_placeholder(key).then(|| Test::Unread(key).at(path.named(key))),
        };
        unread(node, &path)
            .or_else(|| node.entries().into_iter().find_map(tested))
            .or_else(|| (self.0 == EmptyValue::Skipped).then(|| Test::All(Vec::new()).at(path)))
    }

    fn in_dialect<'a>(
        &self,
        dialect: &str,
        value: Node<'a>,
        path: FieldPath,
    ) -> Option<Filter<'a>> {
        if let Some(text) = value.as_str() {
            let parsed = (dialect == "cesql").then(|| cesql::parse(text));
            return match parsed {
                Some(Ok(expression)) => Some(Test::Cesql(text, expression).at(path)),
                _ => unread(value, &path),
            };
        }
        let operator = match dialect {
            "all" => return self.list(value, Test::All, path),
            "any" => return self.list(value, Test::Any, path),
            "not" if value.is_map() => {
                let test = match self.entry(value, path.clone()) {
                    Some(inner) if !inner.is_neutral() => Test::Not(Box::new(inner)),
                    _ => Test::Neutral,
                };
                return Some(test.at(path));
            }
            "exact" => Operator::Exact,
            "prefix" => Operator::Prefix,
            "suffix" => Operator::Suffix,
            _ => return None,
        };
        let mut parts = comparisons(value, operator, &path);
        let count = parts.len();
        parts.retain(|part| part.empty_valued().is_none());
        if parts.len() < count && self.0 != EmptyValue::Skipped {
            return None;
        }
        joined(parts, Test::All, path)
    }

    fn list<'a>(&self, list: Node<'a>, join: Join<'a>, path: FieldPath) -> Option<Filter<'a>> {
        list.items().next()?;
        let entry = |(number, item)| self.entry(item, path.index(number));
        let parts: Vec<Filter<'a>> = list.items().enumerate().filter_map(entry).collect();
        if parts.iter().all(Filter::is_neutral) {
            return Some(Test::Neutral.at(path));
        }
        joined(parts, join, path)
    }
}

type Join<'a> = fn(Vec<Filter<'a>>) -> Test<'a>;

fn joined<'a>(mut parts: Vec<Filter<'a>>, join: Join<'a>, path: FieldPath) -> Option<Filter<'a>> {
    if parts.len() > 1 {
        Some(join(parts).at(path))
    } else {
        parts.pop()
    }
}

/// Text in the place of a map or a list.
fn unread<'a>(node: Node<'a>, path: &FieldPath) -> Option<Filter<'a>> {
    let text = node.as_str().filter(|text| !text.is_empty())?;
    Some(Test::Unread(text).at(path.clone()))
}

fn comparisons<'a>(map: Node<'a>, operator: Operator, path: &FieldPath) -> Vec<Filter<'a>> {
    let compare = |(attribute, value): (&'a str, Node<'a>)| {
        let value = value.as_str().unwrap_or_default();
        Test::Compare(operator.of(attribute, value)).at(path.named(attribute))
    };
    map.entries().into_iter().map(compare).collect()
}

impl<'a> Test<'a> {
    fn at(self, path: FieldPath) -> Filter<'a> {
        Filter { path, test: self }
    }
}

impl<'a> Filter<'a> {
    /// The attribute, if this compares one with `""`.
    fn empty_valued(&self) -> Option<&'a str> {
        match self.test {
            Test::Compare(it) if it.value.is_empty() => Some(it.attribute),
            _ => None,
        }
    }

    fn is_neutral(&self) -> bool {
        matches!(self.test, Test::Neutral)
    }

    fn asks_nothing(&self) -> bool {
        match &self.test {
            Test::All(parts) => parts.iter().all(Self::asks_nothing),
            _ => self.is_neutral(),
        }
    }

    /// The filters directly below it.
    pub(super) fn parts(&self) -> &[Self] {
        match &self.test {
            Test::All(parts) | Test::Any(parts) => parts,
            Test::Not(inner) => std::slice::from_ref(inner),
            _ => &[],
        }
    }

    /// The filters in it that have no parts.
    pub(super) fn leaves(&self) -> Vec<&Self> {
        match self.parts() {
            [] => vec![self],
            parts => parts.iter().flat_map(Self::leaves).collect(),
        }
    }

    /// The same whatever the dialect of a comparison, the order of its parts and the layout of its CESQL.
    pub(crate) fn hash(&self) -> u64 {
        let hasher = FxBuildHasher;
        match &self.test {
            Test::Compare(it) => hasher.hash_one((it.attribute, it.operator as u8, it.value)),
            Test::IsSet(attribute) => hasher.hash_one(("set", attribute)),
            Test::All(_) => hasher.hash_one(("all", self.operands())),
            Test::Any(_) => hasher.hash_one(("any", self.operands())),
            Test::Not(inner) => hasher.hash_one(("not", inner.hash())),
            Test::Cesql(_, expression) => hasher.hash_one(("cesql", format!("{expression:?}"))),
            Test::Neutral => 0,
            Test::Unread(text) => hasher.hash_one(("unread", text)),
        }
    }

    /// The hashes of its parts, with an `all` in an `all` or an `any` in an `any` taken apart.
    fn operands(&self) -> BTreeSet<u64> {
        let of_part = |part: &Self| match (&self.test, &part.test) {
            (Test::All(_), Test::All(_)) | (Test::Any(_), Test::Any(_)) => part.operands(),
            _ => BTreeSet::from([part.hash()]),
        };
        self.parts().iter().flat_map(of_part).collect()
    }

    /// Its CESQL that parses, each with its field.
    pub(crate) fn expressions(&self) -> Vec<(&FieldPath, &Expression)> {
        let leaves = self.leaves().into_iter();
        leaves
            .filter_map(|leaf| match &leaf.test {
                Test::Cesql(_, expression) => Some((&leaf.path, expression)),
                _ => None,
            })
            .collect()
    }

    /// Each `type` that it asks for exactly, with its field. Those under a `not` are not wanted.
    pub(crate) fn wanted_types(&self) -> Vec<(&FieldPath, &'a str)> {
        match &self.test {
            Test::Compare(it) if it.attribute == "type" && it.operator == Operator::Exact => {
                vec![(&self.path, it.value)]
            }
            Test::All(parts) | Test::Any(parts) => {
                parts.iter().flat_map(Self::wanted_types).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl fmt::Display for Filter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operand = |part: &Self| match part.test {
            Test::All(_) | Test::Any(_) | Test::Cesql(..) | Test::Unread(_) => format!("({part})"),
            _ => part.to_string(),
        };
        let operands = || self.parts().iter().map(operand).collect::<Vec<_>>();
        match &self.test {
            Test::Compare(it) => {
                let operator = match it.operator {
                    Operator::Exact => "=",
                    Operator::Prefix => "starts with",
                    Operator::Suffix => "ends with",
                };
                write!(f, "{} {operator} {}", it.attribute, it.value)
            }
            Test::IsSet(attribute) => write!(f, "{attribute} is set"),
            Test::All(parts) if !parts.is_empty() => f.write_str(&operands().join(" and ")),
            Test::All(_) | Test::Neutral => f.write_str("anything"),
            Test::Any(_) => f.write_str(&operands().join(" or ")),
            Test::Not(inner) => write!(f, "not ({inner})"),
            Test::Cesql(text, _) | Test::Unread(text) => {
                let lines: Vec<&str> = text.trim().lines().map(str::trim).collect();
                f.write_str(&lines.join(" "))
            }
        }
    }
}
