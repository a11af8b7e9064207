//! A Destination needs a well-formed `ref`, or a `uri` that is a string.

use serde_json::json;

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Reshape, Safety, Step};
use crate::knative::reference::KEYS;
use crate::object::has_placeholder;
use crate::path::Query;
use crate::resolve::{Decision, Link};
use crate::site::Purpose;
use crate::url::check_absolute;

pub(super) fn check_ref(_: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    let is_read = link.destination.purpose != Purpose::FormerField
        && !matches!(link.decision, Decision::Released);
    is_read.then(|| link.destination.valid_reference().err())?
}

pub(super) fn check(context: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    let (destination, node) = (link.destination, link.destination.node);
    if destination.purpose == Purpose::FormerField {
        return None;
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
        return Some(Diagnostic::new(Code::InvalidDestination, message, help));
    }
    if node
        .get("uri")
        .is_some_and(|uri| uri.is_map() || uri.is_list())
    {
        let (message, help) = ("`uri` is not a string", "write the URL as text");
        return Some(Diagnostic::new(Code::InvalidDestination, message, help));
    }
    let is_filled_later =
        destination.is_overwritten("uri") || node.as_str().is_some_and(has_placeholder);
    (destination.reference.is_none() && destination.uri.is_none() && !is_filled_later)
        .then(|| misshapen(link))
}

fn misshapen(link: &Link<'_>) -> Diagnostic {
    let node = link.destination.node;
    let (help, step) = if node.get("name").is_some() {
        let help = "put `apiVersion`, `kind` and `name` under a `ref:` key";
        let keys = KEYS.map(str::to_owned).to_vec();
        (help, Some(Step::Reshape(Reshape::Nest(keys, "ref"))))
    } else if let Some(url) = node.as_str().filter(|it| check_absolute(it).is_ok()) {
        let step = Step::Set(json!({"uri": url}));
        ("put the URL under a `uri:` key", Some(step))
    } else {
        ("add one, and check the indent", None)
    };
    let message = "this Destination has neither `ref` nor `uri`";
    let step = step.map(|it| link.holder.edit(&link.destination.path, it));
    Diagnostic::new(Code::InvalidDestination, message, help).fixed_by(Safety::Safe, step)
}
