//! Go templates: Knative's own mapping format, Serving's `domain-template`, and ApplicationSets.
//!
//! A deferred `.UID` is simply not in the data, so any use of it fails. An action that only prints
//! it is rewritten to read another key, which no template can spell.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use gotmpl::parse::{CommandNode, Expr, ListNode, Node, Parser, PipeNode, TextNode};
use gotmpl::{MissingKey, TemplateError, Value};
use serde_json::{Map, Value as Json};

use super::blocked::Blocked;
use super::compile_error::{CompileError, check_size};
use super::output::{Output, Printed, Provenance};
use super::sprig::{self, Function};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{GO_TEMPLATE_FUEL, MAX_GO_VALUE_BYTES, MAX_RENDERED_BYTES, MAX_TEMPLATE_DEPTH};
use crate::url::{DeferredField, Treatment};
use crate::wording::{advice, clip};

const MAIN: &str = "main template";
const PRINTED_UID: &str = "printed UID";
const BOUNDED: &str = "bounded value";
/// Marks in the raw output: one unit of fuel, the place of a deferred UID, and the two ends of an action.
const FUEL: char = '\u{1}';
const UID: &str = "\u{2}";
const ACTION: char = '\u{3}';

pub(crate) struct GoTemplate {
    template: gotmpl::Template,
    pub(crate) reads_uid: bool,
}

pub(crate) struct GoVariables<'v> {
    pub(crate) name: &'v str,
    pub(crate) namespace: Option<&'v str>,
    pub(crate) system_namespace: &'v str,
    pub(crate) uid: Uid,
}

/// The target's `metadata.uid`.
pub(crate) enum Uid {
    /// The template does not read it.
    Unread,
    Known(String),
    Deferred(DeferredField),
}

impl GoTemplate {
    pub(crate) fn compile(source: &str) -> Result<Self, CompileError> {
        Self::with_options(source, MissingKey::Error, &[])
    }

    pub(super) fn with_options(
        source: &str,
        missing_key: MissingKey,
        more_functions: &[(&str, Function)],
    ) -> Result<Self, CompileError> {
        check_size(source)?;
        // The parser bounds its nesting, but not a chain of `else if`.
        if source.matches("else").count() > MAX_TEMPLATE_DEPTH {
            let message =
                format!("the Go template is too deep: the limit is {MAX_TEMPLATE_DEPTH} `else`s");
            let help = "use a SinkMapping and `lookup`";
            return Err(CompileError::new(message, help, 0));
        }
        let parsed = Parser::new(source, "{{", "}}").and_then(Parser::parse);
        let (mut main, defines) = parsed.map_err(|error| {
            let message = format!("the Go template does not parse: {error}");
            CompileError::new(message, "correct it", 0)
        })?;
        let mut template = gotmpl::Template::new("")
            .missing_key(missing_key)
            .func(BOUNDED, bounded)
            .func("index", index);
        for &(name, function) in more_functions {
            template = template.func(name, function);
        }
        let mut instrumenter = Instrumenter {
            source,
            more_functions,
            reads_uid: false,
            unknown_function: None,
        };
        instrumenter.list(&mut main);
        template = template.add_parse_tree(MAIN, main);
        for mut define in defines {
            instrumenter.list(&mut define.body);
            template = template.add_parse_tree(&define.name, define.body);
        }
        match instrumenter.unknown_function {
            Some(error) => Err(error),
            None => Ok(Self {
                template,
                reads_uid: instrumenter.reads_uid,
            }),
        }
    }

    pub(crate) fn render(&self, variables: GoVariables<'_>) -> Result<Output, Blocked> {
        let known_uid = match &variables.uid {
            Uid::Known(uid) => Some(uid.as_str()),
            Uid::Unread | Uid::Deferred(_) => None,
        };
        let fields = [
            ("Name", Some(variables.name)),
            ("Namespace", variables.namespace),
            ("SystemNamespace", Some(variables.system_namespace)),
            ("UID", known_uid),
            (PRINTED_UID, known_uid.or(Some(UID))),
        ];
        let data: BTreeMap<Arc<str>, Value> = fields
            .into_iter()
            .filter_map(|(key, value)| Some((key.into(), value?.into())))
            .collect();
        let raw = self
            .execute(&data.into())
            .map_err(|error| explain(&error, variables.name))?;

        let mut output = Output::default();
        let mut fields = raw.split(ACTION);
        while let Some(literal) = fields.next() {
            output.push(Printed::Literal(literal.to_owned()))?;
            let (Some(expression), Some(text)) = (fields.next(), fields.next()) else {
                break;
            };
            let provenance = Provenance {
                expression: expression.to_owned(),
                fields: Vec::new(),
            };
            output.push(match &variables.uid {
                Uid::Deferred(field) if text == UID => Printed::Deferred(field.clone(), provenance),
                _ if text.contains(char::is_whitespace) => Printed::Literal(text.to_owned()),
                // Knative escapes nothing.
                _ => Printed::Value(text.to_owned(), Treatment::Safe, provenance),
            })?;
        }
        Ok(output)
    }

