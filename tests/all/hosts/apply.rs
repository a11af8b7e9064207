//! `kpt live apply` and kubectl, on a real kube-apiserver.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::cluster::Cluster;
use crate::support::{documents, repository};

const APPLY: &str = "kpt live apply --reconcile-timeout 60s";

fn render_and_init(namespace: &str) -> String {
    format!("kpt fn render --allow-exec package; kpt live init package --namespace {namespace}")
}

#[test]
fn a_live_sink_holds_the_real_uid_and_cluster_ip() {
    let Some(cluster) = Cluster::in_namespace("live") else {
        return;
    };
    let dir = &cluster.dir;
    dir.add_example("ping-job", "package");
    dir.edit("package/sinks.yaml", "Namespace: demo", "Namespace: live");
    dir.edit(
        "package/sinks.yaml",
        "{{ runner.metadata.name }}.{{ ref.namespace }}.svc.{{ clusterDomain }}",
        "{{ runner.spec.clusterIP }}",
    );
    dir.ok(&format!("{}; {APPLY} package", render_and_init("live")));
    let (ip, uid) = (
        cluster.text("service runner", "/spec/clusterIP"),
        cluster.text("jobdefinition pi", "/metadata/uid"),
    );
    assert_eq!(
        cluster.get("pingsource trigger-job")["spec"]["sink"],
        json!({"uri": format!("http://{ip}:8080/pi/{uid}")})
    );
}

#[test]
fn the_apply_step_of_the_kpt_guide_fills_the_token() {
    let Some(cluster) = Cluster::in_namespace("guide") else {
        return;
    };
    let dir = &cluster.dir;
    dir.add_example("ping-job", "jobs");
    dir.edit("jobs/sinks.yaml", "Namespace: demo", "Namespace: guide");
    dir.ok("kpt fn render --allow-exec jobs");
    let step = crate::docs::block_after("docs/guides/kpt.md", "## Apply");
    dir.ok(&step.replace("demo", "guide"));
    let uid = cluster.text("jobdefinition pi", "/metadata/uid");
    assert_eq!(
        cluster.text("pingsource trigger-job", "/spec/sink/uri"),
        format!("http://runner.guide.svc.cluster.local:8080/pi/{uid}")
    );
    assert!(dir.sink_uri("jobs/source.yaml").ends_with("${sink0}"));
}

