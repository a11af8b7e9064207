//! From fields to places in the text, and back.

use std::ops::Range;

use super::tree::{Kind, Node};
use crate::path::{Data, FieldPath, Segment};

impl Node<'_> {
    /// What to point at for a finding about `path`: its scalar value, else the last key that exists.
    pub(crate) fn pointer(self, path: &FieldPath) -> Range<usize> {
        let (mut node, mut span) = (self, self.span());
        for segment in &path.0 {
            let Some(child) = node.child(segment) else {
                return span;
            };
            span = match segment {
                Segment::Key(key) => node.key_span(key).unwrap_or(span),
                Segment::Index(_) => child.span(),
            };
            node = child;
        }
        if node.as_str().is_some() {
            node.span()
        } else {
            span
        }
    }

    /// Where the word at byte `offset` of a scalar's value is written. Quoting, folding and indents
    /// only add characters or change white space, so the value's other characters are found in order.
    pub(crate) fn span_of_offset(self, offset: usize) -> Option<Range<usize>> {
        let (before, rest) = self.scalar()?.split_at_checked(offset)?;
        let lead = match self.kind() {
            Kind::BlockScalar => self.source().find(['\n', '\r'])?,
            Kind::SingleQuoted | Kind::DoubleQuoted => 1,
            _ => 0,
        };
        let mut written = self.source()[lead..].char_indices();
        let wanted = before
            .chars()
            .filter(|c| !c.is_whitespace())
            .chain(rest.trim_start().chars().next());
        let (at, _) = wanted
            .map(|c| written.find(|(_, other)| *other == c))
            .last()??;
        let start = self.span().start + lead + at;
        let word = self.text[start..self.span().end]
            .find([' ', '\n', '\r', '}', ')'])
            .unwrap_or(self.span().end - start);
        Some(start..start + word.max(1))
    }

    pub(crate) fn key_span(self, key: &str) -> Option<Range<usize>> {
        self.entry(key).map(|entry| entry.key.span())
    }

    /// Where `inner` is written inside this node.
    pub(crate) fn path_to(self, inner: Self) -> Option<FieldPath> {
        let (mut node, mut path) = (self, FieldPath::default());
        while node.id != inner.id {
            let holds = |child: &Self| child.ids().contains(&inner.id);
            if node.is_list() {
                let (index, child) = node
                    .written_children()
                    .enumerate()
                    .find(|(_, child)| holds(child))?;
                path.0.push(Segment::Index(index));
                node = child;
            } else {
                let entry = node.own_entries().find(|entry| holds(&entry.value))?;
                if !entry.is_merge() {
                    path.0.push(Segment::key(entry.name()));
                }
                node = entry.value;
            }
        }
        Some(path)
    }

    /// The scalar, or alias to one, that the comment at `offset` stands beside.
    pub(crate) fn scalar_before_comment(self, offset: usize) -> Option<Self> {
        let ids = self.ids();
        let nodes = &self.parsed.nodes[ids.start as usize..ids.end as usize];
        let before = nodes
            .partition_point(|node| node.start as usize <= offset)
            .checked_sub(1)?;
        let node = self.with_id(ids.start + u32::try_from(before).ok()?);
        let between = if node.kind() == Kind::BlockScalar {
            self.text
                .get(node.span().start..offset)?
                .trim_start_matches(|c: char| "|>+-".contains(c) || c.is_ascii_digit())
        } else {
            self.text.get(node.span().end..offset)?
        };
        (between.chars().all(|c| " \t,".contains(c)) && node.resolved().scalar().is_some())
            .then_some(node)
    }
}
