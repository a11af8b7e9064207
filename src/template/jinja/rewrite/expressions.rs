//! Expressions: each chain of lookups becomes one call, which knows whether it is printed.

use minijinja::machinery::Span;
use minijinja::machinery::ast::{self, BinOpKind, CallArg, Expr, Spanned};

use super::rewriter::{Rewriter, Rewritten, call, constant};
use crate::template::jinja::address;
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

/// The object, if this is `… | address`.
fn as_address<'e, 's>(expr: &'e Expr<'s>) -> Option<&'e Expr<'s>> {
    match expr {
        Expr::Filter(it) if it.name == address::NAME && it.args.is_empty() => it.expr.as_ref(),
        _ => None,
    }
}

/// The string, if this argument is one that is written out.
fn written_string<'a>(arg: Option<&'a CallArg<'_>>) -> Option<&'a str> {
    match arg? {
        CallArg::Pos(Expr::Const(it)) => it.value.as_str(),
        _ => None,
    }
}

fn asks_only_presence(test: Option<&str>) -> bool {
    matches!(test, Some("defined" | "undefined" | "none"))
}

/// Wraps the input of a filter that tests it, or its items.
fn guard_input<'s>(filter: &ast::Filter<'s>, input: Expr<'s>, span: Span) -> Expr<'s> {
    let (first, second) = (
        written_string(filter.args.first()),
        written_string(filter.args.get(1)),
    );
    match filter.name {
        "bool" | "lookup" => call(method::TESTED, vec![input], span),
        // With a second argument, it replaces what is false too.
        "default" | "d" if filter.args.len() > 1 => call(method::TESTED, vec![input], span),
        "select" | "reject" if !asks_only_presence(first) => {
            call(method::ITEMS_TESTED, vec![input], span)
        }
        "map" if matches!(first, Some("bool" | "lookup")) => {
            call(method::ITEMS_TESTED, vec![input], span)
        }
        "selectattr" | "rejectattr" if !asks_only_presence(second) => {
            let attribute = constant(first.unwrap_or_default(), span);
            call(method::ITEMS_TESTED, vec![input, attribute], span)
        }
        _ => input,
    }
}

