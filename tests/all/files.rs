//! The walk, encodings, and writes that fail half-way.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use crate::support::{Dir, PING_AND_TASK, documents, mapping, task_rule};

const RENDER: &str = "resolve-sinks render --config sinks.txt";

/// A directory with `count` files that each need a change.
fn pending(count: usize) -> Dir {
    let dir = Dir::new();
    dir.write("sinks.txt", mapping(&task_rule("http://h/{{ ref.name }}")));
    (0..count).for_each(|number| {
        dir.write(
            &format!("{number}.yaml"),
            PING_AND_TASK.replace("demo", &format!("n{number}")),
        )
    });
    dir
}

#[test]
fn a_write_keeps_the_mode_and_leaves_other_files_untouched() {
    let dir = pending(1);
    dir.write("other.yaml", "{apiVersion: v1, kind: A}");
    fs::set_permissions(dir.path("0.yaml"), fs::Permissions::from_mode(0o750)).unwrap();
    let stamp = || {
        fs::metadata(dir.path("other.yaml"))
            .map(|it| (it.ino(), it.modified().unwrap()))
            .unwrap()
    };
    let before = stamp();
    dir.ok(RENDER);
    assert_eq!(dir.sink_uri("0.yaml"), "http://h/nightly");
    assert_eq!(
        (
            fs::metadata(dir.path("0.yaml")).unwrap().mode() & 0o777,
            stamp()
        ),
        (0o750, before)
    );
}

#[test]
fn one_read_only_file_stops_every_write() {
    let dir = pending(3);
    let before = dir.snapshot();
    dir.run(&format!("chmod a-w 2.yaml; {RENDER}"))
        .exits(2)
        .says("2.yaml cannot be written: it is read-only");
    assert_eq!(dir.snapshot(), before);
    dir.ok(&format!("chmod u+w 2.yaml; {RENDER}; {RENDER} --check"));
}

/// A limit on file size fails a write as a full disk does, or kills the process in the middle of one.
#[test]
fn a_failed_write_or_a_kill_tears_no_file_and_the_next_run_finishes() {
    for (signal, is_killed) in [("trap '' XFSZ;", false), ("", true)] {
        let dir = pending(3);
        dir.edit(
            "1.yaml",
            "spec:\n",
            &format!("# {}\nspec:\n", "x".repeat(20_000)),
        );
        let before = dir.snapshot();
        let ran = dir.run(&format!("{signal} ulimit -c 0; ulimit -f 8; {RENDER}"));
        assert_eq!(ran.code == 2, !is_killed, "{}", ran.stderr);
        let after = dir.snapshot();
        assert!(before.iter().all(|(name, bytes)| after[name] == *bytes));
        assert_eq!(after.len() > before.len(), is_killed);
        dir.ok(&format!("{RENDER}; {RENDER} --check"));
        assert!(dir.snapshot().keys().eq(before.keys()));
    }
}

#[test]
fn the_walk_skips_ignored_files_symlinks_patches_and_templates() {
    let dir = pending(1);
    let broken = "apiVersion: v1\nkind: [";
    dir.write(".gitignore", "build/\n");
    dir.write("sub/.krmignore", "draft.yaml\n");
    dir.write("chart/Chart.yaml", "{apiVersion: v2, name: chart}");
    dir.write("app/Kptfile", "{apiVersion: kpt.dev/v1, kind: Kptfile}");
    dir.write("app/kustomization.yaml", "patches: [{path: ../patch.yaml}]");
    dir.write("tsconfig.json", "// not JSON\n{");
    for file in [
        "build/a.yaml",
        "sub/draft.yaml",
        "chart/templates/a.yaml",
        "patch.yaml",
        "notes.txt",
    ] {
        dir.write(file, broken);
    }
    symlink("notes.txt", dir.path("link.yaml")).unwrap();
    symlink("build", dir.path("linked")).unwrap();
    assert_eq!(dir.ok(RENDER).stderr, "rewrote 0.yaml\n");
    dir.write(
        "sub/other.yaml",
        format!("note: '{{{{ x }}}}'\n{broken}\n---\n{PING_AND_TASK}"),
    );
    dir.run(RENDER).exits(2).says("sub/other.yaml:");
}

