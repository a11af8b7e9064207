//! A link's target is absent from a namespace that the input holds in full.

use super::{near_miss, wrong_url};
use crate::check::{Context, Selected, selected_by_labels};
use crate::diagnostic::{Code, Diagnostic};
use crate::graph::cluster_url::OWN_INGRESS;
use crate::graph::{Edge, Graph, NodeId, Via};
use crate::knative::implied;
use crate::knative::kinds::{BROKER, KNATIVE_SERVICE};
use crate::knative::links::Role;
use crate::object::known::{NAMESPACE, SERVICE};
use crate::object::{Key, has_placeholder};

pub(super) fn check<'a>(graph: &Graph<'a>, edge: &Edge<'a>) -> Option<Diagnostic> {
    let holder = edge.holder;
    let wanted = near_miss::missed(graph, edge).or_else(|| missed_by_url(graph, edge))?;
    if edge.role() == Some(Role::Config) || is_exempt(graph, holder, wanted.namespace) {
        return None;
    }
    // A program's config names Services of all sorts, which an overlay is not expected to hold.
    let is_of_events = edge.is_link();
    let why = why_whole(graph, holder, wanted.namespace, is_of_events).or_else(|| {
        let keeper = &graph.passes[graph.keeper(holder, wanted)?];
        Some(format!("`{}` creates its namespace", keeper.unit.path))
    })?;
    if graph.may_exist(holder, wanted) {
        return None;
    }
    let mut message = format!("{wanted} ({}) is not in the input", wanted.kind);
    if let Some(url) = wrong_url::of(graph, edge) {
        message = format!("`{url}` leads to {wanted}, which is not in the input");
    }
    message.push_str(&format!(", though {why}"));
    if let Some(part) = graph.dropped_part(holder, wanted) {
        let part = &graph.passes[part].unit.path;
        message.push_str(&format!(
            "; `{part}` has it, but the overlay does not include that"
        ));
    }
    let help = format!("correct the name, or add it; {}", if_external(wanted));
    let warning = Diagnostic::new(Code::TargetMissing, message, help);
    Some(warning.also_at(graph.object(holder).deletion_of(wanted)))
}

/// The Broker or the Service at which a URL surely aims, if that is absent.
fn missed_by_url<'a>(graph: &Graph<'a>, edge: &Edge<'a>) -> Option<Key<'a>> {
    let url = wrong_url::of(graph, edge)?;
    let wanted = match edge.target {
        Some(target) => edge.is_target_absent().then_some(target)?,
        // A lone word in a program's config may be anything.
        None if url.domain.is_empty() && (url.may_be_public() || !edge.is_link()) => return None,
        None => *url.readings(graph.key(edge.holder).namespace).first()?,
    };
    // RabbitMQ's controller makes such a Service for each Broker, so it is the Broker that is missing.
    let wanted = match wanted.name.strip_suffix(OWN_INGRESS) {
        Some(name) if wanted.kind == SERVICE => Some(BROKER.named(wanted.namespace, name))
            .filter(|&it| graph.is_absent(edge.holder, it))?,
        _ => wanted,
    };
    let context = graph.context(edge.holder);
    let is_api_server = wanted == SERVICE.named(Some("default"), "kubernetes");
    let is_stand_in = context
        .index
        .stand_in_once(wanted, graph.object(edge.holder));
    (!is_external(context, wanted) && !is_api_server && is_stand_in.is_none()).then_some(wanted)
}

/// True if a rule says that an object which a URL names is applied from elsewhere.
pub(super) fn is_external(context: &Context<'_>, wanted: Key<'_>) -> bool {
    context.mapping.spec.rules.iter().any(|rule| {
        rule.external
            && rule.matcher.matches_kind(wanted.kind, None)
            && rule
                .matcher
                .matches_name(wanted.namespace, wanted.name, None)
    })
}

fn is_exempt(graph: &Graph<'_>, holder: NodeId, namespace: Option<&str>) -> bool {
    graph.context(holder).is_knatives_namespace(namespace)
        || namespace.is_some_and(has_placeholder)
        || graph.object(holder).is_local_config()
}

