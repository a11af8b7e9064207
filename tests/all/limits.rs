//! Each limit gives a refusal under a 1 GiB cap on memory. How quickly is for the benchmark to say.

use serde_json::json;

use crate::support::{Dir, PING_AND_TASK, Ran, function, mapping, stdout, task_rule};

fn capped(input: &str, config: &str) -> Ran {
    let dir = Dir::new();
    dir.write("input", input);
    dir.write("config", config);
    dir.run("ulimit -v 1048576 || true; resolve-sinks --config config < input > output")
}

fn rendering(url: &str) -> Ran {
    capped(PING_AND_TASK, &mapping(&task_rule(url))).exits(1)
}

fn go_rendering(template: &str) -> Ran {
    let config =
        json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"Task.v1.example.com": template}});
    capped(PING_AND_TASK, &config.to_string()).exits(1)
}

fn reading(input: &str) -> Ran {
    capped(input, &mapping(&json!({})))
}

#[test]
fn size() {
    let dir = Dir::new();
    dir.run("ulimit -v 1048576 || true; resolve-sinks < <(yes 'a: b')")
        .exits(2)
        .says("limit of 256 MiB");
    std::fs::File::create(dir.path("huge.yaml"))
        .unwrap()
        .set_len(4 << 30)
        .unwrap();
    dir.run("resolve-sinks check")
        .exits(2)
        .says("huge.yaml")
        .says("limit of 256 MiB");
}

#[test]
fn size_of_one_document() {
    let dir = Dir::new();
    let head = "apiVersion: eventing.knative.dev/v1\nkind: Trigger\nspec: {broker: \"";
    dir.write(
        "huge.yaml",
        format!("{head}{}\\n\"}}", "a".repeat(129 << 20)),
    );
    dir.run("ulimit -v 1048576 || true; resolve-sinks < huge.yaml")
        .exits(2)
        .says("limit of 128 MiB");
}

#[test]
fn size_of_one_overlay() {
    let dir = Dir::new();
    let filler = "a".repeat(33 << 20);
    for name in ["one", "two"] {
        let head = format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}");
        dir.write(&format!("{name}.yaml"), format!("{head}\n# {filler}\n"));
    }
    dir.write("ping.yaml", PING_AND_TASK);
    dir.write(
        "kustomization.yaml",
        "resources: [one.yaml, two.yaml, ping.yaml]",
    );
    dir.fails("ulimit -v 1048576 || true; resolve-sinks check")
        .says("not-checked")
        .says("limit of 64 MiB");
}

#[test]
fn nesting() {
    let nested = |depth: usize| {
        format!(
            "apiVersion: v1\nkind: A\na: {}{}",
            "[".repeat(depth),
            "]".repeat(depth)
        )
    };
    reading(&nested(199)).exits(0);
    reading(&nested(200)).exits(2).says("limit of 200");
    reading(&nested(100_000)).exits(2).says("input-too-large");
    reading(&"- ".repeat(100_000)).exits(2).says("limit of 200");
    let through_aliases: String = (1..300)
        .map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1))
        .collect();
    reading(&format!("a0: &a0 x\n{through_aliases}"))
        .exits(2)
        .says("limit of 200");
}

#[test]
fn alias_expansion() {
    let doubling = |shape: &str| -> String {
        (1..60)
            .map(|n| {
                format!(
                    "a{n}: &a{n} {}\n",
                    shape.replace('@', &format!("*a{}", n - 1))
                )
            })
            .collect()
    };
    for shape in ["[@, @]", "{<<: [@, @]}"] {
        reading(&format!("a0: &a0 {{k: v}}\n{}", doubling(shape)))
            .exits(2)
            .says("aliases expand past the limit");
    }
    reading(&format!(
        "a: &a {}\nb: [{}]",
        "x".repeat(1 << 20),
        "*a, ".repeat(2000)
    ))
    .exits(2)
    .says("aliases expand past the limit");
}

#[test]
fn template_size_and_depth() {
    rendering(&"x".repeat(65_537)).says("limit of 64 KiB");
    go_rendering(&"x".repeat(65_537)).says("limit of 64 KiB");
    for deep in [
        "1+".repeat(30_000) + "1",
        "ref".to_owned() + &".a".repeat(30_000),
        "(".repeat(30_000),
        "not ".repeat(15_000),
    ] {
        rendering(&format!("{{{{ {deep} }}}}")).says("too deep");
    }
    rendering(&format!(
        "{{% if 0 %}}{}{{% endif %}}",
        "{% elif 0 %}".repeat(5000)
    ))
    .says("too deep");
    rendering(&"{% if 1 %}".repeat(6000)).says("invalid-template");
    go_rendering(&format!(
        "{{{{if 0}}}}{}{{{{end}}}}",
        "{{else if 0}}".repeat(4500)
    ))
    .says("too deep");
    go_rendering(&"{{if 1}}".repeat(8000)).says("invalid-template");
    go_rendering(&format!("{{{{ {} }}}}", "(".repeat(60_000))).says("invalid-template");
}

