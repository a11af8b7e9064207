//! Checks a mapping for what its types cannot say.

use super::fields::{FieldPlace, FieldSpec};
use super::matcher::Matcher;
use super::settings::{self, invalid};
use super::spec::{ActionSpec, RuleSpec, Selector, Spec, VARIABLES};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::reference::Reference;
use crate::knative::webhook;
use crate::object::known::MUTATIONS;
use crate::object::{Object, group_of};
use crate::path::{FieldPath, Query, Step};
use crate::wording::{self, clip};

struct Validator<'c> {
    object: &'c Object<'c>,
    diagnostics: &'c mut Diagnostics,
}

type Parser = fn(&str) -> Result<Query, String>;

/// It also fills in the spec's parsed paths.
pub(super) fn validate(spec: &mut Spec, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let mut validator = Validator {
        object,
        diagnostics,
    };
    let item = |list, index| FieldPath::of(&["spec", list]).index(index);
    validator.names(spec);
    for (index, rule) in spec.rules.iter().enumerate() {
        validator.rule(rule, &item("rules", index));
    }
    for (index, selector) in spec.values_from.iter().enumerate() {
        validator.selector(selector, &item("valuesFrom", index));
    }
    for (index, ignore) in spec.ignore.iter().enumerate() {
        let path = item("ignore", index);
        validator.ignored_code(&ignore.code, &path.key("code"));
        if let Some(matcher) = &ignore.matcher {
            validator.matcher(matcher, &path.key("match"));
        }
    }
    for (index, entry) in spec.fields.iter_mut().enumerate() {
        entry.place = validator.field(entry, &item("fields", index));
    }
    for (index, facts) in spec.kinds.iter_mut().enumerate() {
        let path = item("kinds", index);
        validator.group(Some(facts.kind().group), None, &path);
        facts.destination_paths =
            validator.queries(&facts.destinations, &path.key("destinations"), parse_simple);
        facts.deferred_paths = validator.queries(
            &facts.deferred_fields,
            &path.key("deferredFields"),
            parse_query,
        );
    }
}

