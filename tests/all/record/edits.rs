//! Copies, search and replace, comments, and Git merges.

use super::{PING, RENDER, STABLE, package, reference, sequence, spec};
use crate::support::{Dir, has};

fn uris(dir: &Dir) -> Vec<String> {
    let steps = spec(dir)["steps"].as_array().unwrap().clone();
    steps
        .iter()
        .map(|step| step["uri"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_copy_in_another_key_follows_its_original() {
    let dir = package(&sequence(&["c"]));
    dir.ok(&format!(
        "{RENDER}; echo '  reply:\n    uri: http://h/own/' >> holder.yaml"
    ));
    dir.edit("tasks.yaml", "queue: own", "queue: new");
    dir.ok(STABLE);
    assert_eq!(spec(&dir)["reply"]["uri"], "http://h/new/");
    dir.ok("resolve-sinks restore");
    let reply = format!("  reply:\n    {}\n", reference("c"));
    assert_eq!(dir.read("holder.yaml"), sequence(&["c"]) + &reply);
}

#[test]
fn a_copy_with_a_token_may_be_from_any_object_so_it_needs_its_ref() {
    let dir = package(&sequence(&["late"]));
    dir.ok(RENDER);
    dir.edit(
        "holder.yaml",
        "  steps:\n",
        "  steps:\n  - uri: http://h/${sink0}\n",
    );
    dir.run(RENDER)
        .exits(1)
        .says("has been copied")
        .says("2 errors");
    dir.edit(
        "holder.yaml",
        "  steps:\n  - uri: http://h/${sink0}",
        &format!("  steps:\n  - {}", reference("c")),
    );
    dir.ok(&format!("{STABLE} && resolve-sinks restore"));
    assert_eq!(dir.read("holder.yaml"), sequence(&["c", "late"]));
}

#[test]
fn the_authors_own_url_is_no_copy_though_it_equals_ours() {
    let dir = package(&format!(
        "{}  - uri: http://h/own/\n  reply: {{uri: 'http://h/own/'}}\n",
        sequence(&["c"])
    ));
    dir.ok(STABLE);
    dir.edit("tasks.yaml", "queue: own", "queue: new");
    dir.ok(STABLE);
    assert_eq!(uris(&dir), ["http://h/new/", "http://h/own/"]);
    assert_eq!(spec(&dir)["reply"]["uri"], "http://h/own/");
}

#[test]
fn a_token_that_is_copied_to_another_object_is_an_error_only_in_a_url() {
    let dir = package(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata:\n  a: echo ${sink0}\n",
    );
    dir.ok(STABLE);
    dir.edit("holder.yaml", "echo ", "http://h/");
    dir.run(RENDER)
        .exits(1)
        .says("orphaned-token")
        .says("`fields`");
}

#[test]
fn a_url_that_search_and_replace_has_changed_is_neither_put_back_nor_forgotten() {
    let replaced = |script: &str| {
        let dir = package(&sequence(&["a", "c"]));
        dir.ok(&format!(
            "{RENDER}; sed -i 's|http://h/own|http://h/new|' holder.yaml; {script}"
        ));
        dir
    };
    for command in [
        RENDER,
        "resolve-sinks restore",
        "resolve-sinks check --config sinks.txt",
    ] {
        replaced("true")
            .run(command)
            .exits(1)
            .says("`ref.fn.kpt.dev/steps.1.*`")
            .says("1 error and 0 warnings");
    }
    let kept = replaced("sed -i '/kpt.dev.steps.1/d' holder.yaml");
    kept.ok(&format!("{RENDER}; resolve-sinks restore"));
    assert_eq!(
        kept.read("holder.yaml"),
        sequence(&["a"]) + "  - uri: http://h/new/\n"
    );

    let everywhere = replaced("sed -i 's/own/new/' tasks.yaml");
    everywhere.ok(&format!("{STABLE} && resolve-sinks restore"));
    assert_eq!(everywhere.read("holder.yaml"), sequence(&["a", "c"]));
}

#[test]
fn a_holder_that_search_and_replace_moves_to_another_namespace_resolves_afresh() {
    let dir = package(
        &PING
            .replace("      namespace: demo\n", "")
            .replace("name: ping", "name: ping\n  namespace: dev"),
    );
    dir.ok("sed -i 's/}, spec/, namespace: dev&/; s/shared/dev-1/' tasks.yaml; sed 's/dev-1/prod-2/; s/dev/prod/' tasks.yaml > prod.yaml");
    dir.ok(&format!(
        "{RENDER}; sed -E 's/(: |\\/)dev\\b/\\1prod/g' holder.yaml > copy.yaml; {STABLE}"
    ));
    assert_eq!(dir.sink_uri("copy.yaml"), "http://h/prod-2/");
}

#[test]
fn steps_that_differ_only_in_a_comment_keep_their_refs_when_swapped() {
    let step = |name| format!("  # for {name}\n  - {}\n", reference(name));
    let dir = package(&[sequence(&[]), step("a"), step("b")].concat());
    dir.ok(RENDER);
    dir.ok("sed -i 's/for a/for x/; s/for b/for a/; s/for x/for b/' holder.yaml");
    dir.ok(&format!("{STABLE} && resolve-sinks restore"));
    assert_eq!(
        dir.read("holder.yaml"),
        [sequence(&[]), step("b"), step("a")].concat()
    );
}

#[test]
fn a_url_that_is_commented_out_for_a_while_gets_its_ref_back() {
    let dir = package(PING);
    dir.ok(RENDER);
    dir.edit(
        "holder.yaml",
        "    uri: http://h/shared/",
        "    # uri: http://h/shared/\n    uri: http://debug",
    );
    dir.ok(STABLE);
    assert_eq!(dir.sink_uri("holder.yaml"), "http://debug");
    dir.run("resolve-sinks restore --check")
        .exits(1)
        .says("is commented out")
        .says("name: a");
    dir.edit(
        "holder.yaml",
        "# uri: http://h/shared/\n    uri: http://debug",
        "uri: http://h/shared/",
    );
    dir.ok(&format!("{STABLE} && resolve-sinks restore"));
    assert_eq!(dir.read("holder.yaml"), PING);
}

#[test]
fn a_copy_that_no_run_saw_before_it_was_commented_out_follows_when_it_comes_back() {
    let dir = package(&sequence(&["c"]));
    dir.ok(&format!(
        "{RENDER}; echo '  #- uri: http://h/own/' >> holder.yaml; {RENDER} --check"
    ));
    dir.edit("tasks.yaml", "queue: own", "queue: new");
    dir.ok(STABLE);
    dir.edit("holder.yaml", "#- uri", "- uri");
    dir.ok(STABLE);
    assert_eq!(uris(&dir), ["http://h/new/"; 2]);
}

#[test]
fn comments_that_were_added_stay_when_the_record_goes() {
    let plain = PING.replace("      namespace: demo\n", "");
    for undo in ["resolve-sinks restore", &format!("{RENDER} --final")] {
        let dir = package(&plain);
        dir.ok(RENDER);
        for (from, to) in [
            ("annotations:", "annotations: # mine 1\n    # mine 2"),
            ("sinks: |-", "sinks: |- # mine 3"),
            ("\nspec:", "\n    # mine 4\nspec:"),
            (
                "    uri: http://h/shared/",
                "    uri: http://h/shared/ # mine 5",
            ),
        ] {
            dir.edit("holder.yaml", from, to);
        }
        dir.ok(undo);
        let text = dir.read("holder.yaml");
        assert_eq!(text.matches("# mine").count(), 5, "{text}");
        assert!(
            !text.contains("annotations") && !text.contains("${task} #"),
            "{text}"
        );
    }
}

/// Each branch is an edit of the rendered steps, and of the steps as their author wrote them.
#[test]
fn git_merges_branches_that_edit_different_steps() {
    if !has(&["git"]) {
        return;
    }
    let step = |retry: usize, name: &str| {
        format!(
            "  - {}\n    delivery:\n      retry: {retry}\n      backoffPolicy: linear\n",
            reference(name)
        )
    };
    let steps = (1..=4).map(|retry| step(retry, &format!("t{retry}")));
    let written = sequence(&[]) + &steps.collect::<String>();
    let insert = |after: usize, text: &str| {
        format!(
            "s/retry: {after}\\n.*\\n/$&{}/",
            text.replace('/', "\\/").replace('\n', "\\n")
        )
    };
    let retarget = |number: usize| format!("s/name: t{number}\\b/name: u{number}/");
    let delete = |number: usize| format!("s/  - .*\\n.*\\n.*retry: {number}\\n.*\\n//");
    for (ours, theirs) in [
        (retarget(1), retarget(2)),
        (insert(1, &step(7, "u7")), retarget(3)),
        (insert(1, &step(7, "u7")), insert(4, &step(8, "u8"))),
        (
            insert(1, "  - uri: http://mine\n"),
            insert(3, &step(8, "u8")),
        ),
        (delete(1), retarget(4)),
        (delete(1), delete(3)),
    ] {
        let dir = package(&written);
        dir.edit(
            "sinks.txt",
            r#""url":"http://h/{{ object.spec.queue }}/""#,
            r#""external":true,"url":"http://h/{{ ref.name }}""#,
        );
        dir.ok(&format!(
            "set -e; perl -0pe '{ours}; {theirs}' holder.yaml > expected; {RENDER}; cp holder.yaml base
            perl -0pi -e '{theirs}' holder.yaml; {RENDER}; mv holder.yaml theirs
            perl -0pe '{ours}' base > holder.yaml; {RENDER}
            git merge-file holder.yaml base theirs || {{ cat holder.yaml; false; }}
            {RENDER} --strict --check; resolve-sinks restore"
        ));
        assert_eq!(
            dir.read("holder.yaml"),
            dir.read("expected"),
            "{ours} and {theirs}"
        );
    }
}
