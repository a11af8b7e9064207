//! The parsed form of a text: nodes in document order, each with its byte span.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::error::SyntaxError;
use super::{lines, scalar};

/// Up to this many items, stepping through a list is quick enough to find one.
const SHORT_LIST: usize = 32;
/// Likewise for the entries of a map.
const SHORT_MAP: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum NodeKind {
    Plain,
    /// A null that is not written at all. Its span is empty.
    Omitted,
    SingleQuoted,
    DoubleQuoted,
    /// `|` or `>`. Its span runs from the header to the end of the last line.
    BlockScalar,
    BlockMap,
    FlowMap,
    BlockList,
    FlowList,
    Alias,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct RawNode {
    pub(super) start: u32,
    pub(super) end: u32,
    /// For a collection, how many nodes it holds at all depths. For an alias, how far back its
    /// anchor is. For a decoded scalar, its index in `Nodes::decoded`. For any other scalar, its
    /// [`outline`].
    pub(super) link: u32,
    pub(super) kind: NodeKind,
    /// The scalar's value is not simply its text.
    pub(super) decoded: bool,
    /// A tag makes this plain scalar a string.
    pub(super) tagged_string: bool,
}

/// The length and the outer bytes of a text, which tell most keys apart.
#[inline]
pub(super) fn outline(text: &str) -> u32 {
    match text.as_bytes() {
        [first, .., last] => (text.len() as u32) << 16 | u32::from(*first) << 8 | u32::from(*last),
        _ => 0,
    }
}

#[derive(Debug, Clone)]
pub(super) struct Anchor {
    pub(super) node: u32,
    pub(super) name: String,
    /// The aliases to it, in order.
    pub(super) uses: Vec<u32>,
}

/// All that parsing yields. It does not hold the text, so pieces can be parsed apart and joined.
#[derive(Debug, Default)]
pub(super) struct Nodes {
    pub(super) nodes: Vec<RawNode>,
    pub(super) decoded: Vec<Box<str>>,
    pub(super) documents: Vec<u32>,
    pub(super) anchors: Vec<Anchor>,
    pub(super) comments: Vec<Range<usize>>,
    pub(super) ambiguities: Vec<SyntaxError>,
    pub(super) has_collection_keys: bool,
    /// How many nodes expanding every alias would add.
    pub(super) from_aliases: usize,
    /// The ids of the children of each list or map that has many. It is filled when one is first needed.
    many_children: OnceLock<FxHashMap<u32, Vec<u32>>>,
    /// The text's line break, if it has only one kind. It too is found when first needed.
    pub(super) only_break: OnceLock<Option<&'static str>>,
    /// The ids of the keys of each long map, sorted by name. It is filled when one is first needed.
    long_maps: OnceLock<FxHashMap<u32, Vec<u32>>>,
}

#[derive(Debug)]
pub(crate) struct Tree {
    pub(super) text: String,
    pub(super) parsed: Arc<Nodes>,
}

impl Tree {
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn into_text(self) -> String {
        self.text
    }

    pub(crate) fn node_count(&self) -> usize {
        self.parsed.nodes.len() + self.parsed.comments.len()
    }

    pub(crate) fn documents(&self) -> impl Iterator<Item = Node<'_>> {
        self.parsed.documents.iter().map(|&id| self.node(id))
    }

    #[inline]
    pub(crate) fn node(&self, id: u32) -> Node<'_> {
        self.parsed.node(&self.text, id)
    }

    /// The spans of the comments, each from its `#`, in order.
    pub(crate) fn comments(&self) -> &[Range<usize>] {
        &self.parsed.comments
    }

    pub(crate) fn starts_line(&self, offset: usize) -> bool {
        lines::starts_line(&self.text, offset)
    }

    /// Duplicate keys and broken merges. They matter only in documents that we use.
    pub(crate) fn ambiguities(&self) -> &[SyntaxError] {
        &self.parsed.ambiguities
    }

    /// True if a map or list is used as a key, which is how an unquoted `{{ x }}` parses.
    pub(crate) fn has_collection_keys(&self) -> bool {
        self.parsed.has_collection_keys
    }
}

