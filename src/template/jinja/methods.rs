//! The methods that rewritten templates call, in order to read and to print.

use std::sync::Arc;

use minijinja::value::{Object, ObjectRepr, ValueKind};
use minijinja::{Error, ErrorKind, State, Value};

use super::address;
use super::chain::{Call, ChainEnd, query_key};
use super::composed::Composed;
use super::session::Session;
use super::text::text_for;
use crate::template::blocked::Blocked;
use crate::template::walk::Reached;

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
        if self.lock().blocked.is_some() {
            return Err(Error::from(ErrorKind::InvalidOperation));
        }
        let call = Call {
            session: self,
            state,
            source: args.first().and_then(Value::as_str).unwrap_or_default(),
        };
        let result = call.dispatch(name, args);
        result.map_err(|blocked| self.fail(blocked))
    }
}

impl Call<'_, '_, '_> {
    fn dispatch(&self, name: &str, args: &[Value]) -> Result<Value, Blocked> {
        match (name, args) {
            (method::GET, [_, start, keys @ ..]) => self.value(self.follow(start, keys)?),
            (method::TRY, [_, start, keys @ ..]) => match self.follow(start, keys)? {
                ChainEnd::Field(Reached::Missing(_)) => Ok(Value::UNDEFINED),
                end => self.value(end),
            },
            (method::PRINT, [_, start, keys @ ..]) => {
                self.print_end(self.follow(start, keys)?).map(nothing)
            }
            (method::PRINT_RESULT, [_, value]) if value.as_str() == Some("") => Ok(value.clone()),
            (method::PRINT_RESULT, [_, value]) => self.print_computed(value).map(nothing),
            (method::PRINT_ADDRESS, [_, object]) => address::print(self, object).map(nothing),
            (method::LITERAL, _) => self.print_words(self.source).map(nothing),
            (method::QUERY, [path]) => query_key(path),
            (method::CAPTURE, _) => {
                self.session.lock().captures.push(Composed::default());
                Ok(nothing(()))
            }
            (method::END_CAPTURE, _) => Ok(self.end_capture(args.last())?),
            (method::TEXT_OPERAND, [value]) if value.as_str().is_none() => {
                Ok(self.operand(Value::from(text_for("`~`", value)?)))
            }
            (method::TEXT_OPERAND | method::OPERAND, [value]) => Ok(self.operand(value.clone())),
            (method::JOINED, [result]) => Ok(self.joined(result)?),
            (method::TESTED, [value]) => {
                self.session.check_testable(value)?;
                Ok(value.clone())
            }
            (method::ITEMS_TESTED, [value, attribute @ ..]) => {
                self.check_items(value, attribute.first().and_then(Value::as_str))?;
                Ok(value.clone())
            }
            _ => Err(Error::from(ErrorKind::UnknownMethod).into()),
        }
    }

    fn end_capture(&self, result: Option<&Value>) -> Result<Value, Error> {
        let mut render = self.session.lock();
        let captured = render.captures.pop().unwrap_or_default();
        if let Some(result) = result.filter(|result| result.as_str() != Some("")) {
            return Ok(result.clone());
        }
        let text = captured.text();
        render.compositions.note(self.state, captured)?;
        Ok(Value::from(text))
    }

    fn operand(&self, value: Value) -> Value {
        self.session.lock().operands.push(value.clone());
        value
    }

    fn joined(&self, result: &Value) -> Result<Value, Error> {
        let mut render = self.session.lock();
        let first = render.operands.len().saturating_sub(2);
        let operands = render.operands.split_off(first);
        if result.as_str().is_none() {
            return Ok(result.clone());
        }
        let mut parts = Composed::default();
        for operand in &operands {
            let text = operand.as_str().unwrap_or_default();
            parts.append(render.compositions.parts_of(self.state, operand, text)?);
        }
        render.compositions.note(self.state, parts)?;
        // One operand that is `safe` must not make the other so.
        Ok(result.as_str().into())
    }

    fn check_items(&self, value: &Value, attribute: Option<&str>) -> Result<(), Blocked> {
        const ITEMS_PER_FUEL: usize = 8;
        self.session.check_testable(value)?;
        // Another kind of iterable may allow only one pass.
        if value.kind() != ValueKind::Seq {
            return Ok(());
        }
        let fuel = value.len().unwrap_or(0) / ITEMS_PER_FUEL;
        self.state.consume_fuel(fuel as u64)?;
        for mut item in value.try_iter()? {
            for key in attribute.into_iter().flat_map(|path| path.split('.')) {
                item = item.get_attr(key).unwrap_or_default();
            }
            self.session.check_testable(&item)?;
        }
        Ok(())
    }
}

/// What a method that has printed gives the engine to print.
fn nothing((): ()) -> Value {
    Value::from("")
}
