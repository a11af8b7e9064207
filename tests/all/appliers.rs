//! A token is written or kept only where kpt is known to fill it.

use serde_json::json;

use crate::support::{Dir, PING_AND_TASK, documents, function, mapping, stdout};

fn by_id() -> serde_json::Value {
    json!({"rules": [{"match": {"kind": "Task"}, "url": "http://h/{{ object.status.id }}"}]})
}

#[test]
fn a_resource_list_gets_a_token_unless_kustomize_sent_it() {
    let mut list = json!({"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": documents(PING_AND_TASK)});
    let output = function(list.to_string(), &by_id(), None);
    assert_eq!(output.exit_code, 0);
    assert!(stdout(&output).contains("http://h/${sink0}"));

    list["items"][1]["metadata"]["annotations"] =
        json!({"kustomize.config.k8s.io/id": "kind: Task"});
    let output = function(list.to_string(), &by_id(), None);
    assert_eq!(output.exit_code, 1);
    assert_eq!(output.findings[0].code.as_str(), "token-needs-kpt");
    assert!(!stdout(&output).contains("sink0"));
}

#[test]
fn a_token_of_an_earlier_run_does_not_pass_through_a_plain_stream() {
    let dir = Dir::new();
    dir.write("sinks.txt", mapping(&by_id()));
    dir.write("ping.yaml", PING_AND_TASK);
    dir.ok("resolve-sinks render --config sinks.txt --set onDeferred=annotate");
    for flags in ["--config sinks.txt", "", "--final"] {
        let ran = dir.run(&format!("resolve-sinks {flags} < ping.yaml"));
        assert_eq!(ran.exits(1).says("error[token-needs-kpt]").stdout, "");
    }
}
