//! Compiles minijinja templates once, and renders them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use minijinja::machinery::ast::Stmt;
use minijinja::machinery::{self, CodeGenerator, Instructions};
use minijinja::{AutoEscape, Environment, Error, State, UndefinedBehavior, Value};

use super::chain::Unbound;
use super::composed::Constants;
use super::fields::container;
use super::parse::{NAME, parse_expression, parse_template};
use super::rewrite::{Names, Rewriter};
use super::session::{SESSION, Session, Trace};
use super::{built_ins, filters, regexes};
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::domains::Domains;
use crate::limits::{TEMPLATE_FUEL, TEMPLATE_RECURSION};
use crate::template::blocked::Blocked;
use crate::template::compile_error::{CompileError, MACROS_SHIFT, Spot};
use crate::template::external_url::ExternalUrls;
use crate::template::output::Output;
use crate::template::view::ObjectView;
use crate::template::walk::Cursor;
use crate::wording;

/// Variables that the engine binds by itself.
const IMPLICIT: &[&str] = &["loop", "caller", "range", "dict", "namespace", "fail"];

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
    constants: Arc<Constants>,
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
    pub(crate) fn new() -> Self {
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_fuel(Some(TEMPLATE_FUEL));
        environment.set_recursion_limit(TEMPLATE_RECURSION);
        // Debug mode copies variables into errors, and `debug()` prints them all.
        environment.set_debug(false);
        environment.remove_global("debug");
        built_ins::register(&mut environment);
        filters::register(&mut environment);
        regexes::register(&mut environment);
        Self {
            environment,
            definitions: Vec::new(),
        }
    }

    /// Adds the one filter that needs to know the cluster.
    pub(crate) fn add_external_url(&mut self, domains: Domains) {
        let urls = ExternalUrls::new(domains);
        let filter = move |state: &State, it: &Value| filters::external_url(state, it, &urls);
        self.environment.add_filter("external_url", filter);
    }

    /// Makes the macros of `source` available to the templates that are compiled later.
    pub(crate) fn define(&mut self, source: &'s str) -> Result<(), CompileError> {
        let Stmt::Template(template) = parse_template(source)? else {
            return Ok(());
        };
        for stmt in &template.children {
            let stray = |offset: u32| {
                let message = "this is outside any macro, so it would never be printed";
                let help = "put it between `{% macro name() %}` and `{% endmacro %}`";
                CompileError::new(message, help, offset as usize)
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
        let body = rewriter.stmt(&parse_template(source)?)?;
        self.finish(source, &body, rewriter.names, variables)
    }

    /// A template whose output is empty unless the expression `source` is true.
    pub(crate) fn compile_condition(
        &self,
        source: &'s str,
        variables: &[&str],
    ) -> Result<Template<'s>, CompileError> {
        let mut rewriter = Rewriter::new(source, 0);
        let body = rewriter.condition(&parse_expression(source)?);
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
        self.check_variables(&names, variables)?;
        let mut read = BTreeSet::from_iter(names.read);
        let mut constants = names.constants;
        let mut generator = CodeGenerator::new(NAME, source);
        for definition in self.needed_definitions(&mut read) {
            generator.compile_stmt(&definition.stmt);
            constants.add_all(&definition.names.constants);
        }
        generator.compile_stmt(body);
        Ok(Template {
            instructions: generator.finish().0,
            constants: Arc::new(constants),
            variables: read.into_iter().collect(),
        })
    }

    /// The definitions that a template needs which reads the names in `read`. What they read is added to it.
    fn needed_definitions(&self, read: &mut BTreeSet<&'s str>) -> Vec<&Definition<'s>> {
        loop {
            let is_needed =
                |it: &&Definition<'s>| it.macro_name.is_none_or(|name| read.contains(name));
            let needed: Vec<_> = self.definitions.iter().filter(is_needed).collect();
            let before = read.len();
            read.extend(needed.iter().flat_map(|it| &it.names.read));
            if read.len() == before {
                return needed;
            }
        }
    }

    fn check_variables(&self, names: &Names<'s>, variables: &[&str]) -> Result<(), CompileError> {
        let mut known = [variables, &names.assigned].concat();
        for definition in &self.definitions {
            match definition.macro_name {
                Some(name) => known.push(name),
                None => known.extend(&definition.names.assigned),
            }
        }
        for (name, span) in &names.required {
            if !known.contains(name) && !IMPLICIT.contains(name) {
                let message = format!("unknown variable `{name}`");
                let help = wording::advice(name, known);
                return Err(CompileError::new(message, help, span.start_offset as usize));
            }
        }
        Ok(())
    }

    /// The engine itself finds an unknown filter only when it gets there.
    fn check_filters(&self, names: &Names<'_>) -> Result<(), CompileError> {
        let mut state = self.environment.empty_state();
        for (what, names) in [("filter", &names.filters), ("test", &names.tests)] {
            for (name, span) in names {
                let exists = state.perform_test(what, &[Value::from(*name)]);
                if exists.unwrap_or(true) {
                    continue;
                }
                let choices = filters::SUGGESTED.iter();
                let nearest = wording::nearest(name, choices.copied()).unwrap_or_default();
                let message = format!("unknown {what} `{name}`");
                let help = format!("the nearest name is `{nearest}`");
                return Err(CompileError::new(message, help, span.start_offset as usize));
            }
        }
        Ok(())
    }

    /// A failure comes with where in the template it happened.
    pub(crate) fn render(
        &self,
        template: &Template<'_>,
        bindings: Vec<(&str, Binding)>,
        trace: &mut Trace,
    ) -> Result<Output, (Blocked, Spot)> {
        let session = Session::new(std::mem::take(trace), Arc::clone(&template.constants));
        let result = self.evaluate(template, variables(&session, bindings));
        let render = std::mem::take(&mut *session.lock());
        *trace = render.trace;
        let range = result.as_ref().err().and_then(Error::range);
        let blocked = match (render.blocked, result) {
            (Some(blocked), _) => blocked,
            (None, Err(error)) => error.into(),
            (None, Ok(bypassed)) if bypassed.is_empty() => return Ok(render.output),
            (None, Ok(_)) => {
                let message = "`{% call %}` was given something that is not a macro";
                Diagnostic::new(Code::TemplateFailed, message, "name a macro").into()
            }
        };
        Err((blocked, Spot::at(range.map_or(0, |range| range.start))))
    }

    /// Gives what the engine printed without going through the session.
    fn evaluate(&self, template: &Template<'_>, variables: Value) -> Result<String, Error> {
        let mut bypassed = String::new();
        machinery::eval(
            &self.environment,
            &template.instructions,
            variables,
            &BTreeMap::new(),
            &mut machinery::make_string_output(&mut bypassed),
            AutoEscape::None,
        )?;
        Ok(bypassed)
    }
}

fn variables(session: &Session, bindings: Vec<(&str, Binding)>) -> Value {
    let bound = bindings.into_iter().map(|(name, binding)| {
        let value = match binding {
            Binding::ObjectView(view) => container(session, Cursor::root(view)),
            Binding::Text(text) => Value::from(text),
            Binding::None => Value::from(()),
            Binding::Unbound(blocked) => Value::from_object(Unbound(blocked)),
        };
        (name, value)
    });
    Value::from_pairs(bound.chain([(SESSION, Value::from_object(session.clone()))]))
}
