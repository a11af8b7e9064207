//! Takes the `local-config` objects out of a plain stream, since whatever reads it next applies all of it.

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic, Location, ObjectRef};
use crate::object::{Object, Source};
use crate::yaml::{self, Node, Splice};

/// `text` is the resolved form of `input`. Gives the rest of it, and the objects that it has lost.
pub(super) fn dropped(
    input: &Source,
    text: String,
) -> Result<(String, Vec<ObjectRef>), Diagnostic> {
    let refusal = || {
        let message = "the local-config objects cannot be dropped without a change to the others";
        let help = "give each of them a document of its own, with no anchors that others use";
        Diagnostic::new(Code::EditRefused, message, help).at(Location::file(&input.name))
    };
    if !Object::all_of(&[input]).iter().any(Object::is_local_config) {
        return Ok((text, Vec::new()));
    }
    let source = input.with_text(text).map_err(|_| refusal())?;
    let (local, applied): (Vec<_>, Vec<_>) = Object::all_of(&[&source])
        .into_iter()
        .partition(Object::is_local_config);
    if applied.is_empty() {
        let message = "every object is local-config, which would leave nothing to apply";
        let help = "pipe in the objects to apply too";
        return Err(
            Diagnostic::new(Code::InvalidInput, message, help).at(Location::file(&input.name))
        );
    }

    let names = local.iter().map(Object::to_ref).collect();
    let local = Local(local.iter().map(|object| object.node.id()).collect());
    let mut splices = Vec::new();
    for document in source.tree.documents() {
        if local.covers(document) {
            splices.push(yaml::omit_document(document));
        } else {
            local.omit_within(document, &mut splices);
        }
    }
    let text = source.spliced(&mut splices).map_err(|_| refusal())?;

    let result = source.with_text(text).map_err(|_| refusal())?;
    let values = |objects: &[Object<'_>]| {
        objects
            .iter()
            .map(|object| object.node.typed())
            .collect::<Vec<_>>()
    };
    if values(&Object::all_of(&[&result])) != values(&applied) {
        return Err(refusal());
    }
    Ok((result.tree.text().to_owned(), names))
}

/// The nodes of the local-config objects.
struct Local(FxHashSet<u32>);

impl Local {
    /// True for such an object, and for a List that holds nothing else.
    fn covers(&self, node: Node<'_>) -> bool {
        let mut items = node.items_in(&["items"]).peekable();
        self.0.contains(&node.id())
            || (items.peek().is_some() && items.all(|item| self.covers(item)))
    }

    fn omit_within(&self, node: Node<'_>, splices: &mut Vec<Splice>) {
        let Some(list) = node.get("items").filter(|items| items.is_list()) else {
            return;
        };
        splices.extend(yaml::omit_items(list, |item| self.covers(item)));
        for item in list.items().filter(|item| !self.covers(*item)) {
            self.omit_within(item, splices);
        }
    }
}
