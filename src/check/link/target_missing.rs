//! A link's target is absent from a namespace that the input holds in full.

use super::sought::{self, Selected, Sought};
use super::unwritten::Unwritten;
use super::{absent, near_miss};
use crate::check::context::Context;
use crate::check::inventory::{ANY_NAME, unless_supplied};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::kinds::KNATIVE_SERVICE;
use crate::knative::links::Role;
use crate::object::known::NAMESPACE;
use crate::object::{Object, has_placeholder};
use crate::parallel;
use crate::resolve::Pointer;

pub(crate) fn check(context: &Context<'_>, diagnostics: &mut Diagnostics) {
    let index = context.index;
    let may_see_one_whole = context.mapping.spec.complete
        || context.package.is_whole_overlay
        || index.of_kind(NAMESPACE).next().is_some();
    if !may_see_one_whole {
        return;
    }
    let unwritten = Unwritten::new(context);
    let links = absent::links(context);
    let found = parallel::map(&links, |link| by_name(context, &unwritten, link));
    diagnostics.extend(found.into_iter().flatten());
    for holder in index.objects.iter().filter(|it| !it.is_owned_below()) {
        for pointer in context.wiring.pointers(holder.id) {
            diagnostics.extend(by_labels(context, pointer));
        }
    }
}

/// Why nothing else is expected in the namespace, if that is so.
fn why_whole(
    context: &Context<'_>,
    holder: &Object<'_>,
    namespace: Option<&str>,
) -> Option<&'static str> {
    let index = context.index;
    if context.is_knatives_namespace(namespace)
        || namespace.is_some_and(has_placeholder)
        || holder.is_local_config()
    {
        return None;
    }
    let declared =
        namespace.and_then(|name| index.find_unrenamed(NAMESPACE.named(None, name)).any());
    if context.mapping.spec.complete {
        Some("`complete` is set")
    } else if declared.is_some_and(|id| !index.object(id).is_local_config()) {
        Some("the input creates its namespace")
    } else if context.package.is_whole_overlay && namespace == index.namespace(holder.id) {
        Some("the overlay was built in full")
    } else {
        None
    }
}

fn by_name(
    context: &Context<'_>,
    unwritten: &Unwritten<'_>,
    link: &Sought<'_>,
) -> Option<Diagnostic> {
    let (index, wanted) = (context.index, link.target.key);
    let why = why_whole(context, link.holder, wanted.namespace)?;
    if link.role() == Some(Role::Config)
        || unwritten.may_exist(wanted)
        || near_miss::closest(context, link).is_some()
    {
        return None;
    }
    let message = format!(
        "{wanted} ({}) is not in the input, though {why}",
        wanted.kind
    );
    let help = format!(
        "add it, or correct the name; if it is applied from elsewhere, add the rule `{{match: {{kind: {}, name: {}}}, action: keep, external: true}}`",
        wanted.kind.kind, wanted.name
    );
    let warning = Diagnostic::new(Code::TargetMissing, message, help).anchored(link.anchor.clone());
    Some(unless_supplied(warning, index.key(link.holder.id), wanted))
}

fn by_labels(context: &Context<'_>, pointer: &Pointer<'_>) -> Option<Diagnostic> {
    let subject = sought::by_labels(context, pointer).filter(|it| it.objects.is_empty())?;
    let why = why_whole(context, pointer.holder, subject.namespace)?;
    let api_version = pointer.site.text("apiVersion");
    let mut rules = context.mapping.spec.rules.iter();
    if rules.any(|rule| rule.external && rule.matcher.matches_kind(subject.kind, api_version))
        || may_be_made(context, &subject)
        || near_miss::selected_in_other_group(context, &subject).is_some()
    {
        return None;
    }
    let message = format!(
        "no {} in the input has the labels `{}`, though {why}",
        subject.kind, subject.selector
    );
    let help = "correct the selector, or put the labels in the workload's own `metadata`, not only in its pod template";
    let warning = Diagnostic::new(Code::TargetMissing, message, help).anchored(pointer.anchor());
    // Other packages are not searched by labels, so any object of the kind may be the one.
    let any_of_kind = subject.kind.named(subject.namespace, ANY_NAME);
    Some(unless_supplied(
        warning,
        context.index.key(pointer.holder.id),
        any_of_kind,
    ))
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
