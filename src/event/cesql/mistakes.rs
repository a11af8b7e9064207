//! CESQL that the cluster refuses, that fails whenever it is run, or that is rarely meant.

use super::functions::{self, FUNCTIONS};
use super::parse::{Unparsed, parse};
use super::syntax::{Expression, Logic};
use super::value::{Type, Value};
use crate::diagnostic::{Code, Diagnostic};
use crate::event::attributes::STANDARD;
use crate::wording::{clip, is_typo};

/// What people write for a `LIKE`, in upper case and with no underscore, and the pattern for it.
const LIKE_PATTERNS: [(&str, &str); 6] = [
    ("STARTSWITH", "TEXT%"),
    ("PREFIX", "TEXT%"),
    ("ENDSWITH", "%TEXT"),
    ("SUFFIX", "%TEXT"),
    ("CONTAINS", "%TEXT%"),
    ("MATCHES", "TEXT%"),
];

/// Why the text does not parse, or else its first mistake of each kind.
pub(crate) fn find(text: &str) -> Vec<Diagnostic> {
    let expression = match parse(text) {
        Ok(expression) => expression,
        Err(Unparsed::Placeholder) => return Vec::new(),
        Err(Unparsed::Invalid { problem, help }) => {
            let message = format!("this CESQL does not parse, so Knative refuses it: {problem}");
            return vec![Diagnostic::new(Code::InvalidFilter, message, help)];
        }
        Err(Unparsed::TooLarge) => {
            let help = "split it into several entries, or list values with `IN`";
            return Vec::from_iter(doubt("this CESQL is too large to be checked", help));
        }
    };
    let parts = expression.walk();
    let first =
        |find: &dyn Fn(&Expression) -> Option<Diagnostic>| parts.iter().find_map(|it| find(it));
    let found = [
        first(&unknown_function),
        first(&misplaced_not),
        first(&mixed_logic),
        first(&star_in_pattern),
        first(&unquoted_word),
        first(&|part| dashed_name(part, text)),
    ];
    found.into_iter().flatten().collect()
}

/// With `may_cast`, a number counts as a boolean, and so does an extension, which may well hold `true`.
pub(crate) fn gives_no_boolean(expression: &Expression, may_cast: bool) -> bool {
    let is_standard = |name: &&str| STANDARD.contains(name);
    match expression.value_type() {
        None | Some(Type::Boolean) => false,
        Some(Type::Integer) => !may_cast,
        Some(Type::Text) => !may_cast || expression.attributes().iter().all(is_standard),
    }
}

fn failure(message: impl Into<String>, help: impl Into<String>) -> Option<Diagnostic> {
    Some(Diagnostic::new(Code::FilterNeverMatches, message, help))
}

/// For what works, and is only rarely meant.
fn doubt(message: impl Into<String>, help: &str) -> Option<Diagnostic> {
    Some(Diagnostic::new(Code::DoubtfulFilter, message, help))
}

fn unknown_function(part: &Expression) -> Option<Diagnostic> {
    let Expression::Call(name, arguments) = part else {
        return None;
    };
    if functions::find(name, arguments.len()).is_some() {
        return None;
    }
    if let Some(function) = FUNCTIONS.iter().find(|it| it.name == name) {
        let counts = match (*function.counts.start(), *function.counts.end()) {
            (least, usize::MAX) => format!("{least} or more"),
            (least, most) if least < most => format!("{least} or {most}"),
            (count, _) => count.to_string(),
        };
        let message =
            format!("`{name}` has the wrong number of arguments, so the CESQL fails there");
        return failure(message, format!("give it {counts}"));
    }
    let like = LIKE_PATTERNS
        .iter()
        .find(|(it, _)| *it == name.replace('_', ""));
    let help = match (like, FUNCTIONS.iter().find(|it| is_typo(name, it.name))) {
        (Some((_, pattern)), _) => format!("write `NAME LIKE '{pattern}'`"),
        (_, Some(near)) => format!("did you mean `{}`?", near.name),
        _ => "use one that it has, such as `LOWER`, `LENGTH`, `SUBSTRING` or `INT`".to_owned(),
    };
    failure(
        format!("CESQL has no function `{}`, so it fails there", clip(name)),
        help,
    )
}

/// `NOT a = b` is `(NOT a) = b`, which comes to the same only if both are booleans.
fn misplaced_not(part: &Expression) -> Option<Diagnostic> {
    let is_no_boolean = |it: &Expression| match it {
        Expression::Literal(Value::Text(text)) => text.to_lowercase().parse::<bool>().is_err(),
        Expression::Literal(Value::Integer(number)) => !(0..=1).contains(number),
        _ => false,
    };
    let left = match part {
        Expression::Equal(sides) if is_no_boolean(&sides[1]) => &sides[0],
        Expression::In(left, set) if set.iter().any(is_no_boolean) => left,
        Expression::Like(left, _) => left,
        Expression::Call(name, sides) if name.starts_with(['<', '>']) => sides.first()?,
        _ => return None,
    };
    let Expression::Call(name, operand) = left else {
        return None;
    };
    if name != "NOT" || operand.first()?.value_type() == Some(Type::Boolean) {
        return None;
    }
    let message =
        "in CESQL, `NOT` takes only the value after it and not the whole test, so this test fails";
    failure(
        message,
        "put the test in parentheses, as in `NOT (type = 'a')`",
    )
}

fn mixed_logic(part: &Expression) -> Option<Diagnostic> {
    let Expression::Logic(Logic::And, sides) = part else {
        return None;
    };
    let Expression::Logic(Logic::Or, _) = sides[1] else {
        return None;
    };
    let message = "in CESQL, `a AND b OR c` means `a AND (b OR c)`, unlike in SQL";
    doubt(message, "add parentheses that say which you mean")
}

fn star_in_pattern(part: &Expression) -> Option<Diagnostic> {
    match part {
        Expression::Like(_, pattern) if pattern.contains('*') => doubt(
            format!(
                "in the pattern `{}`, a `*` matches only a star",
                clip(pattern)
            ),
            "write `%` for any text",
        ),
        _ => None,
    }
}

fn unquoted_word(part: &Expression) -> Option<Diagnostic> {
    let (subject, values) = match part {
        Expression::Equal(sides) => (&sides[0], &sides[1..]),
        Expression::In(subject, set) => (&**subject, &set[..]),
        _ => return None,
    };
    let word = values.iter().find_map(|value| match (subject, value) {
        (Expression::Attribute(_), Expression::Attribute(word))
            if !STANDARD.contains(&word.as_str()) =>
        {
            Some(clip(word))
        }
        _ => None,
    })?;
    doubt(
        format!("`{word}` has no quotes, so CESQL reads it as the name of an attribute"),
        "if it is a value, put it in single quotes",
    )
}

fn dashed_name(part: &Expression, text: &str) -> Option<Diagnostic> {
    let Expression::Call(operator, sides) = part else {
        return None;
    };
    let ("-", [Expression::Attribute(first), Expression::Attribute(second)]) =
        (operator.as_str(), &sides[..])
    else {
        return None;
    };
    let name =
        Some(format!("{first}-{second}")).filter(|it| text.to_ascii_lowercase().contains(it))?;
    doubt(
        format!("CESQL reads `{}` as a subtraction", clip(&name)),
        "put a value in single quotes; an attribute's name has only letters and digits",
    )
}
