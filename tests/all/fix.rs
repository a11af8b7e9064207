//! `check --fix`, `--unsafe-fixes` and `--diff`.

use serde_json::{Value as Json, json};

use crate::support::{Dir, has, mapping};

const SAFE: &str = "resolve-sinks check --fix";
const ALL: &str = "resolve-sinks check --fix --unsafe-fixes";

const TARGETS: &str = "\
apiVersion: eventing.knative.dev/v1
kind: Broker
metadata: {name: orders, namespace: shop, annotations: {eventing.knative.dev/broker.class: Kafka}}
---
{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: courier, namespace: shop}}
---
{apiVersion: v1, kind: Service, metadata: {name: ledger, namespace: shop}, spec: {ports: [{port: 8080}]}}
";
const COURIER: &str = "{apiVersion: serving.knative.dev/v1, kind: Service, name: courier}";

fn object(api_version: &str, kind: &str, name: &str, spec: &str) -> String {
    let spec: String = spec.lines().map(|line| format!("  {line}\n")).collect();
    format!(
        "---\napiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: {name}, namespace: shop}}\nspec:\n{spec}"
    )
}

fn broker(name: &str) -> String {
    object("eventing.knative.dev/v1", "Broker", name, "delivery: {}")
}

fn trigger(name: &str, broker: &str, more: &str) -> String {
    let spec = format!("broker: {broker}\nsubscriber: {{uri: 'https://example.com'}}\n{more}");
    object("eventing.knative.dev/v1", "Trigger", name, &spec)
}

fn filtered(filter: &str) -> String {
    trigger("ship", "orders", filter)
}

fn ping(spec: &str) -> String {
    object("sources.knative.dev/v1", "PingSource", "tick", spec)
}

fn with_targets(text: &str) -> Dir {
    let dir = Dir::new();
    dir.write("targets.yaml", TARGETS);
    dir.write("app.yaml", text);
    dir
}

fn findings(dir: &Dir) -> Vec<Json> {
    let ran = dir.run("resolve-sinks check --output-format json");
    let output: Json = serde_json::from_str(&ran.stdout).unwrap();
    output["findings"].as_array().unwrap().clone()
}

#[track_caller]
fn assert_safe(broken: &str, mended: &str) {
    let dir = with_targets(broken);
    let ran = dir.run(SAFE);
    assert_eq!(dir.read("app.yaml"), mended, "{}", ran.stderr);
    ran.exits(0);
}

#[track_caller]
fn assert_unsafe(broken: &str, mended: &str) {
    let dir = with_targets(broken);
    dir.run(SAFE).exits(1).says("with `--fix --unsafe-fixes`");
    assert_eq!(dir.read("app.yaml"), broken);
    let ran = dir.run(ALL);
    assert_eq!(dir.read("app.yaml"), mended, "{}", ran.stderr);
    ran.exits(0);
}

#[track_caller]
fn assert_left(dir: &Dir, command: &str, words: &str) {
    let before = dir.snapshot();
    dir.run(command).exits(1).says(words);
    assert_eq!(dir.snapshot(), before);
}

