//! On disk, a Kptfile's pipeline and a `.krmignore` mean what they mean to kpt.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::PI;
use crate::support::{Dir, documents, has};

const RENDER: &str = "kpt fn render --allow-exec";

fn kptfile(pipeline: Json) -> String {
    let kptfile = json!({"apiVersion": "kpt.dev/v1", "kind": "Kptfile", "metadata": {"name": "shop"}, "pipeline": pipeline});
    serde_yaml::to_string(&kptfile).unwrap()
}

/// The example in `app`, below a package that moves it to another namespace and then runs `after`.
fn moved_by_parent(after: &[Json]) -> Dir {
    let dir = Dir::new();
    dir.add_example("ping-job", "app");
    for file in ["app/source.yaml", "app/job.yaml", "app/runner.yaml"] {
        dir.edit(file, "\nmetadata:\n", "\nmetadata:\n  namespace: demo\n");
    }
    dir.write(
        "set-namespace",
        "#!/bin/sh\nsed -e 's/amespace: demo/amespace: prod/'\n",
    );
    dir.ok("chmod +x set-namespace");
    let mut mutators = vec![json!({"exec": "./set-namespace"})];
    mutators.extend_from_slice(after);
    dir.write("Kptfile", kptfile(json!({"mutators": mutators})));
    dir
}

#[test]
fn a_parents_rename_after_our_last_run_is_reported_wherever_we_see_it() {
    if !has(&["kpt"]) {
        return;
    }
    let dir = moved_by_parent(&[]);
    dir.ok(RENDER);
    // The objects have moved, and the URL has not.
    assert!(dir.read("app/runner.yaml").contains("namespace: prod"));
    assert_eq!(dir.sink_uri("app/source.yaml"), PI);
    for command in [
        "resolve-sinks check",
        "resolve-sinks check app",
        "resolve-sinks check --config app/sinks.yaml",
        "kpt fn source | resolve-sinks check -",
    ] {
        let said = dir.run(command).stderr;
        assert_eq!(
            said.matches("[runs-too-early]").count(),
            1,
            "{command}: {said}"
        );
    }
    dir.edit(
        "Kptfile",
        "pipeline:",
        "pipeline:\n  validators: [{exec: resolve-sinks}]",
    );
    dir.fails(RENDER)
        .says("`set-namespace` runs after resolve-sinks has run in a subpackage");
}

#[test]
fn a_later_run_in_the_parent_follows_the_rename_and_ends_the_error() {
    if !has(&["kpt"]) {
        return;
    }
    let dir = moved_by_parent(&[json!({"exec": "resolve-sinks", "configPath": "sinks.yaml"})]);
    dir.ok("cp app/sinks.yaml .");
    let under_kpt = dir.ok(RENDER);
    assert_eq!(dir.sink_uri("app/source.yaml"), PI.replace("demo", "prod"));
    for ran in [
        under_kpt,
        dir.ok("resolve-sinks check"),
        dir.ok("resolve-sinks check app"),
    ] {
        assert!(!ran.stderr.contains("runs after"), "{}", ran.stderr);
    }
}

#[test]
fn a_validator_writes_nothing_and_its_config_counts() {
    if !has(&["kpt"]) {
        return;
    }
    for package in [".", "app"] {
        let dir = Dir::new();
        dir.write("Kptfile", kptfile(json!({})));
        dir.add_example("ping-job", package);
        dir.edit(&format!("{package}/Kptfile"), "mutators", "validators");
        let before = dir.snapshot();
        dir.ok("resolve-sinks render")
            .says("this step is a validator");
        dir.ok(&format!("resolve-sinks render --check; {RENDER}"));
        dir.fails("resolve-sinks check").says("to `mutators`");
        let source = format!("{package}/source.yaml");
        let name = source.trim_start_matches("./");
        assert_eq!(dir.snapshot()[name], before[name]);

        dir.edit(
            &format!("{package}/Kptfile"),
            "configPath: sinks.yaml",
            "configMap: {onDeferred: error}",
        );
        for command in ["resolve-sinks check", RENDER] {
            dir.run(command).exits(1).says("`onDeferred` is `error`");
        }
    }
}

#[test]
fn a_parents_step_resolves_what_a_subpackage_only_validates() {
    if !has(&["kpt"]) {
        return;
    }
    for command in ["resolve-sinks render", RENDER] {
        let dir = Dir::example("ping-job");
        dir.ok("mkdir app; mv source.yaml app");
        let validator = json!({"exec": "resolve-sinks", "configMap": {"clusterDomain": "corp"}});
        dir.write("app/Kptfile", kptfile(json!({"validators": [validator]})));
        dir.ok(command);
        assert_eq!(dir.sink_uri("app/source.yaml"), PI, "{command}");
    }
}

#[test]
fn a_krmignore_hides_the_files_that_it_hides_from_kpt() {
    if !has(&["kpt"]) {
        return;
    }
    let dir = Dir::new();
    let files = [
        "a.yaml",
        "b.yaml",
        "{a,b}.yaml",
        "old/a.yaml",
        "old/b.yaml",
        "old/deep/a.yaml",
        "old/deep/er/a.yaml",
        "new/old/a.yaml",
        "new/old/b.yaml",
        "child/a.yaml",
        "child/old/a.yaml",
    ];
    for (number, file) in files.iter().enumerate() {
        // Each file gives one finding, which shows that it was read.
        let metadata = json!({"name": format!("ping-{number}")});
        let source = json!({"apiVersion": "sources.knative.dev/v1", "kind": "PingSource", "metadata": metadata, "spec": {}});
        dir.write(file, serde_yaml::to_string(&source).unwrap());
    }
    dir.write("Kptfile", kptfile(json!({})));
    dir.write("child/Kptfile", kptfile(json!({})));
    dir.write("child/.krmignore", "/a.yaml\n");
    // It is beside no Kptfile.
    dir.write("new/.krmignore", "*\n");
    for patterns in [
        "",
        "a.yaml",
        "/a.yaml",
        "old/a.yaml",
        "/old/a.yaml",
        "old",
        "old/",
        "/old/",
        "a.yaml/",
        "old/*",
        "old/**",
        "**/a.yaml",
        "old/**/a.yaml",
        "!a.yaml\n?.yaml",
        "old/\n!old/a.yaml",
        "old/*\n!old/a.yaml",
        "{a,b}.yaml",
        "[!a].yaml",
        "[^a].yaml",
        "  b.yaml  \r\n# a.yaml",
        "./a.yaml",
        "\\a.yaml",
        "\\a.yam?",
        "[",
    ] {
        dir.write(".krmignore", patterns);
        let listed = documents(&dir.ok("kpt fn source").stdout).remove(0);
        let sources = listed["items"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|item| item["kind"] == "PingSource");
        let theirs: BTreeSet<&str> = sources
            .map(|item| item["metadata"]["name"].as_str().unwrap())
            .collect();
        let report =
            documents(&dir.run("resolve-sinks check --output-format json").stdout).remove(0);
        let findings = report["findings"].as_array().unwrap().iter();
        let ours: BTreeSet<&str> = findings
            .map(|finding| finding["object"]["name"].as_str().unwrap())
            .collect();
        assert_eq!(ours, theirs, "{patterns}");
    }
}
