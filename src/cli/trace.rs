//! The command `trace`.

use anyhow::Result;
use resolve_sinks::{Task, Verdict};

use super::args::Repository;
use super::input::Reader;
use super::trace_args::{Asked, Format};
use super::{job, output};

/// Prints the answer, and gives the exit code.
pub fn run(repository: &Repository, asked: &Asked) -> Result<u8> {
    let (question, reader) = (asked.question()?, Reader::default());
    let options = job::options(repository, &reader)?;
    let (walked, progress) = job::read(Task::Check, &repository.paths, &options, &reader)?;
    let workspace = job::workspace(repository, &reader);
    let (report, answer) = resolve_sinks::trace(&workspace, walked.inputs, options, &question);
    drop(progress);
    // What was not judged may be why a name is unknown.
    output::trace::gaps(&report);
    let Some(trace) = answer.transpose()? else {
        return Ok(2);
    };
    match asked.output_format {
        Format::Text => output::trace::print_text(&trace, &report, question.from.is_none())?,
        Format::Json => output::trace::print_json(&trace, &report)?,
    }
    Ok(trace
        .arrival
        .is_some_and(|it| it.verdict != Verdict::Yes)
        .into())
}
