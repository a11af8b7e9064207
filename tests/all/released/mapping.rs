//! A `v1alpha1` mapping that uses every key.

use serde_json::json;

use crate::support::{Dir, documents};

#[test]
fn every_key_is_still_read() {
    let dir = Dir::new();
    dir.copy_in("testdata/released/mapping-v1alpha1", ".");
    let command = "resolve-sinks --config sinks.yaml --observed live.txt < objects.yaml";
    // Its entry for `join-drops-address` loads, and no longer gets such a URL written.
    dir.run(command).exits(1).says("error[join-drops-address]");
    dir.edit("objects.yaml", "uri: /top", "uri: /north/top");
    let fan = documents(&dir.ok(command).stdout).remove(0);
    let outputs = fan["spec"]["outputs"].as_array().unwrap();
    let uris: Vec<_> = outputs.iter().map(|output| &output["uri"]).collect();
    assert_eq!(
        json!(uris),
        json!([
            "https://grind-runner.east.corp.test/gold/true",
            "http://slots/s1",
            "http://slots/${sink0}",
            "http://silos/north/top",
            null,
            "https://kafka-broker-ingress.events.svc.corp.test/mill/main",
            "https://kafka-channel-ingress.events.svc.corp.test/mill/belt",
            "https://oven.mill.svc.corp.test",
            "http://carts.events/red",
        ])
    );
    assert_eq!(outputs[0]["audience"], "grind");
    assert!(
        outputs[0]["CACerts"]
            .as_str()
            .unwrap()
            .contains("\nZmlyc3Q=\n")
    );
    assert_eq!(
        outputs[5]["audience"],
        "eventing.knative.dev/broker/mill/main"
    );

    // Once `ignore` no longer matches, `strict` makes an error of the warning.
    dir.edit(
        "objects.yaml",
        "name: grind-runner}\n",
        "name: grind-runner, hue: red}\n",
    );
    dir.ok(command);
    dir.edit(
        "sinks.yaml",
        "match: {group: example.com}",
        "match: {group: example.org}",
    );
    dir.run(command).exits(1).says("error[unknown-key]");
}
