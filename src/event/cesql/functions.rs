//! The functions of CESQL, and the operators that work like them.

use std::ops::RangeInclusive;

use super::value::{Type, Value};

pub(super) struct Function {
    pub(super) name: &'static str,
    pub(super) counts: RangeInclusive<usize>,
    /// What each argument is cast to. The last holds for all that follow.
    takes: &'static [Type],
    pub(super) returns: Type,
    /// It gives nothing for an error. There is none if only the cluster can run it.
    pub(super) run: Option<Run>,
}

type Run = fn(&[Value]) -> Option<Value>;

const fn row(
    name: &'static str,
    counts: RangeInclusive<usize>,
    takes: &'static [Type],
    returns: Type,
    run: Run,
) -> Function {
    Function {
        name,
        counts,
        takes,
        returns,
        run: Some(run),
    }
}

#[rustfmt::skip]
pub(super) static FUNCTIONS: &[Function] = {
    use Type::{Boolean, Integer, Text};
    &[
        row("NOT", 1..=1, &[Boolean], Boolean, |it| Some(Value::Boolean(!it[0].boolean()?))),
        row("-", 1..=1, &[Integer], Integer, |it| Some(Value::Integer(it[0].integer()?.wrapping_neg()))),
        row("+", 2..=2, &[Integer], Integer, |it| calculate(it, |a, b| Some(a.wrapping_add(b)))),
        row("-", 2..=2, &[Integer], Integer, |it| calculate(it, |a, b| Some(a.wrapping_sub(b)))),
        row("*", 2..=2, &[Integer], Integer, |it| calculate(it, |a, b| Some(a.wrapping_mul(b)))),
        row("/", 2..=2, &[Integer], Integer, |it| calculate(it, |a, b| (b != 0).then(|| a.wrapping_div(b)))),
        row("%", 2..=2, &[Integer], Integer, |it| calculate(it, |a, b| (b != 0).then(|| a.wrapping_rem(b)))),
        row("<", 2..=2, &[Integer], Boolean, |it| order(it, i32::lt)),
        row("<=", 2..=2, &[Integer], Boolean, |it| order(it, i32::le)),
        row(">", 2..=2, &[Integer], Boolean, |it| order(it, i32::gt)),
        row(">=", 2..=2, &[Integer], Boolean, |it| order(it, i32::ge)),
        row("LOWER", 1..=1, &[Text], Text, |it| Some(Value::Text(it[0].text().to_lowercase()))),
        row("UPPER", 1..=1, &[Text], Text, |it| Some(Value::Text(it[0].text().to_uppercase()))),
        row("TRIM", 1..=1, &[Text], Text, |it| Some(Value::Text(it[0].text().trim().to_owned()))),
        row("LENGTH", 1..=1, &[Text], Integer, |it| it[0].text().len().try_into().ok().map(Value::Integer)),
        row("CONCAT", 0..=usize::MAX, &[Text], Text, |it| Some(join(it, ""))),
        row("CONCAT_WS", 1..=usize::MAX, &[Text], Text, |it| Some(join(&it[1..], &it[0].text()))),
        row("LEFT", 2..=2, &[Text, Integer], Text, |it| cut(&it[0].text(), 0, it.get(1))),
        row("RIGHT", 2..=2, &[Text, Integer], Text, right),
        row("SUBSTRING", 2..=3, &[Text, Integer], Text, substring),
        row("ABS", 1..=1, &[Integer], Integer, |it| it[0].integer()?.checked_abs().map(Value::Integer)),
        row("INT", 1..=1, &[Integer], Integer, |it| it.first().cloned()),
        row("BOOL", 1..=1, &[Boolean], Boolean, |it| it.first().cloned()),
        row("STRING", 1..=1, &[Text], Text, |it| it.first().cloned()),
        row("IS_INT", 1..=1, &[], Boolean, |it| Some(Value::Boolean(it[0].integer().is_some()))),
        row("IS_BOOL", 1..=1, &[], Boolean, |it| Some(Value::Boolean(it[0].boolean().is_some()))),
        // It comes with RequestReply, and reads a Secret.
        Function { name: "KN_VERIFY_CORRELATION_ID", counts: 6..=6, takes: &[Text, Text, Text, Text, Integer], returns: Boolean, run: None },
    ]
};

pub(super) fn find(name: &str, count: usize) -> Option<&'static Function> {
    FUNCTIONS
        .iter()
        .find(|it| it.name == name && it.counts.contains(&count))
}

impl Function {
    /// There is none if the argument is not cast.
    pub(super) fn parameter(&self, number: usize) -> Option<Type> {
        self.takes.get(number).or(self.takes.last()).copied()
    }

    /// Once its arguments are cast, only a number can be wrong.
    pub(super) fn may_fail(&self) -> bool {
        self.takes.contains(&Type::Integer)
    }
}

fn calculate(sides: &[Value], operator: fn(i32, i32) -> Option<i32>) -> Option<Value> {
    operator(sides[0].integer()?, sides[1].integer()?).map(Value::Integer)
}

fn order(sides: &[Value], holds: fn(&i32, &i32) -> bool) -> Option<Value> {
    Some(Value::Boolean(holds(
        &sides[0].integer()?,
        &sides[1].integer()?,
    )))
}

fn join(parts: &[Value], separator: &str) -> Value {
    let parts: Vec<String> = parts.iter().map(Value::text).collect();
    Value::Text(parts.join(separator))
}

fn count(value: &Value) -> Option<usize> {
    value.integer()?.try_into().ok()
}

fn cut(text: &str, start: usize, length: Option<&Value>) -> Option<Value> {
    let length = length.map_or(Some(usize::MAX), count)?;
    Some(Value::Text(text.chars().skip(start).take(length).collect()))
}

fn right(arguments: &[Value]) -> Option<Value> {
    let text = arguments[0].text();
    cut(
        &text,
        text.len().saturating_sub(count(&arguments[1])?),
        None,
    )
}

/// A position counts from 1, or back from -1.
fn substring(arguments: &[Value]) -> Option<Value> {
    let (text, position) = (arguments[0].text(), arguments[1].integer()?);
    let distance = usize::try_from(position.unsigned_abs()).ok()?;
    let from_end = text.len().checked_sub(distance)?;
    match position {
        0 => Some(Value::Text(String::new())),
        1.. => cut(&text, distance - 1, arguments.get(2)),
        _ => cut(&text, from_end, arguments.get(2)),
    }
}
