//! From fields to places in the text, and back.

use std::ops::Range;

use super::tree::{Node, NodeKind};
use crate::path::{Data, FieldPath, Query, Segment, Step};

impl Node<'_> {
    pub(crate) fn at(self, path: &FieldPath) -> Option<Self> {
        path.get_in(self)
    }

    /// The nodes that a query of keys, indices and `[*]` matches.
    pub(crate) fn matches(self, query: &Query) -> Vec<(FieldPath, Self)> {
        let mut found = Vec::new();
        self.match_steps(&query.0, &mut FieldPath::default(), &mut found);
        found
    }

    /// How many nodes [`Self::matches`] would give.
    pub(crate) fn count_matches(self, steps: &[Step]) -> usize {
        let Some((step, rest)) = steps.split_first() else {
            return 1;
        };
        let below = |child: Self| child.count_matches(rest);
        match step {
            Step::Key(key) => self.get(key).map_or(0, below),
            Step::Wildcard => {
                let values = self.entries().into_iter().map(|(_, value)| value);
                self.items().chain(values).map(below).sum()
            }
            _ => step
                .segment()
                .and_then(|it| self.child(&it))
                .map_or(0, below),
        }
    }

    fn match_steps(self, steps: &[Step], path: &mut FieldPath, found: &mut Vec<(FieldPath, Self)>) {
        let Some((step, rest)) = steps.split_first() else {
            found.push((path.clone(), self));
            return;
        };
        let mut descend = |segment, child: Self| {
            path.0.push(segment);
            child.match_steps(rest, path, found);
            path.0.pop();
        };
        if let Step::Key(key) = step {
            // Most keys are absent, so the segment is made only for one that is there.
            if let Some(child) = self.get(key) {
                descend(Segment::key(key), child);
            }
        } else if *step == Step::Wildcard {
            for (segment, child) in self.children() {
                descend(segment, child);
            }
        } else if let Some(segment) = step.segment()
            && let Some(child) = self.child(&segment)
        {
            descend(segment, child);
        }
    }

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
            NodeKind::BlockScalar => self.source().find(['\n', '\r'])?,
            NodeKind::SingleQuoted | NodeKind::DoubleQuoted => 1,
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
        // The maps that a merge key lists have no place of their own.
        let mut is_merged = false;
        while node.id != inner.id {
            if node.is_list() {
                let index = node.index_holding(inner)?;
                if !is_merged {
                    path.0.push(Segment::Index(index));
                }
                node = node.written_item(index)?;
            } else {
                let entry = node.entry_holding(inner)?;
                is_merged = entry.is_merge();
                if !is_merged {
                    path.0.push(Segment::key(entry.name()));
                }
                node = entry.value;
            }
        }
        Some(path)
    }

    /// The fields inside this node whose key or value is written around `offset`, outermost first.
    pub(crate) fn fields_around(self, offset: usize) -> Vec<FieldPath> {
        let (mut node, mut path, mut fields) = (self, FieldPath::default(), Vec::new());
        loop {
            let next = if node.is_alias() {
                None
            } else if node.is_list() {
                let mut items = node.written_children().enumerate();
                let item = items.find(|(_, it)| it.span().contains(&offset));
                item.map(|(index, item)| (Segment::Index(index), item))
            } else {
                let mut entries = node.own_entries();
                let entry =
                    entries.find(|it| (it.key.span().start..it.value.span().end).contains(&offset));
                entry.map(|it| (Segment::key(it.name()), it.value))
            };
            let Some((segment, child)) = next else {
                return fields;
            };
            path.0.push(segment);
            fields.push(path.clone());
            node = child;
        }
    }

    /// The scalar, or alias to one, that the comment at `offset` stands beside.
    pub(crate) fn scalar_before_comment(self, offset: usize) -> Option<Self> {
        let ids = self.ids();
        let nodes = &self.parsed.nodes[ids.start as usize..ids.end as usize];
        let before = nodes
            .partition_point(|node| node.start as usize <= offset)
            .checked_sub(1)?;
        let node = self.with_id(ids.start + u32::try_from(before).ok()?);
        let between = if node.kind() == NodeKind::BlockScalar {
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
