//! Numbers the tokens of one object, in order of appearance.

use crate::record::SinkRecord;
use crate::resolve::{Link, Resolution};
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

/// The tokens of each of one holder's links. Those of `commented_out` stay free for their return.
pub(super) fn number(links: &[Link<'_>], commented_out: &[SinkRecord]) -> Vec<Tokens> {
    let is_reserved = |number| {
        commented_out
            .iter()
            .any(|sink| sink.uri.contains(&token(number)))
    };
    let mut numbered: Vec<Tokens> = Vec::with_capacity(links.len());
    let mut first = 0;
    // Aliases of one node share their tokens.
    for aliases in links.chunk_by(|a, b| a.destination.node.id() == b.destination.node.id()) {
        let of_each: Vec<_> = aliases.iter().map(deferred_fields).collect();
        let count = of_each.iter().map(Vec::len).max().unwrap_or(0);
        while (first..first + count).any(is_reserved) {
            first += 1;
        }
        numbered.extend(of_each.into_iter().map(|fields| Tokens { first, fields }));
        first += count;
    }
    numbered
}

fn deferred_fields(link: &Link<'_>) -> Vec<DeferredField> {
    let mut fields = Vec::new();
    for field in link.resolution().into_iter().flat_map(Resolution::holes) {
        if !fields.contains(field) {
            fields.push(field.clone());
        }
    }
    fields
}