#[test]
fn a_misshapen_filter_keeps_its_text_and_comments() {
    #[rustfmt::skip]
    let cases = [
        ("filter:\n  type: 'a' # why\n  source: b", "filter:\n  attributes:\n    type: 'a' # why\n    source: b"),
        ("filter: { type: a }", "filter: { attributes: {type: a} }"),
        ("filter:\n  attribute: {type: a}", "filter:\n  attributes: {type: a}"),
        ("filter:\n  attributes:\n  - type: a\n  - source: b", "filter:\n  attributes:\n    type: a\n    source: b"),
        ("filter: {attributes: [{type: a}, {source: b}]}", "filter: {attributes: {type: a, source: b}}"),
        ("filter: {attributes: {Type: a, version: 1.10}}", "filter: {attributes: {type: a, version: \"1.10\"}}"),
        ("filter:\n  prefix:\n    type: a", "filters:\n  - prefix:\n      type: a"),
        ("filter:\n  attributes: {type: a}\n  delivery:\n    retry: 1", "filter:\n  attributes: {type: a}\ndelivery:\n  retry: 1"),
        ("filters:\n  exact: {type: a}\n  # why\n  cesql: b = 1", "filters:\n  - exact: {type: a}\n  # why\n  - cesql: b = 1"),
        ("filters: {exact: {type: a}, cesql: b = 1}", "filters: [{exact: {type: a}}, {cesql: b = 1}]"),
        ("filters:\n  attributes: {type: a}", "filter:\n  attributes: {type: a}"),
        ("filters:\n- exact: {type: a}\n  cesql: b = 1", "filters:\n- exact: {type: a}\n- cesql: b = 1"),
        ("filters:\n- or: [{exact: {type: a}}]", "filters:\n- any: [{exact: {type: a}}]"),
        ("delivery: {retry: '3', backoffPolicy: Linear, backoffDelay: 2s}", "delivery: {retry: 3, backoffPolicy: linear, backoffDelay: PT2S}"),
    ];
    for (broken, mended) in cases {
        assert_safe(&filtered(broken), &filtered(mended));
    }
}

#[test]
fn what_has_one_meaning_is_safe() {
    let flat =
        "sink:\n  apiVersion: serving.knative.dev/v1\n  kind: Service # ours\n  name: 'courier'";
    let nested = flat.replace("\n", "\n  ").replace("sink:", "sink:\n  ref:");
    assert_safe(&ping(flat), &ping(&nested));
    assert_safe(
        &ping("sink: https://example.com"),
        &ping("sink:\n  uri: https://example.com"),
    );
    let by_ref = ping(&format!("sink: {{ref: {COURIER}}}"));
    let by_url = ping(
        "sink: {uri: 'http://kafka-broker-ingress.knative-eventing.svc.cluster.local/shop/orders?a'}",
    );
    let with_class = TARGETS
        .replace("orders", "audit")
        .replace("courier", "a")
        .replace("ledger", "b");
    for (mended, right, wrong) in [
        (&by_ref, "kind: Service", "kind: service"),
        (
            &by_ref,
            "serving.knative.dev/v1",
            "serving.knative.dev/v1alpha1",
        ),
        (&filtered(""), "/v1", "/v1beta1"),
        (&by_url, "kafka-broker", "broker"),
        (&by_url, "apiVersion", "apiversion"),
        (&with_class, "Kafka", "kafka"),
    ] {
        assert_safe(&mended.replace(right, wrong), mended);
    }
}

#[test]
fn a_guess_needs_unsafe_fixes() {
    let by_ref = ping(&format!("sink: {{ref: {COURIER}}}"));
    let by_url = ping("sink: {uri: 'http://me:secret@ledger.shop.svc:8080/in?key=1'}");
    for (mended, right, wrong) in [
        (&filtered(""), "orders", "ordres"),
        (&filtered(""), "/v1", "/v1alpha1"),
        (&by_ref, "courier", "courrier"),
        (&by_ref, "serving.knative.dev/v1", "v1"),
        (&by_url, "ledger", "legder"),
        (&by_url, ":8080", ""),
        (&by_url, ":8080", ":9090"),
    ] {
        assert_unsafe(&mended.replace(right, wrong), mended);
    }
}

#[test]
fn a_ref_to_a_deployment_moves_to_its_service_if_that_listens_where_knative_sends() {
    let app = |port: u16, target: &str| {
        let pod = "template: {metadata: {labels: {app: reports}}}";
        let service = format!("selector: {{app: reports}}\nports: [{{port: {port}}}]");
        object("apps/v1", "Deployment", "reports", pod)
            + &object("v1", "Service", "reports-api", &service)
            + &ping(&format!("sink: {{ref: {{apiVersion: {target}}}}}"))
    };
    let deployment = "apps/v1, kind: Deployment, name: reports";
    let service = "v1, kind: Service, name: reports-api";
    assert_unsafe(&app(80, deployment), &app(80, service));
    assert_left(
        &with_targets(&app(8080, deployment)),
        ALL,
        "run `resolve-sinks init`",
    );
}

