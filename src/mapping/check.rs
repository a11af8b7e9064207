//! Checks a mapping for what its types cannot say.

use super::spec::{Action, Matcher, Rule, Selector, Spec};
use super::{Mapping, VARIABLES, settings};
use crate::diagnostic::{Code, Diagnostic};
use crate::object::{Object, group_of};
use crate::path::{FieldPath, Query, Segment, Step};
use crate::wording::{self, clip};

struct Checker<'c> {
    object: &'c Object<'c>,
    problems: &'c mut Vec<Diagnostic>,
}

/// Also fills in the mapping's parsed paths.
pub(super) fn check(mapping: &mut Mapping<'_>, problems: &mut Vec<Diagnostic>) {
    let Some(object) = mapping.origin else { return };
    let mut checker = Checker {
        object: &object,
        problems,
    };
    let (spec, root) = (&mapping.spec, FieldPath::of(&["spec"]));
    checker.names(spec, &root);
    for (index, rule) in spec.rules.iter().enumerate() {
        checker.rule(rule, &root.key("rules").index(index));
    }
    for (index, selector) in spec.values_from.iter().enumerate() {
        checker.selector(selector, &root.key("valuesFrom").index(index));
    }
    for (index, ignore) in spec.ignore.iter().enumerate() {
        let path = root.key("ignore").index(index);
        checker.ignored_code(&ignore.code, &path.key("code"));
        ignore
            .matcher
            .iter()
            .for_each(|matcher| checker.matcher(matcher, &path.key("match")));
    }
    for (index, facts) in spec.kinds.iter().enumerate() {
        let path = root.key("kinds").index(index);
        checker.group(Some(facts.kind().group), None, &path);
        mapping.destinations.push(checker.queries(
            &facts.destinations,
            &path.key("destinations"),
            true,
        ));
        mapping.deferred_fields.push(checker.queries(
            &facts.deferred_fields,
            &path.key("deferredFields"),
            false,
        ));
    }
}

impl Checker<'_> {
    fn report(&mut self, path: &FieldPath, message: impl Into<String>, help: impl Into<String>) {
        self.problems.push(
            self.object
                .flag(path, Diagnostic::new(Code::InvalidMapping, message, help)),
        );
    }

    fn names(&mut self, spec: &Spec, root: &FieldPath) {
        let names = [
            ("defaultNamespace", &spec.default_namespace),
            ("clusterDomain", &spec.cluster_domain),
            ("systemNamespace", &spec.system_namespace),
        ];
        for (key, text) in names {
            if let Some((text, Err(help))) = text.as_ref().map(|text| (text, settings::name(text)))
            {
                self.report(
                    &root.key(key),
                    format!("`{key}` cannot be `{}`", clip(text)),
                    help,
                );
            }
        }
    }

    fn rule(&mut self, rule: &Rule, path: &FieldPath) {
        if rule.matcher.kind.is_none() {
            self.report(
                &path.key("match"),
                "`kind` is missing",
                "add the kind of the refs that this rule decides",
            );
        }
        self.matcher(&rule.matcher, &path.key("match"));
        match (&rule.url, rule.action) {
            (Some(_), Some(_)) => {
                self.report(path, "a rule has both `url` and `action`", "remove one")
            }
            (None, None) => self.report(path, "a rule has neither `url` nor `action`", "add one"),
            (None, Some(Action::Keep)) if rule.audience.is_some() || rule.ca_certs.is_some() => {
                self.report(
                    path,
                    "`action: keep` writes no `audience` or `CACerts`",
                    "remove them, or use `action: address`",
                );
            }
            _ => {}
        }
        for (name, selector) in &rule.siblings {
            let at = path.key("siblings").child(Segment::key(name));
            let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
            if VARIABLES.contains(&name.as_str()) {
                self.report(
                    &at,
                    format!("`{name}` is already a variable of every template"),
                    "give the sibling another name",
                );
            } else if !is_word {
                self.report(
                    &at,
                    format!("`{}` cannot name a variable", clip(name)),
                    "use letters, digits and `_`",
                );
            }
            self.selector(selector, &at);
        }
    }

    fn matcher(&mut self, matcher: &Matcher, path: &FieldPath) {
        self.group(
            matcher.group.as_deref(),
            matcher.api_version.as_deref(),
            path,
        );
    }

    fn selector(&mut self, selector: &Selector, path: &FieldPath) {
        self.group(
            selector.group.as_deref(),
            selector.api_version.as_deref(),
            path,
        );
        if selector.name.is_none() && selector.labels.is_empty() {
            self.report(
                path,
                "this selects by neither `name` nor `labels`",
                "add one",
            );
        }
    }

    fn group(&mut self, group: Option<&str>, api_version: Option<&str>, path: &FieldPath) {
        match (group, api_version) {
            (Some("core" | "v1"), _) => self.report(
                &path.key("group"),
                "the core group has no name",
                "write `group: \"\"`",
            ),
            (Some(group), _) if group.contains('/') => {
                self.report(
                    &path.key("group"),
                    "a group has no version",
                    format!("write `group: {}`", group_of(group)),
                );
            }
            (Some(group), Some(api_version)) if group != group_of(api_version) => {
                self.report(
                    path,
                    "`group` and `apiVersion` disagree",
                    "keep one of them",
                );
            }
            (_, Some(text))
                if !text.contains('/')
                    && !text
                        .strip_prefix('v')
                        .is_some_and(|rest| rest.starts_with(char::is_numeric)) =>
            {
                self.report(
                    &path.key("apiVersion"),
                    "this has no version",
                    format!("add one, or write `group: {}`", clip(text)),
                );
            }
            _ => {}
        }
    }

    fn ignored_code(&mut self, name: &str, path: &FieldPath) {
        let is_ignorable = |code: &&Code| code.severity() != crate::Severity::Error;
        match Code::ALL.iter().find(|code| code.as_str() == name) {
            Some(code) if is_ignorable(&code) => {}
            Some(_) => self.report(
                path,
                format!("`{name}` is an error, and errors cannot be ignored"),
                "remove this entry",
            ),
            None => {
                let advice = wording::advice(
                    name,
                    Code::ALL
                        .iter()
                        .filter(is_ignorable)
                        .map(|code| code.as_str()),
                );
                self.report(path, format!("unknown code `{}`", clip(name)), advice);
            }
        }
    }

    fn queries(&mut self, texts: &[String], path: &FieldPath, only_simple: bool) -> Vec<Query> {
        let is_simple =
            |step: &Step| matches!(step, Step::Key(_) | Step::Index(0..) | Step::Wildcard);
        let parse = |text: &str| match Query::parse_lenient(text)? {
            query if query.0.is_empty() => Err("it names the whole object".to_owned()),
            query if only_simple && !query.0.iter().all(is_simple) => {
                Err("only keys, indices and `[*]` are allowed here".to_owned())
            }
            query => Ok(query),
        };
        let parsed = texts.iter().enumerate().filter_map(|(index, text)| {
            let report = |why| {
                self.report(
                    &path.index(index),
                    format!("`{}` is not a usable JSONPath", clip(text)),
                    why,
                )
            };
            parse(text).map_err(report).ok()
        });
        parsed.collect()
    }
}
