//! A `local-config` object stands for one that is applied from elsewhere, which an overlay does not rename.

use crate::check::context::Context;
use crate::diagnostic::{Anchor, Code, Diagnostic, Diagnostics};
use crate::object::{Following, Object};
use crate::resolve::Target;

pub(crate) fn check(context: &Context<'_>, holder: &Object<'_>, diagnostics: &mut Diagnostics) {
    if holder.is_local_config() {
        return;
    }
    let mut judge = |target: &Target<'_>, anchor: &dyn Fn() -> Anchor| {
        let stand_in = target.object(context.index).filter(|it| it.is_stand_in());
        if stand_in.is_some_and(|it| is_followed(target, it)) {
            diagnostics.push(warning(target).anchored(anchor()));
        }
    };
    for link in context.wiring.of(holder.id) {
        if let Some(target) = link.resolved_target().or(link.kept_target()) {
            judge(target, &|| link.anchor());
        }
    }
    for pointer in context.wiring.pointers(holder.id) {
        if let Some(target) = &pointer.target {
            judge(target, &|| pointer.anchor());
        }
    }
}

/// True if the transformer makes the link follow the stand-in.
fn is_followed(target: &Target<'_>, stand_in: &Object<'_>) -> bool {
    match stand_in.origin.renames.following {
        Following::InThisRun => target.is_renamed(),
        Following::Never => false,
        Following::Until(then) => {
            let namespaces = target.reference.namespace.zip(then.namespace.as_deref());
            let has_moved = namespaces.is_some_and(|(written, then)| written != then);
            target.is_renamed() && (then.name != target.asked.name || has_moved)
        }
    }
}

fn warning(target: &Target<'_>) -> Diagnostic {
    let message = format!(
        "this named {}, and now follows its local-config copy to {}; the real object is applied from elsewhere, and may not have been renamed",
        target.asked, target.key
    );
    let help = "match the link with a rule that has `external: true`, or `ignore` this warning if the real object has the new name";
    Diagnostic::new(Code::RenamedStandIn, message, help)
}
