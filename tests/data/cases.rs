//! The tables in `testdata/cases`. Its README describes their keys.

use std::collections::BTreeMap;
use std::fs;

use libtest_mimic::Trial;
use resolve_sinks::Severity;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::support::{documents, function, repository, stdout};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    #[serde(default)]
    spec: serde_json::Map<String, Json>,
    url: Option<String>,
    #[serde(default)]
    rule: serde_json::Map<String, Json>,
    task: Option<Json>,
    sink: Option<Json>,
    #[serde(default)]
    objects: String,
    observed: Option<String>,
    uri: Option<String>,
    #[serde(default)]
    want: BTreeMap<String, Json>,
    reads: Option<Vec<String>>,
    #[serde(default)]
    findings: BTreeMap<String, String>,
}

impl Case {
    fn input(&self) -> (String, Json) {
        let mut spec = Json::Object(self.spec.clone());
        let mut objects = Vec::new();
        if let Some(url) = &self.url {
            let mut rule = json!({"match": {"kind": "Task"}, "url": url});
            rule.as_object_mut().unwrap().extend(self.rule.clone());
            spec["rules"] = json!([rule]);
            let metadata = json!({"name": "nightly", "namespace": "demo"});
            objects.push(json!({"apiVersion": "example.com/v1", "kind": "Task", "metadata": metadata, "spec": self.task}));
        }
        if self.url.is_some() || self.sink.is_some() {
            let to_task =
                json!({"ref": {"apiVersion": "example.com/v1", "kind": "Task", "name": "nightly"}});
            let (metadata, sink) = (
                json!({"name": "ping", "namespace": "demo"}),
                self.sink.clone().unwrap_or(to_task),
            );
            objects.insert(0, json!({"apiVersion": "sources.knative.dev/v1", "kind": "PingSource", "metadata": metadata, "spec": {"sink": sink}}));
        }
        spec.as_object_mut()
            .unwrap()
            .entry("onDeferred")
            .or_insert(json!("annotate"));
        let generated: String = objects
            .iter()
            .map(|object| format!("{}---\n", serde_yaml::to_string(object).unwrap()))
            .collect();
        (generated + &self.objects, spec)
    }

    fn check(&self) -> Result<(), String> {
        let (input, spec) = self.input();
        let output = function(input.clone(), &spec, self.observed.as_deref());
        let is_expected = |code: &str| self.findings.contains_key(code);
        let found: Vec<_> = output
            .findings
            .iter()
            .filter(|it| it.severity != Severity::Info || is_expected(it.code.as_str()))
            .collect();
        let report = || {
            found
                .iter()
                .map(|it| format!("\n  {}: {}", it.code, it.sentence()))
                .collect::<String>()
        };
        let is_found = |(code, words): (&String, &String)| {
            found
                .iter()
                .any(|it| it.code.as_str() == code && it.sentence().contains(words))
        };
        if !self.findings.iter().all(is_found)
            || !found.iter().all(|it| is_expected(it.code.as_str()))
        {
            return Err(format!("the findings are:{}", report()));
        }
        if format!("{:?}", output.findings).contains("hunter2")
            || output.exit_code != 0 && !output.stdout.is_empty()
        {
            return Err("a Secret's data is in a finding, or a failed run gave output".to_owned());
        }
        let has_wants = self.uri.is_some() || !self.want.is_empty() || self.reads.is_some();
        // A stream loses its local-config objects, which the second run may need.
        let (local, applied): (Vec<Json>, Vec<Json>) = match output.dropped[..] {
            [] => Default::default(),
            _ => documents(&input).into_iter().partition(is_local_config),
        };
        let is_unchanged = || match local[..] {
            [] => stdout(&output) == input,
            _ => documents(stdout(&output)) == applied,
        };
        match (output.exit_code, has_wants) {
            (0, true) => self.check_objects(&documents(stdout(&output)))?,
            (0, false) if !is_unchanged() => {
                return Err(format!("the input changed:\n{}", stdout(&output)));
            }
            (_, false) => return Ok(()),
            _ => return Err(format!("it failed:{}", report())),
        }
        // The second run has no observed state: what was used of it is in the record.
        let local: String = local.iter().map(|it| format!("---\n{it}\n")).collect();
        let again = function(stdout(&output).to_owned() + &local, &spec, None);
        if again.stdout == output.stdout {
            Ok(())
        } else {
            Err(format!(
                "a second run gave:\n{}{:?}",
                stdout(&again),
                again.findings
            ))
        }
    }

    fn check_objects(&self, objects: &[Json]) -> Result<(), String> {
        let objects = json!(objects);
        let uri = self
            .uri
            .iter()
            .map(|uri| ("/0/spec/sink/uri".to_owned(), json!(uri)));
        for (pointer, want) in uri.chain(self.want.clone()) {
            let got = objects.pointer(&pointer).unwrap_or(&Json::Null);
            if *got != want {
                return Err(format!("{pointer} is {got}, not {want}"));
            }
        }
        let annotation =
            objects[0]["metadata"]["annotations"]["config.kubernetes.io/apply-time-mutation"]
                .as_str()
                .unwrap_or("[]");
        let text = |value: &Json| value.as_str().unwrap().to_owned();
        let entries = documents(annotation).remove(0);
        let reads = entries.as_array().unwrap().iter().map(|entry| {
            format!(
                "{} {}",
                text(&entry["sourceRef"]["name"]),
                text(&entry["sourcePath"])
            )
        });
        let reads: Vec<String> = reads.collect();
        if reads == self.reads.clone().unwrap_or_default() {
            Ok(())
        } else {
            Err(format!("the first object reads {reads:?}"))
        }
    }
}

fn is_local_config(object: &Json) -> bool {
    object["metadata"]["annotations"]["config.kubernetes.io/local-config"] == "true"
}

/// A case's name as one word, which needs no quotes on a command line.
fn as_word(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    words.join("_").to_lowercase()
}

/// A test for each case of each table.
pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for entry in fs::read_dir(repository().join("testdata/cases")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|ending| ending != "yaml") {
            continue;
        }
        let table = path.file_stem().unwrap().display();
        let cases: Vec<Case> = serde_yaml::from_str(&fs::read_to_string(&path).unwrap())
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        assert!(!cases.is_empty(), "{} has no cases", path.display());
        for case in cases {
            let name = format!("cases::{table}::{}", as_word(&case.name));
            trials.push(Trial::test(name, move || Ok(case.check()?)));
        }
    }
    assert!(!trials.is_empty(), "testdata/cases has no tables");
    trials
}
