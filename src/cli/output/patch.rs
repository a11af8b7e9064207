//! Pending changes as a patch that `git apply` and `patch -p1` take.

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::builder::styling::AnsiColor;
use resolve_sinks::Change;

use super::hunks::Hunks;
use super::{GREEN, PLAIN, RED, inert, note, styled_line};

const CONTEXT_LINES: u32 = 3;

pub fn print(changes: &[Change]) -> Result<()> {
    let patch: String = changes
        .iter()
        .map(|change| of_file(&change.without_secrets()))
        .collect();
    // A pipe gets the exact bytes. A terminal gets colours, and none of the files' own escapes.
    if !io::stdout().is_terminal() {
        return super::print(patch.as_bytes());
    }
    let styled = patch.lines().map(|line| {
        let style = match line.chars().next() {
            Some('+') => GREEN,
            Some('-') => RED,
            Some('@') => AnsiColor::Cyan.on_default(),
            _ => PLAIN,
        };
        styled_line(style, &line.replace('\t', "    "))
    });
    super::print_styled(&styled.collect::<String>())
}

fn of_file(change: &Change) -> String {
    // The bytes have the byte-order mark, which a patch must match. UTF-16 can only be shown.
    let text = |bytes, text: &String| {
        String::from_utf8(bytes)
            .ok()
            .filter(|text| !text.contains('\0'))
            .unwrap_or_else(|| text.clone())
    };
    let old = text(change.old_bytes(), &change.old_text);
    let new = text(change.new_bytes(), &change.new_text);
    let hunks = Hunks::between(&old, &new);
    let name = inert(change.name.trim_start_matches('/'));
    // `patch` ends a name at a space, unless a tab ends it.
    let end = if name.contains(' ') { "\t" } else { "" };
    let header = format!("--- a/{name}{end}\n+++ b/{name}{end}\n");
    // A hidden line would not match the file, so the context stops short of any.
    let hidden_context = format!(" {}", Change::HIDDEN_LINE);
    let mut lines = CONTEXT_LINES;
    let mut patch = hunks.with_context(lines);
    while lines > 0 && patch.contains(&hidden_context) {
        lines -= 1;
        patch = hunks.with_context(lines);
    }
    if patch.contains(Change::HIDDEN_LINE) {
        note(&format!(
            "the patch of {name} hides a changed line with a Secret's data or a password, so it will not apply"
        ));
    } else if lines == 0 {
        note(&format!(
            "the patch of {name} has no context, which would show a Secret's data or a password; `git apply` needs `--unidiff-zero`"
        ));
    }
    header + &patch
}
