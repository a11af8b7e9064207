//! Stored records. These tests look at what users see, and never at the form of a rewritten record.

use serde_json::Value as Json;

use crate::support::{Dir, documents};

const MUTATIONS: &str = "config.kubernetes.io/apply-time-mutation";

fn written() -> Dir {
    let dir = Dir::new();
    dir.copy_in("testdata/released/record-v1/written", ".");
    dir
}

fn rendered() -> Dir {
    let dir = written();
    dir.copy_in("testdata/released/record-v1/rendered", ".");
    dir
}

fn object(dir: &Dir, file: &str) -> Json {
    documents(&dir.read(file)).remove(0)
}

/// The names of the objects that the file's mutations read.
fn sources(dir: &Dir, file: &str) -> Vec<Json> {
    let object = object(dir, file);
    let annotation = object["metadata"]["annotations"][MUTATIONS].as_str();
    let entries = documents(annotation.unwrap_or("[]")).remove(0);
    let entries = entries.as_array().unwrap().iter();
    entries
        .map(|entry| entry["sourceRef"]["name"].clone())
        .collect()
}

#[track_caller]
fn assert_same_files(found: &Dir, expected: &Dir) {
    for file in expected.snapshot().keys() {
        assert_eq!(found.read(file), expected.read(file), "{file}");
    }
}

#[test]
fn a_render_changes_no_byte() {
    for command in [
        "resolve-sinks render",
        "resolve-sinks render --observed live.txt",
        // The ApplyTimeMutation is out of sight from here, and `above` says so.
        "resolve-sinks render --set defaultNamespace=mill app",
    ] {
        let dir = rendered();
        dir.ok(command);
        assert_same_files(&dir, &rendered());
    }
}

#[test]
fn restore_gives_back_the_bytes_that_the_author_wrote() {
    let dir = rendered();
    dir.ok("resolve-sinks restore");
    assert_same_files(&dir, &written());
}

#[test]
fn every_url_follows_its_inputs_and_can_still_be_restored() {
    let change_inputs = |dir: &Dir| {
        dir.edit("sinks.yaml", "east.test", "west.test");
        dir.edit("sinks.yaml", "certificate: first", "certificate: second");
        dir.edit("tasks.yaml", "coarse", "fine");
        dir.edit("tasks.yaml", "dev-bag", "prod-bag");
    };
    let dir = rendered();
    change_inputs(&dir);
    dir.ok("resolve-sinks render && resolve-sinks render --check");
    for (file, uri) in [
        ("plain.yaml", "http://west.test/grind/fine/"),
        ("anchored.yaml", "http://west.test/grind/fine/"),
        ("relative.yaml", "http://west.test/grind/fine/run"),
        ("exact.yaml", "http://west.test/grind/fine/now"),
        ("renamed.yaml", "http://west.test/prod-bag/paper/"),
        ("absent.yaml", "https://west.test/vault/flour"),
        ("token.yaml", "http://west.test/${sink0}"),
        ("observed.yaml", "http://west.test/t-41"),
    ] {
        assert_eq!(dir.sink_uri(file), uri, "{file}");
    }
    let sink = &object(&dir, "absent.yaml")["spec"]["sink"];
    assert_eq!(sink["audience"], "west.test");
    assert!(sink["CACerts"].as_str().unwrap().contains("\nc2Vjb25k\n"));
    assert_eq!(sources(&dir, "token.yaml"), ["sift"]);

    let expected = written();
    change_inputs(&expected);
    dir.ok("resolve-sinks restore");
    assert_same_files(&dir, &expected);
}

#[test]
fn new_observed_state_replaces_a_recorded_value_and_a_token() {
    let dir = rendered();
    dir.edit("live.txt", "t-41}", "t-42}\n---\n{apiVersion: example.com/v1, kind: Task, metadata: {name: sift, namespace: mill, uid: u-9}}");
    dir.ok("resolve-sinks render --observed live.txt");
    assert_eq!(dir.sink_uri("observed.yaml"), "http://east.test/t-42");
    assert_eq!(dir.sink_uri("token.yaml"), "http://east.test/u-9");
    assert!(sources(&dir, "token.yaml").is_empty());
}

