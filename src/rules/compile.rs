//! Compiles every template of the mapping, used or not, so that each mistake is reported.

use super::located::Located;
use super::rule::{Action, Choice, Rule, SelectorText};
use crate::diagnostic::Diagnostics;
use crate::mapping::{ActionSpec, Mapping, Matcher, RuleSpec, Selector, VARIABLES};
use crate::object::GroupKind;
use crate::path::{FieldPath, Segment};
use crate::template::{Engine, GoTemplate, Template};

pub(super) struct Compiler<'a, 'c> {
    pub(super) engine: &'c Engine<'a>,
    pub(super) mapping: &'a Mapping<'a>,
    /// False if they do not compile. Each call of one would then be an unknown variable.
    pub(super) has_macros: bool,
    pub(super) diagnostics: &'c mut Diagnostics,
}

impl<'a> Compiler<'a, '_> {
    pub(super) fn rules(&mut self) -> Vec<(&'a Matcher, Rule<'a>)> {
        let mut rules = Vec::new();
        for (number, spec) in self.mapping.spec.rules.iter().enumerate() {
            let path = FieldPath::of(&["spec", "rules"]).index(number);
            let rule = self
                .rule(spec, &path)
                .unwrap_or_else(|| Rule::bare(path.dotted(), Action::Broken));
            rules.push((&spec.matcher, rule));
        }
        for rule in &self.mapping.knative_rules {
            let compiled = Located::new(GoTemplate::compile(rule.template), rule.field.clone());
            let action = self
                .diagnostics
                .ok(compiled)
                .map_or(Action::Broken, Action::KnativeUrl);
            rules.push((&rule.matcher, Rule::bare(rule.key, action)));
        }
        rules
    }

    pub(super) fn values_from(&mut self) -> Vec<Choice<'a>> {
        let variables: Vec<&str> = VARIABLES
            .iter()
            .copied()
            .filter(|name| *name != "values")
            .collect();
        let mut choices = Vec::new();
        for (number, selector) in self.mapping.spec.values_from.iter().enumerate() {
            choices.extend(self.choice(
                selector,
                FieldPath::of(&["spec", "valuesFrom"]).index(number),
                &variables,
            ));
        }
        choices
    }

    pub(super) fn ready_when(&mut self) -> Vec<(GroupKind<'a>, Located<'a, Template<'a>>)> {
        let mut conditions = Vec::new();
        for (number, facts) in self.mapping.spec.kinds.iter().enumerate() {
            let Some(source) = &facts.ready_when else {
                continue;
            };
            let field = self.mapping.field(
                FieldPath::of(&["spec", "kinds"])
                    .index(number)
                    .key("readyWhen"),
            );
            let compiled = Located::new(self.engine.compile_condition(source, &["object"]), field);
            if let Some(condition) = self.diagnostics.ok(compiled) {
                conditions.push((facts.kind(), condition));
            }
        }
        conditions
    }

    fn template(
        &mut self,
        source: &'a str,
        path: FieldPath,
        variables: &[&str],
    ) -> Option<Located<'a, Template<'a>>> {
        self.diagnostics.ok(Located::new(
            self.engine.compile(source, variables),
            self.mapping.field(path),
        ))
    }

    fn rule(&mut self, spec: &'a RuleSpec, path: &FieldPath) -> Option<Rule<'a>> {
        if !self.has_macros {
            return None;
        }
        let reported = self.diagnostics.len();
        let variables: Vec<&str> = VARIABLES
            .iter()
            .copied()
            .chain(spec.siblings.keys().map(String::as_str))
            .collect();
        let mut template = |source: &'a Option<String>, key| {
            self.template(source.as_deref()?, path.key(key), &variables)
        };
        let url = template(&spec.url, "url");
        let audience = template(&spec.audience, "audience");
        let ca_certs = template(&spec.ca_certs, "CACerts");
        let mut siblings = Vec::new();
        for (name, selector) in &spec.siblings {
            if let Some(choice) = self.choice(
                selector,
                path.key("siblings").child(Segment::key(name)),
                &variables,
            ) {
                siblings.push((name.as_str(), choice));
            }
        }
        if self.diagnostics.len() > reported {
            return None;
        }
        let action = match spec.action {
            Some(ActionSpec::Keep) => Action::Keep,
            Some(ActionSpec::Address) => Action::Address,
            None => Action::Url(url?),
        };
        Some(Rule {
            name: path.dotted(),
            action,
            external: spec.external,
            siblings,
            audience,
            ca_certs,
        })
    }

    fn choice(
        &mut self,
        selector: &'a Selector,
        path: FieldPath,
        variables: &[&str],
    ) -> Option<Choice<'a>> {
        let reported = self.diagnostics.len();
        let mut text = |source: &'a str, path| {
            if !source.contains('{') {
                return Some(SelectorText::Fixed(source));
            }
            Some(SelectorText::Templated(Box::new(
                self.template(source, path, variables)?,
            )))
        };
        let name = selector
            .name
            .as_deref()
            .and_then(|source| text(source, path.key("name")));
        let namespace = selector
            .namespace
            .as_deref()
            .and_then(|source| text(source, path.key("namespace")));
        let mut labels = Vec::new();
        for (key, source) in &selector.labels {
            if let Some(value) = text(source, path.key("labels").child(Segment::key(key))) {
                labels.push((key.as_str(), value));
            }
        }
        if self.diagnostics.len() > reported {
            return None;
        }
        Some(Choice {
            selector,
            path,
            name,
            namespace,
            labels,
        })
    }
}
