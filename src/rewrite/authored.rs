//! The part of a record that says what the author wrote.

use crate::object::Object;
use crate::record::{self, AuthoredRef, Original};
use crate::site::{Destination, RecordMatch, spelling_of};
use crate::yaml::{Excerpt, Spelling};

pub(super) fn original(holder: &Object<'_>, destination: &Destination<'_>) -> Original {
    if !destination.is_field() {
        return Original::Ref(authored_ref(holder, destination).into());
    }
    match &destination.recorded {
        Some(sink) => sink.original.clone(),
        None => Original::Value(
            spelling_of(holder, &destination.path).unwrap_or(Spelling(String::new())),
        ),
    }
}

fn authored_ref(holder: &Object<'_>, destination: &Destination<'_>) -> AuthoredRef {
    let node = destination.node;
    let mut authored = destination.authored().cloned().unwrap_or_default();
    if !destination.has_our_uri() {
        let spelling = Spelling::of(holder.node, &destination.path.key("uri"));
        authored.relative_spelling =
            spelling.filter(|spelling| Some(&spelling.0) != destination.uri.as_ref());
        authored.relative.clone_from(&destination.uri);
    }
    let before = authored.reference_in(holder.node);
    authored.reference = destination.reference.clone().unwrap_or_default();
    match destination.record_match {
        RecordMatch::Unrecorded | RecordMatch::Retargeted => {
            let takes_its_place = destination.has_our_uri() || node.get("uri").is_none();
            let excerpt = if takes_its_place {
                Excerpt::replaced(node, "ref")
            } else {
                Excerpt::removed(node, "ref")
            };
            authored.excerpt = excerpt.unwrap_or_default();
        }
        RecordMatch::Patched => {
            let text = &authored.excerpt.text;
            authored.excerpt.text = record::with_value(text, &before, &authored.reference);
            authored.excerpt.exact = None;
        }
        RecordMatch::Ours | RecordMatch::Edited | RecordMatch::NewUri | RecordMatch::Doubtful => {}
    }
    authored
}