#[test]
fn a_mapping_and_the_refs_that_it_resolves_are_fixed_too() {
    let dir = with_targets(&ping(&format!("sink: {{ref: {COURIER}}}")));
    dir.write("sinks.txt", mapping(&json!({"unmapped": "address"})));
    let mended = dir.snapshot();
    for (file, right, wrong) in [
        ("sinks.txt", "unmapped", "unmaped"),
        ("sinks.txt", "address", "Address"),
        ("app.yaml", "courier", "courrier"),
    ] {
        dir.edit(file, right, wrong);
        dir.ok(&format!("{ALL} --config sinks.txt"));
        assert_eq!(dir.snapshot(), mended);
    }
}

#[test]
fn where_two_names_are_as_near_there_is_no_fix() {
    let dir = with_targets(&(broker("ordered") + &trigger("ship", "ordere", "")));
    assert_eq!(findings(&dir)[0]["fix"], Json::Null);
    assert_left(&dir, ALL, "near-miss");
}

#[test]
fn a_fix_that_brings_another_finding_is_dropped_and_its_neighbour_is_kept() {
    let looping =
        "subscriber: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: orders}}";
    let spec = |retry| format!("broker: ordres\n{looping}\ndelivery: {{retry: {retry}}}");
    let app = |retry| object("eventing.knative.dev/v1", "Trigger", "back", &spec(retry));
    let dir = with_targets(&app("'3'"));
    dir.run(ALL).exits(1).says("left 1 finding to mend by hand");
    assert_eq!(dir.read("app.yaml"), app("3"));
    assert_left(&dir, ALL, "near-miss");
}

#[test]
fn an_alias_keeps_its_value_unless_it_has_the_same_mistake() {
    let app = |label, broker| {
        trigger("ship", broker, "").replace(
            "{name: ship,",
            &format!("{{labels: {{a: {label}}}, name: ship,"),
        )
    };
    assert_unsafe(&app("&b ordres", "*b"), &app("&b ordres", "orders"));

    let wrong = COURIER.replace("courier", "courrier");
    let both = |to: &str| {
        let spec = format!(
            "broker: orders\nsubscriber: &to {{ref: {to}}}\ndelivery: {{deadLetterSink: *to}}"
        );
        object("eventing.knative.dev/v1", "Trigger", "ship", &spec)
    };
    assert_unsafe(&both(&wrong), &both(COURIER));
}

#[test]
fn a_name_that_yaml_would_retype_gets_quotes() {
    let app = |name| broker("'true'") + &trigger("ship", name, "");
    assert_unsafe(&app("ture"), &app("\"true\""));
}

#[test]
fn the_encoding_and_the_line_ends_stay() {
    let utf_16 = |filter| -> Vec<u8> {
        let text = format!("\u{feff}# é\n{}", filtered(filter)).replace('\n', "\r\n");
        let units = text.trim_end().encode_utf16();
        units.flat_map(u16::to_le_bytes).collect()
    };
    let dir = with_targets("");
    dir.write("app.yaml", utf_16("filter:\n  type: é"));
    dir.ok(SAFE);
    let mended = utf_16("filter:\n  attributes:\n    type: é");
    assert_eq!(dir.snapshot()["app.yaml"], mended);
}

#[test]
fn a_file_that_sops_has_signed_or_a_run_that_cannot_read_its_input_changes_nothing() {
    let signature = "sops: {mac: 'ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]'}\n";
    let broken = trigger("ship", "ordres", "");
    let dir = with_targets(&(broken.clone() + signature));
    assert_left(&dir, ALL, "app.yaml is not fixed: SOPS");

    let dir = with_targets(&broken);
    dir.write("other.yaml", filtered("filter: {"));
    dir.run(ALL).exits(2);
    assert_eq!(dir.read("app.yaml"), broken);
    dir.run("resolve-sinks check --fix - < app.yaml")
        .exits(2)
        .says("stdin");
}

