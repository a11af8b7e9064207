//! kustomize adds a generator's hash to a name after every transformer, so we cannot write that name.

use super::sought;
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::{Following, Object};

pub(crate) fn check(context: &Context<'_>, holder: &Object<'_>, diagnostics: &mut Diagnostics) {
    // Where `check` has built the overlay, it sees whether the link followed.
    let is_transformer = matches!(holder.origin.renames.following, Following::InThisRun);
    if !is_transformer || holder.is_local_config() {
        return;
    }
    for link in sought::by_name(context, holder) {
        let target = link.target.object(context.index);
        if link.is_external || !target.is_some_and(Object::awaits_hash_suffix) {
            continue;
        }
        let message = format!(
            "{} gets a hash in its name after the transformer has run, so the transformer cannot make this link follow it",
            link.target.key
        );
        let help = "set `disableNameSuffixHash: true` in its generator's `options`, or list the output of \
                    `resolve-sinks kustomize-config` under `configurations` and `ignore` this warning";
        diagnostics
            .push(Diagnostic::new(Code::HashNotFollowed, message, help).anchored(link.anchor));
    }
}
