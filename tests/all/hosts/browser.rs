//! The page and the Mermaid chart, in Chromium. This makes them, and `tests/browser` looks at them.

use serde_json::json;

use crate::pictures::{BROKER, PING, SERVICE, TRIGGER, object, sequences_that_share_a_step, to};
use crate::support::{Dir, has, repository, skip};

/// As `tests/browser/browser.js` has it.
const MARKUP: &str = r#"</script><script>alert("1")</script><!--<img src='x' onerror=alert(2)>{{ style }} `&amp;` direction TB %%"#;

fn has_browser() -> bool {
    let has_packages = repository().join("node_modules/playwright-core").is_dir();
    has(&["node", "chromium"]) && (has_packages || skip("`npm ci` has not been run"))
}

/// In each namespace, five sources send to a Broker, whose Triggers each have a Service.
/// The first Trigger sends to the next namespace's Broker. One ref is misspelt, and one Trigger is all markup.
fn teams(namespaces: usize, triggers: usize) -> String {
    let mut text = String::new();
    for team in 0..namespaces {
        let namespace = &format!("team-{team}");
        let is_last = team + 1 == namespaces;
        text += &object(BROKER, namespace, "main", json!({}));
        for number in 0..5 {
            let spec = json!({"sink": to(BROKER, namespace, "main")});
            text += &object(PING, namespace, &format!("tick-{number}"), spec);
        }
        for number in 0..triggers {
            let (mut name, mut worker) = (format!("on-{number}"), format!("worker-{number}"));
            let mut subscriber = to(SERVICE, namespace, &worker);
            let mut event_type = format!("type-{number}");
            match number {
                0 if !is_last => subscriber = to(BROKER, &format!("team-{}", team + 1), "main"),
                0 => (worker, subscriber) = ("mailer".to_owned(), to(SERVICE, namespace, "mailr")),
                1 if is_last => (name, event_type) = (MARKUP.to_owned(), MARKUP.to_owned()),
                _ => {}
            }
            let filter = json!({"attributes": {"type": event_type}});
            let spec = json!({"broker": "main", "filter": filter, "subscriber": subscriber});
            text += &object(TRIGGER, namespace, &name, spec);
            text += &object(SERVICE, namespace, &worker, json!({}));
        }
    }
    text
}

/// Draws each directory, and runs a file of `tests/browser` on what was drawn.
fn look_at(dir: &Dir, directories: &str, format: &str, tests: &str) {
    dir.ok(&format!(
        "for name in {directories}; do
           resolve-sinks explain $name --output-format {format} > $name.{format} || test $? = 1
         done"
    ));
    let tests = repository().join("tests/browser").join(tests);
    dir.ok(&format!("node --test-reporter=tap '{}'", tests.display()))
        .says("# fail 0");
}

fn small_inputs() -> Dir {
    let dir = Dir::new();
    dir.write("10/flow.yaml", teams(1, 2));
    dir.write("steps/flow.yaml", sequences_that_share_a_step());
    let sink = json!({"sink": {"uri": format!("http://example.com/{MARKUP}")}});
    dir.write(
        "markup/<b>'\".yaml",
        object(["example.com/v1", MARKUP], MARKUP, "end", sink),
    );
    dir.write("empty/flow.yaml", object(BROKER, "idle", "main", json!({})));
    dir
}

#[test]
fn the_page_works_in_a_browser() {
    if !has_browser() || !has(&["kustomize"]) {
        return;
    }
    let dir = small_inputs();
    dir.write("500/flow.yaml", teams(10, 23));
    dir.write("units/base/kustomization.yaml", "resources: [flow.yaml]\n");
    let source = |name, broker| {
        object(
            PING,
            "shop",
            name,
            json!({"sink": to(BROKER, "shop", broker)}),
        )
    };
    dir.write(
        "units/base/flow.yaml",
        object(BROKER, "shop", "orders", json!({})) + &source("tick", "orders"),
    );
    dir.write(
        "units/dev/kustomization.yaml",
        "resources: [../base, debug.yaml]\n",
    );
    dir.write("units/dev/debug.yaml", source("debug", "orders"));
    let patch = "{target: {kind: PingSource}, patch: '- {op: replace, path: /spec/sink/ref/name, value: ordres}'}";
    dir.write(
        "units/prod/kustomization.yaml",
        format!("resources: [../base]\npatches: [{patch}]\n"),
    );
    look_at(
        &dir,
        "10 500 steps markup empty units",
        "html",
        "page.test.js",
    );
}

#[test]
fn mermaid_draws_the_chart() {
    if has_browser() {
        let dir = small_inputs();
        dir.write("100/flow.yaml", teams(4, 10));
        look_at(&dir, "10 100 markup empty", "mermaid", "mermaid.test.js");
    }
}
