//! Reads settings from Knative's own ConfigMaps in the input, and from what its operator will put in them.

use serde_json::Value as Json;

use super::operator;
use crate::diagnostic::{Code, Diagnostic};
use crate::object::known::CONFIG_MAP;
use crate::object::{GroupKind, Index, has_placeholder, is_text};
use crate::wording::clip;
use crate::yaml;

/// A setting that may be absent, and whose ConfigMap may be wrong. That matters only once it is needed.
pub(super) type Setting<T> = Result<Option<T>, Diagnostic>;

/// Knative's ConfigMaps, each with the operator's kind that fills it.
const NAMES: [(&str, GroupKind<'static>); 5] = [
    ("config-br-defaults", operator::EVENTING),
    ("default-ch-webhook", operator::EVENTING),
    ("config-features", operator::EVENTING),
    ("config-network", operator::SERVING),
    ("config-domain", operator::SERVING),
];

/// What one object of the input says that a ConfigMap holds.
struct Data<'a> {
    name: &'a str,
    keys: Result<yaml::Node<'a>, Diagnostic>,
    /// Otherwise it may be a namesake of the user's.
    is_knatives: bool,
}

pub(crate) struct ConfigMaps<'a>(Vec<Data<'a>>);

impl<'a> ConfigMaps<'a> {
    pub(super) fn new(system_namespace: Option<&str>, index: &Index<'a>) -> Self {
        let mut all = Vec::new();
        for object in index.named(CONFIG_MAP, &NAMES.map(|(name, _)| name)) {
            let is_knatives = object
                .namespace
                .is_some_and(|it| Some(it) == system_namespace || it == "knative-serving");
            all.extend(object.node.get("data").map(|keys| Data {
                name: object.name,
                keys: Ok(keys),
                is_knatives,
            }));
        }
        for (name, kind) in NAMES {
            for installer in operator::installers(index, kind) {
                let keys = operator::require_well_formed(installer)
                    .map(|()| operator::config(installer, name));
                all.extend(keys.transpose().map(|keys| Data {
                    name,
                    keys,
                    is_knatives: true,
                }));
            }
        }
        Self(all)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What `read` finds in the ConfigMaps called `name`. Serving and Eventing each have a
    /// `config-features`, so several are fine unless they disagree.
    pub(super) fn agreed<T: PartialEq>(
        &self,
        name: &str,
        what: &str,
        read: impl Fn(yaml::Node<'a>) -> Option<T>,
    ) -> Setting<T> {
        let mut found: Vec<(bool, T)> = Vec::new();
        for data in self.0.iter().filter(|data| data.name == name) {
            found.extend(read(data.keys.clone()?).map(|value| (data.is_knatives, value)));
        }
        if found.iter().any(|(is_knatives, _)| *is_knatives) {
            found.retain(|(is_knatives, _)| *is_knatives);
        }
        if found.windows(2).any(|pair| pair[0].1 != pair[1].1) {
            let message =
                format!("several objects that fill the ConfigMap {name} disagree on {what}");
            return Err(Diagnostic::new(
                Code::UnknownSetting,
                message,
                "keep one, or give the setting under the mapping's `knative`",
            ));
        }
        Ok(found.pop().map(|(_, value)| value))
    }

    pub(super) fn text(&self, name: &str, key: &str) -> Setting<&'a str> {
        self.agreed(name, &format!("`{key}`"), |data| {
            data.get_str(key).filter(|text| !text.trim().is_empty())
        })
    }

    /// A flag of Eventing's, in lower case. Eventing admits any word, and compares it with those that it knows.
    pub(super) fn feature(&self, key: &str) -> Setting<String> {
        let read = |data: yaml::Node<'a>| {
            let value = data.get_str(key)?;
            Some((value.to_lowercase(), has_placeholder(value)))
        };
        match self.agreed("config-features", &format!("`{key}`"), read)? {
            Some((_, true)) => Err(Diagnostic::new(
                Code::UnknownSetting,
                format!("`{key}` of ConfigMap config-features is a placeholder"),
                "fill it in before this function runs, or give the setting under the mapping's `knative`",
            )),
            found => Ok(found.map(|(value, _)| value)),
        }
    }

    /// The first of `keys` that is there at all, with its text. A setting keeps its older names.
    pub(super) fn newest(
        &self,
        name: &str,
        keys: &[&'static str],
    ) -> Setting<(&'static str, &'a str)> {
        for key in keys {
            let read = |data: yaml::Node<'a>| Some(data.get(key)?.as_str().unwrap_or_default());
            if let Some(text) = self.agreed(name, &format!("`{key}`"), read)? {
                return Ok(Some((key, text)));
            }
        }
        Ok(None)
    }

    /// The first of `choices` is Knative's default.
    pub(super) fn choice<T: Copy>(
        &self,
        name: &str,
        key: &str,
        choices: &[(&str, T)],
    ) -> Result<T, Diagnostic> {
        let text = self.text(name, key)?.unwrap_or(choices[0].0).trim();
        choices
            .iter()
            .find(|(word, _)| word.eq_ignore_ascii_case(text))
            .map(|(_, value)| *value)
            .ok_or_else(|| {
                let advice = crate::wording::advice(text, choices.iter().map(|(word, _)| *word));
                Diagnostic::new(
                    Code::UnknownSetting,
                    format!("`{key}` of ConfigMap {name} cannot be `{}`", clip(text)),
                    advice,
                )
            })
    }

    pub(super) fn yaml(&self, name: &str, key: &str) -> Setting<Json> {
        self.text(name, key)?
            .map(|text| embedded_yaml(name, key, text))
            .transpose()
    }
}

pub(super) fn embedded_yaml(name: &str, key: &str, text: &str) -> Result<Json, Diagnostic> {
    yaml::json_of(text, is_text).map_err(|error| {
        Diagnostic::new(
            Code::UnknownSetting,
            format!("in `{key}` of ConfigMap {name}, {}", error.message),
            "correct that ConfigMap",
        )
    })
}