#[test]
fn an_outdated_url_is_fixed_as_render_would() {
    let dir = Dir::example("ping-job");
    dir.ok("resolve-sinks render; sed -i.old s/8080/9090/ runner.yaml; rm *.old");
    let patch = dir.ok("resolve-sinks render --diff").stdout;
    assert!(patch.contains("9090"));
    let ran = dir.run("resolve-sinks check --diff").exits(1);
    assert_eq!(ran.stdout, patch);
    dir.ok(SAFE);
    dir.ok("resolve-sinks render --check");
}

#[test]
fn the_summary_json_and_sarif_have_the_edits() {
    let dir = with_targets(&trigger(
        "ship",
        "ordres",
        "filter: {attributes: {count: 5}}",
    ));
    let words = "1 fixable with `--fix`, and 1 more with `--unsafe-fixes`";
    assert_left(&dir, "resolve-sinks check", words);
    let edit = json!({"file": "app.yaml", "start": {"line": 6, "column": 11}, "end": {"line": 6, "column": 17}, "text": "orders"});
    assert_eq!(
        findings(&dir)[1]["fix"],
        json!({"safe": false, "edits": [edit]})
    );

    let log = dir.run("resolve-sinks check --output-format sarif").stdout;
    let log: Json = serde_json::from_str(&log).unwrap();
    let region = json!({"startLine": 6, "startColumn": 11, "endLine": 6, "endColumn": 17});
    assert_eq!(
        log["runs"][0]["results"][1]["fixes"][0]["artifactChanges"],
        json!([{
            "artifactLocation": {"uri": "app.yaml"},
            "replacements": [{"deletedRegion": region, "insertedContent": {"text": "orders"}}],
        }])
    );
}

#[test]
fn diff_writes_nothing_and_its_patch_does_what_fix_does() {
    let dir = with_targets(&trigger("ship", "ordres", ""));
    let command = "resolve-sinks check --diff --unsafe-fixes";
    assert_left(&dir, command, "would fix 1 finding in app.yaml");
    dir.ok(&format!("git init -q; ({command} || true) | git apply"));
    assert_eq!(dir.read("app.yaml"), filtered(""));
}

/// A base with `base`, and the overlays `dev` and `prod`, each with a Broker of the given name.
fn overlays(base: &str, brokers: [&str; 2]) -> Dir {
    let dir = Dir::new();
    dir.write("base/kustomization.yaml", "resources: [app.yaml]\n");
    dir.write("base/app.yaml", base);
    for (name, own) in ["dev", "prod"].into_iter().zip(brokers) {
        let kustomization = format!("namespace: {name}\nresources: [../base, broker.yaml]\n");
        dir.write(&format!("{name}/kustomization.yaml"), kustomization);
        dir.write(&format!("{name}/broker.yaml"), broker(own));
    }
    dir
}

#[test]
fn a_base_is_fixed_only_if_that_suits_the_overlays_outside_the_paths_too() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = overlays(&trigger("ship", "order", ""), ["orders", "order"]);
    assert_left(&dir, &format!("{ALL} dev"), "by hand");
    assert_left(&dir, &format!("cd dev; {ALL}"), "by hand");
    dir.write("prod/broker.yaml", broker("orders"));
    dir.ok(&format!("git init -q; cd dev; {ALL}"));
    assert_eq!(dir.read("base/app.yaml"), filtered(""));
}

