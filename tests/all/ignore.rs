//! Ignore comments, and the warning `unused-ignore`.

use resolve_sinks::Code;
use serde_json::Value as Json;

use crate::support::{Dir, has};

const BROKER: &str = "\
apiVersion: eventing.knative.dev/v1
kind: Broker
metadata: {name: orders, namespace: shop}
";
const TRIGGER: &str = "\
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata: {name: ship, namespace: shop}
spec:
  broker: ordres
  subscriber: {uri: \"https://example.com/ship\"}
";
const BAD_FILTER: &str = "  filter: {attributes: {sales-region: eu}}";
const MAPPING: &str = "\
apiVersion: fn.kpt.dev/v1alpha1
kind: SinkMapping
metadata: {name: sinks, annotations: {config.kubernetes.io/local-config: \"true\"}}
spec:
";
const NONE: [&str; 0] = [];

fn note(codes: &str) -> String {
    format!("# resolve-sinks: ignore[{codes}] on purpose")
}

fn beside(text: &str, words: &str, comment: &str) -> String {
    assert!(text.contains(words));
    text.replace(words, &format!("{words} {comment}"))
}

/// The Trigger with the comment beside its `broker`, above that, and at its top.
fn in_each_place(comment: &str) -> [String; 4] {
    [
        beside(TRIGGER, "ordres", comment),
        TRIGGER.replace("  broker", &format!("  {comment}\n  # and more\n  broker")),
        format!("{comment}\n{TRIGGER}"),
        format!("# Shipping\n{comment}\n\n{TRIGGER}"),
    ]
}

fn with_trigger(trigger: &str) -> Dir {
    let dir = Dir::new();
    dir.write("app/broker.yaml", BROKER);
    dir.write("app/trigger.yaml", trigger);
    dir
}

/// `CODE FILE:LINE` for each error and warning.
fn check(dir: &Dir, arguments: &str) -> Vec<String> {
    let ran = dir.run(&format!(
        "resolve-sinks check --output-format json {arguments}"
    ));
    let output: Json = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    let findings = output["findings"].as_array().unwrap().iter();
    let line = |it: &Json| {
        let at = &it["location"];
        format!("{} {}:{}", it["code"], at["file"], at["line"]).replace('"', "")
    };
    findings
        .filter(|it| it["severity"] != "info")
        .map(line)
        .collect()
}

#[test]
fn a_comment_silences_its_own_object_and_no_other() {
    let other = TRIGGER.replace("ship,", "bill,");
    for trigger in in_each_place(&note("near-miss")) {
        for eol in ["\n", "\r\n"] {
            let dir = with_trigger(&format!("{other}---\n{trigger}").replace('\n', eol));
            assert_eq!(
                check(&dir, ""),
                ["near-miss app/trigger.yaml:5"],
                "{trigger}"
            );
            dir.write(
                "app/trigger.yaml",
                format!("{trigger}---\n{other}").replace('\n', eol),
            );
            let line = trigger.lines().count() + 6;
            assert_eq!(
                check(&dir, ""),
                [format!("near-miss app/trigger.yaml:{line}")]
            );
        }
    }
}

#[test]
fn a_comment_before_the_first_marker_or_above_an_item_is_at_the_top() {
    let comment = note("near-miss");
    let dir = with_trigger(&format!("\u{feff}{comment}\n---\n{TRIGGER}"));
    assert_eq!(check(&dir, ""), NONE);
    let item = |name| TRIGGER.replace("ship,", name).trim().replace('\n', "\n  ");
    let (first, second) = (item("a,"), item("b,"));
    let list = format!("apiVersion: v1\nkind: List\nitems:\n{comment}\n- {first}\n- {second}\n");
    assert_eq!(
        check(&with_trigger(&list), ""),
        ["near-miss app/trigger.yaml:15"]
    );
}

#[test]
fn text_that_only_looks_like_a_comment_is_none() {
    let comment = note("near-miss");
    for line in [
        format!("  a: \"x\n    {comment}\""),
        format!("  a: |\n    {comment}"),
        format!("  # a: b {comment}\n  # resolve-sinks: see the wiki"),
    ] {
        let dir = with_trigger(&TRIGGER.replace("  broker", &format!("{line}\n  broker")));
        assert!(check(&dir, "").contains(&"near-miss app/trigger.yaml:7".to_owned()));
        assert!(
            !dir.run("resolve-sinks check")
                .stderr
                .contains("unused-ignore")
        );
    }
}

#[test]
fn a_comment_beside_a_value_is_not_about_the_next_line() {
    let trigger = TRIGGER.replace(
        "  broker",
        &format!("  filters: [] {}\n  broker", note("near-miss")),
    );
    assert!(
        check(&with_trigger(&trigger), "").contains(&"near-miss app/trigger.yaml:6".to_owned())
    );
}

#[test]
fn a_mistaken_comment_is_reported_with_what_was_meant() {
    for (comment, words) in [
        (
            "# resolve-sinks: ignore[near-mis]",
            "the nearest is `near-miss`",
        ),
        (
            "# resolve-sinks: ignore near-miss",
            "ignore[near-miss] reason",
        ),
        (
            "# resolve-sinks: ignore[near-miss",
            "ignore[near-miss] reason",
        ),
        ("# resolve-sinks: ingore[near-miss]", "malformed"),
        ("# resolve-sinks ignore[near-miss]", "malformed"),
        ("# resolve-sinks: ignore[]", "malformed"),
        (
            "# resolve-sinks: ignore[target-not-found]",
            "cannot be silenced",
        ),
    ] {
        let dir = with_trigger(&beside(TRIGGER, "ordres", comment));
        let expected = [
            "near-miss app/trigger.yaml:5",
            "unused-ignore app/trigger.yaml:5",
        ];
        assert_eq!(check(&dir, ""), expected, "{comment}");
        dir.run("resolve-sinks check").says(words);
    }
}

#[test]
fn an_error_about_the_wiring_is_silenced_and_one_that_prevents_a_url_is_not() {
    let dir = Dir::example("ping-job");
    let trigger = format!("{TRIGGER}{BAD_FILTER} {}\n", note("invalid-attribute"));
    dir.write("trigger.yaml", trigger);
    dir.ok("mv job.yaml job.old");
    dir.write(
        "source.yaml",
        format!("{}\n{}", note("target-not-found"), dir.read("source.yaml")),
    );
    let before = dir.snapshot();
    let ran = dir
        .run("resolve-sinks render")
        .exits(1)
        .says("error[target-not-found]");
    assert!(
        !ran.says("cannot be silenced")
            .stderr
            .contains("invalid-attribute")
    );
    assert!(dir.snapshot() == before);
    dir.ok("mv job.old job.yaml; resolve-sinks render")
        .says("rewrote source.yaml");
}

#[test]
fn each_code_that_silences_nothing_is_reported() {
    let dir = with_trigger(&beside(
        TRIGGER,
        "ordres",
        &note("near-miss, invalid-filter"),
    ));
    assert_eq!(check(&dir, ""), ["unused-ignore app/trigger.yaml:5"]);
    dir.run("resolve-sinks check")
        .says("no `invalid-filter` here");
    dir.edit(
        "app/trigger.yaml",
        "invalid-filter",
        "invalid-filter, unused-ignore",
    );
    assert_eq!(check(&dir, ""), NONE);
}

#[test]
fn only_a_run_that_could_raise_the_code_calls_a_comment_unused() {
    let dir = with_trigger(&beside(TRIGGER, "ordres", &note("near-miss")));
    dir.ok("git init -q; mkdir core; mv app/broker.yaml core");
    for arguments in [
        "",
        "app",
        "app/trigger.yaml",
        "--exclude core",
        "- < app/trigger.yaml",
    ] {
        assert_eq!(check(&dir, arguments), NONE, "{arguments}");
    }
    dir.ok("cd app; resolve-sinks check");

    dir.ok("mv core/broker.yaml app; sed -i.old s/ordres/orders/ app/trigger.yaml");
    for arguments in ["", "app"] {
        assert_eq!(check(&dir, arguments), ["unused-ignore app/trigger.yaml:5"]);
    }
    dir.ok("resolve-sinks render --strict; resolve-sinks check app/*.yaml");
}

#[test]
fn an_entry_is_unused_only_if_no_unit_with_its_mapping_needs_it() {
    let dir = with_trigger(TRIGGER);
    let entries = "  ignore:\n  - code: near-miss\n  - code: template-skipped\n  - code: hash-not-followed\n  - code: setter-lost\n";
    dir.write("sinks.yaml", format!("{MAPPING}{entries}"));
    dir.write("other/broker.yaml", BROKER.replace("shop", "other"));
    for arguments in [
        "",
        "--config sinks.yaml other",
        "sinks.yaml other/broker.yaml",
    ] {
        assert_eq!(check(&dir, arguments), NONE, "{arguments}");
    }
    dir.edit("app/trigger.yaml", "ordres", "orders");
    assert_eq!(check(&dir, ""), ["unused-ignore sinks.yaml:6"]);
    dir.ok("resolve-sinks render --strict");
}

#[test]
fn a_comment_silences_a_file_that_is_not_judged() {
    let dir = Dir::new();
    dir.write("broker.yaml", BROKER);
    dir.write("trigger.yaml.j2", TRIGGER.replace("ordres", "{{ broker }}"));
    dir.run("resolve-sinks check").exits(1).says("not-checked");
    dir.write(
        "trigger.yaml.j2",
        format!("{}\n{}", note("not-checked"), dir.read("trigger.yaml.j2")),
    );
    dir.ok("resolve-sinks check").says("1 file not judged");
}

#[test]
fn the_function_heeds_comments_in_a_stream_and_under_kpt() {
    for trigger in in_each_place(&note("near-miss")) {
        let dir = with_trigger(&trigger);
        dir.ok("(cat app/broker.yaml; echo ---; cat app/trigger.yaml) | resolve-sinks --strict");
        // kpt passes no comment that a blank line parts from the object.
        if !trigger.contains("\n\n") && has(&["kpt"]) {
            let kpt = "kpt fn eval app --exec 'resolve-sinks --strict'";
            dir.ok(&format!("{kpt}; {kpt}"));
            dir.write("app/z.yaml", TRIGGER.replace("ship,", "bill,"));
            assert!(
                !dir.run(kpt)
                    .exits(1)
                    .says("shop/bill")
                    .stderr
                    .contains("shop/ship")
            );
        }
    }
}

/// `prod` renames the Broker, and leaves the Trigger behind.
fn with_overlays(trigger: &str) -> Dir {
    let dir = with_trigger(&trigger.replace("ordres", "orders"));
    dir.write(
        "app/kustomization.yaml",
        "resources: [broker.yaml, trigger.yaml]\n",
    );
    dir.write(
        "dev/kustomization.yaml",
        "resources: [../app]\nnamespace: dev\n",
    );
    dir.write(
        "prod/kustomization.yaml",
        "resources: [../app]\nnamePrefix: new-\n",
    );
    dir
}

#[test]
fn a_comment_in_a_base_is_used_if_any_overlay_needs_it() {
    if !has(&["kustomize"]) {
        return;
    }
    for trigger in in_each_place(&note("stale-name")) {
        assert_eq!(check(&with_overlays(&trigger), ""), NONE, "{trigger}");
    }
    let dir = with_overlays(&beside(TRIGGER, "ordres", &note("stale-name")));
    for arguments in ["prod", "dev", "app", "app/trigger.yaml", "--exclude prod"] {
        assert_eq!(check(&dir, arguments), NONE, "{arguments}");
    }
    assert!(
        !check(&dir, "--kustomize none")
            .concat()
            .contains("unused-ignore")
    );
    dir.ok("rm -r prod");
    assert_eq!(check(&dir, ""), ["unused-ignore app/trigger.yaml:5"]);
}

#[test]
fn a_comment_in_a_patch_is_for_its_overlay_alone() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = with_overlays(TRIGGER);
    dir.ok("cp -r prod test");
    let patch = format!(
        "{}\n{}",
        note("stale-name"),
        TRIGGER.replace("  broker: ordres\n", "")
    );
    dir.write("prod/patch.yaml", patch);
    dir.ok("echo 'patches: [{path: patch.yaml}]' >> prod/kustomization.yaml");
    dir.run("resolve-sinks check")
        .exits(1)
        .says("(overlay test)");

    let inline = beside(TRIGGER, "ordres", &note("near-miss")).replace('\n', "\n    ");
    dir.write(
        "test/kustomization.yaml",
        format!("resources: [../app]\npatches:\n- patch: |\n    {inline}"),
    );
    assert_eq!(check(&dir, ""), NONE);
    dir.edit("test/kustomization.yaml", "ordres", "orders");
    assert_eq!(check(&dir, ""), ["unused-ignore test/kustomization.yaml:8"]);
}

#[test]
fn a_comment_does_not_pass_an_error_that_fails_the_transformer() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = with_overlays(&format!(
        "{TRIGGER}{BAD_FILTER} {}\n",
        note("invalid-attribute")
    ));
    let build = "kustomize build --enable-alpha-plugins --enable-exec dev";
    dir.ok("rm -r prod; resolve-sinks check; resolve-sinks init dev");
    dir.run(build).exits(1);
    dir.run("resolve-sinks check")
        .exits(1)
        .says("error[invalid-attribute]")
        .says("mapping's `ignore`");
    dir.edit("app/trigger.yaml", &note("invalid-attribute"), "");
    dir.ok(&format!("echo '  ignore: [{{code: invalid-attribute}}]' >> dev/sinks.yaml; resolve-sinks check; {build}"));
}

fn with_chart(trigger: &str) -> Dir {
    let dir = Dir::new();
    dir.write("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
    dir.write("values.yaml", "ship: true\nbroker: orders\n");
    dir.write("templates/broker.yaml", BROKER);
    dir.write(
        "templates/trigger.yaml",
        format!("{{{{- if .Values.ship }}}}\n{trigger}{{{{- end }}}}\n"),
    );
    dir
}

#[test]
fn a_comment_works_in_a_helm_template() {
    if !has(&["helm"]) {
        return;
    }
    let comment = note("near-miss");
    for trigger in in_each_place(&comment) {
        assert_eq!(check(&with_chart(&trigger), ""), NONE, "{trigger}");
    }
    for line in [
        format!("  a: \"x\n    {comment}\""),
        format!("  a: |-\n    {comment}"),
    ] {
        let dir = with_chart(&TRIGGER.replace("  broker", &format!("{line}\n  broker")));
        assert!(check(&dir, "").contains(&"near-miss templates/trigger.yaml:8".to_owned()));
    }
}

#[test]
fn a_comment_in_a_template_is_unused_only_if_no_value_could_need_it() {
    if !has(&["helm"]) {
        return;
    }
    let trigger = beside(TRIGGER, "ordres", &note("near-miss"));
    let dir = with_chart(&trigger.replace("ordres", "orders"));
    assert_eq!(check(&dir, ""), ["unused-ignore templates/trigger.yaml:6"]);
    dir.edit("values.yaml", "true", "false");
    assert_eq!(check(&dir, ""), NONE);
    let dir = with_chart(&trigger.replace("ordres", "{{ .Values.broker }}"));
    assert_eq!(check(&dir, ""), NONE);
}

#[test]
fn an_explanation_says_how_to_silence_its_code_and_a_former_code_leads_on() {
    let dir = Dir::new();
    let explain = |code: &str| dir.ok(&format!("resolve-sinks explain-code {code}"));
    explain("near-miss").says("`# resolve-sinks: ignore[near-miss] reason`");
    explain("target-not-found").says("cannot be silenced");
    explain("overlay-not-built").says(Code::NotChecked.explanation());
}
