//! `kpt pkg update` and a patch leave out the fields that stay, so a ref that looks complete may not be.

use crate::check::context::Context;
use crate::diagnostic::Code;
use crate::diagnostic::Diagnostic;
use crate::resolve::Link;
use crate::site::RecordMatch;
use crate::wording::clip;

pub(super) fn check(context: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    let destination = link.destination;
    let target = link.target.as_ref()?;
    let namespace = destination.authored()?.reference["namespace"].as_str()?;
    let with_it = target.asked.kind.named(Some(namespace), target.asked.name);
    // A host that keeps no comments has built the objects, so it may have patched them.
    let may_be_merged = context.package.has_upstream || !context.package.trust.comments;
    if !may_be_merged
        || destination.record_match != RecordMatch::Retargeted
        || !destination.has_our_uri()
        || target.reference.namespace.is_some()
        || context.index.scoped(with_it) == target.asked
    {
        return None;
    }
    let message = format!(
        "the new ref names no namespace, and the one that it replaces had `namespace: {}`",
        clip(namespace)
    );
    let help = "an update or a patch leaves out the keys that stay, so add the `namespace` that you mean to this `ref`";
    Some(Diagnostic::new(Code::NamespaceDropped, message, help))
}
