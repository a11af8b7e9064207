//! `trace`: where an event goes, and what can reach an object.

use serde_json::Value as Json;

use crate::support::{Dir, has};

const PAID: &str = "filter: {attributes: {type: paid}}";
const IN_EUROPE: &str = "filter: {attributes: {region: eu}}";

/// `Service` is Knative's.
fn api_version(kind: &str) -> &'static str {
    match kind {
        "Broker" | "Trigger" => "eventing.knative.dev/v1",
        "EventTransform" | "EventPolicy" => "eventing.knative.dev/v1alpha1",
        "Service" => "serving.knative.dev/v1",
        "JobSink" => "sinks.knative.dev/v1alpha1",
        "Sequence" | "Parallel" => "flows.knative.dev/v1",
        "Channel" | "InMemoryChannel" | "Subscription" => "messaging.knative.dev/v1",
        "Deployment" => "apps/v1",
        _ => "sources.knative.dev/v1",
    }
}

/// `name` is `KIND/NAME`, and `spec` the entries of a flow map.
fn object(name: &str, spec: &str) -> String {
    let (kind, name) = name.split_once('/').unwrap();
    let version = api_version(kind);
    format!(
        "---\napiVersion: {version}\nkind: {kind}\nmetadata: {{name: {name}, namespace: farm}}\nspec: {{{spec}}}\n"
    )
}

fn objects(names: &str) -> String {
    names.split(' ').map(|it| object(it, "")).collect()
}

fn reference(name: &str) -> String {
    let (kind, name) = name.split_once('/').unwrap();
    format!(
        "{{apiVersion: {}, kind: {kind}, name: {name}}}",
        api_version(kind)
    )
}

fn to(name: &str) -> String {
    format!("{{ref: {}}}", reference(name))
}

fn broker(name: &str, class: &str, spec: &str) -> String {
    let class = format!("farm, annotations: {{eventing.knative.dev/broker.class: {class}}}");
    object(&format!("Broker/{name}"), spec).replacen("farm", &class, 1)
}

fn hub() -> String {
    broker("hub", "MTChannelBasedBroker", "")
}

fn trigger(name: &str, broker: &str, subscriber: &str, rest: &str) -> String {
    let spec = format!("broker: {broker}, subscriber: {}, {rest}", to(subscriber));
    object(&format!("Trigger/{name}"), &spec)
}

/// A Trigger of the hub, and a JobSink of the same name behind it.
fn route(name: &str, rest: &str) -> String {
    let sink = format!("JobSink/{name}");
    trigger(name, "hub", &sink, rest) + &objects(&sink)
}

fn ping(name: &str, sink: &str) -> String {
    object(
        &format!("PingSource/{name}"),
        &format!("sink: {}", to(sink)),
    )
}

fn dead_letters(sink: &str) -> String {
    format!("delivery: {{deadLetterSink: {}}}", to(sink))
}

fn subscription(name: &str, subscriber: &str, rest: &str) -> String {
    let channel = reference("InMemoryChannel/pipe");
    let spec = format!("channel: {channel}, subscriber: {}, {rest}", to(subscriber));
    object(&format!("Subscription/{name}"), &spec)
}

fn deployment(name: &str, variables: &[&str]) -> String {
    let variables = variables
        .iter()
        .enumerate()
        .map(|(n, it)| format!("{{name: V{n}, value: '{it}'}},"));
    let container = format!("{{name: main, env: [{}]}}", variables.collect::<String>());
    let template = format!(
        "template: {{metadata: {{labels: {{app: {name}}}}}, spec: {{containers: [{container}]}}}}"
    );
    object(&format!("Deployment/{name}"), &template)
}

fn with(parts: &[String]) -> Dir {
    let dir = Dir::new();
    dir.write("all.yaml", parts.concat());
    dir
}

fn json(dir: &Dir, flags: &str) -> Json {
    let ran = dir.run(&format!("resolve-sinks trace --output-format json {flags}"));
    serde_json::from_str(&ran.stdout).expect(&ran.stderr)
}