impl Nodes {
    #[inline]
    pub(super) fn node<'t>(&'t self, text: &'t str, id: u32) -> Node<'t> {
        Node {
            text,
            parsed: self,
            id,
        }
    }
}

/// A node of a [`Tree`]. Reading follows aliases and merge keys.
#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    pub(super) text: &'t str,
    pub(super) parsed: &'t Nodes,
    pub(super) id: u32,
}

/// One `key: value` as it is written.
#[derive(Clone, Copy)]
pub(super) struct MapEntry<'t> {
    pub(super) map: Node<'t>,
    pub(super) key: Node<'t>,
    pub(super) value: Node<'t>,
}

impl<'t> MapEntry<'t> {
    pub(super) fn name(self) -> &'t str {
        self.key
            .resolved()
            .scalar()
            .unwrap_or_else(|| self.key.source())
    }

    /// Most look-ups end here, so a plain key's text is read only if its outline fits.
    #[inline(always)]
    fn is_named(self, name: &str) -> bool {
        let key = self.key.raw();
        if key.kind == NodeKind::Plain && !key.decoded {
            return key.link == outline(name)
                && self.key.text.as_bytes()[self.key.span()] == *name.as_bytes();
        }
        self.name() == name
    }

    #[inline(always)]
    pub(super) fn is_merge(self) -> bool {
        self.key.kind() == NodeKind::Plain && self.is_named("<<")
    }

    /// The maps that a merge key brings in, strongest first.
    pub(super) fn merged_maps(self) -> Vec<Node<'t>> {
        let value = self.value.resolved();
        if value.is_list() {
            value.items().collect()
        } else {
            vec![value]
        }
    }
}

impl<'t> Node<'t> {
    #[inline]
    fn raw(self) -> RawNode {
        self.parsed.nodes[self.id as usize]
    }

    #[inline]
    pub(super) fn with_id(self, id: u32) -> Self {
        Self { id, ..self }
    }

    #[inline]
    pub(crate) fn id(self) -> u32 {
        self.id
    }

    /// The root of the document that this node is in.
    pub(super) fn document(self) -> Self {
        let roots = &self.parsed.documents;
        let started = roots.partition_point(|&root| root <= self.id);
        self.with_id(roots[started - 1])
    }

    #[inline]
    pub(super) fn kind(self) -> NodeKind {
        self.raw().kind
    }

    #[inline]
    pub(crate) fn span(self) -> Range<usize> {
        self.raw().start as usize..self.raw().end as usize
    }

