//! A kpt setter cannot reach a comment that is inside the record.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::resolve::Link;

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let (Some(_), Some(edits)) = (link.resolution(), &context.edits[link.holder.id]) else {
        return;
    };
    if edits.with_setters.contains(&link.destination.path) {
        let message =
            "the replaced ref has a `# kpt-set:` comment, which the setter no longer reaches";
        let help = "before changing that setter, put the ref back with `resolve-sinks restore`";
        diagnostics.push(link.holder.flag(
            &link.destination.path,
            Diagnostic::new(Code::SetterLost, message, help),
        ));
    }
}
