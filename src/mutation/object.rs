//! The `ApplyTimeMutation` object, which declares entries for another object.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use super::{Declared, Entry, SourceRef};
use crate::diagnostic::{Code, Diagnostic};
use crate::mapping::{not_local_config, read_typed};
use crate::object::{Index, Key, Lookup, Object, Packages};
use crate::path::FieldPath;
use crate::record::Reason;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[expect(dead_code, reason = "the envelope is only checked")]
struct ApplyTimeMutation {
    api_version: String,
    kind: String,
    metadata: Option<Json>,
    spec: Spec,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Spec {
    target_ref: SourceRef,
    #[serde(default)]
    substitutions: Vec<Entry>,
}

/// The target of `object`, and the entries that it is to have.
pub(crate) fn compile(
    object: &Object<'_>,
    index: &Index<'_>,
    packages: &Packages<'_>,
    problems: &mut Vec<Diagnostic>,
) -> Option<(usize, Vec<Declared>)> {
    problems.extend(not_local_config(object));
    let spec = read_typed::<ApplyTimeMutation>(object, Code::InvalidMutation)
        .map_err(|mistakes| problems.extend(mistakes))
        .ok()?
        .spec;
    let at = FieldPath::of(&["spec"]);
    let target = find_target(spec.target_ref.key(), object, index)
        .map_err(|problem| problems.push(object.flag(&at.key("targetRef"), problem)))
        .ok()?;
    let mut declared = Vec::new();
    for (number, mut entry) in spec.substitutions.into_iter().enumerate() {
        let path = at.key("substitutions").index(number);
        let source = &mut entry.source_ref;
        match source
            .default_namespace(target, index)
            .and_then(|()| source.follow_rename(target, index))
        {
            Ok(()) => {
                let above = packages.levels_between(target, object);
                declared.push(Declared {
                    above,
                    ..Declared::new(
                        entry,
                        Reason::Object(object.name.to_owned()),
                        object.id,
                        path,
                    )
                });
            }
            Err(problem) => problems.push(object.flag(&path, problem)),
        }
    }
    Some((target.id, declared))
}

fn find_target<'a>(
    key: Key<'_>,
    asker: &Object<'_>,
    index: &Index<'a>,
) -> Result<&'a Object<'a>, Diagnostic> {
    let defaulted = Key {
        namespace: key.namespace.or(index.namespace(asker.id)),
        ..key
    };
    let found = [defaulted, key]
        .into_iter()
        .map(|key| index.find(key, asker))
        .find(|found| *found != Lookup::Absent);
    match found {
        Some(Lookup::One(id)) => Ok(&index.objects[id]),
        Some(several) => Err(index.ambiguity(&format!("the target {defaulted}"), several.ids())),
        None => {
            let message = format!(
                "the target {defaulted} is not in the input ({})",
                index.nearest_advice(defaulted)
            );
            Err(Diagnostic::new(
                Code::TargetNotFound,
                message,
                "correct `targetRef`, or move this object to the target's package",
            ))
        }
    }
}
