//! What Knative's webhook refuses in an EventPolicy, a RequestReply's Broker and a Trigger's dependency.

use super::refused::refused;
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::links::{EVENT_POLICY, Notation, Role};
use crate::knative::webhook;
use crate::object::{Object, has_placeholder};
use crate::path::FieldPath;
use crate::resolve::Pointer;
use crate::wording::{self, clip};

pub(super) fn check(context: &Context<'_>, pointer: &Pointer<'_>) -> Option<Diagnostic> {
    const KEYS: &str = "give it an `apiVersion`, a `kind` and a `name`";
    let (site, field) = (pointer.site, pointer.site.field);
    let is_judged = matches!(field.notation, Notation::CaselessReference | Notation::Json);
    if !is_judged && field.role != Role::Sender {
        return None;
    }
    if !site.has_keys() {
        return Some(match field.notation {
            Notation::Json => refused(
                "a dependency that is not a JSON object in a string",
                r#"write it as '{"apiVersion": "…", "kind": "…", "name": "…"}'"#,
            ),
            _ => refused("a ref that is not a map", KEYS),
        });
    }
    let mut missing = ["apiVersion", "kind", "name"].to_vec();
    missing.retain(|key| site.text(key).is_none());
    if !missing.is_empty() {
        let missing = wording::list(missing.iter().map(|key| format!("`{key}`")));
        return Some(refused(format!("a ref with no {missing}"), KEYS));
    }
    let kind = site.kind()?;
    if let [only] = field.takes
        && only.kind != kind.kind
    {
        let what = format!("a {} as the `{}`", clip(kind.kind), field.key());
        return Some(refused(what, format!("name a {}", only.kind)));
    }
    let holder = pointer.holder.kind.kind;
    let help = format!("remove `namespace`, and put the {holder} beside what it names");
    let has_namespace = site
        .node
        .get_str("namespace")
        .is_some_and(|it| !it.is_empty());
    match field.role {
        Role::Dependency => {
            let other = clip(pointer.other_namespace(context.index)?);
            Some(refused(
                format!("a dependency in another namespace, `{other}`"),
                help,
            ))
        }
        Role::Sink if has_namespace => Some(refused(
            format!("any `namespace` in a {holder}'s `{}`", field.key()),
            help,
        )),
        Role::Protected if has_namespace => {
            let message =
                "the cluster drops `namespace` here, as a policy protects only what is in its own";
            Some(Diagnostic::new(Code::UnknownKey, message, help))
        }
        _ => None,
    }
}

pub(super) fn check_policy(
    context: &Context<'_>,
    policy: &Object<'_>,
    diagnostics: &mut Diagnostics,
) {
    if policy.kind != EVENT_POLICY || policy.is_local_config() {
        return;
    }
    let mut report = |field: &FieldPath, error| {
        diagnostics.extend(context.flag_as_written(policy, field, error))
    };
    if webhook::is_off(context.cluster, "authentication-oidc") {
        let help = "set it to `enabled` in `config-features`, or remove the policy";
        let error = refused("an EventPolicy while `authentication-oidc` is off", help);
        report(&FieldPath::of(&["kind"]), error);
    }
    for (list, other) in [("to", "selector"), ("from", "sub")] {
        for (at, entry) in policy.node.items_in(&["spec", list]).enumerate() {
            let path = FieldPath::of(&["spec", list]).index(at);
            let has = |key| entry.get(key).is_some_and(|it| !it.is_null());
            if has("ref") == has(other) && !entry.as_str().is_some_and(has_placeholder) {
                let what =
                    format!("an entry of `{list}` without exactly one of `ref` and `{other}`");
                report(
                    &path,
                    refused(what, "give it one of them, and check the indent"),
                );
            }
            if let Some(subject) = entry.get_str("sub")
                && subject.strip_suffix('*').unwrap_or(subject).contains('*')
            {
                let what = format!("`{}`, whose `*` is not at its end", clip(subject));
                report(
                    &path.key("sub"),
                    refused(what, "list each sender, or end with the `*`"),
                );
            }
        }
    }
}
