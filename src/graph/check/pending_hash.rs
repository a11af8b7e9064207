//! kustomize adds a generator's hash to a name after every transformer, so we cannot write that name.

use crate::diagnostic::{Code, Diagnostic};
use crate::graph::{Asker, Edge};
use crate::object::Following;

pub(super) fn check<'a>(asker: &Asker<'_, 'a>, edge: &Edge<'a>) -> Option<Diagnostic> {
    let (holder, target) = (asker.holder, edge.looked_up()?);
    // Where `check` has built the overlay, it sees whether the link followed.
    let is_transformer = matches!(holder.origin.renames.following, Following::InThisRun);
    let generated = target.object(asker.index)?;
    if !is_transformer
        || holder.is_local_config()
        || edge.is_external()
        || !generated.awaits_hash_suffix()
    {
        return None;
    }
    let message = format!(
        "{} gets a hash in its name after the transformer has run, so the transformer cannot make this link follow it",
        target.key
    );
    let help = "set `disableNameSuffixHash: true` in its generator's `options`, or list the output of \
                    `resolve-sinks kustomize-config` under `configurations` and `ignore` this warning";
    Some(Diagnostic::new(Code::HashNotFollowed, message, help))
}
