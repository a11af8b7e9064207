//! The methods that rewritten templates call, in order to read and to print.

use std::sync::Arc;

use minijinja::value::{Object, ObjectRepr, ValueKind};
use minijinja::{Error, ErrorKind, State, Value};

use super::address;
use super::chain::{Chain, ChainEnd, query_key};
use super::composed::Composed;
use super::print::{print_computed, print_end, print_words};
use super::session::Session;
use super::text::text_for;
use crate::template::blocked::Blocked;
use crate::template::walk::Reached;

/// The variable that holds the session. No template can spell it.
pub(super) const SESSION: &str = "$";

/// The names of the methods. A chain is its source text, a value, and the keys to follow from it.
pub(super) mod method {
    /// Reads a chain. A missing field is an error.
    pub(crate) const GET: &str = "get";
    /// Reads a chain. A missing field is undefined.
    pub(crate) const TRY: &str = "try";
    /// Prints a chain, which may end at a deferred field.
    pub(crate) const PRINT: &str = "print";
    /// Prints what a call gave, unless it was a macro, which has printed for itself.
    pub(crate) const PRINT_RESULT: &str = "print_result";
    /// Prints the address of an object, which may be deferred.
    pub(crate) const PRINT_ADDRESS: &str = "print_address";
    pub(crate) const LITERAL: &str = "literal";
    /// From here to the matching `END_CAPTURE`, what is printed becomes a value.
    pub(crate) const CAPTURE: &str = "capture";
    /// Returns what was printed, or else its last argument: the result of a call.
    pub(crate) const END_CAPTURE: &str = "end_capture";
    /// Makes a JSONPath a key of a chain.
    pub(crate) const QUERY: &str = "query";
    /// Keeps an operand of `~` for `JOINED`, and returns it as text.
    pub(crate) const TEXT_OPERAND: &str = "text_operand";
    /// Keeps an operand of `+` for `JOINED`, and returns it.
    pub(crate) const OPERAND: &str = "operand";
    /// Notes that its argument is made of the last two operands, and returns it.
    pub(crate) const JOINED: &str = "joined";
    /// Returns a value that is about to be tested, unless appliers disagree on it.
    pub(crate) const TESTED: &str = "tested";
    /// As `TESTED`, for the items of a list too, or for the attribute of each that it is given.
    pub(crate) const ITEMS_TESTED: &str = "items_tested";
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
                let end = chain(start, keys).follow(session, state)?;
                print_end(session, state, source, end).map(nothing)
            }
            (method::PRINT_RESULT, [_, value]) if value.as_str() == Some("") => Ok(value.clone()),
            (method::PRINT_RESULT, [_, value]) => {
                print_computed(session, state, source, value).map(nothing)
            }
            (method::PRINT_ADDRESS, [_, object]) => {
                address::print(session, state, source, object).map(nothing)
            }
            (method::LITERAL, _) => print_words(session, source).map(nothing),
            (method::QUERY, [path]) => query_key(path),
            (method::CAPTURE, _) => {
                session.lock().captures.push(Composed::default());
                Ok(nothing(()))
            }
            (method::END_CAPTURE, _) => Ok(self.end_capture(state, args.last())?),
            (method::TEXT_OPERAND, [value]) if value.as_str().is_none() => {
                Ok(self.operand(Value::from(text_for("`~`", value)?)))
            }
            (method::TEXT_OPERAND | method::OPERAND, [value]) => Ok(self.operand(value.clone())),
            (method::JOINED, [result]) => Ok(self.joined(state, result)?),
            (method::TESTED, [value]) => {
                session.check_testable(value)?;
                Ok(value.clone())
            }
            (method::ITEMS_TESTED, [value, attribute @ ..]) => {
                self.check_items(state, value, attribute.first().and_then(Value::as_str))?;
                Ok(value.clone())
            }
            _ => Err(Error::from(ErrorKind::UnknownMethod).into()),
        }
    }

    fn end_capture(&self, state: &State, result: Option<&Value>) -> Result<Value, Error> {
        let mut render = self.0.lock();
        let captured = render.captures.pop().unwrap_or_default();
        if let Some(result) = result.filter(|result| result.as_str() != Some("")) {
            return Ok(result.clone());
        }
        let text = captured.text();
        render.compositions.note(state, captured)?;
        Ok(Value::from(text))
    }

    fn operand(&self, value: Value) -> Value {
        self.0.lock().operands.push(value.clone());
        value
    }

    fn joined(&self, state: &State, result: &Value) -> Result<Value, Error> {
        let mut render = self.0.lock();
        let first = render.operands.len().saturating_sub(2);
        let operands = render.operands.split_off(first);
        if result.as_str().is_none() {
            return Ok(result.clone());
        }
        let mut parts = Composed::default();
        for operand in &operands {
            let text = operand.as_str().unwrap_or_default();
            parts.append(render.compositions.parts_of(state, operand, text)?);
        }
        render.compositions.note(state, parts)?;
        // One operand that is `safe` must not make the other so.
        Ok(result.as_str().into())
    }

    fn check_items(
        &self,
        state: &State,
        value: &Value,
        attribute: Option<&str>,
    ) -> Result<(), Blocked> {
        const ITEMS_PER_FUEL: usize = 8;
        self.0.check_testable(value)?;
        // Another kind of iterable may allow only one pass.
        if value.kind() != ValueKind::Seq {
            return Ok(());
        }
        state.consume_fuel((value.len().unwrap_or(0) / ITEMS_PER_FUEL) as u64)?;
        for mut item in value.try_iter()? {
            for key in attribute.into_iter().flat_map(|path| path.split('.')) {
                item = item.get_attr(key).unwrap_or_default();
            }
            self.0.check_testable(&item)?;
        }
        Ok(())
    }
}

/// What a method that has printed gives the engine to print.
fn nothing((): ()) -> Value {
    Value::from("")
}
