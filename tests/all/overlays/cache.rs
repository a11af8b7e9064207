//! What gets built, and what is taken from the cache.

use fastrand::Rng;

use super::shop::{overlay, shop};
use crate::support::{Dir, has};

const CHECK: &str = "resolve-sinks check --output-format json";
const CACHE: &str = r#""$XDG_CACHE_HOME/resolve-sinks""#;

/// Puts scripts before the real builders, which count each build and tell the version in `.bin/version`.
fn spy_on(dir: &Dir, builder: &str) {
    let real = dir.ok(&format!("command -v {builder}")).stdout;
    let bin = dir.path(".bin").display().to_string();
    let script = format!(
        "#!/bin/sh\n[ $1 = version ] && exec cat {bin}/version\necho >>{bin}/builds\nexec {} \"$@\"\n",
        real.trim()
    );
    dir.write(&format!(".bin/{builder}"), script);
    dir.write(".bin/version", "v1");
    dir.ok("chmod +x .bin/*");
}

/// The exit code and the output of `check`, and how many builds it started.
fn check(dir: &Dir, flags: &str) -> ((i32, String), usize) {
    dir.write(".bin/builds", "");
    let ran = dir.run(&format!("PATH=$PWD/.bin:$PATH {CHECK} {flags}"));
    ((ran.code, ran.stdout), dir.read(".bin/builds").len())
}

fn builds(dir: &Dir, flags: &str) -> usize {
    check(dir, flags).1
}

fn watched_shop() -> Option<Dir> {
    shop().inspect(|dir| spy_on(dir, "kustomize"))
}

fn service(name: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: Service, metadata: {{name: {name}}}, spec: {{ports: [{{port: 80}}]}}}}"
    )
}

#[test]
fn only_the_overlays_that_read_an_edited_file_are_built_again() {
    let Some(dir) = watched_shop() else { return };
    dir.add_example("overlays/sinks", "test");
    overlay(&dir, "test", "transformers: [sinks.yaml]\n");
    assert_eq!([builds(&dir, ""), builds(&dir, "")], [2, 0]);

    // It is met first, and brings a directory, a manifest and a mapping of its own.
    dir.write("a/extra.yaml", service("extra"));
    dir.add_example("overlays/sinks", "a");
    let keys = "{namespace: a, resources: [extra.yaml, ../base], transformers: [sinks.yaml]}";
    dir.write("a/kustomization.yaml", keys);
    assert_eq!(builds(&dir, ""), 1);
    dir.edit("a/extra.yaml", "80", "81");
    assert_eq!(builds(&dir, ""), 1);
    dir.edit("base/trigger.yaml", "name: show", "name: tell");
    assert_eq!(builds(&dir, ""), 3);
    dir.write(".bin/version", "v2");
    assert_eq!(builds(&dir, ""), 3);
}

#[test]
fn no_cache_and_the_users_own_builder_neither_read_nor_write_it() {
    let Some(dir) = watched_shop() else { return };
    let uncached = ["--no-cache prod", "--kustomize 'kustomize build' prod"];
    assert_eq!(uncached.map(|flags| builds(&dir, flags)), [1, 1]);
    dir.ok(&format!("test ! -e {CACHE}"));
    builds(&dir, "prod");
    assert_eq!(uncached.map(|flags| builds(&dir, flags)), [1, 1]);
}

#[test]
fn a_damaged_or_shared_cache_is_not_believed() {
    let Some(dir) = watched_shop() else { return };
    dir.edit("base/trigger.yaml", "name: display", "name: dispaly");
    let right = check(&dir, "");
    for damage in [
        "truncate -s -1 *",
        "truncate -s 0 *",
        "set -- *; mv $1 x; mv $2 $1; mv x $2",
        "for it in *; do rm $it; mkfifo $it; done",
        "chmod g+w *",
        "chmod o+w .",
        "cd ..; rm -r resolve-sinks; touch resolve-sinks",
    ] {
        dir.ok(&format!("cd {CACHE}; {damage}"));
        assert_eq!(check(&dir, ""), right, "{damage}");
    }
}

#[test]
fn a_full_cache_loses_its_oldest_entries() {
    let Some(dir) = watched_shop() else { return };
    builds(&dir, "prod");
    dir.ok(&format!("cd {CACHE}; truncate -s 100M old older; touch -t 202001010000 older; touch -t 202101010000 old"));
    assert_eq!(builds(&dir, ""), 1);
    dir.ok(&format!("cd {CACHE}; test -e old; test ! -e older"));
    assert_eq!(builds(&dir, ""), 0);
}

#[test]
fn a_chart_is_cached_with_no_secret_in_sight_and_its_random_values_stay_unknown() {
    if !has(&["helm"]) {
        return;
    }
    let dir = Dir::new();
    spy_on(&dir, "helm");
    dir.write(
        "chart/Chart.yaml",
        "{apiVersion: v2, name: chart, version: 1.0.0}",
    );
    dir.write("chart/values.yaml", "password: tortoise-4471");
    dir.write(
        "chart/templates/all.yaml",
        "\
apiVersion: v1
kind: Secret
metadata: {name: login}
stringData: {password: {{ .Values.password }} }
---
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata: {name: tick}
spec:
  sink: {uri: {{ randAlpha 20 }} }
",
    );
    let (afresh, _) = check(&dir, "--no-cache");
    assert_eq!(afresh.0, 0, "{}", afresh.1);
    assert_eq!(check(&dir, ""), (afresh.clone(), 2));
    assert_eq!(check(&dir, ""), (afresh, 0));
    dir.run(&format!("grep -r -e tortoise -e Secret {CACHE}"))
        .exits(1);
    dir.edit("chart/values.yaml", "4471", "4472");
    assert_eq!(builds(&dir, ""), 2);
}

