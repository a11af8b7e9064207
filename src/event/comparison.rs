//! A test of one attribute against a text, and the cases that such tests tell apart.

use std::collections::BTreeSet;

use super::attributes::{ALWAYS_SET, Attribute};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Exact,
    Prefix,
    Suffix,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Comparison<'a> {
    pub(super) attribute: &'a str,
    pub(super) operator: Operator,
    pub(super) value: &'a str,
}

impl Operator {
    pub(super) fn of<'a>(self, attribute: &'a str, value: &'a str) -> Comparison<'a> {
        Comparison {
            attribute,
            operator: self,
            value,
        }
    }
}

impl Comparison<'_> {
    /// There is no answer if it depends on what is not known of the attribute.
    pub(super) fn holds_for(&self, attribute: &Attribute) -> Option<bool> {
        Some(match (attribute, self.operator) {
            (Attribute::Is(text), Operator::Exact) => text == self.value,
            (Attribute::Is(text) | Attribute::Other { prefix: text, .. }, Operator::Prefix) => {
                text.starts_with(self.value)
            }
            (Attribute::Is(text) | Attribute::Other { suffix: text, .. }, Operator::Suffix) => {
                text.ends_with(self.value)
            }
            (Attribute::Absent | Attribute::Other { .. }, _) => false,
            (Attribute::OneOf(_) | Attribute::Present | Attribute::Unknown, _) => return None,
        })
    }
}

/// Cases that cover all that the attribute may be. Each decides every one of `comparisons`, which
/// are those of this attribute.
pub(super) fn cases<'c>(
    name: &str,
    attribute: &Attribute,
    comparisons: &[Comparison<'c>],
) -> Box<dyn Iterator<Item = Attribute> + 'c> {
    let absent = match attribute {
        Attribute::OneOf(texts) => return Box::new(texts.clone().into_iter().map(Attribute::Is)),
        Attribute::Unknown => Some(Attribute::Absent),
        Attribute::Present => None,
        _ => return Box::new([attribute.clone()].into_iter()),
    };
    let texts = |operator: Operator| -> BTreeSet<&'c str> {
        let named = comparisons.iter().filter(|it| it.operator == operator);
        named.map(|it| it.value).chain([""]).collect()
    };
    let mut values = texts(Operator::Exact);
    if ALWAYS_SET.contains(&name) {
        values.remove("");
    }
    let suffixes = texts(Operator::Suffix);
    let others = texts(Operator::Prefix).into_iter().flat_map(move |prefix| {
        let other = move |suffix: &str| Attribute::Other {
            prefix: prefix.to_owned(),
            suffix: suffix.to_owned(),
        };
        suffixes.clone().into_iter().map(other)
    });
    let values = values.into_iter().map(|it| Attribute::Is(it.to_owned()));
    Box::new(absent.into_iter().chain(others).chain(values))
}
