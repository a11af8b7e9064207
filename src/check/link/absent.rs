//! Finds the links whose targets nothing in the input supplies.

use rustc_hash::FxHashSet;

use super::sought::{self, Sought};
use crate::check::context::Context;
use crate::check::lookalike::possible_objects;
use crate::knative::implied;
use crate::object::{Identity, Index, Key};
use crate::parallel;

/// The objects that controllers will make for those in the input.
pub(crate) struct Implied {
    exactly: FxHashSet<Identity>,
    /// These have lost their namespace.
    anywhere: FxHashSet<Identity>,
}

impl Implied {
    pub(crate) fn new(index: &Index<'_>) -> Self {
        let objects = index.objects.iter();
        let exactly: FxHashSet<Identity> = objects
            .flat_map(|object| implied::objects(object, index.namespace(object.id)))
            .collect();
        let anywhere = exactly
            .iter()
            .map(|it| without_namespace(it.key()))
            .collect();
        Self { exactly, anywhere }
    }

    /// True if no object of the input may be `key`, or makes it.
    pub(crate) fn lacks(&self, index: &Index<'_>, key: Key<'_>) -> bool {
        let bare = without_namespace(key);
        let is_made = match key.namespace {
            Some(_) => self.exactly.contains(&key.to_identity()) || self.exactly.contains(&bare),
            None => self.anywhere.contains(&bare),
        };
        !is_made && possible_objects(index, key).is_empty()
    }
}

fn without_namespace(key: Key<'_>) -> Identity {
    key.kind.named(None, key.name).to_identity()
}

/// Those that the mapping calls `external`, and those of a subpackage that has had its own run, are left out.
pub(super) fn links<'s>(context: &Context<'s>) -> Vec<Sought<'s>> {
    let index = context.index;
    let implied = Implied::new(index);
    let of_holders = parallel::map(index.objects, |holder| {
        let mut links = sought::by_name(context, holder);
        links.retain(|link| {
            link.target.is_absent()
                && !link.is_external
                && !holder.is_owned_below()
                && implied.lacks(index, link.target.key)
                && !is_derived_from_old_name(index, link)
        });
        links
    });
    of_holders.into_iter().flatten().collect()
}

/// `stale-name` reports such a link, and gives the new name.
fn is_derived_from_old_name(index: &Index<'_>, link: &Sought<'_>) -> bool {
    let maker = implied::maker(index, link.target.key, link.holder);
    maker.is_some_and(|it| it.made.name != it.object.name && it.made.name != link.target.key.name)
}
