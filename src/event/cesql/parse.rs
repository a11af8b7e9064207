//! The grammar of CESQL. `NOT` binds tightest, and `AND`, `OR` and `XOR` group to the right with one rank.

use std::sync::LazyLock;

use regex_lite::Regex;
use winnow::combinator::{
    Infix, Postfix, Prefix, alt, cut_err, eof, expression, opt, peek, preceded, separated,
    terminated,
};
use winnow::error::{EmptyError, ErrMode};
use winnow::prelude::*;
use winnow::token::any;

use super::syntax::{Expression, Logic};
use super::token::{Kind, Token, tokens};
use super::value::Value;
use crate::limits::{MAX_CESQL_BYTES, MAX_CESQL_OPERATORS};
use crate::object::has_placeholder;
use crate::wording::clip;

/// Why a text gave no expression.
#[derive(Debug)]
pub(crate) enum Unparsed {
    /// Knative refuses it too.
    Invalid {
        problem: String,
        help: &'static str,
    },
    Placeholder,
    TooLarge,
}

/// What may be written where the parser stops, and the way out.
#[rustfmt::skip]
const HINTS: [(&str, &str); 8] = [
    ("==", "write `=`"),
    ("&", "write `AND`"),
    ("|", "write `OR`"),
    (".", "put a value in quotes; CESQL reads only attributes, such as `type`, and not an event's data"),
    ("_", "an attribute's name has only letters and digits; put a value in quotes"),
    ("[", "write a list in parentheses, as in `type IN ('a', 'b')`"),
    ("'", "close the quote"),
    ("\"", "close the quote"),
];
const EXAMPLE: &str = "write it like `type = 'a' AND (source LIKE '/b/%' OR NOT EXISTS region)`";

pub(crate) fn parse(text: &str) -> Result<Expression, Unparsed> {
    if text.len() > MAX_CESQL_BYTES {
        return Err(Unparsed::TooLarge);
    }
    if is_unfilled(text) {
        return Err(Unparsed::Placeholder);
    }
    let tokens: Vec<Token<'_>> = tokens(text).collect();
    // Only these nest, so their number bounds the depth of every walk over the tree.
    let nests = |it: &&Token<'_>| matches!(it.kind, Kind::Fixed(it) if ![",", ")"].contains(&it));
    if tokens.iter().filter(nests).count() > MAX_CESQL_OPERATORS {
        return Err(Unparsed::TooLarge);
    }
    let mut rest = &tokens[..];
    let parsed = terminated(whole, eof).parse_next(&mut rest);
    parsed.map_err(|_| invalid(text, &tokens, tokens.len() - rest.len()))
}

/// `<` and `>` are operators here, so they mark a placeholder only around plain words.
fn is_unfilled(text: &str) -> bool {
    static ANGLED: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"<[A-Za-z][\w .-]*>").ok());
    has_placeholder(&text.replace('<', " ")) || ANGLED.as_ref().is_some_and(|it| it.is_match(text))
}

fn invalid(text: &str, tokens: &[Token<'_>], at: usize) -> Unparsed {
    // What is around the place, without any text in quotes.
    let start = tokens[..at].last().map_or(0, |it| match it.kind {
        Kind::Quoted => it.span.end,
        _ => it.span.start,
    });
    let end = tokens.get(at).map_or(text.len(), |it| match it.kind {
        Kind::Quoted => it.span.start,
        _ => it.span.end,
    });
    let hint = HINTS
        .iter()
        .find(|(sign, _)| text[start..end].contains(sign));
    let problem = match tokens.get(at) {
        Some(token) if at == 0 => format!("it cannot start with `{}`", clip(token.text)),
        Some(token) => {
            let before = text[tokens[at - 1].span.start..token.span.start].trim();
            format!("`{}` cannot follow `{}`", clip(token.text), clip(before))
        }
        None => "it ends too early".to_owned(),
    };
    let help = hint.map_or(EXAMPLE, |(_, help)| help);
    Unparsed::Invalid { problem, help }
}

type Input<'i> = &'i [Token<'i>];
type Failure = ErrMode<EmptyError>;
type Parsed<T = Expression> = Result<T, Failure>;

/// The next token, if `read` makes something of it.
fn token<'i, T>(read: impl Fn(Token<'i>) -> Option<T>) -> impl Parser<Input<'i>, T, Failure> {
    any.verify_map(read)
}

fn fixed<'i>(word: &'static str) -> impl Parser<Input<'i>, (), Failure> {
    token(move |it| (it.kind == Kind::Fixed(word)).then_some(()))
}

fn call<const N: usize>(name: &str, arguments: [Expression; N]) -> Parsed {
    Ok(Expression::Call(name.to_owned(), arguments.into()))
}

fn whole(input: &mut Input<'_>) -> Parsed {
    let parser = expression(operand).prefix(token(prefix));
    cut_err(parser.postfix(postfix).infix(token(infix))).parse_next(input)
}

