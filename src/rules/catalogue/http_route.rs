//! The Gateway API's HTTPRoute.

use super::inquiry::{Field, Inquiry};
use super::listeners::{self, GATEWAY, LISTENER_SET, Listener};
use super::parts::{Reasoned, UrlParts};
use super::{hosts, late, paths, route_rules, service};
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::service::Endpoint;
use crate::object::GroupKind;
use crate::object::known::SERVICE;
use crate::path::FieldPath;
use crate::template::{Blocked, Rendered};
use crate::wording;

/// One way to the route through a Gateway.
struct Entrance<'l, 'q> {
    listener: &'l Listener<'q>,
    /// The name, and the field that gives it. With none, any name of the Gateway will do.
    host: Option<(&'q str, Field<'q>)>,
}

impl Entrance<'_, '_> {
    fn describe_host(&self) -> String {
        match self.host {
            Some((name, _)) => name.to_owned(),
            None => format!("the address of {}", self.listener.gateway.key),
        }
    }
}

pub(super) fn address(inquiry: &mut Inquiry<'_>) -> Result<Rendered, Blocked> {
    let route = inquiry.target()?;
    let (mut listeners, mut services) = (Vec::new(), Vec::new());
    for parent in route.at(&["spec", "parentRefs"]).items() {
        let kind = parent_kind(&parent)?;
        if ![GATEWAY, LISTENER_SET, SERVICE].contains(&kind) {
            let why = format!("its parent is a {kind}, whose listeners are not read");
            return Err(inquiry.no_address(&why, "write a rule with a `url`"));
        }
        let object = inquiry.parent(kind, &parent)?;
        if kind == SERVICE {
            services.push((object, parent));
        } else {
            listeners.extend(listeners::admitting(inquiry, &object, &parent)?);
        }
    }

    let entrances = entrances(inquiry, &route, &listeners, services.is_empty())?;
    let names = entrances.iter().map(Entrance::describe_host);
    let names = names.chain(services.iter().map(|(service, _)| service.key.to_string()));
    hosts::require_one(inquiry, names.collect())?;
    let mut url = match services.first() {
        Some((service, _)) => through_service(inquiry, service, &services)?,
        None => through_gateway(inquiry, &entrances)?,
    };
    let paths = route_rules::paths_of(inquiry, &route, !services.is_empty())?;
    url.path = paths::choose(inquiry, &paths)?;
    Ok(url.spell())
}

fn parent_kind<'q>(parent: &Field<'q>) -> Result<GroupKind<'q>, Diagnostic> {
    let group = parent.get("group");
    let kind = parent.get("kind").text()?.unwrap_or(GATEWAY.kind);
    Ok(match group.text()? {
        Some("core") => GroupKind::new("", kind),
        Some(group) => GroupKind::new(group, kind),
        None if group.exists() || kind == SERVICE.kind => GroupKind::new("", kind),
        None => GroupKind::new(GATEWAY.group, kind),
    })
}

/// The ways in that have a host name, else those that need none.
fn entrances<'l, 'q>(
    inquiry: &Inquiry<'_>,
    route: &Field<'q>,
    listeners: &'l [Listener<'q>],
    is_needed: bool,
) -> Result<Vec<Entrance<'l, 'q>>, Blocked> {
    let mut own = Vec::new();
    for field in route.at(&["spec", "hostnames"]).items() {
        own.extend(field.text()?.map(|name| (name, field)));
    }
    let (mut named, mut wildcards, mut hostless) = (Vec::new(), Vec::new(), Vec::new());
    for listener in listeners {
        let field = listener.field.get("hostname");
        let listened = field.text()?.map(|name| (name, field));
        if own.is_empty() && listened.is_none() {
            let host = None;
            hostless.push(Entrance { listener, host });
        }
        for (name, field) in intersection(&own, listened) {
            if hosts::is_wildcard(name) {
                wildcards.push(name);
            } else {
                let host = Some((name, field));
                named.push(Entrance { listener, host });
            }
        }
    }
    if !named.is_empty() {
        return Ok(named);
    }
    if is_needed && hostless.is_empty() && !wildcards.is_empty() {
        return Err(hosts::only_wildcards(inquiry, wildcards));
    }
    Ok(hostless)
}

/// The names that both the route and a listener take. A side with none takes all.
fn intersection<'q>(
    own: &[(&'q str, Field<'q>)],
    listened: Option<(&'q str, Field<'q>)>,
) -> Vec<(&'q str, Field<'q>)> {
    let Some(listened) = listened else {
        return own.to_vec();
    };
    if own.is_empty() {
        return vec![listened];
    }
    let mut shared = Vec::new();
    for host in own {
        if covers(listened.0, host.0) {
            shared.push(host.clone());
        } else if covers(host.0, listened.0) {
            shared.push(listened.clone());
        }
    }
    shared
}

