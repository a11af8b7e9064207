//! A link's target is absent from a namespace that the input holds in full.

use super::near_miss;
use super::wrong_url::Suspect;
use crate::check::{Context, Selected};
use crate::diagnostic::{Code, Diagnostic};
use crate::graph::cluster_url::OWN_INGRESS;
use crate::graph::{Asker, Edge};
use crate::knative::implied;
use crate::knative::kinds::{BROKER, KNATIVE_SERVICE};
use crate::knative::links::Role;
use crate::object::known::{NAMESPACE, SERVICE};
use crate::object::{Index, Key, has_placeholder};

pub(super) fn check<'a>(asker: &Asker<'_, 'a>, edge: &Edge<'a>) -> Option<Diagnostic> {
    let wanted = near_miss::missed(asker, edge).or_else(|| missed_by_url(asker, edge))?;
    if edge.role() == Some(Role::Config) || is_exempt(asker, wanted.namespace) {
        return None;
    }
    // A program's config names Services of all sorts, which an overlay is not expected to hold.
    let why = why_whole(asker, wanted.namespace, edge.is_link()).or_else(|| {
        Some(format!(
            "`{}` creates its namespace",
            asker.keeper(wanted)?.unit.path
        ))
    })?;
    if asker.may_exist(wanted) {
        return None;
    }
    let mut message = match Suspect::of(asker, edge).map(|it| it.url) {
        Some(url) => format!("`{url}` leads to {wanted}, which is not in the input, though {why}"),
        None => format!(
            "{wanted} ({}) is not in the input, though {why}",
            wanted.kind
        ),
    };
    if let Some(part) = asker.dropped_part(wanted).map(|it| &it.unit.path) {
        message += &format!("; `{part}` has it, but the overlay does not include that");
    }
    let help = format!("correct the name, or add it; {}", if_external(wanted));
    let warning = Diagnostic::new(Code::TargetMissing, message, help);
    Some(warning.also_at(asker.holder.deletion_of(wanted)))
}

/// The Broker or the Service at which a URL surely aims, if that is absent.
fn missed_by_url<'a>(asker: &Asker<'_, 'a>, edge: &Edge<'a>) -> Option<Key<'a>> {
    let url = Suspect::of(asker, edge)?.url;
    let wanted = match edge.target {
        Some(target) => edge.is_target_absent().then_some(target)?,
        // A lone word in a program's config may be anything.
        None if url.domain.is_empty() && (url.may_be_public() || !edge.is_link()) => return None,
        None => *url.readings(asker.key.namespace).first()?,
    };
    // RabbitMQ's controller makes such a Service for each Broker, so it is the Broker that is missing.
    let wanted = match wanted.name.strip_suffix(OWN_INGRESS) {
        Some(name) if wanted.kind == SERVICE => BROKER.named(wanted.namespace, name),
        _ => wanted,
    };
    let is_api_server = wanted == SERVICE.named(Some("default"), "kubernetes");
    (asker.lacks(wanted) && !is_external(asker.context, wanted) && !is_api_server).then_some(wanted)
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

fn is_exempt(asker: &Asker<'_, '_>, namespace: Option<&str>) -> bool {
    asker.context.is_knatives_namespace(namespace)
        || namespace.is_some_and(has_placeholder)
        || asker.holder.is_local_config()
}

/// Why nothing else is expected in the namespace, if that is so.
fn why_whole(asker: &Asker<'_, '_>, namespace: Option<&str>, is_of_events: bool) -> Option<String> {
    let Asker { context, index, .. } = asker;
    let declared =
        namespace.and_then(|name| index.find_unrenamed(NAMESPACE.named(None, name)).any());
    let is_own = namespace == asker.key.namespace;
    let why = if is_exempt(asker, namespace) {
        return None;
    } else if context.mapping.spec.complete {
        "`complete` is set"
    } else if declared.is_some_and(|id| !index.object(id).is_local_config()) {
        "the input creates its namespace"
    } else if is_of_events && is_own && asker.pass.extent.holds_its_namespaces {
        "the overlay was built in full"
    } else {
        return None;
    };
    Some(why.to_owned())
}

/// To mark an object `local-config` is one of the ways in which an overlay deletes it.
pub(super) fn check_dropped<'a>(asker: &Asker<'_, 'a>, edge: &Edge<'a>) -> Option<Diagnostic> {
    let (index, holder) = (asker.index, asker.holder);
    let target = edge.looked_up().filter(|_| holder.is_built())?;
    let wanted = target.key;
    let maker = || Some(implied::maker(index, wanted, holder)?.object);
    let dropped = target.object(index).or_else(maker)?;
    if edge.is_external()
        || edge.role() == Some(Role::Config)
        || !dropped.is_dropped_by_build()
        || asker.is_elsewhere(asker.key, wanted)
    {
        return None;
    }
    why_whole(asker, wanted.namespace, true)?;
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

pub(super) fn check_selector<'a>(asker: &Asker<'_, 'a>, edge: &Edge<'a>) -> Option<Diagnostic> {
    let subject = asker.selected(edge).filter(|it| it.objects.is_empty())?;
    let why = why_whole(asker, subject.namespace, true)?;
    let api_version = edge.pointer()?.site.text("apiVersion");
    let mut rules = asker.context.mapping.spec.rules.iter();
    // Other units are not searched by labels, so any object of the kind may be the one.
    let mut elsewhere = asker.of_kind_elsewhere(subject.kind, subject.namespace);
    if rules.any(|rule| rule.external && rule.matcher.matches_kind(subject.kind, api_version))
        || may_be_made(asker.index, &subject)
        || elsewhere.next().is_some()
        || asker.may_exist(subject.kind.named(subject.namespace, ""))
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
fn may_be_made(index: &Index<'_>, subject: &Selected<'_>) -> bool {
    let (selector, namespace) = (&subject.selector, subject.namespace);
    let is_an_operators =
        |key: &String| key.contains('/') && !key.starts_with("app.kubernetes.io/");
    ["Job", "Pod", "ReplicaSet"].contains(&subject.kind.kind)
        || selector.keys().any(is_an_operators)
        || !selector
            .select_kind(index, KNATIVE_SERVICE, namespace)
            .is_empty()
}
