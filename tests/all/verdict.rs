//! What the tables of cases cannot say of the apply verdict: how often a finding is given, and for which file.

use resolve_sinks::Code;
use serde_json::json;

use crate::support::{Dir, documents, function, has, stdout};

fn dependent(name: &str, on: &str) -> String {
    let annotations =
        json!({"config.kubernetes.io/depends-on": format!("/namespaces/demo/Secret/{on}")});
    let metadata = json!({"name": name, "namespace": "demo", "annotations": annotations});
    format!(
        "---\n{}\n",
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata})
    )
}

#[test]
fn an_absent_source_is_reported_once() {
    let input = [("a", "login"), ("b", "login"), ("c", "key"), ("d", "login")]
        .map(|(name, on)| dependent(name, on));
    let findings = function(input.concat(), &json!({}), None).findings;
    let codes: Vec<Code> = findings.iter().map(|finding| finding.code).collect();
    assert_eq!(codes, [Code::SourceNotFound; 2]);
}

#[test]
fn a_dependency_in_a_json_file_is_refused_only_in_a_kpt_package() {
    let dir = Dir::new();
    dir.write("map.yaml", dependent("a", "login"));
    dir.write(
        "login.json",
        r#"{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "login", "namespace": "demo"}}"#,
    );
    dir.ok("resolve-sinks check --strict");
    dir.write(
        "Kptfile",
        "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: shop}}",
    );
    dir.run("resolve-sinks check")
        .exits(1)
        .says("does not read");
    if has(&["kpt"]) {
        dir.run("kpt fn eval --exec resolve-sinks")
            .exits(1)
            .says("does not read");
    }
}

#[test]
fn each_comment_of_a_long_map_fills_its_own_field() {
    let mut input =
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: demo}\ndata:\n".to_owned();
    for number in 0..200 {
        input +=
            &format!("  key{number}: x # apply-time-mutation: {number}-${{/Service/db:$.kind}}\n");
    }
    let output = function(input, &json!({"onDeferred": "annotate"}), None);
    let data = &documents(stdout(&output))[0]["data"];
    for number in 0..200 {
        assert_eq!(
            data[format!("key{number}")],
            format!("{number}-${{ref{number}}}")
        );
    }
}