#[test]
fn a_patch_is_fixed_where_it_is_written() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = overlays(&filtered(""), ["orders", "orders"]);
    let write = |name: &str, filter: &str| {
        dir.write("prod/patch.yaml", trigger("ship", name, filter));
        let head = "resources: [../base, broker.yaml]\npatches:\n";
        let inline = format!(
            "- target: {{kind: Trigger}}\n  patch: |-\n    - {{op: replace, path: /spec/broker, value: {name}}}\n    \
             - op: add\n      path: /spec/filter\n      value: {}\n",
            filter.trim_start_matches("filter: ")
        );
        dir.write(
            "dev/kustomization.yaml",
            format!("namespace: dev\n{head}{inline}"),
        );
        dir.write(
            "prod/kustomization.yaml",
            format!("namespace: prod\n{head}- path: patch.yaml\n"),
        );
    };
    write("orders", "filter: {attributes: {count: \"5\"}}");
    let mended = dir.snapshot();
    write("ordres", "filter: {attributes: {count: 5}}");
    dir.ok(ALL);
    assert_eq!(dir.snapshot(), mended);
}

#[test]
fn a_name_that_an_overlay_left_behind_is_written_out() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = Dir::new();
    dir.write(
        "kustomization.yaml",
        "namePrefix: a-\nresources: [app.yaml]\n",
    );
    dir.write("app.yaml", broker("orders") + &filtered(""));
    assert_left(&dir, SAFE, "stale-name");
    dir.ok(ALL);
    assert_eq!(
        dir.read("app.yaml"),
        broker("orders") + &trigger("ship", "a-orders", "")
    );
}

#[test]
fn many_fixes_take_few_builds_even_if_many_are_dropped() {
    if !has(&["kustomize"]) {
        return;
    }
    let base = |good: &str| -> String {
        let pair = |number| {
            trigger(&format!("bad{number}"), "order", "")
                + &trigger(&format!("good{number}"), good, "")
        };
        broker("audit") + &(0..40).map(pair).collect::<String>()
    };
    let dir = overlays(&base("audti"), ["orders", "order"]);
    let counting = format!(
        "echo >> {}\nkustomize build \"$@\"\n",
        dir.path("builds").display()
    );
    dir.write("count.sh", counting);
    let builder = dir.path("count.sh");
    dir.run(&format!("{ALL} --kustomize 'bash {}'", builder.display()))
        .exits(1)
        .says("fixed 40 findings");
    assert_eq!(dir.read("base/app.yaml"), base("audit"));
    assert!(dir.read("builds").len() <= 8, "{:?}", dir.read("builds"));
}

#[test]
fn a_template_is_fixed_only_where_its_text_is_literal() {
    if !has(&["helm"]) {
        return;
    }
    let template = |literal, filter| {
        let triggers = trigger("a", literal, filter) + &trigger("b", "{{ .Values.broker }}", "");
        format!(
            "{{{{- if true }}}}\n{}{triggers}{{{{- end }}}}\n",
            broker("orders")
        )
        .replace(
            "{name: a, namespace: shop}",
            "\n  name: {{ .Chart.Name }}-a\n  namespace: shop",
        )
    };
    let dir = Dir::new();
    dir.write("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
    dir.write("values.yaml", "broker: ordres\n");
    dir.write(
        "templates/app.yaml",
        template("ordres", "filter:\n  type: {{ .Chart.Name }}"),
    );
    dir.run(ALL).exits(1).says("fixed 2 findings");
    let mended = template(
        "orders",
        "filter:\n  attributes:\n    type: {{ .Chart.Name }}",
    );
    assert_eq!(dir.read("templates/app.yaml"), mended);
    assert_eq!(dir.read("values.yaml"), "broker: ordres\n");
}

#[test]
fn a_stale_name_is_not_fixed_in_a_line_that_another_overlay_shares() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = Dir::example("renamed");
    dir.write("dev/kustomization.yaml", "resources: [../base]");
    let before = dir.snapshot();
    for path in [".", "prod"] {
        dir.fails(&format!("git init -q; {ALL} {path}"))
            .says("stale-name");
        assert_eq!(
            dir.read("base/events.yaml").as_bytes(),
            before["base/events.yaml"]
        );
    }
    dir.ok(&format!("rm -r dev; {ALL}"));
}
