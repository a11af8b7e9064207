//! When an observed value may be used, and when it may be used again.

use serde_json::json;

use super::{PING, RENDER, STABLE, package};
use crate::support::{Dir, mapping};

const OBSERVE: &str = "resolve-sinks render --config sinks.txt --observed live.txt";

/// The URL is the Task's `status.host`. The arguments are more keys of the live Task.
fn observing(metadata: &str, status: &str) -> Dir {
    let dir = package(PING);
    let rules = json!([{"match": {"kind": "Task"}, "url": "http://{{ object.status.host | regex_extract('([a-z]+).test', 1) }}"}]);
    dir.write(
        "sinks.txt",
        mapping(&json!({"defaultNamespace": "demo", "onDeferred": "keep", "rules": rules})),
    );
    observe(&dir, metadata, status);
    dir
}

fn observe(dir: &Dir, metadata: &str, status: &str) {
    dir.write("live.txt", format!("{{apiVersion: example.com/v1, kind: Task, metadata: {{name: a, namespace: demo, {metadata}}}, status: {{{status}}}}}"));
}

#[test]
fn a_source_that_is_not_ready_gives_no_value_and_confirms_none() {
    for (metadata, status) in [
        ("deletionTimestamp: '2030-01-01T00:00:00Z'", ""),
        ("generation: 10", "observedGeneration: 9"),
        (
            "generation: 2",
            "conditions: [{type: Ready, status: 'True', observedGeneration: 1}]",
        ),
    ] {
        let status = format!("host: one.test, {status}");
        let dir = observing(metadata, &status);
        dir.ok(OBSERVE).says("deferred-kept");
        assert_eq!(dir.read("holder.yaml"), PING);
        observe(
            &dir,
            "generation: 2, deletionTimestamp: null",
            "host: two.test, observedGeneration: 2",
        );
        dir.ok(OBSERVE);
        assert_eq!(dir.sink_uri("holder.yaml"), "http://two");
        observe(&dir, metadata, &status);
        dir.run(OBSERVE)
            .exits(1)
            .says("stale-observed")
            .says("1 error and 0 warnings");
        dir.ok(&format!("resolve-sinks restore && {OBSERVE}"))
            .says("deferred-kept");
    }
}

#[test]
fn a_value_is_not_used_after_its_holder_or_its_source_has_been_renamed() {
    for edit in ["s/name: ping/name: pong/", "s/demo/prod/g"] {
        let dir = observing("", "host: one.test");
        dir.ok(&format!("{OBSERVE}; sed -i '{edit}; s/one.test/two.test/' live.txt; sed -i '{edit}' *.yaml sinks.txt"));
        dir.run(RENDER)
            .exits(1)
            .says("was not observed for this object");
        dir.ok(&format!("{OBSERVE} && {STABLE}"));
        assert_eq!(dir.sink_uri("holder.yaml"), "http://two");
    }
}

#[test]
fn a_value_stays_with_a_holder_that_kustomize_renames() {
    let dir = observing("", "host: one.test");
    dir.ok(OBSERVE);
    let history = ["Kinds: PingSource", "Names: ping", "Namespaces: demo"]
        .map(|it| format!("    internal.config.kubernetes.io/previous{it}\n"));
    dir.edit(
        "holder.yaml",
        "ping\n  annotations:\n",
        &format!("dev-ping\n  annotations:\n{}", history.concat()),
    );
    dir.ok(STABLE);
    assert_eq!(dir.sink_uri("holder.yaml"), "http://one");
}

#[test]
fn a_value_with_a_credential_is_neither_recorded_nor_shown() {
    for host in [
        "https://me:HIDE@one.test/",
        "https://one.test/?api-key=HIDE",
        "Server=one.test;Password=HIDE",
    ] {
        let dir = observing("", &format!("host: '{host}'"));
        let ran = dir
            .run(&format!("{OBSERVE} --diff"))
            .exits(1)
            .says("secret-read");
        assert!(!(ran.stdout + &ran.stderr).contains("HIDE"));
    }
    let dir = observing("", "accessToken: hide.test");
    dir.edit("sinks.txt", "status.host", "status.accessToken");
    dir.run(OBSERVE).exits(1).says("secret-read");
    observing("", "host: 'https://one.test/token?sort=a'").ok(OBSERVE);
}