#[test]
fn template_fuel() {
    let in_loop = |body: &str| {
        format!(
            "{{% set n = namespace(v='x', l=[1]) %}}{{% for i in range(99999) %}}{{% set {body} %}}{{% endfor %}}"
        )
    };
    for body in [
        "n.v = n.v ~ n.v",
        "n.l = n.l + n.l",
        "n.l = [[[[[[[[[[[[[[[[[[[[n.l]]]]]]]]]]]]]]]]]]]]",
        "n.v = n.v | b64encode",
        "n.v = [n.v, n.v] | join",
    ] {
        rendering(&in_loop(body)).says("template-failed");
    }
    rendering("{% set n = namespace(l=[1]) %}{% for i in range(60) %}{% set n.l = [n.l, n.l] %}{% endfor %}{{ n.l | sha1 }}").says("fuel limit");
    rendering("{% set n = namespace() %}{% set n.own = n %}{{ n | pprint }}").says("nests deeper");
    rendering(&format!(
        "{{% set l = [1] %}}{}{{{{ l == l[:] }}}}",
        "{% set l = [l, l] %}".repeat(60)
    ))
    .says("fuel limit");
    rendering("{{ 'x' * 2000000000 }}").says("template-failed");
    rendering("{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}")
        .says("recursion limit");
    rendering("http://h/{{ 'x' * 70000 }}").says("limit of 64 KiB");
}

