//! What happens to a resolved ref when its author edits the rendered file.

mod doubts;
mod edits;
mod observed;

use serde_json::{Value as Json, json};

use crate::support::{Dir, documents, mapping};

const RENDER: &str = "resolve-sinks render --config sinks.txt";
const STABLE: &str = "resolve-sinks render --config sinks.txt --strict && resolve-sinks render --config sinks.txt --check";

/// Tasks `a` and `b` have one URL, `c` has its own, and that of `late` has a token.
fn package(holder: &str) -> Dir {
    let dir = Dir::new();
    let rules = json!([
        {"match": {"kind": "Task", "name": "late"}, "url": "http://h/{{ object.metadata.uid }}"},
        {"match": {"kind": "Task"}, "url": "http://h/{{ object.spec.queue }}/"},
    ]);
    dir.write(
        "sinks.txt",
        mapping(&json!({"defaultNamespace": "demo", "onDeferred": "annotate", "rules": rules})),
    );
    let task = |(name, queue)| {
        format!(
            "---\n{{apiVersion: example.com/v1, kind: Task, metadata: {{name: {name}}}, spec: {{queue: {queue}}}}}\n"
        )
    };
    dir.write(
        "tasks.yaml",
        [
            ("a", "shared"),
            ("b", "shared"),
            ("c", "own"),
            ("late", "none"),
        ]
        .map(task)
        .concat(),
    );
    dir.write("holder.yaml", holder);
    dir
}

fn reference(name: &str) -> String {
    format!("ref: {{apiVersion: example.com/v1, kind: Task, name: {name}}}")
}

fn sequence(steps: &[&str]) -> String {
    let steps: String = steps
        .iter()
        .map(|name| format!("  - {}\n", reference(name)))
        .collect();
    format!(
        "apiVersion: flows.knative.dev/v1\nkind: Sequence\nmetadata:\n  name: s\nspec:\n  steps:\n{steps}"
    )
}

const PING: &str = "\
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping
spec:
  sink:
    ref:
      apiVersion: example.com/v1
      kind: Task
      name: a # kpt-set: ${task}
      namespace: demo
";

fn spec(dir: &Dir) -> Json {
    documents(&dir.read("holder.yaml")).remove(0)["spec"].take()
}

#[test]
fn a_plain_sink_costs_at_most_eight_lines() {
    let dir = package(PING);
    dir.ok(STABLE);
    let rendered = dir.read("holder.yaml");
    let annotations = rendered
        .lines()
        .skip_while(|line| *line != "  annotations:")
        .take_while(|line| *line != "spec:");
    assert_eq!(annotations.count(), 8, "{rendered}");
}

#[test]
fn editing_an_annotation_retargets_the_sink() {
    let dir = package(PING);
    dir.ok(RENDER);
    dir.edit(
        "holder.yaml",
        "sink.name: a # kpt-set: ${task}",
        "sink.name: c # kpt-set: ${other}\n    ref.fn.kpt.dev/sink.uri: run",
    );
    dir.ok(STABLE);
    assert_eq!(dir.sink_uri("holder.yaml"), "http://h/own/run");
    dir.ok("resolve-sinks restore");
    assert_eq!(
        dir.read("holder.yaml"),
        PING.replace("a # kpt-set: ${task}", "c # kpt-set: ${other}") + "    uri: run\n"
    );
}

#[test]
fn a_misspelt_annotation_is_an_error() {
    let dir = package(PING);
    dir.ok(RENDER);
    dir.edit("holder.yaml", "sink.name:", "snk.name:");
    dir.run(RENDER)
        .exits(1)
        .says("invalid-record")
        .says("ref.fn.kpt.dev/snk.name");
}

#[test]
fn a_ref_survives_the_loss_of_our_part() {
    let dir = package(PING);
    dir.ok(RENDER);
    dir.ok("sed -i '/resolved-sinks/,/spec.sink/d' holder.yaml");
    dir.edit("tasks.yaml", "queue: shared", "queue: moved");
    dir.ok(STABLE);
    assert_eq!(dir.sink_uri("holder.yaml"), "http://h/moved/");
}

