//! The condition of `[?(…)]`, in both dialects.

use std::cell::RefCell;
use std::fmt;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::applier::Expression;
use super::data::Data;
use super::evaluate::SelectError;
use super::field::Segment;
use super::rfc::RfcSelector;

const MAX_REMEMBERED: usize = 32;

thread_local! {
    /// A path is parsed for each object that it is used on, and its filters are found here again.
    static RECENT: RefCell<FxHashMap<String, Filter>> = RefCell::default();
}

/// Its copies share what is compiled, so it is compiled once for each dialect that reads it.
#[derive(Debug, Clone)]
pub(crate) struct Filter(Arc<Condition>);

#[derive(Debug, Default)]
struct Condition {
    text: String,
    rfc: OnceLock<Result<RfcSelector, String>>,
    applier: OnceLock<Result<Expression, String>>,
}

impl Filter {
    pub(crate) fn new(condition: &str) -> Self {
        RECENT.with_borrow_mut(|recent| {
            if recent.len() > MAX_REMEMBERED {
                recent.clear();
            }
            let filter = recent.entry(condition.to_owned());
            filter
                .or_insert_with(|| Self::uncompiled(condition))
                .clone()
        })
    }

    fn uncompiled(condition: &str) -> Self {
        Self(Arc::new(Condition {
            text: condition.to_owned(),
            ..Condition::default()
        }))
    }

    pub(super) fn as_rfc(&self) -> Result<&RfcSelector, String> {
        let compiled = self.0.rfc.get_or_init(|| RfcSelector::filter(&self.0.text));
        compiled.as_ref().map_err(String::clone)
    }

    /// The children of `value` that the applier would keep. A condition that it cannot read is
    /// never handed to it, so that one means what the RFC says.
    pub(super) fn select_as_applier<D: Data>(
        &self,
        value: D,
    ) -> Result<Vec<(Segment, D)>, SelectError> {
        let compiled = self
            .0
            .applier
            .get_or_init(|| Expression::parse(&self.0.text));
        let Ok(expression) = compiled else {
            let by_rfc = self.as_rfc().and_then(|rfc| rfc.select(value));
            return by_rfc.map_err(SelectError::Unknown);
        };
        let mut kept = Vec::new();
        for (segment, child) in value.children() {
            if expression.holds_for(&child.to_json())? {
                kept.push((segment, child));
            }
        }
        Ok(kept)
    }
}

impl PartialEq for Filter {
    fn eq(&self, other: &Self) -> bool {
        self.0.text == other.0.text
    }
}

impl Eq for Filter {}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.text)
    }
}
