//! The rules of the mapping, with every template compiled.

mod compile;
mod filters;
mod located;
mod rule;

use compile::Compiler;
pub(crate) use located::Located;
pub(crate) use rule::{Action, Choice, Rule, SelectorText};

use crate::diagnostic::Diagnostics;
use crate::knative::cluster::Cluster;
use crate::knative::domains::Domains;
use crate::mapping::{Mapping, Matcher};
use crate::object::{GroupKind, Index};
use crate::path::FieldPath;
use crate::template::{Engine, Template};

pub(crate) struct RuleSet<'a> {
    pub(crate) engine: Engine<'a>,
    /// In the order in which they are tried.
    pub(crate) list: Vec<(&'a Matcher, Rule<'a>)>,
    /// What `unmapped: address` does.
    pub(crate) fallback: Rule<'a>,
    pub(crate) values_from: Vec<Choice<'a>>,
    pub(crate) ready_when: Vec<(GroupKind<'a>, Located<'a, Template<'a>>)>,
}

impl<'a> RuleSet<'a> {
    pub(crate) fn compile(
        mapping: &'a Mapping<'a>,
        cluster: &Cluster<'_>,
        index: &Index<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut engine = Engine::new(filters::knative_filters(Domains::new(cluster, index)));
        let macros = mapping
            .spec
            .macros
            .as_deref()
            .map_or(Ok(()), |source| engine.define(source));
        let macros = diagnostics.ok(Located::new(
            macros,
            mapping.field(FieldPath::of(&["spec", "macros"])),
        ));
        let mut compiler = Compiler {
            engine: &engine,
            mapping,
            has_macros: macros.is_some(),
            diagnostics,
        };
        Self {
            list: compiler.rules(),
            values_from: compiler.values_from(),
            ready_when: compiler.ready_when(),
            fallback: Rule::bare("unmapped: address", Action::Address),
            engine,
        }
    }
}
