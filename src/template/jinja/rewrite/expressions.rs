//! Expressions: each chain of lookups becomes one call, which knows whether it is printed.

use minijinja::machinery::ast::{self, BinOpKind, CallArg, Expr, Spanned};

use super::rewriter::{Rewriter, Rewritten, call, constant};
use crate::template::jinja::methods::method;

/// Built-in filters that can give an undefined value.
const PARTIAL_FILTERS: &[&str] = &["attr", "d", "default", "first", "last", "max", "min"];

/// What a missing field is, in the expression at hand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Missing {
    Error,
    /// Under `default` or `is defined`.
    Undefined,
}

impl Missing {
    /// For the input and the arguments of a filter or a test. A fallback may be missing too, as in
    /// `a | default(b) | default(80)`.
    fn under(name: &str) -> Self {
        if matches!(name, "default" | "d" | "defined" | "undefined") {
            Self::Undefined
        } else {
            Self::Error
        }
    }
}

/// The JSONPath, if this is `… | jsonpath(path)`.
fn as_jsonpath<'e, 's>(expr: &'e Expr<'s>) -> Option<(&'e Expr<'s>, &'e Expr<'s>)> {
    let Expr::Filter(filter) = expr else {
        return None;
    };
    match (filter.name, &filter.expr, filter.args.as_slice()) {
        ("jsonpath", Some(input), [CallArg::Pos(path) | CallArg::Kwarg("path", path)]) => {
            Some((input, path))
        }
        _ => None,
    }
}

impl<'s> Rewriter<'s> {
    /// An expression that prints `expr`.
    pub(super) fn printed(&mut self, expr: &Expr<'s>) -> Rewritten<Expr<'s>> {
        let span = self.span(Self::whole_span(expr));
        Ok(match expr {
            Expr::IfExpr(it) => {
                let (test_expr, true_expr) =
                    (self.value(&it.test_expr)?, self.printed(&it.true_expr)?);
                let false_expr = it
                    .false_expr
                    .as_ref()
                    .map_or(Ok(constant("", span)), |other| self.printed(other))?;
                Expr::IfExpr(Spanned::new(
                    ast::IfExpr {
                        test_expr,
                        true_expr,
                        false_expr: Some(false_expr),
                    },
                    span,
                ))
            }
            Expr::Call(it) => call(
                method::PRINT_RESULT,
                vec![self.text_of(expr), Expr::Call(self.call(it)?)],
                span,
            ),
            _ => self.chain(method::PRINT, expr, Missing::Error)?,
        })
    }

    /// Calls the session with the start of a chain of lookups, and its keys.
    fn chain(
        &mut self,
        method: &'static str,
        expr: &Expr<'s>,
        missing: Missing,
    ) -> Rewritten<Expr<'s>> {
        let span = self.span(Self::whole_span(expr));
        let (mut start, mut args) = (expr, Vec::new());
        loop {
            let (inner, key) = match (start, as_jsonpath(start)) {
                (Expr::GetAttr(get), _) => (&get.expr, constant(get.name, span)),
                (Expr::GetItem(get), _) => (&get.expr, self.value(&get.subscript_expr)?),
                (_, Some((input, path))) => {
                    (input, call(method::QUERY, vec![self.value(path)?], span))
                }
                _ => break,
            };
            args.push(key);
            start = inner;
        }
        args.push(match start {
            Expr::Var(var) => self.variable(var, missing),
            Expr::Filter(filter) => self.filter(filter)?,
            _ => self.expr(start, missing)?,
        });
        args.push(self.text_of(expr));
        args.reverse();
        Ok(call(method, args, span))
    }

