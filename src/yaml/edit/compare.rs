//! Says whether two values are equal, without copying either.

use serde_json::Value as Json;

use super::abridge::is_stub_of;
use crate::path::{Data, Shape};
use crate::yaml::patch::{Override, Patch};
use crate::yaml::tree::Node;
use crate::yaml::value::Value;

/// Where a plain scalar such as `1e3` may stand for the string of the same text.
///
/// That holds only for text that the author wrote and we put back.
#[derive(Clone, Copy)]
pub(super) enum Leniency<'p> {
    Nowhere,
    Everywhere,
    /// In the fields that this patch sets.
    Within(&'p Patch),
}

impl<'p> Leniency<'p> {
    fn below(self, find: impl FnOnce(&'p Patch) -> Option<&'p Override>) -> Self {
        let Self::Within(patch) = self else {
            return self;
        };
        match find(patch) {
            Some(Override::Set(_)) => Self::Everywhere,
            Some(Override::Inside(inner)) => Self::Within(inner),
            Some(Override::Removed) | None => Self::Nowhere,
        }
    }
}

/// True if `found` is the value `wanted`. The order of keys does not matter.
pub(super) fn is_same(found: Value<'_>, wanted: Value<'_>, leniency: Leniency<'_>) -> bool {
    if let (Some(found), Some(wanted)) = (found.as_unpatched(), wanted.as_unpatched())
        && (has_same_nodes(found, wanted) || is_stub_of(found, wanted))
    {
        return true;
    }
    match wanted.shape() {
        shape if shape != found.shape() => false,
        Shape::Map => is_same_map(found, wanted, leniency),
        Shape::List => {
            let mut pairs = found.items().zip(wanted.items()).enumerate();
            found.items().count() == wanted.items().count()
                && pairs.all(|(index, (found, wanted))| {
                    is_same(found, wanted, leniency.below(|patch| patch.of_item(index)))
                })
        }
        Shape::Scalar => is_same_scalar(found, wanted, leniency),
    }
}

/// Most of an edited object is untouched, and then one pass over the nodes shows that it is equal.
fn has_same_nodes(a: Node<'_>, b: Node<'_>) -> bool {
    let is_alike = |a: Node<'_>, b: Node<'_>| {
        a.kind() == b.kind()
            && !a.is_alias()
            && a.is_plain() == b.is_plain()
            && a.ids().len() == b.ids().len()
            && a.scalar() == b.scalar()
    };
    let mut pairs = a.ids().zip(b.ids());
    pairs.all(|(in_a, in_b)| is_alike(a.with_id(in_a), b.with_id(in_b)))
}

fn is_same_map(found: Value<'_>, wanted: Value<'_>, leniency: Leniency<'_>) -> bool {
    let (mut found, mut wanted) = (found.entries(), wanted.entries());
    if found.len() != wanted.len() {
        return false;
    }
    if found.iter().zip(&wanted).any(|(a, b)| a.0 != b.0) {
        found.sort_by_key(|(key, _)| *key);
        wanted.sort_by_key(|(key, _)| *key);
    }
    let mut pairs = found.into_iter().zip(wanted);
    pairs.all(|((key, found), (wanted_key, wanted))| {
        key == wanted_key && is_same(found, wanted, leniency.below(|patch| patch.of_key(key)))
    })
}

fn is_same_scalar(found: Value<'_>, wanted: Value<'_>, leniency: Leniency<'_>) -> bool {
    if let (Some(a), Some(b)) = (found.as_node(), wanted.as_node())
        && a.is_plain() == b.is_plain()
        && a.as_str() == b.as_str()
    {
        return true;
    }
    let wanted = wanted.scalar(false);
    if found.scalar(false) == wanted {
        return true;
    }
    let (Leniency::Everywhere, Some(node), Some(Json::String(wanted))) =
        (leniency, found.as_node(), wanted)
    else {
        return false;
    };
    // Saved text does not tell whether a line break followed it. The file still does.
    let unended = wanted.strip_suffix('\n').filter(|_| node.ends_open());
    node.as_str() == Some(unended.unwrap_or(&wanted))
}