impl<'s> Rewriter<'s> {
    /// An expression that prints `expr`.
    pub(super) fn printed(&mut self, expr: &Expr<'s>) -> Rewritten<Expr<'s>> {
        let span = self.span(Self::whole_span(expr));
        if let Some(object) = as_address(expr) {
            let args = vec![self.text_of(expr), self.value(object)?];
            return Ok(call(method::PRINT_ADDRESS, args, span));
        }
        Ok(match expr {
            Expr::IfExpr(it) => {
                let (test_expr, true_expr) =
                    (self.tested(&it.test_expr)?, self.printed(&it.true_expr)?);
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
                (Expr::GetItem(get), _) => (&get.expr, self.tested(&get.subscript_expr)?),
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

    fn optional(&mut self, expr: Option<&Expr<'s>>) -> Rewritten<Option<Expr<'s>>> {
        expr.map(|expr| self.value(expr)).transpose()
    }

    /// An expression whose value decides something.
    pub(super) fn tested(&mut self, expr: &Expr<'s>) -> Rewritten<Expr<'s>> {
        self.through(method::TESTED, expr)
    }

    /// One side of a comparison. `in` and `==` look inside a list.
    fn compared(&mut self, expr: &Expr<'s>) -> Rewritten<Expr<'s>> {
        self.through(method::ITEMS_TESTED, expr)
    }

    /// Passes the value of `expr` through one of the methods that check what is tested.
    fn through(&mut self, check: &'static str, expr: &Expr<'s>) -> Rewritten<Expr<'s>> {
        let value = self.value(expr)?;
        if matches!(expr, Expr::Const(_) | Expr::Test(_) | Expr::Compare(_)) {
            return Ok(value);
        }
        Ok(call(check, vec![value], self.span(Self::whole_span(expr))))
    }

    fn binary(&mut self, it: &ast::BinOp<'s>, span: Span) -> Rewritten<Expr<'s>> {
        use BinOpKind::{Add, Concat, Eq, Gt, Gte, In, Lt, Lte, Ne, ScAnd, ScOr};
        let (left, right) = match it.op {
            ScAnd | ScOr => (self.tested(&it.left)?, self.value(&it.right)?),
            Eq | Ne | Lt | Lte | Gt | Gte | In => {
                (self.compared(&it.left)?, self.compared(&it.right)?)
            }
            _ => (self.value(&it.left)?, self.value(&it.right)?),
        };
        let operation = |left, right| {
            Expr::BinOp(Spanned::new(
                ast::BinOp {
                    op: it.op,
                    left,
                    right,
                },
                span,
            ))
        };
        let keep = match it.op {
            Concat => method::TEXT_OPERAND,
            Add => method::OPERAND,
            _ => return Ok(operation(left, right)),
        };
        let left = call(keep, vec![left], self.span(it.left.span()));
        let right = call(keep, vec![right], self.span(it.right.span()));
        Ok(call(method::JOINED, vec![operation(left, right)], span))
    }

    fn unary(&mut self, it: &ast::UnaryOp<'s>) -> Rewritten<ast::UnaryOp<'s>> {
        let op = match it.op {
            ast::UnaryOpKind::Not => ast::UnaryOpKind::Not,
            _ => ast::UnaryOpKind::Neg,
        };
        let expr = self.tested(&it.expr)?;
        Ok(ast::UnaryOp { op, expr })
    }

    fn comparison(&mut self, it: &ast::Compare<'s>) -> Rewritten<ast::Compare<'s>> {
        let expr = self.compared(&it.expr)?;
        let mut ops = Vec::new();
        for step in &it.ops {
            let expr = self.compared(&step.expr)?;
            ops.push(ast::CompareOp { op: step.op, expr });
        }
        Ok(ast::Compare { expr, ops })
    }

    fn test(&mut self, it: &Spanned<ast::Test<'s>>) -> Rewritten<ast::Test<'s>> {
        self.names.tests.push((it.name, self.spot(it.span())));
        let expr = if asks_only_presence(Some(it.name)) {
            self.expr(&it.expr, Missing::under(it.name))?
        } else {
            self.tested(&it.expr)?
        };
        let args = self.args(&it.args, Missing::Error)?;
        Ok(ast::Test {
            name: it.name,
            expr,
            args,
        })
    }

    fn choice(
        &mut self,
        it: &ast::IfExpr<'s>,
        missing: Missing,
        span: Span,
    ) -> Rewritten<ast::IfExpr<'s>> {
        Ok(ast::IfExpr {
            test_expr: self.tested(&it.test_expr)?,
            true_expr: self.expr(&it.true_expr, missing)?,
            false_expr: match (&it.false_expr, missing) {
                (Some(other), _) => Some(self.expr(other, missing)?),
                (None, Missing::Error) => Some(constant("", span)),
                (None, Missing::Undefined) => None,
            },
        })
    }

    fn slice(&mut self, it: &ast::Slice<'s>) -> Rewritten<ast::Slice<'s>> {
        Ok(ast::Slice {
            expr: self.value(&it.expr)?,
            start: self.optional(it.start.as_ref())?,
            stop: self.optional(it.stop.as_ref())?,
            step: self.optional(it.step.as_ref())?,
        })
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
            Expr::Const(it) => {
                let value = match it.value.as_str() {
                    Some(text) => self.names.constants.add(text),
                    None => it.value.clone(),
                };
                Expr::Const(Spanned::new(ast::Const { value }, span))
            }
            Expr::Call(it) => call(
                method::END_CAPTURE,
                vec![
                    call(method::CAPTURE, Vec::new(), span),
                    Expr::Call(self.call(it)?),
                ],
                span,
            ),
            Expr::Test(it) => Expr::Test(Spanned::new(self.test(it)?, span)),
            Expr::IfExpr(it) => Expr::IfExpr(Spanned::new(self.choice(it, missing, span)?, span)),
            Expr::BinOp(it) => self.binary(it, span)?,
            Expr::UnaryOp(it) => Expr::UnaryOp(Spanned::new(self.unary(it)?, span)),
            Expr::Compare(it) => Expr::Compare(Spanned::new(self.comparison(it)?, span)),
            Expr::Slice(it) => Expr::Slice(Spanned::new(self.slice(it)?, span)),
            Expr::List(it) => {
                let items = self.values(&it.items)?;
                Expr::List(Spanned::new(ast::List { items }, span))
            }
            Expr::Tuple(it) => {
                let items = self.values(&it.items)?;
                Expr::Tuple(Spanned::new(ast::Tuple { items }, span))
            }
            Expr::Map(it) => {
                let (keys, values) = (self.values(&it.keys)?, self.values(&it.values)?);
                Expr::Map(Spanned::new(ast::Map { keys, values }, span))
            }
        })
    }

    fn filter(&mut self, filter: &Spanned<ast::Filter<'s>>) -> Rewritten<Expr<'s>> {
        let Some(input) = &filter.expr else {
            return self.apply(filter, None);
        };
        let input = self.expr(input, Missing::under(filter.name))?;
        self.apply(
            filter,
            Some(guard_input(filter, input, self.span(filter.span()))),
        )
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
