//! Reads the input, calls the library, and prints or writes what it gives.

mod args;

mod input;
mod output;
mod progress;
mod walk;
mod write;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Result, bail};
use args::{Arguments, Command, FindingsFormat, Flags, Rewrite, WiresFormat};
use clap::{CommandFactory, Parser};

use input::Reader;
use output::{note, plural, print, print_styled};
use progress::Progress;
use resolve_sinks::{Options, Report, Severity, Task};
use walk::Walked;

/// More threads than this gain nothing, and each reserves address space.
const MAX_THREADS: usize = 8;
const THREAD_STACK_BYTES: usize = 8 << 20;

/// Returns the exit code.
pub fn run() -> u8 {
    let Arguments { command, flags } = Arguments::parse();
    let threads =
        std::thread::available_parallelism().map_or(1, |count| count.get().min(MAX_THREADS));
    // If threads cannot be had, rayon works on the calling one.
    drop(
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(THREAD_STACK_BYTES)
            .build_global(),
    );
    let ran = match command {
        None => function(flags),
        Some(Command::Render {
            rewrite: how,
            flags,
        }) => rewrite(Task::Render, &how, flags),
        Some(Command::Restore {
            rewrite: how,
            strict,
        }) => rewrite(
            Task::Restore,
            &how,
            Flags {
                strict,
                ..Flags::default()
            },
        ),
        Some(Command::Check {
            paths,
            output_format,
            flags,
        }) => check(&paths, output_format, flags),
        Some(Command::Explain {
            paths,
            output_format,
            flags,
        }) => explain(&paths, output_format, flags),
        Some(Command::Schema) => print(resolve_sinks::mapping_schema().as_bytes()).map(|()| 0),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(
                shell,
                &mut Arguments::command(),
                "resolve-sinks",
                &mut script,
            );
            print(&script).map(|()| 0)
        }
    };
    ran.unwrap_or_else(|error| {
        output::text::failure(&error);
        2
    })
}

fn options(flags: Flags, reader: &Reader) -> Result<Options> {
    let mut options = Options::default();
    options.config = flags.config.map(|path| reader.file(&path)).transpose()?;
    options.observed = flags.observed.map(|path| reader.file(&path)).transpose()?;
    options.settings = flags.set;
    options.strict = flags.strict;
    Ok(options)
}

fn function(flags: Flags) -> Result<u8> {
    if io::stdin().is_terminal() {
        return print_styled(&Arguments::command().render_help().ansi().to_string()).map(|()| 2);
    }
    let reader = Reader::default();
    let (options, input) = (options(flags, &reader)?, reader.stdin()?);
    let progress = Progress::start("resolving");
    let output = resolve_sinks::run_function(input, options);
    drop(progress);
    output::text::findings(&output.findings);
    print(&output.stdout).map(|()| output.exit_code)
}

fn run_task(task: Task, paths: &[PathBuf], flags: Flags) -> Result<(Report, Walked)> {
    let reader = Reader::default();
    let options = options(flags, &reader)?;
    let progress = Progress::start("reading");
    let mut walked = walk::read_paths(paths, options.config.is_some(), &reader)?;
    progress.now(format!("resolving {}", plural(walked.paths.len(), "file")));
    let read = |name: &str| {
        reader
            .file(name.as_ref())
            .map(|file| file.bytes)
            .map_err(|error| io::Error::other(error.root_cause().to_string()))
    };
    let report = resolve_sinks::run_files(task, std::mem::take(&mut walked.inputs), options, &read);
    drop(progress);
    for directory in &report.left_to_kustomize {
        note(&format!(
            "skipped {directory}: kustomize has not built its objects yet; run resolve-sinks as its transformer"
        ));
    }
    match &report.skipped_templates[..] {
        [] => {}
        [only] => note(&format!("skipped {only}: it is a template")),
        [first, others @ ..] => note(&format!(
            "skipped {first} and {} more: they are templates",
            others.len()
        )),
    }
    Ok((report, walked))
}

fn rewrite(task: Task, how: &Rewrite, flags: Flags) -> Result<u8> {
    if how.paths.iter().any(|path| input::is_stdin(path)) {
        bail!("stdin cannot be rewritten in place; leave out the command to filter a stream");
    }
    let (report, walked) = run_task(task, &how.paths, flags)?;
    output::text::findings(&report.findings);
    if report.exit_code != 0 {
        note(&format!("{}; no file was changed", tally(&report)));
        return Ok(report.exit_code);
    }
    let writes = !how.diff && !how.check;
    if how.diff {
        output::diff::print(&report.changes)?;
    }
    if writes {
        let _progress = Progress::start("writing");
        write::replace_all(&report.changes, &walked.paths, &walked.leftovers)?;
    }
    let verb = if writes { "rewrote" } else { "would rewrite" };
    let lines: Vec<String> = report
        .changes
        .iter()
        .map(|change| format!("{verb} {}", change.name))
        .collect();
    if lines.is_empty() {
        note("nothing to change")
    } else {
        output::notes(&lines)
    };
    Ok(u8::from(how.check && !report.changes.is_empty()))
}

fn check(paths: &[PathBuf], format: FindingsFormat, flags: Flags) -> Result<u8> {
    let (report, _) = run_task(Task::Check, paths, flags)?;
    match format {
        FindingsFormat::Text => {
            output::text::findings(&report.findings);
            note(&tally(&report));
        }
        FindingsFormat::Json => output::print_json(&output::json::findings(&report.findings))?,
        FindingsFormat::Sarif => output::print_json(&output::sarif::log(&report.findings))?,
        FindingsFormat::Github => print(output::github::annotations(&report.findings).as_bytes())?,
    }
    Ok(report.exit_code)
}

fn explain(paths: &[PathBuf], format: WiresFormat, flags: Flags) -> Result<u8> {
    let (report, _) = run_task(Task::Explain, paths, flags)?;
    output::text::findings(&report.findings);
    match format {
        WiresFormat::Text if report.links.is_empty() => note("no links were found"),
        WiresFormat::Text => print_styled(&output::wires::describe(&report.links))?,
        WiresFormat::Json => {
            output::print_json(&output::json::wires(&report.wires, &report.links))?
        }
        WiresFormat::Mermaid => print(output::mermaid::flowchart(&report.links).as_bytes())?,
    }
    Ok(report.exit_code)
}

fn tally(report: &Report) -> String {
    let count = |severity| {
        report
            .findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count()
    };
    match (count(Severity::Error), count(Severity::Warning)) {
        (0, 0) => "no problems found".to_owned(),
        (errors, warnings) => {
            format!(
                "found {} and {}",
                plural(errors, "error"),
                plural(warnings, "warning")
            )
        }
    }
}
