//! The webhooks of Argo Events' EventSource.

use super::inquiry::{Field, Inquiry};
use super::parts::{Reasoned, UrlParts};
use super::paths::{Matching, RoutePath};
use super::selecting::{self, Wanted};
use super::service;
use crate::diagnostic::Code;
use crate::knative::implied::EVENT_SOURCE_SUFFIX;
use crate::knative::service::{Endpoint, Port, dialled_number, port_number};
use crate::object::selectors::terms_of;
use crate::object::{Object, pods};
use crate::template::{Blocked, Rendered};
use crate::wording::{self, clip};

/// The controller puts the EventSource's name in this label of its pods.
const NAME_LABEL: &str = "eventsource-name";

struct Webhook<'q> {
    field: Field<'q>,
    endpoint: &'q str,
    takes_posts: bool,
}

/// The host and the port at which a Service passes requests to the webhook.
type ServicePort = (Reasoned, u16);

pub(super) fn address(inquiry: &mut Inquiry<'_>) -> Result<Rendered, Blocked> {
    let source = inquiry.target()?;
    let (webhook, why) = choose_webhook(inquiry, &source)?;
    let hook = &webhook.field;
    let pod_port = hook.get("port").text()?.unwrap_or_default();
    let template = source.at(&["spec", "service"]);
    let (host, port) = if template.get("ports").items().is_empty() {
        through_own_service(inquiry, &source, pod_port)?
    } else {
        through_generated_service(inquiry, &template, pod_port)?
    };
    if hook.get("authSecret").exists() && !inquiry.is_for_program {
        let message = format!(
            "`{}` of {} demands a bearer token that Knative does not send",
            hook.get("authSecret").path.dotted(),
            source.key
        );
        let help = "add a rule with the `url` of a proxy that adds the token, or remove the secret if anyone may call";
        inquiry.doubts.report(Code::NeedsCredentials, message, help);
    }
    let https = hook.get("serverCertSecret").exists() && hook.get("serverKeySecret").exists();
    let why_scheme = if https {
        "the webhook has a certificate and a key"
    } else {
        "the webhook lacks a certificate or a key"
    };
    let path = RoutePath::new(webhook.endpoint, hook.get("endpoint"), Matching::Exact);
    let url = UrlParts {
        endpoint: Endpoint {
            https,
            why_scheme,
            port,
            why_port: "the Service's port that leads to the webhook's".to_owned(),
        },
        endpoint_source: hook.source(),
        host,
        path: Some(path.reasoned(inquiry, why)?),
    };
    Ok(url.spell())
}

fn choose_webhook<'q>(
    inquiry: &Inquiry<'_>,
    source: &Field<'q>,
) -> Result<(Webhook<'q>, &'static str), Blocked> {
    let mut webhooks = Vec::new();
    for (_, field) in source.at(&["spec", "webhook"]).entries() {
        let endpoint = field.get("endpoint").text()?.unwrap_or_default();
        webhooks.push(Webhook {
            endpoint,
            takes_posts: field.get("method").text()? == Some("POST"),
            field,
        });
    }
    if webhooks.is_empty() {
        return Err(inquiry.no_address("it has no `spec.webhook`", "give it one"));
    }
    // Argo admits any other endpoint, but its router never matches it.
    webhooks.retain(|it| it.endpoint.starts_with('/'));
    if webhooks.is_empty() {
        let why = "Argo serves an `endpoint` only if it starts with `/`";
        return Err(inquiry.no_address(why, "add the `/`"));
    }
    let mut why = "the only webhook that takes a POST";
    let is_named = |webhook: &Webhook<'_>| inquiry.rooted_path() == Some(webhook.endpoint);
    if webhooks.iter().any(is_named) {
        webhooks.retain(is_named);
        why = "the webhook that the `uri` names";
    }
    let describe = |it: &Webhook<'_>| format!("{} ({})", clip(it.endpoint), it.field.path.dotted());
    let (mut usable, others): (Vec<_>, Vec<_>) =
        webhooks.into_iter().partition(|it| it.takes_posts);
    if usable.len() > 1 {
        let help = "give the endpoint of one beside the ref, as a `uri` that starts with `/`";
        return Err(inquiry.several("webhooks", usable.iter().map(describe), help));
    }
    let Some(webhook) = usable.pop() else {
        let why = format!(
            "events are POSTs, and that is not the `method` of {}",
            wording::list(others.iter().map(describe))
        );
        return Err(inquiry.no_address(&why, "set `method: POST`"));
    };
    Ok((webhook, why))
}

fn through_generated_service(
    inquiry: &Inquiry<'_>,
    template: &Field<'_>,
    pod_port: &str,
) -> Result<ServicePort, Blocked> {
    let mut ports = Vec::new();
    for entry in template.get("ports").items() {
        for key in ["port", "targetPort", "protocol"] {
            entry.get(key).text()?;
        }
        ports.extend(entry.node.and_then(Port::read));
    }
    let port = leading_to(inquiry, &ports, pod_port, "`spec.service.ports`")?;
    let is_headless = template.get("clusterIP").text()? == Some("None");
    let number = if is_headless { pod_port } else { port.number };
    let name = format!("{}{EVENT_SOURCE_SUFFIX}", inquiry.key.name);
    let host = service::generated_host(inquiry, &name)?;
    Ok((host, port_number(number, &inquiry.key)?))
}

/// With no `spec.service.ports` the controller makes no Service, so the author must have.
fn through_own_service(
    inquiry: &Inquiry<'_>,
    source: &Field<'_>,
    pod_port: &str,
) -> Result<ServicePort, Blocked> {
    inquiry
        .certainty
        .require_name(source.key, Some(source.object))?;
    let mut labels = vec![
        ("controller", "eventsource-controller"),
        (NAME_LABEL, source.key.name),
        ("owner-name", source.key.name),
    ];
    let given = source.at(&["spec", "template", "metadata", "labels"]);
    given.require()?;
    labels.extend(terms_of(given.node));
    labels.sort_unstable();
    labels.dedup();
    // Any other selector would take in the pods of other EventSources.
    let is_for_it = |service: &Object<'_>| {
        let selector = pods::selector_of(service);
        selector.iter().any(|(key, _)| *key == NAME_LABEL)
    };
    let wanted = Wanted {
        labels: &labels,
        counts: &is_for_it,
    };
    let (own, why) = selecting::choose(inquiry, &wanted).map_err(|mut error| {
        error.help += "; or give the EventSource `spec.service.ports`";
        error
    })?;
    let ports = service::ports(inquiry, &own)?;
    let port = leading_to(inquiry, &ports, pod_port, &own.key.to_string())?;
    let host = service::host(inquiry, own.key, Some(own.object), why)?;
    Ok((host, dialled_number(inquiry.index, own.object, &port)?))
}

/// Every port with this target reaches the same webhook, so the first will do.
fn leading_to<'p>(
    inquiry: &Inquiry<'_>,
    ports: &[Port<'p>],
    pod_port: &str,
    owner: &str,
) -> Result<Port<'p>, Blocked> {
    let leads = |port: &&Port<'p>| port.may_be_tcp() && port.target == pod_port;
    ports.iter().find(leads).copied().ok_or_else(|| {
        let why = format!(
            "no port of {owner} has the webhook's port, `{}`, as its target",
            clip(pod_port)
        );
        inquiry.no_address(&why, "add one")
    })
}
