//! The `config.kubernetes.io/depends-on` annotation.

use super::entry::renamed;
use crate::diagnostic::Diagnostics;
use crate::object::known::DEPENDS_ON;
use crate::object::{Index, Key, Object};
use crate::path::FieldPath;
use crate::yaml::Edit;

/// What one of the annotation's entries names, if it is well-formed.
pub(crate) fn parse_entry(entry: &str) -> Option<Key<'_>> {
    let mut key = Key::parse(entry.trim()).filter(|key| !key.name.contains('/'))?;
    // The applier takes an empty namespace for none.
    key.namespace.take_if(|namespace| namespace.is_empty());
    Some(key)
}

/// The edit that gives each entry the name and namespace that its object has today.
pub(crate) fn follow_renames(
    object: &Object<'_>,
    index: &Index<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<Edit> {
    let written = object.annotation(DEPENDS_ON)?;
    let path = FieldPath::annotation(DEPENDS_ON);
    let mut entries = Vec::new();
    for entry in written.split(',') {
        let now =
            parse_entry(entry).map_or(Ok(None), |it| renamed("dependency", it, object, index));
        let now = diagnostics.ok(now.map_err(|ambiguity| object.flag(&path, ambiguity)))?;
        entries.push(match now {
            // The white space around the entry stays.
            Some(now) => entry.replace(entry.trim(), &String::from(now.to_identity())),
            None => entry.to_owned(),
        });
    }
    let followed = entries.join(",");
    (followed != written).then(|| Edit::set(path, followed))
}