/// `expected` has words of the form `KIND/NAME=VERDICT`, where `-` means that it is not listed.
#[track_caller]
fn assert_verdicts(dir: &Dir, flags: &str, expected: &str) {
    let answer = json(dir, flags);
    let found = |word: &str| {
        let (name, _) = word.split_once('=').unwrap();
        let (kind, own) = name.split_once('/').unwrap();
        let entries = answer["reached"].as_array().unwrap().iter();
        let entries = entries.filter(|it| it["kind"] == kind && it["name"] == own);
        let verdicts: Vec<&str> = entries.map(|it| it["verdict"].as_str().unwrap()).collect();
        format!(
            "{name}={}",
            if verdicts.is_empty() {
                "-".to_owned()
            } else {
                verdicts.join(",")
            }
        )
    };
    let found: Vec<String> = expected.split(' ').map(found).collect();
    assert_eq!(found.join(" "), expected, "{answer:#}");
}

#[test]
fn the_tree_gives_each_hop_its_verdict_its_reason_and_its_line() {
    let dir = with(&[
        hub(),
        route("pay", PAID),
        route("tax", IN_EUROPE),
        route("undo", "filter: {attributes: {type: lost}}"),
    ]);
    assert_eq!(
        dir.ok("resolve-sinks trace --from broker/hub --type paid")
            .stdout,
        "\
Broker farm/hub, with `type = paid` (all.yaml:4)
├─ yes Trigger farm/pay: passes `type = paid` (all.yaml:10)
│  └─ yes JobSink farm/pay (all.yaml:10)
├─ maybe Trigger farm/tax: depends on `region` (all.yaml:20)
│  └─ maybe JobSink farm/tax (all.yaml:20)
└─ no Trigger farm/undo: fails `type = lost` (all.yaml:30)
"
    );
    let tax = &json(&dir, "--from Broker/hub --type paid")["reached"][3];
    assert_eq!(tax["reason"], "depends on `region`");
    assert_eq!(tax["via"]["kind"], "Trigger");
    assert_eq!(tax["location"]["line"], 20);
    assert_verdicts(
        &dir,
        "--from Broker/hub --attribute Region=eu",
        "JobSink/tax=yes JobSink/pay=maybe",
    );
    assert_verdicts(
        &dir,
        "--from Broker/hub --only",
        "Trigger/tax=no JobSink/tax=- JobSink/pay=maybe",
    );
}

#[test]
fn a_filter_is_read_as_the_class_of_its_broker_reads_it() {
    let listed = route("pay", "filters: [{exact: {type: paid}}]");
    for (broker, verdict) in [
        (hub(), "no"),
        (broker("hub", "RabbitMQBroker", ""), "yes"),
        (objects("Broker/hub"), "maybe"),
        (String::new(), "maybe"),
    ] {
        let dir = with(&[broker, listed.clone()]);
        assert_verdicts(
            &dir,
            "--from Broker/hub --type lost",
            &format!("Trigger/pay={verdict}"),
        );
    }
}

#[test]
fn a_source_fills_in_what_it_is_known_to_send() {
    let overrides = format!(
        "ceOverrides: {{extensions: {{region: eu}}}}, sink: {}",
        to("Broker/hub")
    );
    let subject = format!("subject: {}, {overrides}", reference("Deployment/app"));
    let dir = with(&[
        hub(),
        route("pay", PAID),
        route("tax", IN_EUROPE),
        object("PingSource/clock", &overrides),
        object("SinkBinding/app", &subject),
        deployment("app", &[]),
    ]);
    assert_verdicts(
        &dir,
        "--from PingSource/clock",
        "Trigger/pay=no JobSink/tax=yes",
    );
    assert_verdicts(
        &dir,
        "--from PingSource/clock --attribute region=us",
        "Trigger/tax=no",
    );
    // A container may ignore its overrides, or apply them.
    assert_verdicts(
        &dir,
        "--from Deployment/app --type paid --only",
        "JobSink/pay=yes JobSink/tax=maybe",
    );
}

