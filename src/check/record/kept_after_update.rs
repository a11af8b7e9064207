//! `kpt pkg update` cannot show that upstream deleted the `namespace` of a ref that we have taken out.

use crate::check::context::Context;
use crate::diagnostic::Code;
use crate::diagnostic::Diagnostic;
use crate::object::{Key, Lookup};
use crate::resolve::Link;
use crate::site::RecordMatch;
use crate::wording::clip;

pub(super) fn check(context: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    let destination = link.destination;
    let (patch, sink) = (destination.node.get("ref")?, destination.recorded.as_ref()?);
    let target = link.target.as_ref()?;
    let namespace = target.reference.namespace?;
    if !context.package.has_upstream
        || destination.record_match == RecordMatch::Retargeted
        || patch.get("namespace").is_some()
    {
        return None;
    }
    let index = context.index;
    let without = index.scoped(Key {
        namespace: index.namespace(link.holder.id),
        ..target.asked
    });
    // Upstream would not leave the package's own object for one that it lacks.
    let is_only_match = !target.is_absent() && index.find(without, link.holder) == Lookup::Absent;
    if without == target.asked || is_only_match {
        return None;
    }
    let kept = format!("namespace: {}", clip(namespace));
    let message = format!(
        "this ref keeps its `{kept}`, since `kpt pkg update` cannot show that upstream deleted a key"
    );
    let help = format!(
        "if upstream's ref still has it, add `{kept}` to the `ref` here; if not, delete the annotation `{}`",
        sink.annotation("namespace")
    );
    Some(Diagnostic::new(Code::KeptAfterUpdate, message, help))
}
