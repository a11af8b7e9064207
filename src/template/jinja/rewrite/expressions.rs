//! Expressions: each chain of lookups becomes one call, which knows whether it is printed.

use minijinja::machinery::Span;
use minijinja::machinery::ast::{self, BinOpKind, CallArg, Expr, Spanned};

use super::rewriter::{Rewriter, attribute, call, constant, variable, whole_span};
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
    let [first, second] = [0, 1].map(|at| written_string(filter.args.get(at)));
    let mut args = vec![input];
    let check = match filter.name {
        "bool" | "lookup" => method::TESTED,
        // With a second argument, it replaces what is false too.
        "default" | "d" if filter.args.len() > 1 => method::TESTED,
        "select" | "reject" if !asks_only_presence(first) => method::ITEMS_TESTED,
        "map" if matches!(first, Some("bool" | "lookup")) => method::ITEMS_TESTED,
        "selectattr" | "rejectattr" if !asks_only_presence(second) => {
            args.push(constant(first.unwrap_or_default(), span));
            method::ITEMS_TESTED
        }
        _ => return args.remove(0),
    };
    call(check, args, span)
}

impl<'s> Rewriter<'s> {
    /// An expression that prints `expr`.
    pub(super) fn printed(&mut self, expr: &Expr<'s>) -> Expr<'s> {
        let span = self.shifted(whole_span(expr));
        let (method, value) = match (expr, as_address(expr)) {
            (_, Some(object)) => (method::PRINT_ADDRESS, self.value(object)),
            (Expr::Call(it), _) => (method::PRINT_RESULT, Expr::Call(self.call(it))),
            (Expr::IfExpr(it), _) => return self.choice(it, Missing::Error, &Self::printed),
            _ => return self.chain(method::PRINT, expr, Missing::Error),
        };
        call(method, vec![self.text_of(expr), value], span)
    }

    /// Calls the session with the start of a chain of lookups, and its keys.
    fn chain(&mut self, method: &'static str, expr: &Expr<'s>, missing: Missing) -> Expr<'s> {
        let span = self.shifted(whole_span(expr));
        let (mut start, mut args) = (expr, Vec::new());
        loop {
            let (inner, key) = match (start, as_jsonpath(start)) {
                (Expr::GetAttr(get), _) => (&get.expr, constant(get.name, span)),
                (Expr::GetItem(get), _) => (&get.expr, self.tested(&get.subscript_expr)),
                (_, Some((input, path))) => {
                    (input, call(method::QUERY, vec![self.value(path)], span))
                }
                _ => break,
            };
            args.push(key);
            start = inner;
        }
        args.push(match start {
            Expr::Var(var) => self.variable(var, missing),
            Expr::Filter(filter) => self.filter(filter),
            _ => self.expr(start, missing),
        });
        args.push(self.text_of(expr));
        args.reverse();
        call(method, args, span)
    }