#[test]
fn a_program_sends_to_the_url_of_a_broker_and_what_it_gets_goes_no_further() {
    let url =
        |name| format!("http://broker-ingress.knative-eventing.svc.cluster.local/farm/{name}");
    let dir = with(&[
        hub(),
        broker("spare", "MTChannelBasedBroker", ""),
        route("pay", PAID),
        deployment("one", &[&url("hub"), "http://store.farm.svc"]),
        deployment("two", &[&url("hub"), &url("spare")]),
        object(
            "Service/store",
            &format!(
                "template: {{spec: {{containers: [{{args: ['{}']}}]}}}}",
                url("spare")
            ),
        ),
        ping("clock", "Service/store"),
    ]);
    assert_verdicts(
        &dir,
        "--from Deployment/one --type paid",
        "JobSink/pay=yes Service/store=maybe",
    );
    assert_verdicts(
        &dir,
        "--from Deployment/two --type paid",
        "JobSink/pay=maybe",
    );
    assert_verdicts(
        &dir,
        "--from PingSource/clock",
        "Service/store=yes Broker/spare=-",
    );
    assert_verdicts(
        &dir,
        "--to Broker/spare",
        "Service/store=yes Deployment/two=maybe PingSource/clock=-",
    );
}

#[test]
fn a_step_that_two_sequences_share_does_not_join_them() {
    let sequence = |name: &str| {
        let spec = format!(
            "steps: [{}], reply: {}",
            to("Service/wash"),
            to(&format!("JobSink/{name}"))
        );
        object(&format!("Sequence/{name}"), &spec)
    };
    let dir = with(&[
        sequence("left"),
        sequence("right"),
        objects("Service/wash JobSink/left JobSink/right"),
    ]);
    assert_verdicts(
        &dir,
        "--from Sequence/left",
        "Service/wash=yes JobSink/left=maybe JobSink/right=-",
    );
    assert_verdicts(
        &dir,
        "--to JobSink/left",
        "Service/wash=maybe Sequence/left=maybe Sequence/right=-",
    );
    assert_verdicts(
        &dir,
        "--from Service/wash",
        "JobSink/left=maybe JobSink/right=maybe",
    );
}

#[test]
fn a_branch_waits_for_its_filter_and_has_its_own_reply_or_the_common_one() {
    let [gate, picky, open] = ["gate", "picky", "open"].map(|it| to(&format!("Service/{it}")));
    let (own, common) = (to("JobSink/own"), to("JobSink/common"));
    let branches =
        format!("[{{filter: {gate}, subscriber: {picky}, reply: {own}}}, {{subscriber: {open}}}]");
    let dir = with(&[
        object(
            "Parallel/fork",
            &format!("branches: {branches}, reply: {common}"),
        ),
        objects("Service/gate Service/picky Service/open JobSink/own JobSink/common"),
    ]);
    assert_verdicts(
        &dir,
        "--from Parallel/fork",
        "Service/gate=yes Service/open=yes Service/picky=maybe JobSink/own=maybe",
    );
    assert_verdicts(
        &dir,
        "--to JobSink/common",
        "Service/open=maybe Service/picky=-",
    );
}

#[test]
fn a_reply_is_a_new_event_and_some_objects_give_none() {
    let dir = with(&[
        hub(),
        route("pay", PAID),
        trigger(
            "echo",
            "hub",
            "Service/cook",
            "filter: {attributes: {type: raw}}",
        ),
        subscription(
            "cook",
            "Service/cook",
            &format!("reply: {}", to("Broker/hub")),
        ),
        subscription(
            "keep",
            "JobSink/keep",
            &format!("reply: {}", to("JobSink/after")),
        ),
        objects("InMemoryChannel/pipe Service/cook JobSink/keep JobSink/after"),
    ]);
    assert_verdicts(
        &dir,
        "--from InMemoryChannel/pipe --type raw --only",
        "JobSink/pay=maybe JobSink/after=no",
    );
    assert_verdicts(
        &dir,
        "--from Broker/hub --type raw",
        "Service/cook=yes Trigger/pay=no",
    );
    dir.ok("resolve-sinks trace --from Broker/hub --type raw")
        .says("not followed: any reply to a Trigger, which goes back to its Broker, from Service farm/cook");
}

