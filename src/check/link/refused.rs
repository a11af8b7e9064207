//! Links other than Destinations that Knative's webhook refuses.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::kinds::{EVENTING, SOURCES};
use crate::knative::links::Role;
use crate::knative::names::MAX_LABEL;
use crate::knative::versions;
use crate::object::{GroupKind, Object};
use crate::path::FieldPath;
use crate::resolve::Pointer;
use crate::wording::clip;

/// A map of each kind, and two keys of which it may have only one.
const EXCLUSIVE: &[(&str, &str, &[&str], [&str; 2])] = &[
    (EVENTING, "Trigger", &["spec"], ["broker", "brokerRef"]),
    (
        SOURCES,
        "SinkBinding",
        &["spec", "subject"],
        ["name", "selector"],
    ),
];

pub(crate) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    if object.is_local_config() || versions::successor(object.kind, object.api_version).is_some() {
        return;
    }
    let mut report = |field: &FieldPath, message: String, help: &str| {
        let error = Diagnostic::new(Code::InvalidDestination, message, help);
        diagnostics.push(object.flag(field, error));
    };
    let rows = EXCLUSIVE
        .iter()
        .filter(|row| object.kind == GroupKind::new(row.0, row.1));
    for &(_, _, map, [one, other]) in rows {
        let map = FieldPath::of(map);
        let is_given = |key| {
            object
                .node
                .at(&map.key(key))
                .is_some_and(|it| !it.is_null() && it.as_str() != Some(""))
        };
        if is_given(one) && is_given(other) {
            let message = format!("Knative refuses `{one}` and `{other}` together");
            report(&map.key(other), message, "remove one of them");
        }
    }
    for pointer in context.wiring.pointers(object.id) {
        if pointer.site.field.role == Role::Subject
            && !pointer.is_unfilled
            && let Some((field, fault, help)) = subject_fault(context, pointer)
        {
            report(&field, format!("Knative refuses a subject {fault}"), help);
        }
    }
}

fn subject_fault(
    context: &Context<'_>,
    subject: &Pointer<'_>,
) -> Option<(FieldPath, String, &'static str)> {
    let site = subject.site;
    if let Some(key) = ["apiVersion", "kind"]
        .into_iter()
        .find(|key| site.text(key).is_none())
    {
        return Some((
            site.path.clone(),
            format!("with no `{key}`"),
            "give it an `apiVersion`, a `kind`, and a `name` or a `selector`",
        ));
    }
    match site.text("name") {
        None if site.node.get("selector").is_none_or(|it| it.is_null()) => {
            return Some((
                site.path.clone(),
                "with no `name` and no `selector`".to_owned(),
                "add one of them",
            ));
        }
        Some(name) if name.contains('.') || name.len() > MAX_LABEL => {
            let fault = format!("whose name is no DNS label, as `{}`", clip(name));
            return Some((site.name_path(), fault, "use a `selector` for its labels"));
        }
        _ => {}
    }
    let fault = format!(
        "in `{}`, which is not the binding's namespace",
        clip(subject.other_namespace(context.index)?)
    );
    let help = "remove `namespace`, or move the SinkBinding to its workload";
    Some((site.path.key("namespace"), fault, help))
}
