//! Enough holders for the resolver to use threads, each reading the `uri` of another.
//!
//! A template sees that `uri` as its author wrote it, unless it will hold a token. So each result
//! depends on the one before it in the chain.

use std::fmt::Write;

use serde_json::{Value as Json, json};

use crate::support::{documents, function, stdout};

const HOLDERS: usize = 500;
const CHAIN_LENGTH: usize = 25;

/// The holder whose `uri` this one reads. Chains run forwards and backwards by turns.
fn input_of(holder: usize) -> Option<usize> {
    let (chain, place) = (holder / CHAIN_LENGTH, holder % CHAIN_LENGTH);
    if chain.is_multiple_of(2) {
        (place > 0).then(|| holder - 1)
    } else {
        (place < CHAIN_LENGTH - 1).then_some(holder + 1)
    }
}

/// A token enters every third chain in its middle.
fn prints_a_uid(holder: usize) -> bool {
    holder % (3 * CHAIN_LENGTH) == CHAIN_LENGTH / 2
}

fn input() -> String {
    let mut text = String::new();
    for holder in 0..HOLDERS {
        let reads = input_of(holder).map(|other| format!("ping-{other}"));
        let spec = json!({"reads": reads, "uid": prints_a_uid(holder)});
        write!(
            text,
            "\
---
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping-{holder}
spec:
  sink:
    ref: {{apiVersion: example.com/v1, kind: Task, name: t{holder}}}
    uri: r{holder}
---
{{apiVersion: example.com/v1, kind: Task, metadata: {{name: t{holder}}}, spec: {spec}}}
"
        )
        .unwrap();
    }
    text
}

fn spec() -> Json {
    let url = "http://relay/\
               {% if object.spec.reads %}{{ other.spec.sink.uri }}{% else %}start{% endif %}/\
               {% if object.spec.uid %}{{ object.metadata.uid }}/{% endif %}";
    let other = json!({"kind": "PingSource", "name": "{{ object.spec.reads }}"});
    json!({
        "defaultNamespace": "demo",
        "onDeferred": "annotate",
        "rules": [{"match": {"kind": "Task"}, "siblings": {"other": other}, "url": url}],
    })
}

fn has_a_token(holder: usize) -> bool {
    prints_a_uid(holder) || input_of(holder).is_some_and(has_a_token)
}

/// The holder's `uri`, and the names of the objects that the applier reads for its tokens.
fn expected(holder: usize) -> (String, Vec<String>) {
    let (path, sources) = match input_of(holder) {
        None => ("start".to_owned(), vec![]),
        Some(other) if has_a_token(other) => ("${sink0}".to_owned(), vec![format!("ping-{other}")]),
        Some(other) if prints_a_uid(holder) => {
            (format!("r{other}/${{sink0}}"), vec![format!("t{holder}")])
        }
        Some(other) => (format!("r{other}"), vec![]),
    };
    (format!("http://relay/{path}/r{holder}"), sources)
}

fn found(holder: &Json) -> (String, Vec<String>) {
    let text = |value: &Json| value.as_str().unwrap().to_owned();
    let annotation = &holder["metadata"]["annotations"]["config.kubernetes.io/apply-time-mutation"];
    let entries = documents(annotation.as_str().unwrap_or("[]")).remove(0);
    let entries = entries.as_array().unwrap().iter();
    let sources = entries.map(|entry| text(&entry["sourceRef"]["name"]));
    (text(&holder["spec"]["sink"]["uri"]), sources.collect())
}

fn render(threads: usize, input: &str) -> String {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let output = pool.unwrap().install(|| function(input, &spec(), None));
    assert_eq!(output.exit_code, 0, "{:?}", output.findings.first());
    stdout(&output).to_owned()
}

#[test]
fn one_thread_and_eight_give_the_same_bytes() {
    let alone = render(1, &input());
    let objects = documents(&alone);
    assert_eq!(found(&objects[2 * 2]).0, "http://relay/r1/r2");
    assert_eq!(found(&objects[2 * 13]).0, "http://relay/${sink0}/r13");
    assert_eq!(found(&objects[2 * 75]).0, "http://relay/${sink0}/r75");
    for holder in 0..HOLDERS {
        assert_eq!(
            found(&objects[2 * holder]),
            expected(holder),
            "ping-{holder}"
        );
    }

    // Not `assert_eq!`, which would print both texts.
    for _ in 0..3 {
        assert!(
            render(8, &input()) == alone,
            "eight threads gave other bytes"
        );
    }
    assert!(render(8, &alone) == alone, "a second run changed something");
}