impl Validator<'_> {
    fn flag(&mut self, path: &FieldPath, mistake: Diagnostic) {
        self.diagnostics.push(self.object.flag(path, mistake));
    }

    fn report(&mut self, path: &FieldPath, message: &str, help: &str) {
        self.flag(path, invalid(message, help));
    }

    fn names(&mut self, spec: &Spec) {
        let names = [
            ("defaultNamespace", &spec.default_namespace),
            ("clusterDomain", &spec.cluster_domain),
            ("systemNamespace", &spec.system_namespace),
        ];
        for (key, text) in names {
            if let Some(text) = text
                && let Err(help) = settings::name(text)
            {
                let path = FieldPath::of(&["spec", key]);
                self.flag(&path, settings::refusal(key, text, help));
            }
        }
    }

    /// True if just one of two keys of `what` is given, as it must be.
    fn one_of(&mut self, path: &FieldPath, what: &str, keys: [(&str, bool); 2]) -> bool {
        let (which, help) = match keys {
            [(a, true), (b, true)] => (format!("both `{a}` and `{b}`"), "remove one"),
            [(a, false), (b, false)] => (format!("neither `{a}` nor `{b}`"), "add one"),
            _ => return true,
        };
        self.report(path, &format!("{what} has {which}"), help);
        false
    }

    fn rule(&mut self, rule: &RuleSpec, path: &FieldPath) {
        if rule.matcher.kind.is_none() {
            let help = "add the kind of the refs that this rule decides";
            self.report(&path.key("match"), "`kind` is missing", help);
        }
        self.matcher(&rule.matcher, &path.key("match"));
        let keys = [
            ("url", rule.url.is_some()),
            ("action", rule.action.is_some()),
        ];
        if self.one_of(path, "a rule", keys)
            && rule.action == Some(ActionSpec::Keep)
            && (rule.audience.is_some() || rule.ca_certs.is_some())
        {
            let message = "`action: keep` writes no `audience` or `CACerts`";
            self.report(path, message, "remove them, or use `action: address`");
        }
        for (name, selector) in &rule.siblings {
            let at = path.key("siblings").named(name);
            let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
            if VARIABLES.contains(&name.as_str()) {
                let message = format!("`{name}` is already a variable of every template");
                self.report(&at, &message, "give the sibling another name");
            } else if !is_word {
                let message = format!("`{}` cannot name a variable", clip(name));
                self.report(&at, &message, "use letters, digits and `_`");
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
        let in_ref = Reference::read(&entry.reference()).err();
        let in_uri = entry.uri.as_deref().map(webhook::check_relative_uri);
        let mut is_usable = true;
        for (key, mistake) in [("ref", in_ref), ("uri", in_uri.and_then(Result::err))] {
            if let Some(mistake) = mistake {
                self.flag(&path.key(key), mistake.with_code(Code::InvalidMapping));
                is_usable = false;
            }
        }
        let keys = [("env", entry.env.is_some()), ("path", entry.path.is_some())];
        if !self.one_of(path, "an entry", keys) {
            return None;
        }
        let place = match &entry.path {
            Some(text) => FieldPlace::Path(self.query(text, &path.key("path"), parse_field)?),
            None => FieldPlace::Variable(entry.env.clone()?),
        };
        is_usable.then_some(place)
    }

    fn matcher(&mut self, it: &Matcher, path: &FieldPath) {
        self.group(it.group.as_deref(), it.api_version.as_deref(), path);
    }

    fn selector(&mut self, it: &Selector, path: &FieldPath) {
        self.group(it.group.as_deref(), it.api_version.as_deref(), path);
        if it.name.is_none() && it.labels.is_empty() {
            let message = "this selects by neither `name` nor `labels`";
            self.report(path, message, "add one");
        }
    }

    fn group(&mut self, group: Option<&str>, api_version: Option<&str>, path: &FieldPath) {
        let is_version = |text: &str| {
            let number = text.strip_prefix('v');
            number.is_some_and(|it| it.starts_with(char::is_numeric))
        };
        match (group, api_version) {
            (Some("core" | "v1"), _) => {
                let help = "write `group: \"\"`";
                self.report(&path.key("group"), "the core group has no name", help);
            }
            (Some(group), _) if group.contains('/') => {
                let help = format!("write `group: {}`", group_of(group));
                self.report(&path.key("group"), "a group has no version", &help);
            }
            (Some(group), Some(api_version)) if group != group_of(api_version) => {
                let message = "`group` and `apiVersion` disagree";
                self.report(path, message, "keep one of them");
            }
            (_, Some(text)) if !text.contains('/') && !is_version(text) => {
                let help = format!("add one, or write `group: {}`", clip(text));
                self.report(&path.key("apiVersion"), "this has no version", &help);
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
            self.report(path, &format!("unknown code `{}`", clip(name)), &advice);
        }
    }

    fn queries(&mut self, texts: &[String], path: &FieldPath, parse: Parser) -> Vec<Query> {
        let texts = texts.iter().enumerate();
        texts
            .filter_map(|(index, text)| self.query(text, &path.index(index), parse))
            .collect()
    }

    fn query(&mut self, text: &str, path: &FieldPath, parse: Parser) -> Option<Query> {
        let message = || format!("`{}` is not a usable JSONPath", clip(text));
        parse(text)
            .map_err(|why| self.report(path, &message(), &why))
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
    let keys = query.0.iter().map_while(|step| match step {
        Step::Key(key) => Some(key.as_str()),
        _ => None,
    });
    match keys.collect::<Vec<_>>()[..] {
        ["apiVersion" | "kind"] | ["metadata", "name" | "namespace"] => {
            Err("it is part of the object's identity".to_owned())
        }
        ["metadata", "annotations", key] if key == MUTATIONS || key.contains("fn.kpt.dev/") => {
            Err("resolve-sinks keeps its own notes there".to_owned())
        }
        _ => Ok(query),
    }
}
