//! The function: a ResourceList or a plain stream in, the same out.

use super::annotations::whereabouts;
use super::options::{Options, ParsedOptions};
use super::{kpt, local_config, package, results};
use crate::diagnostic::{self, Code, Diagnostic, Diagnostics, Finding, Location, ObjectRef};
use crate::mapping::Layer;
use crate::object::{File, Object, Source, Trust};
use crate::pipeline::{self, Goal, Job, Outcome};
use crate::wording::clip;
use crate::yaml::{Node, NodeBudget};

const LIST_VERSIONS: &[&str] = &[
    "config.kubernetes.io/v1",
    "config.kubernetes.io/v1beta1",
    "config.kubernetes.io/v1alpha1",
];

/// What [`run_function`] gives.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct FunctionOutput {
    /// What to write to stdout. It is never empty when `exit_code` is 0.
    pub stdout: Vec<u8>,
    /// Errors first.
    pub findings: Vec<Finding>,
    /// 0 with no errors, 1 with errors, 2 if the input could not be read.
    pub exit_code: u8,
    /// The `local-config` objects that a plain stream has lost.
    pub dropped: Vec<ObjectRef>,
    /// True if the host shows the findings that are in `stdout`, so that printing them would repeat them.
    pub host_shows_findings: bool,
}

/// Resolves a ResourceList, or a plain stream of manifests.
///
/// With any error, a ResourceList comes back with its items unchanged, and a stream gives no output.
pub fn run_function(input: File, options: Options) -> FunctionOutput {
    let source = match read_input(input, &NodeBudget::default()) {
        Ok(source) => source,
        Err(diagnostics) => {
            return output(Vec::new(), diagnostic::sort(diagnostics.into_findings()));
        }
    };
    let outcome = match ParsedOptions::new(options) {
        Ok(options) => run(&source, &options, Goal::Render),
        Err(diagnostics) => Outcome::from(diagnostics),
    };
    let has_failed = outcome.has_errors();
    let mut findings = diagnostic::sort(outcome.findings);
    let mut splices = Vec::new();
    if !has_failed {
        splices.extend(outcome.splices.into_iter().flatten());
    }
    match source.resource_list() {
        Some(list) => splices.extend(results::splices(list, &findings)),
        None if has_failed => return output(Vec::new(), findings),
        None => {}
    }
    let result = source
        .spliced(&mut splices)
        .and_then(|text| match source.is_resource_list {
            true => Ok((text, Vec::new())),
            false => local_config::dropped(&source, text),
        });
    match result {
        Ok((text, dropped)) => FunctionOutput {
            dropped,
            host_shows_findings: source.resource_list().is_some_and(results::are_shown),
            ..output(source.encoding.encode(text), findings)
        },
        Err(error) => {
            findings.insert(0, error.into());
            output(Vec::new(), findings)
        }
    }
}

fn output(stdout: Vec<u8>, findings: Vec<Finding>) -> FunctionOutput {
    FunctionOutput {
        stdout,
        exit_code: diagnostic::exit_code(&findings),
        findings,
        dropped: Vec::new(),
        host_shows_findings: false,
    }
}

/// Refuses input for which an answer could be taken to mean "delete everything".
pub(super) fn read_input(input: File, budget: &NodeBudget) -> Result<Source, Diagnostics> {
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

pub(super) fn run(source: &Source, options: &ParsedOptions, goal: Goal) -> Outcome {
    let sources = [source];
    // kustomize strips comments, and may have dropped local-config objects. kpt does neither.
    let mut package = package::flat(&sources, Trust::NONE);
    if package
        .objects
        .iter()
        .any(|object| object.kind == kpt::kptfile::KPTFILE)
    {
        package.trust = Trust::ALL;
    }
    kpt::packages::assign_items(&mut package.objects);
    let observed = options.observed();
    let job = Job {
        package: &package,
        layers: &options.layers(function_config(source).map(Layer::Object)),
        observed: observed.as_ref(),
        goal,
        strict: options.strict,
        is_final: options.is_final,
    };
    let mut from_host = kpt::order::check(&package);
    from_host.extend(source.unread_objects());
    pipeline::run(&job, from_host)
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
