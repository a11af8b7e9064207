//! URLs in other fields, under kustomize and through `kpt live apply`.

use serde_json::{Value as Json, json};

use super::cluster::Cluster;
use crate::support::{Dir, documents, has};

const PRODUCER: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: till
  labels: {role: producer}
spec:
  selector: {matchLabels: {app: till}}
  template:
    metadata: {labels: {app: till}}
    spec:
      containers:
      - name: till
        image: till
        env:
        - {name: EVENTS_URL, value: unset}
";

const VARIABLE: &str = "/spec/template/spec/containers/0/env/0/value";

fn mapping(annotations: &Json, spec: &Json) -> String {
    let metadata = json!({"name": "sinks", "annotations": annotations});
    let mapping = json!({"apiVersion": "fn.kpt.dev/v1alpha1", "kind": "SinkMapping", "metadata": metadata, "spec": spec});
    serde_yaml::to_string(&mapping).unwrap()
}

#[test]
fn a_generated_config_map_and_a_variable_follow_the_overlays_prefix() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = Dir::new();
    dir.write(
        "base/till.yaml",
        format!("{PRODUCER}        envFrom: [{{configMapRef: {{name: conn}}}}]\n"),
    );
    dir.write(
        "base/stock.yaml",
        "{apiVersion: v1, kind: Service, metadata: {name: stock}, spec: {ports: [{port: 8080}]}}",
    );
    dir.write("base/kustomization.yaml", "{resources: [till.yaml, stock.yaml], configMapGenerator: [{name: conn, literals: [endpoint=unset]}]}");
    dir.write(
        "prod/kustomization.yaml",
        "{namespace: shop, namePrefix: prod-, resources: [../base], transformers: [sinks.yaml]}",
    );
    let stock = json!({"apiVersion": "v1", "kind": "Service", "name": "stock"});
    let spec = json!({"fields": [
        {"match": {"kind": "ConfigMap", "name": "conn"}, "path": "$.data.endpoint", "ref": stock, "uri": "/v2"},
        {"match": {"kind": "Deployment", "labels": {"role": "producer"}}, "env": "EVENTS_URL", "ref": stock},
    ]});
    dir.write(
        "prod/sinks.yaml",
        mapping(
            &json!({"config.kubernetes.io/function": "exec: {path: resolve-sinks}"}),
            &spec,
        ),
    );

    let mut names = Vec::new();
    for port in ["8080", "9090"] {
        dir.write(
            "base/stock.yaml",
            dir.read("base/stock.yaml").replace("8080", port),
        );
        let built = documents(
            &dir.ok("kustomize build --enable-alpha-plugins --enable-exec prod")
                .stdout,
        );
        let of_kind = |kind: &str| built.iter().find(|object| object["kind"] == kind).unwrap();
        let (config, till) = (of_kind("ConfigMap"), of_kind("Deployment"));
        let url = format!("http://prod-stock.shop.svc.cluster.local:{port}");
        assert_eq!(config["data"]["endpoint"], format!("{url}/v2"));
        assert_eq!(till.pointer(VARIABLE).unwrap(), &url);
        assert_eq!(
            till["spec"]["template"]["spec"]["containers"][0]["envFrom"][0]["configMapRef"]["name"],
            config["metadata"]["name"]
        );
        names.push(config["metadata"]["name"].clone());
    }
    // The hash covers the URL, so a new one rolls the pods.
    assert_ne!(names[0], names[1]);
    dir.ok("resolve-sinks check --strict");
}

#[test]
fn the_applier_fills_a_cloud_functions_url_into_a_sink_and_a_variable() {
    let Some(cluster) = Cluster::in_namespace("functions") else {
        return;
    };
    let dir = &cluster.dir;
    let function = json!({"apiVersion": "cloudfunctions.cnrm.cloud.google.com/v1beta1", "kind": "CloudFunctionsFunction", "name": "resize"});
    let spec = json!({
        "defaultNamespace": "functions",
        "unmapped": "auto",
        "fields": [{"match": {"kind": "Deployment"}, "env": "EVENTS_URL", "ref": function}],
    });
    dir.write(
        "package/sinks.yaml",
        mapping(&json!({"config.kubernetes.io/local-config": "true"}), &spec),
    );
    dir.write("package/Kptfile", "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: p}, pipeline: {mutators: [{exec: resolve-sinks, configPath: sinks.yaml}]}}");
    dir.write(
        "package/till.yaml",
        PRODUCER.replace("spec:\n  selector", "spec:\n  replicas: 0\n  selector"),
    );
    dir.write("package/ping.yaml", json!({"apiVersion": "sources.knative.dev/v1", "kind": "PingSource", "metadata": {"name": "ping"}, "spec": {"sink": {"ref": function}}}).to_string());
    dir.write("package/function.yaml", json!({"apiVersion": function["apiVersion"], "kind": function["kind"], "metadata": {"name": "resize"}, "spec": {"httpsTrigger": {}}}).to_string());
    dir.ok("kpt fn render --allow-exec package; kpt live init package --namespace functions");

    // The test plays the function's controller. kpt waits for it, and no controller makes the Deployment ready.
    const URL: &str = "https://functions.example.com/resize";
    let status = json!({"status": {"observedGeneration": 1, "httpsTrigger": {"url": URL}, "conditions": [{"type": "Ready", "status": "True", "reason": "UpToDate"}]}});
    dir.ok(&format!(
        "kpt live apply package --reconcile-timeout 120s > applying 2>&1 &
        trap 'kill $!' EXIT
        kubectl wait --for create cloudfunctionsfunction/resize --timeout 120s
        kubectl patch cloudfunctionsfunction resize --subresource status --type merge -p '{status}'
        kubectl wait --for create deployment/till --timeout 120s
        kubectl wait --for create pingsource/ping --timeout 120s"
    ));
    assert_eq!(
        cluster.get("pingsource ping")["spec"]["sink"],
        json!({"uri": URL})
    );
    assert_eq!(cluster.text("deployment till", VARIABLE), URL);
}