#[test]
fn an_event_transform_sends_its_result_on_or_replies_with_it() {
    let raw = "filter: {attributes: {type: raw}}";
    let dir = with(&[
        hub(),
        route("pay", PAID),
        trigger("turn", "hub", "EventTransform/turn", raw),
        objects("EventTransform/turn"),
    ]);
    assert_verdicts(
        &dir,
        "--from Broker/hub --type raw",
        "Broker/hub=yes JobSink/pay=maybe",
    );

    let steps = format!(
        "steps: [{}, {}]",
        to("EventTransform/turn"),
        to("JobSink/next")
    );
    let sink = format!("sink: {}", to("Service/cook"));
    for (spec, expected) in [
        (String::new(), "JobSink/next=yes"),
        (sink.clone(), "Service/cook=yes JobSink/next=maybe"),
        (
            sink + ", reply: {discard: true}",
            "Service/cook=yes JobSink/next=no",
        ),
    ] {
        let dir = with(&[
            object("Sequence/line", &steps),
            object("EventTransform/turn", &spec),
            objects("Service/cook JobSink/next"),
        ]);
        assert_verdicts(&dir, "--from Sequence/line", expected);
    }
}

#[test]
fn a_dead_letter_goes_to_the_nearest_sink_of_a_delivery_that_is_tried() {
    let triggers = route("pay", &format!("{PAID}, {}", dead_letters("JobSink/own")))
        + &route("tax", &format!("{IN_EUROPE}, delivery: {{retry: 2}}"))
        + &objects("JobSink/own JobSink/common");
    let common = dead_letters("JobSink/common");
    let dir = with(&[
        broker("hub", "MTChannelBasedBroker", &common),
        triggers.clone(),
    ]);
    assert_verdicts(
        &dir,
        "--from Broker/hub --type paid --only",
        "JobSink/own=maybe JobSink/common=-",
    );
    assert_verdicts(
        &dir,
        "--from Broker/hub --type other",
        "JobSink/own=- JobSink/common=maybe",
    );
    assert_verdicts(
        &dir,
        "--to JobSink/common",
        "Trigger/tax=maybe Trigger/pay=-",
    );
    let dir = with(&[broker("hub", "RabbitMQBroker", &common), triggers.clone()]);
    assert_verdicts(&dir, "--from Broker/hub --type other", "JobSink/common=-");

    let defaults = format!(
        "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: config-br-defaults, namespace: knative-eventing}}\n\
         data: {{default-br-config: 'clusterDefault: {{brokerClass: MTChannelBasedBroker, {common}}}'}}\n"
    );
    assert_verdicts(
        &with(&[hub(), triggers, defaults]),
        "--from Broker/hub --type other",
        "JobSink/common=maybe",
    );

    let dir = with(&[
        object("Channel/pipe", &common),
        subscription("keep", "JobSink/keep", ""),
        objects("JobSink/keep JobSink/common"),
    ]);
    assert_verdicts(
        &dir,
        "--from Channel/pipe",
        "JobSink/keep=yes JobSink/common=maybe",
    );
}

#[test]
fn a_dead_letter_keeps_its_attributes_and_gains_those_of_the_failure() {
    let source = format!(
        "sink: {}, {}",
        to("JobSink/first"),
        dead_letters("Broker/hub")
    );
    let dir = with(&[
        hub(),
        object("KafkaSource/feed", &source),
        objects("JobSink/first"),
        route("pay", PAID),
        route("busy", "filter: {attributes: {knativeerrorcode: '503'}}"),
    ]);
    assert_verdicts(
        &dir,
        "--from KafkaSource/feed --type raw --only",
        "Trigger/pay=no JobSink/busy=maybe",
    );
}

#[test]
fn a_link_that_cannot_work_is_no_and_one_that_may_is_maybe() {
    let dir = with(&[
        hub(),
        trigger("typo", "hub", "JobSink/archvie", ""),
        trigger("far", "hub", "JobSink/elsewhere", ""),
        route("refused", "filters: [{cesql: \"type == 'paid'\"}]"),
        objects("JobSink/archive"),
    ]);
    assert_verdicts(
        &dir,
        "--from Broker/hub",
        "JobSink/archvie=no JobSink/elsewhere=maybe Trigger/refused=no",
    );
    dir.ok("resolve-sinks trace --from Broker/hub")
        .says("[near-miss]");
    dir.write(
        "sinks.yaml",
        "apiVersion: fn.kpt.dev/v1alpha1\nkind: SinkMapping\nmetadata: {name: sinks}\n\
         spec: {rules: [{match: {kind: JobSink, name: elsewhere}, action: keep, external: true}]}\n",
    );
    assert_verdicts(&dir, "--from Broker/hub", "JobSink/elsewhere=yes");
}

