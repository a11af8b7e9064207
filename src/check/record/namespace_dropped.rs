//! `kpt pkg update` leaves out the fields that upstream kept, so a ref that looks complete may not be.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::resolve::Link;
use crate::site::RecordMatch;
use crate::wording::clip;

pub(crate) fn check(_: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let destination = link.destination;
    let Some(authored) = destination.authored() else {
        return;
    };
    if destination.record_match != RecordMatch::Retargeted
        || !destination.has_our_uri()
        || destination.node.get_in(&["ref", "namespace"]).is_some()
    {
        return;
    }
    if let Some(namespace) = authored.reference["namespace"].as_str() {
        let message = format!(
            "the new ref names no namespace, and the one that it replaces had `namespace: {}`",
            clip(namespace)
        );
        let help = "if `kpt pkg update` wrote it, compare it with upstream's, and add `ref: {namespace: …}`";
        diagnostics.report(Code::NamespaceDropped, message, help);
    }
}
