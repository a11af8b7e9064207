//! A ResourceList or a plain stream of manifests, as the function takes it.

use std::sync::Arc;

use super::coverage;
use super::judge::{Judge, Judged};
use super::part::{Part, Unit};
use super::pass::{Extent, Standing};
use super::run::Run;
use super::survey::Survey;
use super::value::UnitKind;
use crate::check::{Deployment, Runner};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Location};
use crate::host::annotations::whereabouts;
use crate::host::kpt::{self, kptfile::KPTFILE};
use crate::host::package;
use crate::mapping::Layer;
use crate::object::{File, Object, Source, Trust};
use crate::wording::clip;
use crate::yaml::{Node, NodeBudget};

const LIST_VERSIONS: &[&str] = &[
    "config.kubernetes.io/v1",
    "config.kubernetes.io/v1beta1",
    "config.kubernetes.io/v1alpha1",
];

struct Stream(Arc<Source>);

pub(crate) fn unit(source: &Arc<Source>) -> Unit {
    Unit::new(UnitKind::Files, &source.name, Stream(Arc::clone(source)))
}

impl Part for Stream {
    /// A deployer in a stream has no repository to name.
    fn mentions(&self, _: &Survey<'_>, _: &dyn Fn(&str) -> bool) -> bool {
        false
    }

    fn objects<'a>(&'a self, _: &Run<'_>, _: &'a Survey<'_>) -> Vec<Object<'a>> {
        Object::all_of(&[&self.0])
    }

    fn judge<'a>(&'a self, judge: Judge<'a>) -> Judged<'a> {
        // kustomize strips comments, and may have dropped local-config objects. kpt does neither.
        let mut package = package::flat(vec![&self.0], Trust::NONE);
        if package.objects.iter().any(|it| it.kind == KPTFILE) {
            package.trust = Trust::ALL;
        }
        kpt::packages::assign_items(&mut package.objects);
        let config = function_config(&self.0).map(Layer::Object);
        let deployment = Deployment::by(judge.runner(|| Runner::HostOnDisk));
        let mut splices = Vec::new();
        let plan = judge
            .plan(judge.job(package, config, deployment))
            .map(|mut plan| {
                if plan.has_urls() {
                    plan.diagnostics
                        .extend(kpt::order::check(plan.context.facts, plan.context.wiring));
                }
                splices.extend(plan.splices.drain(..).flatten());
                plan
            });
        let mut judged = judge.single(plan, Extent::default(), Standing::Deployed);
        judged.splices = splices;
        judged.note(coverage::non_objects::warnings(&self.0));
        judged
    }
}

/// Refuses input for which an answer could be taken to mean "delete everything".
pub(crate) fn read(input: File, budget: &NodeBudget) -> Result<Source, Diagnostics> {
    let source = Source::parse_within(input, budget).map_err(|unparsed| unparsed.diagnostics)?;
    let checked = match source.resource_list() {
        Some(list) => check_list(list),
        None => check_stream(&source),
    };
    checked.map_err(|diagnostic| diagnostic.at(Location::file(&source.name)))?;
    Ok(source)
}

fn check_list(list: Node<'_>) -> Result<(), Diagnostic> {
    let version = list.get_str("apiVersion").unwrap_or_default();
    if !LIST_VERSIONS.contains(&version) {
        let message = format!(
            "the ResourceList has the unknown apiVersion `{}`",
            clip(version)
        );
        return Err(Diagnostic::new(
            Code::InvalidInput,
            message,
            "use `config.kubernetes.io/v1`",
        ));
    }
    if list
        .get("items")
        .is_some_and(|items| !items.is_list() && !items.is_null())
    {
        let message = "the ResourceList's `items` is not a list";
        return Err(Diagnostic::new(
            Code::InvalidInput,
            message,
            "start each item with `- `",
        ));
    }
    Ok(())
}

fn check_stream(source: &Source) -> Result<(), Diagnostic> {
    let is_list = |document: Node<'_>| document.get("items").is_some_and(Node::is_list);
    if source.has_objects() || source.tree.documents().any(is_list) {
        return Ok(());
    }
    let (message, help) = if source.tree.documents().all(Node::is_null) {
        (
            "the input is empty",
            "pipe in a ResourceList or manifests, or see `resolve-sinks --help`",
        )
    } else {
        (
            "the input holds no Kubernetes objects",
            "give each an `apiVersion` and a `kind`",
        )
    };
    Err(Diagnostic::new(Code::InvalidInput, message, help))
}

fn function_config(source: &Source) -> Option<Object<'_>> {
    let list = source.resource_list()?;
    let config = list.get("functionConfig")?;
    if config.is_null() || (config.is_map() && config.entries().is_empty()) {
        return None;
    }
    let mut object = Object::embedded(source, config, list);
    object.origin.whereabouts = whereabouts(&object);
    Some(object)
}
