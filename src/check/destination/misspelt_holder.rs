//! An object's `apiVersion` or `kind` is nearly that of a holder, so its links are not read.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::{positions, versions};
use crate::object::{GroupKind, Object};
use crate::path::FieldPath;
use crate::wording::{clip, is_typo};

pub(super) fn check(context: &Context<'_>, object: &Object<'_>) -> Option<Diagnostic> {
    let own = object.kind;
    if positions::is_listed(own)
        || !object.api_version.contains(".k")
        || object.is_local_config()
        || context.index.kinds.crd(own).is_some()
    {
        return None;
    }
    let without_ending = |group: &'_ str| group.rsplit_once('.').map(|it| it.0.to_owned());
    let is_meant = |holder: GroupKind<'_>| match holder.group == own.group {
        true => is_typo(own.kind, holder.kind),
        false => {
            holder.kind == own.kind
                && (object.api_version == holder.group
                    || is_typo(own.group, holder.group)
                    || without_ending(own.group) == without_ending(holder.group))
        }
    };
    let has_destination = |holder| {
        let mut queries = positions::of(holder).queries.iter();
        queries.any(|it| it.select(object.node).is_ok_and(|found| !found.is_empty()))
    };
    let mut holders = versions::served().filter(|it| positions::is_listed(it.0));
    let (holder, version) = holders.find(|it| is_meant(it.0) && has_destination(it.0))?;
    let (key, right) = match holder.kind == own.kind {
        true => ("apiVersion", format!("{}/{version}", holder.group)),
        false => ("kind", holder.kind.to_owned()),
    };
    let message = format!(
        "Knative has no {} in `{}`, so this was not judged as a {}",
        clip(own.kind),
        clip(object.api_version),
        holder.kind
    );
    let warning = Diagnostic::new(Code::NotChecked, message, format!("write `{key}: {right}`"));
    Some(object.flag(&FieldPath::of(&[key]), warning))
}
