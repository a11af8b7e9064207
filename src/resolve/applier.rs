//! Only `kpt live apply` fills a token, so one is left only where kpt is known to apply the input.

use super::facts::Facts;
use crate::diagnostic::{Code, Diagnostic};

/// The help for a value that `onDeferred: keep` waits for.
pub(super) const SECOND_PASS: &str = "apply the package, save `kubectl get -o yaml` of that object to a file, render with `--observed FILE`, and apply again; \
    until then, `check --fail-on error` lets the first commit through";

/// `need` says what is to be filled. Whoever sets `onDeferred` has chosen for their applier.
pub(super) fn require_kpt(facts: &Facts<'_>, need: &str) -> Result<(), Diagnostic> {
    if facts.package.gets_tokens_filled || facts.mapping.spec.on_deferred.is_some() {
        return Ok(());
    }
    let message = format!(
        "{need}; only `kpt live apply` fills that in, and no Kptfile or ResourceGroup shows that kpt applies this"
    );
    let help = "set `onDeferred: annotate` if kpt applies this, or `onDeferred: keep` and use `--observed` for kubectl, Argo CD and Flux";
    Err(Diagnostic::new(Code::TokenNeedsKpt, message, help))
}
