//! The function: a ResourceList or a plain stream in, the same out.

use serde_json::{Value as Json, json};

use crate::diagnostic::{self, Code, Diagnostic, Finding, Location};
use crate::host::options::{Options, Parsed};
use crate::mapping::Layer;
use crate::object::{File, KPTFILE, Object, Packages, Source};
use crate::path::FieldPath;
use crate::plan::{self, Job, Plan, Trust};
use crate::record::observed::Observed;
use crate::wording::clip;
use crate::yaml::{self, Edit, Node};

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
}

/// Resolves a ResourceList, or a plain stream of manifests.
///
/// With any error, a ResourceList comes back with its items unchanged, and a stream gives no output.
pub fn run_function(input: File, options: Options) -> FunctionOutput {
    let source = match read_input(input) {
        Ok(source) => source,
        Err(problems) => return output(Vec::new(), diagnostic::sort(problems)),
    };
    let mut plan = match Parsed::new(options) {
        Ok(options) => plan_input(&source, &options, false),
        Err(problems) => Plan {
            problems,
            ..Plan::default()
        },
    };
    let failed = plan.has_errors();
    let mut splices = plan.splices.pop().filter(|_| !failed).unwrap_or_default();
    let mut findings = diagnostic::sort(plan.problems);
    match source.resource_list() {
        Some(list) => splices.extend(
            results_edit(list, &findings)
                .map(|edit| yaml::unchecked_splices(list, &[edit]))
                .unwrap_or_default(),
        ),
        None if failed => return output(Vec::new(), findings),
        None => {}
    }
    let text = source
        .spliced(&mut splices)
        .map_err(|problem| findings.insert(0, *problem.0));
    output(
        text.map(|text| source.encoding.encode(text))
            .unwrap_or_default(),
        findings,
    )
}

fn output(stdout: Vec<u8>, findings: Vec<Finding>) -> FunctionOutput {
    FunctionOutput {
        stdout,
        exit_code: diagnostic::exit_code(&findings),
        findings,
    }
}

/// Refuses input for which an answer could be taken to mean "delete everything".
pub(crate) fn read_input(input: File) -> Result<Source, Vec<Diagnostic>> {
    let source = Source::parse(input).map_err(|unparsed| unparsed.problems)?;
    let is_list = |document: Node<'_>| document.get("items").is_some_and(Node::is_list);
    let (message, help) = match source.resource_list() {
        Some(list) => match list.get_str("apiVersion").unwrap_or_default() {
            version if !LIST_VERSIONS.contains(&version) => (
                format!(
                    "the ResourceList has the unknown apiVersion `{}`",
                    clip(version)
                ),
                "use `config.kubernetes.io/v1`",
            ),
            _ if list
                .get("items")
                .is_some_and(|items| !items.is_list() && !items.is_null()) =>
            {
                (
                    "the ResourceList's `items` is not a list".to_owned(),
                    "start each item with `- `",
                )
            }
            _ => return Ok(source),
        },
        None if source.has_objects() || source.tree.documents().any(is_list) => return Ok(source),
        None if source.tree.documents().all(Node::is_null) => (
            "the input is empty".to_owned(),
            "pipe in a ResourceList or manifests, or see `resolve-sinks --help`",
        ),
        None => (
            "the input holds no Kubernetes objects".to_owned(),
            "give each an `apiVersion` and a `kind`",
        ),
    };
    Err(vec![
        Diagnostic::new(Code::InvalidInput, message, help).at(Some(Location::file(&source.name))),
    ])
}

pub(crate) fn plan_input(source: &Source, options: &Parsed, explains: bool) -> Plan {
    let sources = [source];
    let objects = Object::all_of(&sources);
    let observed_objects = options.observed_objects();
    plan::plan(&Job {
        sources: &sources,
        objects: &objects,
        packages: &Packages::from_host(&objects),
        layers: &options.layers(source.function_config().map(Layer::Object)),
        observed: observed_objects.as_deref().map(Observed::new).as_ref(),
        // kustomize strips comments, and may have dropped local-config objects. kpt does neither.
        trust: Trust::all(objects.iter().any(|object| object.kind == KPTFILE)),
        strict: options.strict,
        explains,
    })
}

/// Replaces the list's `results`, so that feeding the output back in changes nothing.
fn results_edit(list: Node<'_>, findings: &[Finding]) -> Option<Edit> {
    let results: Json = findings.iter().map(result).collect();
    let has_results = list
        .get("results")
        .is_some_and(|old| old.items().next().is_some());
    (!findings.is_empty() || has_results).then(|| Edit::set(FieldPath::of(&["results"]), results))
}

fn result(finding: &Finding) -> Json {
    let mut result = json!({"message": format!("{}; {}", finding.message, finding.help), "severity": finding.severity.as_str()});
    if let Some(object) = &finding.object {
        result["resourceRef"] =
            json!({"apiVersion": object.api_version, "kind": object.kind, "name": object.name});
        if let Some(namespace) = &object.namespace {
            result["resourceRef"]["namespace"] = json!(namespace);
        }
    }
    if let Some(field) = &finding.field {
        result["field"] = json!({"path": field});
    }
    if let Some(location) = &finding.location {
        result["file"] = json!({"path": location.file});
        if let Some(index) = location.document {
            result["file"]["index"] = json!(index);
        }
    }
    result["tags"] = json!({"code": finding.code.as_str()});
    result
}
