//! Leaves the values that no splice comes near out of the text that is parsed again.
//!
//! How a value of a block map is read depends only on its key's line, its own lines, and the line that
//! ends it. If those stay as they are, it is enough to find its key again, with a stub for a value.

use super::splice::Splice;
use crate::yaml::lines;
use crate::yaml::tree::{Node, NodeKind};

/// A value with fewer nodes is parsed as quickly as its stub.
const WORTH_A_STUB: usize = 5;

/// `splices`, which are in order, and one more for each stub. There are none if no value can go.
pub(super) fn with_stubs(root: Node<'_>, splices: &[Splice]) -> Option<Vec<Splice>> {
    let mut all = Vec::new();
    // An edit to an anchor would change what an alias elsewhere means.
    if !root.has_aliases() {
        add_stubs(root, splices, &mut all);
    }
    if all.is_empty() {
        return None;
    }
    all.extend_from_slice(splices);
    Some(all)
}

pub(super) fn is_stub_of(found: Node<'_>, value: Node<'_>) -> bool {
    found.is_plain() && value.ids().len() >= WORTH_A_STUB && found.source() == stub(value)
}

/// The brackets keep it from being read as one scalar in a flow map, where the value might not parse.
fn stub(value: Node<'_>) -> String {
    format!("unchanged[{}]", value.id)
}

fn add_stubs(map: Node<'_>, splices: &[Splice], stubs: &mut Vec<Splice>) {
    if map.kind() != NodeKind::BlockMap {
        return;
    }
    let text = map.text;
    for entry in map.own_entries() {
        let (key, value) = (entry.key.span(), entry.value);
        if value.ids().len() < WORTH_A_STUB {
            continue;
        }
        let start = lines::line_start(text, key.start);
        let end = lines::line_end(text, lines::next_content_line(text, value.span().end));
        let later = &splices[splices.partition_point(|it| it.range.end < start)..];
        if later.first().is_some_and(|it| it.range.start <= end) {
            add_stubs(value, splices, stubs);
        } else if text[key.end..].starts_with(':') {
            stubs.push(Splice {
                range: key.end..value.span().end,
                text: format!(": {}", stub(value)),
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::yaml::edit::compare::Leniency;
    use crate::yaml::edit::{edited_alone, parses_to};
    use crate::yaml::tree::Tree;

    const TEXT: &str = "\
a: 1
list:
- x
- {k: v}
- |+
  kept

# between
b:
  c: plain
  map:
    p: 1
    q: >
      folded
  d: 'two'
  flow: [1, 2,
    3, 4]
e: |
  block
f: 2
last:
  m: 1
  n: one
";
    #[rustfmt::skip]
    const PIECES: [&str; 16] =
        ["", " ", "  ", "\n", "\n  ", "\n    ", "- ", "#", "'", "\"", "{", "}", ",", "|", ": ", "x"];

    #[test]
    fn splices_that_pass_with_stubs_pass_without_them() {
        let tree = Tree::parse_unambiguous(TEXT).unwrap();
        let root = tree.documents().next().unwrap();
        let changes_nothing = |mut splices: Vec<Splice>| {
            edited_alone(root, &mut splices)
                .is_some_and(|text| parses_to(text, root.into(), Leniency::Nowhere))
        };
        let mut passed = 0;
        for seed in 0..4000 {
            let mut rng = Rng::with_seed(seed);
            let mut splices: Vec<Splice> = (0..rng.usize(1..3))
                .map(|_| {
                    let at = rng.usize(..TEXT.len());
                    let text = (0..2).map(|_| PIECES[rng.usize(..PIECES.len())]).collect();
                    let range = at..at + rng.usize(..2);
                    Splice { range, text }
                })
                .collect();
            splices.sort_by_key(|it| (it.range.start, it.range.end));
            if with_stubs(root, &splices).is_some_and(changes_nothing) {
                assert!(changes_nothing(splices.clone()), "{splices:?}");
                passed += 1;
            }
        }
        assert!(passed > 50, "{passed}");
    }
}
