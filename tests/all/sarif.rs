//! The structure that code scanning asks of a SARIF log.

use serde_json::Value as Json;

use crate::support::{Dir, PING_AND_TASK, with_a_warning};

fn is_text(message: &Json) -> bool {
    message["text"]
        .as_str()
        .is_some_and(|text| !text.is_empty())
}

/// Checks the log, and gives "rule at uri" for each result.
#[track_caller]
fn results(dir: &Dir, arguments: &str) -> Vec<String> {
    let ran = dir.run(&format!(
        "resolve-sinks check --output-format sarif {arguments}"
    ));
    let log: Json = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(log["version"], "2.1.0");
    let run = &log["runs"][0];
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    for rule in rules {
        for key in ["shortDescription", "fullDescription", "help"] {
            assert!(is_text(&rule[key]), "no {key} in {rule}");
        }
    }

    let mut results = Vec::new();
    for result in run["results"].as_array().unwrap() {
        let id = result["ruleId"].as_str().unwrap();
        assert_eq!(rules.iter().filter(|rule| rule["id"] == id).count(), 1);
        assert!(is_text(&result["message"]), "{result}");
        assert!(["error", "warning", "note"].contains(&result["level"].as_str().unwrap()));
        let place = &result["locations"][0]["physicalLocation"];
        assert!(place["region"]["startLine"].as_u64() >= Some(1), "{result}");
        let uri = place["artifactLocation"]["uri"].as_str().unwrap();
        results.push(format!("{id} at {uri}"));
    }
    results
}

#[test]
fn a_result_points_at_its_file() {
    let dir = Dir::new();
    dir.write("my app/é.yaml", with_a_warning());
    dir.write("chart/Chart.yaml", "{apiVersion: v2, name: chart}");
    dir.write("chart/templates/a.yaml", "{{ .Values.all }}");
    assert_eq!(
        results(&dir, ""),
        [
            "unknown-addressable at my%20app/%C3%A9.yaml",
            "template-skipped at chart/templates/a.yaml"
        ]
    );
}

#[test]
fn a_result_about_no_file_points_at_the_working_directory() {
    let dir = Dir::new();
    dir.write("notes.txt", "");
    assert_eq!(results(&dir, ""), ["invalid-input at ."]);
    dir.write("a.yaml", PING_AND_TASK);
    assert_eq!(results(&dir, "--set bogus=1").len(), 1);
}

#[test]
fn a_clean_run_gives_a_log_with_no_results() {
    let dir = Dir::new();
    dir.write(
        "a.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}",
    );
    assert_eq!(results(&dir, ""), [""; 0]);
}
