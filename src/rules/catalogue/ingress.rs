//! Kubernetes' Ingress.

use super::inquiry::{Field, Inquiry};
use super::parts::{Reasoned, UrlParts};
use super::paths::{self, Matching, RoutePath};
use super::{hosts, late};
use crate::diagnostic::{Code, Diagnostic};
use crate::path::FieldPath;
use crate::template::{Blocked, Rendered};

/// With either of these, ingress-nginx reads every path as a regular expression.
const NGINX_USE_REGEX: &str = "nginx.ingress.kubernetes.io/use-regex";
const NGINX_REWRITE: &str = "nginx.ingress.kubernetes.io/rewrite-target";

pub(super) fn address(inquiry: &mut Inquiry<'_>) -> Result<Rendered, Blocked> {
    let ingress = inquiry.target()?;
    let (mut named, mut wildcards, mut hostless) = (Vec::new(), Vec::new(), Vec::new());
    for rule in ingress.at(&["spec", "rules"]).items() {
        match rule.get("host").text()? {
            Some(host) if hosts::is_wildcard(host) => wildcards.push(host),
            Some(host) => named.push((host, rule)),
            None => hostless.push(rule),
        }
    }
    let names = named.iter().map(|(host, _)| (*host).to_owned());
    hosts::require_one(inquiry, names.collect())?;
    let (host, rules) = if let Some((host, rule)) = named.first() {
        let host = late::known_host(host, "its only host", rule.get("host").source())?;
        (host, named.into_iter().map(|(_, rule)| rule).collect())
    } else if hostless.is_empty() && !wildcards.is_empty() {
        return Err(hosts::only_wildcards(inquiry, wildcards));
    } else {
        (load_balancer(inquiry)?, hostless)
    };

    let tls = ingress.at(&["spec", "tls"]);
    let endpoint = if has_certificate(&tls, &host)? {
        hosts::standard_endpoint(true, "`tls` covers the host")
    } else {
        hosts::standard_endpoint(false, "no entry of `tls` covers the host")
    };
    let url = UrlParts {
        endpoint,
        endpoint_source: tls.source(),
        host,
        path: paths::choose(inquiry, &paths_of(&rules)?)?,
    };
    Ok(url.spell())
}

/// The cloud decides which of two fields it fills, so the applier cannot be told to read one.
fn load_balancer(inquiry: &mut Inquiry<'_>) -> Result<Reasoned, Blocked> {
    let (key, object) = (inquiry.key, inquiry.object);
    let first = FieldPath::of(&["status", "loadBalancer", "ingress"]).index(0);
    for path in [first.key("ip"), first.key("hostname")] {
        if let Some((host, source)) = late::observed(inquiry, key, object, &path)? {
            let why = "its load balancer, as it names no host";
            return Ok(late::known_host(&host, why, source)?);
        }
    }
    let message = format!("{key} names no host, and its load balancer has not been observed");
    let help = "give its rule a `host`, or apply it and supply the live object with `--observed`";
    Err(Blocked::NeedsLiveValue(Diagnostic::new(
        Code::NoAddress,
        message,
        help,
    )))
}

fn has_certificate(tls: &Field<'_>, host: &Reasoned) -> Result<bool, Diagnostic> {
    let Some(host) = host.as_known() else {
        return Ok(false);
    };
    // A wildcard stands for exactly one label.
    let parent = host.split_once('.').map(|(_, parent)| parent);
    for entry in tls.items() {
        for name in entry.get("hosts").items() {
            let name = name.text()?.unwrap_or_default();
            if name == host || (parent.is_some() && name.strip_prefix("*.") == parent) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn paths_of<'q>(rules: &[Field<'q>]) -> Result<Vec<RoutePath<'q>>, Diagnostic> {
    let mut paths = Vec::new();
    for rule in rules {
        let annotation = |key| rule.object.annotation(key);
        let are_all_patterns =
            annotation(NGINX_USE_REGEX) == Some("true") || annotation(NGINX_REWRITE).is_some();
        for entry in rule.at(&["http", "paths"]).items() {
            let field = entry.get("path");
            let text = field.text()?.unwrap_or("/");
            let has_operator = text.contains(|c| r"\^$*+?()[]{}|".contains(c));
            let matching = match entry.get("pathType").text()? {
                _ if are_all_patterns && has_operator => Matching::Pattern,
                Some("Exact") if !are_all_patterns => Matching::Exact,
                Some("Prefix") => Matching::Prefix,
                _ if has_operator => Matching::Pattern,
                _ => Matching::Prefix,
            };
            paths.push(RoutePath::new(text, field, matching));
        }
    }
    Ok(paths)
}
