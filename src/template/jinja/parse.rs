//! Parses a template, within limits.

use minijinja::Error;
use minijinja::machinery::ast::{Expr, Stmt};
use minijinja::machinery::{self, Token};
use minijinja::syntax::SyntaxConfig;

use crate::limits::MAX_TEMPLATE_DEPTH;
use crate::template::compile_error::{CompileError, check_size};

/// The engine wants each template to have a name.
pub(super) const NAME: &str = "template";

pub(super) fn parse_template(source: &str) -> Result<Stmt<'_>, CompileError> {
    check_limits(source, false)?;
    machinery::parse(source, NAME, SyntaxConfig::default()).map_err(syntax_error)
}

pub(super) fn parse_expression(source: &str) -> Result<Expr<'_>, CompileError> {
    check_limits(source, true)?;
    machinery::parse_expr(source).map_err(syntax_error)
}

fn syntax_error(error: Error) -> CompileError {
    let detail = error.detail().unwrap_or("syntax error");
    let message = format!("the template does not parse: {detail}");
    let offset = error.range().map_or(0, |range| range.start);
    CompileError::new(message, "correct it; the language is Jinja's", offset)
}

/// The parser bounds its own recursion, but not the depth of `1+1+…`, which it builds in a loop.
fn check_limits(source: &str, is_expression: bool) -> Result<(), CompileError> {
    check_size(source)?;
    let (mut operators, mut branches) = (0, 0);
    for (token, span) in
        machinery::tokenize(source, is_expression, SyntaxConfig::default()).map_while(Result::ok)
    {
        match token {
            Token::VariableStart | Token::BlockStart => operators = 0,
            Token::Ident("elif") => branches += 1,
            Token::Ident("and" | "or" | "not" | "if" | "in" | "is") => operators += 1,
            Token::Ident(_)
            | Token::Str(_)
            | Token::String(_)
            | Token::Int(_)
            | Token::Float(_)
            | Token::Comma
            | Token::Colon => {}
            Token::BracketClose | Token::ParenClose | Token::BraceClose => {}
            _ => operators += 1,
        }
        if operators.max(branches) > MAX_TEMPLATE_DEPTH {
            let message = format!(
                "the template is too deep: the limit is {MAX_TEMPLATE_DEPTH} operators in a tag, and as many `elif`s"
            );
            let help = "split it with `{% set %}`, or use `lookup`";
            return Err(CompileError::new(message, help, span.start_offset as usize));
        }
    }
    Ok(())
}
