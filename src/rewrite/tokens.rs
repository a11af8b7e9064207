//! Numbers the tokens of one object, in order of appearance.

use crate::resolve::Link;
use crate::url::{DeferredField, PartialText, token};

/// The tokens of one Destination.
#[derive(Default)]
pub(crate) struct Tokens {
    first: usize,
    fields: Vec<DeferredField>,
}

impl Tokens {
    /// A field that a join has dropped gets the first number that is not in use.
    pub(crate) fn of(&self, field: &DeferredField) -> String {
        token(
            self.first
                + self
                    .fields
                    .iter()
                    .take_while(|other| *other != field)
                    .count(),
        )
    }

    pub(crate) fn spell(&self, text: &PartialText) -> String {
        text.fill(|field| self.of(field))
    }

    pub(crate) fn fields(&self) -> &[DeferredField] {
        &self.fields
    }
}

/// The tokens of each of one holder's links.
pub(super) fn number(links: &[Link<'_>]) -> Vec<Tokens> {
    let mut numbered: Vec<Tokens> = Vec::with_capacity(links.len());
    let mut next = 0;
    // Aliases of one node share their tokens.
    for aliases in links.chunk_by(|a, b| a.destination.node.id() == b.destination.node.id()) {
        let first = next;
        for link in aliases {
            let mut fields = Vec::new();
            for field in link
                .resolution()
                .into_iter()
                .flat_map(|resolution| resolution.holes())
            {
                if !fields.contains(field) {
                    fields.push(field.clone());
                }
            }
            next = next.max(first + fields.len());
            numbered.push(Tokens { first, fields });
        }
    }
    numbered
}
