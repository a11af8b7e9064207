//! The hunks of a unified diff. imara-diff's own printer does not mark a last line that has no end.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, Hunk, InternedInput, Token};

pub struct Hunks<'t> {
    lines: InternedInput<&'t str>,
    changes: Vec<Hunk>,
}

impl<'t> Hunks<'t> {
    pub fn between(old: &'t str, new: &'t str) -> Self {
        let lines = InternedInput::new(old, new);
        let mut diff = Diff::compute(Algorithm::Myers, &lines);
        diff.postprocess_lines(&lines);
        let changes = diff.hunks().collect();
        Self { lines, changes }
    }

    pub fn with_context(&self, context: u32) -> String {
        let InternedInput { before, after, .. } = &self.lines;
        let mut text = String::new();
        let are_near = |a: &Hunk, b: &Hunk| b.before.start - a.before.end <= 2 * context;
        for changes in self.changes.chunk_by(are_near) {
            let (first, last) = (&changes[0], &changes[changes.len() - 1]);
            let above = context.min(first.before.start);
            let below = context.min(before.len() as u32 - last.before.end);
            let old = first.before.start - above..last.before.end + below;
            let new = first.after.start - above..last.after.end + below;
            text += &format!("@@ -{} +{} @@\n", place(&old), place(&new));
            let mut shown = old.start;
            for change in changes {
                self.push(&mut text, ' ', before, shown..change.before.start);
                self.push(&mut text, '-', before, change.before.clone());
                self.push(&mut text, '+', after, change.after.clone());
                shown = change.before.end;
            }
            self.push(&mut text, ' ', before, shown..old.end);
        }
        text
    }

    fn push(&self, text: &mut String, sign: char, side: &[Token], lines: Range<u32>) {
        for &line in &side[lines.start as usize..lines.end as usize] {
            text.push(sign);
            text.push_str(self.lines.interner[line]);
            if !text.ends_with('\n') {
                text.push_str("\n\\ No newline at end of file\n");
            }
        }
    }
}

fn place(lines: &Range<u32>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        count => format!("{},{count}", lines.start + 1),
    }
}
