//! The command line: streams, exit codes, terminals, and text that must stay text.

use crate::support::{
    Dir, PING_AND_TASK, documents, has, mapping, repository, sink_uri, task_rule, with_a_warning,
};

fn package(url: &str) -> Dir {
    let dir = Dir::new();
    dir.write("package/ping.yaml", PING_AND_TASK);
    dir.write("sinks.json", mapping(&task_rule(url)));
    dir
}

#[test]
fn input_that_is_empty_or_unreadable_is_exit_2_with_no_output() {
    let dir = Dir::new();
    for input in [
        "",
        "# only a comment\n---\n",
        "just words",
        "a: [",
        "{apiVersion: x/v9, kind: ResourceList, items: []}",
    ] {
        dir.write("input", input);
        assert_eq!(
            dir.run("resolve-sinks < input").exits(2).stdout,
            "",
            "{input}"
        );
    }
    dir.run("resolve-sinks check")
        .exits(2)
        .says("no Kubernetes objects");
    dir.run("resolve-sinks check absent")
        .exits(2)
        .says("cannot read absent");
    dir.run("resolve-sinks render -").exits(2).says("stdin");
    dir.run("resolve-sinks --set novalue")
        .exits(2)
        .says("KEY=VALUE");
}

#[test]
fn a_stream_with_an_error_gives_no_output() {
    let ran = package("http://h/{{ object.spec.no }}")
        .run("resolve-sinks --config sinks.json < package/ping.yaml")
        .exits(1);
    assert_eq!(ran.says("<stdin>:8:5").stdout, "");
}

#[test]
fn a_json_resource_list_gives_json() {
    let dir = package("http://h/{{ object.status.id }}");
    let list = serde_json::json!({"apiVersion": "config.kubernetes.io/v1alpha1", "kind": "ResourceList", "items": documents(PING_AND_TASK)});
    for text in [list.to_string(), format!("{list:#}")] {
        dir.write("list", text);
        let ran = dir.ok("resolve-sinks --config sinks.json < list");
        let output: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!(
            output["items"][0]["spec"]["sink"]["uri"],
            "http://h/${sink0}"
        );
        assert_eq!(
            (
                output["results"][0]["severity"].as_str(),
                ran.stderr.as_str()
            ),
            (Some("info"), "")
        );
    }
}

#[test]
fn set_outranks_a_config_map_which_outranks_the_mapping() {
    let dir = package("http://{{ clusterDomain }}/{{ systemNamespace }}");
    let config = serde_json::json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"clusterDomain": "map", "systemNamespace": "map"}});
    let list = serde_json::json!({"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": documents(PING_AND_TASK), "functionConfig": config});
    dir.write("list", list.to_string());
    dir.ok("resolve-sinks --config sinks.json --set clusterDomain=flag < list")
        .says("http://flag/map");
    dir.run("resolve-sinks --set clusterDomian=x < list")
        .exits(1)
        .says("did you mean `clusterDomain`?");
}

#[test]
fn diff_and_check_write_nothing_and_the_patch_applies() {
    let dir = package("http://h/{{ ref.name }}");
    let before = dir.snapshot();
    dir.run("resolve-sinks render --config sinks.json --check package")
        .exits(1)
        .says("would rewrite package/ping.yaml");
    let patch = dir
        .ok("resolve-sinks render --config sinks.json --diff package")
        .stdout;
    dir.fails("resolve-sinks check --config sinks.json package")
        .says("nothing runs the mapping");
    dir.ok("resolve-sinks explain --config sinks.json - < package/ping.yaml");
    assert_eq!(dir.snapshot(), before);
    dir.write("patch", patch);
    dir.ok("git apply patch; resolve-sinks render --config sinks.json --check package");
    assert_eq!(sink_uri(&dir.read("package/ping.yaml")), "http://h/nightly");
}

#[test]
fn a_patch_makes_what_render_does_whatever_the_gaps_and_the_line_ends() {
    let [patched, rendered] = [(); 2].map(|()| package("http://h/{{ ref.name }}"));
    let source = |gap: usize| {
        let comments = "# between\n".repeat(gap);
        format!(
            "---\napiVersion: sources.knative.dev/v1\nkind: PingSource\nmetadata:\n  name: s{gap}\n  namespace: demo\n{comments}\
             spec:\n  sink:\n    ref: {{apiVersion: example.com/v1, kind: Task, name: nightly}}\n"
        )
    };
    let sources: String = (0..9).map(source).collect();
    for (number, line_end) in ["\n", "\r\n", "\r"].into_iter().enumerate() {
        let text = sources.replace("name: s", &format!("name: f{number}-s"));
        for dir in [&patched, &rendered] {
            let text = text.trim_end().replace('\n', line_end);
            dir.write(&format!("package/{number}.yaml"), text);
        }
    }
    let render = "resolve-sinks render --config sinks.json package";
    patched.ok(&format!("{render} --diff | git apply"));
    rendered.ok(render);
    assert_eq!(patched.snapshot(), rendered.snapshot());
}

