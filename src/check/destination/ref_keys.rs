//! A key of a kept ref that the holder's CRD drops, or that Knative does not know.

use serde_json::Value as Json;

use super::schema::{KeyFate, fate_of, traits_of};
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Reshape, Safety, Step};
use crate::knative::positions::RefSchema;
use crate::knative::reference::{KEYS, describe_unknown};
use crate::resolve::Link;
use crate::site::WRITTEN_KEYS;
use crate::wording;

pub(super) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let (Some(target), Some(Json::Object(written))) =
        (link.kept_target(), &link.destination.reference)
    else {
        return;
    };
    for key in written.keys() {
        if !KEYS.contains(&key.as_str()) {
            let unknown = describe_unknown(key, code_for_unknown(context, link, key));
            diagnostics.push(with_fix(unknown, link, key));
        }
    }
    if target.reference.address.is_some() && fate_of(context, link, "address") == KeyFate::Dropped {
        let message = format!(
            "the CRD of {} drops `ref.address`, so Knative takes the target's first address",
            link.holder.kind.kind
        );
        let help = "remove it, or resolve the ref with `action: address`";
        diagnostics.report(Code::UnknownKey, message, help);
    }
}

fn with_fix(unknown: Diagnostic, link: &Link<'_>, key: &str) -> Diagnostic {
    let (safety, step) = match wording::only_typo(key, KEYS) {
        _ if WRITTEN_KEYS.contains(&key) => (Safety::Safe, Step::Reshape(Reshape::Lift)),
        Some(meant) => (Safety::of_respelling(key, meant), Step::rename(meant)),
        None => return unknown,
    };
    let field = link.destination.path.key("ref").named(key);
    unknown.fixed_by(safety, [link.holder.edit(&field, step)])
}

fn code_for_unknown(context: &Context<'_>, link: &Link<'_>, key: &str) -> Code {
    let schema = traits_of(link).ref_schema;
    let reaches_webhook =
        schema == RefSchema::KeepsAll && fate_of(context, link, key) == KeyFate::Kept;
    // Go reads a key in any letter case.
    let is_read = KEYS.iter().any(|known| known.eq_ignore_ascii_case(key));
    if reaches_webhook && !is_read {
        Code::InvalidDestination
    } else {
        Code::UnknownKey
    }
}
