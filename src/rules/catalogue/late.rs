//! Fields that have a value only once their object exists.

use core::net::Ipv6Addr;

use super::inquiry::Inquiry;
use super::parts::Reasoned;
use crate::diagnostic::{Code, Diagnostic};
use crate::object::{Key, Object};
use crate::path::{FieldPath, Query};
use crate::url::{DeferredField, Piece, is_host_text};
use crate::wording::clip;
use crate::yaml::Node;

/// The text that observed state has at `path`, and its source. A local-config object is read as it stands.
pub(super) fn observed(
    inquiry: &mut Inquiry<'_>,
    key: Key<'_>,
    object: Option<&Object<'_>>,
    path: &FieldPath,
) -> Result<Option<(String, String)>, Diagnostic> {
    let text = match object.filter(|object| object.is_local_config()) {
        Some(copy) => copy.node.at(path).and_then(Node::as_str).map(str::to_owned),
        None => (inquiry.observe)(key, &Query::from(path))?,
    };
    let text = text.filter(|text| !text.is_empty());
    Ok(text.map(|text| (text, format!("{key} {path} (observed)"))))
}

/// A hole that the applier will fill from `path` of the object.
pub(super) fn deferred(
    key: Key<'_>,
    object: &Object<'_>,
    path: &FieldPath,
    why: &str,
) -> Result<Reasoned, Diagnostic> {
    if object.is_local_config() {
        let message = format!("{key} is local-config, and has no `{path}`");
        let help = "copy the live object's value into it, or add a rule with a `url`";
        return Err(Diagnostic::new(Code::NoAddress, message, help));
    }
    let hole = Piece::Hole(DeferredField {
        object: object.id,
        path: Query::from(path),
    });
    Ok(Reasoned::new(hole, why, format!("{key} {path} (deferred)")))
}

/// The host at `path` of the object: as observed, else as a hole.
pub(super) fn host(
    inquiry: &mut Inquiry<'_>,
    object: &Object<'_>,
    path: &FieldPath,
    why: &str,
) -> Result<Reasoned, Diagnostic> {
    let key = inquiry.index.key(object.id);
    match observed(inquiry, key, Some(object), path)? {
        Some((host, source)) => known_host(&host, why, source),
        None => deferred(key, object, path, why),
    }
}

/// Refuses text that would change the shape of the URL, and puts an IPv6 address in brackets.
pub(super) fn known_host(host: &str, why: &str, source: String) -> Result<Reasoned, Diagnostic> {
    if is_ipv6(host) {
        return Ok(Reasoned::text(format!("[{host}]"), why, source));
    }
    if !is_host_text(host) {
        let message = format!("`{}`, from {source}, is not a host name", clip(host));
        let help = "correct it, or write a rule with a `url`";
        return Err(Diagnostic::new(Code::NoAddress, message, help));
    }
    Ok(Reasoned::text(host, why, source))
}

pub(super) fn is_ipv6(host: &str) -> bool {
    host.parse::<Ipv6Addr>().is_ok()
}
