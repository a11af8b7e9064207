//! Filters that the cluster refuses, and parts of filters that Knative skips.

use super::cesql;
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::event::filters::{self, DIALECTS};
use crate::knative::kinds::TRIGGER;
use crate::knative::links::EVENT_POLICY;
use crate::knative::versions;
use crate::object::{Object, has_placeholder};
use crate::path::FieldPath;
use crate::wording::{self, clip};
use crate::yaml::Node;

/// Keys that people write for a dialect, and that are not near it in spelling.
const SYNONYMS: [(&str, &str); 4] = [
    ("and", "all"),
    ("or", "any"),
    ("sql", "cesql"),
    ("attributes", "exact"),
];

pub(crate) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    // Retired versions had other filters.
    if ![TRIGGER, EVENT_POLICY].contains(&object.kind)
        || versions::successor(object.kind, object.api_version).is_some()
    {
        return;
    }
    let mut judge = FilterJudge {
        context,
        trigger: object,
        diagnostics,
    };
    let [old, new] = ["filter", "filters"].map(|key| FieldPath::of(&["spec", key]));
    if let Some(filter) = object.node.at(&old).filter(|_| object.kind == TRIGGER) {
        judge.old_filter(filter, &old);
    }
    if let Some(filters) = object.node.at(&new) {
        judge.list(filters, &new, Schema::Declared);
    }
}

/// Who reads the keys of an entry.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Schema {
    /// The API server, which knows them only as they are spelt.
    Declared,
    /// The webhook, which takes any letter case.
    Open,
}

struct FilterJudge<'j> {
    context: &'j Context<'j>,
    trigger: &'j Object<'j>,
    diagnostics: &'j mut Diagnostics,
}

impl FilterJudge<'_> {
    fn report(&mut self, code: Code, path: &FieldPath, message: String, help: &str) {
        self.push(path, Diagnostic::new(code, message, help));
    }

    fn push(&mut self, path: &FieldPath, diagnostic: Diagnostic) {
        if !self.context.sites.is_overwritten(self.trigger.id, path) {
            self.diagnostics.push(self.trigger.flag(path, diagnostic));
        }
    }

    /// Reports a value that is neither of the right shape, nor null, nor a placeholder.
    fn require(&mut self, is_right: bool, node: Node<'_>, path: &FieldPath, shape: &str) {
        if !is_right && !node.is_null() && !node.as_str().is_some_and(has_placeholder) {
            let message = format!(
                "`{}` is not {shape}, so the cluster refuses it",
                path.dotted()
            );
            let help = match shape {
                "a list" => "start each entry with `- `",
                "a string" => "write it as text, in quotes",
                _ => "write it as `key: value` pairs",
            };
            self.report(Code::InvalidFilter, path, message, help);
        }
    }

    fn unknown_key(&mut self, key: &str, path: &FieldPath, help: &str) {
        if !has_placeholder(key) {
            let message = format!(
                "a filter has no key `{}`, so the cluster refuses it, or drops it and lets every event pass",
                clip(key)
            );
            self.report(Code::InvalidFilter, &path.named(key), message, help);
        }
    }

    fn old_filter(&mut self, filter: Node<'_>, path: &FieldPath) {
        self.require(filter.is_map(), filter, path, "a map");
        for (key, value) in filter.entries() {
            if key == "attributes" {
                self.attributes(value, &path.key("attributes"));
            } else if DIALECTS.contains(&key) {
                self.unknown_key(key, path, "make it an entry of the list `filters`");
            } else if ["subscriber", "broker", "delivery"].contains(&key) {
                self.unknown_key(key, path, "indent it less: it belongs beside `filter`");
            } else {
                self.unknown_key(key, path, "write `filter: {attributes: {NAME: VALUE}}`");
            }
        }
    }

    fn attributes(&mut self, map: Node<'_>, path: &FieldPath) {
        self.require(map.is_map(), map, path, "a map");
        for (name, value) in map.entries() {
            let path = path.named(name);
            self.require(value.typed().is_string(), value, &path, "a string");
            let mut valid = name.to_ascii_lowercase();
            valid.retain(|c| c.is_ascii_alphanumeric());
            let valid = valid.trim_start_matches(|c: char| c.is_ascii_digit());
            if (valid != name || name.is_empty()) && !has_placeholder(name) {
                let message = format!("Knative refuses the attribute name `{}`", clip(name));
                let help = format!(
                    "use only lower-case letters and digits, with a letter first, such as `{}`",
                    clip(if valid.is_empty() { "type" } else { valid })
                );
                self.report(Code::InvalidAttribute, &path, message, &help);
            }
        }
    }

    fn list(&mut self, list: Node<'_>, path: &FieldPath, schema: Schema) {
        self.require(list.is_list(), list, path, "a list");
        for (number, item) in list.items().enumerate() {
            self.entry(item, &path.index(number), schema);
        }
    }

    fn entry(&mut self, entry: Node<'_>, path: &FieldPath, schema: Schema) {
        self.require(entry.is_map(), entry, path, "a map");
        let (mut used, mut is_understood) = (Vec::new(), entry.is_map());
        for (key, value) in entry.entries() {
            let dialect = filters::dialect(key).filter(|it| *it == key || schema == Schema::Open);
            let Some(dialect) = dialect else {
                let synonym = SYNONYMS.iter().find(|(it, _)| it.eq_ignore_ascii_case(key));
                let meant = synonym.map_or(key, |(_, dialect)| dialect);
                self.unknown_key(key, path, &wording::advice(meant, DIALECTS));
                is_understood = false;
                continue;
            };
            self.dialect(dialect, value, &path.named(key));
            if !is_empty(value) || (dialect == "not" && value.is_map()) {
                used.push(format!("`{dialect}`"));
            }
        }
        if used.len() > 1 {
            let message = format!(
                "Knative refuses an entry with several dialects, or kinds of test: {}",
                wording::list(used)
            );
            self.report(
                Code::InvalidFilter,
                path,
                message,
                "give each its own entry, starting with `- `",
            );
        } else if used.is_empty() && is_understood {
            let message = "this entry is empty, so Knative skips it".to_owned();
            self.report(
                Code::FilterIgnored,
                path,
                message,
                "fill it in, or remove it",
            );
        }
    }

    fn dialect(&mut self, dialect: &str, value: Node<'_>, path: &FieldPath) {
        match dialect {
            "all" | "any" => self.list(value, path, Schema::Open),
            "not" => self.entry(value, path, Schema::Open),
            "cesql" => {
                self.require(value.typed().is_string(), value, path, "a string");
                let text = value
                    .as_str()
                    .filter(|it| !it.is_empty() && value.typed().is_string());
                for diagnostic in text.map(cesql::judge).unwrap_or_default() {
                    self.push(path, diagnostic);
                }
            }
            _ => {
                self.attributes(value, path);
                let mut entries = value.entries().into_iter();
                if let Some((name, _)) =
                    entries.find(|(_, it)| it.is_null() || it.as_str() == Some(""))
                {
                    let message = format!(
                        "`{}` has an empty value, so Knative skips it, and on most Brokers the whole `{dialect}`",
                        clip(name)
                    );
                    self.report(
                        Code::FilterIgnored,
                        &path.named(name),
                        message,
                        "give it a value, or remove it",
                    );
                }
            }
        }
    }
}

fn is_empty(node: Node<'_>) -> bool {
    node.as_str().is_none_or(str::is_empty)
        && node.items().next().is_none()
        && node.entries().is_empty()
}
