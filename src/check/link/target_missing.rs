//! A link's target is absent from a namespace that the input holds in full.

use super::sought::{self, Selected, Sought};
use super::{absent, near_miss};
use crate::check::context::Context;
use crate::check::inventory::{ANY_NAME, only_if, unless_supplied};
use crate::check::unwritten::Unwritten;
use crate::diagnostic::{Code, Condition, Diagnostic, Diagnostics};
use crate::knative::implied;
use crate::knative::kinds::KNATIVE_SERVICE;
use crate::knative::links::Role;
use crate::object::known::NAMESPACE;
use crate::object::{Key, Object, has_placeholder};
use crate::parallel;
use crate::resolve::Pointer;

pub(crate) fn check(context: &Context<'_>, diagnostics: &mut Diagnostics) {
    let index = context.index;
    let may_see_one_whole = context.mapping.spec.complete
        || index.objects.first().is_some_and(Object::is_built)
        || index.of_kind(NAMESPACE).next().is_some();
    if !may_see_one_whole {
        return;
    }
    let unwritten = Unwritten::new(index);
    let links = absent::links(context);
    let found = parallel::map(&links, |link| by_name(context, &unwritten, link));
    diagnostics.extend(found.into_iter().flatten());
    for holder in index.objects.iter().filter(|it| !it.is_owned_below()) {
        for pointer in context.wiring.pointers(holder.id) {
            diagnostics.extend(by_labels(context, pointer));
        }
        if holder.is_built() {
            let links = sought::by_name(context, holder);
            diagnostics.extend(links.iter().filter_map(|link| dropped(context, link)));
        }
    }
}

fn is_exempt(context: &Context<'_>, holder: &Object<'_>, namespace: Option<&str>) -> bool {
    context.is_knatives_namespace(namespace)
        || namespace.is_some_and(has_placeholder)
        || holder.is_local_config()
}

/// Why nothing else is expected in the namespace, if that is so.
fn why_whole(
    context: &Context<'_>,
    holder: &Object<'_>,
    namespace: Option<&str>,
) -> Option<&'static str> {
    let index = context.index;
    if is_exempt(context, holder, namespace) {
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
    let why = why_whole(context, link.holder, wanted.namespace);
    if (why.is_none() && !link.holder.is_built())
        || is_exempt(context, link.holder, wanted.namespace)
        || link.role() == Some(Role::Config)
        || unwritten.may_exist(wanted)
        || near_miss::closest(context, link).is_some()
    {
        return None;
    }
    let mut message = format!("{wanted} ({}) is not in the input", wanted.kind);
    let condition = match why {
        Some(why) => {
            message.push_str(&format!(", though {why}"));
            Condition::Nowhere
        }
        None => Condition::WholeNamespace,
    };
    let help = format!("add it, or correct the name; {}", if_external(wanted));
    let warning = Diagnostic::new(Code::TargetMissing, message, help).anchored(link.anchor.clone());
    Some(only_if(
        condition,
        warning,
        index.key(link.holder.id),
        wanted,
    ))
}

/// To mark an object `local-config` is one of the ways in which an overlay deletes it.
fn dropped(context: &Context<'_>, link: &Sought<'_>) -> Option<Diagnostic> {
    let (index, wanted) = (context.index, link.target.key);
    let maker = || Some(implied::maker(index, wanted, link.holder)?.object);
    let target = link.target.object(index).or_else(maker)?;
    if link.is_external || link.role() == Some(Role::Config) || !target.is_dropped_by_build() {
        return None;
    }
    why_whole(context, link.holder, wanted.namespace)?;
    let message = format!(
        "{wanted} ({}) will not exist, as the overlay marks {} `local-config`",
        wanted.kind,
        index.key(target.id)
    );
    let help = format!(
        "do not mark it, or drop this link too; {}",
        if_external(wanted)
    );
    let warning = Diagnostic::new(Code::TargetMissing, message, help)
        .anchored(link.anchor.clone())
        .also_at(target.name_anchor());
    Some(unless_supplied(warning, index.key(link.holder.id), wanted))
}

fn if_external(target: Key<'_>) -> String {
    format!(
        "if it is applied from elsewhere, add the rule `{{match: {{kind: {}, name: {}}}, action: keep, external: true}}`",
        target.kind.kind, target.name
    )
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
    Some(only_if(
        Condition::Nowhere,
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
