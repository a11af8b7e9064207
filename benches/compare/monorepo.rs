//! `check` on many overlays, beside `kustomize build` on each. Needs kustomize and bash.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::OURS;

const CHECK: &str = r#""$0" check --fail-on error"#;
const TURNS: usize = 3;

#[derive(Clone, Copy)]
struct Shape {
    apps: usize,
    /// One app in this many has a Broker.
    one_wired_in: usize,
    /// The Triggers of each Broker. They lead to the Services of other apps.
    triggers: usize,
}

fn workload(name: &str) -> String {
    let variables: String = (0..20)
        .map(|n| format!("        - {{name: SETTING_{n}, value: '{n}'}}\n"))
        .collect();
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: {name}}}\nspec:\n  template:\n    spec:\n      \
         containers:\n      - name: main\n        image: {name}\n        env:\n{variables}---\n\
         apiVersion: v1\nkind: Service\nmetadata: {{name: {name}}}\nspec: {{ports: [{{port: 80}}]}}\n"
    )
}

fn wiring(app: usize, shape: Shape) -> String {
    let header = "---\napiVersion: eventing.knative.dev/v1";
    let trigger = |n: usize| {
        let other = (app + 1 + n) % shape.apps;
        format!(
            "{header}\nkind: Trigger\nmetadata: {{name: t{n}}}\nspec:\n  broker: events\n  subscriber:\n    \
             ref: {{apiVersion: v1, kind: Service, name: app-{other}, namespace: team-{other}}}\n"
        )
    };
    let triggers: String = (0..shape.triggers).map(trigger).collect();
    format!("{header}\nkind: Broker\nmetadata: {{name: events}}\n{triggers}")
}

/// Each app has a base, and an overlay that patches it and gives it a namespace.
fn generate(shape: Shape) -> Result<TempDir> {
    let root = tempfile::tempdir()?;
    for app in 0..shape.apps {
        let name = format!("app-{app}");
        let mut objects = workload(&name);
        if app % shape.one_wired_in == 0 {
            objects += &wiring(app, shape);
        }
        let overlay = format!(
            "namespace: team-{app}\nresources: [../base]\npatches: [{{path: patch.yaml}}]\n"
        );
        let patch = format!(
            "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: {name}}}\nspec: {{replicas: 2}}\n"
        );
        for (directory, file, text) in [
            ("base", "kustomization.yaml", "resources: [all.yaml]\n"),
            ("base", "all.yaml", &objects),
            ("prod", "kustomization.yaml", &overlay),
            ("prod", "patch.yaml", &patch),
        ] {
            let directory = root.path().join(&name).join(directory);
            fs::create_dir_all(&directory)?;
            fs::write(directory.join(file), text)?;
        }
    }
    Ok(root)
}

/// A repository, with a cache that starts empty.
struct Bench<'r> {
    root: &'r Path,
    cache: TempDir,
}

impl<'r> Bench<'r> {
    fn new(root: &'r Path) -> Result<Self> {
        let cache = tempfile::tempdir()?;
        Ok(Self { root, cache })
    }

    /// The user and system time of a script, in which `$0` is our binary.
    fn cpu_seconds(&self, script: &str, arguments: &[String]) -> Result<f64> {
        let script = format!("TIMEFORMAT='%3U %3S'; time {{ {script}; }} >/dev/null 2>&1");
        let output = Command::new("bash")
            .args(["-c", &script, OURS])
            .args(arguments)
            .env("LC_ALL", "C")
            .env("XDG_CACHE_HOME", self.cache.path())
            .current_dir(self.root)
            .output()?;
        ensure!(output.status.success(), "`{script}` failed");
        let times = String::from_utf8(output.stderr)?;
        Ok(times
            .split_whitespace()
            .map(str::parse::<f64>)
            .sum::<Result<_, _>>()?)
    }

    fn cached_builds(&self) -> usize {
        fs::read_dir(self.cache.path().join("resolve-sinks")).map_or(0, Iterator::count)
    }

    /// The CPU time of `check`, and the builds that it adds to the cache.
    fn check(&self) -> Result<(f64, usize)> {
        let before = self.cached_builds();
        let seconds = self.cpu_seconds(CHECK, &[])?;
        Ok((seconds, self.cached_builds() - before))
    }

    fn overlays(&self) -> Result<Vec<String>> {
        let output = Command::new(OURS)
            .args([
                "check",
                "--kustomize",
                "none",
                "--helm",
                "none",
                "--output-format",
                "json",
            ])
            .current_dir(self.root)
            .output()?;
        let report: serde_json::Value = serde_json::from_slice(&output.stdout)?;
        let units = report["units"].as_array().context("no units")?.iter();
        let overlays = units.filter(|it| it["kind"] == "kustomize");
        Ok(overlays
            .filter_map(|it| Some(it["path"].as_str()?.to_owned()))
            .collect())
    }
}

/// `edited` is a kustomization that may be changed.
fn beside_kustomize(root: &Path, edited: Option<PathBuf>) -> Result<()> {
    let bench = Bench::new(root)?;
    let overlays = bench.overlays()?;
    let each = r#"kustomize version && for it; do kustomize build "$it" || true; done"#;
    let all = bench.cpu_seconds(each, &overlays)?;
    let count = overlays.len();
    println!(
        "\n| {count} overlays | CPU time | Against kustomize | Builds cached |\n|---|--:|--:|--:|"
    );
    println!("| `kustomize build` on each | {all:.2} s | | |");
    let row = |name: &str| {
        let (seconds, builds) = bench.check()?;
        println!(
            "| {name} | {seconds:.2} s | 1/{:.1} | {builds} |",
            all / seconds
        );
        anyhow::Ok(())
    };
    row("`check`, first run")?;
    row("again")?;
    if let Some(path) = edited {
        let mut file = fs::File::options().append(true).open(path)?;
        file.write_all(b"commonAnnotations: {edited: once}\n")?;
        row("after an edit to one overlay")?;
    }
    Ok(())
}

/// The first run's CPU time, and the least of the later ones, in which only our own work is left.
fn first_and_later(shape: Shape) -> Result<(f64, f64)> {
    let root = generate(shape)?;
    let bench = Bench::new(root.path())?;
    let (first, mut later) = (bench.check()?.0, f64::MAX);
    for _ in 0..TURNS {
        later = later.min(bench.check()?.0);
    }
    Ok((first, later))
}

/// `MONOREPO` may name a real repository, which is then measured instead.
pub fn tables() -> Result<()> {
    if let Some(root) = std::env::var_os("MONOREPO") {
        return beside_kustomize(root.as_ref(), None);
    }
    let root = generate(Shape {
        apps: 150,
        one_wired_in: 30,
        triggers: 3,
    })?;
    beside_kustomize(
        root.path(),
        Some(root.path().join("app-0/prod/kustomization.yaml")),
    )?;

    println!("\n| 20 overlays with 10 links each | First run | Again |\n|---|--:|--:|");
    let small = Shape {
        apps: 20,
        one_wired_in: 1,
        triggers: 5,
    };
    let (first, later) = first_and_later(small)?;
    println!("| CPU time | {first:.2} s | {later:.3} s |");
    for (name, large) in [
        ("ten times the overlays", Shape { apps: 200, ..small }),
        (
            "ten times the links",
            Shape {
                triggers: 50,
                ..small
            },
        ),
    ] {
        let large = first_and_later(large)?;
        println!(
            "| {name} | {:.1}× | {:.1}× |",
            large.0 / first,
            large.1 / later
        );
    }
    Ok(())
}
