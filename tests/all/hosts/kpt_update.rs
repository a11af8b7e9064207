//! A resolved ref through `kpt pkg update`, and through kpt's own rewriting of a file.

use super::PI;
use crate::support::{Dir, documents, has};

const RENDER: &str = "kpt fn render --allow-exec";
const UPSTREAM: &str = "upstream.git/package";

/// Upstream has the jobs `pi` and `tau`. `local` is a rendered copy of what `prepare` leaves of it.
fn copy_of_upstream(prepare: impl Fn(&Dir)) -> Option<Dir> {
    if !has(&["kpt", "git"]) {
        return None;
    }
    let mut dir = Dir::new();
    dir.set("KPT_CACHE_DIR", dir.path("cache"));
    dir.add_example("ping-job", UPSTREAM);
    let job = dir.read(&format!("{UPSTREAM}/job.yaml"));
    dir.write(
        &format!("{UPSTREAM}/tau.yaml"),
        job.replace("pi\n", "tau\n"),
    );
    prepare(&dir);
    dir.ok("cd upstream.git; git init -qb main; git add .; git commit -qm one; git tag v1");
    dir.ok(&format!(
        "kpt pkg get \"file://$PWD/{UPSTREAM}@v1\" local; {RENDER} local"
    ));
    Some(dir)
}

fn render_upstream(dir: &Dir) {
    dir.ok(&format!("{RENDER} {UPSTREAM}"));
}

fn edit_upstream(dir: &Dir, file: &str, from: &str, to: &str) {
    dir.edit(&format!("{UPSTREAM}/{file}"), from, to);
}

/// Releases upstream as it is now, and merges that into `local`.
fn update(dir: &Dir) {
    dir.ok("(cd upstream.git; git commit -qam two; git tag v2); kpt pkg update local@v2");
}

#[test]
fn upstream_retargets_a_ref_that_only_we_have_rendered() {
    let Some(dir) = copy_of_upstream(|_| ()) else {
        return;
    };
    assert_eq!(dir.sink_uri("local/source.yaml"), PI);
    edit_upstream(&dir, "source.yaml", "name: pi", "name: tau");
    update(&dir);
    dir.ok(&format!("{RENDER} local"));
    assert_eq!(
        documents(&dir.read("local/source.yaml"))[0]["spec"]["sink"],
        serde_json::json!({"uri": PI.replace("/pi/", "/tau/")})
    );
}

#[test]
fn our_target_and_upstreams_new_port_both_reach_the_url() {
    let by_annotation = ("sink.name: pi", "sink.name: tau");
    let by_ref = (
        "  sink:\n",
        "  sink:\n    ref: {apiVersion: my.batch.job/v1alpha1, kind: JobDefinition, name: tau}\n",
    );
    for (from, to) in [by_annotation, by_ref] {
        let Some(dir) = copy_of_upstream(render_upstream) else {
            return;
        };
        dir.edit("local/source.yaml", from, to);
        dir.ok(&format!("{RENDER} local"));

        edit_upstream(&dir, "runner.yaml", "8080", "9090");
        render_upstream(&dir);
        update(&dir);
        dir.ok(&format!(
            "{RENDER} local; resolve-sinks check --strict local"
        ));
        assert_eq!(
            dir.sink_uri("local/source.yaml"),
            PI.replace("8080/pi/", "9090/tau/")
        );
        let source = documents(&dir.read("local/source.yaml")).remove(0);
        let mutations =
            source["metadata"]["annotations"]["config.kubernetes.io/apply-time-mutation"].as_str();
        let entries = documents(mutations.unwrap()).remove(0);
        assert_eq!(entries.as_array().unwrap().len(), 1);
        assert_eq!(entries[0]["sourceRef"]["name"], "tau");
    }
}

fn name_the_namespace(dir: &Dir) {
    edit_upstream(
        dir,
        "source.yaml",
        "name: pi\n",
        "name: pi\n      namespace: demo\n",
    );
}

