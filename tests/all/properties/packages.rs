//! The four promises, over generated packages in random styles.

use fastrand::Rng;
use resolve_sinks::{Code, File, InMemory, Input, Listing, Options, Report, Severity, Task};
use serde_json::{Value as Json, json};

use super::seeds;
use super::styles::{self, Writer};
use crate::support::{documents, function, mapping, stdout};

const MUTATIONS: &str = "config.kubernetes.io/apply-time-mutation";
const RECORD: &str = "fn.kpt.dev/resolved-sinks";
const NAMES: [&str; 5] = ["a", "01234", "1e3", "no", "café"];
const BY_HAND: &str = r#"{"sourceRef": {"group": "example.com", "kind": "Task", "name": "a", "namespace": "demo"}, "sourcePath": "$.spec.queue", "targetPath": "$.spec.note"}"#;

fn spec() -> Json {
    json!({"onDeferred": "annotate", "rules": [
        {"match": {"kind": "Task", "name": "no"}, "url": "http://h/{{ object.metadata.uid }}/", "audience": "{{ ref.name }}"},
        {"match": {"kind": "Task"}, "url": "http://h/{{ object.spec.queue }}/"},
    ]})
}

fn shuffled(rng: &mut Rng, value: Json) -> Json {
    let mut entries: Vec<(String, Json)> = value.as_object().unwrap().clone().into_iter().collect();
    rng.shuffle(&mut entries);
    entries.into_iter().collect()
}

/// A Destination, and what it must become with every token written `${sink}`.
fn destination(rng: &mut Rng) -> (Json, Json) {
    let number = rng.usize(..NAMES.len() + 2);
    let Some(name) = NAMES.get(number) else {
        let kept = if rng.bool() {
            json!({"uri": "http://literal"})
        } else {
            json!({"ref": {"apiVersion": "v1", "kind": "Service", "name": "x"}})
        };
        return (kept.clone(), kept);
    };
    let mut before = json!({"ref": {"apiVersion": "example.com/v1", "kind": "Task", "name": name}});
    let relative = ["", "", "run", "run?now=1"][rng.usize(..4)];
    let middle = if *name == "no" {
        "${sink}".to_owned()
    } else {
        format!("q{number}")
    };
    let mut after = json!({"uri": format!("http://h/{middle}/{relative}")});
    if !relative.is_empty() {
        before["uri"] = json!(relative);
    }
    if rng.u8(..4) == 0 {
        (before["audience"], after["audience"]) = (json!("mine"), json!("mine"));
    } else if *name == "no" {
        after["audience"] = json!("no");
    }
    (shuffled(rng, before), after)
}

fn holder(rng: &mut Rng, number: usize) -> (Json, Json) {
    let mut metadata =
        json!({"name": format!("h{number}"), "namespace": "demo", "labels": {"team": "é"}});
    match rng.u8(..9) {
        0 => metadata["annotations"] = Json::Null,
        1 => metadata["annotations"] = json!({}),
        2 => metadata["annotations"] = json!({"team": "é"}),
        3 => metadata["annotations"] = json!({"text": "two\nlines\n"}),
        4 => metadata["annotations"] = json!({MUTATIONS: format!("- {BY_HAND}\n")}),
        5 => metadata["annotations"] = json!({MUTATIONS: format!("[{BY_HAND}]")}),
        _ => {}
    }
    let (steps, resolved): (Vec<Json>, Vec<Json>) =
        (0..rng.usize(1..4)).map(|_| destination(rng)).unzip();
    let (reply, letters) = (destination(rng), destination(rng));
    let letters = if rng.bool() { reply.clone() } else { letters };
    let metadata = shuffled(rng, metadata);
    let object = |steps, reply, letters| {
        let template = json!({"spec": {"delivery": {"deadLetterSink": letters}}});
        json!({"apiVersion": "flows.knative.dev/v1", "kind": "Sequence", "metadata": metadata, "spec": {"note": "x", "steps": steps, "channelTemplate": template, "reply": reply}})
    };
    (
        shuffled(rng, object(steps, reply.0, letters.0)),
        object(resolved, reply.1, letters.1),
    )
}

/// The objects, and what they must become.
fn package(rng: &mut Rng) -> (Vec<Json>, Vec<Json>) {
    let tasks = NAMES.iter().enumerate().map(|(number, name)| {
        let task = json!({"apiVersion": "example.com/v1", "kind": "Task", "metadata": {"name": name, "namespace": "demo"}, "spec": {"queue": format!("q{number}")}});
        (task.clone(), task)
    });
    let mut objects: Vec<(Json, Json)> = tasks.collect();
    objects.extend((0..rng.usize(1..4)).map(|number| holder(rng, number)));
    rng.shuffle(&mut objects);
    objects.into_iter().unzip()
}

fn written(rng: &mut Rng, objects: &[Json]) -> String {
    let texts: Vec<String> = match rng.u8(..8) {
        0 => vec![Writer::document(
            rng,
            &json!({"apiVersion": "v1", "kind": "List", "items": objects}),
        )],
        _ => objects
            .iter()
            .map(|object| Writer::document(rng, object))
            .collect(),
    };
    styles::file(rng, &texts)
}