    fn variable(&mut self, var: &Spanned<ast::Var<'s>>, missing: Missing) -> Expr<'s> {
        self.names.read.push(var.id);
        if missing == Missing::Error {
            self.names.required.push((var.id, var.span()));
        }
        variable(var.id, self.shifted(var.span()))
    }

    pub(super) fn value(&mut self, expr: &Expr<'s>) -> Expr<'s> {
        self.expr(expr, Missing::Error)
    }

    pub(super) fn values(&mut self, exprs: &[Expr<'s>]) -> Vec<Expr<'s>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// An expression whose value decides something.
    pub(super) fn tested(&mut self, expr: &Expr<'s>) -> Expr<'s> {
        self.through(method::TESTED, expr)
    }

    /// One side of a comparison. `in` and `==` look inside a list.
    fn compared(&mut self, expr: &Expr<'s>) -> Expr<'s> {
        self.through(method::ITEMS_TESTED, expr)
    }

    /// Passes the value of `expr` through one of the methods that check what is tested.
    fn through(&mut self, check: &'static str, expr: &Expr<'s>) -> Expr<'s> {
        let value = self.value(expr);
        if matches!(expr, Expr::Const(_) | Expr::Test(_) | Expr::Compare(_)) {
            return value;
        }
        call(check, vec![value], self.shifted(whole_span(expr)))
    }

    /// An operand of `~` or `+`, which the method `keep` keeps for `JOINED`.
    fn operand(&mut self, keep: &'static str, expr: &Expr<'s>) -> Expr<'s> {
        call(keep, vec![self.value(expr)], self.shifted(expr.span()))
    }

    fn binary(&mut self, it: &ast::BinOp<'s>, span: Span) -> Expr<'s> {
        use BinOpKind::{Add, Concat, Eq, Gt, Gte, In, Lt, Lte, Ne, ScAnd, ScOr};
        let (op, sides) = (it.op, [&it.left, &it.right]);
        let [left, right] = match op {
            ScAnd | ScOr => [self.tested(&it.left), self.value(&it.right)],
            Eq | Ne | Lt | Lte | Gt | Gte | In => sides.map(|side| self.compared(side)),
            Concat => sides.map(|side| self.operand(method::TEXT_OPERAND, side)),
            Add => sides.map(|side| self.operand(method::OPERAND, side)),
            _ => sides.map(|side| self.value(side)),
        };
        let operation = Expr::BinOp(Spanned::new(ast::BinOp { op, left, right }, span));
        match op {
            Concat | Add => call(method::JOINED, vec![operation], span),
            _ => operation,
        }
    }

    fn unary(&mut self, it: &ast::UnaryOp<'s>) -> ast::UnaryOp<'s> {
        let op = match it.op {
            ast::UnaryOpKind::Not => ast::UnaryOpKind::Not,
            _ => ast::UnaryOpKind::Neg,
        };
        let expr = self.tested(&it.expr);
        ast::UnaryOp { op, expr }
    }

    fn comparison(&mut self, it: &ast::Compare<'s>) -> ast::Compare<'s> {
        let expr = self.compared(&it.expr);
        let mut ops = Vec::new();
        for step in &it.ops {
            let expr = self.compared(&step.expr);
            ops.push(ast::CompareOp { op: step.op, expr });
        }
        ast::Compare { expr, ops }
    }

    fn test(&mut self, it: &Spanned<ast::Test<'s>>) -> ast::Test<'s> {
        let name = it.name;
        self.names.tests.push((name, it.span()));
        let expr = if asks_only_presence(Some(name)) {
            self.expr(&it.expr, Missing::under(name))
        } else {
            self.tested(&it.expr)
        };
        let args = self.args(&it.args, Missing::Error);
        ast::Test { name, expr, args }
    }

    /// `a if b else c`, with `branch` to rewrite `a` and `c`.
    fn choice(
        &mut self,
        it: &Spanned<ast::IfExpr<'s>>,
        missing: Missing,
        branch: &dyn Fn(&mut Self, &Expr<'s>) -> Expr<'s>,
    ) -> Expr<'s> {
        let copy = ast::IfExpr {
            test_expr: self.tested(&it.test_expr),
            true_expr: branch(self, &it.true_expr),
            false_expr: match (&it.false_expr, missing) {
                (Some(other), _) => Some(branch(self, other)),
                (None, Missing::Error) => Some(constant("", self.shifted(it.span()))),
                (None, Missing::Undefined) => None,
            },
        };
        Expr::IfExpr(self.replacing(it, copy))
    }

    fn slice(&mut self, it: &ast::Slice<'s>) -> ast::Slice<'s> {
        ast::Slice {
            expr: self.value(&it.expr),
            start: it.start.as_ref().map(|start| self.value(start)),
            stop: it.stop.as_ref().map(|stop| self.value(stop)),
            step: it.step.as_ref().map(|step| self.value(step)),
        }
    }

    fn expr(&mut self, expr: &Expr<'s>, missing: Missing) -> Expr<'s> {
        let span = self.shifted(expr.span());
        let read = match missing {
            Missing::Error => method::GET,
            Missing::Undefined => method::TRY,
        };
        match expr {
            Expr::Filter(it)
                if !PARTIAL_FILTERS.contains(&it.name) && as_jsonpath(expr).is_none() =>
            {
                self.filter(it)
            }
            Expr::Var(_) | Expr::GetAttr(_) | Expr::GetItem(_) | Expr::Filter(_) => {
                self.chain(read, expr, missing)
            }
            Expr::Const(it) => match it.value.as_str() {
                Some(text) => constant(self.names.constants.add(text), span),
                None => constant(it.value.clone(), span),
            },
            Expr::Call(it) => {
                let capture = call(method::CAPTURE, Vec::new(), span);
                let result = Expr::Call(self.call(it));
                call(method::END_CAPTURE, vec![capture, result], span)
            }
            Expr::Test(it) => Expr::Test(Spanned::new(self.test(it), span)),
            Expr::IfExpr(it) => self.choice(it, missing, &|this, it| this.expr(it, missing)),
            Expr::BinOp(it) => self.binary(it, span),
            Expr::UnaryOp(it) => Expr::UnaryOp(Spanned::new(self.unary(it), span)),
            Expr::Compare(it) => Expr::Compare(Spanned::new(self.comparison(it), span)),
            Expr::Slice(it) => Expr::Slice(Spanned::new(self.slice(it), span)),
            Expr::List(it) => {
                let items = self.values(&it.items);
                Expr::List(Spanned::new(ast::List { items }, span))
            }
            Expr::Tuple(it) => {
                let items = self.values(&it.items);
                Expr::Tuple(Spanned::new(ast::Tuple { items }, span))
            }
            Expr::Map(it) => {
                let (keys, values) = (self.values(&it.keys), self.values(&it.values));
                Expr::Map(Spanned::new(ast::Map { keys, values }, span))
            }
        }
    }

    fn filter(&mut self, filter: &Spanned<ast::Filter<'s>>) -> Expr<'s> {
        let input = filter.expr.as_ref().map(|input| {
            let input = self.expr(input, Missing::under(filter.name));
            guard_input(filter, input, self.shifted(filter.span()))
        });
        self.apply(filter, input)
    }

    pub(super) fn apply(
        &mut self,
        filter: &Spanned<ast::Filter<'s>>,
        expr: Option<Expr<'s>>,
    ) -> Expr<'s> {
        let name = filter.name;
        self.names.filters.push((name, filter.span()));
        let args = self.args(&filter.args, Missing::under(name));
        Expr::Filter(self.replacing(filter, ast::Filter { name, expr, args }))
    }

    /// `a.b` where it is called or assigned to, and so is no lookup.
    pub(super) fn member(&mut self, get: &Spanned<ast::GetAttr<'s>>) -> Expr<'s> {
        attribute(self.value(&get.expr), get.name, self.shifted(get.span()))
    }

    pub(super) fn call(&mut self, it: &Spanned<ast::Call<'s>>) -> Spanned<ast::Call<'s>> {
        let expr = match &it.expr {
            Expr::Var(var) => self.variable(var, Missing::Error),
            Expr::GetAttr(get) => self.member(get),
            other => self.value(other),
        };
        let args = self.args(&it.args, Missing::Error);
        self.replacing(it, ast::Call { expr, args })
    }

    fn args(&mut self, args: &[CallArg<'s>], missing: Missing) -> Vec<CallArg<'s>> {
        let copy = |arg: &CallArg<'s>| match arg {
            CallArg::Pos(expr) => CallArg::Pos(self.expr(expr, missing)),
            CallArg::Kwarg(name, expr) => CallArg::Kwarg(name, self.value(expr)),
            CallArg::PosSplat(expr) => CallArg::PosSplat(self.value(expr)),
            CallArg::KwargSplat(expr) => CallArg::KwargSplat(self.value(expr)),
        };
        args.iter().map(copy).collect()
    }
}