/// A wildcard stands for one label or more.
fn covers(pattern: &str, host: &str) -> bool {
    match pattern.strip_prefix('*') {
        Some(suffix) => host.ends_with(suffix),
        None => pattern == host,
    }
}

/// `parents` are the entries of `parentRefs` that name the Service, each of which may name a port.
fn through_service(
    inquiry: &Inquiry<'_>,
    service: &Field<'_>,
    parents: &[(Field<'_>, Field<'_>)],
) -> Result<UrlParts, Blocked> {
    let all = service::ports(inquiry, service)?;
    let mut ports = Vec::new();
    for (_, parent) in parents {
        let (name, number) = (
            parent.get("sectionName").text()?,
            parent.get("port").text()?,
        );
        ports.extend(all.iter().filter(|port| {
            (name.is_none() || name == port.name) && number.is_none_or(|it| it == port.number)
        }));
    }
    if ports.is_empty() && !all.is_empty() {
        let why = format!("its parent, {}, lacks the port that it names", service.key);
        return Err(inquiry.no_address(&why, "correct `parentRefs`"));
    }
    Ok(service::url_among(
        inquiry,
        service,
        &ports,
        "the route's parent",
    )?)
}

fn through_gateway(
    inquiry: &mut Inquiry<'_>,
    entrances: &[Entrance<'_, '_>],
) -> Result<UrlParts, Blocked> {
    let entrance = best_entrance(inquiry, entrances)?;
    let listener = entrance.listener;
    let host = match &entrance.host {
        Some((name, field)) => {
            let why = "the only host that the route and its listener share";
            late::known_host(name, why, field.source())?
        }
        None => gateway_address(inquiry, &listener.gateway)?,
    };
    let why_scheme = if listener.https {
        "a listener takes HTTPS for the host"
    } else {
        "no listener takes HTTPS for the host"
    };
    Ok(UrlParts {
        endpoint: Endpoint {
            https: listener.https,
            why_scheme,
            port: listener.port,
            why_port: "the listener's port".to_owned(),
        },
        endpoint_source: listener.field.source(),
        host,
        path: None,
    })
}

/// Of the ways to one host: HTTPS before HTTP, and then the scheme's default port or the only one.
fn best_entrance<'e, 'l, 'q>(
    inquiry: &Inquiry<'_>,
    entrances: &'e [Entrance<'l, 'q>],
) -> Result<&'e Entrance<'l, 'q>, Blocked> {
    let https = entrances.iter().any(|entrance| entrance.listener.https);
    let mut best: Vec<&Entrance<'_, '_>> = entrances.iter().collect();
    best.retain(|entrance| entrance.listener.https == https);
    best.sort_by_key(|entrance| entrance.listener.port);
    best.dedup_by_key(|entrance| entrance.listener.port);
    let default_port = Endpoint::by_default(https).port;
    let default = best.iter().find(|it| it.listener.port == default_port);
    match (&best[..], default) {
        (_, Some(entrance)) | ([entrance], None) => Ok(entrance),
        ([], None) => {
            let help = "compare its `parentRefs` and `hostnames` with the listeners' `hostname` and `allowedRoutes`; a ListenerSet also needs its Gateway's `allowedListeners`";
            Err(inquiry.no_address("no HTTP or HTTPS listener admits it", help))
        }
        (several, None) => {
            let ports = wording::list(several.iter().map(|it| it.listener.port.to_string()));
            let message = format!("{} is served on several ports: {ports}", inquiry.key);
            let help = "name one listener with `sectionName` in its `parentRefs`";
            Err(Diagnostic::new(Code::AmbiguousPort, message, help).into())
        }
    }
}

fn gateway_address(inquiry: &mut Inquiry<'_>, gateway: &Field<'_>) -> Result<Reasoned, Blocked> {
    let path = FieldPath::of(&["status", "addresses"])
        .index(0)
        .key("value");
    let why = "the Gateway's address, as no host is named";
    let host = late::host(inquiry, gateway.object, &path, why)?;
    let mut asked_for = gateway.object.node.items_in(&["spec", "addresses"]);
    let is_ipv6 = asked_for.any(|it| it.get_str("value").is_some_and(late::is_ipv6));
    if is_ipv6 && host.as_known().is_none() {
        let message = format!(
            "{} asks for an IPv6 address, which kpt would paste with no brackets",
            gateway.key
        );
        let help = "give the route `hostnames`, or supply the live Gateway with `--observed`";
        let error = Diagnostic::new(Code::NoAddress, message, help);
        return Err(Blocked::NeedsLiveValue(error));
    }
    Ok(host)
}
