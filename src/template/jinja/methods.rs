//! The methods that rewritten templates call, in order to read and to print.

use std::sync::Arc;

use minijinja::value::{Object, ObjectRepr};
use minijinja::{Error, ErrorKind, State, Value};

use super::chain::{Chain, ChainEnd, query_key};
use super::fields::{Container, observed, value_at};
use super::session::Session;
use super::text::{describe, text, text_for};
use crate::diagnostic::{Code, Diagnostic};
use crate::path::Query;
use crate::template::blocked::Blocked;
use crate::template::output::{Printed, Provenance};
use crate::template::view::ObjectView;
use crate::template::walk::{Reached, unusable};
use crate::url::{DeferredField, Treatment};
use crate::wording::clip;

/// The variable that holds the session. No template can spell it.
pub(super) const SESSION: &str = "$";

/// The session's methods. A chain is its source text, a value, and the keys to follow from it.
pub(super) mod method {
    /// Reads a chain. A missing field is an error.
    pub(in crate::template::jinja) const GET: &str = "get";
    /// Reads a chain. A missing field is undefined.
    pub(in crate::template::jinja) const TRY: &str = "try";
    /// Prints a chain, which may end at a deferred field.
    pub(in crate::template::jinja) const PRINT: &str = "print";
    /// Prints what a call gave, unless it was a macro, which has printed for itself.
    pub(in crate::template::jinja) const PRINT_RESULT: &str = "print_result";
    pub(in crate::template::jinja) const LITERAL: &str = "literal";
    /// From here to the matching `END_CAPTURE`, what is printed becomes a value.
    pub(in crate::template::jinja) const CAPTURE: &str = "capture";
    /// Returns its last argument.
    pub(in crate::template::jinja) const END_CAPTURE: &str = "end_capture";
    /// Makes a JSONPath a key of a chain.
    pub(in crate::template::jinja) const QUERY: &str = "query";
    /// Turns an operand of `~` into text.
    pub(in crate::template::jinja) const TEXT: &str = "text";
}

/// The value of [`SESSION`].
#[derive(Debug)]
pub(super) struct Methods(pub(super) Session);

/// The session of the render that a filter runs in.
pub(super) fn session_of(state: &State) -> Result<Session, Error> {
    let variable = state.lookup(SESSION).unwrap_or_default();
    match variable.downcast_object_ref() {
        Some(Methods(session)) => Ok(session.clone()),
        None => Err(Error::from(ErrorKind::UndefinedError)),
    }
}

impl Object for Methods {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn call_method(
        self: &Arc<Self>,
        state: &mut State<'_, '_>,
        name: &str,
        args: &[Value],
    ) -> Result<Value, Error> {
        if self.0.lock().blocked.is_some() {
            return Err(Error::from(ErrorKind::InvalidOperation));
        }
        self.dispatch(state, name, args)
            .map_err(|blocked| self.0.fail(blocked))
    }
}

impl Methods {
    fn dispatch(&self, state: &State, name: &str, args: &[Value]) -> Result<Value, Blocked> {
        let session = &self.0;
        let source = args.first().and_then(Value::as_str).unwrap_or_default();
        let chain = |start, keys| Chain {
            source,
            start,
            keys,
        };
        match (name, args) {
            (method::GET, [_, start, keys @ ..]) => chain(start, keys).read(session, state),
            (method::TRY, [_, start, keys @ ..]) => {
                match chain(start, keys).follow(session, state)? {
                    ChainEnd::Field(Reached::Missing(_)) => Ok(Value::UNDEFINED),
                    end => end.into_value(session, state),
                }
            }
            (method::PRINT, [_, start, keys @ ..]) => {
                self.print_end(source, chain(start, keys).follow(session, state)?)
            }
            (method::PRINT_RESULT, [_, value]) if value.as_str() == Some("") => Ok(value.clone()),
            (method::PRINT_RESULT, [_, value]) => self.print(source, value, Treatment::Escaped),
            (method::LITERAL, [literal]) if self.is_captured() => Ok(literal.clone()),
            (method::LITERAL, _) => self.push("", |_| Printed::Literal(source.to_owned())),
            (method::QUERY, [path]) => query_key(path),
            (method::TEXT, [value]) => Ok(Value::from(text_for("`~`", value)?)),
            (method::CAPTURE, _) => {
                session.lock().captures += 1;
                Ok(Value::from(""))
            }
            (method::END_CAPTURE, _) => {
                session.lock().captures -= 1;
                Ok(args.last().cloned().unwrap_or_else(|| Value::from("")))
            }
            _ => Err(Error::from(ErrorKind::UnknownMethod).into()),
        }
    }

    fn is_captured(&self) -> bool {
        self.0.lock().captures > 0
    }

    fn print_end(&self, source: &str, end: ChainEnd) -> Result<Value, Blocked> {
        match end {
            ChainEnd::Field(Reached::Deferred(view, path)) if !self.is_captured() => {
                match observed(&self.0, &view, &path)? {
                    Some(value) => self.print(source, &value, Treatment::Escaped),
                    None => self.print_deferred(source, &view, path),
                }
            }
            ChainEnd::Field(reached) => {
                self.print(source, &value_at(&self.0, reached)?, Treatment::Escaped)
            }
            ChainEnd::Computed(value) => {
                self.print(source, &value, self.treatment_of_computed(&value))
            }
        }
    }

    /// Filters and `~` drop any mark on a string, so `urlencode`'s results are recognised instead.
    fn treatment_of_computed(&self, value: &Value) -> Treatment {
        let encoded = &self.0.lock().encoded;
        if value.is_safe() {
            Treatment::Safe
        } else if encoded.is_empty() {
            Treatment::Escaped
        } else if encoded.iter().any(|text| value.as_str() == Some(text)) {
            Treatment::Encoded
        } else {
            Treatment::PartlyEncoded
        }
    }

    fn print_deferred(
        &self,
        source: &str,
        view: &ObjectView,
        path: Query,
    ) -> Result<Value, Blocked> {
        let Some((object, _)) = view.object else {
            return Err(view.misuse(&path));
        };
        path.check_for_applier()
            .map_err(|why| unusable(&path, &format!("the applier will read it, and {why}")))?;
        self.0.note_read(view, &path, " (deferred)");
        let field = DeferredField { object, path };
        self.push(source, |provenance| Printed::Deferred(field, provenance))
    }

    fn print(&self, source: &str, value: &Value, treatment: Treatment) -> Result<Value, Blocked> {
        if let Some(container) = value.downcast_object_ref::<Container>() {
            container.cursor.forbid_child_holes()?;
        }
        let Some(text) = text(value) else {
            let message = format!(
                "`{}` is {}, which cannot be printed",
                clip(source),
                describe(value)
            );
            let help = "print a string, a number or a boolean";
            return Err(Diagnostic::new(Code::TemplateFailed, message, help).into());
        };
        if self.is_captured() {
            return Ok(Value::from(text));
        }
        self.push(source, |provenance| {
            Printed::Value(text, treatment, provenance)
        })
    }

    /// Adds a piece to the output, and gives the engine nothing to print.
    fn push(
        &self,
        source: &str,
        piece: impl FnOnce(Provenance) -> Printed,
    ) -> Result<Value, Blocked> {
        let mut render = self.0.lock();
        let printed = piece(render.provenance(source));
        render.output.push(printed);
        render.output.check_size()?;
        Ok(Value::from(""))
    }
}
