//! Links other than Destinations that Knative's webhook refuses.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::kinds::{SINK_BINDING, TRIGGER};
use crate::knative::links::Role;
use crate::knative::names::MAX_LABEL;
use crate::knative::versions;
use crate::object::{GroupKind, Object};
use crate::path::FieldPath;
use crate::resolve::Pointer;
use crate::wording::clip;

/// A map of each kind, and two keys of which it may have only one.
const EXCLUSIVE: &[(GroupKind<'static>, &[&str], [&str; 2])] = &[
    (TRIGGER, &["spec"], ["broker", "brokerRef"]),
    (SINK_BINDING, &["spec", "subject"], ["name", "selector"]),
];

pub(super) fn check(_: &Context<'_>, object: &Object<'_>) -> Option<Diagnostic> {
    let &(_, map, [one, other]) = EXCLUSIVE.iter().find(|row| row.0 == object.kind)?;
    let node = object.node.get_in(map)?;
    let is_given = |key| {
        node.get(key)
            .is_some_and(|it| !it.is_null() && it.as_str() != Some(""))
    };
    if !is_given(one)
        || !is_given(other)
        || object.is_local_config()
        || versions::is_retired(object)
    {
        return None;
    }
    let error = refused(
        format!("`{one}` and `{other}` together"),
        "remove one of them",
    );
    Some(object.flag(&FieldPath::of(map).key(other), error))
}

pub(super) fn check_subject(context: &Context<'_>, subject: &Pointer<'_>) -> Option<Diagnostic> {
    let (site, holder) = (subject.site, subject.holder);
    if site.field.role != Role::Subject || versions::is_retired(holder) {
        return None;
    }
    let mut required = ["apiVersion", "kind"].into_iter();
    if let Some(key) = required.find(|key| site.text(key).is_none()) {
        let help = "give it an `apiVersion`, a `kind`, and a `name` or a `selector`";
        return Some(refused(format!("a subject with no `{key}`"), help));
    }
    let name = site.text("name");
    if name.is_none() && site.node.get("selector").is_none_or(|it| it.is_null()) {
        let what = "a subject with no `name` and no `selector`";
        return Some(refused(what, "add one of them"));
    }
    if let Some(name) = name.filter(|it| it.contains('.') || it.len() > MAX_LABEL) {
        let what = format!("a subject whose name is no DNS label, as `{}`", clip(name));
        let error = refused(what, "use a `selector` for its labels");
        return Some(holder.flag(&site.name_path(), error));
    }
    let other = clip(subject.other_namespace(context.index)?);
    let what = format!("a subject in `{other}`, which is not the binding's namespace");
    let help = "remove `namespace`, or move the SinkBinding to its workload";
    Some(holder.flag(&site.path.key("namespace"), refused(what, help)))
}

pub(super) fn refused(what: impl AsRef<str>, help: impl Into<String>) -> Diagnostic {
    let message = format!("Knative refuses {}", what.as_ref());
    Diagnostic::new(Code::InvalidDestination, message, help)
}