#[test]
fn a_route_passes_as_a_test_only_if_the_event_surely_arrives() {
    let hook = |name, path| object(&format!("Trigger/{name}"), &format!("broker: hub, {path}"));
    let dir = with(&[
        hub(),
        route("tax", IN_EUROPE),
        objects("JobSink/idle Service/web"),
        hook(
            "a",
            format!("{PAID}, subscriber: {{uri: 'http://web.farm.svc/paid'}}"),
        ),
        hook(
            "b",
            "subscriber: {uri: 'http://web.farm.svc/all'}".to_owned(),
        ),
    ]);
    for (flags, code, last_line) in [
        (
            "--to JobSink/tax --attribute region=eu",
            0,
            "yes: it arrives",
        ),
        (
            "--to JobSink/tax",
            1,
            "maybe: it is in doubt at Trigger farm/tax: depends on `region`",
        ),
        (
            "--to JobSink/tax --only",
            1,
            "no: it is stopped at Trigger farm/tax: fails `region = eu`",
        ),
        ("--to JobSink/idle", 1, "no: no link leads there"),
        (
            "--to http://web.farm.svc/paid --type paid",
            0,
            "yes: it arrives",
        ),
        (
            "--to http://web.farm.svc/paid --type raw",
            1,
            "no: it is stopped at Trigger farm/a: fails `type = paid`",
        ),
    ] {
        let ran = dir
            .run(&format!("resolve-sinks trace --from Broker/hub {flags}"))
            .exits(code);
        assert_eq!(ran.stdout.lines().last(), Some(last_line));
    }
}

#[test]
fn what_was_not_judged_is_named_and_leaves_a_route_open() {
    let dir = with(&[hub(), route("pay", ""), objects("JobSink/idle")]);
    dir.write(
        "more/late.yaml",
        trigger("late", "hub", "JobSink/idle", "")
            .replace("apiVersion: eventing", "apiVerison: eventing"),
    );
    let command = "resolve-sinks trace --from Broker/hub --to";
    dir.ok(&format!("{command} JobSink/pay"))
        .says("not judged: more/");
    dir.run(&format!("{command} JobSink/idle"))
        .exits(1)
        .says("maybe: no link leads there, but what was not judged may hold a route");
}

#[test]
fn upstream_are_the_producers_that_no_filter_keeps_out() {
    let dir = with(&[
        hub(),
        route(
            "log",
            "filter: {attributes: {source: /apis/v1/namespaces/farm/pingsources/dawn}}",
        ),
        route("all", ""),
        ping("dawn", "Broker/hub"),
        ping("dusk", "Broker/hub"),
        object("KafkaSource/feed", &format!("sink: {}", to("Broker/hub"))),
    ]);
    assert_verdicts(
        &dir,
        "--to JobSink/log",
        "PingSource/dawn=yes PingSource/dusk=- KafkaSource/feed=maybe Broker/hub=maybe Trigger/all=-",
    );
    assert_verdicts(
        &dir,
        "--to JobSink/all --type paid",
        "KafkaSource/feed=yes PingSource/dawn=-",
    );
    dir.ok("resolve-sinks trace --to PingSource/dawn")
        .says("nothing in the input sends");
}

#[test]
fn a_workload_is_reached_through_its_service() {
    let service = "---\napiVersion: v1\nkind: Service\nmetadata: {name: front, namespace: farm}\nspec: {selector: {app: app}, ports: [{port: 80}]}\n";
    let source = object(
        "PingSource/clock",
        "sink: {ref: {apiVersion: v1, kind: Service, name: front}}",
    );
    let dir = with(&[source, service.to_owned(), deployment("app", &[])]);
    dir.ok("resolve-sinks trace --from PingSource/clock --to Deployment/app");
    assert_verdicts(
        &dir,
        "--to Deployment/app",
        "Service/front=yes PingSource/clock=yes",
    );
}

