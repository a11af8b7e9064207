//! `kpt pkg update` cannot show that upstream deleted a key of a ref that we have taken out.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::resolve::Link;
use crate::site::RecordMatch;
use crate::wording::clip;

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let destination = link.destination;
    let (Some(patch), Some(authored)) = (destination.node.get("ref"), destination.authored())
    else {
        return;
    };
    if !context.package.has_upstream {
        return;
    }
    let mut kept = Vec::new();
    if let Some(namespace) = authored.reference["namespace"].as_str()
        && destination.record_match != RecordMatch::Retargeted
        && patch.get("namespace").is_none()
    {
        kept.push(format!("`namespace: {}`", clip(namespace)));
    }
    if let Some(relative) = authored
        .relative
        .as_deref()
        .filter(|_| destination.has_our_uri())
    {
        kept.push(format!("`uri: {}`", clip(relative)));
    }
    if !kept.is_empty() {
        let message = format!(
            "this ref keeps its {}, since `kpt pkg update` cannot show that upstream deleted a key",
            kept.join(" and ")
        );
        let help = "compare it with upstream's; if the key has gone there, remove its `ref.fn.kpt.dev` annotation";
        diagnostics.report(Code::KeptAfterUpdate, message, help);
    }
}
