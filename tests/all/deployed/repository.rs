//! A Git repository to check, and the objects to fill it with.

use std::ops::Deref;

use serde_json::Value as Json;

use crate::support::{Dir, has};

/// The repository's remote. Nothing contacts it.
pub const URL: &str = "https://git.example.com/post/mail.git";
/// The template of `add_chart`'s Trigger.
pub const TEMPLATE: &str = "charts/mail/templates/trigger.yaml";

pub struct Repository(Dir);

impl Deref for Repository {
    type Target = Dir;

    fn deref(&self) -> &Dir {
        &self.0
    }
}

impl Repository {
    /// There is none if one of the programs is missing.
    pub fn with(programs: &[&str]) -> Option<Self> {
        (has(&["git"]) && has(programs)).then(|| {
            let mut dir = Dir::new();
            dir.set("KUBECONFIG", dir.path("no-kubeconfig"));
            dir.ok(&format!("git init -q; git remote add origin {URL}"));
            Self(dir)
        })
    }

    pub fn put(&self, file: &str, documents: &[String]) {
        self.write(file, documents.join("---\n"));
    }

    pub fn add_empty_chart(&self, directory: &str, values: &str) {
        let name = directory.rsplit('/').next().unwrap();
        let definition = format!("apiVersion: v2\nname: {name}\nversion: 0.1.0\n");
        self.write(&format!("{directory}/Chart.yaml"), definition);
        self.write(&format!("{directory}/values.yaml"), values);
    }

    /// `charts/mail` has the Broker `letters`, and a Trigger on the Broker that the value `bus` names.
    pub fn add_chart(&self) {
        self.add_empty_chart("charts/mail", "bus: letters\n");
        self.write("charts/mail/templates/broker.yaml", broker("letters"));
        self.write(TEMPLATE, trigger("sort", "{{ .Values.bus }}"));
    }

    /// Makes Flux apply `clusters/NAME`.
    pub fn add_cluster(&self, name: &str) {
        let kind = "source.toolkit.fluxcd.io/v1 GitRepository";
        let source = object(kind, "flux-system/own", &format!("spec: {{url: '{URL}'}}"));
        let root = kustomization("root", &format!("clusters/{name}"), "");
        self.put(&format!("clusters/{name}/sync.yaml"), &[source, root]);
    }

    pub fn check(&self, arguments: &str) -> Checked {
        let ran = self.run(&format!(
            "resolve-sinks check --output-format json {arguments}"
        ));
        let json = serde_json::from_str(&ran.stdout);
        Checked {
            json: json.unwrap_or_else(|_| panic!("exit {}: {}", ran.code, ran.stderr)),
            code: ran.code,
        }
    }
}

pub struct Checked {
    pub json: Json,
    code: i32,
}

impl Checked {
    /// Each finding as `FILE:LINE code message help`.
    fn findings(&self, infos: bool) -> Vec<String> {
        let all = self.json["findings"].as_array().unwrap().iter();
        let line = |it: &Json| {
            let [file, code, message, help] = [
                &it["location"]["file"],
                &it["code"],
                &it["message"],
                &it["help"],
            ]
            .map(|it| it.as_str().unwrap_or_default());
            format!("{file}:{} {code} {message} {help}", it["location"]["line"])
        };
        all.filter(|it| (it["severity"] == "info") == infos)
            .map(line)
            .collect()
    }

    #[track_caller]
    pub fn passes(self) -> Self {
        self.finds(&[])
    }

    /// There is one warning or error for each entry, with all of its words, and no other.
    #[track_caller]
    pub fn finds(self, expected: &[&[&str]]) -> Self {
        let alarms = self.findings(false);
        let is_found = |words: &&[&str]| alarms.iter().any(|it| has_all(it, words));
        assert!(
            alarms.len() == expected.len() && expected.iter().all(is_found),
            "expected {expected:?}, got {alarms:#?}, with the notes {:#?}",
            self.findings(true)
        );
        assert_eq!(self.code, i32::from(!expected.is_empty()));
        self
    }

    #[track_caller]
    pub fn notes(self, words: &[&str]) -> Self {
        let notes = self.findings(true);
        assert!(notes.iter().any(|it| has_all(it, words)), "{notes:#?}");
        self
    }

    /// The units that deployers make, each as `NAME PATH`, in order.
    pub fn deployed(&self) -> Vec<String> {
        let units = self.json["units"].as_array().unwrap().iter();
        let line = |it: &Json| {
            Some(format!(
                "{} {}",
                it["deployer"]["name"].as_str()?,
                it["path"].as_str()?
            ))
        };
        let mut lines: Vec<String> = units.filter_map(line).collect();
        lines.sort();
        lines
    }
}

fn has_all(text: &str, words: &[&str]) -> bool {
    words.iter().all(|it| text.contains(it))
}

/// `kind` is `APIVERSION KIND`, and `name` may be `NAMESPACE/NAME`.
pub fn object(kind: &str, name: &str, rest: &str) -> String {
    let (api_version, kind) = kind.split_once(' ').unwrap();
    let name = match name.split_once('/') {
        Some((namespace, name)) => format!("{name}\n  namespace: {namespace}"),
        None => name.to_owned(),
    };
    format!("apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  name: {name}\n{rest}\n")
}

pub fn namespace(name: &str) -> String {
    object("v1 Namespace", name, "")
}

pub fn broker(name: &str) -> String {
    object("eventing.knative.dev/v1 Broker", name, "")
}

/// With no namespace, its `broker` is on line 6.
pub fn trigger(name: &str, broker: &str) -> String {
    let spec = format!("spec:\n  broker: {broker}\n  subscriber:\n    uri: https://example.com");
    object("eventing.knative.dev/v1 Trigger", name, &spec)
}

pub fn ping(name: &str, sink: &str) -> String {
    let spec = format!("spec:\n  schedule: '@hourly'\n  sink: {sink}");
    object("sources.knative.dev/v1 PingSource", name, &spec)
}

pub fn service(name: &str, port: &str) -> String {
    let spec = format!("spec:\n  selector: {{app: sorter}}\n  ports:\n  - port: {port}");
    object("v1 Service", name, &spec)
}

pub fn config_map(name: &str, data: &str) -> String {
    object("v1 ConfigMap", name, &format!("data: {data}"))
}

/// Flux's. `more` has further entries of its `spec`, as in a flow map.
pub fn kustomization(name: &str, path: &str, more: &str) -> String {
    let source = "sourceRef: {kind: GitRepository, name: own}";
    let spec = format!("spec: {{interval: 1h, prune: true, {source}, path: ./{path}, {more}}}");
    let kind = "kustomize.toolkit.fluxcd.io/v1 Kustomization";
    object(kind, &format!("flux-system/{name}"), &spec)
}

/// It deploys into the namespace `post`. `more` has further entries of its source.
pub fn application(name: &str, path: &str, more: &str) -> String {
    let source = format!("source: {{repoURL: '{URL}', path: {path}, {more}}}");
    let spec = format!("spec: {{destination: {{name: in-cluster, namespace: post}}, {source}}}");
    object(
        "argoproj.io/v1alpha1 Application",
        &format!("argocd/{name}"),
        &spec,
    )
}
