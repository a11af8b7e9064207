//! On random broken packages in random styles, a fix adds no finding, changes nothing else, and is done in one run.

use std::convert::Infallible;
use std::io;

use fastrand::Rng;
use resolve_sinks::{
    Change, Code, File, Fixed, Input, Options, Report, Safety, Severity, Task, Workspace, fix, run,
};
use serde_json::{Value as Json, json};

use super::seeds;
use super::styles::{Writer, file};

const NAME: &str = "package.yaml";
const INGRESS: &str = "broker-ingress.knative-eventing.svc.cluster.local";

struct OneFile<'t>(&'t str);

impl Workspace for OneFile<'_> {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let found = (name == NAME).then(|| self.0.into());
        found.ok_or(io::ErrorKind::NotFound.into())
    }
}

fn check(text: &str) -> Report {
    let inputs = vec![Input::Files(vec![File::new(NAME, text)])];
    let mut report = run(&OneFile(text), Task::Check, inputs, Options::default());
    resolve_sinks::attach_fixes(&mut report.findings, &OneFile(text));
    report
}

fn after(changes: &[Change], text: &str) -> String {
    let changed = changes
        .first()
        .map(|it| String::from_utf8(it.new_bytes()).unwrap());
    changed.unwrap_or(text.to_owned())
}

fn fixed(text: &str, safety: Safety) -> Fixed {
    let again = |changes: &[Change]| Ok::<_, Infallible>(vec![check(&after(changes, text))]);
    fix(&OneFile(text), vec![check(text)], safety, again).unwrap()
}

/// Ways to write one key of a Trigger's `spec`: each mistake, with what was meant.
fn ways(key: &str) -> Vec<[Json; 2]> {
    let target = |version: &str, kind: &str, name: &str| json!({"apiVersion": format!("serving.knative.dev/{version}"), "kind": kind, "name": name});
    let (courier, url) = (
        target("v1", "Service", "courier"),
        format!("{INGRESS}/shop/audit"),
    );
    let filter = json!({"attributes": {"type": "a", "count": "5"}});
    let (meant, mistakes) = match key {
        "broker" => (json!("orders"), vec![json!("ordres")]),
        "subscriber" => (
            json!({"ref": courier}),
            vec![
                courier.clone(),
                json!({"ref": target("v1", "Service", "courrier")}),
                json!({"ref": target("v1beta1", "Service", "courrier")}),
                json!({"ref": target("v1", "service", "courier")}),
            ],
        ),
        "filter" => (
            filter.clone(),
            vec![
                filter["attributes"].clone(),
                json!({"attributes": {"Type": "a", "count": 5}}),
                json!({"attributes": [{"type": "a"}, {"count": "5"}]}),
            ],
        ),
        _ => (
            json!({"retry": 3, "deadLetterSink": {"uri": format!("http://kafka-{url}")}}),
            vec![json!({"retry": "3", "deadLetterSink": {"uri": format!("http://{url}")}})],
        ),
    };
    let all = mistakes.into_iter().chain([meant.clone()]);
    all.map(|written| [written, meant.clone()]).collect()
}

/// Each object as it is written, and as it was meant.
fn package(rng: &mut Rng) -> Vec<[Json; 2]> {
    let object = |group: &str, kind: &str, name: &str| {
        let annotations = json!({"eventing.knative.dev/broker.class": "Kafka", "note": "ordres"});
        json!({
            "apiVersion": format!("{group}.knative.dev/v1"), "kind": kind,
            "metadata": {"name": name, "namespace": "shop", "annotations": annotations},
        })
    };
    let mut objects = Vec::from(
        [
            ("eventing", "Broker", "orders"),
            ("eventing", "Broker", "audit"),
            ("serving", "Service", "courier"),
        ]
        .map(|(group, kind, name)| [(); 2].map(|()| object(group, kind, name))),
    );
    for number in 0..rng.usize(1..4) {
        let mut pair = [(); 2].map(|()| object("eventing", "Trigger", &format!("t{number}")));
        for key in ["broker", "subscriber", "filter", "delivery"] {
            for (trigger, value) in pair.iter_mut().zip(rng.choice(ways(key)).unwrap()) {
                trigger["spec"][key] = value;
            }
        }
        // To mend its Broker's name would close a loop.
        if rng.u8(..6) == 0 {
            let back = json!({"apiVersion": "eventing.knative.dev/v1", "kind": "Broker", "name": "orders"});
            pair[0]["spec"] = json!({"broker": "ordres", "subscriber": {"ref": back}});
            pair[1] = pair[0].clone();
        }
        objects.push(pair);
    }
    rng.shuffle(&mut objects);
    objects
}

fn problems(report: &Report) -> Vec<(Code, String, Option<String>)> {
    let shown = report
        .findings
        .iter()
        .filter(|it| it.severity != Severity::Info);
    let name = |it: &resolve_sinks::Finding| it.object.as_ref().unwrap().name.clone();
    shown
        .map(|it| (it.code, name(it), it.field.clone()))
        .collect()
}

/// The text without the words, marks and indents that a fix may change.
fn remainder(text: &str) -> String {
    let mut text = text
        .replace("kafka-", "")
        .replace("v1beta1", "v1")
        .to_lowercase();
    text = text
        .replace("ordres", "orders")
        .replace("courrier", "courier");
    text = text.replace("attributes", "").replace("ref", "");
    text.replace(|c: char| c.is_whitespace() || "\"'{}[]:-".contains(c), "")
}

#[test]
fn a_fix_adds_no_finding_changes_nothing_else_and_is_done_in_one_run() {
    let (mut mended, mut exact) = (0, 0);
    for seed in seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let objects = package(rng);
        let documents: Vec<String> = objects
            .iter()
            .map(|[it, _]| Writer::document(rng, it))
            .collect();
        let text = file(rng, &documents);
        let safety = rng.choice([Safety::Safe, Safety::Unsafe]).unwrap();
        let first = fixed(&text, safety);
        let new = after(&first.changes, &text);
        let story = format!("seed {seed}:\n{text}\nbecame\n{new}");

        let (before, left) = (problems(&check(&text)), problems(&check(&new)));
        assert!(left.iter().all(|it| before.contains(it)), "{story}");
        assert_eq!(left.len() + first.mended, before.len(), "{story}");
        assert_eq!(fixed(&new, safety).changes, [], "{story}");
        mended += first.mended;

        let found = super::packages::objects_in(&new);
        assert_eq!(found.len(), objects.len(), "{story}");
        for ((found, [written, meant]), document) in found.iter().zip(&objects).zip(&documents) {
            let is_faulty = |it: &(Code, String, _)| found["metadata"]["name"] == it.1;
            assert_eq!(found["metadata"], written["metadata"], "{story}");
            assert!(found == meant || left.iter().any(is_faulty), "{story}");
            let is_untouched = |line: &str| new.contains(line);
            assert!(
                found != written || document.lines().all(is_untouched),
                "{story}"
            );
        }
        // An alias is written out where its anchor changes.
        if !text.contains('*') {
            assert_eq!(remainder(&new), remainder(&text), "{story}");
            exact += 1;
        }
    }
    assert!(
        mended > 100 && exact > 10,
        "{mended} mended, {exact} compared"
    );
}
