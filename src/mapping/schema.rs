//! The mapping's JSON Schema, and reading a typed value with an error for every mistake in it.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::spec::SinkMapping;
use crate::diagnostic::{Anchor, Code, Diagnostic, Diagnostics, Safety, Step};
use crate::object::{Object, is_text};
use crate::path::FieldPath;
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
        let root = FieldPath::default();
        checker.check(&value, &schema_of::<T>(), &root);
        if checker.diagnostics.is_empty() {
            checker.report(&root, error.to_string(), "correct it");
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
    fn report(&mut self, path: &FieldPath, message: String, help: &str) {
        let mistake = Diagnostic::new(self.code, message, help);
        self.diagnostics.push(self.object.flag(path, mistake));
    }

    fn check(&mut self, value: &Json, schema: &Json, path: &FieldPath) {
        let choices = strings(&schema["enum"]);
        let types = strings(&schema["type"]);
        if !choices.is_empty() && !value.as_str().is_some_and(|text| choices.contains(&text)) {
            self.wrong_choice(value, &choices, path);
        } else if let Some(wanted) = types.first()
            && (value.is_null() || !types.contains(&type_of(value)))
        {
            self.wrong_type(value, wanted, path);
        } else if let Json::Object(map) = value {
            self.check_map(map, schema, path);
        } else if let Json::Array(items) = value {
            for (index, item) in items.iter().enumerate() {
                self.check(item, &schema["items"], &path.index(index));
            }
        }
    }

    fn wrong_choice(&mut self, value: &Json, choices: &[&str], path: &FieldPath) {
        let given = clip(value.as_str().unwrap_or(&value.to_string()));
        let message = format!("`{given}` is not allowed here");
        let mistake =
            self.misspelling(message, &given, choices, |it| self.object.writing(path, it));
        self.diagnostics.push(self.object.flag(path, mistake));
    }

    fn wrong_type(&mut self, value: &Json, wanted: &str, path: &FieldPath) {
        let help = match (wanted, value) {
            ("string", Json::Object(_)) => {
                "if it is a template that starts with `{{`, put it in quotes"
            }
            ("string", Json::Bool(_) | Json::Number(_)) => "put it in quotes",
            ("boolean", _) => "write `true` or `false`, without quotes",
            ("array", _) => "start each item with `- `",
            _ => "correct it",
        };
        let (wanted, given) = (in_words(wanted), in_words(type_of(value)));
        self.report(path, format!("this must be {wanted}, not {given}"), help);
    }

    fn check_map(&mut self, map: &serde_json::Map<String, Json>, schema: &Json, path: &FieldPath) {
        let properties = schema["properties"].as_object().into_iter().flatten();
        let known: Vec<&str> = properties.map(|(key, _)| key.as_str()).collect();
        let mut misspelt = Vec::new();
        for (key, value) in map {
            let own = schema["properties"].get(key);
            match own.unwrap_or(&schema["additionalProperties"]) {
                Json::Bool(false) => {
                    self.unknown_key(key, &known, path);
                    misspelt.extend(wording::nearest(key, known.iter().copied()));
                }
                child => self.check(value, child, &path.named(key)),
            }
        }
        for key in strings(&schema["required"]) {
            if !map.contains_key(key) && !misspelt.contains(&key) {
                self.report(path, format!("`{key}` is missing"), "add it");
            }
        }
    }

    fn unknown_key(&mut self, key: &str, known: &[&str], map: &FieldPath) {
        let (object, path) = (self.object, map.named(key));
        let message = format!("unknown key `{}`", clip(key));
        let rename = |meant: &str| Some(object.edit(&path, Step::rename(meant)));
        let mistake = self.misspelling(message, key, known, rename);
        let span = object.node.at(map).and_then(|map| map.key_span(key));
        let mistake = object.flag_at(&path, span.unwrap_or_default(), mistake);
        self.diagnostics.push(mistake);
    }

    /// The error for `given`, which is not among `choices`. `fix` writes the one that was meant.
    fn misspelling(
        &self,
        message: String,
        given: &str,
        choices: &[&str],
        fix: impl FnOnce(&str) -> Option<(Anchor, Step)>,
    ) -> Diagnostic {
        let meant = wording::only_typo(given, choices.iter().copied());
        let safety = Safety::of_respelling(given, meant.unwrap_or_default());
        let help = wording::advice(given, choices.iter().copied());
        Diagnostic::new(self.code, message, help).fixed_by(safety, meant.and_then(fix))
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
