//! Runs the examples in the README and in `docs`.
//!
//! A `console` block is a session in a directory that has a copy of `examples`, and must give the
//! output shown. A `yaml` block that starts with `# FILE.yaml` is written there first. Tests
//! against the hosts take their commands from other blocks, by heading.

use std::fs;

use resolve_sinks::Code;

use crate::support::{
    Dir, PING_AND_TASK, function, has, repository, sink_uri, snapshot_of, stdout, task_rule,
};

fn page(name: &str) -> String {
    fs::read_to_string(repository().join(name)).unwrap()
}

fn pages() -> Vec<String> {
    let docs = snapshot_of(&repository().join("docs"), false)
        .into_keys()
        .filter(|name| name.ends_with(".md"));
    docs.map(|name| format!("docs/{name}"))
        .chain(["README.md", "ARCHITECTURE.md"].map(str::to_owned))
        .collect()
}

/// The language and the text of each fenced block.
fn blocks(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap())
}

pub fn block_after(name: &str, heading: &str) -> String {
    blocks(page(name).split_once(heading).unwrap().1)
        .next()
        .unwrap()
        .1
        .to_owned()
}

#[test]
fn sessions_give_the_output_that_they_show() {
    let mut commands = 0;
    for name in pages() {
        if name == "docs/kustomize.md" && !has(&["kustomize"]) {
            continue;
        }
        let dir = Dir::new();
        dir.copy_in("examples", "examples");
        for (language, text) in blocks(&page(&name)) {
            if let Some((file, _)) = text
                .strip_prefix("# ")
                .and_then(|rest| rest.split_once('\n'))
                .filter(|(file, _)| file.ends_with(".yaml"))
            {
                dir.write(file, text);
            }
            for step in format!("\n{text}")
                .split("\n$ ")
                .skip(1)
                .filter(|_| language == "console")
            {
                let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                let ran = dir.run(&format!("exec 2>&1; {command}"));
                assert_eq!(ran.stdout.trim_end(), shown.trim_end(), "{name}: {command}");
                commands += 1;
            }
        }
    }
    assert!(commands >= 8);
}

#[test]
fn the_first_command_of_the_readme_shows_the_main_job() {
    let dir = Dir::new();
    dir.copy_in("examples", "examples");
    let block = block_after("README.md", "# resolve-sinks");
    let command = block
        .lines()
        .next()
        .unwrap()
        .replace("cargo run -q --", "resolve-sinks");
    dir.ok(&command)
        .says("+    uri: http://runner.demo.svc.cluster.local:8080/pi/${sink0}");
}

/// Rows of the form "| … | `expression` | `result` |".
#[test]
fn the_table_of_filters_is_true() {
    let text = page("docs/templates.md");
    let table = text
        .split_once("## Filters")
        .unwrap()
        .1
        .split_once("\n## ")
        .unwrap()
        .0;
    let rows: Vec<Vec<&str>> = table
        .lines()
        .filter(|line| line.ends_with("` |"))
        .map(|line| line.rsplit('`').collect())
        .collect();
    assert!(rows.len() >= 16);
    for cells in rows {
        let (result, expression) = (cells[1], cells[3].replace("\\|", "|"));
        let output = function(
            PING_AND_TASK,
            &task_rule(&format!("http://h/?{{{{ ({expression}) | safe }}}}")),
            None,
        );
        assert_eq!(output.exit_code, 0, "{expression}: {:?}", output.findings);
        assert_eq!(sink_uri(stdout(&output)), format!("http://h/?{result}"));
    }
}

#[test]
fn every_code_is_listed_with_its_severity_and_has_a_test() {
    let text = page("docs/findings.md");
    let listed = text
        .lines()
        .filter(|line| line.starts_with("| `") && line.matches(" | ").count() == 2)
        .count();
    assert_eq!(listed, Code::ALL.len());
    let fixtures = ["testdata", "tests"]
        .into_iter()
        .flat_map(|directory| snapshot_of(&repository().join(directory), false).into_values());
    let tests = String::from_utf8_lossy(&fixtures.flatten().collect::<Vec<u8>>()).into_owned();
    for code in Code::ALL {
        let row = format!(
            "| `{code}` | {} | {} |",
            code.severity().as_str(),
            code.summary()
        );
        assert!(text.contains(&row), "docs/findings.md lacks:\n{row}");
        assert!(tests.contains(code.as_str()), "no test names {code}");
    }
}

#[test]
fn links_lead_to_files() {
    for name in pages() {
        let text = page(&name);
        let targets = text
            .split("](")
            .skip(1)
            .map(|rest| rest.split([')', '#']).next().unwrap())
            .filter(|target| !target.contains(':'));
        for target in targets {
            assert!(
                repository()
                    .join(&name)
                    .parent()
                    .unwrap()
                    .join(target)
                    .exists(),
                "{name} links to {target}"
            );
        }
    }
}