#[test]
fn a_renamed_key_keeps_its_ref_and_its_mutation() {
    let written = format!(
        "apiVersion: messaging.knative.dev/v1\nkind: Subscription\nmetadata:\n  name: s\nspec:\n  channel: {{apiVersion: messaging.knative.dev/v1, kind: Channel, name: c}}\n  subscriber:\n    uri: http://first\n  reply:\n    {}\n",
        reference("late")
    );
    let rename = |text: &str| {
        text.replace(
            "  subscriber:\n    uri: http://first\n  reply:",
            "  subscriber:",
        )
    };
    let (dir, fresh) = (package(&written), package(&rename(&written)));
    dir.ok(RENDER);
    dir.write("holder.yaml", rename(&dir.read("holder.yaml")));
    dir.ok(STABLE);
    fresh.ok(RENDER);
    assert_eq!(
        documents(&dir.read("holder.yaml")),
        documents(&fresh.read("holder.yaml"))
    );
    dir.ok("resolve-sinks restore");
    assert_eq!(dir.read("holder.yaml"), rename(&written));
}

#[test]
fn deleting_a_step_is_silent_and_keeps_the_others() {
    let dir = package(&sequence(&["c", "a", "late"]));
    dir.ok(RENDER);
    dir.edit("holder.yaml", "  - uri: http://h/own/\n", "");
    dir.ok(STABLE);
    dir.ok("resolve-sinks restore");
    assert_eq!(dir.read("holder.yaml"), sequence(&["a", "late"]));
}

#[test]
fn deleting_one_of_two_steps_with_one_url_is_not_guessed_at() {
    let dir = package(&sequence(&["a", "b"]));
    dir.ok(RENDER);
    dir.edit(
        "holder.yaml",
        "  - uri: http://h/shared/\n  - uri",
        "  - uri",
    );
    let edited = dir.snapshot();
    for command in [RENDER, "resolve-sinks restore"] {
        dir.run(command)
            .exits(1)
            .says("ambiguous-record")
            .says("Task demo/a")
            .says("Task demo/b");
        assert_eq!(dir.snapshot(), edited);
    }
    dir.edit(
        "holder.yaml",
        "- uri: http://h/shared/",
        &format!("- {}", reference("b")),
    );
    dir.ok(&format!("{RENDER} && resolve-sinks restore"));
    assert_eq!(dir.read("holder.yaml"), sequence(&["b"]));
}

#[test]
fn a_step_keeps_its_annotations_when_it_moves() {
    let dir = package(&sequence(&["a", "c"]));
    dir.ok(RENDER);
    let first = format!("  steps:\n  - {}\n", reference("late"));
    dir.edit("holder.yaml", "  steps:\n", &first);
    dir.ok(STABLE);
    let annotations =
        documents(&dir.read("holder.yaml")).remove(0)["metadata"]["annotations"].take();
    for (slot, name) in [("0_2", "late"), ("0", "a"), ("1", "c")] {
        assert_eq!(
            annotations[format!("ref.fn.kpt.dev/steps.{slot}.name")],
            name
        );
    }
    dir.edit("holder.yaml", "steps.0.name: a", "steps.0.name: b");
    dir.ok(&format!("{STABLE} && resolve-sinks restore"));
    assert_eq!(dir.read("holder.yaml"), sequence(&["late", "b", "c"]));
}

#[test]
fn refs_that_come_back_at_other_places_are_not_forgotten() {
    let dir = package(&sequence(&["a", "c"]));
    dir.ok(RENDER);
    let rendered = dir.read("holder.yaml");
    let (head, _) = rendered.split_once("  steps:\n").unwrap();
    let (a, c) = (reference("a"), reference("c"));
    dir.write(
        "holder.yaml",
        format!("{head}  steps:\n  - uri: http://first\n  - {a}\n  - {c}\n"),
    );
    dir.ok(STABLE);
    let uris = ["http://first", "http://h/shared/", "http://h/own/"].map(|uri| json!({"uri": uri}));
    assert_eq!(spec(&dir), json!({"steps": uris}));
}