#[test]
fn a_kustomize_tree_is_left_alone_but_its_kept_refs_are_checked() {
    let dir = Dir::example("overlays");
    let before = dir.snapshot();
    dir.ok("resolve-sinks render; resolve-sinks render --config sinks/sinks.yaml")
        .says("base: skipped this directory and 3 more");
    assert_eq!(dir.snapshot(), before);
    dir.ok("resolve-sinks check --strict");
    dir.ok("resolve-sinks render --config sinks/sinks.yaml --set defaultNamespace=x base")
        .says("rewrote base/source.yaml");
    dir.write(
        "base/more.yaml",
        PING_AND_TASK.replace("example.com/v1, kind: Task", "apps/v1, kind: Deployment"),
    );
    dir.run("resolve-sinks check")
        .exits(1)
        .says("not-addressable");
}

#[test]
fn utf_16_is_read_everywhere_and_written_back_as_it_came() {
    let utf_16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    let (clean, dir) = (Dir::new(), Dir::new());
    let live = "apiVersion: example.com/v1\nkind: Task\nmetadata: {name: nightly, namespace: demo, uid: u}\n";
    for (file, text) in [
        ("a.yaml", PING_AND_TASK),
        (
            "sinks.txt",
            &mapping(&task_rule("http://h/{{ object.metadata.uid }}")),
        ),
        ("live.txt", live),
    ] {
        clean.write(file, text);
        dir.write(file, utf_16(text));
    }
    for dir in [&clean, &dir] {
        dir.ok(&format!("{RENDER} --observed live.txt"));
    }
    assert_eq!(clean.sink_uri("a.yaml"), "http://h/u");
    assert_eq!(dir.snapshot()["a.yaml"], utf_16(&clean.read("a.yaml")));
    dir.write(
        "a.yaml",
        [
            b"apiVersion: v1\nkind: caf\xe9\n---\n",
            PING_AND_TASK.as_bytes(),
        ]
        .concat(),
    );
    dir.run(RENDER)
        .exits(2)
        .says("a.yaml:2:10")
        .says("not UTF-8");
}

#[test]
fn utf_16_json_needs_no_byte_order_mark() {
    let json = documents(PING_AND_TASK)[0].to_string();
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf_16 = |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(unit).collect() };
        let dir = pending(0);
        dir.write("task.yaml", documents(PING_AND_TASK)[1].to_string());
        dir.write("ping.json", utf_16(&json));
        dir.write("other.json", utf_16("not a manifest: ["));
        dir.ok(RENDER).says("rewrote ping.json");
        dir.ok("resolve-sinks restore");
        assert_eq!(dir.snapshot()["ping.json"], utf_16(&json));
    }
}

#[test]
fn restore_gives_back_the_bytes_of_unusual_files() {
    let (ping, task) = PING_AND_TASK.split_once("---\n").unwrap();
    let mut rule = task_rule("http://h/{{ object.metadata.uid }}/");
    rule["rules"][0]["audience"] = "ours".into();
    let by_hand = "metadata:\n  name: ping\n  namespace: demo\n  annotations:\n    \
        config.kubernetes.io/apply-time-mutation: |\n      \
        - {sourceRef: {group: example.com, kind: Task, name: nightly, namespace: demo}, \
        sourcePath: $.kind, targetPath: $.spec.data}";
    let without_metadata = ping.replace("metadata:\n  name: ping\n  namespace: demo\n", "");
    let commented = "  data: | # apply-time-mutation: x${example.com/Task/nightly:$.kind}\n    old";
    for text in [
        format!("{ping}    audience: ''\n"),
        format!("{ping}    audience: # later\n"),
        format!("{ping}    uri: |\n      run"),
        format!("{ping}{commented}"),
        format!("{without_metadata}  data: x\n{by_hand}"),
        ping.replace("}\n", "}#comment\n"),
    ] {
        let dir = Dir::new();
        dir.write("sinks.txt", mapping(&rule));
        dir.write("task.yaml", task);
        dir.write("ping.yaml", &text);
        dir.ok(RENDER).says("rewrote ping.yaml");
        dir.ok(&format!("{RENDER} --check; resolve-sinks restore"));
        assert_eq!(dir.read("ping.yaml"), text);
    }
}

#[test]
fn restore_keeps_line_ends_that_were_converted_after_the_render() {
    let text = PING_AND_TASK.replace("}\n---", "}\n    uri: >-\n      ?run\n---");
    for (before, after) in [("\n", "\r\n"), ("\r\n", "\n")] {
        let dir = pending(0);
        dir.write("a.yaml", text.replace('\n', before));
        dir.ok(RENDER);
        dir.write("a.yaml", dir.read("a.yaml").replace(before, after));
        dir.ok("resolve-sinks restore");
        assert_eq!(dir.read("a.yaml"), text.replace('\n', after));
    }
}

