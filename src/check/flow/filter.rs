//! Filters that the cluster refuses, and parts of filters that Knative skips.

use crate::check::context::Context;
use crate::check::unquoted::{self, is_no_string};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Reshape, Safety, Step};
use crate::event::cesql::mistakes;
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

pub(super) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    if ![TRIGGER, EVENT_POLICY].contains(&object.kind) || versions::is_retired(object) {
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

struct FilterJudge<'j> {
    context: &'j Context<'j>,
    trigger: &'j Object<'j>,
    diagnostics: &'j mut Diagnostics,
}

impl FilterJudge<'_> {
    fn push(&mut self, path: &FieldPath, fault: Diagnostic) {
        self.diagnostics
            .extend(self.context.flag_as_written(self.trigger, path, fault));
    }

    /// Reports a fault whose fix is one step on its own field.
    fn push_fixed(
        &mut self,
        path: &FieldPath,
        fault: Diagnostic,
        safety: Safety,
        step: Option<Step>,
    ) {
        let step = step.map(|it| self.trigger.edit(path, it));
        self.push(path, fault.fixed_by(safety, step));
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
        let step = Some(step).filter(|_| node.items().all(|it| it.entries().len() == 1));
        self.push_fixed(path, error, Safety::Safe, step);
    }

    fn old_filter(&mut self, filter: Node<'_>, path: &FieldPath) {
        const BESIDE: [&str; 3] = ["subscriber", "broker", "delivery"];
        self.require(Shape::Map, filter, path);
        let entries = filter.entries();
        for &(key, value) in &entries {
            let own = path.named(key);
            if key == "attributes" {
                self.attributes(value, &own);
                continue;
            }
            let mut steps = Vec::new();
            let mut edit = |field, step| steps.push(self.trigger.edit(field, step));
            let help = if DIALECTS.contains(&key) {
                if entries.iter().all(|it| DIALECTS.contains(&it.0)) {
                    edit(path, Step::rename("filters"));
                    edit(path, Step::Reshape(Reshape::Enlist));
                }
                "make it an entry of the list `filters`"
            } else if BESIDE.contains(&key) {
                edit(&own, Step::Reshape(Reshape::Lift));
                "indent it less: it belongs beside `filter`"
            } else if value.is_map() && is_typo(key, "attributes") {
                edit(&own, Step::rename("attributes"));
                "did you mean `attributes`?"
            } else {
                let names = entries.iter().filter(|it| !BESIDE.contains(&it.0));
                if names.clone().all(|it| it.1.as_str().is_some()) {
                    let names = names.map(|it| it.0.to_owned()).collect();
                    edit(path, Step::Reshape(Reshape::Nest(names, "attributes")));
                }
                "write `filter: {attributes: {NAME: VALUE}}`"
            };
            if let Some(error) = unknown_key(key, help) {
                self.push(&own, error.fixed_by(Safety::Safe, steps));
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
                let step = (!valid.is_empty()).then(|| Step::rename(valid));
                let error = Diagnostic::new(Code::InvalidAttribute, message, help);
                self.push_fixed(&path, error, Safety::of_respelling(name, valid), step);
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
                self.unknown_dialect(key, &path.named(key));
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
            let help = "give each its own entry, starting with `- `";
            let error = Diagnostic::new(Code::InvalidFilter, message, help);
            let step = Some(Step::Reshape(Reshape::Split));
            self.push_fixed(path, error, Safety::safe_if(!is_in_any), step);
        } else if used.is_empty() && is_understood {
            let message = "this entry is empty, so Knative skips it";
            let help = "fill it in, or remove it";
            self.push(path, Diagnostic::new(Code::FilterIgnored, message, help));
        }
    }

    fn unknown_dialect(&mut self, key: &str, path: &FieldPath) {
        let synonym = SYNONYMS.iter().find(|(it, _)| it.eq_ignore_ascii_case(key));
        let meant = synonym.map_or(key, |(_, dialect)| dialect);
        let sure = filters::dialect(meant);
        let guess = sure.or_else(|| wording::only_typo(key, DIALECTS));
        if let Some(error) = unknown_key(key, &wording::advice(meant, DIALECTS)) {
            let safety = Safety::safe_if(sure.is_some());
            self.push_fixed(path, error, safety, guess.map(Step::rename));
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
                for diagnostic in text.map(mistakes::find).unwrap_or_default() {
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
                    let help = "give it a value, or remove it";
                    let warning = Diagnostic::new(Code::FilterIgnored, message, help);
                    self.push(&path.named(name), warning);
                }
            }
        }
    }
}

fn unknown_key(key: &str, help: &str) -> Option<Diagnostic> {
    let message = format!(
        "a filter has no key `{}`, so the cluster refuses it, or drops it and lets every event pass",
        clip(key)
    );
    (!has_placeholder(key)).then(|| Diagnostic::new(Code::InvalidFilter, message, help))
}

fn is_empty(node: Node<'_>) -> bool {
    node.as_str().is_none_or(str::is_empty)
        && node.items().next().is_none()
        && node.entries().is_empty()
}
