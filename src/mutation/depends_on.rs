//! The `config.kubernetes.io/depends-on` annotation.

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::object::known::DEPENDS_ON;
use crate::object::{Index, Key, Lookup, Object};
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
    let (written, path) = (
        object.annotation(DEPENDS_ON)?,
        FieldPath::annotation(DEPENDS_ON),
    );
    let mut entries = Vec::new();
    for entry in written.split(',') {
        let followed =
            followed(entry, object, index).map_err(|ambiguity| object.flag(&path, ambiguity));
        entries.push(diagnostics.ok(followed)?);
    }
    let followed = entries.join(",");
    (followed != written).then(|| Edit::set(path, followed))
}

fn followed(entry: &str, object: &Object<'_>, index: &Index<'_>) -> Result<String, Diagnostic> {
    let Some(key) = parse_entry(entry) else {
        return Ok(entry.to_owned());
    };
    match index.find(key, object) {
        Lookup::Ambiguous(ids) => Err(index.ambiguity(&format!("the dependency {key}"), &ids)),
        Lookup::One(id) if index.key(id) != index.scoped(key) => {
            // The white space around the entry stays.
            Ok(entry.replace(entry.trim(), &String::from(index.key(id).to_identity())))
        }
        _ => Ok(entry.to_owned()),
    }
}