#[test]
fn a_chain_of_all_three_forms_applies_once_its_status_is_set() {
    let Some(cluster) = Cluster::in_namespace("chain") else {
        return;
    };
    let dir = &cluster.dir;
    dir.add_example("ping-job", "package");
    dir.edit("package/sinks.yaml", "Namespace: demo", "Namespace: chain");
    dir.edit(
        "package/sinks.yaml",
        "{{ object.metadata.uid }}",
        "{{ object.spec.route }}",
    );
    dir.edit(
        "package/job.yaml",
        "digits: 2000",
        "route: todo # apply-time-mutation: via-${/ConfigMap/settings:$.data.run}",
    );
    dir.write("package/more.yaml", "\
apiVersion: my.batch.job/v1alpha1
kind: JobDefinition
metadata: {name: setup}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {run: 'run-${id}'}
---
apiVersion: fn.kpt.dev/v1alpha1
kind: ApplyTimeMutation
metadata: {name: run, annotations: {config.kubernetes.io/local-config: 'true'}}
spec:
  targetRef: {kind: ConfigMap, name: settings}
  substitutions:
  - {sourceRef: {group: my.batch.job, kind: JobDefinition, name: setup}, sourcePath: $.status.id, targetPath: $.data.run, token: '${id}'}
");
    dir.ok(&render_and_init("chain"))
        .says("kpt will not wait for `$.status.id`");
    assert_ne!(
        dir.run(&format!("{APPLY} package"))
            .says("expected 1 match, but found 0")
            .code,
        0
    );
    dir.ok(
        r#"kubectl patch jobdefinition setup --subresource status --type merge -p '{"status": {"id": "7"}}'"#,
    );
    dir.ok(&format!("{APPLY} package"));
    assert_eq!(
        cluster.text("pingsource trigger-job", "/spec/sink/uri"),
        "http://runner.chain.svc.cluster.local:8080/pi/via-run-7"
    );
}

#[test]
fn the_documented_route_for_kubectl_leaves_no_token() {
    let Some(cluster) = Cluster::in_namespace("demo") else {
        return;
    };
    let dir = &cluster.dir;
    dir.add_example("kubectl", "examples/kubectl");
    dir.ok(&crate::docs::block_after(
        "docs/observed.md",
        "## The route",
    ))
    .says("deferred-kept");
    let (ip, uid) = (
        cluster.text("service runner", "/spec/clusterIP"),
        cluster.text("jobdefinition pi", "/metadata/uid"),
    );
    let source = cluster.get("pingsource trigger-job");
    assert_eq!(
        source["spec"]["sink"],
        json!({"uri": format!("http://{ip}:8080/{uid}")})
    );
    assert!(!source.to_string().contains("${"), "{source}");
    dir.ok("resolve-sinks render --check --strict examples/kubectl");
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Verdict {
    refused: Option<String>,
    entries: String,
    #[serde(default)]
    other: BTreeMap<String, String>,
    #[serde(default)]
    files: BTreeMap<String, String>,
    wants: BTreeMap<String, Json>,
}

#[test]
fn our_verdict_is_the_appliers() {
    let Some(cluster) = Cluster::in_namespace("verdicts") else {
        return;
    };
    let dir = &cluster.dir;
    let read = |name: &str| {
        std::fs::read_to_string(repository().join("testdata/cluster").join(name)).unwrap()
    };
    let cases: Vec<Verdict> = serde_yaml::from_str(&read("verdicts.yaml")).unwrap();
    assert!(cases.len() >= 20);
    let disagreements = cases.par_iter().enumerate().filter_map(|(number, case)| {
        let mut objects = documents(&read("package.yaml"));
        objects[0]["metadata"]["annotations"] =
            json!({"config.kubernetes.io/apply-time-mutation": case.entries});
        objects[4]["metadata"]["annotations"] = json!(case.other);
        let text: String = objects
            .iter()
            .map(|object| format!("---\n{object}\n"))
            .collect();
        let name = format!("case{number}");
        dir.write(
            &format!("{name}/objects.yaml"),
            text.replace("DB", "sourceRef: {kind: Service, name: db, namespace: NS}")
                .replace("NS", &name),
        );
        for (file, text) in &case.files {
            dir.write(&format!("{name}/{file}"), text.replace("NS", &name));
        }
        dir.write(
            &format!("{name}/Kptfile"),
            "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: case}}",
        );

        let findings: Json = serde_json::from_str(
            &dir.run(&format!(
                "resolve-sinks check --strict --output-format json {name}"
            ))
            .stdout,
        )
        .unwrap();
        let ours = findings["findings"][0]["code"].as_str();
        dir.ok(&format!(
            "kubectl create namespace {name}; kpt live init {name} --namespace {name}"
        ));
        let applied = dir.run(&format!("{APPLY} {name}"));
        let live = cluster.get(&format!("jobdefinition target -n {name}"));
        let works = applied.code == 0
            && case
                .wants
                .iter()
                .all(|(pointer, want)| live["spec"].pointer(pointer) == Some(want));
        let agree = ours == case.refused.as_deref() && works == ours.is_none();
        (!agree).then(|| {
            format!(
                "{}\n  we said {ours:?}; kpt left {}\n  {}",
                case.entries, live["spec"], applied.stderr
            )
        })
    });
    // kpt spends most of its time waiting, so use more threads than there are cores.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(6)
        .build()
        .unwrap();
    let disagreements: Vec<String> = pool.install(|| disagreements.collect());
    assert_eq!(disagreements.join("\n"), "");
}
