//! What the kinds of route have in common about hosts.

use super::inquiry::Inquiry;
use crate::knative::service::Endpoint;
use crate::template::Blocked;
use crate::wording::{self, clip};

const HELP: &str = "point the ref at the Service behind it, or write a rule with a `url`";

pub(super) fn is_wildcard(host: &str) -> bool {
    host.starts_with('*')
}

/// Refuses to choose among different hosts.
pub(super) fn require_one(inquiry: &Inquiry<'_>, mut hosts: Vec<String>) -> Result<(), Blocked> {
    hosts.sort_unstable();
    hosts.dedup();
    if hosts.len() <= 1 {
        return Ok(());
    }
    Err(inquiry.several("hosts", hosts.iter().map(|host| clip(host)), HELP))
}

pub(super) fn only_wildcards(inquiry: &Inquiry<'_>, mut wildcards: Vec<&str>) -> Blocked {
    wildcards.sort_unstable();
    wildcards.dedup();
    let hosts = wording::list(wildcards.into_iter().map(clip));
    inquiry.no_address(&format!("it has only wildcard hosts: {hosts}"), HELP)
}

/// For a kind that has no say in its port.
pub(super) fn standard_endpoint(https: bool, why_scheme: &'static str) -> Endpoint {
    Endpoint {
        why_scheme,
        why_port: "the only one for that scheme".to_owned(),
        ..Endpoint::by_default(https)
    }
}
