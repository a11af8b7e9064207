//! A Destination needs a well-formed `ref`, or a `uri` that is a string.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::object::has_placeholder;
use crate::path::Query;
use crate::resolve::{Decision, Link};
use crate::site::Purpose;

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let (destination, node) = (link.destination, link.destination.node);
    if destination.purpose == Purpose::FormerField {
        return;
    }
    if !matches!(link.decision, Decision::Released) {
        diagnostics.ok(destination.valid_reference());
    }
    let crd = context.index.kinds.crd(link.holder.kind);
    if let Some(crd) = crd.map(|it| it.at(link.holder.api_version))
        && link.kept_target().is_some()
        && crd.rules_out(&Query::any_index(&destination.path.key("ref")))
    {
        let message = format!(
            "the CRD of {} has no `ref` here, so the cluster refuses or drops it",
            crd.kind
        );
        let help = if crd.declares(&Query::any_index(&destination.path.key("name"))) {
            "write its keys with no `ref:` above them"
        } else {
            "write what the CRD takes; if that is a `uri`, a rule with `action: address` can write it"
        };
        return diagnostics.report(Code::InvalidDestination, message, help);
    }
    if node
        .get("uri")
        .is_some_and(|uri| uri.is_map() || uri.is_list())
    {
        return diagnostics.report(
            Code::InvalidDestination,
            "`uri` is not a string",
            "write the URL as text",
        );
    }
    let is_filled_later =
        destination.is_overwritten("uri") || node.as_str().is_some_and(has_placeholder);
    if destination.reference.is_none() && destination.uri.is_none() && !is_filled_later {
        let help = match node.get("name") {
            Some(_) => "put `apiVersion`, `kind` and `name` under a `ref:` key",
            None => "add one, and check the indent",
        };
        diagnostics.report(
            Code::InvalidDestination,
            "this Destination has neither `ref` nor `uri`",
            help,
        );
    }
}
