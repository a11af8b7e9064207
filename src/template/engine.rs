//! Compiles minijinja templates once, and renders them.

use std::collections::BTreeMap;
use std::sync::Arc;

use minijinja::machinery::ast::Stmt;
use minijinja::machinery::{self, CodeGenerator, Instructions, Token};
use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, UndefinedBehavior, Value};

use super::rewrite::{Names, Rewriter};
use super::session::{SESSION, Session, Trace, Unbound};
use super::walk::Cursor;
use super::{Blocked, ObjectView, Output, built_ins, filters};
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::domains::Domains;
use crate::limits::{MAX_TEMPLATE_BYTES, MAX_TEMPLATE_DEPTH, TEMPLATE_FUEL, TEMPLATE_RECURSION};
use crate::wording;

const NAME: &str = "template";
/// Offsets from here on are in `spec.macros`.
const MACROS_SHIFT: usize = 2 * MAX_TEMPLATE_BYTES;
/// Variables that the engine binds by itself.
const IMPLICIT: &[&str] = &["loop", "caller", "range", "dict", "namespace"];

/// A byte offset in a template, or in the macros.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Spot {
    pub(crate) in_macros: bool,
    pub(crate) offset: usize,
}

impl Spot {
    pub(super) fn at(shifted: usize) -> Self {
        Self {
            in_macros: shifted >= MACROS_SHIFT,
            offset: shifted % MACROS_SHIFT,
        }
    }
}

#[derive(Debug)]
pub(crate) struct CompileError {
    pub(crate) problem: Diagnostic,
    pub(crate) spot: Spot,
}

impl CompileError {
    pub(super) fn new(message: impl Into<String>, help: impl Into<String>, spot: Spot) -> Self {
        Self {
            problem: Diagnostic::new(Code::InvalidTemplate, message, help),
            spot,
        }
    }

    fn syntax(error: &Error, shift: usize) -> Self {
        let message = format!(
            "the template does not parse: {}",
            error.detail().unwrap_or("syntax error")
        );
        Self::new(
            message,
            "correct it; the language is Jinja's",
            Spot::at(shift + error.range().map_or(0, |range| range.start)),
        )
    }
}

/// What a variable stands for.
#[derive(Debug, Clone)]
pub(crate) enum Binding {
    ObjectView(Arc<ObjectView>),
    Text(String),
    None,
    /// Reading the variable ends the render this way.
    Unbound(Blocked),
}

pub(crate) struct Template<'s> {
    instructions: Instructions<'s>,
    /// Every name that it, or a macro that it calls, may read.
    pub(crate) variables: Vec<&'s str>,
}

/// A top-level statement of `spec.macros`.
struct Definition<'s> {
    stmt: Stmt<'s>,
    names: Names<'s>,
    /// Absent for a statement that every template gets, such as a `set`.
    macro_name: Option<&'s str>,
}

pub(crate) struct Engine<'s> {
    environment: Environment<'static>,
    definitions: Vec<Definition<'s>>,
}

impl<'s> Engine<'s> {
    pub(crate) fn new(domains: Arc<Domains>) -> Self {
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_fuel(Some(TEMPLATE_FUEL));
        environment.set_recursion_limit(TEMPLATE_RECURSION);
        // Debug mode copies variables into errors, and `debug()` prints them all.
        environment.set_debug(false);
        environment.remove_global("debug");
        built_ins::register(&mut environment);
        filters::register(&mut environment, domains);
        Self {
            environment,
            definitions: Vec::new(),
        }
    }

