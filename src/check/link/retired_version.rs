//! An object, a link or a channel template names a version that Knative no longer serves.

use crate::check::context::Context;
use crate::diagnostic::{Anchor, Code, Diagnostic, Diagnostics, Mark, Safety, Step};
use crate::knative::versions;
use crate::object::{GroupKind, Object, group_of};
use crate::path::FieldPath;

pub(super) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    if object.is_local_config() {
        return;
    }
    let mut judge =
        |kind: GroupKind<'_>, api_version: &str, place: &dyn Fn() -> (Anchor, FieldPath)| {
            if let Some(successor) = successor(context, kind, api_version) {
                let (anchor, field) = place();
                let message = format!("Knative no longer serves {} at `{api_version}`", kind.kind);
                let help = format!("write `apiVersion: {successor}`");
                let is_own = field == FieldPath::of(&["apiVersion"]);
                let safety = Safety::safe_if(!is_own || !may_lose_fields(object));
                let step = object.edit(&field, Step::substitute(api_version, &successor));
                let warning = Diagnostic::new(Code::RetiredVersion, message, help);
                diagnostics.push(warning.anchored(anchor).fixed_by(safety, [step]));
            }
        };
    let at = |keys| {
        let field = FieldPath::of(keys);
        (object.anchor(&field, Mark::Field), field)
    };
    judge(object.kind, object.api_version, &|| at(&["apiVersion"]));
    if let Some(template) = object.node.get_in(&["spec", "channelTemplate"])
        && let (Some(api_version), Some(kind)) =
            (template.get_str("apiVersion"), template.get_str("kind"))
    {
        let kind = GroupKind::new(group_of(api_version), kind);
        judge(kind, api_version, &|| {
            at(&["spec", "channelTemplate", "apiVersion"])
        });
    }
    for link in context.wiring.of(object.id) {
        if let Some(reference) = context.looked_up(link).map(|it| it.reference)
            && let Some(api_version) = reference.api_version
        {
            let field = || link.destination.path.key("ref").key("apiVersion");
            judge(reference.kind, api_version, &|| (link.anchor(), field()));
        }
    }
    for pointer in context.wiring.pointers(object.id) {
        let (kind, api_version) = match &pointer.target {
            _ if pointer.is_unfilled => continue,
            Some(target) => (Some(target.reference.kind), target.reference.api_version),
            None => (pointer.site.kind(), pointer.site.text("apiVersion")),
        };
        if let (Some(kind), Some(api_version)) = (kind, api_version) {
            judge(kind, api_version, &|| {
                (pointer.anchor(), pointer.site.path_of("apiVersion"))
            });
        }
    }
}

/// The cluster drops the fields that a later version does not have. Few changed after the alpha versions.
fn may_lose_fields(object: &Object<'_>) -> bool {
    object.api_version.contains("alpha") || object.node.get_in(&["spec", "jsonData"]).is_some()
}

/// The `apiVersion` to write, if this one is retired.
fn successor(context: &Context<'_>, kind: GroupKind<'_>, api_version: &str) -> Option<String> {
    let successor = versions::successor(kind, api_version)?;
    // The input may install an older Knative itself.
    if let Some(crd) = context.index.kinds.crd(kind) {
        let version = api_version.rsplit('/').next();
        let mut versions = crd.object.node.items_in(&["spec", "versions"]);
        if versions.any(|it| it.get_str("name") == version && it.get_str("served") != Some("false"))
        {
            return None;
        }
    }
    Some(format!("{}/{successor}", kind.group))
}