#[test]
fn a_ref_that_is_written_again_takes_back_a_mutation_that_the_record_has_lost() {
    let dir = package(&sequence(&["c", "late"]));
    dir.ok(RENDER);
    let rendered = dir.read("holder.yaml");
    dir.ok("sed -i '/^ *mutations:/d; /from: sink/d' holder.yaml");
    dir.edit(
        "holder.yaml",
        "- uri: http://h/${sink0}",
        &format!("- {}", reference("late")),
    );
    dir.ok(STABLE);
    assert_eq!(dir.read("holder.yaml"), rendered);
}

#[test]
fn a_part_of_a_ref_is_not_merged_over_that_of_a_deleted_step() {
    let dir = package(&sequence(&["a", "c"]));
    dir.ok(RENDER);
    dir.edit(
        "holder.yaml",
        "uri: http://h/shared/\n  - uri: http://h/own/",
        "ref: {namespace: demo}",
    );
    dir.run(RENDER).exits(1).says("invalid-destination");
}

#[test]
fn a_url_of_the_authors_stays_though_a_setter_has_changed_the_ref() {
    let dir = package(PING);
    dir.ok(RENDER);
    dir.edit(
        "holder.yaml",
        "    uri: http://h/shared/",
        "    uri: https://mine.test",
    );
    dir.edit("holder.yaml", "sink.name: a", "sink.name: c");
    dir.ok(RENDER).says("ref-forgotten");
    assert_eq!(dir.sink_uri("holder.yaml"), "https://mine.test");
}

#[test]
fn a_lost_record_puts_no_ref_on_another_step() {
    let dir = package(&sequence(&["a", "c"]));
    dir.ok(RENDER);
    dir.ok("sed -i '/resolved-sinks/,/slot: steps.1/d' holder.yaml");
    dir.edit("holder.yaml", "  - uri: http://h/shared/\n", "");
    dir.run(RENDER)
        .exits(1)
        .says("name: a")
        .says("name: c")
        .says("`ref.fn.kpt.dev/steps.0.*`");
    dir.edit("holder.yaml", "uri: http://h/own/", &reference("c"));
    dir.ok(RENDER).says("ref-forgotten").says("name: a");
    dir.ok("resolve-sinks restore");
    assert_eq!(dir.read("holder.yaml"), sequence(&["c"]));
}

#[test]
fn an_alias_in_a_ref_leaves_its_setter_working() {
    let written = PING
        .replace("namespace: demo", "namespace: *here")
        .replace("name: ping", "name: ping\n  namespace: &here demo");
    let dir = package(&written);
    dir.ok(STABLE);
    dir.edit(
        "holder.yaml",
        "sink.name: a # kpt-set",
        "sink.name: c # kpt-set",
    );
    dir.ok(STABLE);
    assert_eq!(dir.sink_uri("holder.yaml"), "http://h/own/");
    dir.ok("resolve-sinks restore");
    assert_eq!(
        dir.read("holder.yaml"),
        written.replace("name: a", "name: c")
    );
}

#[test]
fn a_setter_that_an_alias_shares_is_an_error() {
    let shared = PING.replace("    ref:", "    ref: &task");
    let dir = package(&format!(
        "{shared}  delivery: {{deadLetterSink: {{ref: *task}}}}\n"
    ));
    dir.run(RENDER)
        .exits(1)
        .says("setter-lost")
        .says("each alias");
    package(&shared).ok(STABLE);
}

#[test]
fn a_comment_on_the_annotation_of_a_relative_uri_stays() {
    let dir = package(&format!("{PING}    uri: run\n"));
    dir.ok(RENDER);
    dir.edit("holder.yaml", "sink.uri: run", "sink.uri: walk # why");
    dir.ok(STABLE);
    assert_eq!(dir.sink_uri("holder.yaml"), "http://h/shared/walk");
    assert!(dir.read("holder.yaml").contains("sink.uri: walk # why"));
}

