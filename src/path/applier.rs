//! The expressions that `kpt live apply` takes inside `[?(…)]` and `[(…)]`.

use super::query::{Query, Step, closing_bracket, unquoted};
use crate::wording::clip;

/// Longer ones first.
const OPERATORS: &[&str] = &[
    "**", "<<", ">>", "&^", "==", "!=", "<=", ">=", "=~", "&&", "||", "*", "/", "%", "&", "+", "-",
    "|", "^", "<", ">",
];
const CONSTANTS: &[&str] = &["true", "false", "null", "e", "pi"];
/// RFC 9535 has these, and the applier does not.
pub(super) const RFC_FUNCTIONS: &[&str] = &["match", "search", "count", "value"];

impl Query {
    /// Says why the applier could not evaluate this query.
    pub(crate) fn check_for_applier(&self) -> Result<(), String> {
        self.0.iter().try_for_each(|step| match step {
            Step::Filter(expression) | Step::Script(expression) => check(expression),
            _ => Ok(()),
        })
    }
}

/// Operands and operators must take turns. Parentheses are known to pair up.
fn check(expression: &str) -> Result<(), String> {
    let mut rest = expression;
    loop {
        rest = after_operand(rest.trim_start_matches([' ', '(']))?.trim_start_matches([' ', ')']);
        if rest.is_empty() {
            return Ok(());
        }
        let operator = OPERATORS
            .iter()
            .find_map(|operator| rest.strip_prefix(operator));
        rest = operator.ok_or_else(|| {
            format!(
                "an operator such as `==` or `&&` must come before `{}`",
                clip(rest)
            )
        })?;
    }
}

fn after_operand(text: &str) -> Result<&str, String> {
    let mut text = text;
    loop {
        let word = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '.');
        let (name, rest) = text.split_at(text.len() - word.len());
        match text.chars().next() {
            Some('@' | '$') => return after_path(&text[1..]),
            Some('\'' | '"') => {
                return Ok(unquoted(text).next().map_or("", |(end, _)| &text[end..]));
            }
            Some('-') if text[1..].starts_with(|c: char| c.is_ascii_digit()) => text = &text[1..],
            _ if name.parse::<f64>().is_ok() || CONSTANTS.contains(&name) => return Ok(rest),
            _ if RFC_FUNCTIONS.contains(&name) => {
                return Err(format!(
                    "it has no function `{name}`; compare with `==` or `=~`"
                ));
            }
            _ if !name.is_empty() && rest.starts_with('(') => {
                text = rest.trim_start_matches([' ', '('])
            }
            _ => {
                let advice = "write `@.field`, `@['dash-key']`, a number or a quoted string";
                return Err(format!(
                    "`{}` does not start with an operand; {advice}",
                    clip(text)
                ));
            }
        }
    }
}

fn after_path(text: &str) -> Result<&str, String> {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "._*".contains(c));
        if !rest.starts_with('[') {
            return Ok(rest);
        }
        rest = &rest[closing_bracket(rest)? + 1..];
    }
}
