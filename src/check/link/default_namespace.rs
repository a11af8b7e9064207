//! kustomize records an unset namespace as `default`, so a ref into `default` may mean another object.

use crate::check::context::Context;
use crate::diagnostic::Code;
use crate::diagnostic::Diagnostic;
use crate::path::FieldPath;
use crate::resolve::{Decision, KeptBecause, Link};

pub(super) fn check(context: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    let target = link.target.as_ref()?;
    if matches!(
        link.decision,
        Decision::Kept(KeptBecause::Placeholder) | Decision::Unmatched
    ) {
        return None;
    }
    // Where `check` has built the overlay, it sees whether the target was written there.
    let was_written_there = || {
        let field = FieldPath::of(&["metadata", "namespace"]);
        let object = target.object(context.index);
        object.and_then(|it| it.text_before_build(&field)) == Some("default")
    };
    let has_left = target.asked.namespace? == "default" && target.key.namespace? != "default";
    (has_left && !was_written_there()).then(|| {
        let message = format!(
            "the ref points into the namespace `default`, and was taken to mean {}, which kustomize moved",
            target.key
        );
        let help = "if that is right, give the ref that namespace; if not, match it with an `external` rule";
        Diagnostic::new(Code::DefaultNamespaceFollowed, message, help) })
}
