//! One file for each output format, and the two streams that they go to.

mod chart;
pub mod codes;
pub mod diff;
pub mod github;
pub mod html;
mod hunks;
pub mod json;
mod json_stream;
pub mod mermaid;
pub mod patch;
pub mod routes;
pub mod sarif;
pub mod summary;
pub mod text;
pub mod trace;

use std::borrow::Cow;
use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::{Context, Result};
use clap::builder::styling::{AnsiColor, Style};

const PLAIN: Style = Style::new();
const BOLD: Style = PLAIN.bold();
const DIM: Style = PLAIN.dimmed();
const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();

pub fn print(bytes: &[u8]) -> Result<()> {
    stream(|out| out.write_all(bytes))
}

/// Its colours reach only a terminal, and none under `NO_COLOR`.
pub fn print_styled(text: &str) -> Result<()> {
    match has_colour(&io::stdout()) {
        true => print(text.as_bytes()),
        false => print(anstream::adapter::strip_str(text).to_string().as_bytes()),
    }
}

/// Prints a text as it is made, so that a long one is never held whole.
fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        // A reader that has closed the pipe has all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to stdout"),
    }
}

fn has_colour(stream: &(impl anstream::stream::RawStream + io::IsTerminal)) -> bool {
    io::IsTerminal::is_terminal(stream)
        && anstream::AutoStream::choice(stream) != anstream::ColorChoice::Never
}

/// There is nowhere to report a failure to write to stderr.
fn print_to_stderr(text: &str) {
    drop(io::stderr().write_all(text.as_bytes()));
}

pub fn note(line: &str) {
    notes(&[line.to_owned()]);
}

pub fn notes(lines: &[String]) {
    let lines = lines.iter().map(|line| format!("{}\n", inert(line)));
    print_to_stderr(&lines.collect::<String>());
}

pub fn first_few(names: &[String], shown: usize) -> String {
    match names.split_at_checked(shown) {
        Some((first, others)) if !others.is_empty() => {
            format!("{} and {} more", first.join(", "), others.len())
        }
        _ => names.join(", "),
    }
}

fn shortened(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

fn styled_line(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}\n", inert(text))
}

pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Control characters, and those that reorder the text around them.
fn is_hazard(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text from a manifest, such that neither a terminal nor a CI runner will obey any of it.
fn inert(text: &str) -> Cow<'_, str> {
    let is_command = text.trim_start().starts_with("::");
    if !is_command && !text.contains(is_hazard) && !text.contains("##") {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match is_hazard(c) {
            true => escaped.extend(c.escape_default()),
            false => escaped.push(c),
        }
    }
    if is_command {
        escaped = escaped.replacen("::", "\\::", 1);
    }
    Cow::Owned(
        escaped
            .replace("##[", "##\\[")
            .replace("##vso[", "##vso\\["),
    )
}