    /// What it prints, as plain text.
    pub(super) fn text(&self, data: &Value) -> Result<String, TemplateError> {
        let raw = self.execute(data)?;
        // Every third piece is the text of an action, and not what it printed.
        let pieces = raw.split(ACTION).enumerate().filter(|(at, _)| at % 3 != 1);
        Ok(pieces.map(|(_, text)| text).collect())
    }

    fn execute(&self, data: &Value) -> Result<String, TemplateError> {
        let mut meter = Meter::default();
        self.template.execute_template_fmt(&mut meter, MAIN, data)?;
        Ok(meter.text)
    }
}

/// A string of an ApplicationSet, with its parameters filled in. There is none if it calls a function that we lack.
pub(crate) fn fill_go(source: &str, parameters: &Map<String, Json>) -> Option<String> {
    let template = GoTemplate::with_options(source, MissingKey::Invalid, sprig::FUNCTIONS).ok()?;
    template.text(&go_map(parameters)).ok()
}

fn go_map(entries: &Map<String, Json>) -> Value {
    let entry = |(key, it): (&String, _)| (key.as_str().into(), go_value(it));
    Value::Map(Arc::new(entries.iter().map(entry).collect()))
}

fn go_value(json: &Json) -> Value {
    match json {
        Json::Null => Value::Nil,
        Json::Bool(it) => Value::Bool(*it),
        Json::String(text) => text.as_str().into(),
        Json::Number(number) => number.to_string().into(),
        Json::Array(items) => Value::List(items.iter().map(go_value).collect()),
        Json::Object(entries) => go_map(entries),
    }
}

fn explain(error: &TemplateError, name: &str) -> Blocked {
    match error {
        TemplateError::MissingKey { key } if key == "UID" => {
            let message = format!(
                "`.UID`, the `$.metadata.uid` of `{name}`, exists only after creation, so it can only be printed as it is"
            );
            let help = "print it with a plain `{{ .UID }}` and use it no other way, or supply the live object with `--observed`";
            Blocked::NeedsLiveValue(Diagnostic::new(Code::DeferredMisuse, message, help))
        }
        TemplateError::MissingKey { key } if key == "Namespace" => {
            let message =
                format!("the template prints the namespace of `{name}`, and nothing gives one");
            let help = "set `defaultNamespace`, or give the objects a namespace";
            Diagnostic::new(Code::UnknownNamespace, message, help).into()
        }
        TemplateError::MissingKey { key } => {
            let message = format!("the template has no `.{}`", clip(key));
            let help = advice(key, ["Name", "Namespace", "SystemNamespace", "UID"]);
            Blocked::Missing(Diagnostic::new(Code::MissingField, message, help))
        }
        TemplateError::Write | TemplateError::RangeIterLimit | TemplateError::RecursionLimit => {
            let message = "the Go template ran past its limit on fuel, depth or output";
            Diagnostic::new(Code::TemplateFailed, message, "use fewer or shorter loops").into()
        }
        _ => {
            let message = format!("the Go template fails: {}", clip(&error.to_string()));
            Diagnostic::new(Code::TemplateFailed, message, "correct it").into()
        }
    }
}

/// Collects the output, and stops the template once its fuel or room is gone.
#[derive(Default)]
struct Meter {
    text: String,
    fuel: u64,
}

impl fmt::Write for Meter {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let rest = text.trim_start_matches(FUEL);
        self.fuel += (text.len() - rest.len()) as u64;
        self.text.push_str(rest);
        if self.fuel > GO_TEMPLATE_FUEL || self.text.len() > 2 * MAX_RENDERED_BYTES {
            Err(fmt::Error)
        } else {
            Ok(())
        }
    }
}

/// Follows every command, so that no loop can double a string for long.
fn bounded(args: &[Value]) -> gotmpl::Result<Value> {
    match args.first() {
        Some(Value::String(text)) if text.len() > MAX_GO_VALUE_BYTES => {
            Err(TemplateError::Exec(format!(
                "a value is over the limit of {} KiB",
                MAX_GO_VALUE_BYTES >> 10
            )))
        }
        value => Ok(value.cloned().unwrap_or(Value::Nil)),
    }
}

/// Go's `index`, for labels, annotations and strings. Our data is a map where Go's is a struct,
/// which cannot be indexed.
fn index(args: &[Value]) -> gotmpl::Result<Value> {
    match args {
        [Value::Map(map), Value::String(key)] if !map.contains_key(PRINTED_UID) => {
            Ok(map.get(key).cloned().unwrap_or(Value::String("".into())))
        }
        [Value::String(text), Value::Int(at)] => {
            let byte = usize::try_from(*at)
                .ok()
                .and_then(|at| text.as_bytes().get(at));
            byte.map(|byte| Value::Int(i64::from(*byte)))
                .ok_or(TemplateError::IndexOutOfRange { index: *at })
        }
        _ => Err(TemplateError::Exec(
            "`index` needs labels or annotations, and one key".to_owned(),
        )),
    }
}

