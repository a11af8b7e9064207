//! A link of a base shows in every overlay of it. Where they agree, it is given once.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::wire::Wire;

/// Each wire of an overlay comes with that overlay's name.
pub(crate) fn merge_overlays(wires: Vec<Wire>) -> Vec<Wire> {
    let (mut merged, mut positions) = (Vec::<Wire>::new(), FxHashMap::default());
    for wire in wires {
        let mut position = merged.len();
        if !wire.overlays.is_empty() {
            position = *positions.entry(form(&wire)).or_insert(position);
        }
        match merged.get_mut(position) {
            Some(first) => first.overlays.extend(wire.overlays),
            None => merged.push(wire),
        }
    }
    merged
}

/// What overlays can disagree on.
fn form(wire: &Wire) -> impl Hash + Eq + use<> {
    let place = (
        wire.holder.clone(),
        wire.field.clone(),
        wire.location.clone(),
    );
    let ends = (
        wire.upstream.clone(),
        wire.target.clone(),
        wire.is_target_absent(),
    );
    let choice = (
        wire.filter.clone(),
        wire.selector.clone(),
        wire.selected.clone(),
    );
    let decision = (wire.fate.as_str(), wire.rule.clone(), wire.uri.clone());
    (place, ends, choice, decision)
}
