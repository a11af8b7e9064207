//! The state of one render, and the methods that rewritten templates call on it.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use minijinja::value::{Object, ObjectRepr, Serde};
use minijinja::{Error, ErrorKind, State, Value};
use serde_json::Value as Json;

use super::engine::explain;
use super::output::{Output, Printed, Provenance};
use super::text::{charge_for_size, describe, failure, text, text_for, to_json};
use super::view::{View, step_of};
use super::walk::{Cursor, Place, misuse, unusable};
use super::{Blocked, ObjectView};
use crate::diagnostic::{Code, Diagnostic};
use crate::path::Query;
use crate::record::observed::Observations;
use crate::url::{DeferredField, Treatment};
use crate::wording::clip;

/// The variable that holds the session. No template can spell it.
pub(super) const SESSION: &str = "$";

/// The session's methods. A chain is its source text, a value, and the keys to follow from it.
pub(super) mod method {
    /// Reads a chain. A missing field is an error.
    pub(in crate::template) const GET: &str = "get";
    /// Reads a chain. A missing field is undefined.
    pub(in crate::template) const TRY: &str = "try";
    /// Prints a chain, which may end at a deferred field.
    pub(in crate::template) const PRINT: &str = "print";
    /// Prints what a call gave, unless it was a macro, which has printed for itself.
    pub(in crate::template) const PRINT_RESULT: &str = "print_result";
    pub(in crate::template) const LITERAL: &str = "literal";
    /// From here to the matching `END_CAPTURE`, what is printed becomes a value.
    pub(in crate::template) const CAPTURE: &str = "capture";
    /// Returns its last argument.
    pub(in crate::template) const END_CAPTURE: &str = "end_capture";
    /// Makes a JSONPath a key of a chain.
    pub(in crate::template) const QUERY: &str = "query";
    /// Turns an operand of `~` into text.
    pub(in crate::template) const TEXT: &str = "text";
}

/// What the templates of one Destination have in common.
#[derive(Debug, Default)]
pub(crate) struct Trace {
    pub(crate) memory: Observations,
    /// Every field that was read, if `explain` asks.
    pub(crate) reads: Option<Vec<String>>,
}

#[derive(Default)]
pub(super) struct Progress {
    pub(super) notes: Trace,
    pub(super) output: Output,
    /// The first failure. It stands even if the engine swallows the error.
    pub(super) stop: Option<Blocked>,
    captures: usize,
    /// What `urlencode` has given so far.
    pub(super) encoded: Vec<String>,
    /// How many of `notes.reads` belong to earlier pieces.
    attributed: usize,
}

pub(super) struct Session(Mutex<Progress>);

/// A variable that could not be bound. That matters only if it is read.
#[derive(Debug)]
pub(super) struct Unbound(pub(super) Blocked);
impl Object for Unbound {}

#[derive(Debug)]
struct QueryKey(Query);
impl Object for QueryKey {}

/// Where a chain ends.
enum End {
    Place(Place),
    /// At a value that the template made.
    Value(Value),
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(SESSION)
    }
}

impl Session {
    pub(super) fn new(notes: Trace) -> Arc<Self> {
        let attributed = notes.reads.as_ref().map_or(0, Vec::len);
        Arc::new(Self(Mutex::new(Progress {
            notes,
            attributed,
            ..Progress::default()
        })))
    }

    pub(super) fn of(state: &State) -> Result<Arc<Self>, Error> {
        state
            .lookup(SESSION)
            .and_then(|value| value.downcast_object())
            .ok_or_else(|| Error::from(ErrorKind::UndefinedError))
    }

