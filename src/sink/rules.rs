//! The mapping with every template compiled, each knowing where it was written.

use super::filters::knative_filters;
use crate::diagnostic::{Diagnostic, Location};
use crate::knative::domains::Domains;
use crate::mapping::{Action, Mapping, Matcher, Selector, VARIABLES};
use crate::object::{GroupKind, Object};
use crate::path::{FieldPath, Segment};
use crate::template::{CompileError, Engine, GoTemplate, Spot, Template};

/// A template with its place in the mapping.
pub(super) struct Located<'a, T> {
    pub(super) template: T,
    origin: Option<(Object<'a>, FieldPath)>,
}

pub(super) enum Text<'a> {
    Fixed(&'a str),
    Templated(Box<Located<'a, Template<'a>>>),
}

pub(super) struct Choice<'a> {
    pub(super) selector: &'a Selector,
    pub(super) path: FieldPath,
    pub(super) name: Option<Text<'a>>,
    pub(super) namespace: Option<Text<'a>>,
    pub(super) labels: Vec<(&'a str, Text<'a>)>,
}

impl Choice<'_> {
    pub(super) fn is_fixed(&self) -> bool {
        let labels = self.labels.iter().map(|(_, text)| text);
        self.name
            .iter()
            .chain(&self.namespace)
            .chain(labels)
            .all(|text| matches!(text, Text::Fixed(_)))
    }
}

pub(super) enum Does<'a> {
    Url(Located<'a, Template<'a>>),
    KnativeUrl(Located<'a, GoTemplate>),
    Keep,
    Address,
    /// One of its templates does not compile, which has been reported.
    Nothing,
}

pub(super) struct Rule<'a> {
    /// Such as `spec.rules[0]`.
    pub(super) name: String,
    pub(super) matcher: Option<&'a Matcher>,
    pub(super) does: Does<'a>,
    pub(super) external: bool,
    pub(super) siblings: Vec<(&'a str, Choice<'a>)>,
    pub(super) audience: Option<Located<'a, Template<'a>>>,
    pub(super) ca_certs: Option<Located<'a, Template<'a>>>,
}

impl<'a> Rule<'a> {
    fn bare(name: String, matcher: Option<&'a Matcher>, does: Does<'a>) -> Self {
        Self {
            name,
            matcher,
            does,
            external: false,
            siblings: Vec::new(),
            audience: None,
            ca_certs: None,
        }
    }
}

pub(crate) struct Rules<'a> {
    pub(super) engine: Engine<'a>,
    pub(super) list: Vec<Rule<'a>>,
    /// What `unmapped: address` does.
    pub(super) fallback: Rule<'a>,
    pub(super) values_from: Vec<Choice<'a>>,
    pub(super) ready_when: Vec<(GroupKind<'a>, Located<'a, Template<'a>>)>,
}

struct Compiler<'a, 'c> {
    engine: &'c Engine<'a>,
    origin: Option<Object<'a>>,
    problems: &'c mut Vec<Diagnostic>,
}

impl<'a> Rules<'a> {
    pub(crate) fn compile(
        mapping: &'a Mapping<'a>,
        domains: Domains,
        problems: &mut Vec<Diagnostic>,
    ) -> Self {
        let (spec, root) = (&mapping.spec, FieldPath::of(&["spec"]));
        let mut engine = Engine::new(knative_filters(domains));
        let macros = spec
            .macros
            .as_deref()
            .map_or(Ok(()), |source| engine.define(source));
        let mut compiler = Compiler {
            engine: &engine,
            origin: mapping.origin,
            problems,
        };
        let has_macros = compiler
            .place(
                macros,
                mapping.origin.map(|object| (object, root.key("macros"))),
            )
            .is_some();

        // With broken macros, each call of one would be reported as an unknown variable.
        let rules = spec.rules.iter().enumerate().map(|(number, rule)| {
            let path = root.key("rules").index(number);
            let compiled = has_macros.then(|| compiler.rule(rule, &path)).flatten();
            compiled
                .unwrap_or_else(|| Rule::bare(path.dotted(), Some(&rule.matcher), Does::Nothing))
        });
        let mut list: Vec<Rule<'a>> = rules.collect();
        for rule in &mapping.knative_rules {
            let does = compiler
                .place(GoTemplate::compile(rule.template), rule.origin.clone())
                .map_or(Does::Nothing, Does::KnativeUrl);
            list.push(Rule::bare(rule.key.to_owned(), Some(&rule.matcher), does));
        }
        let before_values: Vec<&str> = VARIABLES
            .iter()
            .copied()
            .filter(|name| *name != "values")
            .collect();
        let values_from = spec.values_from.iter().enumerate();
        let values_from = values_from
            .filter_map(|(number, entry)| {
                compiler.choice(entry, root.key("valuesFrom").index(number), &before_values)
            })
            .collect();
        let ready_when = spec.kinds.iter().enumerate().filter_map(|(number, facts)| {
            let compiled = compiler
                .engine
                .compile_condition(facts.ready_when.as_deref()?, &["object"]);
            Some((
                facts.kind(),
                compiler.in_mapping(compiled, root.key("kinds").index(number).key("readyWhen"))?,
            ))
        });
        let ready_when = ready_when.collect();
        Self {
            engine,
            list,
            fallback: Rule::bare("unmapped: address".to_owned(), None, Does::Address),
            values_from,
            ready_when,
        }
    }
}