    /// Makes the macros of `source` available to the templates that are compiled later.
    pub(crate) fn define(&mut self, source: &'s str) -> Result<(), CompileError> {
        let Stmt::Template(template) = parse(source, MACROS_SHIFT)? else {
            return Ok(());
        };
        for stmt in &template.children {
            let stray = |offset: u32| {
                let spot = Spot {
                    in_macros: true,
                    offset: offset as usize,
                };
                CompileError::new(
                    "this is outside any macro, so it would never be printed",
                    "put it between `{% macro name() %}` and `{% endmacro %}`",
                    spot,
                )
            };
            let macro_name = match stmt {
                Stmt::Macro(it) => Some(it.name),
                Stmt::Set(_) | Stmt::SetBlock(_) => None,
                Stmt::EmitRaw(it) if it.raw.trim().is_empty() => continue,
                Stmt::EmitRaw(it) => return Err(stray(it.span().start_offset)),
                _ => return Err(stray(0)),
            };
            let mut rewriter = Rewriter::new(source, MACROS_SHIFT as u32);
            let stmt = rewriter.stmt(stmt)?;
            self.check_filters(&rewriter.names)?;
            self.definitions.push(Definition {
                stmt,
                names: rewriter.names,
                macro_name,
            });
        }
        Ok(())
    }

    /// `variables` are the names that a render will bind.
    pub(crate) fn compile(
        &self,
        source: &'s str,
        variables: &[&str],
    ) -> Result<Template<'s>, CompileError> {
        let mut rewriter = Rewriter::new(source, 0);
        let body = rewriter.stmt(&parse(source, 0)?)?;
        self.finish(source, &body, rewriter.names, variables)
    }

    /// A template whose output is empty unless the expression `source` is true.
    pub(crate) fn compile_condition(
        &self,
        source: &'s str,
        variables: &[&str],
    ) -> Result<Template<'s>, CompileError> {
        check_limits(source, true, 0)?;
        let mut rewriter = Rewriter::new(source, 0);
        let body = rewriter.condition(
            &machinery::parse_expr(source).map_err(|error| CompileError::syntax(&error, 0))?,
        )?;
        self.finish(source, &body, rewriter.names, variables)
    }

    fn finish(
        &self,
        source: &'s str,
        body: &Stmt<'s>,
        names: Names<'s>,
        variables: &[&str],
    ) -> Result<Template<'s>, CompileError> {
        self.check_filters(&names)?;
        let defined = self.definitions.iter().flat_map(|it| {
            it.macro_name
                .map_or_else(|| it.names.assigned.clone(), |name| vec![name])
        });
        let known: Vec<&str> = variables
            .iter()
            .chain(&names.assigned)
            .copied()
            .chain(defined)
            .collect();
        if let Some((name, spot)) = names
            .required
            .iter()
            .find(|(name, _)| !known.contains(name) && !IMPLICIT.contains(name))
        {
            return Err(CompileError::new(
                format!("unknown variable `{name}`"),
                wording::advice(name, known),
                *spot,
            ));
        }
        let mut read = names.read;
        let mut needed = vec![false; self.definitions.len()];
        let is_wanted = |it: &Definition<'s>, read: &[&str]| {
            it.macro_name.is_none_or(|name| read.contains(&name))
        };
        while let Some(index) = (0..needed.len())
            .find(|&index| !needed[index] && is_wanted(&self.definitions[index], &read))
        {
            needed[index] = true;
            read.extend(&self.definitions[index].names.read);
            read.sort_unstable();
            read.dedup();
        }
        read.sort_unstable();
        read.dedup();
        let mut generator = CodeGenerator::new(NAME, source);
        let definitions = self
            .definitions
            .iter()
            .zip(needed)
            .filter(|(_, needed)| *needed)
            .map(|(it, _)| &it.stmt);
        definitions
            .chain([body])
            .for_each(|stmt| generator.compile_stmt(stmt));
        Ok(Template {
            instructions: generator.finish().0,
            variables: read,
        })
    }

    /// The engine itself finds an unknown filter only when it gets there.
    fn check_filters(&self, names: &Names<'_>) -> Result<(), CompileError> {
        let mut state = self.environment.empty_state();
        for (what, names) in [("filter", &names.filters), ("test", &names.tests)] {
            for (name, spot) in names {
                if !state
                    .perform_test(what, &[Value::from(*name)])
                    .unwrap_or(true)
                {
                    let nearest = wording::nearest(name, filters::SUGGESTED.iter().copied())
                        .unwrap_or_default();
                    let help = format!("the nearest name is `{nearest}`");
                    return Err(CompileError::new(
                        format!("unknown {what} `{name}`"),
                        help,
                        *spot,
                    ));
                }
            }
        }
        Ok(())
    }

    /// A failure comes with where in the template it happened.
    pub(crate) fn render(
        &self,
        template: &Template<'_>,
        bindings: Vec<(&str, Binding)>,
        notes: &mut Trace,
    ) -> Result<Output, (Blocked, Spot)> {
        let session = Session::new(std::mem::take(notes));
        let variables = bindings.into_iter().map(|(name, binding)| {
            let value = match binding {
                Binding::ObjectView(subject) => session.view(Cursor::root(subject)),
                Binding::Text(text) => Value::from(text),
                Binding::None => Value::from(()),
                Binding::Unbound(stop) => Value::from_object(Unbound(stop)),
            };
            (name, value)
        });
        let root = Value::from_pairs(
            variables.chain([(SESSION, Value::from_dyn_object(Arc::clone(&session)))]),
        );
        let (blocks, mut bypassed) = (BTreeMap::new(), String::new());
        let mut sink = machinery::make_string_output(&mut bypassed);
        let error = machinery::eval(
            &self.environment,
            &template.instructions,
            root,
            &blocks,
            &mut sink,
            AutoEscape::None,
        )
        .err();
        drop(sink);

        let progress = std::mem::take(&mut *session.progress());
        *notes = progress.notes;
        let spot = Spot::at(
            error
                .as_ref()
                .and_then(Error::range)
                .map_or(0, |range| range.start),
        );
        match progress.stop.or_else(|| error.as_ref().map(explain)) {
            Some(stop) => Err((stop, spot)),
            None if bypassed.is_empty() => Ok(progress.output),
            None => Err((
                Diagnostic::new(
                    Code::TemplateFailed,
                    "`{% call %}` was given something that is not a macro",
                    "name a macro",
                )
                .into(),
                spot,
            )),
        }
    }
}