#[test]
fn a_namespace_that_a_rendered_upstream_deletes_goes() {
    let Some(dir) = copy_of_upstream(|dir| {
        name_the_namespace(dir);
        render_upstream(dir);
    }) else {
        return;
    };
    edit_upstream(
        &dir,
        "source.yaml",
        "    ref.fn.kpt.dev/sink.namespace: demo\n",
        "",
    );
    render_upstream(&dir);
    update(&dir);
    dir.ok(&format!("{RENDER} local; resolve-sinks restore local"));
    let source = documents(&dir.read("local/source.yaml")).remove(0);
    assert_eq!(
        source["spec"]["sink"]["ref"],
        serde_json::json!({"apiVersion": "my.batch.job/v1alpha1", "kind": "JobDefinition", "name": "pi"})
    );
}

#[test]
fn a_namespace_that_an_unrendered_upstream_deletes_is_not_kept() {
    let Some(dir) = copy_of_upstream(|dir| {
        edit_upstream(
            dir,
            "source.yaml",
            "name: pi\n",
            "name: pi\n      namespace: far\n",
        );
        for file in ["job", "runner"] {
            dir.ok(&format!("cd {UPSTREAM}; sed 's/^metadata:$/&\\n  namespace: far/' {file}.yaml > far-{file}.yaml"));
        }
    }) else {
        return;
    };
    edit_upstream(&dir, "source.yaml", "      namespace: far\n", "");
    update(&dir);
    dir.run(&format!("{RENDER} local"))
        .exits(1)
        .says("keeps its `namespace: far`");
    dir.edit(
        "local/source.yaml",
        "    ref.fn.kpt.dev/sink.namespace: far\n",
        "",
    );
    dir.ok(&format!("{RENDER} local"));
    assert_eq!(dir.sink_uri("local/source.yaml"), PI);
}

#[test]
fn a_relative_uri_stays_until_an_unrendered_upstream_deletes_it() {
    for (file, from, to, uri) in [
        ("tau.yaml", "tau", "rho", format!("{PI}?now")),
        ("source.yaml", "    uri: ?now\n", "", PI.to_owned()),
    ] {
        let Some(dir) = copy_of_upstream(|dir| {
            edit_upstream(
                dir,
                "source.yaml",
                "name: pi\n",
                "name: pi\n    uri: ?now\n",
            )
        }) else {
            return;
        };
        edit_upstream(&dir, file, from, to);
        update(&dir);
        dir.ok("resolve-sinks render --strict local");
        assert_eq!(dir.sink_uri("local/source.yaml"), uri);
    }
}

#[test]
fn a_setter_comment_stays_on_its_value_through_renders() {
    let Some(dir) = copy_of_upstream(|dir| {
        edit_upstream(dir, "source.yaml", "name: pi", "name: pi # kpt-set: ${job}")
    }) else {
        return;
    };
    dir.ok(&format!("{RENDER} local"));
    // This is all that `apply-setters` does: it replaces the value before the comment.
    dir.edit(
        "local/source.yaml",
        ": pi # kpt-set: ${job}",
        ": tau # kpt-set: ${job}",
    );
    dir.ok(&format!(
        "{RENDER} local; resolve-sinks check --strict local"
    ));
    assert_eq!(
        dir.sink_uri("local/source.yaml"),
        PI.replace("/pi/", "/tau/")
    );
    dir.ok("resolve-sinks restore local");
    assert!(
        dir.read("local/source.yaml")
            .contains("      name: tau # kpt-set: ${job}\n")
    );
}

/// Upstream has rendered a Sequence whose steps are `pi` and `tau`.
fn copy_with_steps() -> Option<Dir> {
    copy_of_upstream(|dir| {
        let head = "apiVersion: flows.knative.dev/v1\nkind: Sequence\nmetadata:\n  name: s\nspec:\n  steps:\n";
        let step = |name| {
            format!(
                "  - ref: {{apiVersion: my.batch.job/v1alpha1, kind: JobDefinition, name: {name}}}\n"
            )
        };
        dir.write(
            &format!("{UPSTREAM}/steps.yaml"),
            [head, &step("pi"), &step("tau")].concat(),
        );
        render_upstream(dir);
    })
}

