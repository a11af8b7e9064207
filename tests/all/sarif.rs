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
    dir.write(
        "chart/templates/a.yaml",
        "{{- if .Values.on }}\napiVersion: eventing.knative.dev/v1\nkind: Trigger\nspec: {broker: a}\n{{- end }}\n",
    );
    assert_eq!(
        results(&dir, "--helm none"),
        [
            "not-checked at chart/Chart.yaml",
            "unknown-addressable at my%20app/%C3%A9.yaml"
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

/// Triggers with a warning for each of `warnings` empty filters, and last of all an error.
fn many_findings(warnings: usize) -> String {
    let trigger = |name: usize, rest: &str| {
        format!(
            "---\napiVersion: eventing.knative.dev/v1\nkind: Trigger\nmetadata: {{name: t{name}, namespace: shop}}\n\
             spec:\n  broker: b\n  subscriber: {{uri: 'https://a.test'}}\n{rest}"
        )
    };
    let filters = format!("  filters:\n{}", "  - {}\n".repeat(12));
    let triggers: String = (1..=warnings / 12)
        .map(|it| trigger(it, &filters))
        .collect();
    triggers + &trigger(0, "  delivery: {retry: -1}\n")
}

#[test]
fn a_log_over_the_limit_keeps_its_errors_and_says_what_it_left_out() {
    let dir = Dir::new();
    dir.write("a.yaml", many_findings(25_008));
    let ran = dir.run("resolve-sinks check --output-format sarif");
    let log: Json = serde_json::from_str(&ran.stdout).unwrap();
    let run = &log["runs"][0];
    assert_eq!(run["results"].as_array().unwrap().len(), 25_000);
    assert_eq!(run["results"][0]["ruleId"], "invalid-delivery");
    let told = &run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"];
    assert!(
        told.as_str().unwrap().contains("the 9 least severe"),
        "{told}"
    );
}

#[test]
fn annotations_that_github_does_not_show_name_their_place() {
    let dir = Dir::new();
    dir.write("a.yaml", many_findings(12));
    let log = dir.run("resolve-sinks check --output-format github").stdout;
    assert_eq!(log.matches("::a.yaml:").count(), 2, "{log}");
    assert!(log.ends_with("see this log for 2 more\n"), "{log}");
}
