//! What the rewriting of statements and of expressions share.

use minijinja::Value;
use minijinja::machinery::Span;
use minijinja::machinery::ast::{self, CallArg, Expr, Spanned};

use crate::template::jinja::composed::Constants;
use crate::template::jinja::session::SESSION;
use crate::wording::clip;

/// The names and the strings in a template.
#[derive(Default)]
pub(crate) struct Names<'s> {
    pub(crate) read: Vec<&'s str>,
    /// Those read with no default.
    pub(crate) required: Vec<(&'s str, Span)>,
    pub(crate) assigned: Vec<&'s str>,
    pub(crate) filters: Vec<(&'s str, Span)>,
    pub(crate) tests: Vec<(&'s str, Span)>,
    pub(crate) constants: Constants,
}

pub(crate) struct Rewriter<'s> {
    source: &'s str,
    /// Added to every offset, so that an error tells the macros from the template.
    shift: u32,
    pub(crate) names: Names<'s>,
}

pub(super) fn constant<'s>(value: impl Into<Value>, span: Span) -> Expr<'s> {
    let value = value.into();
    Expr::Const(Spanned::new(ast::Const { value }, span))
}

pub(super) fn variable(id: &str, span: Span) -> Expr<'_> {
    Expr::Var(Spanned::new(ast::Var { id }, span))
}

pub(super) fn attribute<'s>(expr: Expr<'s>, name: &'s str, span: Span) -> Expr<'s> {
    Expr::GetAttr(Spanned::new(ast::GetAttr { expr, name }, span))
}

/// A call of one of the session's methods.
pub(super) fn call<'s>(method: &'static str, args: Vec<Expr<'s>>, span: Span) -> Expr<'s> {
    let expr = attribute(variable(SESSION, span), method, span);
    let args = args.into_iter().map(CallArg::Pos).collect();
    Expr::Call(Spanned::new(ast::Call { expr, args }, span))
}

/// From the start of the expression's first operand, which its own span may leave out.
pub(super) fn whole_span(expr: &Expr<'_>) -> Span {
    let first = match expr {
        Expr::GetAttr(get) => Some(&get.expr),
        Expr::GetItem(get) => Some(&get.expr),
        Expr::Filter(filter) => filter.expr.as_ref(),
        Expr::Call(call) => Some(&call.expr),
        _ => None,
    };
    let mut span = expr.span();
    if let Some(first) = first {
        span.start_offset = span.start_offset.min(whole_span(first).start_offset);
    }
    span
}

impl<'s> Rewriter<'s> {
    pub(crate) fn new(source: &'s str, shift: u32) -> Self {
        Self {
            source,
            shift,
            names: Names::default(),
        }
    }

    pub(super) fn shifted(&self, mut span: Span) -> Span {
        span.start_offset += self.shift;
        span.end_offset += self.shift;
        span
    }

    /// `copy`, in the place of `original`.
    pub(super) fn replacing<T>(&self, original: &Spanned<T>, copy: T) -> Spanned<T> {
        Spanned::new(copy, self.shifted(original.span()))
    }

    pub(super) fn text_of(&self, expr: &Expr<'s>) -> Expr<'s> {
        let span = whole_span(expr);
        let bytes = span.start_offset as usize..span.end_offset as usize;
        constant(clip(self.source.get(bytes).unwrap_or_default()), span)
    }
}