#[test]
fn a_warning_fails_check_but_render_only_if_it_is_strict() {
    let dir = package("http://h");
    dir.write("package/ping.yaml", with_a_warning());
    dir.fails("resolve-sinks check package")
        .says("warning[unknown-addressable]");
    dir.ok("resolve-sinks check package --fail-on error; resolve-sinks render package");
    dir.run("resolve-sinks render package --strict")
        .exits(1)
        .says("error[unknown-addressable]");
}

#[test]
fn a_closed_pipe_is_no_failure_and_a_full_disk_is_one() {
    let dir = Dir::new();
    dir.write(
        "big.yaml",
        "---\n{apiVersion: v1, kind: A, metadata: {name: a}}\n".repeat(5000),
    );
    assert_eq!(dir.ok("resolve-sinks < big.yaml | true").stderr, "");
    if cfg!(target_os = "linux") {
        dir.run("resolve-sinks < big.yaml > /dev/full")
            .exits(2)
            .says("cannot write to stdout");
    }
}

#[test]
fn a_terminal_gets_help_colour_and_progress() {
    if !has(&["script"]) {
        return;
    }
    let dir = package("http://h");
    dir.write("package/ping.yaml", with_a_warning());
    let on_terminal = |command: &str| {
        dir.run(&format!(
            "env -u NO_COLOR TERM=xterm script -qec '{command}' /dev/null"
        ))
    };
    on_terminal("resolve-sinks").exits(2).says("Examples:");
    assert!(
        on_terminal("resolve-sinks check package")
            .stdout
            .contains('\u{1b}')
    );
    assert!(
        !on_terminal("NO_COLOR=1 resolve-sinks check package")
            .stdout
            .contains('\u{1b}')
    );
    assert!(
        !dir.fails("resolve-sinks check package")
            .stderr
            .contains('\u{1b}')
    );
    on_terminal("(sleep 3; cat package/ping.yaml) | resolve-sinks check -").says("reading (");
}

#[test]
fn names_stay_text_in_every_format() {
    let dir = Dir::new();
    let name = r#""a\e[31m\n::error::b ##[error]c \"]; click n0 %% <b \u202e""#;
    let holder = format!(
        "{{apiVersion: a.io/v1, kind: '::warning::', metadata: {{name: {name}}}, spec: {{sink: {{uri: {name}}}}}}} # \u{202e}\n"
    );
    dir.write("a,b\n::notice::.yaml", holder);
    for command in [
        "check",
        "check --output-format github",
        "check --output-format json",
        "check --output-format sarif",
        "explain",
        "render",
    ] {
        let ran = dir.run(&format!("resolve-sinks {command}")).exits(1);
        let text = ran.stdout + &ran.stderr;
        assert!(
            !text.contains(['\u{1b}', '\u{202e}']) && !text.contains("##["),
            "{command}: {text}"
        );
        let commands = text
            .lines()
            .filter(|line| {
                line.trim_start()
                    .strip_prefix("::")
                    .is_some_and(|rest| !rest.starts_with(':'))
            })
            .count();
        assert_eq!(
            commands,
            usize::from(command.ends_with("github")),
            "{command}: {text}"
        );
    }
    dir.write("ok/a.yaml", format!("{{apiVersion: a.io/v1, kind: A, metadata: {{name: {name}}}, spec: {{sink: {{uri: 'http://h/\"]'}}}}}}"));
    let chart = dir
        .ok("resolve-sinks explain ok --output-format mermaid")
        .stdout;
    assert_eq!(
        (
            chart.lines().count(),
            chart.matches('"').count(),
            chart.contains("%%") || chart.contains("<b ")
        ),
        (4, 4, false),
        "{chart}"
    );
}

#[test]
fn completions_and_version_are_printed() {
    let dir = Dir::new();
    dir.ok("source <(resolve-sinks completions bash); complete -p resolve-sinks")
        .says("resolve-sinks");
    dir.ok("resolve-sinks --version")
        .says(env!("CARGO_PKG_VERSION"));
}

#[test]
fn the_committed_schema_is_current() {
    let committed = std::fs::read_to_string(repository().join("schema/sinkmapping.json")).unwrap();
    assert!(
        Dir::new().ok("resolve-sinks schema").stdout == committed,
        "run `cargo run -- schema > schema/sinkmapping.json`"
    );
}

#[test]
fn a_plain_no_in_the_values_of_a_yaml_mapping_cannot_be_tested() {
    let dir = package("http://h");
    let mapping = "\
apiVersion: fn.kpt.dev/v1alpha1
kind: SinkMapping
metadata: {name: sinks}
spec:
  values: {tls: no}
  rules:
  - match: {kind: Task}
    url: http{{ 's' if values.tls }}://h
";
    dir.write("sinks.yaml", mapping);
    dir.run("resolve-sinks check --config sinks.yaml package")
        .exits(1)
        .says("`spec.values.tls` of the mapping is a plain `no`");
}
