//! The `results` of a ResourceList.

use serde_json::{Value as Json, json};

use crate::diagnostic::Finding;
use crate::limits::MAX_RESULTS;
use crate::path::FieldPath;
use crate::yaml::{self, Edit, Node, Splice};

/// Replaces the list's `results`, so that feeding the output back in changes nothing.
pub(super) fn splices(list: Node<'_>, findings: &[Finding]) -> Vec<Splice> {
    if findings.is_empty() && list.items_in(&["results"]).next().is_none() {
        return Vec::new();
    }
    let (listed, others) = findings.split_at(findings.len().min(MAX_RESULTS));
    let mut results: Vec<Json> = listed.iter().map(result).collect();
    if let Some(worst) = others.first() {
        let message = format!("{} more findings are not listed here", others.len());
        results.push(json!({"message": message, "severity": worst.severity.as_str()}));
    }
    yaml::unchecked_splices(list, &[Edit::set(FieldPath::of(&["results"]), results)])
}

/// True if kpt itself runs us, and so prints the results. kustomize does not note the style of lists,
/// and `kpt fn source` does not number the items.
pub(super) fn are_shown(list: Node<'_>) -> bool {
    let annotations = |item| Node::get_in(item, &["metadata", "annotations"]);
    let mut all = list.items_in(&["items"]).filter_map(annotations);
    all.any(|it| {
        it.get("internal.config.kubernetes.io/seqindent").is_some()
            && it.get("internal.config.kubernetes.io/id").is_some()
    })
}

fn result(finding: &Finding) -> Json {
    let mut result = json!({
        "message": format!("{}; {}", finding.message, finding.help),
        "severity": finding.severity.as_str(),
    });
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
