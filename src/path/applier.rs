//! The grammar of `kpt live apply`: which paths it takes, and the expressions in their filters.

use regex_lite::{Regex, RegexBuilder};
use serde_json::Value as Json;

use super::scan::{closing_bracket, parenthesised, quoted_key, split_unquoted};
use super::tokens::{self, SPACES};
use crate::limits::MAX_REGEX_BYTES;
use crate::wording::clip;

const FUNCTIONS: &str = "abs acos acosh asin asinh atan atanh avg b64decode b64encode b64encoden \
    cbrt ceil cos cosh erf erfc erfcinv erfinv exp exp2 expm1 factorial first floor gamma \
    is_array is_bool is_float is_int is_null is_numeric is_object is_string is_uint j0 j1 key \
    last length log log10 log1p log2 logb not parent pow10 rand randint root round roundtoeven \
    sin sinh size sqrt sum tan tanh trunc y0 y1";
const MATH_CONSTANTS: &str = "e ln10 ln2 log10e log2e phi pi sqrt2 sqrte sqrtphi sqrtpi";

#[derive(Debug)]
pub(super) enum Expression {
    Literal(Json),
    /// The keys and indices that follow `@`.
    Field(Vec<String>),
    Call(&'static str, Box<Self>),
    Binary(Box<Self>, &'static str, Box<Self>),
    /// `=~` with a pattern that is written out.
    Matches(Box<Self>, Regex),
    /// An operand that the applier takes and we do not evaluate.
    Opaque(String),
}

/// Says why the applier could not evaluate the path.
pub(super) fn check_path(path: &str) -> Result<(), String> {
    steps(path)?.into_iter().try_for_each(check_step)
}

/// The text of each step after the root, without its dot or brackets.
fn steps(path: &str) -> Result<Vec<&str>, String> {
    let mut rest = path.get(1..).unwrap_or_default();
    let mut steps = Vec::new();
    while !rest.is_empty() {
        if rest.starts_with('[') {
            let end = closing_bracket(rest)?;
            steps.push(&rest[1..end]);
            rest = &rest[end + 1..];
        } else if rest.starts_with("..") {
            steps.push("..");
            rest = &rest[1..];
        } else if let Some(after) = rest.strip_prefix('.') {
            let (name, after) = after.split_at(after.find(['.', '[']).unwrap_or(after.len()));
            if !name.is_empty() {
                steps.push(name);
            }
            rest = after;
        } else {
            return Err(format!("`.` or `[` must come before `{}`", clip(rest)));
        }
    }
    Ok(steps)
}

fn check_step(step: &str) -> Result<(), String> {
    if let Some(expression) = parenthesised(step.strip_prefix('?').unwrap_or(step)) {
        return Expression::parse(expression).map(drop);
    }
    let parts = split_unquoted(step, ':');
    if tokens::is_readable(step) && (parts.len() == 1 || is_slice(&parts)) {
        return Ok(());
    }
    let step = clip(step);
    Err(format!(
        "it takes `{step}` for a malformed expression; if that is a key, write `['{step}']`"
    ))
}

fn is_slice(parts: &[&str]) -> bool {
    let is_bound = |part: &&str| {
        let part = part.trim();
        part.is_empty() || part.parse::<i64>().is_ok() || parenthesised(part).is_some()
    };
    let stands_still = parts.get(2).is_some_and(|step| step.trim() == "0");
    parts.len() <= 4 && parts.iter().all(is_bound) && !stands_still
}

impl Expression {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let mut parser = ExpressionParser { rest: text };
        let expression = parser.expression(0)?;
        if !parser.rest.is_empty() {
            return Err(parser.lacks_operator());
        }
        Ok(expression)
    }

    fn binary(left: Self, operator: &'static str, right: Self) -> Self {
        if let ("=~", Self::Literal(Json::String(pattern))) = (operator, &right)
            && let Ok(regex) = RegexBuilder::new(pattern)
                .size_limit(MAX_REGEX_BYTES)
                .build()
        {
            return Self::Matches(Box::new(left), regex);
        }
        Self::Binary(Box::new(left), operator, Box::new(right))
    }

    fn path(text: &str) -> Result<Self, String> {
        let steps = steps(text)?;
        steps.iter().copied().try_for_each(check_step)?;
        let key = |step: &str| {
            let is_bare = step
                .chars()
                .all(|c| c.is_alphanumeric() || "_-".contains(c));
            if is_bare {
                Some(step.to_owned())
            } else {
                quoted_key(step)
            }
        };
        Ok(match steps.into_iter().map(key).collect() {
            Some(keys) if text.starts_with('@') => Self::Field(keys),
            _ => Self::Opaque(text.to_owned()),
        })
    }
}

struct ExpressionParser<'t> {
    rest: &'t str,
}

