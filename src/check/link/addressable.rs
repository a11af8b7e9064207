//! A kept ref must name a kind that publishes an address.

use super::service_of_workload;
use crate::check::context::Context;
use crate::check::lookalike;
use crate::diagnostic::{Code, Diagnostic, Safety};
use crate::knative::addressable::{self, Addressability};
use crate::object::GroupKind;
use crate::resolve::Link;
use crate::rules::catalogue;

pub(super) fn check(context: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    let target = context.looked_up(link)?;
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
        let by_mapping = match link.rule {
            Some(_) => {
                "give its rule `action: address`, or remove the rule and set `unmapped: auto`"
            }
            None if context.mapping.origin.is_some() => {
                "set `unmapped: auto` in the mapping, which writes its URL"
            }
            None => {
                "have `unmapped: auto` write its URL: run `resolve-sinks init` on its package or overlay, or give its chart the post-renderer"
            }
        };
        let Some(service) = service_of_workload::find(context.index, link) else {
            return Some(Diagnostic::new(Code::NotAddressable, message, by_mapping));
        };
        let help = format!(
            "point the ref at its Service, with `apiVersion: v1`, `kind: Service` and `name: {}`; or {by_mapping}",
            service.name
        );
        let steps = service_of_workload::steps(link, service);
        let error = Diagnostic::new(Code::NotAddressable, message, help);
        return Some(error.fixed_by(Safety::Unsafe, steps));
    }
    match addressability {
        Addressability::Never(why) => Some(Diagnostic::new(
            Code::NotAddressable,
            format!("{key} can never be addressable, so Knative finds no address for it: {why}"),
            help("point the ref at a Service, or add a rule with a `url` for it"),
        )),
        Addressability::Unknown if link.rule.is_none() => {
            // `near-miss` names the object that was meant.
            if target.is_absent() && !lookalike::of_other_kind(context.index, key).is_empty() {
                return None;
            }
            let code = match is_suspect(context, key.kind) {
                true => Code::UnknownAddressable,
                false => Code::UncheckedKind,
            };
            let message = format!(
                "{key} is left to Knative, but {} is not known to publish an address",
                key.kind
            );
            let help = help("add a rule for it: a `url`, or `action: keep` if it does publish one");
            let known = addressable::kind_with_name(key.kind.kind);
            let known = known.filter(|it| it.group == key.kind.group);
            let step = known.and_then(|it| link.writing("kind", it.kind));
            Some(Diagnostic::new(code, message, help).fixed_by(Safety::Safe, step))
        }
        Addressability::Unknown | Addressability::Publishes => None,
    }
}

/// A kind that we do not know may well have an address, unless something speaks against it.
fn is_suspect(context: &Context<'_>, kind: GroupKind<'_>) -> bool {
    let mut rules = context.mapping.spec.rules.iter();
    kind.group.ends_with(".knative.dev")
        || addressable::kind_with_name(kind.kind).is_some()
        || rules.any(|rule| rule.url.is_some() && rule.matcher.kind.as_deref() == Some(kind.kind))
}
