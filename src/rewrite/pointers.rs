//! Makes the links that are not Destinations follow renames.

use crate::knative::links::Notation;
use crate::object::Index;
use crate::resolve::Pointer;
use crate::yaml::Edit;

pub(super) fn follow_rename(pointer: &Pointer<'_>, index: &Index<'_>, edits: &mut Vec<Edit>) {
    let Pointer { holder, site, .. } = pointer;
    let Some(target) = &pointer.target else {
        // A subject that selects by labels must be in its binding's namespace, so it moves with that.
        if let (Some(_), Some(then), Some(now)) = (
            site.selector(),
            site.text("namespace"),
            index.namespace(holder.id),
        ) && then != now
            && holder.was_in_namespace(then)
        {
            edits.push(Edit::set(site.path.key("namespace"), now));
        }
        return;
    };
    if target.key.name != target.asked.name {
        let path = match site.field.notation {
            Notation::Name(_) => site.path.clone(),
            Notation::LocalReference | Notation::Reference => site.path.key("name"),
        };
        edits.push(Edit::set(path, target.key.name));
    }
    if let Some(namespace) = target
        .key
        .namespace
        .filter(|now| target.asked.namespace != Some(now))
    {
        edits.push(Edit::set(site.path.key("namespace"), namespace));
    }
}