#[test]
fn a_wrong_name_or_flag_is_refused_with_the_way_out() {
    let core =
        "---\napiVersion: v1\nkind: Service\nmetadata: {name: web, namespace: farm}\n".to_owned();
    let dir = with(&[
        hub(),
        hub().replace("farm", "mill"),
        trigger("web", "hub", "Service/web", ""),
        objects("Service/web"),
        core,
    ]);
    for (flags, words) in [
        ("--from Broker/farm/hbu", "the nearest: `Broker/farm/hub`"),
        (
            "--from Broker/hub",
            "write one of `Broker/farm/hub`, `Broker/mill/hub`",
        ),
        (
            "--to Service/web",
            "`Service.core/farm/web`, `Service.serving.knative.dev/farm/web`",
        ),
        ("--to https://example.com", "no link has the URL"),
        ("--from hub", "write KIND/NAME"),
        ("--from Trigger/web --attribute region", "write NAME=VALUE"),
        (
            "--from Trigger/web --type a --attribute type=b",
            "`type` is given two values",
        ),
        ("--type a", "--from"),
    ] {
        dir.run(&format!("resolve-sinks trace {flags}"))
            .exits(2)
            .says(words);
    }
    dir.ok("resolve-sinks trace --from Broker/farm/hub --to Service.serving/web");
    dir.run("resolve-sinks trace --from Broker/farm/hub --to Service.core/web")
        .exits(1);
}

#[test]
fn loops_and_parallel_paths_give_a_row_for_each_hop() {
    const LAYERS: usize = 200;
    let layer = |n: usize| {
        let (own, next) = (format!("b{n}"), format!("Broker/b{}", (n + 1) % LAYERS));
        broker(&own, "Kafka", "")
            + &trigger(&format!("x{n}"), &own, &next, IN_EUROPE)
            + &trigger(&format!("y{n}"), &own, &next, PAID)
    };
    let dir = with(&(0..LAYERS).map(layer).collect::<Vec<_>>());
    for flags in ["--from Broker/b0 --type paid", "--to Broker/b0 --type paid"] {
        let text = dir
            .ok(&format!("resolve-sinks trace {flags}"))
            .says("↺ a loop")
            .stdout;
        assert_eq!(text.lines().count(), 1 + 4 * LAYERS);
        assert!(text.lines().all(|it| it.chars().count() < 160), "{text}");
        assert_verdicts(&dir, flags, "Broker/b100=yes");
    }
}

#[test]
fn no_secret_and_no_control_character_is_printed() {
    let hook = "broker: hub, filter: {attributes: {type: \"a\\e[2Jb\"}}, subscriber: {uri: 'https://me:hunter2hunter2@example.com'}";
    let secret = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: key, namespace: farm}\nstringData: {key: hunter2-key}\n";
    let copy = object(
        "Trigger/copy",
        "broker: hub, subscriber: {uri: 'https://example.com/hunter2-key'}",
    );
    let dir = with(&[hub(), object("Trigger/hook", hook), secret.to_owned(), copy]);
    for flags in [
        "--from Broker/hub --type a",
        "--from Broker/hub",
        "--from Broker/hub --output-format json",
        "--to https://example.org",
        "--to https://example.com/hunter3-key",
    ] {
        let ran = dir.run(&format!("resolve-sinks trace {flags} 2>&1"));
        assert!(ran.stdout.contains("example.com"), "{}", ran.stdout);
        assert!(
            !ran.stdout.contains("hunter2") && !ran.stdout.contains('\x1b'),
            "{}",
            ran.stdout
        );
    }
}

/// Overlays of one base in one namespace. `prod` asks for another type.
fn add_alternatives(dir: &Dir, app: &str, base: &str) {
    dir.write(&format!("{app}/base/all.yaml"), base);
    dir.write(
        &format!("{app}/base/kustomization.yaml"),
        "resources: [all.yaml]\n",
    );
    dir.write(
        &format!("{app}/dev/kustomization.yaml"),
        "resources: [../base]\n",
    );
    dir.write(
        &format!("{app}/prod/kustomization.yaml"),
        "resources: [../base]\npatches:\n- target: {kind: Trigger}\n  patch: '[{op: replace, path: /spec/filter/attributes/type, value: settled}]'\n",
    );
}

