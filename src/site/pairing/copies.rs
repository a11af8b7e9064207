//! Finds the Destinations that are copies of a resolved one.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Pairing, twins};
use crate::record::{SinkRecord, Version, list_of};
use crate::url::has_token;

impl<'r> Pairing<'_, 'r> {
    /// A Destination that has gained a `uri` which another has too is a copy of that one.
    pub(super) fn follow_copies(&mut self, recorded: &[&'r SinkRecord], version: Version) {
        let mut by_uri: FxHashMap<&str, Vec<&SinkRecord>> = FxHashMap::default();
        let mut in_list: FxHashMap<String, usize> = FxHashMap::default();
        for sink in recorded
            .iter()
            .filter(|sink| !sink.is_field() && !sink.is_adopted())
        {
            by_uri.entry(&sink.uri).or_default().push(sink);
            *in_list.entry(list_of(&sink.path)).or_default() += 1;
        }
        let mut with_tokens = FxHashSet::default();
        for (at, place) in self.candidates.iter().enumerate() {
            let sources = place.uri.and_then(|uri| by_uri.get(uri));
            let Some(sources) = sources.filter(|_| place.is_declared && self.paired[at].is_none())
            else {
                continue;
            };
            // An old record does not list the author's own URLs, but shows if a list had none.
            let list = list_of(&place.path);
            let had_only_ours = list == list_of(&sources[0].path)
                && sources[0].list_length == in_list.get(&list).copied();
            if version != Version::Three && !had_only_ours {
                continue;
            }
            let marks = self.marks_at(at);
            let sources = twins::most_like(sources, place.node.get_str("audience"), &marks);
            if has_token(&sources[0].uri) {
                with_tokens.insert(sources[0].uri.as_str());
            } else {
                self.refuse_a_guess(&sources, &[at]);
            }
            let copy = SinkRecord {
                path: place.path.clone(),
                slot: None,
                ..sources[0].clone()
            };
            self.paired[at] = Some(Cow::Owned(copy));
        }
        self.refuse_copied_tokens(&with_tokens);
    }
}