pub(super) fn objects_in(text: &str) -> Vec<Json> {
    let documents = documents(text.trim_start_matches('\u{feff}')).into_iter();
    documents
        .flat_map(|document| {
            document["items"]
                .as_array()
                .cloned()
                .unwrap_or_else(|| vec![document])
        })
        .collect()
}

/// Checks that each token has its entry, and gives the object without our additions and token numbers.
fn essence(object: &Json) -> Json {
    let mut object = object.clone();
    let mut annotations = object["metadata"]
        .as_object_mut()
        .unwrap()
        .remove("annotations")
        .and_then(|it| it.as_object().cloned())
        .unwrap_or_default();
    annotations.retain(|key, _| key != RECORD && !key.starts_with("ref.fn.kpt.dev/"));
    let entries = annotations.remove(MUTATIONS).map_or(json!([]), |text| {
        documents(text.as_str().unwrap()).remove(0)
    });
    let (ours, theirs): (Vec<&Json>, Vec<&Json>) = entries
        .as_array()
        .unwrap()
        .iter()
        .partition(|entry| entry["token"].is_string());
    for entry in ours {
        assert_eq!(
            (&entry["sourceRef"]["name"], &entry["sourcePath"]),
            (&json!("no"), &json!("$.metadata.uid"))
        );
        let pointer = entry["targetPath"].as_str().unwrap()[1..]
            .replace(['.', '['], "/")
            .replace(']', "");
        let uri = object.pointer_mut(&pointer).unwrap();
        *uri = json!(
            uri.as_str()
                .unwrap()
                .replace(entry["token"].as_str().unwrap(), "${sink}")
        );
    }
    json!([object, annotations, theirs])
}

fn on_disk(task: Task, text: &str) -> Report {
    run_with(&spec(), task, text)
}

pub(super) fn run_with(spec: &Json, task: Task, text: &str) -> Report {
    let options = Options {
        config: Some(File::new("sinks.yaml", mapping(spec))),
        ..Options::default()
    };
    let listing = Listing {
        files: vec![File::new("a.yaml", text)],
        ..Listing::default()
    };
    resolve_sinks::run(&InMemory, task, vec![Input::Directory(listing)], options)
}

pub(super) fn changed(report: &Report, text: &str) -> String {
    assert_eq!(
        report.exit_code(Severity::Error),
        0,
        "{:?} in:\n{text}",
        report.findings
    );
    report.changes.first().map_or_else(
        || text.to_owned(),
        |change| String::from_utf8(change.new_bytes()).unwrap(),
    )
}

#[test]
fn a_render_makes_the_intended_change_once_and_restore_undoes_it() {
    let mut refused = 0;
    // 1270 and 1689 have a merged ref whose URL differs from its anchor's. In 4316 two items of a
    // List share their annotations and labels.
    for seed in seeds(200).chain([1270, 1689, 4316]) {
        let rng = &mut Rng::with_seed(seed);
        let (objects, expected) = package(rng);
        let text = written(rng, &objects);
        assert_eq!(objects_in(&text), objects, "the generator, at seed {seed}");
        let report = on_disk(Task::Render, &text);
        if text.contains("*a")
            && report
                .findings
                .iter()
                .any(|finding| finding.code == Code::EditRefused)
        {
            refused += 1;
            continue;
        }
        let rendered = changed(&report, &text);
        let essences = |objects: &[Json]| objects.iter().map(essence).collect::<Vec<_>>();
        assert_eq!(
            essences(&objects_in(&rendered)),
            essences(&expected),
            "seed {seed}:\n{text}\n{rendered}"
        );
        assert!(
            rendered.matches("# note").count() >= text.matches("# note").count(),
            "seed {seed}:\n{text}\n{rendered}"
        );
        assert_eq!(
            changed(&on_disk(Task::Render, &rendered), &rendered),
            rendered,
            "a second run, at seed {seed}"
        );
        let restored = changed(&on_disk(Task::Restore, &rendered), &rendered);
        assert_eq!(restored, text, "restore, at seed {seed}:\n{rendered}");
    }
    assert!(
        refused * 50 <= seeds(200).end,
        "{refused} packages with aliases were refused"
    );
}

#[test]
fn the_front_ends_agree_in_any_order_of_objects() {
    for seed in seeds(100) {
        let rng = &mut Rng::with_seed(seed);
        let (mut objects, _) = package(rng);
        let stream = |objects: &[Json]| {
            objects
                .iter()
                .map(|object| format!("---\n{}", serde_yaml::to_string(object).unwrap()))
                .collect::<String>()
        };
        let by_name = |mut objects: Vec<Json>| {
            objects.sort_by_key(|object| object["metadata"]["name"].to_string());
            objects
        };
        let text = stream(&objects);
        let from_files = changed(&on_disk(Task::Render, &text), &text);
        assert_eq!(
            stdout(&function(text.clone(), &spec(), None)),
            from_files,
            "seed {seed}"
        );

        rng.shuffle(&mut objects);
        let list = json!({"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": objects});
        let from_list = function(serde_yaml::to_string(&list).unwrap(), &spec(), None);
        assert_eq!(
            by_name(objects_in(stdout(&from_list))),
            by_name(objects_in(&from_files)),
            "seed {seed}"
        );
    }
}
