//! `explain` as a chart or a page, and `--focus`. `hosts::browser` looks at them in a browser.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use crate::support::Dir;

pub const BROKER: [&str; 2] = ["eventing.knative.dev/v1", "Broker"];
pub const TRIGGER: [&str; 2] = ["eventing.knative.dev/v1", "Trigger"];
pub const PING: [&str; 2] = ["sources.knative.dev/v1", "PingSource"];
pub const SERVICE: [&str; 2] = ["serving.knative.dev/v1", "Service"];
pub const SEQUENCE: [&str; 2] = ["flows.knative.dev/v1", "Sequence"];

/// A document of two lines.
pub fn object([api_version, kind]: [&str; 2], namespace: &str, name: &str, spec: Value) -> String {
    let metadata = json!({"name": name, "namespace": namespace});
    let object =
        json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec});
    format!("---\n{object}\n")
}

pub fn to([api_version, kind]: [&str; 2], namespace: &str, name: &str) -> Value {
    json!({"ref": {"apiVersion": api_version, "kind": kind, "namespace": namespace, "name": name}})
}

/// The Sequences `red` and `blue`, whose second step is the same Service.
pub fn sequences_that_share_a_step() -> String {
    let sequences = ["red", "blue"].map(|colour| {
        let steps = [
            &format!("{colour}-first"),
            "shared",
            &format!("{colour}-last"),
        ];
        let services = [steps[0], steps[2]].map(|it| object(SERVICE, "paint", it, json!({})));
        let steps = steps.map(|it| to(SERVICE, "paint", it));
        object(SEQUENCE, "paint", colour, json!({"steps": steps})) + &services.concat()
    });
    sequences.concat() + &object(SERVICE, "paint", "shared", json!({}))
}

fn chart(dir: &Dir, arguments: &str) -> String {
    dir.ok(&format!(
        "resolve-sinks explain --output-format mermaid {arguments}"
    ))
    .stdout
}

