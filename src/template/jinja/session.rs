//! The state of one render.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use minijinja::{Error, ErrorKind, State, Value};
use rustc_hash::FxHashMap;

use super::composed::{Composed, Compositions, Constants, address_of};
use crate::diagnostic::Diagnostic;
use crate::object::ObjectId;
use crate::record::observed::Observations;
use crate::template::blocked::Blocked;
use crate::template::output::{FoundAddress, Output, Provenance};
use crate::template::view::ObjectView;

/// The variable that holds the session. No template can spell it.
pub(super) const SESSION: &str = "$";

/// What the templates of one Destination have in common.
#[derive(Debug, Default)]
pub(crate) struct Trace {
    pub(crate) observations: Observations,
    /// Every field that was read, if `explain` asks.
    pub(crate) reads: Option<Vec<String>>,
    /// What the `address` filter gives for each object.
    pub(crate) addresses: Vec<FoundAddress>,
    /// The last render stopped because `addresses` lacks this object.
    pub(crate) wanted_address: Option<ObjectId>,
}

#[derive(Default)]
pub(super) struct RenderState {
    pub(super) trace: Trace,
    pub(super) output: Output,
    /// The first failure. It stands even if the engine swallows the error.
    pub(super) blocked: Option<Blocked>,
    /// What each open block or call has collected, innermost last.
    pub(super) captures: Vec<Composed>,
    /// The operands of the `~`s and `+`s that are being worked out.
    pub(super) operands: Vec<Value>,
    pub(super) compositions: Compositions,
    /// The strings that may be printed but not tested, by their address.
    doubtful: FxHashMap<usize, (Arc<str>, Diagnostic)>,
    /// How many of `trace.reads` belong to earlier pieces.
    attributed: usize,
}

impl RenderState {
    /// Credits `expression` with the fields that were read since the last piece.
    pub(super) fn provenance(&mut self, expression: &str) -> Provenance {
        let reads = self.trace.reads.as_deref().unwrap_or_default();
        let fields = reads.get(self.attributed..).unwrap_or_default().to_vec();
        self.attributed = reads.len();
        let expression = expression.to_owned();
        Provenance { expression, fields }
    }
}

/// A handle to the state. The engine wants its values to be shareable among threads.
#[derive(Clone)]
pub(super) struct Session(Arc<Mutex<RenderState>>);

impl Session {
    pub(super) fn new(trace: Trace, constants: Arc<Constants>) -> Self {
        Self(Arc::new(Mutex::new(RenderState {
            attributed: trace.reads.as_ref().map_or(0, Vec::len),
            trace,
            compositions: Compositions::new(constants),
            ..RenderState::default()
        })))
    }

    /// The session of the render that a filter runs in.
    pub(super) fn of(state: &State) -> Result<Self, Error> {
        let variable = state.lookup(SESSION).unwrap_or_default();
        let session = variable.downcast_object_ref().cloned();
        session.ok_or_else(|| ErrorKind::UndefinedError.into())
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, RenderState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps the reason, and gives an error that stops the engine.
    pub(super) fn fail(&self, blocked: Blocked) -> Error {
        self.lock().blocked.get_or_insert(blocked);
        Error::from(ErrorKind::InvalidOperation)
    }

    /// `text` as a value, which [`Self::check_testable`] will refuse with `problem`.
    pub(super) fn doubtful(&self, text: &str, problem: Diagnostic) -> Value {
        let shared: Arc<str> = text.into();
        self.lock()
            .doubtful
            .insert(address_of(&shared), (Arc::clone(&shared), problem));
        Value::from(shared)
    }

    pub(super) fn check_testable(&self, value: &Value) -> Result<(), Diagnostic> {
        let render = self.lock();
        match value
            .as_str()
            .and_then(|text| render.doubtful.get(&address_of(text)))
        {
            Some((_, problem)) => Err(problem.clone()),
            None => Ok(()),
        }
    }

    pub(super) fn note_read(&self, view: &ObjectView, path: &dyn fmt::Display, how: &str) {
        if let Some(reads) = &mut self.lock().trace.reads {
            reads.push(format!("{} {path}{how}", view.label));
        }
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("session")
    }
}
