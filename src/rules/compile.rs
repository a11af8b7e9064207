//! Compiles every template of the mapping, used or not, so that each mistake is reported.

use super::located::Located;
use super::rule::{Action, Choice, Rule, SelectorText};
use crate::diagnostic::Diagnostics;
use crate::mapping::{ActionSpec, Mapping, MappingField, Matcher, RuleSpec, Selector, VARIABLES};
use crate::object::GroupKind;
use crate::path::FieldPath;
use crate::template::{CompileError, Engine, GoTemplate, Template};

pub(super) struct Compiler<'a, 'c> {
    pub(super) engine: &'c Engine<'a>,
    pub(super) mapping: &'a Mapping<'a>,
    /// False if they do not compile. Each call of one would then be an unknown variable.
    pub(super) has_macros: bool,
    pub(super) diagnostics: &'c mut Diagnostics,
}

fn item(list: &'static str, number: usize) -> FieldPath {
    FieldPath::of(&["spec", list]).index(number)
}

impl<'a> Compiler<'a, '_> {
    pub(super) fn rules(&mut self) -> Vec<(&'a Matcher, Rule<'a>)> {
        let mut rules = Vec::new();
        for (number, spec) in self.mapping.spec.rules.iter().enumerate() {
            let path = item("rules", number);
            let broken = || Rule::bare(path.dotted(), Action::Broken);
            rules.push((&spec.matcher, self.rule(spec, &path).unwrap_or_else(broken)));
        }
        for rule in &self.mapping.knative_rules {
            let template = self.located(GoTemplate::compile(rule.template), rule.field.clone());
            let action = template.map_or(Action::Broken, Action::KnativeUrl);
            rules.push((&rule.matcher, Rule::bare(rule.key, action)));
        }
        rules
    }

    pub(super) fn values_from(&mut self) -> Vec<Choice<'a>> {
        let mut variables = VARIABLES.to_vec();
        variables.retain(|name| *name != "values");
        let selectors = self.mapping.spec.values_from.iter().enumerate();
        selectors
            .filter_map(|(number, it)| self.choice(it, item("valuesFrom", number), &variables))
            .collect()
    }

    pub(super) fn ready_when(&mut self) -> Vec<(GroupKind<'a>, Located<'a, Template<'a>>)> {
        let kinds = self.mapping.spec.kinds.iter().enumerate();
        let conditions = kinds.filter_map(|(number, facts)| {
            let source = facts.ready_when.as_ref()?;
            let compiled = self.engine.compile_condition(source, &["object"]);
            let field = self.mapping.field(item("kinds", number).key("readyWhen"));
            Some((facts.kind(), self.located(compiled, field)?))
        });
        conditions.collect()
    }

    /// There is none if it has a mistake, which is reported.
    fn located<T>(
        &mut self,
        compiled: Result<T, CompileError>,
        field: Option<MappingField<'a>>,
    ) -> Option<Located<'a, T>> {
        self.diagnostics.ok(Located::new(compiled, field))
    }

    fn template(
        &mut self,
        source: &'a str,
        path: FieldPath,
        variables: &[&str],
    ) -> Option<Located<'a, Template<'a>>> {
        let compiled = self.engine.compile(source, variables);
        self.located(compiled, self.mapping.field(path))
    }

    fn rule(&mut self, spec: &'a RuleSpec, path: &FieldPath) -> Option<Rule<'a>> {
        if !self.has_macros {
            return None;
        }
        let reported = self.diagnostics.len();
        let mut variables = VARIABLES.to_vec();
        variables.extend(spec.siblings.keys().map(String::as_str));
        let mut template = |source: &'a Option<String>, key| {
            self.template(source.as_deref()?, path.key(key), &variables)
        };
        let url = template(&spec.url, "url");
        let audience = template(&spec.audience, "audience");
        let ca_certs = template(&spec.ca_certs, "CACerts");
        let mut siblings = Vec::new();
        for (name, selector) in &spec.siblings {
            let choice = self.choice(selector, path.key("siblings").named(name), &variables);
            siblings.extend(choice.map(|choice| (name.as_str(), choice)));
        }
        let action = match spec.action {
            Some(ActionSpec::Keep) => Action::Keep,
            Some(ActionSpec::Address) => Action::Address,
            None => Action::Url(url?),
        };
        (self.diagnostics.len() == reported).then(|| Rule {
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
        let mut text = |source: Option<&'a String>, path| {
            let source = source?;
            if !source.contains('{') {
                return Some(SelectorText::Fixed(source));
            }
            let template = self.template(source, path, variables)?;
            Some(SelectorText::Templated(Box::new(template)))
        };
        let name = text(selector.name.as_ref(), path.key("name"));
        let namespace = text(selector.namespace.as_ref(), path.key("namespace"));
        let mut labels = Vec::new();
        for (key, source) in &selector.labels {
            let value = text(Some(source), path.key("labels").named(key));
            labels.extend(value.map(|value| (key.as_str(), value)));
        }
        (self.diagnostics.len() == reported).then_some(Choice {
            selector,
            path,
            name,
            namespace,
            labels,
        })
    }
}
