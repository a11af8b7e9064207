//! Follows each `uri` that we wrote to the place that has it now.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{Pairing, twins};
use crate::path::FieldPath;
use crate::record::{Marks, Original, SinkRecord, is_one_ref, list_of};
use crate::site::items::list_length;

/// How much a place must share with an entry, besides the `uri`.
#[derive(Clone, Copy, PartialEq)]
enum Round {
    /// Steps behind one gateway differ only in their audience, and variables in their name.
    ListAndLabel,
    /// It has gone to another key, or the variable's container has been renamed.
    Label,
    List,
    Anywhere,
}

impl Round {
    /// What an entry and a place have in common if they are rivals, or a pair, in this round.
    fn key<'k>(
        self,
        path: &FieldPath,
        uri: &'k str,
        label: Option<&'k str>,
    ) -> Option<(String, &'k str, &'k str)> {
        let last_part = |label: &'k str| label.split_once('/').map_or(label, |it| it.1);
        Some(match self {
            Self::ListAndLabel => label.map(|label| (list_of(path), uri, label))?,
            Self::Label => (String::new(), uri, last_part(label?)),
            Self::List => (list_of(path), uri, ""),
            Self::Anywhere => (String::new(), uri, ""),
        })
    }
}

impl<'r> Pairing<'_, 'r> {
    pub(super) fn follow_uris(&mut self) {
        self.play(Round::ListAndLabel);
        self.play(Round::Label);
        self.play(Round::List);
        self.play(Round::Anywhere);
    }

    fn play(&mut self, round: Round) {
        let open = std::mem::take(&mut self.unpaired);
        let open_uris: FxHashSet<&str> = open.iter().map(|sink| sink.uri.as_str()).collect();
        let mut groups: BTreeMap<_, (Vec<&SinkRecord>, Vec<usize>)> = BTreeMap::new();
        for &sink in &open {
            let may_follow = round != Round::Anywhere
                || (sink.variable.is_none()
                    && sink.original != Original::Literal
                    && self.has_left(sink, &open_uris));
            let label = sink.variable.as_deref().or(sink.audience.as_deref());
            match round.key(&sink.path, &sink.uri, label) {
                Some(key) if may_follow => groups.entry(key).or_default().0.push(sink),
                _ => self.unpaired.push(sink),
            }
        }
        for (at, place) in self.candidates.iter().enumerate() {
            let label = place.variable.as_deref().or(place.node.get_str("audience"));
            // Another variable may hold the same URL by chance.
            let is_stranger =
                round == Round::List && place.variable.is_some() && !place.is_declared;
            if self.paired[at].is_none()
                && !is_stranger
                && let Some(key) = place.uri.and_then(|uri| round.key(&place.path, uri, label))
                && let Some((_, places)) = groups.get_mut(&key)
            {
                places.push(at);
            }
        }
        for (sinks, places) in groups.into_values() {
            self.pair(sinks, places, round);
        }
    }

    /// False if the entry's own place may have been edited, so that its `uri` elsewhere is a coincidence.
    fn has_left(&self, sink: &SinkRecord, open_uris: &FxHashSet<&str>) -> bool {
        let Some(at) = self.own_place(sink) else {
            return true;
        };
        self.paired[at].is_some()
            || self.candidates[at]
                .uri
                .is_some_and(|uri| open_uris.contains(uri))
            || self.has_shrunk(sink)
    }

    /// These entries and places have one `uri`. The places are in order.
    fn pair(&mut self, mut sinks: Vec<&'r SinkRecord>, mut places: Vec<usize>, round: Round) {
        let mut marks = Vec::new();
        if sinks.iter().any(|sink| sink.marks.content.is_some()) {
            marks.extend(places.iter().map(|&at| self.marks_at(at)));
        }
        self.set_aside_commented_out(&mut sinks, &marks);
        let mut keeps_order = round != Round::Anywhere && sinks.len() == places.len();
        if !marks.is_empty() {
            match twins::pair(&sinks, &marks) {
                Some(pairs) => {
                    let mut open: Vec<_> = sinks.into_iter().map(Some).collect();
                    for (sink, place) in pairs {
                        self.paired[places[place]] = open[sink].take().map(Cow::Borrowed);
                    }
                    sinks = open.into_iter().flatten().collect();
                    places.retain(|&at| self.paired[at].is_none());
                }
                None => {
                    self.refuse_a_guess(&sinks, &places);
                    keeps_order = true;
                }
            }
        }
        if !keeps_order && !places.is_empty() && !sinks.is_empty() {
            let is_one_ref = is_one_ref(&sinks) && !sinks[0].is_field();
            if round != Round::Anywhere
                && (is_one_ref || sinks.iter().all(|sink| self.is_list_intact(sink)))
            {
                sinks.retain(|sink| {
                    let is_open =
                        |at: &usize| places.binary_search(at).is_ok() && self.paired[*at].is_none();
                    let own = self.own_place(sink).filter(is_open);
                    own.inspect(|&at| self.give(at, sink)).is_none()
                });
                places.retain(|&at| self.paired[at].is_none());
            }
            places.sort_by_key(|&at| !self.candidates[at].is_declared);
            self.refuse_a_guess(&sinks, &places);
        }
        let mut sinks = sinks.into_iter();
        for (at, sink) in places.into_iter().zip(&mut sinks) {
            self.give(at, sink);
        }
        self.unpaired.extend(sinks);
    }

    /// One whose comment is where it was has not come back, unless an item looks like it and like no other.
    fn set_aside_commented_out(&mut self, sinks: &mut Vec<&'r SinkRecord>, marks: &[Marks]) {
        let present = sinks.iter().filter(|sink| !sink.is_commented_out);
        let known: FxHashSet<_> = present.map(|sink| &sink.marks.content).collect();
        let new: FxHashSet<_> = marks
            .iter()
            .map(|it| &it.content)
            .filter(|it| !known.contains(it))
            .collect();
        let stays = |sink: &mut &SinkRecord| {
            self.commented_out.has_still(sink) && !new.contains(&sink.marks.content)
        };
        self.unpaired.extend(sinks.extract_if(.., stays));
    }

    /// True unless items have been added to the entry's list, or taken from it.
    fn is_list_intact(&self, sink: &SinkRecord) -> bool {
        match sink.list_length {
            Some(then) => list_length(self.object, &sink.path) == Some(then),
            None => self.own_place(sink).is_some(),
        }
    }
}
