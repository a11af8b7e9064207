//! Times the function and `check` beside `kpt fn source` and `cat`. Needs kpt, kustomize and GNU time.

mod commands;
mod growth;
mod monorepo;
mod oversized;
mod package;

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use package::Shape;

const OURS: &str = env!("CARGO_BIN_EXE_resolve-sinks");
const FUNCTION: &[&str] = &[OURS];
const CHECK: &[&str] = &[OURS, "check", "--fail-on", "error", "package"];

#[derive(Clone, Copy)]
struct Cost {
    milliseconds: f64,
    mebibytes: f64,
}

/// Runs in `directory`, with its ResourceList on stdin.
fn run(directory: &Path, words: &[&str], exit_code: i32) -> Result<f64> {
    let mut command = Command::new(words[0]);
    command
        .args(&words[1..])
        .current_dir(directory)
        .stdin(File::open(directory.join("list.yaml"))?);
    let started = Instant::now();
    let status = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .with_context(|| format!("cannot run {}", words[0]))?;
    ensure!(
        status.code() == Some(exit_code),
        "{words:?} ended with {status}"
    );
    Ok(started.elapsed().as_secs_f64() * 1000.0)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn peak_mebibytes(directory: &Path, words: &[&str], exit_code: i32) -> Result<f64> {
    run(
        directory,
        &[&["time", "--quiet", "--format=%M", "--output=peak"], words].concat(),
        exit_code,
    )?;
    Ok(fs::read_to_string(directory.join("peak"))?
        .trim()
        .parse::<f64>()?
        / 1024.0)
}

/// The median time of `runs`, and the peak memory of one more.
fn measure(directory: &Path, words: &[&str], runs: usize, exit_code: i32) -> Result<Cost> {
    let mebibytes = peak_mebibytes(directory, words, exit_code)?;
    let times = (0..runs)
        .map(|_| run(directory, words, exit_code))
        .collect::<Result<_>>()?;
    Ok(Cost {
        milliseconds: median(times),
        mebibytes,
    })
}

/// A machine's speed drifts, so the two sizes take turns, and each gets the mean of its runs.
fn measure_in_turns(
    small: &Path,
    large: &Path,
    words: &[&str],
    exit_code: i32,
) -> Result<(Cost, Cost)> {
    const TURNS: u32 = 3;
    const SMALL_RUNS: u32 = 4;
    let start = |directory| {
        peak_mebibytes(directory, words, exit_code).map(|mebibytes| Cost {
            milliseconds: 0.0,
            mebibytes,
        })
    };
    let (mut small_cost, mut large_cost) = (start(small)?, start(large)?);
    for _ in 0..TURNS {
        for _ in 0..SMALL_RUNS {
            small_cost.milliseconds +=
                run(small, words, exit_code)? / f64::from(TURNS * SMALL_RUNS);
        }
        large_cost.milliseconds += run(large, words, exit_code)? / f64::from(TURNS);
    }
    Ok((small_cost, large_cost))
}

/// The medians of one command's runs.
struct Usage {
    milliseconds: f64,
    cpu_milliseconds: f64,
    mebibytes: f64,
}

/// The commands take turns, since a machine's speed drifts.
fn usage_in_turns(commands: &[(String, &Path, Vec<&str>)]) -> Result<Vec<Usage>> {
    const TURNS: usize = 9;
    let mut runs = vec![[Vec::new(), Vec::new(), Vec::new()]; commands.len()];
    for _ in 0..TURNS {
        for ((_, directory, words), [times, cpu_times, peaks]) in commands.iter().zip(&mut runs) {
            let time = ["time", "--quiet", "--format=%U %S %M", "--output=cost"];
            times.push(run(directory, &[&time, &words[..]].concat(), 0)?);
            let cost = fs::read_to_string(directory.join("cost"))?;
            let numbers = cost.split_whitespace().map(str::parse);
            let numbers: Vec<f64> = numbers.collect::<Result<_, _>>()?;
            cpu_times.push((numbers[0] + numbers[1]) * 1000.0);
            peaks.push(numbers[2] / 1024.0);
        }
    }
    let usage = |[times, cpu_times, peaks]: [Vec<f64>; 3]| Usage {
        milliseconds: median(times),
        cpu_milliseconds: median(cpu_times),
        mebibytes: median(peaks),
    };
    Ok(runs.into_iter().map(usage).collect())
}

/// The package and its ResourceList, as `program` leaves them.
fn rendered_by(program: &str) -> Result<tempfile::TempDir> {
    let directory = tempfile::tempdir()?;
    package::write(directory.path(), Shape::Spread, 10_002)?;
    run(directory.path(), &[program, "render", "package"], 0)?;
    let list = directory.path().join("list.yaml");
    let output = Command::new(program).stdin(File::open(&list)?).output()?;
    ensure!(output.status.success(), "{program} failed");
    fs::write(list, output.stdout)?;
    Ok(directory)
}

/// `BASELINE` may name another build, whose rows then follow ours.
fn beside_kpt() -> Result<()> {
    let fresh = tempfile::tempdir()?;
    let bytes = package::write(fresh.path(), Shape::Spread, 10_002)?;
    let baseline = std::env::var("BASELINE").ok();
    let mut builds = vec![("", OURS, rendered_by(OURS)?)];
    if let Some(program) = &baseline {
        builds.push(("baseline: ", program, rendered_by(program)?));
    }
    let kpt = vec!["kpt", "fn", "source", "package"];
    let mut commands = vec![("`kpt fn source`".to_owned(), fresh.path(), kpt)];
    for (build, program, rendered) in &builds {
        for (state, directory) in [("", fresh.path()), (", already rendered", rendered.path())] {
            for (name, words) in [("the function", FUNCTION), ("`check`", CHECK)] {
                let mut words = [&[*program], &words[1..]].concat();
                // 0.2.0 lacks the flag, and passes with warnings anyway.
                words.retain(|it| *program == OURS || !["--fail-on", "error"].contains(it));
                commands.push((format!("{build}{name}{state}"), directory, words));
            }
        }
    }
    println!(
        "| 10,002 objects, {:.1} MB | Time | CPU time | Peak memory | Faster than kpt | Less memory |\n|---|--:|--:|--:|--:|--:|",
        bytes as f64 / 1e6
    );
    let costs = usage_in_turns(&commands)?;
    let kpt = &costs[0];
    for ((name, ..), cost) in commands.iter().zip(&costs) {
        println!(
            "| {name} | {:.0} ms | {:.0} ms | {:.0} MiB | {:.0}× | {:.0}× |",
            cost.milliseconds,
            cost.cpu_milliseconds,
            cost.mebibytes,
            kpt.milliseconds / cost.milliseconds,
            kpt.mebibytes / cost.mebibytes
        );
    }
    Ok(())
}

fn scaling() -> Result<()> {
    println!(
        "\n| 100,002 objects | Run | Time | Peak memory | Time against 10,002 | Memory against 10,002 |\n|---|---|--:|--:|--:|--:|"
    );
    let shapes = [
        ("spread out", Shape::Spread),
        ("one namespace", Shape::OneNamespace),
        ("one file", Shape::OneFile),
        ("an error in each", Shape::Errors),
    ];
    for (shape_name, shape) in shapes {
        let (small, large) = (tempfile::tempdir()?, tempfile::tempdir()?);
        package::write(small.path(), shape, 10_002)?;
        package::write(large.path(), shape, 100_002)?;
        for (name, words) in [("the function", FUNCTION), ("`check`", CHECK)] {
            let exit_code = i32::from(shape == Shape::Errors);
            let (small, large) = measure_in_turns(small.path(), large.path(), words, exit_code)?;
            let (time, memory) = (
                large.milliseconds / small.milliseconds,
                large.mebibytes / small.mebibytes,
            );
            println!(
                "| {shape_name} | {name} | {:.0} ms | {:.0} MiB | {time:.1}× | {memory:.1}× |",
                large.milliseconds, large.mebibytes
            );
        }
    }
    Ok(())
}

fn start_up() -> Result<()> {
    let directory = tempfile::tempdir()?;
    package::write(directory.path(), Shape::Spread, 3)?;
    let cat = measure(directory.path(), &["cat"], 301, 0)?.milliseconds;
    println!(
        "\n| Three objects | Time | Against `cat` |\n|---|--:|--:|\n| `cat` | {cat:.2} ms | |"
    );
    for (name, words) in [("the function", FUNCTION), ("`check`", CHECK)] {
        let time = measure(directory.path(), words, 301, 0)?.milliseconds;
        println!("| {name} | {time:.2} ms | {:.1}× |", time / cat);
    }
    Ok(())
}

fn refusals() -> Result<()> {
    let directory = tempfile::tempdir()?;
    println!("\n| Refusal | Time | Peak memory |\n|---|--:|--:|");
    for (name, input, exit_code) in oversized::inputs() {
        fs::write(directory.path().join("list.yaml"), input)?;
        let Cost {
            milliseconds,
            mebibytes,
        } = measure(directory.path(), FUNCTION, 3, exit_code)?;
        println!("| {name} | {milliseconds:.0} ms | {mebibytes:.0} MiB |");
    }
    Ok(())
}

type Table = fn() -> Result<()>;

const TABLES: &[(&str, Table)] = &[
    ("kpt", beside_kpt),
    ("monorepo", monorepo::tables),
    ("start-up", start_up),
    ("refusals", refusals),
    ("shapes", || growth::table(OURS)),
    ("commands", commands::table),
    ("layouts", scaling),
];

/// `cargo bench -- TABLE...` prints only those. `cargo bench -- write DIR` only writes the package, for a profiler.
fn main() -> Result<()> {
    let mut words: Vec<String> = std::env::args().skip(1).collect();
    words.retain(|word| !word.starts_with('-'));
    if let [verb, directory] = &words[..]
        && verb == "write"
    {
        return Ok(package::write(Path::new(directory), Shape::Spread, 10_002).map(drop)?);
    }
    let names: Vec<&str> = TABLES.iter().map(|(name, _)| *name).collect();
    ensure!(
        words.iter().all(|word| names.contains(&word.as_str())),
        "the tables are {names:?}"
    );
    for (name, table) in TABLES {
        if words.is_empty() || words.iter().any(|word| word == name) {
            table()?;
        }
    }
    Ok(())
}
