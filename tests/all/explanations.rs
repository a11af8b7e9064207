//! Runs the example in each code's explanation, and keeps `docs/findings.md` current.
//!
//! An explanation follows its summary. It shows an example and gives the fix. Its
//! example has these forms:
//!
//! - A `yaml` block holds manifests for which `resolve-sinks check` gives the code.
//! - A `diff` block holds them twice. With its `-` lines they give the code. With its `+` lines they
//!   give no error and no warning, once a mapping has been rendered.
//! - In both, a line `# FILE` starts another file, and `# spec of the SinkMapping` starts the `spec` of
//!   `sinks.yaml`. If it has `rules`, [`TASK`] and [`TICK`] are added where the example lacks them.
//! - An `sh` block has commands to run in place of `check`. Only the last one must give the code.

use std::collections::BTreeMap;
use std::{env, fs};

use resolve_sinks::{Code, Severity};
use serde_json::Value as Json;

use crate::support::{Dir, has, repository, snapshot_of};

const MAPPING: &str = "\
apiVersion: fn.kpt.dev/v1alpha1
kind: SinkMapping
metadata: {name: sinks, annotations: {config.kubernetes.io/local-config: \"true\"}}
spec:
";
const TASK: &str = "\
apiVersion: example.com/v1
kind: Task
metadata: {name: report, namespace: shop}
spec: {}
";
const TICK: &str = "\
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: tick
  namespace: shop
spec:
  sink:
    ref: {apiVersion: example.com/v1, kind: Task, name: report}
";

/// These need a huge object, `kpt pkg update`, or two runs under kustomize.
const IN_PROSE: &[Code] = &[
    Code::AnnotationsTooLarge,
    Code::KeptAfterUpdate,
    Code::NamespaceDropped,
    Code::StaleUrl,
];

const PAGE: &str = "docs/findings.md";
const GENERATED: &str = "<!-- The rest is generated from the files CODE.md in src. -->\n";

fn block(code: Code, language: &str) -> Option<&'static str> {
    let (_, rest) = code.explanation().split_once(&format!("```{language}\n"))?;
    Some(rest.split_once("```").unwrap().0)
}

/// The lines of a diff that are unmarked, or have this mark.
fn side(diff: &str, mark: char) -> String {
    let lines = diff.lines().filter_map(|it| it.strip_prefix([' ', mark]));
    lines.map(|line| format!("{line}\n")).collect()
}

fn directory_with(example: &str) -> Dir {
    let mut files: BTreeMap<&str, String> = BTreeMap::new();
    let (mut name, mut indent) = ("example.yaml", "");
    for line in example.lines() {
        match line.strip_prefix("# ") {
            Some("spec of the SinkMapping") => {
                (name, indent) = ("sinks.yaml", "  ");
                files.insert(name, MAPPING.to_owned());
            }
            Some(file) => (name, indent) = (file, ""),
            None => *files.entry(name).or_default() += &format!("{indent}{line}\n"),
        }
    }
    if example.contains("\nrules:") {
        if !example.contains("\nkind: Task\n") {
            files.insert("task.yaml", TASK.to_owned());
        }
        if !example.contains(" ref:") {
            files.insert("tick.yaml", TICK.to_owned());
        }
    }
    let dir = Dir::new();
    for (name, text) in files {
        dir.write(name, text);
    }
    dir
}

fn check(dir: &Dir) -> Vec<Json> {
    let ran = dir.run("resolve-sinks check --output-format json");
    let output: Json = serde_json::from_str(&ran.stdout).unwrap();
    output["findings"].as_array().unwrap().clone()
}

fn run_commands(code: Code, example: &str, commands: &str) -> Result<(), String> {
    let dir = directory_with(example);
    let commands: Vec<&str> = commands.lines().collect();
    let (last, earlier) = commands.split_last().unwrap();
    dir.ok(&earlier.join("\n"));
    let said = dir.run(last).stderr;
    if said.contains(&format!("[{code}]")) {
        Ok(())
    } else {
        Err(format!("the last command says: {said}"))
    }
}

fn run_example(code: Code) -> Result<(), String> {
    let diff = block(code, "diff");
    let yaml = block(code, "yaml").map(str::to_owned);
    let example = yaml.or(diff.map(|diff| side(diff, '-')));
    if let Some(commands) = block(code, "sh") {
        return run_commands(code, &example.unwrap_or_default(), commands);
    }
    let example = example.ok_or("there is no example")?;
    if example.contains("# kustomization.yaml") && !has(&["kustomize"]) {
        return Ok(());
    }
    let findings = check(&directory_with(&example));
    if !findings.iter().any(|it| it["code"] == code.as_str()) {
        return Err(format!("the example gives {}", Json::from(findings)));
    }
    if let Some(diff) = diff {
        let mended = directory_with(&side(diff, '+'));
        if mended.path("sinks.yaml").exists() {
            mended.run("resolve-sinks render");
        }
        let mut findings = check(&mended);
        findings.retain(|it| it["severity"] != "info" || it["code"] == code.as_str());
        if !findings.is_empty() {
            return Err(format!("the fix gives {}", Json::from(findings)));
        }
    }
    Ok(())
}

#[test]
fn each_example_gives_its_code_and_each_fix_is_clean() {
    let mut faults = String::new();
    for &code in Code::ALL {
        if IN_PROSE.contains(&code) {
            assert!(!code.explanation().contains("```"), "{code} has an example");
        } else if let Err(fault) = run_example(code) {
            faults += &format!("{code}: {fault}\n");
        }
    }
    assert!(faults.is_empty(), "\n{faults}");
}

#[test]
fn each_explanation_is_beside_a_file_that_reports_its_code() {
    let files = snapshot_of(&repository().join("src"), false);
    let mut count = 0;
    for path in files.keys().filter_map(|path| path.strip_suffix(".md")) {
        let (folder, name) = path.rsplit_once('/').unwrap();
        let code = Code::ALL.iter().find(|code| code.as_str() == name);
        let variant = format!("Code::{:?}", code.expect(path));
        let is_beside = files.iter().any(|(other, bytes)| {
            other.rsplit_once('/').is_some_and(|it| it.0 == folder)
                && String::from_utf8_lossy(bytes).contains(&variant)
        });
        assert!(is_beside, "no file in src/{folder} has {variant}");
        count += 1;
    }
    assert_eq!(count, Code::ALL.len());
}

#[test]
fn a_test_names_every_code() {
    let mut tests = String::new();
    for directory in ["testdata", "tests"] {
        for bytes in snapshot_of(&repository().join(directory), false).values() {
            tests += &String::from_utf8_lossy(bytes);
        }
    }
    for code in Code::ALL {
        assert!(tests.contains(code.as_str()), "no test names {code}");
    }
}

fn reference() -> String {
    let mut codes = Code::ALL.to_vec();
    codes.sort_by_key(|code| (code.severity(), code.as_str()));
    let mut index = "\n| Code | Severity | Meaning |\n|---|---|---|\n".to_owned();
    let mut sections = String::new();
    for group in codes.chunk_by(|a, b| a.severity() == b.severity()) {
        sections += match group[0].severity() {
            Severity::Error => "\n## Errors\n",
            Severity::Warning => "\n## Warnings\n",
            Severity::Info => "\n## Information\n",
        };
        for code in group {
            let (severity, summary) = (code.severity().as_str(), code.summary());
            index += &format!("| [`{code}`](#{code}) | {severity} | {summary} |\n");
            sections += &format!("\n### {code}\n\n{summary}\n{}", code.explanation());
            sections += &format!("\n{}\n", code.how_to_silence());
        }
    }
    index + &sections
}

#[test]
fn the_reference_page_is_current() {
    let path = repository().join(PAGE);
    let committed = fs::read_to_string(&path).unwrap();
    let (introduction, _) = committed.split_once(GENERATED).unwrap();
    let current = format!("{introduction}{GENERATED}{}", reference());
    if env::var_os("UPDATE_GOLDEN").is_some() {
        return fs::write(path, current).unwrap();
    }
    assert!(
        committed == current,
        "{PAGE} is out of date; run `UPDATE_GOLDEN=1 cargo test --test all the_reference_page`"
    );
}

#[test]
fn explain_code_prints_one_explanation_or_lists_the_codes() {
    let dir = Dir::new();
    dir.ok("resolve-sinks explain-code near-miss")
        .says("warning[near-miss]: ")
        .says(Code::NearMiss.explanation());
    let list = dir.ok("resolve-sinks explain-code").stdout;
    assert_eq!(list.lines().count(), Code::ALL.len());
    assert!(list.contains(Code::EventLoop.summary()));
}

#[test]
fn an_unknown_code_is_answered_with_the_nearest() {
    Dir::new()
        .run("resolve-sinks explain-code evnt-loop")
        .exits(2)
        .says("the nearest is `event-loop`");
}

#[test]
fn completion_offers_the_codes() {
    let script = "source <(resolve-sinks completions bash)
        COMP_WORDS=(resolve-sinks explain-code near) COMP_CWORD=2
        $(complete -p resolve-sinks | grep -o ' _[a-z_-]*') resolve-sinks near explain-code
        echo \"${COMPREPLY[@]}\"";
    assert_eq!(Dir::new().ok(script).stdout, "near-miss\n");
}

#[test]
fn only_a_run_with_findings_points_to_explain_code() {
    let dir = Dir::new();
    let pointers = || {
        dir.run("resolve-sinks check")
            .stderr
            .matches("explain-code")
            .count()
    };
    dir.write("task.yaml", TASK);
    assert_eq!(pointers(), 0);
    let tick = TICK.replace("report", "reprot");
    dir.write("tock.yaml", tick.replace("tick", "tock"));
    dir.write("tick.yaml", tick);
    assert_eq!(pointers(), 1);
}
