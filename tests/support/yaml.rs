//! Reading YAML with a parser other than ours.

use serde::Deserialize;
use serde_json::Value as Json;

/// Each document's value, with merge keys applied.
#[track_caller]
pub fn documents(text: &str) -> Vec<Json> {
    let parsed = serde_yaml::Deserializer::from_str(text).map(|document| {
        let mut value = serde_yaml::Value::deserialize(document)
            .unwrap_or_else(|error| panic!("{error} in:\n{text}"));
        // One pass leaves the merge keys of a merged map behind.
        (0..4).for_each(|_| value.apply_merge().unwrap());
        serde_json::to_value(value).unwrap()
    });
    parsed.filter(|value| !value.is_null()).collect()
}

#[track_caller]
pub fn sink_uri(text: &str) -> String {
    let uris = documents(text)
        .into_iter()
        .find_map(|object| object["spec"]["sink"]["uri"].as_str().map(str::to_owned));
    uris.unwrap_or_else(|| panic!("no sink uri in:\n{text}"))
}
