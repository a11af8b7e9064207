//! The mapping's JSON Schema, and reading a typed value with an error for every mistake in it.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::spec::SinkMapping;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Safety, Step};
use crate::object::{Object, is_text};
use crate::path::{FieldPath, Segment};
use crate::wording::{self, clip};

/// The JSON Schema of a `SinkMapping`, as indented JSON with a final newline.
pub fn mapping_schema() -> String {
    format!("{:#}\n", schema_of::<SinkMapping>())
}

fn schema_of<T: JsonSchema>() -> Json {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}

/// Reads one of our own kinds. serde stops at the first mistake, so the schema is used to list them all.
pub(crate) fn read_typed<T: DeserializeOwned + JsonSchema>(
    object: &Object<'_>,
    code: Code,
) -> Result<T, Diagnostics> {
    let mut value = object.node.to_json_at(&FieldPath::default(), is_text);
    drop_nulls(&mut value);
    T::deserialize(&value).map_err(|error| {
        let mut checker = Checker {
            object,
            code,
            diagnostics: Diagnostics::default(),
        };
        checker.check(&value, &schema_of::<T>(), &FieldPath::default());
        if checker.diagnostics.is_empty() {
            checker.report(
                &FieldPath::default(),
                error.to_string(),
                "correct it".to_owned(),
            );
        }
        checker.diagnostics
    })
}

/// A key with nothing after it is as good as absent, except among the user's own `values`.
fn drop_nulls(value: &mut Json) {
    match value {
        Json::Object(map) => {
            map.retain(|_, value| !value.is_null());
            let is_ours = |key: &str| !matches!(key, "values" | "labels");
            map.iter_mut()
                .filter(|(key, _)| is_ours(key))
                .for_each(|(_, value)| drop_nulls(value));
        }
        Json::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

struct Checker<'c> {
    object: &'c Object<'c>,
    code: Code,
    diagnostics: Diagnostics,
}

impl Checker<'_> {
    fn report(&mut self, path: &FieldPath, message: String, help: String) {
        self.diagnostics.push(
            self.object
                .flag(path, Diagnostic::new(self.code, message, help)),
        );
    }

    fn check(&mut self, value: &Json, schema: &Json, path: &FieldPath) {
        let choices = strings(&schema["enum"]);
        let types = strings(&schema["type"]);
        if !choices.is_empty() && !value.as_str().is_some_and(|text| choices.contains(&text)) {
            let given = clip(
                &value
                    .as_str()
                    .map_or_else(|| value.to_string(), str::to_owned),
            );
            let meant = wording::only_typo(&given, choices.iter().copied());
            let safety = Safety::of_respelling(&given, meant.unwrap_or_default());
            let message = format!("`{given}` is not allowed here");
            let error = Diagnostic::new(self.code, message, wording::advice(&given, choices));
            let error = error.fixed_by(safety, meant.and_then(|it| self.object.writing(path, it)));
            return self.diagnostics.push(self.object.flag(path, error));
        }
        if let Some(&wanted) = types
            .first()
            .filter(|_| value.is_null() || !types.contains(&type_of(value)))
        {
            let help = match (wanted, value) {
                ("string", Json::Object(_)) => {
                    "if it is a template that starts with `{{`, put it in quotes"
                }
                ("string", Json::Bool(_) | Json::Number(_)) => "put it in quotes",
                ("boolean", _) => "write `true` or `false`, without quotes",
                ("array", _) => "start each item with `- `",
                _ => "correct it",
            };
            return self.report(
                path,
                format!(
                    "this must be {}, not {}",
                    in_words(wanted),
                    in_words(type_of(value))
                ),
                help.to_owned(),
            );
        }
        match value {
            Json::Object(map) => self.check_map(map, schema, path),
            Json::Array(items) => items
                .iter()
                .enumerate()
                .for_each(|(i, item)| self.check(item, &schema["items"], &path.index(i))),
            _ => {}
        }
    }

    fn check_map(&mut self, map: &serde_json::Map<String, Json>, schema: &Json, path: &FieldPath) {
        let known = || {
            schema["properties"]
                .as_object()
                .into_iter()
                .flat_map(|keys| keys.keys().map(String::as_str))
        };
        let mut misspelt = Vec::new();
        for (key, value) in map {
            let at = path.child(Segment::key(key));
            match schema["properties"]
                .get(key)
                .unwrap_or(&schema["additionalProperties"])
            {
                Json::Bool(false) => {
                    let unknown = Diagnostic::new(
                        self.code,
                        format!("unknown key `{}`", clip(key)),
                        wording::advice(key, known().collect::<Vec<_>>()),
                    );
                    let meant = wording::only_typo(key, known());
                    let safety = Safety::of_respelling(key, meant.unwrap_or_default());
                    let step = meant.map(|it| self.object.edit(&at, Step::rename(it)));
                    let unknown = unknown.fixed_by(safety, step);
                    let span = self
                        .object
                        .node
                        .at(path)
                        .and_then(|map| map.key_span(key))
                        .unwrap_or_default();
                    self.diagnostics
                        .push(self.object.flag_at(&at, span, unknown));
                    misspelt.extend(wording::nearest(key, known()));
                }
                child => self.check(value, child, &at),
            }
        }
        for key in strings(&schema["required"])
            .into_iter()
            .filter(|key| !map.contains_key(*key) && !misspelt.contains(key))
        {
            self.report(path, format!("`{key}` is missing"), "add it".to_owned());
        }
    }
}

/// The strings in a schema keyword that may be one string or a list.
fn strings(keyword: &Json) -> Vec<&str> {
    keyword
        .as_array()
        .map_or(std::slice::from_ref(keyword), Vec::as_slice)
        .iter()
        .filter_map(Json::as_str)
        .collect()
}

fn type_of(value: &Json) -> &'static str {
    match value {
        Json::Null => "null",
        Json::Bool(_) => "boolean",
        Json::Number(_) => "number",
        Json::String(_) => "string",
        Json::Array(_) => "array",
        Json::Object(_) => "object",
    }
}

fn in_words(schema_type: &str) -> String {
    match schema_type {
        "null" => "empty".to_owned(),
        "array" => "a list".to_owned(),
        "object" => "a map".to_owned(),
        other => format!("a {other}"),
    }
}