/// Why nothing else is expected in the namespace, if that is so.
fn why_whole(
    graph: &Graph<'_>,
    holder: NodeId,
    namespace: Option<&str>,
    is_of_events: bool,
) -> Option<String> {
    let context = graph.context(holder);
    let index = context.index;
    let declared =
        namespace.and_then(|name| index.find_unrenamed(NAMESPACE.named(None, name)).any());
    let is_own = namespace == index.namespace(holder.object);
    let why = if is_exempt(graph, holder, namespace) {
        return None;
    } else if context.mapping.spec.complete {
        "`complete` is set"
    } else if declared.is_some_and(|id| !index.object(id).is_local_config()) {
        "the input creates its namespace"
    } else if is_of_events && is_own && graph.pass(holder).extent.holds_its_namespaces {
        "the overlay was built in full"
    } else {
        return None;
    };
    Some(why.to_owned())
}

/// To mark an object `local-config` is one of the ways in which an overlay deletes it.
pub(super) fn check_dropped(graph: &Graph<'_>, edge: &Edge<'_>) -> Option<Diagnostic> {
    let (index, holder) = (graph.context(edge.holder).index, graph.object(edge.holder));
    let target = edge.looked_up().filter(|_| holder.is_built())?;
    let wanted = target.key;
    let maker = || Some(implied::maker(index, wanted, holder)?.object);
    let dropped = target.object(index).or_else(maker)?;
    if edge.is_external()
        || edge.role() == Some(Role::Config)
        || !dropped.is_dropped_by_build()
        || graph.is_elsewhere(edge.holder, graph.key(edge.holder), wanted)
    {
        return None;
    }
    why_whole(graph, edge.holder, wanted.namespace, true)?;
    let message = format!(
        "{wanted} ({}) will not exist, as the overlay marks {} `local-config`",
        wanted.kind,
        index.key(dropped.id)
    );
    let help = format!(
        "do not mark it, or drop this link too; {}",
        if_external(wanted)
    );
    Some(Diagnostic::new(Code::TargetMissing, message, help).also_at(dropped.name_anchor()))
}

fn if_external(target: Key<'_>) -> String {
    format!(
        "if it is applied from elsewhere, add the rule `{{match: {{kind: {}, name: {}}}, action: keep, external: true}}`",
        target.kind.kind, target.name
    )
}

pub(super) fn check_selector(graph: &Graph<'_>, edge: &Edge<'_>) -> Option<Diagnostic> {
    let (context, Via::Pointer(pointer)) = (graph.context(edge.holder), edge.via) else {
        return None;
    };
    let subject = selected_by_labels(context, pointer).filter(|it| it.objects.is_empty())?;
    let why = why_whole(graph, edge.holder, subject.namespace, true)?;
    let api_version = pointer.site.text("apiVersion");
    let mut rules = context.mapping.spec.rules.iter();
    // Other units are not searched by labels, so any object of the kind may be the one.
    if rules.any(|rule| rule.external && rule.matcher.matches_kind(subject.kind, api_version))
        || may_be_made(context, &subject)
        || graph.has_any(edge.holder, subject.kind, subject.namespace)
        || graph.may_exist(edge.holder, subject.kind.named(subject.namespace, ""))
    {
        return None;
    }
    let message = format!(
        "no {} in the input has the labels `{}`, though {why}",
        subject.kind, subject.selector
    );
    let help =
        "correct the selector, or add the labels to the `metadata` of what it is meant to select";
    Some(Diagnostic::new(Code::TargetMissing, message, help))
}

/// CronJobs make Jobs, workloads make Pods, and Knative and other operators make Deployments.
fn may_be_made(context: &Context<'_>, subject: &Selected<'_>) -> bool {
    let Selected {
        selector,
        kind,
        namespace,
        ..
    } = subject;
    let is_an_operators =
        |key: &String| key.contains('/') && !key.starts_with("app.kubernetes.io/");
    ["Job", "Pod", "ReplicaSet"].contains(&kind.kind)
        || selector.keys().any(is_an_operators)
        || !selector
            .select_kind(context.index, KNATIVE_SERVICE, *namespace)
            .is_empty()
}
