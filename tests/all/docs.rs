//! Runs the examples in the README and in `docs`.
//!
//! A `console` block is a session in a directory that has a copy of `examples`. Each command must
//! give the output shown, and exit with 0 unless `$ echo $?` follows it and shows another code.
//! A first line of `...` stands for output that differs from run to run, such as kpt's timings.
//! A `yaml` block that starts with `# FILE.yaml` or `# DIRECTORY/Kptfile` is written there first.
//! Tests against other programs take their commands from other blocks, by heading.

use std::fs;

use crate::support::{
    Dir, PING_AND_TASK, function, has, repository, sink_uri, snapshot_of, stdout, task_rule,
};

pub fn page(name: &str) -> String {
    fs::read_to_string(repository().join(name)).unwrap()
}

fn pages() -> Vec<String> {
    let docs = snapshot_of(&repository().join("docs"), false)
        .into_keys()
        .filter(|name| name.ends_with(".md"));
    docs.map(|name| format!("docs/{name}"))
        .chain(["README.md", "ARCHITECTURE.md", "RECORD.md"].map(str::to_owned))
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

struct Step {
    command: String,
    output: String,
    exit_code: i32,
}

fn steps(session: &str) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for text in format!("\n{session}").split("\n$ ").skip(1) {
        let (command, output) = text.split_once('\n').unwrap_or((text, ""));
        if command == "echo $?" {
            steps.last_mut().unwrap().exit_code = output.trim().parse().unwrap();
        } else {
            steps.push(Step {
                command: command.to_owned(),
                output: output.trim_end().to_owned(),
                exit_code: 0,
            });
        }
    }
    steps
}

/// The file that a block names in its first line.
fn file_of(block: &str) -> Option<&str> {
    let (file, _) = block.strip_prefix("# ")?.split_once('\n')?;
    (file.ends_with(".yaml") || file.ends_with("/Kptfile")).then_some(file)
}

/// The programs that the sessions of a page need.
fn programs_for(name: &str) -> &'static [&'static str] {
    match name {
        "docs/deployed.md" => &["helm"],
        "docs/guides/kpt.md" => &["kpt", "git"],
        "README.md" | "docs/guides/kustomize.md" => &["kustomize"],
        _ => &[],
    }
}

/// Runs the sessions of a page, and gives the number of commands in them.
fn run_sessions(name: &str) -> usize {
    let mut dir = Dir::new();
    dir.set("KPT_CACHE_DIR", dir.path(".kpt"));
    dir.copy_in("examples", "examples");
    let mut commands = 0;
    for (language, text) in blocks(&page(name)) {
        if let Some(file) = file_of(text) {
            dir.write(file, text);
        }
        if language != "console" {
            continue;
        }
        for step in steps(text) {
            let place = format!("{name}: {}", step.command);
            let ran = dir.run(&format!("exec 2>&1; {}", step.command));
            let output = ran.stdout.trim_end();
            if let Some(end) = step.output.strip_prefix("...\n") {
                assert!(output.ends_with(end), "{place}\n{output}");
            } else {
                assert_eq!(output, step.output, "{place}");
            }
            assert_eq!(ran.code, step.exit_code, "the exit code of {place}");
            commands += 1;
        }
    }
    commands
}

#[test]
fn sessions_give_the_output_and_the_exit_codes_that_they_show() {
    let mut commands = 0;
    for name in pages() {
        if has(programs_for(&name)) {
            commands += run_sessions(&name);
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

/// The name by which a link refers to a heading, as GitHub makes it.
fn anchor(heading: &str) -> String {
    heading
        .trim_start_matches(['#', ' '])
        .to_lowercase()
        .replace(|c: char| !c.is_alphanumeric() && !"-_ ".contains(c), "")
        .replace(' ', "-")
}

#[test]
fn links_lead_to_files_and_headings() {
    for name in pages() {
        let text = page(&name);
        let links = text
            .split("](")
            .skip(1)
            .map(|rest| rest.split(')').next().unwrap())
            .filter(|link| !link.contains(':'));
        for link in links {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let mut path = repository().join(&name);
            if !file.is_empty() {
                path = path.parent().unwrap().join(file);
            }
            assert!(path.exists(), "{name} links to {link}");
            if heading.is_empty() {
                continue;
            }
            let linked = fs::read_to_string(path).unwrap();
            let mut headings = linked.lines().filter(|line| line.starts_with('#'));
            assert!(
                headings.any(|line| anchor(line) == heading),
                "{name} links to {link}"
            );
        }
    }
}
