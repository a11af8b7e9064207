//! Reads the input, calls the library, and prints or writes what it gives.

mod args;
mod base;
mod builders;
mod cache;
mod child;
mod code_name;
mod compare;
mod fix;
mod git;
mod init;
mod input;
mod interrupt;
mod job;
mod krmignore;
mod output;
mod progress;
mod scratch;
mod threads;
mod trace;
mod trace_args;
mod walk;
mod workspace;
mod write;

use std::io::{self, IsTerminal};

use anyhow::{Context, Result, bail};
use args::{Arguments, Command, FailOn, FindingsFormat, Fixing, Repository, Rewrite, RoutesFormat};
use clap::{CommandFactory, Parser};

use input::Reader;
use output::{note, print, print_styled, summary};
use progress::Progress;
use resolve_sinks::{Flags, ObjectName, Severity, Task};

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
            repository,
            output_format,
            fail_on,
            base,
            fixing,
        }) => check(repository, base.as_deref(), output_format, fail_on, fixing),
        Some(Command::Explain {
            repository,
            focus,
            output_format,
        }) => explain(repository, focus, output_format),
        Some(Command::Diff { how, repository }) => compare::diff(repository, &how),
        Some(Command::Trace { asked, repository }) => trace::run(&repository, &asked),
        Some(Command::ExplainCode { code }) => {
            let text = code.map_or_else(output::codes::list, output::codes::explanation);
            print(text.as_bytes()).map(|()| 0)
        }
        Some(Command::Init { directory }) => init::run(&directory),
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

fn function(flags: Flags) -> Result<u8> {
    if io::stdin().is_terminal() {
        return print_styled(&Arguments::command().render_help().ansi().to_string()).map(|()| 2);
    }
    let reader = Reader::default();
    let (options, input) = (
        flags.load(|path| reader.file_or_stdin(path))?,
        reader.stdin()?,
    );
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

fn rewrite(task: Task, how: &Rewrite, flags: Flags) -> Result<u8> {
    if how.paths.iter().any(|path| input::is_stdin(path)) {
        bail!(
            "stdin cannot be rewritten in place; to rewrite a stream, pipe it through `resolve-sinks` with no command"
        );
    }
    let writes = !how.diff && !how.check;
    let lock = writes.then(|| write::Lock::wait_for(&how.paths));
    let repository = Repository {
        paths: how.paths.clone(),
        exclude: how.exclude.clone(),
        flags,
        ..Repository::default()
    };
    let (report, walked) = job::run(task, repository)?;
    output::text::findings(&report.findings);
    output::notes(&summary::left_out(&report));
    output::notes(&summary::where_to_learn_more(&report));
    let exit_code = report.exit_code(Severity::Error);
    if exit_code != 0 {
        note(&format!("{}; no file was changed", summary::tally(&report)));
        return Ok(exit_code);
    }
    if how.diff {
        output::patch::print(&report.changes)?;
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
    repository: Repository,
    base: Option<&str>,
    format: FindingsFormat,
    fail_on: FailOn,
    fixing: Fixing,
) -> Result<u8> {
    let (report, fixed) = if fixing.fix || fixing.diff {
        fix::run(&repository, fixing)?
    } else {
        let report = match base {
            Some(base) => compare::check(repository.clone(), base)?,
            None => job::run(Task::Check, repository.clone())?.0,
        };
        (
            fix::with_fixes(report, &repository, &Reader::default()),
            Vec::new(),
        )
    };
    match format {
        // The patch is the output, and the findings are still in the files.
        FindingsFormat::Text if fixing.diff => {
            output::notes(&fixed);
            output::notes(&summary::fixable(&report));
            note(&format!("{}; no file was changed", summary::tally(&report)));
        }
        FindingsFormat::Text => {
            output::text::findings(&report.findings);
            output::notes(&summary::left_out(&report));
            output::notes(&summary::where_to_learn_more(&report));
            output::notes(&fixed);
            output::notes(&summary::fixable(&report));
            note(&format!(
                "{}; {}",
                summary::tally(&report),
                summary::coverage(&report)
            ));
        }
        FindingsFormat::Json => output::json::print_findings(&report)?,
        FindingsFormat::Sarif => output::sarif::print(&report.findings)?,
        FindingsFormat::Github => output::github::print(&report.findings)?,
    }
    if !matches!(format, FindingsFormat::Text) {
        output::notes(&fixed);
    }
    Ok(report.exit_code(match fail_on {
        FailOn::Warning => Severity::Warning,
        FailOn::Error => Severity::Error,
    }))
}

fn explain(repository: Repository, focus: Option<ObjectName>, format: RoutesFormat) -> Result<u8> {
    let (mut report, _) = job::run(Task::Explain, repository)?;
    let exit_code = report.exit_code(Severity::Error);
    let focused = focus.map_or(Ok(()), |name| report.focus(&name));
    // They may say why the object was not found.
    output::text::findings(&report.findings);
    output::notes(&summary::left_out(&report));
    focused.context("`--focus` takes one object that has a link")?;
    match format {
        // After an error, the input may hold links that we never got to.
        RoutesFormat::Text if report.routes.is_empty() && exit_code != 0 => {
            note(&summary::tally(&report))
        }
        RoutesFormat::Text if report.routes.is_empty() => note("no links were found"),
        RoutesFormat::Text => print_styled(&output::routes::describe(&report))?,
        RoutesFormat::Json => output::json::print_routes(&report)?,
        RoutesFormat::Mermaid => {
            let chart = output::mermaid::flowchart(&report);
            output::mermaid::too_large(&chart)
                .into_iter()
                .for_each(note);
            print(chart.as_bytes())?
        }
        RoutesFormat::Html => print(output::html::page(&report)?.as_bytes())?,
    }
    Ok(exit_code)
}
