//! Prints JSON without holding all of it.

use std::io::{self, Write};

use anyhow::Result;
use serde::{Serialize, Serializer};

use super::{is_hazard, stream};

/// A list whose items are made one by one, as they are printed.
pub(super) struct Each<I>(pub(super) I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Each<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    stream(|out| {
        serde_json::to_writer_pretty(Inert(out), value)?;
        out.write_all(b"\n")
    })
}

/// JSON escapes only the C0 controls. This escapes the rest of what `inert` guards against.
/// serde_json writes each run of text that it does not escape in one piece.
struct Inert<'w>(&'w mut dyn Write);

impl Write for Inert<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(bytes);
        let mut start = 0;
        for (at, c) in text.char_indices() {
            let is_command = c == '#' && text[..at].ends_with('#') && text[at..].starts_with("#[");
            if is_command || (c != '\n' && is_hazard(c)) {
                write!(self.0, "{}\\u{:04x}", &text[start..at], u32::from(c))?;
                start = at + c.len_utf8();
            }
        }
        self.0.write_all(text[start..].as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
