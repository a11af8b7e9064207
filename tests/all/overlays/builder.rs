//! The program that builds, and overlays that it cannot build.

use resolve_sinks::{Code, File, InMemory, Input, Listing, Options, Task, run};

use super::shop::{NOTHING, append, overlay, places, shop};
use crate::support::{Dir, has};

fn script(dir: &Dir, name: &str, body: &str) {
    dir.write(name, format!("#!/bin/sh\n{body}\n"));
    dir.ok(&format!("chmod +x {name}"));
}

fn with_a_typo() -> Option<Dir> {
    let dir = shop()?;
    dir.edit("base/trigger.yaml", "name: display", "name: dispaly");
    Some(dir)
}

#[test]
fn an_overlay_that_cannot_be_built_is_read_as_written() {
    let Some(dir) = with_a_typo() else { return };
    dir.write(
        "prod/patch.yaml",
        "{apiVersion: v1, kind: Service, metadata: {name: dispaly}}",
    );
    overlay(&dir, "prod", "patches: [{path: patch.yaml}]");
    assert_eq!(
        places(&dir, "prod"),
        [
            "near-miss base/trigger.yaml:8",
            "not-checked prod/kustomization.yaml:1"
        ]
    );
    let ran = dir
        .fails("resolve-sinks check")
        .says("in 2 units, 1 file not judged")
        .says("dispaly");
    assert!(!ran.stderr.contains("copy-"), "{}", ran.stderr);
    dir.fails("resolve-sinks check --kustomize none")
        .says("2 files not judged")
        .says("near-miss");
    dir.ok("resolve-sinks explain --kustomize none test")
        .says("Trigger show");
}

#[test]
fn kubectl_builds_where_kustomize_is_missing() {
    let Some(dir) = shop() else { return };
    let kustomize = dir.ok("command -v kustomize").stdout;
    let check = r#"us=$(command -v resolve-sinks); PATH=$PWD/bin "$us" check"#;
    dir.fails(check)
        .says("2 files not judged")
        .says("neither kustomize nor kubectl");
    script(
        &dir,
        "bin/kubectl",
        &format!(r#"[ "$1" = kustomize ] && {} build "$2""#, kustomize.trim()),
    );
    dir.ok(check).says("12 links in 2 units\n");
}

#[test]
fn a_builder_that_hangs_is_stopped_with_all_that_it_started() {
    let Some(dir) = with_a_typo() else { return };
    // The lock is held for as long as the grandchild lives.
    script(&dir, "hang", "flock lock sleep 600 & wait");
    dir.fails(
        "mkdir tmp; TMPDIR=$PWD/tmp resolve-sinks check --kustomize ./hang --build-timeout 1 prod",
    )
    .says("timed out")
    .says("near-miss");
    dir.ok("flock --wait 60 lock true; rmdir tmp");
}

#[test]
fn a_terminal_is_told_how_many_builds_are_done() {
    let Some(dir) = shop().filter(|_| has(&["script"])) else {
        return;
    };
    // Whichever build starts second is the slow one.
    script(
        &dir,
        "slow",
        "mkdir started || sleep 3; exec kustomize build \"$@\"",
    );
    let ran = dir.ok("TERM=xterm script -qec 'resolve-sinks check --kustomize ./slow' /dev/null");
    ran.says("1 build done (");
}

#[test]
fn a_builder_that_prints_nothing_is_no_all_clear() {
    let Some(dir) = shop() else { return };
    for (builder, reason) in [
        ("true", "printed no objects"),
        ("false", "ended with"),
        ("'echo ['", "does not parse"),
        ("./absent", "was not found"),
    ] {
        dir.fails(&format!("resolve-sinks check --kustomize {builder}"))
            .says("2 files not judged")
            .says(reason);
    }
    dir.run("resolve-sinks check --kustomize ''").exits(2);
}

#[test]
fn the_users_own_builder_may_run_plugins_and_read_outside() {
    let Some(dir) = with_a_typo() else { return };
    let service =
        "{apiVersion: v1, kind: Service, metadata: {name: dispaly}, spec: {ports: [{port: 80}]}}";
    script(
        &dir,
        "prod/generate",
        &format!("cat >/dev/null; echo '{service}'"),
    );
    dir.write(
        "generator.yaml",
        "apiVersion: example.com/v1\nkind: Extra\nmetadata:\n  name: extra\n  annotations:\n    \
         config.kubernetes.io/function: 'exec: {path: ./generate}'\n",
    );
    overlay(&dir, "prod", "generators: [../generator.yaml]\n");
    let own = "--kustomize 'kustomize build --enable-alpha-plugins --enable-exec \
               --load-restrictor LoadRestrictionsNone' prod";
    assert_eq!(places(&dir, own), NOTHING);
    append(&dir, "prod/kustomization.yaml", "namePrefix: p-\n");
    assert!(places(&dir, own).contains(&"stale-name base/trigger.yaml:6".to_owned()));
}

#[test]
fn the_library_reads_overlays_as_written_when_it_has_no_builder() {
    let Some(dir) = with_a_typo() else { return };
    let files = dir
        .snapshot()
        .into_iter()
        .map(|(name, bytes)| File::new(name, bytes));
    let input = Input::Directory(Listing {
        files: files.collect(),
        ..Listing::default()
    });
    let report = run(&InMemory, Task::Check, vec![input], Options::default());
    let codes: Vec<Code> = report.findings.iter().map(|finding| finding.code).collect();
    assert_eq!(codes, [Code::NearMiss, Code::NotChecked, Code::NotChecked]);
    assert_eq!(report.skipped.len(), 2);
}

#[test]
fn each_overlay_is_built_once_from_its_own_files() {
    let Some(dir) = shop() else { return };
    for number in 0..10 {
        overlay(&dir, &format!("tenant{number}"), "");
    }
    let kustomize = dir.ok("command -v kustomize").stdout;
    script(
        &dir,
        "bin/kustomize",
        &format!(
            r#"[ "$1" = version ] || find "$2" -type f | wc -l >> log; exec {} "$@""#,
            kustomize.trim()
        ),
    );
    dir.ok("PATH=$PWD/bin:$PATH resolve-sinks check")
        .says("in 12 units\n");
    // Eight manifests, two kustomizations, and two files of ours.
    assert_eq!(
        dir.read("log").split_whitespace().collect::<Vec<_>>(),
        ["12"; 12]
    );
}

#[test]
fn a_signal_stops_the_builders_and_removes_their_directories() {
    let Some(dir) = shop() else { return };
    // The lock is held for as long as a grandchild lives.
    script(
        &dir,
        "hang",
        "flock --shared lock sh -c 'touch started; exec sleep 60' & wait",
    );
    for (signal, code) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        dir.ok(&format!(
            "mkdir tmp; TMPDIR=$PWD/tmp resolve-sinks check --kustomize ./hang & us=$!
             for _ in $(seq 600); do [ -f started ] || sleep 0.1; done
             kill -{signal} $us; wait $us || echo \"ended with $?\""
        ))
        .says(&format!("ended with {code}"));
        dir.ok("flock --wait 20 lock true; rmdir tmp; rm started");
    }
}