pub(super) fn explain(error: &Error) -> Blocked {
    let (message, help) = match (error.kind(), error.detail()) {
        (ErrorKind::OutOfFuel, _) => (
            format!("the template ran past its fuel limit of {TEMPLATE_FUEL} steps"),
            "make it do less",
        ),
        (_, Some(detail)) => (
            crate::wording::clip(detail),
            "correct the template, or the value that it reads",
        ),
        (kind, None) => (
            kind.to_string(),
            "correct the template, or the value that it reads",
        ),
    };
    Diagnostic::new(Code::TemplateFailed, message, help).into()
}

fn parse(source: &str, shift: usize) -> Result<Stmt<'_>, CompileError> {
    check_limits(source, false, shift)?;
    machinery::parse(source, NAME, SyntaxConfig::default())
        .map_err(|error| CompileError::syntax(&error, shift))
}

pub(super) fn check_size(source: &str, spot: Spot) -> Result<(), CompileError> {
    let message = || {
        format!(
            "the template is over the limit of {} KiB",
            MAX_TEMPLATE_BYTES >> 10
        )
    };
    (source.len() <= MAX_TEMPLATE_BYTES)
        .then_some(())
        .ok_or_else(|| CompileError::new(message(), "move its data into `values`", spot))
}

/// The parser bounds its own recursion, but not the depth of `1+1+…`, which it builds in a loop.
fn check_limits(source: &str, is_expression: bool, shift: usize) -> Result<(), CompileError> {
    check_size(source, Spot::at(shift))?;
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
            return Err(CompileError::new(
                message,
                "split it with `{% set %}`, or use `lookup`",
                Spot::at(shift + span.start_offset as usize),
            ));
        }
    }
    Ok(())
}
