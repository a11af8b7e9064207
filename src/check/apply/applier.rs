//! How the applier reads what the checks here judge.

use crate::diagnostic::{Code, Diagnostic};
use crate::object::known::DEPENDS_ON;
use crate::object::{Index, Key, Object};
use crate::path::Query;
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
    object: &Object<'a>,
) -> impl Iterator<Item = Result<Key<'a>, &'a str>> + use<'a> {
    let text = object
        .annotation(DEPENDS_ON)
        .filter(|_| !object.is_local_config());
    let entries = text
        .into_iter()
        .flat_map(|text| text.split(','))
        .map(str::trim);
    entries.map(|entry| {
        Key::parse(entry)
            .filter(|key| !key.name.contains('/'))
            .ok_or(entry)
    })
}
