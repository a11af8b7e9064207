//! A kept ref must name a kind that publishes an address.

use super::kept;
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::knative::addressable::{self, Addressability};
use crate::resolve::Link;
use crate::rules::catalogue;

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let Some(target) = kept::looked_up(context, link) else {
        return;
    };
    let key = target.key;
    let help = |otherwise: &str| match addressable::kind_with_name(key.kind.kind) {
        Some(known) => format!("if you mean a {known}, correct the ref's `apiVersion` and `kind`"),
        None => otherwise.to_owned(),
    };
    let addressability = addressable::of(key.kind, &context.index.kinds);
    let is_refused = match addressability {
        Addressability::Never(_) => true,
        Addressability::Unknown => link.rule.is_none(),
        Addressability::Publishes => false,
    };
    if is_refused && catalogue::stands_in_for(key.kind) {
        let message = format!("{key} is not addressable, so Knative finds no address for it");
        let help = match link.rule {
            Some(_) => {
                "give its rule `action: address`, or remove the rule and set `unmapped: auto`"
            }
            None => "set `unmapped: auto` in the mapping, which writes its URL",
        };
        return diagnostics.report(Code::NotAddressable, message, help);
    }
    match addressability {
        Addressability::Never(why) => diagnostics.report(
            Code::NotAddressable,
            format!("{key} can never be addressable, so Knative finds no address for it: {why}"),
            help("add a rule with a `url` for it, or point the ref at a Service"),
        ),
        Addressability::Unknown if link.rule.is_none() => diagnostics.report(
            Code::UnknownAddressable,
            format!(
                "{key} is left to Knative, but {} is not known to publish an address",
                key.kind
            ),
            help("add a rule for it: a `url`, or `action: keep` if it does publish one"),
        ),
        Addressability::Unknown | Addressability::Publishes => {}
    }
}
