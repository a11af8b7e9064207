//! The tree of a CESQL expression.

use super::functions;
use super::like;
use super::value::{Type, Value};
use crate::event::comparison::{Comparison, Operator};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Logic {
    And,
    Or,
    Xor,
}

/// `!=`, `NOT LIKE` and `NOT IN` are the `NOT` of their opposites.
#[derive(Debug, Clone)]
pub(crate) enum Expression {
    Literal(Value),
    /// Its name is in lower case.
    Attribute(String),
    Exists(String),
    /// A function, by its name in upper case, or an operator that works like one.
    Call(String, Vec<Expression>),
    Equal(Box<[Expression; 2]>),
    Logic(Logic, Box<[Expression; 2]>),
    Like(Box<Expression>, String),
    In(Box<Expression>, Vec<Expression>),
    Parentheses(Box<Expression>),
}

impl Expression {
    /// It and all that is in it, from left to right.
    pub(super) fn walk(&self) -> Vec<&Self> {
        let (mut found, mut waiting) = (Vec::new(), vec![self]);
        while let Some(next) = waiting.pop() {
            found.push(next);
            match next {
                Self::Literal(_) | Self::Attribute(_) | Self::Exists(_) => {}
                Self::Call(_, arguments) => waiting.extend(arguments.iter().rev()),
                Self::Equal(sides) | Self::Logic(_, sides) => waiting.extend(sides.iter().rev()),
                Self::Like(inner, _) | Self::Parentheses(inner) => waiting.push(inner),
                Self::In(left, set) => waiting.extend(set.iter().rev().chain([&**left])),
            }
        }
        found
    }

    /// There is none for a call of a function that does not exist.
    pub(super) fn value_type(&self) -> Option<Type> {
        match self {
            Self::Literal(value) => Some(value.value_type()),
            Self::Attribute(_) => Some(Type::Text),
            Self::Call(name, arguments) => Some(functions::find(name, arguments.len())?.returns),
            Self::Parentheses(inner) => inner.value_type(),
            _ => Some(Type::Boolean),
        }
    }

    /// The attributes that it reads.
    pub(in crate::event) fn attributes(&self) -> Vec<&str> {
        let parts = self.walk().into_iter();
        parts
            .filter_map(|part| match part {
                Self::Attribute(name) | Self::Exists(name) => Some(name.as_str()),
                _ => None,
            })
            .collect()
    }

    pub(in crate::event) fn all_comparisons(&self) -> Vec<Comparison<'_>> {
        let parts = self.walk().into_iter();
        parts.filter_map(Self::as_comparisons).flatten().collect()
    }

    /// If it only compares one attribute with texts: the comparisons, of which one must hold.
    pub(super) fn as_comparisons(&self) -> Option<Vec<Comparison<'_>>> {
        let (subject, tests) = match self {
            Self::Equal(sides) => match &**sides {
                [subject @ Self::Attribute(_), text] | [text, subject] => {
                    (subject, vec![text.as_exact()?])
                }
            },
            Self::In(subject, set) => (
                &**subject,
                set.iter().map(Self::as_exact).collect::<Option<_>>()?,
            ),
            Self::Like(subject, pattern) => (&**subject, vec![like::as_comparison(pattern)?]),
            _ => return None,
        };
        let Self::Attribute(attribute) = subject else {
            return None;
        };
        Some(Vec::from_iter(
            tests.iter().map(|it| it.0.of(attribute, it.1)),
        ))
    }

    fn as_exact(&self) -> Option<(Operator, &str)> {
        match self {
            Self::Literal(Value::Text(text)) => Some((Operator::Exact, text)),
            _ => None,
        }
    }
}
