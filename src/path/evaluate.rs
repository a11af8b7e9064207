//! Evaluates a filter as `kpt live apply` does.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

use serde_json::Value as Json;

use super::applier::Expression;
use crate::wording::clip;

/// Why a query has no list of matches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum SelectError {
    /// The applier fails on this data.
    Fails(String),
    /// We cannot tell what it would find.
    Unknown(String),
}

impl fmt::Display for SelectError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Fails(why) | Self::Unknown(why)) = self;
        f.write_str(why)
    }
}

/// The releases of ajson in use differ, mostly in what an absent field is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Release {
    /// 0.9.0, in which an absent field is null.
    Older,
    /// 0.9.6, in which every comparison with an absent field is false.
    Newer,
}

/// It is `None` for an absent field.
type Operand<'j> = Option<Cow<'j, Json>>;

impl Expression {
    /// Whether the filter keeps `candidate`.
    pub(super) fn holds_for(&self, candidate: &Json) -> Result<bool, SelectError> {
        let [older, newer] = [Release::Older, Release::Newer]
            .map(|release| Ok(is_true(&self.evaluate(candidate, release)?)));
        if older == newer {
            return newer;
        }
        let why = "releases of kpt disagree on this filter; test that a field is there first, \
            as in `@.a && @.a != 'x'`";
        Err(SelectError::Unknown(why.to_owned()))
    }

    fn evaluate<'j>(&'j self, at: &'j Json, release: Release) -> Result<Operand<'j>, SelectError> {
        let computed = match self {
            Self::Literal(value) => return Ok(Some(Cow::Borrowed(value))),
            Self::Field(keys) if release == Release::Newer => return Ok(field(at, keys)),
            Self::Field(keys) => return Ok(Some(field(at, keys).unwrap_or_default())),
            Self::Call(name, argument) => call(name, &argument.evaluate(at, release)?, release)?,
            Self::Binary(left, operator, right) => {
                let (left, right) = (left.evaluate(at, release)?, right.evaluate(at, release)?);
                binary(&left, operator, &right)?
            }
            Self::Matches(subject, regex) => match subject.evaluate(at, release)?.as_deref() {
                Some(Json::String(text)) => regex.is_match(text).into(),
                _ => return Err(wrong_type("=~")),
            },
            Self::Opaque(text) => return Err(not_offline(text)),
        };
        Ok(Some(Cow::Owned(computed)))
    }
}

fn not_offline(what: &str) -> SelectError {
    SelectError::Unknown(format!("only kpt can evaluate `{}`", clip(what)))
}

fn wrong_type(operator: &str) -> SelectError {
    SelectError::Fails(format!(
        "`{operator}` meets a field that is absent or of the wrong type"
    ))
}

fn field<'j>(value: &'j Json, keys: &[String]) -> Operand<'j> {
    let Some((key, rest)) = keys.split_first() else {
        return Some(Cow::Borrowed(value));
    };
    let Json::Array(items) = value else {
        return field(value.get(key)?, rest);
    };
    if key == "length" && rest.is_empty() {
        return Some(Cow::Owned(items.len().into()));
    }
    let index: isize = key.parse().ok()?;
    let start = if index < 0 { items.len() } else { 0 };
    field(items.get(start.checked_add_signed(index)?)?, rest)
}

fn is_true(operand: &Operand<'_>) -> bool {
    match operand.as_deref() {
        None | Some(Json::Null) => false,
        Some(Json::Bool(value)) => *value,
        Some(Json::Number(number)) => number.as_f64() != Some(0.0),
        Some(Json::String(text)) => !text.is_empty(),
        Some(Json::Array(items)) => !items.is_empty(),
        Some(Json::Object(map)) => !map.is_empty(),
    }
}

fn call(name: &str, argument: &Operand<'_>, release: Release) -> Result<Json, SelectError> {
    Ok(match (name, argument.as_deref()) {
        ("not", _) => Json::Bool(!is_true(argument)),
        ("length", None) => 0.into(),
        ("length", Some(Json::String(text))) => text.len().into(),
        ("length", Some(Json::Array(items))) => items.len().into(),
        ("length", Some(Json::Object(map))) if release == Release::Older => map.len().into(),
        ("length", Some(_)) => 1.into(),
        ("first", Some(Json::Array(items))) => items.first().cloned().into(),
        ("last", Some(Json::Array(items))) => items.last().cloned().into(),
        ("first" | "last", _) => Json::Null,
        _ => return Err(not_offline(name)),
    })
}

