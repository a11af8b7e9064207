//! What ten times the input costs in CPU time, for each shape in `rows.rs`. Needs bash.

pub mod rows;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rows::{ROWS, Row};
use tempfile::TempDir;

const TURNS: usize = 3;

/// User and system time, and the exit code.
pub fn timed(program: &str, directory: &Path, words: &[&str]) -> Result<(f64, Option<i32>)> {
    // bash's `time` counts milliseconds, and GNU time only hundredths of a second.
    let script = r#"TIMEFORMAT='%3U %3S'; time "$@" >/dev/null 2>&1"#;
    let output = Command::new("bash")
        .args(["-c", script, "bash", program])
        .args(words)
        .env("LC_ALL", "C")
        .current_dir(directory)
        .output()?;
    let mut seconds = 0.0;
    for part in String::from_utf8(output.stderr)?.split_whitespace() {
        seconds += part.parse::<f64>()?;
    }
    Ok((seconds, output.status.code()))
}

fn cpu_seconds(ours: &str, directory: &Path, words: &[&str], exit_code: i32) -> Result<f64> {
    // Many shapes have warnings, and only an error is to fail a row.
    let lenient: &[&str] = if words == ["check"] {
        &["--fail-on", "error"]
    } else {
        &[]
    };
    let (seconds, code) = timed(ours, directory, &[words, lenient].concat())?;
    ensure!(code == Some(exit_code), "{words:?} ended with {code:?}");
    Ok(seconds)
}

fn prepare(ours: &str, row: &Row, count: usize) -> Result<TempDir> {
    let directory = tempfile::tempdir()?;
    row.write(directory.path(), count)?;
    if row.is_rendered {
        cpu_seconds(ours, directory.path(), &["render"], 0)?;
    }
    Ok(directory)
}

/// The two sizes take turns, and each gets its least time. `BASELINE` runs on the larger, if it can.
pub fn table(ours: &str) -> Result<()> {
    let baseline = std::env::var("BASELINE").ok();
    println!(
        "\n| Shape | How many | CPU time | Ten times as many | Against the baseline |\n|---|--:|--:|--:|--:|"
    );
    for row in ROWS {
        let small = prepare(ours, row, row.count)?;
        let large = prepare(ours, row, row.count * 10)?;
        let run = |it: &TempDir| {
            cpu_seconds(ours, it.path(), row.command, row.exit_code).context(row.name)
        };
        let (mut of_small, mut of_large, mut of_baseline) = (f64::MAX, f64::MAX, Vec::new());
        for _ in 0..TURNS {
            of_small = of_small.min(run(&small)?);
            of_large = of_large.min(run(&large)?);
            if let Some(program) = &baseline
                && let (seconds, Some(0 | 1)) = timed(program, large.path(), row.command)?
            {
                of_baseline.push(seconds);
            }
        }
        let of_baseline = of_baseline.into_iter().reduce(f64::min);
        println!(
            "| {} | {} | {:.0} ms | {:.1}× | {} |",
            row.name,
            row.count,
            of_small * 1000.0,
            of_large / of_small,
            of_baseline.map_or(String::new(), |it| format!("{:.2}×", of_large / it))
        );
    }
    Ok(())
}
