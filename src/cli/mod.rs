//! Reads the input, calls the library, and prints or writes what it gives.

mod args;
mod child;
mod code_name;
mod input;
mod interrupt;
mod krmignore;
mod kustomize;
mod output;
mod progress;
mod scratch;
mod threads;
mod walk;
mod write;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use args::{Arguments, Building, Command, FindingsFormat, Flags, Rewrite, WiresFormat};
use clap::{CommandFactory, Parser};

use input::Reader;
use kustomize::{Builder, Machine};
use output::{note, plural, print, print_styled, summary};
use progress::Progress;
use resolve_sinks::{Options, Report, Task};
use walk::Walked;

/// Returns the exit code.
pub fn run() -> u8 {
    let Arguments { command, flags } = Arguments::parse();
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
            building,
            flags,
        }) => check(&paths, output_format, building, flags),
        Some(Command::Explain {
            paths,
            output_format,
            building,
            flags,
        }) => explain(&paths, output_format, building, flags),
        Some(Command::ExplainCode { code }) => {
            let text = code.map_or_else(output::codes::list, output::codes::explanation);
            print(text.as_bytes()).map(|()| 0)
        }
        Some(Command::Schema) => print(resolve_sinks::mapping_schema().as_bytes()).map(|()| 0),
        Some(Command::KustomizeConfig) => {
            print(resolve_sinks::kustomize_config().as_bytes()).map(|()| 0)
        }
        Some(Command::Completions { shell }) => print(completions(shell).as_bytes()).map(|()| 0),
    };
    ran.unwrap_or_else(|error| {
        output::text::failure(&error);
        2
    })
}

fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut Arguments::command(),
        "resolve-sinks",
        &mut script,
    );
    // clap_complete spells a hyphenated name in two ways for bash, so no subcommand would match.
    String::from_utf8_lossy(&script).replace("resolve__subcmd__sinks", "resolve__sinks")
}

fn options(flags: Flags, reader: &Reader) -> Result<Options> {
    let mut options = Options::default();
    options.config = flags.config.map(|path| reader.file(&path)).transpose()?;
    options.observed = flags.observed.map(|path| reader.file(&path)).transpose()?;
    options.settings = flags.set;
    options.strict = flags.strict;
    options.is_final = flags.is_final;
    Ok(options)
}

fn function(flags: Flags) -> Result<u8> {
    if io::stdin().is_terminal() {
        return print_styled(&Arguments::command().render_help().ansi().to_string()).map(|()| 2);
    }
    let reader = Reader::default();
    let (options, input) = (options(flags, &reader)?, reader.stdin()?);
    threads::start_for([&input].into_iter());
    let progress = Progress::start("resolving");
    let output = resolve_sinks::run_function(input, options);
    drop(progress);
    if !output.host_shows_findings {
        output::text::findings(&output.findings);
    }
    for object in &output.dropped {
        note(&format!("left out {object}: it is local-config"));
    }
    print(&output.stdout).map(|()| output.exit_code)
}

fn run_task(
    task: Task,
    paths: &[PathBuf],
    building: Building,
    flags: Flags,
) -> Result<(Report, Walked)> {
    let reader = Reader::default();
    let options = options(flags, &reader)?;
    let progress = Progress::start("reading");
    let takes_kustomizations =
        options.config.is_some() || matches!(task, Task::Check | Task::Explain);
    let mut walked = walk::read_paths(paths, takes_kustomizations, &reader)?;
    threads::start_for_inputs(&walked.inputs);
    progress.now(format!("resolving {}", plural(walked.paths.len(), "file")));
    let read = |name: &str| {
        reader
            .file(name.as_ref())
            .map(|file| file.bytes)
            .map_err(|error| io::Error::other(error.root_cause().to_string()))
    };
    let builder = building.kustomize.unwrap_or(Builder::Installed);
    let timeout = Duration::from_secs(building.kustomize_timeout.into());
    let machine = Machine::new(builder, timeout, &reader);
    let inputs = std::mem::take(&mut walked.inputs);
    let report = resolve_sinks::run_files_in(&machine, task, inputs, options, &read);
    drop(progress);
    output::notes(&summary::skipped(&report));
    output::notes(&walked.skipped_symlinks(&reader));
    Ok((report, walked))
}

fn rewrite(task: Task, how: &Rewrite, flags: Flags) -> Result<u8> {
    if how.paths.iter().any(|path| input::is_stdin(path)) {
        bail!(
            "stdin cannot be rewritten in place; to rewrite a stream, pipe it through `resolve-sinks` with no command"
        );
    }
    let writes = !how.diff && !how.check;
    let lock = writes.then(|| write::Lock::wait_for(&how.paths));
    let (report, walked) = run_task(task, &how.paths, Building::default(), flags)?;
    output::text::findings(&report.findings);
    output::notes(&summary::where_to_learn_more(&report));
    if report.exit_code != 0 {
        note(&format!("{}; no file was changed", summary::tally(&report)));
        return Ok(report.exit_code);
    }
    if how.diff {
        output::diff::print(&report.changes)?;
    }
    if let Some(lock) = &lock {
        let _progress = Progress::start("writing");
        write::replace_all(&report.changes, &walked.paths, &walked.leftovers, lock)?;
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

fn check(
    paths: &[PathBuf],
    format: FindingsFormat,
    building: Building,
    flags: Flags,
) -> Result<u8> {
    let (report, _) = run_task(Task::Check, paths, building, flags)?;
    match format {
        FindingsFormat::Text => {
            output::text::findings(&report.findings);
            output::notes(&summary::where_to_learn_more(&report));
            output::notes(&summary::unbuilt(&report));
            note(&summary::tally(&report));
        }
        FindingsFormat::Json => output::print_json(&output::json::findings(&report.findings))?,
        FindingsFormat::Sarif => output::sarif::print(&report.findings)?,
        FindingsFormat::Github => output::github::print(&report.findings)?,
    }
    Ok(report.exit_code)
}

fn explain(paths: &[PathBuf], format: WiresFormat, building: Building, flags: Flags) -> Result<u8> {
    let (report, _) = run_task(Task::Explain, paths, building, flags)?;
    output::text::findings(&report.findings);
    output::notes(&summary::unbuilt(&report));
    match format {
        // After an error, the input may hold links that we never got to.
        WiresFormat::Text if report.links.is_empty() && report.exit_code != 0 => {
            note(&summary::tally(&report));
        }
        WiresFormat::Text if report.links.is_empty() => note("no links were found"),
        WiresFormat::Text => print_styled(&output::wires::describe(&report.links))?,
        WiresFormat::Json => {
            output::print_json(&output::json::wires(&report.wires, &report.links))?
        }
        WiresFormat::Mermaid => print(output::mermaid::flowchart(&report.links).as_bytes())?,
    }
    Ok(report.exit_code)
}