impl<'t> ExpressionParser<'t> {
    /// Moves on to `after`, and returns the text that was passed.
    fn advance(&mut self, after: &'t str) -> &'t str {
        let passed = &self.rest[..self.rest.len() - after.len()];
        self.rest = after;
        passed
    }

    /// Reads up to the first operator that binds less tightly than `least`.
    fn expression(&mut self, least: u8) -> Result<Expression, String> {
        let mut left = self.operand()?;
        loop {
            self.rest = self.rest.trim_start_matches(SPACES);
            let (operator, binding) = match tokens::operator(self.rest) {
                Some((operator, binding)) if binding >= least => (operator, binding),
                _ => return Ok(left),
            };
            self.rest = &self.rest[operator.len()..];
            // Only `**` groups from the right.
            let right = self.expression(binding + u8::from(operator != "**"))?;
            left = Expression::binary(left, operator, right);
        }
    }

    fn operand(&mut self) -> Result<Expression, String> {
        self.rest = self.rest.trim_start_matches(SPACES);
        let after = match self.rest.chars().next() {
            Some('(') => return self.group(),
            Some('A'..='Z' | 'a'..='z') => return self.named(),
            Some('@' | '$') => tokens::after_path(self.rest),
            Some('\'' | '"') => tokens::after_string(self.rest),
            _ => tokens::after_number(self.rest),
        };
        let text = self.advance(after.ok_or_else(|| self.lacks_operand())?);
        if text.starts_with(['@', '$']) {
            return Expression::path(text);
        }
        let literal = quoted_key(text)
            .map(Json::from)
            .or_else(|| text.parse().ok());
        Ok(literal.map_or_else(|| Expression::Opaque(text.to_owned()), Expression::Literal))
    }

    fn group(&mut self) -> Result<Expression, String> {
        self.rest = &self.rest[1..];
        let inner = self.expression(0)?;
        self.rest = self
            .rest
            .strip_prefix(')')
            .ok_or_else(|| self.lacks_operator())?;
        Ok(inner)
    }

    /// A call or a constant. Letter case does not matter.
    fn named(&mut self) -> Result<Expression, String> {
        let unknown = self.lacks_operand();
        let name = self.advance(self.rest.trim_start_matches(tokens::is_name_char));
        let name = name.to_ascii_lowercase();
        let among = |names: &'static str| names.split(' ').find(|known| *known == name);
        if self.rest.starts_with('(') {
            let function = among(FUNCTIONS).ok_or_else(|| {
                format!(
                    "it has no function `{}`; compare with `==` or `=~`",
                    clip(&name)
                )
            })?;
            return Ok(Expression::Call(function, Box::new(self.group()?)));
        }
        match name.as_str() {
            "true" => Ok(Expression::Literal(Json::Bool(true))),
            "false" => Ok(Expression::Literal(Json::Bool(false))),
            "null" => Ok(Expression::Literal(Json::Null)),
            _ if among(MATH_CONSTANTS).is_some() => Ok(Expression::Opaque(name)),
            _ => Err(unknown),
        }
    }

    fn lacks_operand(&self) -> String {
        let advice = "write `@.field`, `@['dash-key']`, a number or a quoted string";
        format!(
            "`{}` does not start with an operand; {advice}",
            clip(self.rest)
        )
    }

    fn lacks_operator(&self) -> String {
        format!(
            "an operator such as `==` or `&&` must come before `{}`",
            clip(self.rest)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_applier_reads_passes() {
        for path in [
            "$.a-b['a--b'].0[-1][1:][0,2]..c.*",
            "$.a[?(@.b==TRUE && not(@['c-d']) || LENGTH(@.e) > -1.5e3)]",
            "$.a[?((@.n-1) % 2 ** 2 == $.n + pi)][(@.length-1)]",
            "$.a[?(@.b[?(@=='it\\'s')])]",
        ] {
            assert_eq!(check_path(path), Ok(()), "{path}");
        }
    }

    #[test]
    fn what_it_cannot_read_is_refused_with_the_cause() {
        for (path, cause) in [
            ("$.zone-2east", "write `['zone-2east']`"),
            ("$[x--y]", "write `['x--y']`"),
            ("$.a:b", "write `['a:b']`"),
            ("$.a[::0]", "malformed"),
            ("$.a[?(@.2east)]", "`2east`"),
            ("$.a[?(startsWith(@.b))]", "no function `startswith`"),
            ("$.a[?(not (@.b))]", "operand"),
            ("$.a[?(length())]", "operand"),
            ("$.a[?(@.b==.5)]", "operand"),
            ("$.a[?(@.b==01)]", "operator"),
            ("$.a[?(@.b=~'\\d')]", "operand"),
            ("$.a[?(@.b &&)]", "operand"),
        ] {
            let why = check_path(path).unwrap_err();
            assert!(why.contains(cause), "{path}: {why}");
        }
    }
}