impl<'a> Compiler<'a, '_> {
    fn place<T>(
        &mut self,
        compiled: Result<T, CompileError>,
        origin: Option<(Object<'a>, FieldPath)>,
    ) -> Option<Located<'a, T>> {
        match (compiled, origin) {
            (Ok(template), origin) => return Some(Located { template, origin }),
            (Err(error), Some((object, path))) => {
                let (path, span) = spot_in(&object, &path, error.spot);
                self.problems
                    .push(object.flag_at(&path, span, error.problem));
            }
            (Err(error), None) => self.problems.push(error.problem),
        }
        None
    }

    fn in_mapping<T>(
        &mut self,
        compiled: Result<T, CompileError>,
        path: FieldPath,
    ) -> Option<Located<'a, T>> {
        self.place(compiled, self.origin.map(|object| (object, path)))
    }

    fn template(
        &mut self,
        source: &'a str,
        path: FieldPath,
        variables: &[&str],
    ) -> Option<Located<'a, Template<'a>>> {
        self.in_mapping(self.engine.compile(source, variables), path)
    }

    /// Compiles all of the rule's templates, so that each mistake is reported.
    fn rule(&mut self, rule: &'a crate::mapping::Rule, path: &FieldPath) -> Option<Rule<'a>> {
        let reported = self.problems.len();
        let variables: Vec<&str> = VARIABLES
            .iter()
            .copied()
            .chain(rule.siblings.keys().map(String::as_str))
            .collect();
        let mut template = |source: &'a Option<String>, key| {
            self.template(source.as_deref()?, path.key(key), &variables)
        };
        let (url, audience, ca_certs) = (
            template(&rule.url, "url"),
            template(&rule.audience, "audience"),
            template(&rule.ca_certs, "CACerts"),
        );
        let siblings = rule.siblings.iter().filter_map(|(name, selector)| {
            Some((
                name.as_str(),
                self.choice(
                    selector,
                    path.key("siblings").child(Segment::key(name)),
                    &variables,
                )?,
            ))
        });
        let siblings = siblings.collect();
        let does = match rule.action {
            Some(Action::Keep) => Does::Keep,
            Some(Action::Address) => Does::Address,
            None => Does::Url(url?),
        };
        let rule = Rule {
            name: path.dotted(),
            matcher: Some(&rule.matcher),
            does,
            external: rule.external,
            siblings,
            audience,
            ca_certs,
        };
        (self.problems.len() == reported).then_some(rule)
    }

    fn choice(
        &mut self,
        selector: &'a Selector,
        path: FieldPath,
        variables: &[&str],
    ) -> Option<Choice<'a>> {
        let reported = self.problems.len();
        let mut text = |source: &'a str, path| match source.contains('{') {
            true => self
                .template(source, path, variables)
                .map(Box::new)
                .map(Text::Templated),
            false => Some(Text::Fixed(source)),
        };
        let name = selector
            .name
            .as_deref()
            .and_then(|source| text(source, path.key("name")));
        let namespace = selector
            .namespace
            .as_deref()
            .and_then(|source| text(source, path.key("namespace")));
        let label = |(key, source): (&'a String, &'a String)| {
            Some((
                key.as_str(),
                text(source, path.key("labels").child(Segment::key(key)))?,
            ))
        };
        let labels = selector.labels.iter().filter_map(label).collect();
        (self.problems.len() == reported).then_some(Choice {
            selector,
            path,
            name,
            namespace,
            labels,
        })
    }
}

impl<T> Located<'_, T> {
    /// Says where in the mapping a render failed.
    pub(super) fn blame(&self, mut problem: Diagnostic, spot: Spot) -> Diagnostic {
        if let Some((object, path)) = self.origin.as_ref().filter(|_| problem.template.is_none()) {
            let (path, span) = spot_in(object, path, spot);
            problem.message = format!(
                "{} (in `{}` of the mapping)",
                problem.message,
                path.dotted()
            );
            problem.template = Some(
                object
                    .locate(span)
                    .unwrap_or_else(|| Location::file("functionConfig")),
            );
        }
        problem
    }
}

/// The field and the bytes of the file that hold `spot` of the template at `path`.
fn spot_in(
    object: &Object<'_>,
    path: &FieldPath,
    spot: Spot,
) -> (FieldPath, std::ops::Range<usize>) {
    let path = if spot.in_macros {
        FieldPath::of(&["spec", "macros"])
    } else {
        path.clone()
    };
    let span = object
        .node
        .at(&path)
        .and_then(|node| node.span_of_offset(spot.offset));
    let span = span.unwrap_or_else(|| object.node.pointer(&path));
    (path, span)
}
