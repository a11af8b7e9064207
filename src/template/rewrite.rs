//! Copies a template's syntax tree so that every read and every print goes through the session.

use minijinja::Value;
use minijinja::machinery::Span;
use minijinja::machinery::ast::{self, BinOpKind, CallArg, Expr, Spanned, Stmt};

use super::engine::{CompileError, Spot};
use super::session::{SESSION, method};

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
        if matches!(name, "default" | "d" | "defined" | "undefined") { Self::Undefined } else { Self::Error }
    }
}

/// The names in a template, each with its place.
#[derive(Default)]
pub(super) struct Names<'s> {
    pub(super) read: Vec<&'s str>,
    /// Those read with no default.
    pub(super) required: Vec<(&'s str, Spot)>,
    pub(super) assigned: Vec<&'s str>,
    pub(super) filters: Vec<(&'s str, Spot)>,
    pub(super) tests: Vec<(&'s str, Spot)>,
}

pub(super) struct Rewriter<'s> {
    source: &'s str,
    /// Added to every offset, so that an error tells the macros from the template.
    shift: u32,
    pub(super) names: Names<'s>,
}

type Rewritten<T> = Result<T, CompileError>;

fn constant<'s>(text: &str, span: Span) -> Expr<'s> {
    Expr::Const(Spanned::new(ast::Const { value: Value::from(text) }, span))
}

fn call<'s>(name: &'static str, args: Vec<Expr<'s>>, span: Span) -> Expr<'s> {
    let session = Expr::Var(Spanned::new(ast::Var { id: SESSION }, span));
    let expr = Expr::GetAttr(Spanned::new(ast::GetAttr { expr: session, name }, span));
    Expr::Call(Spanned::new(ast::Call { expr, args: args.into_iter().map(CallArg::Pos).collect() }, span))
}

fn emit(expr: Expr<'_>, span: Span) -> Stmt<'_> {
    Stmt::EmitExpr(Spanned::new(ast::EmitExpr { expr }, span))
}

/// The JSONPath, if this is `… | jsonpath(path)`.
fn as_jsonpath<'e, 's>(expr: &'e Expr<'s>) -> Option<(&'e Expr<'s>, &'e Expr<'s>)> {
    let Expr::Filter(filter) = expr else { return None };
    match (filter.name, &filter.expr, filter.args.as_slice()) {
        ("jsonpath", Some(input), [CallArg::Pos(path) | CallArg::Kwarg("path", path)]) => Some((input, path)),
        _ => None,
    }
}

impl<'s> Rewriter<'s> {
    pub(super) fn new(source: &'s str, shift: u32) -> Self {
        Self { source, shift, names: Names::default() }
    }

    fn span(&self, span: Span) -> Span {
        Span {
            start_offset: span.start_offset + self.shift,
            end_offset: span.end_offset + self.shift,
            ..span
        }
    }

    fn spot(&self, span: Span) -> Spot {
        Spot::at(self.span(span).start_offset as usize)
    }

    /// From the start of the expression's first operand, which its own span may leave out.
    fn whole_span(expr: &Expr<'s>) -> Span {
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

    fn text_of(&self, expr: &Expr<'s>) -> Expr<'s> {
        let span = Self::whole_span(expr);
        constant(
            &crate::diagnostic::clip(
                self.source.get(span.start_offset as usize..span.end_offset as usize).unwrap_or_default(),
            ),
            span,
        )
    }

    /// A template that prints something if `condition` is true.
    pub(super) fn condition(&mut self, condition: &Expr<'s>) -> Rewritten<Stmt<'s>> {
        let span = self.span(condition.span());
        let true_body = vec![emit(call(method::LITERAL, vec![constant("true", span)], span), span)];
        let test = ast::IfCond { expr: self.value(condition)?, true_body, false_body: Vec::new() };
        Ok(Stmt::IfCond(Spanned::new(test, span)))
    }

    fn body(&mut self, body: &[Stmt<'s>]) -> Rewritten<Vec<Stmt<'s>>> {
        body.iter().map(|stmt| self.stmt(stmt)).collect()
    }

    fn captured(&mut self, body: &[Stmt<'s>], span: Span) -> Rewritten<Vec<Stmt<'s>>> {
        let mut out = vec![emit(call(method::CAPTURE, Vec::new(), span), span)];
        out.extend(self.body(body)?);
        out.push(emit(call(method::END_CAPTURE, Vec::new(), span), span));
        Ok(out)
    }

    pub(super) fn stmt(&mut self, stmt: &Stmt<'s>) -> Rewritten<Stmt<'s>> {
        let refused = |tag: &str, span| {
            CompileError::new(
                format!("`{{% {tag} %}}` is not available"),
                "share code through `spec.macros`",
                self.spot(span),
            )
        };
        Ok(match stmt {
            Stmt::Template(it) => {
                Stmt::Template(Spanned::new(ast::Template { children: self.body(&it.children)? }, it.span()))
            }
            Stmt::EmitRaw(it) => emit(
                call(method::LITERAL, vec![constant(it.raw, it.span())], self.span(it.span())),
                it.span(),
            ),
            Stmt::EmitExpr(it) => emit(self.printed(&it.expr)?, self.span(it.span())),
            Stmt::IfCond(it) => {
                let (expr, true_body, false_body) =
                    (self.value(&it.expr)?, self.body(&it.true_body)?, self.body(&it.false_body)?);
                Stmt::IfCond(Spanned::new(ast::IfCond { expr, true_body, false_body }, self.span(it.span())))
            }
            Stmt::ForLoop(it) => {
                let copy = ast::ForLoop {
                    target: self.target(&it.target)?,
                    iter: self.value(&it.iter)?,
                    filter_expr: self.optional(it.filter_expr.as_ref())?,
                    recursive: it.recursive,
                    body: self.body(&it.body)?,
                    else_body: self.body(&it.else_body)?,
                };
                Stmt::ForLoop(Spanned::new(copy, self.span(it.span())))
            }
            Stmt::WithBlock(it) => {
                let assignments =
                    it.assignments.iter().map(|(target, expr)| Ok((self.target(target)?, self.value(expr)?)));
                let assignments = assignments.collect::<Rewritten<_>>()?;
                Stmt::WithBlock(Spanned::new(
                    ast::WithBlock { assignments, body: self.body(&it.body)? },
                    self.span(it.span()),
                ))
            }
            Stmt::Set(it) => self.set(it)?,
            Stmt::SetBlock(it) => {
                let span = self.span(it.span());
                let filter = it.filter.as_ref().map(|filter| self.block_filter(filter)).transpose()?;
                Stmt::SetBlock(Spanned::new(
                    ast::SetBlock {
                        target: self.target(&it.target)?,
                        filter,
                        body: self.captured(&it.body, span)?,
                    },
                    span,
                ))
            }
            Stmt::FilterBlock(it) => self.filter_block(it)?,
            Stmt::Macro(it) => Stmt::Macro(self.macro_(it)?),
            Stmt::CallBlock(it) => {
                let (call, macro_decl) = (self.call(&it.call)?, self.macro_(&it.macro_decl)?);
                Stmt::CallBlock(Spanned::new(
                    ast::CallBlock { call, call_expr_span: self.span(it.call_expr_span), macro_decl },
                    self.span(it.span()),
                ))
            }
            Stmt::Do(it) => return Err(refused("do", it.span())),
            Stmt::AutoEscape(it) => return Err(refused("autoescape", it.span())),
            Stmt::Block(it) => return Err(refused("block", it.span())),
            Stmt::Import(it) => return Err(refused("import", it.span())),
            Stmt::FromImport(it) => return Err(refused("from", it.span())),
            Stmt::Extends(it) => return Err(refused("extends", it.span())),
            Stmt::Include(it) => return Err(refused("include", it.span())),
        })
    }

    fn set(&mut self, set: &Spanned<ast::Set<'s>>) -> Rewritten<Stmt<'s>> {
        let span = self.span(set.span());
        let copy = Stmt::Set(Spanned::new(
            ast::Set { target: self.target(&set.target)?, expr: self.value(&set.expr)? },
            span,
        ));
        let Expr::GetAttr(field) = &set.target else { return Ok(copy) };
        // Reading the namespace again refuses one that has just come to hold itself.
        let read =
            ast::IfCond { expr: self.value(&field.expr)?, true_body: Vec::new(), false_body: Vec::new() };
        Ok(Stmt::Template(Spanned::new(
            ast::Template { children: vec![copy, Stmt::IfCond(Spanned::new(read, span))] },
            span,
        )))
    }

    /// `{% filter f %}…{% endfilter %}` is a set-block whose value is then printed.
    fn filter_block(&mut self, block: &Spanned<ast::FilterBlock<'s>>) -> Rewritten<Stmt<'s>> {
        let span = self.span(block.span());
        let result = || Expr::Var(Spanned::new(ast::Var { id: "$filtered" }, span));
        let set = ast::SetBlock {
            target: result(),
            filter: Some(self.block_filter(&block.filter)?),
            body: self.captured(&block.body, span)?,
        };
        let print = call(method::PRINT, vec![self.text_of(&block.filter), result()], span);
        let body = vec![Stmt::SetBlock(Spanned::new(set, span)), emit(print, span)];
        Ok(Stmt::WithBlock(Spanned::new(ast::WithBlock { assignments: Vec::new(), body }, span)))
    }

    /// The engine feeds the block to the innermost filter from its stack, so nothing may wrap these.
    fn block_filter(&mut self, expr: &Expr<'s>) -> Rewritten<Expr<'s>> {
        let Expr::Filter(filter) = expr else { return self.value(expr) };
        let input = filter.expr.as_ref().map(|input| self.block_filter(input)).transpose()?;
        self.apply(filter, input)
    }

    fn macro_(&mut self, it: &Spanned<ast::Macro<'s>>) -> Rewritten<Spanned<ast::Macro<'s>>> {
        self.names.assigned.push(it.name);
        let args = it.args.iter().map(|arg| self.target(arg)).collect::<Rewritten<_>>()?;
        let copy = ast::Macro {
            name: it.name,
            args,
            defaults: self.values(&it.defaults)?,
            body: self.body(&it.body)?,
        };
        Ok(Spanned::new(copy, self.span(it.span())))
    }

    fn target(&mut self, target: &Expr<'s>) -> Rewritten<Expr<'s>> {
        let span = self.span(target.span());
        Ok(match target {
            Expr::Var(var) => {
                self.names.assigned.push(var.id);
                Expr::Var(Spanned::new(ast::Var { id: var.id }, span))
            }
            Expr::List(list) => {
                let items = list.items.iter().map(|item| self.target(item)).collect::<Rewritten<_>>()?;
                Expr::List(Spanned::new(ast::List { items }, span))
            }
            Expr::GetAttr(get) => Expr::GetAttr(Spanned::new(
                ast::GetAttr { expr: self.value(&get.expr)?, name: get.name },
                span,
            )),
            _ => {
                return Err(CompileError::new(
                    "this cannot be assigned to",
                    "name a variable",
                    self.spot(target.span()),
                ));
            }
        })
    }

    /// An expression that prints `expr`.
    fn printed(&mut self, expr: &Expr<'s>) -> Rewritten<Expr<'s>> {
        let span = self.span(Self::whole_span(expr));
        Ok(match expr {
            Expr::IfExpr(it) => {
                let (test_expr, true_expr) = (self.value(&it.test_expr)?, self.printed(&it.true_expr)?);
                let false_expr =
                    it.false_expr.as_ref().map_or(Ok(constant("", span)), |other| self.printed(other))?;
                Expr::IfExpr(Spanned::new(
                    ast::IfExpr { test_expr, true_expr, false_expr: Some(false_expr) },
                    span,
                ))
            }
            Expr::Call(it) => {
                call(method::PRINT_RESULT, vec![self.text_of(expr), Expr::Call(self.call(it)?)], span)
            }
            _ => self.chain(method::PRINT, expr, Missing::Error)?,
        })
    }

    /// Calls the session with the start of a chain of lookups, and its keys.
    fn chain(&mut self, method: &'static str, expr: &Expr<'s>, missing: Missing) -> Rewritten<Expr<'s>> {
        let span = self.span(Self::whole_span(expr));
        let (mut start, mut args) = (expr, Vec::new());
        loop {
            let (inner, key) = match (start, as_jsonpath(start)) {
                (Expr::GetAttr(get), _) => (&get.expr, constant(get.name, span)),
                (Expr::GetItem(get), _) => (&get.expr, self.value(&get.subscript_expr)?),
                (_, Some((input, path))) => (input, call(method::QUERY, vec![self.value(path)?], span)),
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

    fn value(&mut self, expr: &Expr<'s>) -> Rewritten<Expr<'s>> {
        self.expr(expr, Missing::Error)
    }

    fn values(&mut self, exprs: &[Expr<'s>]) -> Rewritten<Vec<Expr<'s>>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn optional(&mut self, expr: Option<&Expr<'s>>) -> Rewritten<Option<Expr<'s>>> {
        expr.map(|expr| self.value(expr)).transpose()
    }

    fn as_text(&mut self, expr: &Expr<'s>) -> Rewritten<Expr<'s>> {
        Ok(call(method::TEXT, vec![self.value(expr)?], self.span(expr.span())))
    }

    fn expr(&mut self, expr: &Expr<'s>, missing: Missing) -> Rewritten<Expr<'s>> {
        let span = self.span(expr.span());
        let read = if missing == Missing::Error { method::GET } else { method::TRY };
        Ok(match expr {
            Expr::Var(_) | Expr::GetAttr(_) | Expr::GetItem(_) => self.chain(read, expr, missing)?,
            Expr::Filter(it) if PARTIAL_FILTERS.contains(&it.name) || as_jsonpath(expr).is_some() => {
                self.chain(read, expr, missing)?
            }
            Expr::Filter(it) => self.filter(it)?,
            Expr::Const(it) => Expr::Const(Spanned::new(ast::Const { value: it.value.clone() }, span)),
            Expr::Call(it) => call(
                method::END_CAPTURE,
                vec![call(method::CAPTURE, Vec::new(), span), Expr::Call(self.call(it)?)],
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
                let (test_expr, true_expr) = (self.value(&it.test_expr)?, self.expr(&it.true_expr, missing)?);
                let false_expr = it.false_expr.as_ref().map(|other| self.expr(other, missing)).transpose()?;
                let false_expr =
                    false_expr.or_else(|| (missing == Missing::Error).then(|| constant("", span)));
                Expr::IfExpr(Spanned::new(ast::IfExpr { test_expr, true_expr, false_expr }, span))
            }
            Expr::BinOp(it) => {
                let mut operand = |expr| {
                    if matches!(it.op, BinOpKind::Concat) { self.as_text(expr) } else { self.value(expr) }
                };
                Expr::BinOp(Spanned::new(
                    ast::BinOp { op: it.op, left: operand(&it.left)?, right: operand(&it.right)? },
                    span,
                ))
            }
            Expr::UnaryOp(it) => {
                let op = if matches!(it.op, ast::UnaryOpKind::Not) {
                    ast::UnaryOpKind::Not
                } else {
                    ast::UnaryOpKind::Neg
                };
                Expr::UnaryOp(Spanned::new(ast::UnaryOp { op, expr: self.value(&it.expr)? }, span))
            }
            Expr::Compare(it) => {
                let ops = it
                    .ops
                    .iter()
                    .map(|step| Ok(ast::CompareOp { op: step.op, expr: self.value(&step.expr)? }))
                    .collect::<Rewritten<_>>()?;
                Expr::Compare(Spanned::new(ast::Compare { expr: self.value(&it.expr)?, ops }, span))
            }
            Expr::Slice(it) => {
                let (start, stop, step) = (
                    self.optional(it.start.as_ref())?,
                    self.optional(it.stop.as_ref())?,
                    self.optional(it.step.as_ref())?,
                );
                Expr::Slice(Spanned::new(ast::Slice { expr: self.value(&it.expr)?, start, stop, step }, span))
            }
            Expr::List(it) => Expr::List(Spanned::new(ast::List { items: self.values(&it.items)? }, span)),
            Expr::Tuple(it) => Expr::Tuple(Spanned::new(ast::Tuple { items: self.values(&it.items)? }, span)),
            Expr::Map(it) => Expr::Map(Spanned::new(
                ast::Map { keys: self.values(&it.keys)?, values: self.values(&it.values)? },
                span,
            )),
        })
    }

    fn filter(&mut self, filter: &Spanned<ast::Filter<'s>>) -> Rewritten<Expr<'s>> {
        let input =
            filter.expr.as_ref().map(|input| self.expr(input, Missing::under(filter.name))).transpose()?;
        self.apply(filter, input)
    }

    fn apply(&mut self, filter: &Spanned<ast::Filter<'s>>, expr: Option<Expr<'s>>) -> Rewritten<Expr<'s>> {
        self.names.filters.push((filter.name, self.spot(filter.span())));
        Ok(Expr::Filter(Spanned::new(
            ast::Filter {
                name: filter.name,
                expr,
                args: self.args(&filter.args, Missing::under(filter.name))?,
            },
            self.span(filter.span()),
        )))
    }

    fn call(&mut self, it: &Spanned<ast::Call<'s>>) -> Rewritten<Spanned<ast::Call<'s>>> {
        let expr = match &it.expr {
            Expr::Var(var) => self.variable(var, Missing::Error),
            Expr::GetAttr(get) => Expr::GetAttr(Spanned::new(
                ast::GetAttr { expr: self.value(&get.expr)?, name: get.name },
                self.span(get.span()),
            )),
            other => self.value(other)?,
        };
        Ok(Spanned::new(ast::Call { expr, args: self.args(&it.args, Missing::Error)? }, self.span(it.span())))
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