/// The job in the URL of each step.
fn steps(dir: &Dir) -> Vec<String> {
    let sequence = documents(&dir.read("local/steps.yaml")).remove(0);
    let job = |step: &serde_json::Value| {
        step["uri"]
            .as_str()
            .unwrap()
            .split('/')
            .nth(3)
            .unwrap()
            .to_owned()
    };
    sequence["spec"]["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(job)
        .collect()
}

#[test]
fn a_step_of_ours_that_upstreams_list_displaces_is_reported_and_shifts_no_other() {
    let Some(dir) = copy_with_steps() else {
        return;
    };
    let first = "  steps:\n  - ref: {apiVersion: my.batch.job/v1alpha1, kind: JobDefinition, name: tau}\n    uri: ?mine\n";
    dir.edit("local/steps.yaml", "  steps:\n", first);
    dir.ok(&format!("{RENDER} local"));
    assert_eq!(steps(&dir), ["tau", "pi", "tau"]);
    edit_upstream(&dir, "runner.yaml", "8080", "9090");
    render_upstream(&dir);
    update(&dir);
    dir.ok(&format!("{RENDER} local")).says("is forgotten");
    assert_eq!(steps(&dir), ["pi", "tau"]);
}

#[test]
fn our_edit_of_a_step_that_upstream_deletes_reaches_no_other() {
    let Some(dir) = copy_with_steps() else {
        return;
    };
    let name = "steps.0.name: pi\n";
    dir.edit(
        "local/steps.yaml",
        name,
        &format!("{name}    ref.fn.kpt.dev/steps.0.uri: ?mine\n"),
    );
    dir.ok(&format!("{RENDER} local"));
    edit_upstream(&dir, "steps.yaml", &format!("  - uri: {PI}\n"), "");
    render_upstream(&dir);
    update(&dir);
    dir.run("resolve-sinks render local")
        .exits(1)
        .says("`ref.fn.kpt.dev/steps.0.uri` belongs to no ref");
}

#[test]
fn a_url_of_ours_that_an_update_takes_back_is_an_error_with_a_way_out() {
    let Some(dir) = copy_of_upstream(render_upstream) else {
        return;
    };
    let mine = "    uri: https://mine.test";
    dir.edit("local/source.yaml", &format!("    uri: {PI}"), mine);
    dir.ok(&format!("{RENDER} local"));
    edit_upstream(&dir, "runner.yaml", "8080", "9090");
    render_upstream(&dir);
    update(&dir);
    dir.run("resolve-sinks render local")
        .exits(1)
        .says("kpt pkg update");
    dir.edit(
        "local/source.yaml",
        &format!("    uri: {}", PI.replace("8080", "9090")),
        mine,
    );
    dir.ok("resolve-sinks render local").says("ref-forgotten");
    assert_eq!(dir.sink_uri("local/source.yaml"), "https://mine.test");
}

#[test]
fn steps_that_differ_only_in_their_tokens_are_not_put_back_in_upstreams_order() {
    let reference = |name| {
        format!("ref: {{apiVersion: my.batch.job/v1alpha1, kind: JobDefinition, name: {name}}}")
    };
    let (pi, tau) = (reference("pi"), reference("tau"));
    let Some(dir) = copy_of_upstream(|dir| {
        edit_upstream(dir, "sinks.yaml", "/{{ ref.name }}/", "/");
        let head =
            "apiVersion: flows.knative.dev/v1\nkind: Sequence\nmetadata:\n  name: s\nspec:\n";
        let spec = format!("  steps:\n  - {pi}\n  - {tau}\n  reply:\n    {pi}\n    uri: ?one\n");
        dir.write(&format!("{UPSTREAM}/steps.yaml"), format!("{head}{spec}"));
        render_upstream(dir);
    }) else {
        return;
    };
    let uri = |token| format!("uri: {}", PI.replace("pi/${sink0}", token));
    let as_rendered = format!("  - {}\n  - {}\n", uri("${sink0}"), uri("${sink1}"));
    let swapped = format!("  - {tau}\n  - {pi}\n");
    dir.edit("local/steps.yaml", &as_rendered, &swapped);
    dir.ok(&format!("{RENDER} local"));
    edit_upstream(&dir, "steps.yaml", "reply.uri: \"?one", "reply.uri: \"?two");
    render_upstream(&dir);
    update(&dir);
    dir.run("resolve-sinks render local")
        .exits(1)
        .says("ambiguous-record");

    dir.edit("local/steps.yaml", &as_rendered, &swapped);
    dir.ok("resolve-sinks render --strict local && resolve-sinks restore local");
    assert!(dir.read("local/steps.yaml").contains(&swapped));
}
