//! Several objects that one name or selector may mean. Each way to tell them apart is worked out
//! once, however many refs ask.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::diagnostic::ObjectId;

/// Something that tells candidates apart.
#[derive(Clone, Copy)]
pub(super) enum Facet {
    Affixes,
    Name,
    WrittenNamespace,
    Namespace,
}

/// Only the affixes need both texts.
pub(super) type FacetValue<'v> = [Option<&'v str>; 2];

/// What the index knows of its objects.
pub(super) trait Facets {
    fn value(&self, id: ObjectId, facet: Facet) -> FacetValue<'_>;

    fn share_identity(&self, ids: &[ObjectId]) -> bool;
}

type Groups = FxHashMap<[Option<String>; 2], Candidates>;

pub(super) struct Candidates {
    /// In input order.
    pub(super) ids: Arc<[ObjectId]>,
    pub(super) share_identity: bool,
    /// For each facet.
    groups: [OnceLock<Groups>; 4],
}

impl Candidates {
    pub(super) fn new(ids: &[ObjectId], facets: &impl Facets) -> Self {
        Self {
            ids: ids.into(),
            share_identity: facets.share_identity(ids),
            groups: Default::default(),
        }
    }

    /// Those that have this value, or all if none has.
    pub(super) fn prefer(
        &self,
        facet: Facet,
        value: FacetValue<'_>,
        facets: &impl Facets,
    ) -> &Self {
        if self.ids.len() < 2 {
            return self;
        }
        let groups = self.groups[facet as usize].get_or_init(|| self.group_by(facet, facets));
        groups.get(&owned(value)).unwrap_or(self)
    }

    fn group_by(&self, facet: Facet, facets: &impl Facets) -> Groups {
        let mut groups: FxHashMap<FacetValue<'_>, Vec<ObjectId>> = FxHashMap::default();
        for &id in self.ids.iter() {
            groups.entry(facets.value(id, facet)).or_default().push(id);
        }
        groups
            .into_iter()
            .map(|(value, ids)| (owned(value), Self::new(&ids, facets)))
            .collect()
    }
}

fn owned(value: FacetValue<'_>) -> [Option<String>; 2] {
    value.map(|text| text.map(str::to_owned))
}
