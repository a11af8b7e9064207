//! A Destination that is commented out keeps its entry, so that it has its ref when it comes back.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::items;
use crate::object::Object;
use crate::path::{FieldPath, Segment};
use crate::record::{SinkRecord, is_one_ref, list_of};

pub(crate) struct CommentedOut<'a> {
    object: &'a Object<'a>,
    /// For each word that follows `uri` in a comment, where those comments start.
    words: OnceCell<FxHashMap<&'a str, Vec<usize>>>,
}

impl<'a> CommentedOut<'a> {
    pub(crate) fn new(object: &'a Object<'a>) -> Self {
        Self {
            object,
            words: OnceCell::new(),
        }
    }

    fn read(&self) -> FxHashMap<&'a str, Vec<usize>> {
        let mut words: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for comment in self.object.node.comments_to_next_node() {
            let text = &self.object.source.tree.text()[comment.clone()];
            let (_, text) = text.split_once("uri").unwrap_or_default();
            for word in text.split([' ', '\t', '"', '\'']) {
                let bare = word.trim_end_matches([',', '}', ']']);
                for word in [word].into_iter().chain((bare != word).then_some(bare)) {
                    words.entry(word).or_default().push(comment.start);
                }
            }
        }
        words.remove("");
        words
    }

    fn comments_with(&self, sink: &SinkRecord) -> &[usize] {
        let words = self.words.get_or_init(|| self.read());
        match words.get(sink.uri.as_str()) {
            Some(comments) if sink.authored().is_some() => comments,
            _ => &[],
        }
    }

    pub(super) fn has(&self, sink: &SinkRecord) -> bool {
        !self.comments_with(sink).is_empty()
    }

    /// True if it was commented out at the last run, and a comment with its `uri` is still in that place.
    pub(super) fn has_still(&self, sink: &SinkRecord) -> bool {
        sink.is_commented_out
            && self
                .comments_with(sink)
                .iter()
                .any(|&at| self.path_at(sink, at) == sink.path)
    }

    fn path_at(&self, sink: &SinkRecord, comment: usize) -> FieldPath {
        let mut path = sink.path.clone();
        if let Some((depth, _)) = sink.in_list() {
            let list = items::list(self.object, &sink.path);
            path.0[depth] = Segment::Index(list.map_or(0, |list| list.items_before(comment)));
        }
        path
    }

    /// What becomes of those of `sinks` that are in comments, in the order of the comments.
    pub(crate) fn entries(&self, sinks: &[&SinkRecord]) -> Vec<SinkRecord> {
        let mut alike: BTreeMap<_, Vec<&SinkRecord>> = BTreeMap::new();
        for sink in sinks.iter().filter(|sink| self.has(sink)) {
            let list = list_of(&sink.path);
            alike.entry((list, &sink.uri)).or_default().push(sink);
        }
        let mut kept = Vec::new();
        for mut sinks in alike.into_values() {
            let comments = self.comments_with(sinks[0]);
            sinks.sort_by_key(|sink| sink.place());
            // Of different refs, it cannot be told yet which were deleted.
            if is_one_ref(&sinks) {
                sinks.truncate(comments.len());
            }
            for (number, sink) in sinks.into_iter().enumerate() {
                let comment = comments[number.min(comments.len() - 1)];
                let entry = SinkRecord {
                    path: self.path_at(sink, comment),
                    slot: sink.in_list().map(|_| sink.slot_name()),
                    is_commented_out: true,
                    list_length: None,
                    ..sink.clone()
                };
                kept.push((comment, entry));
            }
        }
        kept.sort_by_key(|(comment, _)| *comment);
        kept.into_iter().map(|(_, entry)| entry).collect()
    }
}
