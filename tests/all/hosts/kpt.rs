//! `kpt fn` and `kpt pkg update`.

use serde_json::Value as Json;

use super::PI;
use crate::support::{Dir, documents, has};

const RENDER: &str = "kpt fn render --allow-exec";

fn objects(dir: &Dir) -> Vec<(String, Vec<Json>)> {
    dir.snapshot()
        .into_keys()
        .map(|file| (file.clone(), documents(&dir.read(&file))))
        .collect()
}

#[test]
fn a_render_resolves_once_and_then_follows_an_edit() {
    if !has(&["kpt"]) {
        return;
    }
    let dir = Dir::example("ping-job");
    dir.ok(RENDER);
    assert_eq!(dir.sink_uri("source.yaml"), PI);
    let rendered = dir.snapshot();
    dir.ok(RENDER);
    assert_eq!(dir.snapshot(), rendered);
    dir.edit("runner.yaml", "8080", "9090");
    dir.ok(RENDER);
    assert_eq!(dir.sink_uri("source.yaml"), PI.replace("8080", "9090"));
    dir.ok("kpt fn eval --exec resolve-sinks -- defaultNamespace=x");
    assert_eq!(
        dir.sink_uri("source.yaml"),
        "http://runner.x.svc.cluster.local:9090/pi/${sink0}"
    );
}

#[test]
fn auto_needs_no_file_and_follows_the_service() {
    if !has(&["kpt"]) {
        return;
    }
    const EVAL: &str = "kpt fn eval --exec resolve-sinks -- unmapped=auto";
    const URL: &str = "http://reports-api.shop.svc.cluster.local:8080/run";
    for command in [RENDER, &format!("rm Kptfile; {EVAL}")] {
        let dir = Dir::example("deployment");
        dir.ok(command);
        assert_eq!(dir.sink_uri("source.yaml"), URL);
    }

    let dir = Dir::example("deployment");
    dir.edit("source.yaml", "apps/v1", "v1");
    dir.edit("source.yaml", "kind: Deployment", "kind: Service");
    dir.edit("source.yaml", "name: reports", "name: reports-api");
    let written = documents(&dir.read("source.yaml"));
    dir.ok(EVAL);
    assert_eq!(dir.sink_uri("source.yaml"), URL);
    // Once Knative can reach the Service, the ref comes back.
    dir.edit("reports.yaml", " port: 8080", " port: 80");
    dir.ok(EVAL);
    assert_eq!(documents(&dir.read("source.yaml")), written);
}

#[test]
fn the_repository_is_a_rendered_package() {
    if !has(&["kpt"]) {
        return;
    }
    let dir = Dir::new();
    dir.copy_in(".", ".");
    let before = dir.snapshot();
    dir.ok(&format!("{RENDER}; resolve-sinks render --check"))
        .says("1 function(s) in 1 package(s)");
    assert!(dir.snapshot() == before);
    dir.ok("resolve-sinks render examples/ping-job; cmp examples/{ping-job,rendered}/source.yaml");
}

#[test]
fn a_subpackage_gives_the_same_files_whether_it_or_its_parent_is_rendered() {
    if !has(&["kpt"]) {
        return;
    }
    let rendered = |command: &str| {
        let dir = Dir::example("ping-job");
        dir.add_example("ping-job", "child");
        dir.edit("child/sinks.yaml", "demo", "child");
        dir.edit("child/sinks.yaml", "http://", "https://");
        dir.ok(command);
        assert_eq!(
            dir.sink_uri("child/source.yaml"),
            "https://runner.child.svc.cluster.local:8080/pi/${sink0}"
        );
        dir.snapshot()
            .into_iter()
            .filter(|(file, _)| file.starts_with("child/"))
            .collect::<Vec<_>>()
    };
    let alone = rendered(&format!("{RENDER} child"));
    assert_eq!(rendered(RENDER), alone);
    assert_eq!(rendered("resolve-sinks render --strict"), alone);
}

#[test]
fn three_mistakes_are_all_reported_and_no_file_changes() {
    if !has(&["kpt"]) {
        return;
    }
    let dir = Dir::example("ping-job");
    let source = dir.read("source.yaml");
    dir.write(
        "a.yaml",
        source
            .replace("trigger-job", "a")
            .replace("name: pi", "name: pie"),
    );
    dir.write(
        "b.yaml",
        source.replace("trigger-job", "b") + "    uri: http://absolute\n",
    );
    dir.write(
        "c.yaml",
        source
            .replace("trigger-job", "c")
            .replace("my.batch.job/v1alpha1", "v1")
            .replace("JobDefinition", "Pod"),
    );
    let before = dir.snapshot();
    dir.run(RENDER)
        .exits(1)
        .says("JobDefinition demo/pie is not in the input")
        .says("is absolute")
        .says("is not addressable");
    assert_eq!(dir.snapshot(), before);
}

#[test]
fn render_and_kpt_agree() {
    if !has(&["kpt"]) {
        return;
    }
    let config_map = |dir: &Dir| {
        dir.edit(
            "Kptfile",
            "configPath: sinks.yaml",
            "configMap: {defaultNamespace: other, clusterDomain: corp}",
        )
    };
    let config_below = |dir: &Dir| {
        dir.ok("mkdir config; mv sinks.yaml config/");
        dir.edit("Kptfile", "sinks.yaml", "config/sinks.yaml");
    };
    type Variation<'v> = &'v dyn Fn(&Dir);
    let packages: [(&str, Variation<'_>); 5] = [
        ("ping-job", &|_| ()),
        ("event-flow", &|_| ()),
        ("config-connector", &|_| ()),
        ("ping-job", &config_map),
        ("ping-job", &config_below),
    ];
    for (example, vary) in packages {
        let [ours, theirs] = ["resolve-sinks render", RENDER].map(|command| {
            let mut dir = Dir::example(example);
            // Otherwise kpt itself annotates every Config Connector object.
            dir.set("KPT_DISABLE_ATTRIBUTION", "true");
            vary(&dir);
            dir.run("resolve-sinks render --check").exits(1);
            dir.ok(&format!("{command}; resolve-sinks render --check"));
            objects(&dir)
        });
        assert_eq!(ours, theirs, "{example}");
    }
}

#[test]
fn kpt_shows_a_finding_once_and_a_pipe_of_its_own_commands_still_shows_it() {
    if !has(&["kpt"]) {
        return;
    }
    let dir = Dir::example("ping-job");
    dir.edit("source.yaml", "name: pi", "name: tau");
    for command in [
        "kpt fn render --allow-exec --truncate-output=false",
        "kpt fn source | resolve-sinks --config sinks.yaml >/dev/null",
    ] {
        let ran = dir.run(command).exits(1);
        let printed = ran.stdout + &ran.stderr;
        assert_eq!(
            printed.matches("is not in the input").count(),
            1,
            "{printed}"
        );
    }
}