#[test]
fn alternatives_that_disagree_are_each_shown_and_fail_the_test() {
    if !has(&["kustomize"]) {
        return;
    }
    // The Broker is in each alternative, or beside them.
    for (shared, base) in [
        (objects("JobSink/idle"), hub() + &route("pay", PAID)),
        (hub(), route("pay", PAID)),
    ] {
        let dir = with(&[shared]);
        add_alternatives(&dir, "app", &base);
        let command = "resolve-sinks trace --from Broker/hub --to JobSink/pay --type paid";
        dir.run(command)
            .exits(1)
            .says("With overlay app/dev:")
            .says("With overlay app/prod:")
            .says("maybe: it depends on which alternative is deployed");
        dir.ok(&format!("{command} all.yaml app/dev"));
        assert_verdicts(
            &dir,
            "--from Broker/hub --type paid",
            "Trigger/pay=maybe JobSink/pay=maybe",
        );
    }
}

#[test]
fn alternatives_off_the_route_do_not_bear_on_it() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = with(&[hub(), route("pay", PAID)]);
    for app in ["a", "b", "c", "d", "e", "f"] {
        add_alternatives(&dir, app, &route(app, PAID));
    }
    dir.ok("resolve-sinks trace --from Broker/hub --to JobSink/pay --type paid");
    let text = dir
        .ok("resolve-sinks trace --from Broker/hub --type paid")
        .says("not tried")
        .stdout;
    assert_eq!(text.matches("With overlay").count(), 16);
    assert_verdicts(
        &dir,
        "--from Broker/hub --type paid",
        "JobSink/pay=yes JobSink/a=maybe JobSink/f=maybe",
    );
}

#[test]
fn a_join_that_leaves_the_broker_is_no_sure_way_into_it() {
    let sink = format!(
        "sink: {{ref: {}, uri: /farm/barn}}",
        reference("Broker/hub")
    );
    let dir = with(&[hub(), route("all", ""), object("PingSource/dawn", &sink)]);
    assert_eq!(
        json(&dir, "--from PingSource/dawn --to JobSink/all")["verdict"],
        "maybe"
    );
}

#[test]
fn of_two_copies_of_a_trigger_neither_is_sure() {
    let dir = with(&[
        hub(),
        route("all", ""),
        trigger("all", "hub", "JobSink/all", PAID),
    ]);
    assert_eq!(
        json(&dir, "--from Broker/hub --type due --to JobSink/all")["verdict"],
        "maybe"
    );
}

#[test]
fn an_event_cannot_enter_behind_a_filter() {
    let dir = with(&[hub(), route("paid", PAID)]);
    dir.run("resolve-sinks trace --from Trigger/paid --type due")
        .exits(2)
        .says("give that Broker as `--from`");
}

#[test]
fn a_filter_on_the_name_of_an_unknown_release_may_pass() {
    if !has(&["helm"]) {
        return;
    }
    let dir = Dir::new();
    dir.write("Chart.yaml", "{apiVersion: v2, name: farm, version: 0.1.0}");
    let filter = "filter: {attributes: {type: '{{ .Release.Name }}.paid'} }";
    dir.write("templates/all.yaml", hub() + &route("paid", filter));
    let answer = json(&dir, "--from Broker/hub --type farm.paid --to JobSink/paid");
    assert_eq!(answer["verdict"], "maybe");
}