fn binary(left: &Operand<'_>, operator: &str, right: &Operand<'_>) -> Result<Json, SelectError> {
    let both = left.as_deref().zip(right.as_deref());
    let ordered = |accepts: fn(Ordering) -> bool| match both {
        Some((left, right)) => Ok(order(left, operator, right)?.is_some_and(accepts)),
        None => Ok(false),
    };
    Ok(Json::Bool(match operator {
        "&&" => is_true(left) && is_true(right),
        "||" => is_true(left) || is_true(right),
        "==" => both.is_some_and(|(left, right)| is_equal(left, right)),
        "!=" => both.is_some_and(|(left, right)| !is_equal(left, right)),
        "<" => ordered(Ordering::is_lt)?,
        "<=" => ordered(Ordering::is_le)?,
        ">" => ordered(Ordering::is_gt)?,
        ">=" => ordered(Ordering::is_ge)?,
        "+" | "-" | "*" | "/" => {
            let result = both.and_then(|(left, right)| arithmetic(left, operator, right));
            return result.ok_or_else(|| wrong_type(operator));
        }
        _ => return Err(not_offline(operator)),
    }))
}

/// Every number is a float, so `1` equals `1.0`.
fn is_equal(left: &Json, right: &Json) -> bool {
    match (left, right) {
        (Json::Number(a), Json::Number(b)) => a.as_f64() == b.as_f64(),
        _ => left == right,
    }
}

/// Values of different types have no order, and that is no error.
fn order(left: &Json, operator: &str, right: &Json) -> Result<Option<Ordering>, SelectError> {
    match (left, right) {
        (Json::Number(a), Json::Number(b)) => Ok(a.as_f64().partial_cmp(&b.as_f64())),
        (Json::String(a), Json::String(b)) => Ok(Some(a.cmp(b))),
        _ if std::mem::discriminant(left) == std::mem::discriminant(right) => {
            Err(wrong_type(operator))
        }
        _ => Ok(None),
    }
}

fn arithmetic(left: &Json, operator: &str, right: &Json) -> Option<Json> {
    if let (Json::String(a), "+", Json::String(b)) = (left, operator, right) {
        return Some(format!("{a}{b}").into());
    }
    let (a, b) = (left.as_f64()?, right.as_f64()?);
    match operator {
        "+" => Some((a + b).into()),
        "-" => Some((a - b).into()),
        "*" => Some((a * b).into()),
        _ if b == 0.0 => None,
        _ => Some((a / b).into()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn holds(filter: &str) -> Result<bool, SelectError> {
        let candidate = json!({"off": false, "none": "", "n": 2, "s": "ab", "l": [1, 5]});
        Expression::parse(filter).unwrap().holds_for(&candidate)
    }

    #[test]
    fn a_filter_tests_truth_and_not_presence() {
        for filter in [
            "@.n",
            "not(@.off)",
            "@.n == 2.0 && @.s > 'aa'",
            "@.off && @.off || @.l",
            "1 + @.n * 3 == 7",
            "@.l.length == length(@.s) && @.l[-1] == last(@.l)",
            "@['s'] + \"c\" =~ '^a.c$'",
        ] {
            assert_eq!(holds(filter), Ok(true), "{filter}");
        }
        for filter in [
            "@.off",
            "@.none",
            "@.absent",
            "@.n - 2",
            "@.n == '2'",
            "@.s < 1",
            "@.absent && @.absent != 'x'",
        ] {
            assert_eq!(holds(filter), Ok(false), "{filter}");
        }
    }

    #[test]
    fn no_answer_is_guessed() {
        for filter in ["@.absent != 'x'", "@.absent == null", "sin(@.n)", "$.n"] {
            assert!(
                matches!(holds(filter), Err(SelectError::Unknown(_))),
                "{filter}"
            );
        }
        for filter in ["@.absent =~ 'a'", "@.off < true", "@.s - 1", "1 / 0"] {
            assert!(
                matches!(holds(filter), Err(SelectError::Fails(_))),
                "{filter}"
            );
        }
    }
}
