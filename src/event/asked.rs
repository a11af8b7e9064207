//! Events that differ only in attributes which no filter asks about go the same way, so one walk serves them all.

use rustc_hash::FxHashSet;

use crate::knative::kinds::TRIGGER;
use crate::object::Object;
use crate::yaml::Node;

/// The words of some filters. An attribute that they ask about is among them, whatever the dialect.
#[derive(Default)]
pub(crate) struct Asked(FxHashSet<String>);

impl Asked {
    /// The holders take events from a Broker or a channel.
    pub(crate) fn by<'a>(holders: impl Iterator<Item = &'a Object<'a>>) -> Self {
        let mut asked = Self::default();
        holders.for_each(|it| asked.add(it));
        asked
    }

    fn add(&mut self, holder: &Object<'_>) {
        if holder.kind == TRIGGER {
            for key in ["filter", "filters"] {
                holder
                    .node
                    .get_in(&["spec", key])
                    .inspect(|&it| self.add_node(it));
            }
        } else if let Some(spec) = holder.node.get("spec") {
            // A program has words of its own for this one.
            self.add_text("type");
            self.add_node(spec);
        }
    }

    fn add_node(&mut self, node: Node<'_>) {
        self.add_text(node.as_str().unwrap_or_default());
        node.items().for_each(|item| self.add_node(item));
        for (key, value) in node.entries() {
            self.add_text(key);
            self.add_node(value);
        }
    }

    fn add_text(&mut self, text: &str) {
        for word in text.split(parts_words).filter(|it| !it.is_empty()) {
            if !self.0.contains(word) {
                self.0.insert(word.to_ascii_lowercase());
            }
        }
    }

    pub(super) fn may_have(&self, attribute: &str) -> bool {
        attribute.contains(parts_words) || self.0.contains(attribute)
    }
}

fn parts_words(character: char) -> bool {
    !character.is_ascii_alphanumeric()
}