#[test]
fn a_failed_build_gives_its_cause_and_no_secret() {
    let Some(dir) = shop() else { return };
    dir.write(
        "base/notes.yaml",
        "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {pin: private}}",
    );
    dir.write("prod/again.yaml", dir.read("base/broker.yaml"));
    dir.write("top/kustomization.yaml", "resources: [../prod]");
    let replacement = |source: &str| {
        format!(
            "replacements: [{{source: {{{source}}}, targets: [{{select: {{kind: Trigger}}, fieldPaths: [spec.broker]}}]}}]"
        )
    };
    for (more, cause) in [
        (
            "bases: [again.yaml]",
            "prod/again.yaml: may not add resource with an already registered id: Broker",
        ),
        (
            "bases: [../base]",
            "may not add resource with an already registered id",
        ),
        (
            &replacement("kind: Broker, fieldPath: spec.nope"),
            "fieldPath 'spec.nope' is missing for replacement source Broker",
        ),
        (
            &replacement(
                "kind: Secret, fieldPath: stringData.pin, options: {delimiter: x, index: 3}",
            ),
            "options.index 3 is out of bounds",
        ),
        (
            "configMapGenerator: [{name: a, behavior: merge}]",
            "the generated ConfigMap a does not exist; cannot merge",
        ),
        (
            "patches: [{patch: 'stringData: pin: private'}]",
            "unable to parse SM or JSON patch",
        ),
        (
            r#"patches: [{patch: "- op: add\n  path: /stringData/pin\n  value: private"}]"#,
            "must specify a target for JSON patch",
        ),
    ] {
        overlay(&dir, "prod", more);
        let ran = dir
            .fails("resolve-sinks check top")
            .says(&format!("kustomize says: {cause}"));
        assert!(!ran.stderr.contains("private"), "{}", ran.stderr);
    }
}