    /// The node as it is written.
    pub(crate) fn source(self) -> &'t str {
        &self.text[self.span()]
    }

    #[inline]
    pub(super) fn is_alias(self) -> bool {
        self.kind() == NodeKind::Alias
    }

    #[inline]
    pub(super) fn resolved(self) -> Self {
        if self.is_alias() {
            self.with_id(self.id - self.raw().link)
        } else {
            self
        }
    }

    #[inline]
    pub(crate) fn is_map(self) -> bool {
        matches!(self.kind(), NodeKind::BlockMap | NodeKind::FlowMap)
    }

    #[inline]
    pub(crate) fn is_list(self) -> bool {
        matches!(self.kind(), NodeKind::BlockList | NodeKind::FlowList)
    }

    pub(crate) fn is_flow(self) -> bool {
        matches!(self.kind(), NodeKind::FlowMap | NodeKind::FlowList)
    }

    #[inline]
    pub(crate) fn is_plain(self) -> bool {
        self.kind() == NodeKind::Plain && !self.raw().tagged_string
    }

    /// True if it ends in a block scalar that a line break after it would change.
    pub(super) fn ends_open(self) -> bool {
        let last = self.with_id(self.ids().end - 1);
        last.kind() == NodeKind::BlockScalar && last.span().end == self.text.len()
    }

    /// True for a `|` block, unless it ends the text without the line break that it would keep.
    pub(crate) fn is_literal_block(self) -> bool {
        self.kind() == NodeKind::BlockScalar && self.source().starts_with('|') && !self.ends_open()
    }

    pub(crate) fn is_null(self) -> bool {
        self.kind() == NodeKind::Omitted
            || (self.is_plain() && self.scalar().is_some_and(scalar::is_null))
    }

    /// The ids of this node and of all that is written inside it.
    #[inline]
    pub(super) fn ids(self) -> Range<u32> {
        let inside = if self.is_map() || self.is_list() {
            self.raw().link
        } else {
            0
        };
        self.id..self.id + 1 + inside
    }

    #[inline]
    pub(super) fn scalar(self) -> Option<&'t str> {
        let (raw, span) = (self.raw(), self.span());
        match raw.kind {
            _ if raw.decoded => Some(&self.parsed.decoded[raw.link as usize]),
            NodeKind::Plain | NodeKind::Omitted => Some(&self.text[span]),
            NodeKind::SingleQuoted | NodeKind::DoubleQuoted => {
                Some(&self.text[span.start + 1..span.end - 1])
            }
            _ => None,
        }
    }

    /// The text of a scalar other than null, whatever type it would have.
    pub(crate) fn as_str(self) -> Option<&'t str> {
        let may_be_null = self.is_plain() || self.kind() == NodeKind::Omitted;
        self.scalar()
            .filter(|text| !(may_be_null && scalar::is_null(text)))
    }

    /// Items, or keys and values in turn. Aliases are not followed.
    pub(super) fn written_children(self) -> impl Iterator<Item = Self> + Clone {
        let end = self.ids().end;
        let child = move |id| (id < end).then(|| self.with_id(id));
        std::iter::successors(child(self.id + 1), move |node| child(node.ids().end))
    }

    /// The ids of the written children, if there are many.
    fn many_children(self) -> Option<&'t [u32]> {
        let has_many = |node: &Self| node.written_children().nth(SHORT_LIST).is_some();
        if !has_many(&self) {
            return None;
        }
        let children = self.parsed.many_children.get_or_init(|| {
            let all = (0..self.parsed.nodes.len() as u32).map(|id| self.with_id(id));
            all.filter(has_many)
                .map(|node| (node.id, node.written_children().map(Self::id).collect()))
                .collect()
        });
        children.get(&self.id).map(Vec::as_slice)
    }

    /// An item of a list. An alias is not followed.
    pub(super) fn written_item(self, index: usize) -> Option<Self> {
        if !self.is_list() {
            return None;
        }
        if index > SHORT_LIST {
            return Some(self.with_id(*self.many_children()?.get(index)?));
        }
        self.written_children().nth(index)
    }

    pub(crate) fn item_count(self) -> usize {
        match self.many_children() {
            Some(ids) if self.is_list() => ids.len(),
            _ => self.items().count(),
        }
    }

    /// The index of the item of this list in which `inner` is written.
    pub(super) fn index_holding(self, inner: Self) -> Option<usize> {
        let started = match self.many_children() {
            Some(ids) => ids.partition_point(|&id| id <= inner.id),
            None => self
                .written_children()
                .filter(|item| item.id <= inner.id)
                .count(),
        };
        started.checked_sub(1)
    }

    /// The entry of this map in whose value `inner` is written.
    pub(super) fn entry_holding(self, inner: Self) -> Option<MapEntry<'t>> {
        let holds = |entry: &MapEntry<'t>| entry.value.ids().contains(&inner.id);
        match self.many_children() {
            Some(ids) => {
                // Keys and values take turns.
                let child = ids.partition_point(|&id| id <= inner.id).checked_sub(1)?;
                Some(self.entry_at(ids[child - child % 2])).filter(holds)
            }
            None => self.own_entries().find(holds),
        }
    }

    pub(crate) fn items(self) -> impl Iterator<Item = Self> + Clone {
        self.written_children()
            .take_while(move |_| self.is_list())
            .map(Self::resolved)
    }

    pub(super) fn own_entries(self) -> impl Iterator<Item = MapEntry<'t>> {
        let mut key_id = self.id + 1;
        let end = if self.is_map() {
            self.ids().end
        } else {
            key_id
        };
        std::iter::from_fn(move || {
            if key_id >= end {
                return None;
            }
            let entry = self.entry_at(key_id);
            key_id = entry.value.ids().end;
            Some(entry)
        })
    }

    /// True for most maps: a few plain keys, none of them `<<`, whose outlines all differ.
    pub(super) fn has_plainly_distinct_keys(self) -> bool {
        let mut seen = [outline("<<"); SHORT_MAP];
        for (count, entry) in (1..).zip(self.own_entries()) {
            let key = entry.key.raw();
            let is_plain = key.kind == NodeKind::Plain && !key.decoded;
            if count == SHORT_MAP || !is_plain || seen[..count].contains(&key.link) {
                return false;
            }
            seen[count] = key.link;
        }
        true
    }

    pub(super) fn own_entry(self, key: &str) -> Option<MapEntry<'t>> {
        self.own_entries().find(|entry| entry.is_named(key))
    }

    #[inline]
    fn entry_at(self, key_id: u32) -> MapEntry<'t> {
        let key = self.with_id(key_id);
        let value = self.with_id(key.ids().end);
        MapEntry {
            map: self,
            key,
            value,
        }
    }

    /// The ids of this map's own keys, sorted by name, if it has many.
    fn long_map(self) -> Option<&'t [u32]> {
        let is_long = |map: &Self| {
            map.ids().len() > 2 * SHORT_MAP && map.own_entries().nth(SHORT_MAP).is_some()
        };
        if !is_long(&self) {
            return None;
        }
        let sorted_keys = |map: Self| {
            let mut ids: Vec<u32> = map.own_entries().map(|entry| entry.key.id).collect();
            ids.sort_by_key(|&id| map.entry_at(id).name());
            (map.id, ids)
        };
        let maps = self.parsed.long_maps.get_or_init(|| {
            let all = (0..self.parsed.nodes.len() as u32).map(|id| self.with_id(id));
            all.filter(is_long).map(sorted_keys).collect()
        });
        maps.get(&self.id).map(Vec::as_slice)
    }

    /// The own entries of a long map that have this name, in the order in which they are written.
    fn entries_named(self, sorted: &'t [u32], name: &str) -> impl Iterator<Item = MapEntry<'t>> {
        let first = sorted.partition_point(|&id| self.entry_at(id).name() < name);
        let entries = sorted[first..].iter().map(move |&id| self.entry_at(id));
        entries.take_while(move |entry| entry.name() == name)
    }

    /// The `<<` entries of this map.
    fn merges(self) -> Vec<MapEntry<'t>> {
        let is_merge = |entry: &MapEntry<'_>| entry.is_merge();
        match self.long_map() {
            Some(sorted) => self.entries_named(sorted, "<<").filter(is_merge).collect(),
            None => self.own_entries().filter(is_merge).collect(),
        }
    }

    /// The entry that gives `key` its value, in this map or in one merged into it.
    pub(super) fn entry(self, key: &str) -> Option<MapEntry<'t>> {
        let mut merge = None;
        for (number, entry) in self.own_entries().enumerate() {
            if number == SHORT_MAP
                && let Some(sorted) = self.long_map()
            {
                let own = self.entries_named(sorted, key).find(|it| !it.is_merge());
                if own.is_some() {
                    return own;
                }
                merge = self.merges().pop();
                break;
            }
            if entry.is_merge() {
                merge = Some(entry);
            } else if entry.is_named(key) {
                return Some(entry);
            }
        }
        merge?
            .merged_maps()
            .into_iter()
            .find_map(|map| map.entry(key))
    }

    #[inline]
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        self.entry(key).map(|entry| entry.value.resolved())
    }

    pub(crate) fn get_str(self, key: &str) -> Option<&'t str> {
        self.get(key)?.as_str()
    }

    pub(crate) fn get_in(self, keys: &[&str]) -> Option<Self> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    /// The items of the list at `keys`. There are none if it is not a list.
    pub(crate) fn items_in(self, keys: &[&str]) -> impl Iterator<Item = Self> + use<'t> {
        self.get_in(keys).into_iter().flat_map(Self::items)
    }

    /// The keys and values of a map, merged ones included.
    pub(crate) fn entries(self) -> Vec<(&'t str, Self)> {
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        for entry in self.own_entries() {
            if entry.is_merge() {
                merged.extend(entry.merged_maps().into_iter().flat_map(Self::entries));
            } else {
                entries.push((entry.name(), entry.value.resolved()));
            }
        }
        if !merged.is_empty() {
            let mut seen: FxHashSet<&str> = entries.iter().map(|(key, _)| *key).collect();
            entries.extend(merged.into_iter().filter(|(key, _)| seen.insert(key)));
        }
        entries
    }

    /// True for a plain `no`, `on` or `y`, which YAML 1.1 reads as a boolean and 1.2 as text.
    pub(crate) fn is_boolean_only_in_1_1(self) -> bool {
        self.is_plain() && self.scalar().is_some_and(scalar::is_boolean_only_in_1_1)
    }

    /// True if a `<<` that also supplies `key` is written after it. The YAML standard lets the
    /// key win, and some readers let the merge win.
    pub(crate) fn is_overridden_by_later_merge(self, key: &str) -> bool {
        let Some(entry) = self.entry(key) else {
            return false;
        };
        let later = entry.map.merges().into_iter();
        later
            .filter(|other| other.key.id > entry.key.id)
            .flat_map(MapEntry::merged_maps)
            .any(|merged| merged.entry(key).is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_readers_disagree_on_are_known() {
        let text = "a: no\nb: 'no'\nc: nO\nd: false\n<<: {a: 1, e: 2}\ne: 3\n";
        let tree = Tree::parse_unambiguous(text).unwrap();
        let root = tree.documents().next().unwrap();
        for key in ["a", "b", "c", "d", "e"] {
            assert_eq!(root.get(key).unwrap().is_boolean_only_in_1_1(), key == "a");
            assert_eq!(root.is_overridden_by_later_merge(key), key == "a");
        }
    }

    #[test]
    fn keys_of_a_long_map_are_found_with_the_merged_ones() {
        let entries: String = (0..100).map(|n| format!("k{n}: [{n}]\n")).collect();
        let tree = Tree::parse_unambiguous(&format!("{entries}<<: {{k70: x, merged: m}}")).unwrap();
        let map = tree.documents().next().unwrap();
        for n in 0..100 {
            let key = format!("k{n}");
            assert_eq!(map.get(&key).unwrap().source(), format!("[{n}]"));
            assert_eq!(map.is_overridden_by_later_merge(&key), n == 70);
        }
        assert_eq!(map.get_str("merged"), Some("m"));
        assert!(map.get("k100").is_none() && map.get("<<").is_none());
    }

    #[test]
    fn items_of_a_long_list_are_found_both_ways() {
        let text: String = (0..100).map(|n| format!("- {{n: {n}}}\n")).collect();
        let tree = Tree::parse_unambiguous(&text).unwrap();
        let list = tree.documents().next().unwrap();
        for index in 0..100 {
            let number = list.written_item(index).unwrap().get("n").unwrap();
            assert_eq!(number.source(), index.to_string());
            assert_eq!(list.index_holding(number), Some(index));
        }
        assert!(list.written_item(100).is_none());
    }
}
