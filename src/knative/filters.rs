//! A Trigger's `filter` and `filters`, read as a channel-based Broker reads them.

use std::fmt;

use super::kinds::TRIGGER;
use crate::object::Object;
use crate::path::FieldPath;
use crate::yaml::Node;

/// The dialects that compare attributes, each with how it is shown.
pub(crate) const COMPARISONS: [(&str, &str); 3] = [
    ("exact", "="),
    ("prefix", "starts with"),
    ("suffix", "ends with"),
];
/// The keys of an entry of `filters`.
pub(crate) const DIALECTS: [&str; 7] = ["exact", "prefix", "suffix", "all", "any", "not", "cesql"];
/// Every event has these, so to ask for any value of one is to ask nothing.
pub(crate) const ALWAYS_SET: [&str; 4] = ["id", "source", "specversion", "type"];

/// What an event must meet.
pub(crate) enum Filter<'a> {
    Compare(Comparison<'a>),
    IsSet(&'a str),
    All(Vec<Filter<'a>>),
    Any(Vec<Filter<'a>>),
    Not(Box<Filter<'a>>),
    /// CESQL, or a placeholder.
    Unparsed(&'a str),
}

pub(crate) struct Comparison<'a> {
    pub(crate) attribute: &'a str,
    pub(crate) operator: &'static str,
    pub(crate) value: &'a str,
    pub(crate) path: FieldPath,
}

/// The filter that is in force. There is none if every event passes.
pub(crate) fn of<'a>(trigger: &Object<'a>) -> Option<Filter<'a>> {
    let spec = trigger
        .node
        .get("spec")
        .filter(|_| trigger.kind == TRIGGER)?;
    let unfilled = |node: Node<'a>| node.as_str().map(Filter::Unparsed);
    if let Some(filters) = spec.get("filters") {
        if filters.items().next().is_some() {
            let path = FieldPath::of(&["spec", "filters"]);
            return joined(entries(filters, &path), Filter::All);
        }
        if filters.as_str().is_some() {
            return unfilled(filters);
        }
    }
    let filter = spec.get("filter")?;
    let Some(attributes) = filter.get("attributes") else {
        return unfilled(filter);
    };
    let path = FieldPath::of(&["spec", "filter", "attributes"]);
    let mut parts = Vec::new();
    for comparison in comparisons(attributes, "=", &path) {
        if !comparison.value.is_empty() {
            parts.push(Filter::Compare(comparison));
        } else if !ALWAYS_SET.contains(&comparison.attribute) {
            parts.push(Filter::IsSet(comparison.attribute));
        }
    }
    joined(parts, Filter::All).or_else(|| unfilled(attributes))
}

/// The dialect that a key of an entry names. Go decodes keys in any letter case.
pub(crate) fn dialect(key: &str) -> Option<&'static str> {
    DIALECTS.into_iter().find(|it| it.eq_ignore_ascii_case(key))
}

fn entries<'a>(list: Node<'a>, path: &FieldPath) -> Vec<Filter<'a>> {
    let items = list.items().enumerate();
    items
        .filter_map(|(number, item)| entry(item, &path.index(number)))
        .collect()
}

/// There is none for an entry that Knative skips.
fn entry<'a>(node: Node<'a>, path: &FieldPath) -> Option<Filter<'a>> {
    if let Some(text) = node.as_str() {
        return Some(Filter::Unparsed(text));
    }
    let mut keys = node.entries().into_iter();
    keys.find_map(|(key, value)| in_dialect(dialect(key)?, value, &path.named(key)))
}

fn in_dialect<'a>(dialect: &str, value: Node<'a>, path: &FieldPath) -> Option<Filter<'a>> {
    if let Some(text) = value.as_str() {
        return (!text.is_empty()).then_some(Filter::Unparsed(text));
    }
    match dialect {
        "all" => joined(entries(value, path), Filter::All),
        "any" => joined(entries(value, path), Filter::Any),
        "not" => Some(Filter::Not(Box::new(entry(value, path)?))),
        _ => {
            let (_, operator) = COMPARISONS.iter().find(|(name, _)| *name == dialect)?;
            let all = comparisons(value, operator, path);
            if all.iter().any(|comparison| comparison.value.is_empty()) {
                return None;
            }
            joined(all.into_iter().map(Filter::Compare).collect(), Filter::All)
        }
    }
}

fn comparisons<'a>(map: Node<'a>, operator: &'static str, path: &FieldPath) -> Vec<Comparison<'a>> {
    let comparison = |(attribute, value): (&'a str, Node<'a>)| Comparison {
        attribute,
        operator,
        value: value.as_str().unwrap_or_default(),
        path: path.named(attribute),
    };
    map.entries().into_iter().map(comparison).collect()
}

fn joined<'a>(
    mut parts: Vec<Filter<'a>>,
    join: fn(Vec<Filter<'a>>) -> Filter<'a>,
) -> Option<Filter<'a>> {
    if parts.len() > 1 {
        Some(join(parts))
    } else {
        parts.pop()
    }
}

impl<'a> Filter<'a> {
    /// The comparisons that ask for exactly one `type`. Those under a `not` ask for none.
    pub(crate) fn wanted_types(&self) -> Vec<&Comparison<'a>> {
        match self {
            Self::Compare(it) if it.attribute == "type" && it.operator == "=" => vec![it],
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().flat_map(Self::wanted_types).collect()
            }
            _ => Vec::new(),
        }
    }

    fn as_operand(&self) -> String {
        match self {
            Self::All(_) | Self::Any(_) | Self::Unparsed(_) => format!("({self})"),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Filter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operands = |parts: &[Self]| parts.iter().map(Self::as_operand).collect::<Vec<_>>();
        match self {
            Self::Compare(it) => write!(f, "{} {} {}", it.attribute, it.operator, it.value),
            Self::IsSet(attribute) => write!(f, "{attribute} is set"),
            Self::All(parts) => f.write_str(&operands(parts).join(" and ")),
            Self::Any(parts) => f.write_str(&operands(parts).join(" or ")),
            Self::Not(inner) => write!(f, "not ({inner})"),
            Self::Unparsed(text) => f.write_str(text.trim()),
        }
    }
}
