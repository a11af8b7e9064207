//! Makes the links that are not Destinations follow renames.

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
    let mut changes = Vec::new();
    if target.key.name != target.asked.name {
        changes.push(("name", target.key.name));
    }
    if let Some(namespace) = target
        .key
        .namespace
        .filter(|now| target.asked.namespace != Some(now))
    {
        changes.push(("namespace", namespace));
    }
    edits.extend(site.edits(&changes));
}