#[test]
fn an_overlay_with_no_link_is_built_only_if_it_may_have_a_missed_target() {
    let Some(dir) = watched_shop() else { return };
    dir.ok("rm -r test");
    dir.edit(
        "base/trigger.yaml",
        "name: display",
        "name: archive\n      namespace: storage",
    );
    dir.write(
        "other/service.yaml",
        service("archive") + " # *.svc.cluster.local",
    );
    for (keys, is_built) in [
        ("namespace: billing", false),
        ("namespace: storage", true),
        ("namespace: storgae", true),
        ("namePrefix: ''", true),
        ("namespace: billing\nreplacements: []", true),
    ] {
        dir.write(
            "other/kustomization.yaml",
            format!("resources: [service.yaml]\n{keys}"),
        );
        assert_eq!(
            builds(&dir, "--no-cache"),
            1 + usize::from(is_built),
            "{keys}"
        );
    }
}

#[test]
fn a_remote_base_is_no_reason_to_build_but_may_still_hold_what_is_missed() {
    let Some(dir) = watched_shop() else { return };
    dir.ok("rm -r test");
    dir.write("other/service.yaml", service("archive"));
    dir.write(
        "other/kustomization.yaml",
        "namespace: storage\nresources: [service.yaml, 'https://example.com/base?ref=v1']",
    );
    let ((code, report), count) = check(&dir, "--no-cache");
    assert_eq!((code, count), (0, 1));
    assert!(report.contains("read without the remote base"), "{report}");

    let traced = dir.fails("resolve-sinks trace --from Broker/orders --to InMemoryChannel/audit");
    assert!(
        traced.stdout.contains("maybe: no link"),
        "{}",
        traced.stdout
    );

    let elsewhere = "name: archvie\n      namespace: storage";
    dir.edit("base/trigger.yaml", "name: display", elsewhere);
    let ((_, report), count) = check(&dir, "--no-cache");
    assert_eq!(count, 2);
    assert!(report.contains("near-miss"), "{report}");
}

#[test]
fn an_overlay_that_may_have_the_sugar_controller_make_a_missed_broker_is_built() {
    let namespace = |more: &str| {
        format!("{{apiVersion: v1, kind: Namespace, metadata: {{name: prod, {more}}}}}")
    };
    let config = "{apiVersion: v1, kind: ConfigMap, metadata: {name: config-sugar, namespace: knative-eventing}, \
        data: {namespace-selector: '{}'}}";
    for (texts, code) in [
        (vec![namespace("labels: {istio-injection: enabled}")], 1),
        (
            vec![namespace("labels: {knative-eventing-injection: enabled}")],
            0,
        ),
        (vec![namespace(""), config.to_owned()], 0),
    ] {
        let Some(dir) = shop() else { return };
        dir.ok("rm -r test");
        dir.edit("base/trigger.yaml", "broker: orders", "broker: default");
        for (number, text) in texts.iter().enumerate() {
            dir.write(&format!("{number}/one.yaml"), text);
            dir.write(
                &format!("{number}/kustomization.yaml"),
                "resources: [one.yaml]",
            );
        }
        dir.run("resolve-sinks check").exits(code);
    }
}

#[test]
fn a_target_with_no_namespace_is_sought_by_its_name() {
    let Some(dir) = watched_shop() else { return };
    dir.write("plain/urls.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: urls}, data: {to: 'http://old-archive'}}");
    dir.write(
        "other/kustomization.yaml",
        "{namespace: storage, namePrefix: old-, resources: [service.yaml]}",
    );
    for (name, count) in [("billing", 0), ("archive", 1)] {
        dir.write("other/service.yaml", service(name));
        assert_eq!(builds(&dir, "--no-cache plain other"), count, "{name}");
    }
}

#[test]
fn findings_are_the_same_with_and_without_the_cache() {
    let Some(dir) = watched_shop() else { return };
    let mut rng = Rng::with_seed(25);
    let trigger = dir.read("base/trigger.yaml");
    let (mut outputs, mut spared) = (Vec::new(), 0);
    for step in 0..16 {
        let name = ["display", "dispaly", "till"][rng.usize(..3)];
        let place = ["prod", "test", "new"][rng.usize(..3)];
        match rng.u8(..5) {
            0 => dir.write("base/trigger.yaml", trigger.replace("display", name)),
            // It moves the lines of findings, and changes no build.
            1 => dir.write(
                "base/trigger.yaml",
                format!("#\n{}", dir.read("base/trigger.yaml")),
            ),
            2 => overlay(&dir, place, &format!("namePrefix: {name}-\n")),
            3 => {
                dir.write(
                    &format!("{place}/env"),
                    format!("TO=http://{name}:{}", rng.u8(80..82)),
                );
                overlay(
                    &dir,
                    place,
                    "configMapGenerator: [{name: urls, envs: [env]}]\n",
                );
            }
            _ => overlay(&dir, place, ""),
        }
        let ((cached, built), (afresh, all)) = (check(&dir, ""), check(&dir, "--no-cache"));
        assert_eq!(cached, afresh, "step {step}");
        spared += all - built;
        outputs.push(cached);
    }
    outputs.dedup();
    assert!(spared > 8 && outputs.len() > 4, "the edits prove little");
}
