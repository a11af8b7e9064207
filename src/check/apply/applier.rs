//! How the applier reads what the checks here judge.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::mutation::depends_on;
use crate::object::known::DEPENDS_ON;
use crate::object::{Index, Key, Object};
use crate::path::{FieldPath, Query};
use crate::wording::clip;

/// `role` is the key that the path stands under.
pub(super) fn parse_path(role: &str, path: &str) -> Result<Query, Diagnostic> {
    let query = Query::parse_for_applier(path);
    query.map_err(|why| {
        Diagnostic::new(
            Code::InvalidPath,
            format!("the applier cannot read the `{role}` `{}`", clip(path)),
            why,
        )
    })
}

/// The object with this identity that will be applied. The applier follows no rename.
pub(super) fn find<'a>(key: Key<'_>, index: &Index<'a>) -> Option<&'a Object<'a>> {
    let copies = index.find_unrenamed(key);
    copies
        .ids()
        .iter()
        .map(|&id| index.object(id))
        .find(|object| !object.is_local_config())
}

/// Each entry of `depends-on`: what it names, or its text if that is malformed.
pub(super) fn dependencies<'a>(
    context: &Context<'a>,
    object: &Object<'a>,
) -> impl Iterator<Item = Result<Key<'a>, &'a str>> + use<'a> {
    let is_read = object.annotation(DEPENDS_ON).is_some() && !object.is_local_config();
    let text = is_read.then(|| {
        context
            .edits
            .applied(object)
            .at(&FieldPath::annotation(DEPENDS_ON))?
            .as_str()
    });
    let entries = text.flatten().into_iter().flat_map(|text| text.split(','));
    entries.map(|entry| depends_on::parse_entry(entry).ok_or(entry.trim()))
}
