//! Checks a mapping for what its types cannot say.

use super::fields::{FieldPlace, FieldSpec};
use super::loaded::{KindPaths, Paths};
use super::matcher::Matcher;
use super::settings;
use super::spec::{ActionSpec, RuleSpec, Selector, Spec, VARIABLES};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::reference::Reference;
use crate::knative::webhook;
use crate::object::known::MUTATIONS;
use crate::object::{Object, group_of};
use crate::path::{FieldPath, Query, Segment, Step};
use crate::wording::{self, clip};

struct Validator<'c> {
    object: &'c Object<'c>,
    diagnostics: &'c mut Diagnostics,
}

pub(super) fn validate(spec: &Spec, object: &Object<'_>, diagnostics: &mut Diagnostics) -> Paths {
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
    let mut paths = Paths::default();
    for (index, entry) in spec.fields.iter().enumerate() {
        paths
            .fields
            .push(validator.field(entry, &root.key("fields").index(index)));
    }
    for (index, facts) in spec.kinds.iter().enumerate() {
        let path = root.key("kinds").index(index);
        validator.group(Some(facts.kind().group), None, &path);
        paths.kinds.push(KindPaths {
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

    fn field(&mut self, entry: &FieldSpec, path: &FieldPath) -> Option<FieldPlace> {
        let at_match = path.key("match");
        match entry.matcher.kind.as_deref() {
            None => self.report(
                &at_match,
                "`kind` is missing",
                "add the kind of the objects that have the field",
            ),
            Some("Secret") => self.report(
                &at_match.key("kind"),
                "a Secret is never changed, since its old value would be recorded in an annotation for anyone to read",
                "keep the URL in a ConfigMap, or in an `env` value",
            ),
            Some(_) => {}
        }
        self.matcher(&entry.matcher, &at_match);
        let mistakes = [
            ("ref", Reference::read(&entry.reference()).err()),
            (
                "uri",
                entry
                    .uri
                    .as_deref()
                    .and_then(|uri| webhook::check_relative_uri(uri).err()),
            ),
        ];
        let is_usable = mistakes.iter().all(|(_, mistake)| mistake.is_none());
        for (key, mistake) in mistakes {
            if let Some(mistake) = mistake {
                self.diagnostics.push(
                    self.object
                        .flag(&path.key(key), mistake.with_code(Code::InvalidMapping)),
                );
            }
        }
        self.place(entry, path).filter(|_| is_usable)
    }

    fn place(&mut self, entry: &FieldSpec, path: &FieldPath) -> Option<FieldPlace> {
        let (message, help) = match (&entry.env, &entry.path) {
            (Some(name), None) => return Some(FieldPlace::Variable(name.clone())),
            (None, Some(text)) => {
                return self
                    .query(text, &path.key("path"), parse_field)
                    .map(FieldPlace::Path);
            }
            (Some(_), Some(_)) => ("an entry has both `env` and `path`", "remove one"),
            (None, None) => ("an entry has neither `env` nor `path`", "add one"),
        };
        self.report(path, message, help);
        None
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

    /// A code that cannot be silenced is taken too, since it may have been a warning when the entry
    /// was written. Its finding still shows.
    fn ignored_code(&mut self, name: &str, path: &FieldPath) {
        if Code::named(name).is_none() {
            let known = Code::ALL.iter().filter(|code| code.can_be_silenced());
            let advice = wording::advice(name, known.map(|code| code.as_str()));
            self.report(path, format!("unknown code `{}`", clip(name)), advice);
        }
    }

    fn queries(
        &mut self,
        texts: &[String],
        path: &FieldPath,
        parse: fn(&str) -> Result<Query, String>,
    ) -> Vec<Query> {
        let texts = texts.iter().enumerate();
        texts
            .filter_map(|(index, text)| self.query(text, &path.index(index), parse))
            .collect()
    }

    fn query(
        &mut self,
        text: &str,
        path: &FieldPath,
        parse: fn(&str) -> Result<Query, String>,
    ) -> Option<Query> {
        let message = || format!("`{}` is not a usable JSONPath", clip(text));
        parse(text)
            .map_err(|why| self.report(path, message(), why))
            .ok()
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

/// What names an object must not follow a URL, and the record must not hold itself.
fn parse_field(text: &str) -> Result<Query, String> {
    let query = parse_query(text)?;
    let keys: Vec<&str> = query
        .0
        .iter()
        .map_while(|step| match step {
            Step::Key(key) => Some(key.as_ref()),
            _ => None,
        })
        .collect();
    match keys[..] {
        ["apiVersion" | "kind"] | ["metadata", "name" | "namespace"] => {
            Err("it is part of the object's identity".to_owned())
        }
        ["metadata", "annotations", key] if key == MUTATIONS || key.contains("fn.kpt.dev/") => {
            Err("resolve-sinks keeps its own notes there".to_owned())
        }
        _ => Ok(query),
    }
}