/// Each arrow as "NAME > NAME".
fn arrows(chart: &str) -> BTreeSet<String> {
    let shapes = regex_lite::Regex::new(r#"(?m)^ +(\w+)[\[({]+"(?:\w+<br>)?([^"<]+)"#).unwrap();
    let names: HashMap<_, _> = shapes
        .captures_iter(chart)
        .map(|it| it.extract().1)
        .map(|[id, name]| (id, name))
        .collect();
    let arrows = regex_lite::Regex::new(r"(?m)^  (\w+) [-=].* (\w+)$").unwrap();
    let ends = arrows.captures_iter(chart).map(|it| it.extract().1);
    ends.map(|[from, to]| format!("{} > {}", names[from], names[to]))
        .collect()
}

fn set(arrows: &[&str]) -> BTreeSet<String> {
    arrows.iter().map(|&it| it.to_owned()).collect()
}

#[test]
fn a_sequence_is_a_chain_in_the_box_of_its_namespace() {
    let drawn = chart(&Dir::example("shop"), "--focus Sequence/returns");
    assert_eq!(
        arrows(&drawn),
        set(&[
            "parcels > returns",
            "returns > inspect",
            "inspect > restock"
        ])
    );
    let (_, inside) = drawn.split_once("[\"warehouse\"]\n").unwrap();
    assert_eq!(
        inside
            .split_once("  end\n")
            .unwrap()
            .0
            .matches("<br>")
            .count(),
        4,
        "{drawn}"
    );
}

#[test]
fn the_lines_of_a_chart_stay_when_objects_are_added() {
    let dir = Dir::example("shop");
    let before = chart(&dir, "");
    let namesake = object(
        PING,
        "annex",
        "nightly",
        json!({"sink": to(BROKER, "shop", "orders")}),
    );
    dir.write("a.yaml", namesake);
    let after = chart(&dir, "");
    let lines: BTreeSet<&str> = after.lines().collect();
    assert!(
        before.lines().all(|it| lines.contains(it)),
        "{before}\n{after}"
    );
    // A box, a shape and an arrow.
    assert_eq!(
        lines.len(),
        before.lines().collect::<BTreeSet<_>>().len() + 3,
        "{after}"
    );
}

#[test]
fn focus_keeps_what_is_upstream_and_downstream_in_every_format() {
    let dir = Dir::example("shop");
    assert_eq!(
        arrows(&chart(&dir, "--focus trigger/shop/bill")),
        set(&[
            "checkout > orders",
            "nightly > orders",
            "orders > bill",
            "bill > billing",
            "bill > unbilled"
        ])
    );
    for format in ["text", "json", "mermaid", "html"] {
        let ran = dir.ok(&format!(
            "resolve-sinks explain --focus Service/billing --output-format {format}"
        ));
        let output = ran.stdout + &ran.stderr;
        assert!(
            output.contains("checkout") && output.contains("billing"),
            "{format}"
        );
        for other in ["unbilled", "mailr", "parcels", "packing"] {
            assert!(!output.contains(other), "{format} has {other}");
        }
    }
    dir.ok("resolve-sinks explain --focus Trigger/notify")
        .says("warning[near-miss]");
}

#[test]
fn focus_does_not_cross_to_another_sequence_at_a_shared_step() {
    let dir = Dir::new();
    dir.write("a.yaml", sequences_that_share_a_step());
    let red = set(&["red > red-first", "red-first > shared", "shared > red-last"]);
    for name in ["Sequence/red", "Service/red-first", "Service/red-last"] {
        assert_eq!(
            arrows(&chart(&dir, &format!("--focus {name}"))),
            red,
            "{name}"
        );
    }
    assert_eq!(arrows(&chart(&dir, "--focus Service/shared")).len(), 6);
}

#[test]
fn focus_takes_an_object_that_no_event_reaches() {
    let dir = Dir::example("shop");
    let config = json!({"config": {"apiVersion": "v1", "kind": "ConfigMap", "name": "tuning", "namespace": "annex"}});
    dir.write("a.yaml", object(BROKER, "annex", "spare", config));
    assert_eq!(
        arrows(&chart(&dir, "--focus ConfigMap/tuning")),
        set(&["tuning > spare"])
    );
}

#[test]
fn focus_on_no_one_object_is_an_error_that_offers_names() {
    let dir = Dir::example("shop");
    let ran = dir
        .run("resolve-sinks explain --focus Broker/order")
        .exits(2);
    assert_eq!(ran.says("`Broker/shop/orders`").stdout, "");
    dir.run("resolve-sinks explain --focus orders")
        .exits(2)
        .says("KIND/NAME");
}

#[test]
fn focus_hides_no_error() {
    let dir = Dir::example("shop");
    dir.write(
        "a.yaml",
        object(
            PING,
            "annex",
            "broken",
            json!({"sink": {"ref": {"name": "nameless"}}}),
        ),
    );
    dir.run("resolve-sinks explain --focus Sequence/returns")
        .exits(1)
        .says("annex/broken");
}

/// A long chain, a wide fan and a tangle of loops are what a layout recurses or blows up on.
#[test]
fn a_page_has_every_link_of_a_hard_graph_and_is_the_same_each_time() {
    let step = |number: usize| to(SERVICE, "chain", &format!("s{number}"));
    let mut text = object(
        SEQUENCE,
        "chain",
        "long",
        json!({"steps": (0..600).map(step).collect::<Vec<_>>()}),
    );
    let mut random = fastrand::Rng::with_seed(7);
    for number in 0..100 {
        let name = format!("t{number}");
        text += &object(
            TRIGGER,
            "fan",
            &name,
            json!({"broker": "hub", "subscriber": step(number * 6)}),
        );
        let [from, onward] = [(); 2].map(|()| format!("b{}", random.usize(..20)));
        text += &object(
            TRIGGER,
            "tangle",
            &name,
            json!({"broker": from, "subscriber": to(BROKER, "tangle", &onward)}),
        );
    }
    let dir = Dir::new();
    dir.write("a.yaml", text);
    let [page, again] =
        [(); 2].map(|()| dir.ok("resolve-sinks explain --output-format html").stdout);
    assert!(page == again);
    let (_, data) = page.split_once("application/json\">").unwrap();
    let data: Value = serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap();
    let drawn: BTreeSet<_> = data["curves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["link"].as_u64())
        .collect();
    assert_eq!(drawn.len(), 1000);
    dir.ok("resolve-sinks explain --output-format mermaid")
        .says("larger than Mermaid draws");
}