#[test]
fn an_event_policy_leaves_a_sender_in_doubt_unless_it_admits_all_its_events() {
    let to_hub = format!("to: [{}]", to("Broker/hub"));
    let from = format!("from: [{}]", to("PingSource/dawn"));
    for (policy, dawn, dusk) in [
        (format!("{to_hub}, {from}"), "yes", "maybe"),
        (from.clone(), "yes", "maybe"),
        (
            format!(
                "from: [{}, {}]",
                to("PingSource/dawn"),
                to("PingSource/gone")
            ),
            "maybe",
            "maybe",
        ),
        (
            format!("{to_hub}, from: [{{sub: 'system:*'}}]"),
            "maybe",
            "maybe",
        ),
        (
            format!("{to_hub}, {from}, filters: [{{exact: {{a: b}}}}]"),
            "maybe",
            "maybe",
        ),
        (
            format!("to: [{}], {from}", to("JobSink/other")),
            "yes",
            "yes",
        ),
    ] {
        let dir = with(&[
            hub() + &objects("JobSink/other"),
            ping("dawn", "Broker/hub") + &ping("dusk", "Broker/hub"),
            object("EventPolicy/gate", &policy),
        ]);
        assert_verdicts(
            &dir,
            "--from PingSource/dawn",
            &format!("Broker/hub={dawn}"),
        );
        assert_verdicts(
            &dir,
            "--from PingSource/dusk",
            &format!("Broker/hub={dusk}"),
        );
    }
}

#[test]
fn a_uri_that_replaces_the_name_of_a_broker_may_lead_to_another() {
    let verdict = |uri: &str| {
        let sink = format!("sink: {{ref: {}, {uri}}}", reference("Broker/hub"));
        let spare = broker("spare", "MTChannelBasedBroker", "");
        let dir = with(&[hub(), spare, object("PingSource/dawn", &sink)]);
        json(&dir, "--from PingSource/dawn --to Broker/spare")["verdict"].clone()
    };
    assert_eq!([verdict("uri: spare"), verdict("")], ["maybe", "no"]);
}

#[test]
fn many_like_sources_all_get_a_sure_verdict() {
    let of_type = |name: &str| format!("filter: {{attributes: {{type: {name}}}}}");
    let pair = |n| {
        let filter = of_type(&format!("t{n}"));
        ping(&format!("p{n}"), "Broker/hub")
            + &trigger(&format!("t{n}"), "hub", "JobSink/log", &filter)
    };
    let pings = trigger(
        "pings",
        "hub",
        "JobSink/log",
        &of_type("dev.knative.sources.ping"),
    );
    let dir = with(&[
        hub(),
        objects("JobSink/log"),
        pings,
        (0..100).map(pair).collect(),
    ]);
    assert_verdicts(
        &dir,
        "--to JobSink/log",
        "PingSource/p0=yes PingSource/p99=yes",
    );
}

/// Each text is an overlay of its own. There is none without kustomize.
fn in_overlays(texts: &[String]) -> Option<Dir> {
    let dir = has(&["kustomize"]).then(Dir::new)?;
    for (number, text) in texts.iter().enumerate() {
        dir.write(&format!("{number}/all.yaml"), text);
        dir.write(
            &format!("{number}/kustomization.yaml"),
            "resources: [all.yaml]",
        );
    }
    Some(dir)
}

#[test]
fn selectors_reach_into_other_units_even_those_with_no_link() {
    let service = "---\n{apiVersion: v1, kind: Service, metadata: {name: web, namespace: farm}, \
        spec: {selector: {app: pump}, ports: [{port: 80}]}}\n";
    let sink = "sink: {ref: {apiVersion: v1, kind: Service, name: web}}";
    let Some(dir) = in_overlays(&[
        object("PingSource/dawn", sink) + service,
        deployment("pump", &[]) + &deployment("lamp", &[]),
    ]) else {
        return;
    };
    dir.ok("resolve-sinks trace --from PingSource/dawn --to Deployment/pump");
    dir.fails("resolve-sinks trace --from PingSource/dawn --to Deployment/lamp")
        .says("no: no link leads there");

    let selector = "{apiVersion: eventing.knative.dev/v1, kind: Broker, matchLabels: {tier: main}}";
    let policy = format!("to: [{{selector: {selector}}}], from: [{{sub: other}}]");
    for (tier, verdict) in [("main", "maybe"), ("spare", "yes")] {
        let hub = hub().replace(
            "name: hub,",
            &format!("name: hub, labels: {{tier: {tier}}},"),
        );
        let overlays = [
            hub + &ping("dawn", "Broker/hub"),
            object("EventPolicy/gate", &policy),
        ];
        let dir = in_overlays(&overlays).unwrap();
        assert_verdicts(
            &dir,
            "--from PingSource/dawn",
            &format!("Broker/hub={verdict}"),
        );
    }
}