fn prefix<'i>(token: Token<'i>) -> Option<Prefix<Input<'i>, Expression, Failure>> {
    Some(match token.kind {
        Kind::Fixed("NOT") => Prefix(60, |_, it| call("NOT", [it])),
        Kind::Fixed("-") => Prefix(60, |_, it| call("-", [it])),
        _ => return None,
    })
}

fn postfix<'i>(input: &mut Input<'i>) -> Parsed<Postfix<Input<'i>, Expression, Failure>> {
    let keyword = alt((fixed("LIKE"), fixed("IN")));
    peek((opt(fixed("NOT")), keyword)).parse_next(input)?;
    Ok(Postfix(50, like_or_in))
}

fn like_or_in(input: &mut Input<'_>, subject: Expression) -> Parsed {
    let is_negated = opt(fixed("NOT")).parse_next(input)?.is_some();
    let subject = Box::new(subject);
    let test = match opt(fixed("LIKE")).parse_next(input)? {
        Some(()) => Expression::Like(subject, token(quoted).parse_next(input)?),
        None => Expression::In(
            subject,
            preceded((fixed("IN"), fixed("(")), list).parse_next(input)?,
        ),
    };
    if is_negated {
        call("NOT", [test])
    } else {
        Ok(test)
    }
}

fn infix<'i>(token: Token<'i>) -> Option<Infix<Input<'i>, Expression, Failure>> {
    use Infix::{Left, Right};
    let Kind::Fixed(operator) = token.kind else {
        return None;
    };
    Some(match operator {
        "*" => Left(40, |_, a, b| call("*", [a, b])),
        "/" => Left(40, |_, a, b| call("/", [a, b])),
        "%" => Left(40, |_, a, b| call("%", [a, b])),
        "+" => Left(30, |_, a, b| call("+", [a, b])),
        "-" => Left(30, |_, a, b| call("-", [a, b])),
        "<" => Left(20, |_, a, b| call("<", [a, b])),
        "<=" => Left(20, |_, a, b| call("<=", [a, b])),
        ">" => Left(20, |_, a, b| call(">", [a, b])),
        ">=" => Left(20, |_, a, b| call(">=", [a, b])),
        "=" => Left(20, |_, a, b| Ok(Expression::Equal([a, b].into()))),
        "!=" | "<>" => Left(20, |_, a, b| {
            call("NOT", [Expression::Equal([a, b].into())])
        }),
        "AND" => Right(10, |_, a, b| {
            Ok(Expression::Logic(Logic::And, [a, b].into()))
        }),
        "OR" => Right(10, |_, a, b| {
            Ok(Expression::Logic(Logic::Or, [a, b].into()))
        }),
        "XOR" => Right(10, |_, a, b| {
            Ok(Expression::Logic(Logic::Xor, [a, b].into()))
        }),
        _ => return None,
    })
}

fn operand(input: &mut Input<'_>) -> Parsed {
    let arguments = alt((fixed(")").map(|()| Vec::new()), list));
    let inner = terminated(whole, cut_err(fixed(")")));
    alt((
        (token(function), fixed("("), arguments).map(|(name, (), it)| Expression::Call(name, it)),
        preceded(fixed("("), inner).map(|it| Expression::Parentheses(Box::new(it))),
        preceded(fixed("EXISTS"), cut_err(token(attribute))).map(Expression::Exists),
        token(attribute).map(Expression::Attribute),
        token(literal).map(Expression::Literal),
    ))
    .parse_next(input)
}

/// One expression or more, and the parenthesis that closes them.
fn list(input: &mut Input<'_>) -> Parsed<Vec<Expression>> {
    terminated(separated(1.., whole, fixed(",")), cut_err(fixed(")"))).parse_next(input)
}

fn function(token: Token<'_>) -> Option<String> {
    let has_digit = token.text.contains(|c: char| c.is_ascii_digit());
    (token.kind == Kind::Name && !has_digit).then(|| token.text.to_ascii_uppercase())
}

fn attribute(token: Token<'_>) -> Option<String> {
    (token.kind == Kind::Name && !token.text.contains('_')).then(|| token.text.to_ascii_lowercase())
}

fn literal(token: Token<'_>) -> Option<Value> {
    match token.kind {
        Kind::Fixed("TRUE") => Some(Value::Boolean(true)),
        Kind::Fixed("FALSE") => Some(Value::Boolean(false)),
        Kind::Integer => token.text.parse().ok().map(Value::Integer),
        _ => quoted(token).map(Value::Text),
    }
}

/// Only a backslash before the quote is an escape. A doubled quote stays double.
fn quoted(token: Token<'_>) -> Option<String> {
    let (quote, rest) = token
        .text
        .split_at_checked(1)
        .filter(|_| token.kind == Kind::Quoted)?;
    Some(
        rest.strip_suffix(quote)?
            .replace(&format!("\\{quote}"), quote),
    )
}
