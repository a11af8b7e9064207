//! The rules of the mapping, with every template compiled.

pub(crate) mod catalogue;
mod compile;
mod located;
mod rule;

use catalogue::UnsettledSelectors;
use compile::Compiler;
pub(crate) use located::Located;
pub(crate) use rule::{Action, Choice, Rule, SelectorText};

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::knative::cluster::Cluster;
use crate::knative::domains::Domains;
use crate::mapping::{Feature, Mapping, Matcher, Shortlist, Unmapped};
use crate::object::{GroupKind, Index};
use crate::parallel::Memo;
use crate::path::FieldPath;
use crate::template::{Engine, Template};

pub(crate) struct RuleSet<'a> {
    pub(crate) engine: Engine<'a>,
    /// In the order in which they are tried.
    pub(crate) list: Vec<(&'a Matcher, Rule<'a>)>,
    pub(crate) shortlist: Shortlist,
    /// For a target whose labels are not known, which any rule by labels may match.
    pub(crate) shortlist_without_labels: Shortlist,
    /// The number of the rule that decides a ref with several possible targets.
    pub(crate) for_several_targets: Memo<String, Result<Option<usize>, Diagnostic>>,
    /// For `unmapped: address`, `unmapped: auto`, and an entry of `fields` that no rule matches.
    pub(crate) fallback: Rule<'a>,
    pub(crate) unsettled_selectors: UnsettledSelectors,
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
        let mut engine = Engine::new();
        engine.add_external_url(Domains::new(cluster, index));
        let source = mapping.spec.macros.as_deref().unwrap_or_default();
        let field = mapping.field(FieldPath::of(&["spec", "macros"]));
        let macros = diagnostics.ok(Located::new(engine.define(source), field));
        let mut compiler = Compiler {
            engine: &engine,
            mapping,
            has_macros: macros.is_some(),
            diagnostics,
        };
        let fallback_name = match mapping.unmapped() {
            Unmapped::Auto => "unmapped: auto",
            Unmapped::Address => "unmapped: address",
            Unmapped::Keep | Unmapped::Error => "none, so the target's address",
        };
        let list = compiler.rules();
        let required = list
            .iter()
            .map(|(matcher, _)| Feature::required_by(matcher));
        let without_labels = required.clone().map(|mut features| {
            features.retain(|feature| !matches!(feature, Feature::Label(..)));
            features
        });
        Self {
            shortlist: Shortlist::new(required),
            shortlist_without_labels: Shortlist::new(without_labels),
            for_several_targets: Memo::default(),
            list,
            values_from: compiler.values_from(),
            ready_when: compiler.ready_when(),
            fallback: Rule::bare(fallback_name, Action::Address),
            unsettled_selectors: UnsettledSelectors::default(),
            engine,
        }
    }

    /// True if the user wrote no rule for the ref that `rule` decides.
    pub(crate) fn is_fallback(&self, rule: &Rule<'_>) -> bool {
        rule.name == self.fallback.name
    }
}