#[rustfmt::skip]
const FUNCTIONS: &[&str] = &[
    "and", "call", "eq", "ge", "gt", "html", "index", "js", "le", "len", "lt", "ne", "not", "or", "print", "printf", "println",
    "slice", "urlquery",
];

/// Adds the marks for fuel and for actions to a parsed template.
struct Instrumenter<'s> {
    source: &'s str,
    more_functions: &'s [(&'s str, Function)],
    reads_uid: bool,
    unknown_function: Option<CompileError>,
}

impl Instrumenter<'_> {
    fn list(&mut self, list: &mut ListNode) {
        let pos = list.pos;
        let text = |text: String| {
            Node::Text(TextNode {
                pos,
                text: text.into(),
            })
        };
        let fuel = |units: usize| text(FUEL.to_string().repeat(units));
        let mut nodes = vec![fuel(1)];
        for mut node in std::mem::take(&mut list.nodes) {
            match &mut node {
                Node::Action(action) if action.pipe.decl.is_empty() => {
                    let expression = self.expression_at(action.pipe.pos.offset);
                    self.mark_printed_uid(&mut action.pipe);
                    nodes.extend([
                        fuel(self.pipe(&mut action.pipe)),
                        text(format!("{ACTION}{expression}{ACTION}")),
                        node,
                        text(ACTION.into()),
                    ]);
                    continue;
                }
                Node::Action(action) => nodes.push(fuel(self.pipe(&mut action.pipe))),
                Node::If(branch) | Node::Range(branch) | Node::With(branch) => {
                    nodes.push(fuel(self.pipe(&mut branch.pipe)));
                    self.list(&mut branch.body);
                    if let Some(body) = &mut branch.else_body {
                        self.list(body);
                    }
                }
                Node::Template(call) => {
                    if let Some(pipe) = &mut call.pipe {
                        nodes.push(fuel(self.pipe(pipe)));
                    }
                }
                Node::List(inner) => self.list(inner),
                Node::Define(define) => self.list(&mut define.body),
                Node::Text(_) | Node::Break(_) | Node::Continue(_) => {}
            }
            nodes.push(node);
        }
        list.nodes = nodes;
    }

    /// The text of the action that starts at `offset`, for messages.
    fn expression_at(&self, offset: usize) -> String {
        let rest = self.source.get(offset..).unwrap_or_default();
        let action = rest.split("}}").next().unwrap_or_default();
        clip(action.trim_matches([' ', '-', '{'])).replace(ACTION, "")
    }

    fn mark_printed_uid(&mut self, pipe: &mut PipeNode) {
        if let [CommandNode { args, .. }] = pipe.commands.as_mut_slice()
            && let [Expr::Field(_, names) | Expr::Variable(_, _, names)] = args.as_mut_slice()
            && let [name] = names.as_mut_slice()
            && name == "UID"
        {
            *name = PRINTED_UID.into();
            self.reads_uid = true;
        }
    }

    /// Bounds what each command gives, and returns the fuel that the pipeline costs.
    fn pipe(&mut self, pipe: &mut PipeNode) -> usize {
        let mut cost = 0;
        for mut command in std::mem::take(&mut pipe.commands) {
            cost += command
                .args
                .iter_mut()
                .map(|arg| self.expr(arg))
                .sum::<usize>();
            let pos = command.pos;
            pipe.commands.extend([
                command,
                CommandNode {
                    pos,
                    args: vec![Expr::Identifier(pos, BOUNDED.into())],
                },
            ]);
        }
        cost
    }

    fn expr(&mut self, expr: &mut Expr) -> usize {
        match expr {
            Expr::Field(_, names) | Expr::Variable(_, _, names) => {
                self.reads_uid |= names.iter().any(|name| name == "UID")
            }
            Expr::Chain(_, inner, names) => {
                self.reads_uid |= names.iter().any(|name| name == "UID");
                return self.expr(inner);
            }
            Expr::Pipe(_, pipe) => return self.pipe(pipe),
            Expr::Identifier(_, name)
                if self.more_functions.iter().any(|it| it.0 == name.as_str()) => {}
            // Go refuses these when it parses; the crate would wait until it gets there.
            Expr::Identifier(pos, name) if !FUNCTIONS.contains(&name.as_str()) => {
                let message = format!("the Go template calls the unknown function `{name}`");
                let help = advice(name, FUNCTIONS.iter().copied());
                let error = CompileError::new(message, help, pos.offset);
                self.unknown_function.get_or_insert(error);
            }
            Expr::String(_, text) => return 1 + text.len() / 64,
            _ => {}
        }
        1
    }
}
