//! The listeners of a Gateway or a ListenerSet that take an HTTPRoute.

use super::inquiry::{Field, Inquiry};
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::service::port_number;
use crate::object::known::NAMESPACE;
use crate::object::{GroupKind, Key};

const GROUP: &str = "gateway.networking.k8s.io";
pub(super) const GATEWAY: GroupKind<'static> = GroupKind::new(GROUP, "Gateway");
pub(super) const LISTENER_SET: GroupKind<'static> = GroupKind::new(GROUP, "ListenerSet");

/// The API server gives every Namespace this label.
const NAME_LABEL: &str = "kubernetes.io/metadata.name";

pub(super) struct Listener<'q> {
    pub(super) field: Field<'q>,
    pub(super) gateway: Field<'q>,
    pub(super) https: bool,
    pub(super) port: u16,
}

/// The HTTP and HTTPS listeners that `parent`, an entry of `parentRefs`, attaches the route to.
/// `owner` is the object that it names.
pub(super) fn admitting<'q>(
    inquiry: &Inquiry<'q>,
    owner: &Field<'q>,
    parent: &Field<'_>,
) -> Result<Vec<Listener<'q>>, Diagnostic> {
    let Some(gateway) = gateway_of(inquiry, owner)? else {
        return Ok(Vec::new());
    };
    let (section, wanted_port) = (
        parent.get("sectionName").text()?,
        parent.get("port").text()?,
    );
    let mut listeners = Vec::new();
    for field in owner.at(&["spec", "listeners"]).items() {
        if section.is_some() && field.get("name").text()? != section {
            continue;
        }
        let https = match field.get("protocol").text()? {
            Some("HTTP") => false,
            Some("HTTPS") => true,
            _ => continue,
        };
        let port = field.get("port").text()?.unwrap_or_default();
        let allowed = field.get("allowedRoutes");
        if wanted_port.is_none_or(|wanted| wanted == port)
            && admits_kind(&allowed)?
            && admits_namespace(inquiry, inquiry.key, &allowed.get("namespaces"), "Same")?
        {
            let port = port_number(port, &owner.key)?;
            listeners.push(Listener {
                field,
                gateway: gateway.clone(),
                https,
                port,
            });
        }
    }
    Ok(listeners)
}

/// The Gateway that serves the listeners of `owner`. There is none for a ListenerSet that is not admitted.
fn gateway_of<'q>(
    inquiry: &Inquiry<'q>,
    owner: &Field<'q>,
) -> Result<Option<Field<'q>>, Diagnostic> {
    if owner.key.kind == GATEWAY {
        return Ok(Some(owner.clone()));
    }
    let gateway = inquiry.parent(GATEWAY, &owner.at(&["spec", "parentRef"]))?;
    let allowed = gateway.at(&["spec", "allowedListeners", "namespaces"]);
    Ok(admits_namespace(inquiry, owner.key, &allowed, "None")?.then_some(gateway))
}

fn admits_kind(allowed: &Field<'_>) -> Result<bool, Diagnostic> {
    let kinds = allowed.get("kinds").items();
    for kind in &kinds {
        if kind.get("kind").text()? == Some("HTTPRoute") {
            return Ok(true);
        }
    }
    Ok(kinds.is_empty())
}

fn admits_namespace(
    inquiry: &Inquiry<'_>,
    applicant: Key<'_>,
    namespaces: &Field<'_>,
    by_default: &str,
) -> Result<bool, Diagnostic> {
    match namespaces.get("from").text()?.unwrap_or(by_default) {
        "Same" => Ok(namespaces.key.namespace == applicant.namespace),
        "All" => Ok(true),
        "Selector" => selects_namespace(inquiry, applicant, &namespaces.get("selector")),
        _ => Ok(false),
    }
}

fn selects_namespace(
    inquiry: &Inquiry<'_>,
    applicant: Key<'_>,
    selector: &Field<'_>,
) -> Result<bool, Diagnostic> {
    for (key, wanted) in selector.get("matchLabels").entries() {
        if namespace_label(inquiry, applicant, key, selector)?
            != Some(wanted.text()?.unwrap_or_default())
        {
            return Ok(false);
        }
    }
    for expression in selector.get("matchExpressions").items() {
        let key = expression.get("key").text()?.unwrap_or_default();
        let label = namespace_label(inquiry, applicant, key, selector)?;
        let mut is_listed = false;
        for value in expression.get("values").items() {
            is_listed |= label == Some(value.text()?.unwrap_or_default());
        }
        let holds = match expression.get("operator").text()? {
            Some("In") => is_listed,
            Some("NotIn") => !is_listed,
            Some("Exists") => label.is_some(),
            Some("DoesNotExist") => label.is_none(),
            _ => false,
        };
        if !holds {
            return Ok(false);
        }
    }
    Ok(selector.exists())
}

/// A label of the applicant's namespace, which `selector` asks for.
fn namespace_label<'l, 'q: 'l>(
    inquiry: &Inquiry<'q>,
    applicant: Key<'l>,
    key: &str,
    selector: &Field<'_>,
) -> Result<Option<&'l str>, Diagnostic> {
    let name = inquiry.certainty.require_name(applicant, None)?;
    if key == NAME_LABEL {
        return Ok(Some(name));
    }
    let Some(id) = inquiry
        .index
        .find_unrenamed(NAMESPACE.named(None, name))
        .any()
    else {
        let message = format!(
            "{} admits {applicant} by the labels of its namespace, and Namespace {name} is not in the input",
            selector.key
        );
        let help = "add it, or a local-config copy of it, or write a rule with a `url`";
        return Err(Diagnostic::new(Code::NoAddress, message, help));
    };
    let namespace = inquiry.read(inquiry.index.object(id));
    let labels = namespace.at(&["metadata", "labels"]).entries();
    match labels.iter().find(|(label, _)| *label == key) {
        Some((_, value)) => Ok(Some(value.text()?.unwrap_or_default())),
        None => Ok(None),
    }
}