#[test]
fn every_mutation_follows_its_comment_or_object() {
    let dir = rendered();
    dir.edit(
        "comments.yaml",
        "east.test/${example.com/Task/sift",
        "west.test/${example.com/Task/grind",
    );
    dir.edit("adopted.yaml", "Task/sift", "Task/grind");
    dir.edit("mutation.yaml", "name: sift", "name: grind");
    dir.ok("resolve-sinks render && resolve-sinks render --check");
    assert_eq!(
        object(&dir, "comments.yaml")["data"]["url"],
        "http://west.test/${ref0}"
    );
    for file in ["comments.yaml", "adopted.yaml", "app/settings.yaml"] {
        assert_eq!(sources(&dir, file), ["grind"], "{file}");
    }
}

/// The package of version 1, with these directories laid over it.
fn with(parts: &[&str]) -> Dir {
    let dir = written();
    for part in parts {
        dir.copy_in(&format!("testdata/released/record-{part}"), ".");
    }
    dir.ok("mv filled/Kptfile.example filled/Kptfile");
    dir
}

#[test]
fn versions_2_and_3_are_left_as_they_are_and_can_be_restored() {
    for parts in [
        &["v2/written", "v2/rendered"][..],
        &["v2/written", "v3/written", "v3/rendered"],
    ] {
        let dir = with(parts);
        dir.ok("resolve-sinks render --check && resolve-sinks render --check --observed live.txt");
        dir.ok("resolve-sinks restore");
        assert_same_files(&dir, &with(&parts[..parts.len() - 1]));
    }
}

#[test]
fn version_2_migrates_when_its_urls_change_and_keeps_its_observed_values() {
    let (dir, expected) = (with(&["v2/written", "v2/rendered"]), with(&["v2/written"]));
    for dir in [&dir, &expected] {
        dir.edit("sinks.yaml", "east.test", "west.test");
        dir.edit("observed.yaml", "name: observed", "name: copy");
    }
    dir.ok("resolve-sinks render && resolve-sinks render --check");
    assert_eq!(dir.sink_uri("observed.yaml"), "http://west.test/t-41");
    assert!(dir.read("moved.yaml").contains("version: 3"));
    dir.ok("resolve-sinks restore");
    assert_same_files(&dir, &expected);
}

#[test]
fn a_step_that_is_copied_under_version_2_follows_its_original() {
    let dir = with(&["v2/written", "v2/rendered"]);
    dir.ok("echo '  - uri: http://east.test/grind/coarse/' >> steps.yaml");
    dir.edit("tasks.yaml", "coarse", "fine");
    dir.ok("resolve-sinks render");
    assert_eq!(
        object(&dir, "steps.yaml")["spec"]["steps"][2]["uri"],
        "http://east.test/grind/fine/"
    );
}

#[test]
fn a_setter_in_version_1_is_made_to_work() {
    let dir = rendered();
    dir.edit("plain.yaml", "# the big stone", "# kpt-set: ${task}");
    dir.ok("resolve-sinks render && resolve-sinks render --check");
    assert!(
        dir.read("plain.yaml")
            .contains("sink.name: grind # kpt-set: ${task}\n")
    );
}

#[test]
fn a_key_that_no_annotation_can_hold_does_not_damage_the_migrated_record() {
    let dir = rendered();
    dir.edit(
        "plain.yaml",
        "            kind: Task\n",
        "            kind: Task\n            a.b: c\n",
    );
    dir.edit(
        "plain.yaml",
        "spec:\n",
        "spec:\n  note: x # apply-time-mutation: ${example.com/Task/sift:$.metadata.uid}\n",
    );
    dir.ok(
        "mkdir alone; mv plain.yaml alone; resolve-sinks render --set defaultNamespace=mill --set onDeferred=annotate alone",
    );
    assert!(dir.read("alone/plain.yaml").contains("version: 3"));
    dir.ok("resolve-sinks restore alone");
    assert_eq!(
        object(&dir, "alone/plain.yaml")["spec"]["sink"]["ref"]["name"],
        "grind"
    );
}