    pub(super) fn progress(&self) -> MutexGuard<'_, Progress> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn fail(&self, stop: Blocked) -> Error {
        self.progress().stop.get_or_insert(stop);
        Error::from(ErrorKind::InvalidOperation)
    }

    pub(super) fn view(self: &Arc<Self>, cursor: Cursor) -> Value {
        Value::from_object(View {
            cursor,
            session: Arc::clone(self),
        })
    }

    fn note_read(&self, subject: &ObjectView, path: &dyn fmt::Display, how: &str) {
        if let Some(reads) = &mut self.progress().notes.reads {
            reads.push(format!("{} {path}{how}", subject.label));
        }
    }

    /// The observed value of a deferred field, if there is one.
    fn observed(
        self: &Arc<Self>,
        subject: &ObjectView,
        path: &Query,
    ) -> Result<Option<Value>, Blocked> {
        let Some((_, identity)) = &subject.object else {
            return Ok(None);
        };
        let read = |live: &Json| Ok(path.single(live).filter(|value| !value.is_null()).cloned());
        let value =
            self.progress()
                .notes
                .memory
                .recall(identity, &subject.live, path.to_string(), read)?;
        Ok(value.map(|value| {
            self.note_read(subject, path, " (observed)");
            scalar(&value).unwrap_or_else(|| {
                self.view(Cursor::root(Arc::new(ObjectView::plain(
                    format!("`{path}` of {}", subject.label),
                    value,
                ))))
            })
        }))
    }

    pub(super) fn value_at(self: &Arc<Self>, place: Place) -> Result<Value, Blocked> {
        match place {
            Place::Known(cursor) => match cursor.value().map(scalar) {
                Some(Some(value)) => {
                    self.note_read(&cursor.subject, &cursor.path, "");
                    Ok(value)
                }
                Some(None) => Ok(self.view(cursor)),
                None => cursor.forbid_holes(|_| true).map(|()| Value::UNDEFINED),
            },
            Place::Deferred(subject, path) => self
                .observed(&subject, &path)?
                .ok_or_else(|| misuse(&subject, &path)),
            Place::Missing(problem) => Err(Blocked::Missing(problem)),
        }
    }

    fn follow(
        self: &Arc<Self>,
        state: &State,
        source: &str,
        start: &Value,
        keys: &[Value],
    ) -> Result<End, Blocked> {
        let end_at = |value: Value| match (
            value.downcast_object_ref::<View>(),
            value.downcast_object_ref::<Unbound>(),
        ) {
            (Some(view), _) => Ok(End::Place(Place::Known(view.cursor.clone()))),
            (_, Some(Unbound(stop))) => Err(stop.clone()),
            _ if value.is_undefined() => {
                let help = "correct it, or give a fallback with `| default(…)`";
                Ok(End::Place(Place::Missing(Diagnostic::new(
                    Code::MissingField,
                    format!("`{}` is undefined", clip(source)),
                    help,
                ))))
            }
            _ => Ok(End::Value(value)),
        };
        let charge = |work: usize| {
            state
                .consume_fuel(work as u64)
                .map_err(|error| explain(&error))
        };
        keys.iter().try_fold(end_at(start.clone())?, |end, key| {
            match (end, key.downcast_object_ref::<QueryKey>()) {
                (End::Place(place), Some(QueryKey(query))) => place.query(query, charge).map(End::Place),
                (End::Value(value), Some(QueryKey(query))) => {
                    let data = to_json(state, &value, 0).map_err(|error| explain(&error))?;
                    Place::Known(Cursor::root(Arc::new(ObjectView::plain("the value", data))))
                        .query(query, charge)
                        .map(End::Place)
                }
                // A string can be indexed too.
                (End::Place(Place::Known(cursor)), None)
                    if key.is_number() && cursor.value().is_some_and(Json::is_string) =>
                {
                    end_at(self.value_at(Place::Known(cursor))?.get_item(key).unwrap_or_default())
                }
                (End::Place(place), None) => match step_of(key) {
                    Some(step) => place.step(&step).map(End::Place),
                    None => Err(explain(&failure(format!(
                        "{} cannot be a key in `{}`",
                        describe(key),
                        clip(source)
                    )))),
                },
                (End::Value(value), None) if value.is_none() => {
                    let message = format!(
                        "`{}` looks inside none, which is what an optional sibling is when nothing matches",
                        clip(source)
                    );
                    Ok(End::Place(Place::Missing(Diagnostic::new(
                        Code::MissingField,
                        message,
                        "test it with `is none`, or add `| default(…)`",
                    ))))
                }
                (End::Value(value), None) => end_at(value.get_item(key).unwrap_or_default()),
            }
        })
    }

    /// The value of a chain. With `lenient`, a missing field is undefined.
    pub(super) fn read(
        self: &Arc<Self>,
        state: &State,
        source: &str,
        start: &Value,
        keys: &[Value],
        lenient: bool,
    ) -> Result<Value, Error> {
        let value = self
            .follow(state, source, start, keys)
            .and_then(|end| match end {
                End::Place(Place::Missing(_)) if lenient => Ok(Value::UNDEFINED),
                End::Place(place) => self.value_at(place),
                End::Value(value) => charge_for_size(state, &value, 0, &mut 0)
                    .map(|()| value)
                    .map_err(|error| explain(&error)),
            });
        value.map_err(|stop| self.fail(stop))
    }

    pub(super) fn query_key(&self, path: &Value) -> Result<Value, Error> {
        let path = text_for("`jsonpath`", path)?;
        let query = Query::parse_lenient(&path).map_err(|why| self.fail(unusable(&path, &why)))?;
        Ok(Value::from_object(QueryKey(query)))
    }

    fn print_chain(
        self: &Arc<Self>,
        state: &State,
        source: &str,
        start: &Value,
        keys: &[Value],
    ) -> Result<Value, Blocked> {
        let is_captured = self.progress().captures > 0;
        let value = match self.follow(state, source, start, keys)? {
            End::Place(Place::Deferred(subject, path)) if !is_captured => {
                match self.observed(&subject, &path)? {
                    Some(value) => value,
                    None => return self.print_deferred(source, subject, path),
                }
            }
            End::Place(place) => self.value_at(place)?,
            End::Value(value) => {
                return self.print(source, &value, self.treatment_of_computed(&value));
            }
        };
        self.print(source, &value, Treatment::Escaped)
    }

    /// Filters and `~` drop any mark on a string, so `urlencode`'s results are recognised instead.
    fn treatment_of_computed(&self, value: &Value) -> Treatment {
        match &self.progress().encoded[..] {
            _ if value.is_safe() => Treatment::Safe,
            [] => Treatment::Escaped,
            encoded if encoded.iter().any(|text| value.as_str() == Some(text)) => {
                Treatment::Encoded
            }
            _ => Treatment::PartlyEncoded,
        }
    }

    fn print_deferred(
        &self,
        source: &str,
        subject: Arc<ObjectView>,
        path: Query,
    ) -> Result<Value, Blocked> {
        let Some((object, _)) = subject.object else {
            return Err(misuse(&subject, &path));
        };
        path.check_for_applier()
            .map_err(|why| unusable(&path, &format!("the applier will read it, and {why}")))?;
        self.note_read(&subject, &path, " (deferred)");
        Ok(self.push(source, |provenance| {
            Printed::Deferred(DeferredField { object, path }, provenance)
        }))
    }

    fn print(&self, source: &str, value: &Value, treatment: Treatment) -> Result<Value, Blocked> {
        if let Some(view) = value.downcast_object_ref::<View>() {
            view.cursor.forbid_child_holes()?;
        }
        let text = text(value).ok_or_else(|| {
            let message = format!(
                "`{}` is {}, which cannot be printed",
                clip(source),
                describe(value)
            );
            Diagnostic::new(
                Code::TemplateFailed,
                message,
                "print a string, a number or a boolean",
            )
        })?;
        if self.progress().captures > 0 {
            return Ok(Value::from(text));
        }
        Ok(self.push(source, |provenance| {
            Printed::Value(text, treatment, provenance)
        }))
    }

    /// Adds a piece to the output, and gives the engine nothing to print.
    fn push(&self, source: &str, piece: impl FnOnce(Provenance) -> Printed) -> Value {
        let progress = &mut *self.progress();
        let reads = progress.notes.reads.as_deref().unwrap_or_default();
        let fields = reads
            .get(std::mem::replace(&mut progress.attributed, reads.len())..)
            .unwrap_or_default()
            .to_vec();
        progress.output.push(piece(Provenance {
            expression: source.to_owned(),
            fields,
        }));
        Value::from("")
    }
}