/// A fetched package whose ref names the Task `a` in another namespace, as `kpt pkg update` leaves it.
fn updated_with(keys: &str) -> Dir {
    let dir = package(&PING.replace("namespace: demo", "namespace: far"));
    dir.ok("sed 's/}, spec/, namespace: far&/; s/queue: /&far-/' tasks.yaml > far.yaml");
    dir.write(
        "Kptfile",
        "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: p}, upstream: {type: git}}",
    );
    dir.ok(RENDER);
    dir.edit(
        "holder.yaml",
        "  sink:\n",
        &format!("  sink:\n    ref: {{{keys}}}\n"),
    );
    dir
}

#[test]
fn a_namespace_that_an_update_may_have_deleted_is_an_error_with_two_ways_out() {
    for (from, to, uri) in [
        (
            "{name: c}",
            "{name: c, namespace: far}",
            "http://h/far-own/",
        ),
        (
            "    ref.fn.kpt.dev/sink.namespace: far\n",
            "",
            "http://h/own/",
        ),
    ] {
        let dir = updated_with("name: c");
        dir.run(RENDER)
            .exits(1)
            .says("kept-after-update")
            .says("`ref.fn.kpt.dev/sink.namespace`");
        dir.edit("holder.yaml", from, to);
        dir.ok(STABLE);
        assert_eq!(dir.sink_uri("holder.yaml"), uri);
    }
}

#[test]
fn a_namespace_is_no_doubt_if_only_that_one_has_the_target() {
    let dir = updated_with("name: c");
    dir.ok(&format!("rm tasks.yaml; {STABLE}"));
    assert_eq!(dir.sink_uri("holder.yaml"), "http://h/far-own/");
}

#[test]
fn a_whole_ref_with_no_namespace_is_a_doubt_only_if_a_merge_may_have_written_it() {
    let dir = updated_with("apiVersion: example.com/v1, kind: Task, name: c");
    dir.run(RENDER).exits(1).says("namespace-dropped");
    dir.ok(&format!("rm Kptfile; {STABLE}"));
    assert_eq!(dir.sink_uri("holder.yaml"), "http://h/own/");
}

#[test]
fn a_setter_that_no_annotation_can_carry_is_an_error_unless_the_run_is_final() {
    let dir = package(&PING.replace("metadata:\n  name: ping", "metadata: {name: ping}"));
    dir.run(RENDER).exits(1).says("setter-lost").says("braces");
    dir.ok(&format!("{RENDER} --final --strict"));
}

const CONFIG: &str =
    "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\ndata:\n  url: 'unset' # kept\n";

fn with_field(dir: &Dir, task: &str) {
    let mut mapping = documents(&dir.read("sinks.txt")).remove(0);
    let entry = json!({"match": {"kind": "ConfigMap"}, "path": "$.data.url", "ref": {"apiVersion": "example.com/v1", "kind": "Task", "name": task}});
    mapping["spec"]["fields"] = if task.is_empty() {
        json!([])
    } else {
        json!([entry])
    };
    dir.write("sinks.txt", mapping.to_string());
}