#[test]
fn go_template_fuel() {
    go_rendering("{{range 1000000000}}{{end}}").says("limit on fuel");
    go_rendering(r#"{{define "a"}}{{template "a"}}{{end}}{{template "a"}}"#).says("limit on fuel");
    let fan_out: String = (0..60)
        .map(|n| {
            format!(
                r#"{{{{define "{n}"}}}}{{{{template "{0}"}}}}{{{{template "{0}"}}}}{{{{end}}}}"#,
                n + 1
            )
        })
        .collect();
    go_rendering(&format!(
        r#"{fan_out}{{{{define "60"}}}}{{{{end}}}}{{{{template "0"}}}}"#
    ))
    .says("limit on fuel");
    go_rendering(r#"{{$v := "x"}}{{range 60}}{{$v = print $v $v}}{{end}}"#).says("limit of 4 KiB");
}

#[test]
fn regular_expressions_and_paths() {
    rendering("{{ 'a' is matching('((a{999}){999}){999}') }}").says("size limit");
    rendering(&format!(
        "{{{{ 'a' is matching('{}') }}}}",
        "(".repeat(20_000)
    ))
    .says("cannot be used");
    rendering(&format!(
        "{{{{ object | jsonpath('$.spec{}') }}}}",
        ".a".repeat(600)
    ))
    .says("limit of 1024 bytes");
    rendering(&format!(
        "{{{{ object | jsonpath('$.spec[?{}@.a{}]') }}}}",
        "(".repeat(99),
        ")".repeat(99)
    ))
    .says("nest deeper");
    let deep = PING_AND_TASK.replace(
        "queue: fast",
        &format!("a: {}{}", "[".repeat(150), "]".repeat(150)),
    );
    capped(
        &deep,
        &mapping(&task_rule(&format!(
            "{{{{ object.spec | jsonpath('${}') }}}}",
            "..*".repeat(20)
        ))),
    )
    .exits(1)
    .says("limit");
}

#[test]
fn annotations() {
    let nearly_full = PING_AND_TASK.replacen(
        "metadata:\n",
        &format!("metadata:\n  annotations: {{a: {}}}\n", "x".repeat(262_100)),
        1,
    );
    capped(&nearly_full, &mapping(&task_rule("http://h")))
        .exits(1)
        .says("annotations-too-large");
}

#[test]
fn a_chain_of_50_000_objects_passes_and_its_cycle_is_found() {
    let chain = |first: usize| -> String {
        let link = |n: usize| format!("/namespaces/n/ConfigMap/c{}", (n + 1) % 50_000);
        let object = |n: usize| {
            let annotations = if n + 1 == first {
                String::new()
            } else {
                format!("config.kubernetes.io/depends-on: {}", link(n))
            };
            format!(
                "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: c{n}, namespace: n, annotations: {{{annotations}}}}}\n"
            )
        };
        (0..50_000).map(object).collect()
    };
    assert_eq!(reading(&chain(50_000)).exits(0).stderr, "");
    reading(&chain(0))
        .exits(1)
        .says("ConfigMap n/c49999 depends on ConfigMap n/c0")
        .says("49960 more");
}

#[test]
fn a_package_with_too_many_links_for_its_memory_is_refused() {
    let dir = Dir::new();
    let steps = "{}, ".repeat(300_000);
    let head = "apiVersion: flows.knative.dev/v1\nkind: Sequence\nmetadata: {name: long}";
    dir.write("a.yaml", format!("{head}\nspec: {{steps: [{steps}]}}\n"));
    dir.run("ulimit -v 1048576 || true; resolve-sinks check")
        .exits(2)
        .says("over the limit of 800 MiB (objects: 1, Destinations: 300000)");
}

fn sequence(uri: &str, steps: usize) -> String {
    let head = "apiVersion: flows.knative.dev/v1\nkind: Sequence\nmetadata: {name: long}\nspec:\n  steps:\n";
    head.to_owned() + &format!("  - uri: {uri}\n").repeat(steps)
}

#[test]
fn each_side_of_a_diff_has_half_the_memory() {
    let dir = Dir::new();
    dir.write("old/long.yaml", sequence("http://h", 110_000));
    dir.write("new/ping.yaml", PING_AND_TASK);
    dir.run("ulimit -v 1048576 || true; resolve-sinks diff --base old new")
        .exits(2)
        .says("over the limit of 800 MiB");
}

#[test]
fn explain_sets_memory_aside_for_its_routes() {
    let dir = Dir::new();
    dir.write("long.yaml", sequence("http://h", 170_000));
    dir.run("ulimit -v 1048576 || true; resolve-sinks explain")
        .exits(2)
        .says("over the limit of 800 MiB");
}

#[test]
fn a_diff_of_too_many_links_is_incomplete() {
    let dir = Dir::new();
    dir.write("old/long.yaml", sequence("http://old", 20_001));
    dir.write("new/long.yaml", sequence("http://new", 20_001));
    dir.run("resolve-sinks diff --exit-code --base old new 2>&1")
        .exits(2)
        .says("40002 links may differ, which is over the limit of 40000");
}

#[test]
fn nodes_are_counted_over_all_paths() {
    // A duplicate key counts as many nodes, so these are the quickest to parse.
    let duplicates = format!("---\n{{{}}}\n", "a, ".repeat(1000)).repeat(70);
    let dir = Dir::new();
    for path in ["one", "two"] {
        dir.write(&format!("{path}/objects.yaml"), PING_AND_TASK);
        dir.write(&format!("{path}/other.yaml"), &duplicates);
    }
    dir.run("resolve-sinks check one").exits(0);
    let ran = dir.run("ulimit -v 1048576 || true; resolve-sinks check one two");
    let ran = ran.exits(2).says("limit of 12 million YAML nodes");
    assert_eq!(
        ran.stdout.matches("input-too-large").count()
            + ran.stderr.matches("input-too-large").count(),
        1
    );
}

#[test]
fn findings_are_counted() {
    let trigger = |count: usize| {
        let attributes: String = (0..count).map(|n| format!("A{n}: x,")).collect();
        format!(
            "---\n{{apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {{name: t}}, spec: {{filter: {{attributes: {{{attributes}}}}}}}}}\n"
        )
    };
    for input in [trigger(151_000), trigger(1000).repeat(151)] {
        reading(&input).exits(2).says("limit of 150000 findings");
    }
}

#[test]
fn comments_and_annotations_count_towards_memory() {
    let head = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\n";
    let comments = "- x # apply-time-mutation: ${/A/a:$.b}\n".repeat(220_000);
    let dependencies = "/A/a,".repeat(5_000_000);
    for rest in [
        format!("data:\n{comments}"),
        format!("  annotations:\n    config.kubernetes.io/depends-on: {dependencies}\n"),
    ] {
        reading(&format!("{head}{rest}"))
            .exits(2)
            .says("limit of 800 MiB");
    }
}

#[test]
fn unspaced_comments_cost_only_their_own_document() {
    let filler = format!("# {}\n", "x".repeat(100_000));
    let object = "---\n{apiVersion: v1, kind: A, metadata: {name: a}}#c\n";
    reading(&format!("{filler}{}", object.repeat(1000))).exits(0);
    reading(&format!("{filler}{}", "- 'x'#c\n".repeat(1000)))
        .exits(2)
        .says("no space before");
}

#[test]
fn a_resource_list_says_how_many_results_it_leaves_out() {
    let steps = "{}, ".repeat(25_002);
    let sequence =
        format!("{{apiVersion: flows.knative.dev/v1, kind: Sequence, spec: {{steps: [{steps}]}}}}");
    let list =
        format!("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n- {sequence}\n");
    let output = function(list, &json!({}), None);
    assert_eq!((output.exit_code, output.findings.len()), (1, 25_002));
    assert!(
        stdout(&output)
            .ends_with("- message: 2 more findings are not listed here\n  severity: error\n")
    );
}
