//! The cluster refuses a number or a boolean where a Destination has a string, though we read it as text.

use super::schema::{KeyFate, fate_of};
use crate::check::context::Context;
use crate::check::unquoted::{is_no_string, refusal};
use crate::diagnostic::{Code, Diagnostics};
use crate::knative::positions;
use crate::knative::reference::KEYS;
use crate::path::FieldPath;
use crate::resolve::Link;

pub(super) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let destination = link.destination;
    let positions = positions::of(link.holder.kind);
    let mut fields: Vec<Vec<&str>> = Vec::new();
    if link.kept_target().is_some() {
        for key in KEYS {
            if fate_of(context, link, key) == KeyFate::Kept {
                fields.push(vec!["ref", key]);
            }
        }
        if destination.uri.is_some() && !destination.is_overwritten("uri") {
            fields.push(vec!["uri"]);
        }
    }
    if !positions.is_guess {
        if positions.traits.takes_audience {
            fields.push(vec!["audience"]);
        }
        if positions.traits.takes_ca_certs && !destination.is_overwritten("CACerts") {
            fields.push(vec!["CACerts"]);
        }
    }
    for keys in fields {
        if destination.node.get_in(&keys).is_some_and(is_no_string) {
            let what = format!("`{}`", keys.join("."));
            let field = destination.path.join(&FieldPath::of(&keys).0);
            diagnostics.push(refusal(
                Code::InvalidDestination,
                &what,
                link.holder,
                &field,
            ));
        }
    }
}
