//! Only `kpt live apply` fills a token.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::resolve::Link;

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    if context.mapping.spec.on_deferred.is_some() || context.package.gets_tokens_filled {
        return;
    }
    if let Some(fields) = link
        .resolution()
        .and_then(|resolution| resolution.describe_holes(context.index))
    {
        let message = format!(
            "a token stands for {fields}; only `kpt live apply` fills it, and the input has no Kptfile"
        );
        let help = "set `onDeferred: annotate` if kpt applies this, or `onDeferred: keep` and use `--observed` for kubectl, Argo CD and Flux";
        diagnostics.report(Code::TokenNeedsKpt, message, help);
    }
}
