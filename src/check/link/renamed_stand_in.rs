//! A `local-config` object stands for one that is applied from elsewhere, which an overlay does not rename.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::{Following, Index, Object};
use crate::path::FieldPath;
use crate::resolve::{Link, Target};

const LIFT: &str = "list the copy under its real name in a kustomization above the one that renames it, with the transformer if you use it";

fn doubt(what: String, help: &str) -> Diagnostic {
    let message =
        format!("{what}; the real object is applied from elsewhere, and may not have been renamed");
    Diagnostic::new(Code::RenamedStandIn, message, help)
}

/// Only a doubt about a URL of ours cannot be silenced.
fn as_warning(mut doubt: Diagnostic) -> Diagnostic {
    doubt.help += ", or `ignore` this warning if the real object has the new name";
    doubt
}

pub(super) fn check(context: &Context<'_>, holder: &Object<'_>, diagnostics: &mut Diagnostics) {
    if holder.is_local_config() {
        return;
    }
    let index = context.index;
    for link in context.wiring.of(holder.id) {
        let Some(target) = link.resolved_target().or(link.kept_target()) else {
            continue;
        };
        let name = || link.destination.path.key("ref").key("name");
        let Some(doubt) = of_target(index, holder, target, &name).or_else(|| of_url(index, link))
        else {
            continue;
        };
        let writes_url = link.resolution().is_some()
            && !matches!(holder.origin.renames.following, Following::Never);
        let finding = if writes_url {
            doubt.blocking()
        } else {
            as_warning(doubt)
        };
        diagnostics.push(finding.anchored(link.anchor()));
    }
    for pointer in context.wiring.pointers(holder.id) {
        if let Some(target) = &pointer.target {
            let doubt = of_target(index, holder, target, &|| pointer.site.name_path());
            diagnostics.extend(doubt.map(|it| as_warning(it).anchored(pointer.anchor())));
        }
    }
}

/// `name` is the field that names the target.
fn of_target(
    index: &Index<'_>,
    holder: &Object<'_>,
    target: &Target<'_>,
    name: &dyn Fn() -> FieldPath,
) -> Option<Diagnostic> {
    let stand_in = target.object(index).filter(|it| it.is_stand_in())?;
    let now = target.key;
    if is_followed_by_transformer(target, stand_in) {
        let asked = target.asked;
        let what = format!("this named {asked}, and now follows its local-config copy to {now}");
        let help = "give the link the real object's name and namespace, and match it with a rule that has `external: true`";
        return Some(doubt(what, help));
    }
    let written = holder
        .text_before_build(&name())
        .filter(|it| *it != target.asked.name && stand_in.answers_to_name(it))?;
    let what = format!(
        "this named `{written}`, and kustomize has made it follow a local-config copy to {now}"
    );
    Some(doubt(what, LIFT))
}

fn is_followed_by_transformer(target: &Target<'_>, stand_in: &Object<'_>) -> bool {
    match stand_in.origin.renames.following {
        Following::InThisRun => target.is_renamed(),
        Following::Never => false,
        Following::Until(then) => {
            let namespaces = target.reference.namespace.zip(then.namespace.as_deref());
            let has_moved = namespaces.is_some_and(|(written, then)| written != then);
            target.is_renamed() && (then.name != target.asked.name || has_moved)
        }
    }
}

/// The stand-in may be a sibling, or the Service of a workload.
fn of_url(index: &Index<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    let stand_in = within_url(index, link)?;
    // An external ref follows no rename, so it has the name that its author vouches for.
    if link.is_external() && link.target.as_ref()?.lookup.any() == Some(stand_in.id) {
        return None;
    }
    let first = stand_in.origin.renames.earlier.first()?;
    let is_written = match stand_in.origin.renames.following {
        Following::InThisRun => true,
        Following::Never => false,
        Following::Until(then) => {
            then.name != first.name
                || (stand_in.name == first.name && then.namespace.as_deref() != first.namespace)
        }
    };
    let what = format!(
        "this URL is made from {}, a local-config copy that kustomize has renamed or moved",
        index.key(stand_in.id)
    );
    is_written.then(|| doubt(what, LIFT))
}

/// The stand-in whose new identity is in the link's URL.
pub(crate) fn within_url<'a>(index: &Index<'a>, link: &Link<'_>) -> Option<&'a Object<'a>> {
    let uri = &link.resolution()?.uri;
    if !index.has_renamed_stand_ins() {
        return None;
    }
    index.renamed_stand_in_within(&uri.to_string(), link.holder)
}