/// As [`with_field`], for the variable `URL` of a Pod.
fn with_variable(dir: &Dir, task: &str) {
    with_field(dir, task);
    dir.edit("sinks.txt", "ConfigMap", "Pod");
    dir.edit("sinks.txt", r#""path":"$.data.url""#, r#""env":"URL""#);
}

#[test]
fn a_field_follows_its_entry_and_gets_its_old_value_back() {
    let dir = package(CONFIG);
    for (task, url) in [
        ("a", "http://h/shared/"),
        ("late", "http://h/${sink0}"),
        ("c", "http://h/own/"),
    ] {
        with_field(&dir, task);
        dir.ok(STABLE);
        assert_eq!(documents(&dir.read("holder.yaml"))[0]["data"]["url"], url);
    }
    dir.ok("resolve-sinks restore");
    assert_eq!(dir.read("holder.yaml"), CONFIG);

    for task in ["a", "late"] {
        with_field(&dir, task);
        dir.ok(RENDER);
        let rendered = dir.read("holder.yaml");
        dir.ok("resolve-sinks render").says("no entry of `fields`");
        assert_eq!(dir.read("holder.yaml"), rendered);
        with_field(&dir, "");
        dir.ok(STABLE);
        assert_eq!(dir.read("holder.yaml"), CONFIG);
    }
}

#[test]
fn variables_with_one_url_each_get_their_own_value_back() {
    let head = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: p\nspec:\n  containers:\n  - env:\n";
    let variable = |name: &str, value: &str| format!("    - name: {name}\n      value: {value}\n");
    let dir = package(&[head, &variable("A", "one"), &variable("B", "two")].concat());
    let mut mapping = documents(&dir.read("sinks.txt")).remove(0);
    let entry = |name| json!({"match": {"kind": "Pod"}, "env": name, "ref": {"apiVersion": "example.com/v1", "kind": "Task", "name": "c"}});
    mapping["spec"]["fields"] = json!([entry("A"), entry("B")]);
    dir.write("sinks.txt", mapping.to_string());
    dir.ok(RENDER);
    let rendered = dir.read("holder.yaml");

    dir.edit("holder.yaml", &variable("A", "http://h/own/"), "");
    dir.ok("resolve-sinks restore");
    assert_eq!(
        dir.read("holder.yaml"),
        [head, &variable("B", "two")].concat()
    );

    let own = format!("  - env:\n{}", variable("MINE", "http://h/own/"));
    dir.write("holder.yaml", rendered.replace("  - env:\n", &own));
    dir.ok("resolve-sinks restore");
    let restored = [own, variable("A", "one"), variable("B", "two")].concat();
    assert!(dir.read("holder.yaml").ends_with(&restored));
}

fn container(name: &str, value: &str) -> String {
    format!("  - name: {name}\n    env:\n    - name: URL\n      value: {value}\n")
}

fn pod_of(containers: &[String]) -> String {
    let head = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: p\nspec:\n  containers:\n";
    format!("{head}{}", containers.concat())
}

#[test]
fn a_variable_of_two_containers_gets_its_own_value_back() {
    let dir = package(&pod_of(&[
        container("one", "first"),
        container("two", "second"),
    ]));
    with_variable(&dir, "c");
    dir.ok(RENDER);
    dir.edit("holder.yaml", &container("one", "http://h/own/"), "");
    dir.ok(&format!("{STABLE} && resolve-sinks restore"));
    assert_eq!(
        dir.read("holder.yaml"),
        pod_of(&[container("two", "second")])
    );
}

#[test]
fn a_variable_is_followed_when_it_moves_and_its_container_is_renamed() {
    let pod = |container: &str, before: &str| {
        format!(
            "apiVersion: v1\nkind: Pod\nmetadata:\n  name: p\nspec:\n  containers:\n  - name: {container}\n    env:\n{before}    - name: URL\n      value: mine\n"
        )
    };
    let dir = package(&pod("old", ""));
    with_variable(&dir, "c");
    dir.ok(RENDER);
    let other = "    - name: OTHER\n      value: x\n";
    dir.edit(
        "holder.yaml",
        "old\n    env:\n",
        &format!("new\n    env:\n{other}"),
    );
    dir.ok("resolve-sinks restore");
    assert_eq!(dir.read("holder.yaml"), pod("new", other));
}

#[test]
fn a_variable_is_followed_into_an_init_container_but_its_value_is_not_guessed() {
    let written = pod_of(&[container("one", "first"), container("two", "second")]);
    let dir = package(&written);
    with_variable(&dir, "c");
    dir.ok(RENDER);
    let rendered = dir.read("holder.yaml");

    let as_init = |text: &str| text.replace("\n  containers:", "\n  initContainers:");
    dir.write("holder.yaml", as_init(&rendered));
    dir.ok("resolve-sinks restore");
    assert_eq!(dir.read("holder.yaml"), as_init(&written));

    dir.write("holder.yaml", &rendered);
    dir.edit("holder.yaml", &container("one", "http://h/own/"), "");
    dir.edit("holder.yaml", "- name: two", "- name: new");
    dir.run("resolve-sinks restore")
        .exits(1)
        .says("ambiguous-record");
    dir.edit("holder.yaml", "value: http://h/own/", "value: second");
    dir.ok(&format!("{RENDER} && resolve-sinks restore"));
    assert_eq!(
        dir.read("holder.yaml"),
        pod_of(&[container("new", "second")])
    );
}

#[test]
fn a_field_that_was_edited_by_hand_is_not_overwritten() {
    for edit in [
        "/^  url/s|http://h/own/|http://other|",
        "s|http://h/own/|http://other|",
    ] {
        let dir = package(CONFIG);
        with_field(&dir, "c");
        dir.ok(&format!("{RENDER}; sed -i '{edit}' holder.yaml"));
        dir.run(RENDER)
            .exits(1)
            .says("field-edited")
            .says("`'unset'`");
        dir.run("resolve-sinks check --config sinks.txt")
            .exits(1)
            .says("found 1 error and 0 warnings");
        let released = package(&dir.read("holder.yaml"));
        with_field(&released, "");
        released.ok(STABLE);
        assert_eq!(
            released.read("holder.yaml"),
            CONFIG.replace("unset", "http://other")
        );

        dir.edit("holder.yaml", "url: 'http://other'", "url: 'unset'");
        dir.ok(&format!(
            "{STABLE} && grep -q \"url: 'http://h/own/'\" holder.yaml && resolve-sinks restore"
        ));
        assert_eq!(dir.read("holder.yaml"), CONFIG);
    }
}

#[test]
fn a_variable_that_moves_changes_no_record_and_its_edit_is_still_seen() {
    let dir = package(&pod_of(&[container("one", "first")]));
    with_variable(&dir, "c");
    dir.ok(RENDER);
    dir.edit(
        "holder.yaml",
        "    env:\n",
        "    env:\n    - {name: NEW, value: x}\n",
    );
    dir.ok(&format!("{RENDER} --check"));
    dir.edit("holder.yaml", "value: http://h/own/", "value: http://other");
    dir.run(RENDER)
        .exits(1)
        .says("`one/URL` has been changed by hand");
    with_field(&dir, "");
    dir.ok(STABLE);
    assert!(dir.read("holder.yaml").ends_with("value: http://other\n"));
}

#[test]
fn a_variable_is_followed_when_its_list_is_reordered() {
    let pod = |variables: [&str; 2]| {
        format!(
            "apiVersion: v1\nkind: Pod\nmetadata:\n  name: p\nspec:\n  containers:\n  - env:\n    - {}\n    - {}\n",
            variables[0], variables[1]
        )
    };
    let (url, other) = ("{name: URL, value: unset}", "{name: OTHER, value: x}");
    let dir = package(&pod([url, other]));
    with_variable(&dir, "late");
    dir.ok(RENDER);
    dir.edit("holder.yaml", &format!("    - {other}\n"), "");
    dir.edit(
        "holder.yaml",
        "  - env:\n",
        &format!("  - env:\n    - {other}\n"),
    );
    dir.ok(STABLE);
    assert!(
        dir.read("holder.yaml")
            .contains("targetPath: $.spec.containers[0].env[1].value")
    );
    dir.ok("resolve-sinks restore");
    assert_eq!(dir.read("holder.yaml"), pod([other, url]));
}

#[test]
fn a_final_render_keeps_the_urls_and_mutations_and_no_record() {
    let comment = "  id: x # apply-time-mutation: id-${example.com/Task/a:$.metadata.uid}\n";
    let holders = format!("{}---\n{CONFIG}{comment}", sequence(&["c", "late"]));
    let mut results = Vec::new();
    for before in ["true", RENDER] {
        let dir = package(&holders);
        with_field(&dir, "late");
        dir.ok(&format!(
            "{before} && {RENDER} --final --strict && {RENDER} --final --strict --check"
        ));
        let rendered = dir.read("holder.yaml");
        assert!(!rendered.contains("fn.kpt.dev"), "{rendered}");
        assert_eq!(rendered.matches("sourceRef").count(), 3, "{rendered}");
        assert_eq!(
            spec(&dir)["steps"],
            json!([{"uri": "http://h/own/"}, {"uri": "http://h/${sink0}"}])
        );
        dir.ok(
            "resolve-sinks check --strict --set defaultNamespace=demo --set onDeferred=annotate",
        );
        results.push(rendered);
    }
    assert_eq!(results[0], results[1]);
}

#[test]
fn a_final_stream_loses_its_local_config_objects_and_no_other_byte() {
    let local = r#"{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "values", "annotations": {"config.kubernetes.io/local-config": "true"}}}"#;
    let applied = r#"{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "live"}}"#;
    let list = "apiVersion: v1\nkind: List\nitems:";
    for (input, output) in [
        ("# about L\nL\n---\nA\n", "---\nA\n"),
        ("A\n--- # L\nL\n# more\n---\nA\n---\nL", "A\n---\nA\n"),
        ("A\n---\nL\n...\nA\n", "A\n...\nA\n"),
        ("L\n...\nA\n", "A\n"),
        ("A\r\n---\r\nL\r\n", "A\r\n"),
        ("@\n- L\n- A # stays\n-\n  L\n", "@\n- A # stays\n"),
        ("@ [L, L, A, L, L]\n", "@ [A]\n"),
        ("@\n- L\n---\nA\n", "---\nA\n"),
    ] {
        let spelt = |text: &str| {
            text.replace('A', applied)
                .replace('L', local)
                .replace('@', list)
        };
        let dir = Dir::new();
        dir.write("in", spelt(input));
        assert_eq!(
            dir.ok("resolve-sinks --final < in").stdout,
            spelt(output),
            "{input}"
        );
        assert_eq!(dir.ok("resolve-sinks < in").stdout, spelt(output));
    }

    let dir = Dir::new();
    dir.write("in", local);
    assert_eq!(
        dir.run("resolve-sinks --final < in")
            .exits(2)
            .says("nothing to apply")
            .stdout,
        ""
    );
    let shared = local.replace("\"v1\"", "&v v1");
    dir.write(
        "in",
        format!(
            "{list}\n- {shared}\n- {}\n",
            applied.replace("\"v1\"", "*v ")
        ),
    );
    assert_eq!(
        dir.run("resolve-sinks --final < in")
            .exits(1)
            .says("edit-refused")
            .stdout,
        ""
    );
}

#[test]
fn a_comment_in_a_ref_survives_metadata_that_is_shared_with_a_map_in_braces() {
    for head in [
        "metadata:\n  name: p\n  labels: &l {a: b}\n  annotations: *l\n",
        "x: &m {name: p}\nmetadata: *m\n",
        "x: &m {annotations: {a: b}}\nmetadata:\n  <<: *m\n  name: p\n",
    ] {
        let sink = "spec:\n  sink:\n    ref:\n      apiVersion: example.com/v1\n      kind: Task\n      name: c # kpt-set: ${task}\n";
        let written = format!("apiVersion: sources.knative.dev/v1\nkind: PingSource\n{head}{sink}");
        let dir = package(&written);
        dir.ok(RENDER);
        let rendered = dir.read("holder.yaml");
        assert!(
            rendered.contains("sink.name: c # kpt-set: ${task}"),
            "{rendered}"
        );
        dir.ok(&format!("{STABLE} && resolve-sinks restore"));
        assert_eq!(dir.read("holder.yaml"), written);
    }
}
