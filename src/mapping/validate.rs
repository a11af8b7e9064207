//! Checks a mapping for what its types cannot say.

use super::loaded::KindPaths;
use super::settings;
use super::spec::{ActionSpec, Matcher, RuleSpec, Selector, Spec, VARIABLES};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Severity};
use crate::object::{Object, group_of};
use crate::path::{FieldPath, Query, Segment, Step};
use crate::wording::{self, clip};

struct Validator<'c> {
    object: &'c Object<'c>,
    diagnostics: &'c mut Diagnostics,
}

/// Returns the parsed paths of each entry of `spec.kinds`.
pub(super) fn validate(
    spec: &Spec,
    object: &Object<'_>,
    diagnostics: &mut Diagnostics,
) -> Vec<KindPaths> {
    let mut validator = Validator {
        object,
        diagnostics,
    };
    let root = FieldPath::of(&["spec"]);
    validator.names(spec, &root);
    for (index, rule) in spec.rules.iter().enumerate() {
        validator.rule(rule, &root.key("rules").index(index));
    }
    for (index, selector) in spec.values_from.iter().enumerate() {
        validator.selector(selector, &root.key("valuesFrom").index(index));
    }
    for (index, ignore) in spec.ignore.iter().enumerate() {
        let path = root.key("ignore").index(index);
        validator.ignored_code(&ignore.code, &path.key("code"));
        if let Some(matcher) = &ignore.matcher {
            validator.matcher(matcher, &path.key("match"));
        }
    }
    let mut paths = Vec::new();
    for (index, facts) in spec.kinds.iter().enumerate() {
        let path = root.key("kinds").index(index);
        validator.group(Some(facts.kind().group), None, &path);
        paths.push(KindPaths {
            destinations: validator.queries(
                &facts.destinations,
                &path.key("destinations"),
                parse_simple,
            ),
            deferred_fields: validator.queries(
                &facts.deferred_fields,
                &path.key("deferredFields"),
                parse_query,
            ),
        });
    }
    paths
}

impl Validator<'_> {
    fn report(&mut self, path: &FieldPath, message: impl Into<String>, help: impl Into<String>) {
        self.diagnostics.push(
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

    fn rule(&mut self, rule: &RuleSpec, path: &FieldPath) {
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
            (None, Some(ActionSpec::Keep))
                if rule.audience.is_some() || rule.ca_certs.is_some() =>
            {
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
        let is_ignorable = |code: &&Code| code.severity() != Severity::Error;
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

    fn queries(
        &mut self,
        texts: &[String],
        path: &FieldPath,
        parse: fn(&str) -> Result<Query, String>,
    ) -> Vec<Query> {
        let mut queries = Vec::new();
        for (index, text) in texts.iter().enumerate() {
            match parse(text) {
                Ok(query) => queries.push(query),
                Err(why) => self.report(
                    &path.index(index),
                    format!("`{}` is not a usable JSONPath", clip(text)),
                    why,
                ),
            }
        }
        queries
    }
}

fn parse_query(text: &str) -> Result<Query, String> {
    let query = Query::parse_lenient(text)?;
    if query.0.is_empty() {
        return Err("it names the whole object".to_owned());
    }
    Ok(query)
}

fn parse_simple(text: &str) -> Result<Query, String> {
    let query = parse_query(text)?;
    let is_simple = |step: &Step| matches!(step, Step::Key(_) | Step::Index(0..) | Step::Wildcard);
    if !query.0.iter().all(is_simple) {
        return Err("only keys, indices and `[*]` are allowed here".to_owned());
    }
    Ok(query)
}
