//! Builds nodes from the parser's events, and makes its spans exact.

use std::borrow::Cow;
use std::ops::Range;

use granit_parser::{Chomping, Event, Parser, ScalarStyle, Span, StructureStyle, Tag};
use rustc_hash::FxHashMap;

use super::budget::Allowance;
use super::causes::{explain, too_deep};
use crate::limits::{
    ALIAS_NODES, ALIAS_NODES_PER_NODE, MAX_COMMENT_LINES, MAX_DOCUMENT_BYTES, MAX_NESTING,
    MAX_NODES,
};
use crate::yaml::error::SyntaxError;
use crate::yaml::lines;
use crate::yaml::tree::{Anchor, NodeKind, Nodes, RawNode, outline};

/// A scalar of this many bytes counts as one more node when an alias repeats it.
const BYTES_PER_NODE: usize = 64;
/// Threads share the budget, so each draws on it only once for this many nodes.
const NODES_PER_DRAW: usize = 4096;

pub(super) fn parse_range(
    text: &str,
    range: Range<usize>,
    allowance: &Allowance<'_>,
) -> Result<Nodes, SyntaxError> {
    if range.len() > MAX_DOCUMENT_BYTES {
        let message = format!(
            "the text is over the limit of {} MiB for one that cannot be read in parts",
            MAX_DOCUMENT_BYTES >> 20
        );
        let help = "split it into smaller files, or leave it out with `--exclude`";
        return Err(SyntaxError::over_limit(range.start, message, help));
    }
    let options = granit_parser::options! {
        max_buffered_comment_events: MAX_COMMENT_LINES,
        emit_anchor_events: true,
        block_scalar_eof_without_line_feed: true,
    };
    let mut builder = Builder {
        text,
        base: range.start,
        last_end: range.start,
        ..Builder::default()
    };
    builder.out.nodes.reserve(MAX_NODES.min(range.len() / 12));
    let mut spent = 0;
    for event in Parser::new_from_str_with_options(&text[range], options) {
        let (event, span) = event.map_err(|error| explain(text, builder.base, &error))?;
        builder.take(event, &span)?;
        let owed = builder.out.weight() - spent;
        if owed >= NODES_PER_DRAW {
            allowance.spend(owed)?;
            spent += owed;
        }
    }
    allowance.spend(builder.out.weight() - spent)?;
    builder.out.comments.sort_by_key(|comment| comment.start);
    builder.out.nodes.shrink_to_fit();
    Ok(builder.out)
}

/// How large and how deep a node is, once its aliases are expanded.
#[derive(Clone, Copy, Default)]
struct Expansion {
    size: usize,
    depth: usize,
}

/// What a node is to its parent.
#[derive(PartialEq, Eq)]
enum Role {
    Document,
    Item,
    Key,
    Value,
}

/// A collection whose end has yet to come.
struct Open {
    id: u32,
    children: usize,
    anchor_id: usize,
    expansion: Expansion,
}

#[derive(Default)]
struct Builder<'t> {
    text: &'t str,
    /// Where in `text` the parser's offsets start.
    base: usize,
    out: Nodes,
    open: Vec<Open>,
    /// The end of the last node.
    last_end: usize,
    /// The parser's anchor ids, to indices in `out.anchors`.
    anchors: FxHashMap<usize, usize>,
    /// The expansion of each anchored node that is complete.
    expansions: FxHashMap<usize, Expansion>,
}