    fn variable(&mut self, var: &Spanned<ast::Var<'s>>, missing: Missing) -> Expr<'s> {
        self.names.read.push(var.id);
        if missing == Missing::Error {
            self.names.required.push((var.id, self.spot(var.span())));
        }
        Expr::Var(Spanned::new(ast::Var { id: var.id }, self.span(var.span())))
    }

    pub(super) fn value(&mut self, expr: &Expr<'s>) -> Rewritten<Expr<'s>> {
        self.expr(expr, Missing::Error)
    }

    pub(super) fn values(&mut self, exprs: &[Expr<'s>]) -> Rewritten<Vec<Expr<'s>>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    pub(super) fn optional(&mut self, expr: Option<&Expr<'s>>) -> Rewritten<Option<Expr<'s>>> {
        expr.map(|expr| self.value(expr)).transpose()
    }

    fn as_text(&mut self, expr: &Expr<'s>) -> Rewritten<Expr<'s>> {
        Ok(call(
            method::TEXT,
            vec![self.value(expr)?],
            self.span(expr.span()),
        ))
    }

    fn expr(&mut self, expr: &Expr<'s>, missing: Missing) -> Rewritten<Expr<'s>> {
        let span = self.span(expr.span());
        let read = if missing == Missing::Error {
            method::GET
        } else {
            method::TRY
        };
        Ok(match expr {
            Expr::Var(_) | Expr::GetAttr(_) | Expr::GetItem(_) => {
                self.chain(read, expr, missing)?
            }
            Expr::Filter(it)
                if PARTIAL_FILTERS.contains(&it.name) || as_jsonpath(expr).is_some() =>
            {
                self.chain(read, expr, missing)?
            }
            Expr::Filter(it) => self.filter(it)?,
            Expr::Const(it) => Expr::Const(Spanned::new(
                ast::Const {
                    value: it.value.clone(),
                },
                span,
            )),
            Expr::Call(it) => call(
                method::END_CAPTURE,
                vec![
                    call(method::CAPTURE, Vec::new(), span),
                    Expr::Call(self.call(it)?),
                ],
                span,
            ),
            Expr::Test(it) => {
                self.names.tests.push((it.name, self.spot(it.span())));
                let missing = Missing::under(it.name);
                Expr::Test(Spanned::new(
                    ast::Test {
                        name: it.name,
                        expr: self.expr(&it.expr, missing)?,
                        args: self.args(&it.args, Missing::Error)?,
                    },
                    span,
                ))
            }
            Expr::IfExpr(it) => {
                let (test_expr, true_expr) = (
                    self.value(&it.test_expr)?,
                    self.expr(&it.true_expr, missing)?,
                );
                let false_expr = it
                    .false_expr
                    .as_ref()
                    .map(|other| self.expr(other, missing))
                    .transpose()?;
                let false_expr =
                    false_expr.or_else(|| (missing == Missing::Error).then(|| constant("", span)));
                Expr::IfExpr(Spanned::new(
                    ast::IfExpr {
                        test_expr,
                        true_expr,
                        false_expr,
                    },
                    span,
                ))
            }
            Expr::BinOp(it) => {
                let mut operand = |expr| {
                    if matches!(it.op, BinOpKind::Concat) {
                        self.as_text(expr)
                    } else {
                        self.value(expr)
                    }
                };
                Expr::BinOp(Spanned::new(
                    ast::BinOp {
                        op: it.op,
                        left: operand(&it.left)?,
                        right: operand(&it.right)?,
                    },
                    span,
                ))
            }
            Expr::UnaryOp(it) => {
                let op = if matches!(it.op, ast::UnaryOpKind::Not) {
                    ast::UnaryOpKind::Not
                } else {
                    ast::UnaryOpKind::Neg
                };
                Expr::UnaryOp(Spanned::new(
                    ast::UnaryOp {
                        op,
                        expr: self.value(&it.expr)?,
                    },
                    span,
                ))
            }
            Expr::Compare(it) => {
                let ops = it
                    .ops
                    .iter()
                    .map(|step| {
                        Ok(ast::CompareOp {
                            op: step.op,
                            expr: self.value(&step.expr)?,
                        })
                    })
                    .collect::<Rewritten<_>>()?;
                Expr::Compare(Spanned::new(
                    ast::Compare {
                        expr: self.value(&it.expr)?,
                        ops,
                    },
                    span,
                ))
            }
            Expr::Slice(it) => {
                let (start, stop, step) = (
                    self.optional(it.start.as_ref())?,
                    self.optional(it.stop.as_ref())?,
                    self.optional(it.step.as_ref())?,
                );
                Expr::Slice(Spanned::new(
                    ast::Slice {
                        expr: self.value(&it.expr)?,
                        start,
                        stop,
                        step,
                    },
                    span,
                ))
            }
            Expr::List(it) => Expr::List(Spanned::new(
                ast::List {
                    items: self.values(&it.items)?,
                },
                span,
            )),
            Expr::Tuple(it) => Expr::Tuple(Spanned::new(
                ast::Tuple {
                    items: self.values(&it.items)?,
                },
                span,
            )),
            Expr::Map(it) => Expr::Map(Spanned::new(
                ast::Map {
                    keys: self.values(&it.keys)?,
                    values: self.values(&it.values)?,
                },
                span,
            )),
        })
    }

    fn filter(&mut self, filter: &Spanned<ast::Filter<'s>>) -> Rewritten<Expr<'s>> {
        let input = filter
            .expr
            .as_ref()
            .map(|input| self.expr(input, Missing::under(filter.name)))
            .transpose()?;
        self.apply(filter, input)
    }

    pub(super) fn apply(
        &mut self,
        filter: &Spanned<ast::Filter<'s>>,
        expr: Option<Expr<'s>>,
    ) -> Rewritten<Expr<'s>> {
        self.names
            .filters
            .push((filter.name, self.spot(filter.span())));
        Ok(Expr::Filter(Spanned::new(
            ast::Filter {
                name: filter.name,
                expr,
                args: self.args(&filter.args, Missing::under(filter.name))?,
            },
            self.span(filter.span()),
        )))
    }

    pub(super) fn call(
        &mut self,
        it: &Spanned<ast::Call<'s>>,
    ) -> Rewritten<Spanned<ast::Call<'s>>> {
        let expr = match &it.expr {
            Expr::Var(var) => self.variable(var, Missing::Error),
            Expr::GetAttr(get) => Expr::GetAttr(Spanned::new(
                ast::GetAttr {
                    expr: self.value(&get.expr)?,
                    name: get.name,
                },
                self.span(get.span()),
            )),
            other => self.value(other)?,
        };
        Ok(Spanned::new(
            ast::Call {
                expr,
                args: self.args(&it.args, Missing::Error)?,
            },
            self.span(it.span()),
        ))
    }

    fn args(&mut self, args: &[CallArg<'s>], missing: Missing) -> Rewritten<Vec<CallArg<'s>>> {
        let copy = |arg: &CallArg<'s>| match arg {
            CallArg::Pos(expr) => self.expr(expr, missing).map(CallArg::Pos),
            CallArg::Kwarg(name, expr) => self.value(expr).map(|expr| CallArg::Kwarg(name, expr)),
            CallArg::PosSplat(expr) => self.value(expr).map(CallArg::PosSplat),
            CallArg::KwargSplat(expr) => self.value(expr).map(CallArg::KwargSplat),
        };
        args.iter().map(copy).collect()
    }
}
