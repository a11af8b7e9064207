//! The `ApplyTimeMutation` object, which declares entries for another object.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use super::entry::{Declared, Entry, SourceRef};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Mark};
use crate::mapping::read_typed;
use crate::object::{Index, Key, Lookup, Object};
use crate::path::FieldPath;
use crate::record::Reason;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[expect(dead_code, reason = "the envelope is only checked")]
struct ApplyTimeMutation {
    api_version: String,
    kind: String,
    metadata: Option<Json>,
    spec: MutationSpec,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct MutationSpec {
    target_ref: SourceRef,
    #[serde(default)]
    substitutions: Vec<Entry>,
}

impl MutationSpec {
    pub(crate) fn read(object: &Object<'_>) -> Result<Self, Diagnostics> {
        read_typed::<ApplyTimeMutation>(object, Code::InvalidMutation).map(|read| read.spec)
    }

    /// The object that gets the entries. `object` is the ApplyTimeMutation itself.
    pub(crate) fn target<'a>(
        &self,
        object: &Object<'_>,
        index: &Index<'a>,
    ) -> Result<&'a Object<'a>, Diagnostic> {
        let key = self.target_ref.key();
        let defaulted = Key {
            namespace: key.namespace.or(index.namespace(object.id)),
            ..key
        };
        let mut found = index.find(defaulted, object);
        if found == Lookup::Absent {
            found = index.find(key, object);
        }
        let mistake = match found {
            Lookup::One(id) => return Ok(index.object(id)),
            Lookup::Absent => Diagnostic::new(
                Code::TargetNotFound,
                format!(
                    "the target {defaulted} is not in the input ({})",
                    index.nearest_advice(defaulted)
                ),
                "correct `targetRef`, or move this object to the target's package",
            ),
            several => index.ambiguity(&format!("the target {defaulted}"), several.ids()),
        };
        Err(object.flag(&FieldPath::of(&["spec", "targetRef"]), mistake))
    }

    pub(crate) fn declare(self, object: &Object<'_>, target: &Object<'_>) -> Vec<Declared> {
        let directories = target.origin.directory.zip(object.origin.directory);
        let declare = |(number, entry)| {
            let blame = object.anchor(
                &FieldPath::of(&["spec", "substitutions"]).index(number),
                Mark::Field,
            );
            Declared {
                above: directories.map(|(of_target, own)| of_target.levels_to(own)),
                ..Declared::new(entry, Reason::Object(object.name.to_owned()), blame)
            }
        };
        self.substitutions
            .into_iter()
            .enumerate()
            .map(declare)
            .collect()
    }
}
