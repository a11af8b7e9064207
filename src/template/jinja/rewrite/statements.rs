//! Tags: what is printed, assigned, captured or refused.

use minijinja::machinery::Span;
use minijinja::machinery::ast::{self, Expr, Spanned, Stmt};

use super::rewriter::{Rewriter, call, constant, variable};
use crate::template::compile_error::CompileError;
use crate::template::jinja::methods::method;

type Rewritten<T> = Result<T, CompileError>;

fn emit(expr: Expr<'_>, span: Span) -> Stmt<'_> {
    Stmt::EmitExpr(Spanned::new(ast::EmitExpr { expr }, span))
}

fn literal<'s>(words: &str, span: Span) -> Expr<'s> {
    call(method::LITERAL, vec![constant(words, span)], span)
}

fn if_else<'s>(
    expr: Expr<'s>,
    [true_body, false_body]: [Vec<Stmt<'s>>; 2],
    span: Span,
) -> Stmt<'s> {
    let test = ast::IfCond {
        expr,
        true_body,
        false_body,
    };
    Stmt::IfCond(Spanned::new(test, span))
}

fn sequence(children: Vec<Stmt<'_>>, span: Span) -> Stmt<'_> {
    Stmt::Template(Spanned::new(ast::Template { children }, span))
}

fn unavailable(tag: &str, span: Span) -> CompileError {
    let message = format!("`{{% {tag} %}}` is not available");
    let help = "share code through `spec.macros`";
    CompileError::new(message, help, span.start_offset as usize)
}

impl<'s> Rewriter<'s> {
    /// A template that prints something if `condition` is true.
    pub(crate) fn condition(&mut self, condition: &Expr<'s>) -> Stmt<'s> {
        let span = self.shifted(condition.span());
        let print = emit(literal("true", span), span);
        if_else(self.tested(condition), [vec![print], Vec::new()], span)
    }

    fn body(&mut self, body: &[Stmt<'s>]) -> Rewritten<Vec<Stmt<'s>>> {
        body.iter().map(|stmt| self.stmt(stmt)).collect()
    }

    pub(crate) fn stmt(&mut self, stmt: &Stmt<'s>) -> Rewritten<Stmt<'s>> {
        Ok(match stmt {
            Stmt::Template(it) => sequence(self.body(&it.children)?, it.span()),
            Stmt::EmitRaw(it) => {
                let span = self.shifted(it.span());
                emit(literal(it.raw, span), span)
            }
            Stmt::EmitExpr(it) => emit(self.printed(&it.expr), self.shifted(it.span())),
            Stmt::IfCond(it) => {
                let test = self.tested(&it.expr);
                let bodies = [self.body(&it.true_body)?, self.body(&it.false_body)?];
                if_else(test, bodies, self.shifted(it.span()))
            }
            Stmt::ForLoop(it) => {
                let copy = ast::ForLoop {
                    target: self.target(&it.target)?,
                    iter: self.value(&it.iter),
                    filter_expr: it.filter_expr.as_ref().map(|test| self.tested(test)),
                    recursive: it.recursive,
                    body: self.body(&it.body)?,
                    else_body: self.body(&it.else_body)?,
                };
                Stmt::ForLoop(self.replacing(it, copy))
            }
            Stmt::WithBlock(it) => {
                let mut assignments = Vec::new();
                for (target, expr) in &it.assignments {
                    assignments.push((self.target(target)?, self.value(expr)));
                }
                let body = self.body(&it.body)?;
                Stmt::WithBlock(self.replacing(it, ast::WithBlock { assignments, body }))
            }
            Stmt::Set(it) => self.set(it)?,
            Stmt::SetBlock(it) => {
                let filter = it.filter.as_ref().map(|filter| self.block_filter(filter));
                let target = self.target(&it.target)?;
                self.set_block(target, filter, &it.body, self.shifted(it.span()))?
            }
            Stmt::FilterBlock(it) => self.filter_block(it)?,
            Stmt::Macro(it) => Stmt::Macro(self.macro_(it)?),
            Stmt::CallBlock(it) => {
                let copy = ast::CallBlock {
                    call: self.call(&it.call),
                    call_expr_span: self.shifted(it.call_expr_span),
                    macro_decl: self.macro_(&it.macro_decl)?,
                };
                Stmt::CallBlock(self.replacing(it, copy))
            }
            Stmt::Do(it) => return Err(unavailable("do", it.span())),
            Stmt::AutoEscape(it) => return Err(unavailable("autoescape", it.span())),
            Stmt::Block(it) => return Err(unavailable("block", it.span())),
            Stmt::Import(it) => return Err(unavailable("import", it.span())),
            Stmt::FromImport(it) => return Err(unavailable("from", it.span())),
            Stmt::Extends(it) => return Err(unavailable("extends", it.span())),
            Stmt::Include(it) => return Err(unavailable("include", it.span())),
        })
    }

    fn set(&mut self, set: &Spanned<ast::Set<'s>>) -> Rewritten<Stmt<'s>> {
        let span = self.shifted(set.span());
        let (target, expr) = (self.target(&set.target)?, self.value(&set.expr));
        let copy = Stmt::Set(Spanned::new(ast::Set { target, expr }, span));
        let Expr::GetAttr(field) = &set.target else {
            return Ok(copy);
        };
        // Reading the namespace again refuses one that has just come to hold itself.
        let read = if_else(self.value(&field.expr), [Vec::new(), Vec::new()], span);
        Ok(sequence(vec![copy, read], span))
    }

    /// Sets `target` to what `block` prints.
    fn set_block(
        &mut self,
        target: Expr<'s>,
        filter: Option<Expr<'s>>,
        block: &[Stmt<'s>],
        span: Span,
    ) -> Rewritten<Stmt<'s>> {
        let mut body = vec![emit(call(method::CAPTURE, Vec::new(), span), span)];
        body.extend(self.body(block)?);
        body.push(emit(call(method::END_CAPTURE, Vec::new(), span), span));
        let set = ast::SetBlock {
            target,
            filter,
            body,
        };
        Ok(Stmt::SetBlock(Spanned::new(set, span)))
    }

    /// `{% filter f %}…{% endfilter %}` is a set-block whose value is then printed.
    fn filter_block(&mut self, block: &Spanned<ast::FilterBlock<'s>>) -> Rewritten<Stmt<'s>> {
        let span = self.shifted(block.span());
        let result = || variable("$filtered", span);
        let filter = self.block_filter(&block.filter);
        let set = self.set_block(result(), Some(filter), &block.body, span)?;
        let printed = vec![self.text_of(&block.filter), result()];
        let scope = ast::WithBlock {
            assignments: Vec::new(),
            body: vec![set, emit(call(method::PRINT, printed, span), span)],
        };
        Ok(Stmt::WithBlock(Spanned::new(scope, span)))
    }

    /// The engine feeds the block to the innermost filter from its stack, so nothing may wrap these.
    fn block_filter(&mut self, expr: &Expr<'s>) -> Expr<'s> {
        let Expr::Filter(filter) = expr else {
            return self.value(expr);
        };
        let input = filter.expr.as_ref().map(|input| self.block_filter(input));
        self.apply(filter, input)
    }

    fn macro_(&mut self, it: &Spanned<ast::Macro<'s>>) -> Rewritten<Spanned<ast::Macro<'s>>> {
        self.names.assigned.push(it.name);
        let copy = ast::Macro {
            name: it.name,
            args: self.targets(&it.args)?,
            defaults: self.values(&it.defaults),
            body: self.body(&it.body)?,
        };
        Ok(self.replacing(it, copy))
    }

    fn targets(&mut self, targets: &[Expr<'s>]) -> Rewritten<Vec<Expr<'s>>> {
        targets.iter().map(|target| self.target(target)).collect()
    }

    fn target(&mut self, target: &Expr<'s>) -> Rewritten<Expr<'s>> {
        match target {
            Expr::Var(var) => {
                self.names.assigned.push(var.id);
                Ok(variable(var.id, self.shifted(var.span())))
            }
            Expr::List(list) => {
                let items = self.targets(&list.items)?;
                Ok(Expr::List(self.replacing(list, ast::List { items })))
            }
            Expr::GetAttr(get) => Ok(self.member(get)),
            _ => {
                let (message, help) = ("this cannot be assigned to", "name a variable");
                Err(CompileError::new(
                    message,
                    help,
                    target.span().start_offset as usize,
                ))
            }
        }
    }
}
