//! What the rewriting of statements and of expressions share.

use minijinja::Value;
use minijinja::machinery::Span;
use minijinja::machinery::ast::{self, CallArg, Expr, Spanned};

use crate::template::compile_error::{CompileError, Spot};
use crate::template::jinja::composed::Constants;
use crate::template::jinja::methods::SESSION;

/// The names and the strings in a template.
#[derive(Default)]
pub(crate) struct Names<'s> {
    pub(crate) read: Vec<&'s str>,
    /// Those read with no default.
    pub(crate) required: Vec<(&'s str, Spot)>,
    pub(crate) assigned: Vec<&'s str>,
    pub(crate) filters: Vec<(&'s str, Spot)>,
    pub(crate) tests: Vec<(&'s str, Spot)>,
    pub(crate) constants: Constants,
}

pub(crate) struct Rewriter<'s> {
    source: &'s str,
    /// Added to every offset, so that an error tells the macros from the template.
    shift: u32,
    pub(crate) names: Names<'s>,
}

pub(super) type Rewritten<T> = Result<T, CompileError>;

pub(super) fn constant<'s>(text: &str, span: Span) -> Expr<'s> {
    Expr::Const(Spanned::new(
        ast::Const {
            value: Value::from(text),
        },
        span,
    ))
}

pub(super) fn call<'s>(name: &'static str, args: Vec<Expr<'s>>, span: Span) -> Expr<'s> {
    let session = Expr::Var(Spanned::new(ast::Var { id: SESSION }, span));
    let expr = Expr::GetAttr(Spanned::new(
        ast::GetAttr {
            expr: session,
            name,
        },
        span,
    ));
    Expr::Call(Spanned::new(
        ast::Call {
            expr,
            args: args.into_iter().map(CallArg::Pos).collect(),
        },
        span,
    ))
}

impl<'s> Rewriter<'s> {
    pub(crate) fn new(source: &'s str, shift: u32) -> Self {
        Self {
            source,
            shift,
            names: Names::default(),
        }
    }

    pub(super) fn span(&self, span: Span) -> Span {
        Span {
            start_offset: span.start_offset + self.shift,
            end_offset: span.end_offset + self.shift,
            ..span
        }
    }

    pub(super) fn spot(&self, span: Span) -> Spot {
        Spot::at(self.span(span).start_offset as usize)
    }

    /// From the start of the expression's first operand, which its own span may leave out.
    pub(super) fn whole_span(expr: &Expr<'s>) -> Span {
        let first = match expr {
            Expr::GetAttr(get) => Some(&get.expr),
            Expr::GetItem(get) => Some(&get.expr),
            Expr::Filter(filter) => filter.expr.as_ref(),
            Expr::Call(call) => Some(&call.expr),
            _ => None,
        };
        let span = expr.span();
        Span {
            start_offset: first.map_or(span.start_offset, |first| {
                Self::whole_span(first).start_offset.min(span.start_offset)
            }),
            ..span
        }
    }

    pub(super) fn text_of(&self, expr: &Expr<'s>) -> Expr<'s> {
        let span = Self::whole_span(expr);
        constant(
            &crate::wording::clip(
                self.source
                    .get(span.start_offset as usize..span.end_offset as usize)
                    .unwrap_or_default(),
            ),
            span,
        )
    }
}