impl Builder<'_> {
    fn range(&self, span: &Span) -> Range<usize> {
        let range = span.byte_range().unwrap_or_default();
        self.base + range.start..self.base + range.end
    }

    fn take(&mut self, event: Event<'_>, span: &Span) -> Result<(), SyntaxError> {
        let range = self.range(span);
        match event {
            Event::Scalar {
                value,
                style,
                anchor_id,
                tag,
                ..
            } => {
                let size = 1 + value.len() / BYTES_PER_NODE;
                self.scalar(value, style, tag.as_deref(), span);
                self.complete(anchor_id, Expansion { size, depth: 0 });
            }
            Event::MappingStart {
                style, anchor_id, ..
            } => {
                let kind = if style == StructureStyle::Flow {
                    NodeKind::FlowMap
                } else {
                    NodeKind::BlockMap
                };
                self.begin(kind, anchor_id, range.start)?;
            }
            Event::SequenceStart {
                style, anchor_id, ..
            } => {
                let kind = if style == StructureStyle::Flow {
                    NodeKind::FlowList
                } else {
                    NodeKind::BlockList
                };
                self.begin(kind, anchor_id, range.start)?;
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => self.end(range),
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, range)?,
            Event::Anchor {
                anchor_id, name, ..
            } => self.anchor(anchor_id, name.into_owned(), range),
            Event::Comment { .. } => self.out.comments.push(range),
            _ => {}
        }
        Ok(())
    }

    fn push(&mut self, kind: NodeKind, range: Range<usize>) -> u32 {
        // The limit on input keeps offsets and counts within 32 bits.
        let id = self.out.nodes.len() as u32;
        let (start, end) = (range.start as u32, range.end as u32);
        self.out.nodes.push(RawNode {
            start,
            end,
            link: 0,
            kind,
            decoded: false,
            tagged_string: false,
        });
        if self.open.is_empty() {
            self.out.documents.push(id);
        }
        self.last_end = range.end;
        id
    }

    fn next_role(&self) -> Role {
        match self.open.last() {
            None => Role::Document,
            Some(open) if self.out.node(self.text, open.id).is_list() => Role::Item,
            Some(open) if open.children % 2 == 0 => Role::Key,
            Some(_) => Role::Value,
        }
    }

    fn complete(&mut self, anchor_id: usize, expansion: Expansion) {
        if anchor_id != 0 {
            self.expansions.insert(anchor_id, expansion);
        }
        if let Some(parent) = self.open.last_mut() {
            parent.children += 1;
            parent.expansion.size += expansion.size;
            parent.expansion.depth = parent.expansion.depth.max(expansion.depth + 1);
        }
    }

    fn scalar(&mut self, value: Cow<'_, str>, style: ScalarStyle, tag: Option<&Tag>, span: &Span) {
        let mut range = self.range(span);
        let tag_range = span.tag_span().map(|tag| self.range(&tag));
        let kind = if style.is_omitted() {
            let at = tag_range
                .as_ref()
                .map_or_else(|| self.omitted_at(range.start), |tag| tag.end);
            range = at..at;
            NodeKind::Omitted
        } else if let Some(syntax) = style.block_syntax() {
            let header = range.start - syntax.header_bytes_before_span as usize;
            let end = self.block_scalar_end(
                header..range.end,
                syntax.content_indent as usize,
                syntax.chomping,
            );
            range = header..end;
            NodeKind::BlockScalar
        } else if style.is_single_quoted() {
            NodeKind::SingleQuoted
        } else if style.is_double_quoted() {
            NodeKind::DoubleQuoted
        } else {
            NodeKind::Plain
        };
        // A key's span takes in its tag, so that the entry starts there.
        if let Some(tag) = tag_range
            && self.next_role() == Role::Key
        {
            range.start = tag.start;
        }
        let written = &self.text[range.clone()];
        let verbatim = match kind {
            NodeKind::Omitted => true,
            NodeKind::Plain => std::ptr::eq(written, &*value) || written == value,
            NodeKind::BlockScalar => false,
            _ => written.get(1..written.len().saturating_sub(1)) == Some(&value),
        };
        let id = self.push(kind, range);
        let node = &mut self.out.nodes[id as usize];
        node.tagged_string = tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
        node.link = outline(&value);
        if !verbatim {
            self.store(id, value.into());
        }
    }

    fn store(&mut self, id: u32, value: Box<str>) {
        let node = &mut self.out.nodes[id as usize];
        (node.decoded, node.link) = (true, self.out.decoded.len() as u32);
        self.out.decoded.push(value);
    }

    /// Where an omitted value would be written: after its `:`, `-` or `?`.
    fn omitted_at(&self, reported: usize) -> usize {
        match self.next_role() {
            Role::Value => self.next_indicator(':').map_or(self.last_end, |at| at + 1),
            Role::Item => self.next_indicator('-').map_or(reported, |at| at + 1),
            Role::Key => self.next_indicator('?').map_or(reported, |at| at + 1),
            Role::Document => reported,
        }
    }

    /// Where `indicator` is, if only comments, a colon, anchors and tags lie between the last node and it.
    fn next_indicator(&self, indicator: char) -> Option<usize> {
        let mut at = self.last_end;
        loop {
            let rest = self.text[at..].trim_start_matches([' ', '\t', '\r', '\n']);
            at = self.text.len() - rest.len();
            at = match rest.chars().next()? {
                c if c == indicator => return Some(at),
                '#' => lines::line_end(self.text, at),
                ':' | '&' | '!' if indicator == '-' => at + rest.find(char::is_whitespace)?,
                _ => return None,
            };
        }
    }

    /// The parser's span runs on into the next line's indent. Ours stops after the last line
    /// that is part of the value.
    fn block_scalar_end(&self, reported: Range<usize>, indent: usize, chomping: Chomping) -> usize {
        let header_end = lines::line_end(self.text, reported.start);
        let mut end = reported.end.max(header_end);
        while end > header_end {
            let start = lines::line_start(self.text, end);
            let line = &self.text[start..end];
            let is_whole = end == lines::line_end(self.text, end);
            let is_content = line.len() > indent || !line.trim().is_empty();
            if is_whole && (is_content || (chomping == Chomping::Keep && end < reported.end)) {
                return end;
            }
            end = start - lines::break_before(self.text, start).len();
        }
        let header = &self.text[reported.start..header_end];
        reported.start + header.find([' ', '\t']).unwrap_or(header.len())
    }

    fn begin(
        &mut self,
        kind: NodeKind,
        anchor_id: usize,
        mut start: usize,
    ) -> Result<(), SyntaxError> {
        if self.open.len() >= MAX_NESTING {
            return Err(too_deep(start));
        }
        self.out.has_collection_keys |= self.next_role() == Role::Key;
        // A list that is not indented is reported from after its first dash, and any comment there.
        if kind == NodeKind::BlockList && self.next_role() == Role::Value {
            start = self.next_indicator('-').unwrap_or(start);
        }
        let id = self.push(kind, start..start);
        self.open.push(Open {
            id,
            children: 0,
            anchor_id,
            expansion: Expansion { size: 1, depth: 1 },
        });
        Ok(())
    }

    fn end(&mut self, closer: Range<usize>) {
        let Some(open) = self.open.pop() else { return };
        let inside = self.out.nodes.len() as u32 - open.id - 1;
        let first_child = self
            .out
            .nodes
            .get(open.id as usize + 1)
            .map(|child| child.start);
        let node = &mut self.out.nodes[open.id as usize];
        let bracket = match node.kind {
            NodeKind::FlowMap if self.text[node.start as usize..].starts_with('{') => "}",
            NodeKind::FlowList => "]",
            _ => "",
        };
        if !bracket.is_empty() && self.text[closer.start..].starts_with(bracket) {
            self.last_end = closer.start + 1;
        }
        node.start = first_child.map_or(node.start, |child| child.min(node.start));
        node.end = node.start.max(self.last_end as u32);
        node.link = inside;
        if matches!(node.kind, NodeKind::BlockMap | NodeKind::FlowMap) {
            self.out.check_keys(self.text, open.id);
        }
        self.complete(open.anchor_id, open.expansion);
    }

    fn anchor(&mut self, anchor_id: usize, name: String, range: Range<usize>) {
        let id = self.out.nodes.len().saturating_sub(1) as u32;
        self.anchors.insert(anchor_id, self.out.anchors.len());
        self.out.anchors.push(Anchor {
            node: id,
            name,
            uses: Vec::new(),
        });
        let node = self.out.node(self.text, id);
        if node.kind() == NodeKind::Omitted {
            self.last_end = self.last_end.max(range.end);
            let raw = &mut self.out.nodes[id as usize];
            (raw.start, raw.end) = (self.last_end as u32, self.last_end as u32);
        } else if let Some(value) = node.scalar().filter(|_| self.next_role() == Role::Value) {
            // It is a key, whose span takes in its anchor.
            self.store(id, value.into());
            let start = &mut self.out.nodes[id as usize].start;
            *start = (*start).min(range.start as u32);
        }
    }

    fn alias(&mut self, anchor_id: usize, range: Range<usize>) -> Result<(), SyntaxError> {
        let at = range.start;
        let (Some(&expansion), Some(&anchor)) = (
            self.expansions.get(&anchor_id),
            self.anchors.get(&anchor_id),
        ) else {
            return Err(SyntaxError::new(
                at,
                "this alias is inside its own anchor",
                "write the value out",
            ));
        };
        if self.open.len() + expansion.depth > MAX_NESTING {
            return Err(too_deep(at));
        }
        self.out.from_aliases += expansion.size;
        let budget = Nodes::alias_budget(self.out.nodes.len());
        if self.out.from_aliases > budget {
            let message =
                format!("aliases expand past the limit, which is {budget} nodes for this file");
            return Err(SyntaxError::over_limit(at, message, "nest fewer aliases"));
        }
        let id = self.push(NodeKind::Alias, range);
        self.out.anchors[anchor].uses.push(id);
        self.out.nodes[id as usize].link = id - self.out.anchors[anchor].node;
        self.complete(0, expansion);
        Ok(())
    }
}

impl Nodes {
    pub(super) fn alias_budget(written_nodes: usize) -> usize {
        ALIAS_NODES + ALIAS_NODES_PER_NODE * written_nodes
    }
}
