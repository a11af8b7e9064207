//! Filters that the cluster refuses, and parts of filters that Knative skips.

use super::cesql;
use crate::check::context::Context;
use crate::check::unquoted::{self, is_no_string};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Reshape, Safety, Step};
use crate::event::filters::{self, DIALECTS};
use crate::knative::kinds::TRIGGER;
use crate::knative::links::EVENT_POLICY;
use crate::knative::versions;
use crate::object::{Object, has_placeholder};
use crate::path::{FieldPath, Segment};
use crate::wording::{self, clip, is_typo};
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

#[derive(Clone, Copy)]
enum Shape {
    Map,
    List,
    Text,
}

/// The steps of a fix that are all on one field.
type Repair = (Safety, Vec<Step>);

fn safely(steps: impl Into<Vec<Step>>) -> Option<Repair> {
    Some((Safety::Safe, steps.into()))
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

    /// Makes `steps` on the field at `path` the diagnostic's fix.
    fn fixed(&self, diagnostic: Diagnostic, path: &FieldPath, fix: Option<Repair>) -> Diagnostic {
        let Some((safety, steps)) = fix else {
            return diagnostic;
        };
        diagnostic.fixed_by(
            safety,
            steps.into_iter().map(|it| self.trigger.edit(path, it)),
        )
    }

    /// Reports a value that is neither of the right shape, nor null, nor a placeholder.
    fn require(&mut self, shape: Shape, node: Node<'_>, path: &FieldPath) {
        let (is_right, name, help, step) = match shape {
            Shape::List => (
                node.is_list(),
                "a list",
                "start each entry with `- `",
                Step::Reshape(Reshape::Enlist),
            ),
            Shape::Text => (
                !is_no_string(node),
                "a string",
                "write it as text, in quotes",
                Step::Quote,
            ),
            Shape::Map => (
                node.is_map(),
                "a map",
                "write it as `key: value` pairs",
                Step::Reshape(Reshape::Unlist),
            ),
        };
        if is_right || node.is_null() || node.as_str().is_some_and(has_placeholder) {
            return;
        }
        let message = format!(
            "`{}` is not {name}, so the cluster refuses it",
            path.dotted()
        );
        let is_old_filter =
            *path == FieldPath::of(&["spec", "filters"]) && node.get("attributes").is_some();
        let (help, step) = match is_old_filter {
            true => (
                "call it `filter`, which is the one that has `attributes`",
                Step::rename("filter"),
            ),
            false => (help, step),
        };
        let error = Diagnostic::new(Code::InvalidFilter, message, help);
        // Items such as `{name: type, value: x}` are not the entries of one map.
        let fix = safely([step]).filter(|_| node.items().all(|it| it.entries().len() == 1));
        self.push(path, self.fixed(error, path, fix));
    }

    /// The fix is for the field at `place`.
    fn unknown_key(
        &mut self,
        key: &str,
        path: &FieldPath,
        help: &str,
        (place, fix): (&FieldPath, Option<Repair>),
    ) {
        if !has_placeholder(key) {
            let message = format!(
                "a filter has no key `{}`, so the cluster refuses it, or drops it and lets every event pass",
                clip(key)
            );
            let error = Diagnostic::new(Code::InvalidFilter, message, help);
            self.push(&path.named(key), self.fixed(error, place, fix));
        }
    }

    fn old_filter(&mut self, filter: Node<'_>, path: &FieldPath) {
        const BESIDE: [&str; 3] = ["subscriber", "broker", "delivery"];
        self.require(Shape::Map, filter, path);
        let entries = filter.entries();
        for &(key, value) in &entries {
            let own = path.named(key);
            if key == "attributes" {
                self.attributes(value, &own);
            } else if DIALECTS.contains(&key) {
                let steps = [Step::rename("filters"), Step::Reshape(Reshape::Enlist)];
                let fix =
                    safely(steps).filter(|_| entries.iter().all(|it| DIALECTS.contains(&it.0)));
                self.unknown_key(
                    key,
                    path,
                    "make it an entry of the list `filters`",
                    (path, fix),
                );
            } else if BESIDE.contains(&key) {
                let help = "indent it less: it belongs beside `filter`";
                self.unknown_key(
                    key,
                    path,
                    help,
                    (&own, safely([Step::Reshape(Reshape::Lift)])),
                );
            } else if value.is_map() && is_typo(key, "attributes") {
                let fix = safely([Step::rename("attributes")]);
                self.unknown_key(key, path, "did you mean `attributes`?", (&own, fix));
            } else {
                let names = entries.iter().filter(|it| !BESIDE.contains(&it.0));
                let are_attributes = names.clone().all(|it| it.1.as_str().is_some());
                let names = names.map(|it| it.0.to_owned()).collect();
                let fix = safely([Step::Reshape(Reshape::Nest(names, "attributes"))]);
                let fix = fix.filter(|_| are_attributes);
                self.unknown_key(
                    key,
                    path,
                    "write `filter: {attributes: {NAME: VALUE}}`",
                    (path, fix),
                );
            }
        }
    }

    fn attributes(&mut self, map: Node<'_>, path: &FieldPath) {
        self.require(Shape::Map, map, path);
        for (name, value) in map.entries() {
            let path = path.named(name);
            self.require(Shape::Text, value, &path);
            if let Some(warning) = unquoted::boolean(self.context, self.trigger, &path, value) {
                self.push(&path, warning);
            }
            let mut valid = name.to_ascii_lowercase();
            valid.retain(|c| c.is_ascii_alphanumeric());
            let valid = valid.trim_start_matches(|c: char| c.is_ascii_digit());
            if (valid != name || name.is_empty()) && !has_placeholder(name) {
                let message = format!("Knative refuses the attribute name `{}`", clip(name));
                let help = format!(
                    "use only lower-case letters and digits, with a letter first, such as `{}`",
                    clip(if valid.is_empty() { "type" } else { valid })
                );
                let fix = (
                    Safety::of_respelling(name, valid),
                    vec![Step::rename(valid)],
                );
                let fix = Some(fix).filter(|_| !valid.is_empty());
                let error = Diagnostic::new(Code::InvalidAttribute, message, help);
                self.push(&path, self.fixed(error, &path, fix));
            }
        }
    }

    fn list(&mut self, list: Node<'_>, path: &FieldPath, schema: Schema) {
        self.require(Shape::List, list, path);
        for (number, item) in list.items().enumerate() {
            self.entry(item, &path.index(number), schema);
        }
    }

    fn entry(&mut self, entry: Node<'_>, path: &FieldPath, schema: Schema) {
        self.require(Shape::Map, entry, path);
        let (mut used, mut is_understood) = (Vec::new(), entry.is_map());
        for (key, value) in entry.entries() {
            let dialect = filters::dialect(key).filter(|it| *it == key || schema == Schema::Open);
            let Some(dialect) = dialect else {
                let synonym = SYNONYMS.iter().find(|(it, _)| it.eq_ignore_ascii_case(key));
                let meant = synonym.map_or(key, |(_, dialect)| dialect);
                let fix = match filters::dialect(meant) {
                    Some(dialect) => safely([Step::rename(dialect)]),
                    None => wording::only_typo(key, DIALECTS)
                        .map(|it| (Safety::Unsafe, vec![Step::rename(it)])),
                };
                let help = wording::advice(meant, DIALECTS);
                self.unknown_key(key, path, &help, (&path.named(key), fix));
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
            // In `any`, the author may have meant that all of these hold together.
            let is_in_any = matches!(&path.0[..], [.., Segment::Key(key), _] if key.eq_ignore_ascii_case("any"));
            let fix = (
                Safety::safe_if(!is_in_any),
                vec![Step::Reshape(Reshape::Split)],
            );
            let help = "give each its own entry, starting with `- `";
            let error = Diagnostic::new(Code::InvalidFilter, message, help);
            self.push(path, self.fixed(error, path, Some(fix)));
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
                self.require(Shape::Text, value, path);
                let text = value
                    .as_str()
                    .filter(|it| !it.is_empty() && !is_no_string(value));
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
