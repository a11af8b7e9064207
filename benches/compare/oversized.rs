//! For each limit, a ResourceList that is far over it.

use serde_json::json;

fn with_rule(config: &serde_json::Value) -> String {
    let target = json!({"apiVersion": "a.io/v1", "kind": "Task", "name": "a", "namespace": "n"});
    let metadata = json!({"name": "a", "namespace": "n"});
    let nested = (0..100).fold(json!(1), |inner, _| json!([inner]));
    let items = json!([
        {"apiVersion": "a.io/v1", "kind": "Ping", "metadata": metadata, "spec": {"sink": {"ref": target}}},
        {"apiVersion": "a.io/v1", "kind": "Task", "metadata": metadata, "spec": nested},
    ]);
    json!({"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": items, "functionConfig": config})
        .to_string()
}

fn template(url: &str) -> String {
    let rules = json!([{"match": {"kind": "Task"}, "url": url}]);
    with_rule(
        &json!({"apiVersion": "fn.kpt.dev/v1alpha1", "kind": "SinkMapping", "spec": {"rules": rules}}),
    )
}

/// The name of each limit, the input, and the exit code that refuses it.
pub fn inputs() -> Vec<(&'static str, String, i32)> {
    let aliases: String = (1..60)
        .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1))
        .collect();
    let doubling = "{% set n = namespace(v='x') %}{% for i in range(9999) %}{% set n.v = n.v ~ n.v %}{% endfor %}";
    let go = json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"Task.v1.a.io": "{{range 1000000000}}{{end}}"}});
    let sequence = "apiVersion: flows.knative.dev/v1\nkind: Sequence\nspec: {steps: ";
    vec![
        ("size", "a: b\n".repeat(60 << 20), 2),
        ("document size", "- a\n".repeat(50 << 20), 2),
        ("nodes", "- a\n".repeat(30 << 20), 2),
        (
            "package memory",
            format!("{sequence}[{}]}}", "{}, ".repeat(3_000_000)),
            2,
        ),
        ("nesting", "[".repeat(100_000), 2),
        ("alias expansion", format!("a0: &a0 x\n{aliases}"), 2),
        ("template size", template(&"x".repeat(1 << 20)), 1),
        (
            "template depth",
            template(&format!("{{{{ {}1 }}}}", "1+".repeat(30_000))),
            1,
        ),
        ("template fuel", template(doubling), 1),
        ("Go template fuel", with_rule(&go), 1),
        (
            "regular expression",
            template("{{ 'a' is matching('((a{999}){999}){999}') }}"),
            1,
        ),
        (
            "JSONPath",
            template(&format!(
                "{{{{ object.spec | jsonpath('${}') }}}}",
                "..*".repeat(20)
            )),
            1,
        ),
    ]
}
