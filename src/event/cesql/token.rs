//! Splits CESQL into tokens as Knative does: the longest wins, and a character that starts none is dropped.

use std::ops::Range;

use winnow::ascii::digit1;
use winnow::combinator::{alt, opt, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::stream::LocatingSlice;
use winnow::token::{any, none_of, one_of, take_while};

#[rustfmt::skip]
const KEYWORDS: [&str; 9] = ["AND", "OR", "XOR", "NOT", "LIKE", "EXISTS", "IN", "TRUE", "FALSE"];
const LONG_SIGNS: [&str; 4] = ["!=", "<>", "<=", ">="];
/// A quote is a token only if nothing closes it, and no rule takes that.
const SHORT_SIGNS: [&str; 13] = [
    "(", ")", ",", "*", "/", "%", "+", "-", "=", "<", ">", "'", "\"",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A sign, or a keyword in upper case.
    Fixed(&'static str),
    Quoted,
    Integer,
    /// An attribute has no underscore, and a function no digit.
    Name,
}

#[derive(Debug, Clone)]
pub(super) struct Token<'t> {
    pub(super) kind: Kind,
    pub(super) text: &'t str,
    pub(super) span: Range<usize>,
}

type Input<'t> = LocatingSlice<&'t str>;
type Lexed<T> = Result<T, EmptyError>;

pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut input = Input::new(text);
    // A `!` that starts no `!=` takes the next character with it.
    let dropped = alt((('!', any).void(), any.void()));
    let mut next = alt((token.map(Some), dropped.value(None)));
    std::iter::from_fn(move || next.parse_next(&mut input).ok()).flatten()
}

fn token<'t>(input: &mut Input<'t>) -> Lexed<Token<'t>> {
    let signed = (one_of(['+', '-']), digit1).value(Kind::Integer);
    let kind = alt((quoted('\''), quoted('"'), signed, word, sign));
    let mut token = kind.with_taken().with_span();
    let ((kind, text), span) = token.parse_next(input)?;
    Ok(Token { kind, text, span })
}

fn quoted<'t>(quote: char) -> impl Parser<Input<'t>, Kind, EmptyError> {
    let character = alt((
        ('\\', any).void(),
        (quote, quote).void(),
        none_of([quote, '\\']).void(),
    ));
    (quote, repeat::<_, _, (), _, _>(0.., character), quote).value(Kind::Quoted)
}

fn word(input: &mut Input<'_>) -> Lexed<Kind> {
    let letters = take_while(1.., |c: char| c.is_ascii_alphabetic());
    let tail = take_while(0.., |c: char| c.is_ascii_alphabetic() || c == '_');
    let with_underscore = (letters, '_', tail).take();
    let plain = take_while(1.., |c: char| c.is_ascii_alphanumeric());
    let word: &str = alt((with_underscore, plain)).parse_next(input)?;
    Ok(
        match KEYWORDS
            .into_iter()
            .find(|it| it.eq_ignore_ascii_case(word))
        {
            Some(keyword) => Kind::Fixed(keyword),
            None if word.bytes().all(|byte| byte.is_ascii_digit()) => Kind::Integer,
            None => Kind::Name,
        },
    )
}

fn sign(input: &mut Input<'_>) -> Lexed<Kind> {
    for mut sign in LONG_SIGNS.into_iter().chain(SHORT_SIGNS) {
        if opt(sign.by_ref()).parse_next(input)?.is_some() {
            return Ok(Kind::Fixed(sign));
        }
    }
    Err(EmptyError)
}
