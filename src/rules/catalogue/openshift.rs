//! OpenShift's Route.

use super::inquiry::Inquiry;
use super::parts::UrlParts;
use super::paths::{self, Matching, RoutePath};
use super::{hosts, late};
use crate::path::FieldPath;
use crate::template::{Blocked, Rendered};

pub(super) fn address(inquiry: &mut Inquiry<'_>) -> Result<Rendered, Blocked> {
    let route = inquiry.target()?;
    let spec = route.get("spec");
    let written = spec.get("host");
    let host = match written.text()? {
        Some(host) if hosts::is_wildcard(host) => {
            return Err(hosts::only_wildcards(inquiry, vec![host]));
        }
        Some(host) => late::known_host(host, "its host", written.source())?,
        None if spec.get("subdomain").text()?.is_some() => {
            let path = FieldPath::of(&["status", "ingress"]).index(0).key("host");
            let why = "the host that the router makes of its subdomain";
            late::host(inquiry, route.object, &path, why)?
        }
        None => {
            let why = "the host that the server fills in";
            late::host(inquiry, route.object, &written.path, why)?
        }
    };
    let tls = spec.get("tls");
    let endpoint = if tls.exists() {
        hosts::standard_endpoint(true, "it has `tls`")
    } else {
        hosts::standard_endpoint(false, "it has no `tls`")
    };
    let field = spec.get("path");
    let path = RoutePath::new(field.text()?.unwrap_or("/"), field, Matching::Prefix);
    let url = UrlParts {
        endpoint,
        endpoint_source: tls.source(),
        host,
        path: paths::choose(inquiry, &[path])?,
    };
    Ok(url.spell())
}