#[test]
fn a_path_that_an_earlier_release_left_unquoted_still_matches() {
    let dir = Dir::new();
    let url = "http://h/{{ object.status['zone-2east'] }}/{{ object.status['x--y'] }}";
    dir.write("sinks.txt", mapping(&task_rule(url)));
    dir.write("a.yaml", PING_AND_TASK);
    dir.write(
        "live.txt",
        "{apiVersion: example.com/v1, kind: Task, metadata: {name: nightly, namespace: demo}, status: {x--y: seen}}",
    );
    dir.ok(&format!("{RENDER} --observed live.txt"));
    dir.edit("a.yaml", "['x--y']", ".x--y");
    let rendered = dir.read("a.yaml");

    // The observed value is found again, and the entry that kpt could not read is mended.
    dir.edit("a.yaml", "['zone-2east']", ".zone-2east");
    dir.ok(RENDER);
    assert_eq!(dir.sink_uri("a.yaml"), "http://h/${sink0}/seen");
    assert_eq!(
        dir.read("a.yaml"),
        rendered.replace("\"$.status.x--y\"", "$.status.x--y")
    );
}

#[test]
fn a_file_that_two_paths_name_is_planned_once() {
    let dir = pending(1);
    assert_eq!(
        dir.ok(&format!("{RENDER} . ./0.yaml \"$PWD\"")).stderr,
        "rewrote 0.yaml\n"
    );
}

#[test]
fn ignore_files_reach_no_further_than_for_git_and_kpt() {
    let dir = Dir::new();
    dir.add_example("ping-job", "repo/package");
    dir.write(".gitignore", "*.yaml\n");
    dir.write("repo/.krmignore", "package/\n");
    dir.run("cd repo; git init -q; resolve-sinks render --check")
        .exits(1)
        .says("would rewrite package/source.yaml");
    dir.write("repo/.gitignore", "source.yaml\n");
    dir.ok("cd repo/package; resolve-sinks render --check");
    dir.run("cd repo; resolve-sinks check --set unmapped=error . package/source.yaml")
        .exits(1)
        .says("unmapped-ref");
}

#[test]
fn a_dot_in_its_name_takes_no_directory_from_the_kustomization_above() {
    let dir = Dir::new();
    dir.write("kustomization.yaml", "resources: [.parts/real.yaml]");
    dir.write(".parts/real.yaml", PING_AND_TASK);
    dir.ok("resolve-sinks render --set unmapped=error .parts")
        .says(".parts: skipped this directory");
}

#[test]
fn a_directory_below_a_kustomization_is_kustomizes_too() {
    let dir = pending(0);
    dir.write(
        "app/kustomization.yaml",
        "patches: [{path: parts/patch.yaml}]",
    );
    dir.write("app/parts/patch.yaml", PING_AND_TASK);
    dir.write("app/parts/real.yaml", PING_AND_TASK.replace("demo", "real"));
    dir.ok("resolve-sinks render --set unmapped=error app/parts")
        .says("app/parts: skipped this directory");
    assert_eq!(
        dir.ok(&format!("{RENDER} app/parts")).stderr,
        "rewrote app/parts/real.yaml\n"
    );
    dir.run("resolve-sinks check --set bogus=1 app")
        .exits(1)
        .says("unknown setting");
}

#[test]
fn a_template_in_a_string_does_not_excuse_a_duplicate_key() {
    let dir = Dir::new();
    dir.write(
        "a.yaml",
        "apiVersion: eventing.knative.dev/v1\nkind: Trigger\nspec: {broker: a, broker: b}\ntext: |\n  {{ range .Alerts }}x{{ end }}\n",
    );
    dir.run("resolve-sinks check")
        .exits(2)
        .says("duplicate key");
}

#[test]
fn a_steps_flags_are_refused_on_disk_if_the_binary_refuses_them() {
    for flags in [
        "--strict=false",
        "--strict --strict",
        "--set unmapped",
        "--strict",
    ] {
        let dir = Dir::new();
        dir.write(
            "objects.txt",
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}",
        );
        let pipeline = format!("{{mutators: [{{exec: 'resolve-sinks {flags}'}}]}}");
        dir.write(
            "Kptfile",
            format!("{{apiVersion: kpt.dev/v1, kind: Kptfile, pipeline: {pipeline}}}"),
        );
        let code = if flags == "--strict" { 0 } else { 2 };
        dir.run(&format!("resolve-sinks {flags} < objects.txt"))
            .exits(code);
        dir.run("resolve-sinks check").exits(code);
    }
}