fn scalar(value: &Json) -> Option<Value> {
    match value {
        Json::Array(_) | Json::Object(_) => None,
        Json::String(text) => Some(Value::from(text.as_str())),
        _ => Some(Value::from(Serde(value))),
    }
}

impl Object for Session {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn call_method(
        self: &Arc<Self>,
        state: &mut State<'_, '_>,
        name: &str,
        args: &[Value],
    ) -> Result<Value, Error> {
        if self.progress().stop.is_some() {
            return Err(Error::from(ErrorKind::InvalidOperation));
        }
        let source = args.first().and_then(Value::as_str).unwrap_or_default();
        let printed = match (name, args) {
            (method::GET | method::TRY, [_, start, keys @ ..]) => {
                return self.read(state, source, start, keys, name == method::TRY);
            }
            (method::QUERY, [path]) => return self.query_key(path),
            (method::TEXT, [value]) => return text_for("`~`", value).map(Value::from),
            (method::CAPTURE, _) => {
                self.progress().captures += 1;
                return Ok(Value::from(""));
            }
            (method::END_CAPTURE, _) => {
                self.progress().captures -= 1;
                return Ok(args.last().cloned().unwrap_or_else(|| Value::from("")));
            }
            (method::LITERAL, [literal]) if self.progress().captures > 0 => {
                return Ok(literal.clone());
            }
            (method::LITERAL, _) => Ok(self.push("", |_| Printed::Literal(source.to_owned()))),
            (method::PRINT, [_, start, keys @ ..]) => self.print_chain(state, source, start, keys),
            (method::PRINT_RESULT, [_, value]) if value.as_str() == Some("") => Ok(value.clone()),
            (method::PRINT_RESULT, [_, value]) => self.print(source, value, Treatment::Escaped),
            _ => return Err(Error::from(ErrorKind::UnknownMethod)),
        };
        let within_limit =
            printed.and_then(|value| Ok(self.progress().output.check_size().map(|()| value)?));
        within_limit.map_err(|stop| self.fail(stop))
    }
}
