//! Reads settings from Knative's own ConfigMaps in the input.

use serde_json::Value as Json;

use crate::diagnostic::{Code, Diagnostic};
use crate::object::known::CONFIG_MAP;
use crate::object::{Index, Object, is_text};
use crate::wording::clip;
use crate::yaml;

/// A setting that may be absent, and whose ConfigMap may be wrong. That matters only once it is needed.
pub(super) type Setting<T> = Result<Option<T>, Diagnostic>;

/// The ConfigMaps of the input that have the names of Knative's own.
pub(crate) struct ConfigMaps<'a> {
    objects: Vec<&'a Object<'a>>,
    system_namespace: &'a str,
}

impl<'a> ConfigMaps<'a> {
    pub(super) fn new(system_namespace: &'a str, index: &Index<'a>) -> Self {
        const NAMES: &[&str] = &[
            "config-br-defaults",
            "default-ch-webhook",
            "config-features",
            "config-network",
            "config-domain",
        ];
        Self {
            objects: index.named(CONFIG_MAP, NAMES),
            system_namespace,
        }
    }

    /// What `read` finds in the ConfigMaps called `name`. Serving and Eventing each have a
    /// `config-features`, so several are fine unless they disagree.
    pub(super) fn agreed<T: PartialEq>(
        &self,
        name: &str,
        what: &str,
        read: impl Fn(yaml::Node<'a>) -> Option<T>,
    ) -> Setting<T> {
        let named = self.objects.iter().filter(|object| object.name == name);
        let mut found: Vec<(bool, T)> = named
            .filter_map(|object| {
                let is_knatives = object
                    .namespace
                    .is_some_and(|it| it == self.system_namespace || it == "knative-serving");
                Some((is_knatives, read(object.node.get("data")?)?))
            })
            .collect();
        if found.iter().any(|(is_knatives, _)| *is_knatives) {
            found.retain(|(is_knatives, _)| *is_knatives);
        }
        if found.windows(2).any(|pair| pair[0].1 != pair[1].1) {
            let message = format!("several ConfigMaps called {name} disagree on {what}");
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
