//! A kept ref must name a kind that publishes an address.

use super::kept;
use crate::check::context::Context;
use crate::check::lookalike;
use crate::diagnostic::{Code, Diagnostics};
use crate::knative::addressable::{self, Addressability};
use crate::object::GroupKind;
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
        Addressability::Unknown if link.rule.is_none() => {
            // `near-miss` names the object that was meant.
            if target.is_absent() && !lookalike::of_other_kind(context.index, key).is_empty() {
                return;
            }
            diagnostics.report(
                if is_suspect(context, key.kind) {
                    Code::UnknownAddressable
                } else {
                    Code::UncheckedKind
                },
                format!(
                    "{key} is left to Knative, but {} is not known to publish an address",
                    key.kind
                ),
                help("add a rule for it: a `url`, or `action: keep` if it does publish one"),
            );
        }
        Addressability::Unknown | Addressability::Publishes => {}
    }
}

/// A kind that we do not know may well have an address, unless something speaks against it.
fn is_suspect(context: &Context<'_>, kind: GroupKind<'_>) -> bool {
    let mut rules = context.mapping.spec.rules.iter();
    kind.group.ends_with(".knative.dev")
        || addressable::kind_with_name(kind.kind).is_some()
        || rules.any(|rule| rule.url.is_some() && rule.matcher.kind.as_deref() == Some(kind.kind))
}
