//! Tags: what is printed, assigned, captured or refused.

use minijinja::machinery::Span;
use minijinja::machinery::ast::{self, Expr, Spanned, Stmt};

use super::rewriter::{Rewriter, Rewritten, call, constant};
use crate::template::compile_error::CompileError;
use crate::template::jinja::methods::method;

fn emit(expr: Expr<'_>, span: Span) -> Stmt<'_> {
    Stmt::EmitExpr(Spanned::new(ast::EmitExpr { expr }, span))
}

impl<'s> Rewriter<'s> {
    /// A template that prints something if `condition` is true.
    pub(crate) fn condition(&mut self, condition: &Expr<'s>) -> Rewritten<Stmt<'s>> {
        let span = self.span(condition.span());
        let true_body = vec![emit(
            call(method::LITERAL, vec![constant("true", span)], span),
            span,
        )];
        let test = ast::IfCond {
            expr: self.tested(condition)?,
            true_body,
            false_body: Vec::new(),
        };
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

    pub(crate) fn stmt(&mut self, stmt: &Stmt<'s>) -> Rewritten<Stmt<'s>> {
        let refused = |tag: &str, span| {
            CompileError::new(
                format!("`{{% {tag} %}}` is not available"),
                "share code through `spec.macros`",
                self.spot(span),
            )
        };
        Ok(match stmt {
            Stmt::Template(it) => Stmt::Template(Spanned::new(
                ast::Template {
                    children: self.body(&it.children)?,
                },
                it.span(),
            )),
            Stmt::EmitRaw(it) => emit(
                call(
                    method::LITERAL,
                    vec![constant(it.raw, it.span())],
                    self.span(it.span()),
                ),
                it.span(),
            ),
            Stmt::EmitExpr(it) => emit(self.printed(&it.expr)?, self.span(it.span())),
            Stmt::IfCond(it) => {
                let (expr, true_body, false_body) = (
                    self.tested(&it.expr)?,
                    self.body(&it.true_body)?,
                    self.body(&it.false_body)?,
                );
                Stmt::IfCond(Spanned::new(
                    ast::IfCond {
                        expr,
                        true_body,
                        false_body,
                    },
                    self.span(it.span()),
                ))
            }
            Stmt::ForLoop(it) => {
                let copy = ast::ForLoop {
                    target: self.target(&it.target)?,
                    iter: self.value(&it.iter)?,
                    filter_expr: it
                        .filter_expr
                        .as_ref()
                        .map(|test| self.tested(test))
                        .transpose()?,
                    recursive: it.recursive,
                    body: self.body(&it.body)?,
                    else_body: self.body(&it.else_body)?,
                };
                Stmt::ForLoop(Spanned::new(copy, self.span(it.span())))
            }
            Stmt::WithBlock(it) => {
                let assignments = it
                    .assignments
                    .iter()
                    .map(|(target, expr)| Ok((self.target(target)?, self.value(expr)?)));
                let assignments = assignments.collect::<Rewritten<_>>()?;
                Stmt::WithBlock(Spanned::new(
                    ast::WithBlock {
                        assignments,
                        body: self.body(&it.body)?,
                    },
                    self.span(it.span()),
                ))
            }
            Stmt::Set(it) => self.set(it)?,
            Stmt::SetBlock(it) => {
                let span = self.span(it.span());
                let filter = it
                    .filter
                    .as_ref()
                    .map(|filter| self.block_filter(filter))
                    .transpose()?;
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
                    ast::CallBlock {
                        call,
                        call_expr_span: self.span(it.call_expr_span),
                        macro_decl,
                    },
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
            ast::Set {
                target: self.target(&set.target)?,
                expr: self.value(&set.expr)?,
            },
            span,
        ));
        let Expr::GetAttr(field) = &set.target else {
            return Ok(copy);
        };
        // Reading the namespace again refuses one that has just come to hold itself.
        let read = ast::IfCond {
            expr: self.value(&field.expr)?,
            true_body: Vec::new(),
            false_body: Vec::new(),
        };
        Ok(Stmt::Template(Spanned::new(
            ast::Template {
                children: vec![copy, Stmt::IfCond(Spanned::new(read, span))],
            },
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
        let print = call(
            method::PRINT,
            vec![self.text_of(&block.filter), result()],
            span,
        );
        let body = vec![Stmt::SetBlock(Spanned::new(set, span)), emit(print, span)];
        Ok(Stmt::WithBlock(Spanned::new(
            ast::WithBlock {
                assignments: Vec::new(),
                body,
            },
            span,
        )))
    }

    /// The engine feeds the block to the innermost filter from its stack, so nothing may wrap these.
    fn block_filter(&mut self, expr: &Expr<'s>) -> Rewritten<Expr<'s>> {
        let Expr::Filter(filter) = expr else {
            return self.value(expr);
        };
        let input = filter
            .expr
            .as_ref()
            .map(|input| self.block_filter(input))
            .transpose()?;
        self.apply(filter, input)
    }

    fn macro_(&mut self, it: &Spanned<ast::Macro<'s>>) -> Rewritten<Spanned<ast::Macro<'s>>> {
        self.names.assigned.push(it.name);
        let args = it
            .args
            .iter()
            .map(|arg| self.target(arg))
            .collect::<Rewritten<_>>()?;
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
                let items = list
                    .items
                    .iter()
                    .map(|item| self.target(item))
                    .collect::<Rewritten<_>>()?;
                Expr::List(Spanned::new(ast::List { items }, span))
            }
            Expr::GetAttr(get) => Expr::GetAttr(Spanned::new(
                ast::GetAttr {
                    expr: self.value(&get.expr)?,
                    name: get.name,
                },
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
}
