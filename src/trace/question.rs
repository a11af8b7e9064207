//! What `trace` is asked, and the event that it is asked about.

use std::str::FromStr;

use crate::event::attributes::{Attribute, Event};
use crate::explain::{NameError, ObjectName};
use crate::graph::{Graph, NodeId};

/// An event, with where it enters, where it is wanted, or both.
#[derive(Debug, Clone, Default)]
pub struct Question {
    /// Where the event enters.
    pub from: Option<ObjectName>,
    /// Where it is wanted. With no `from`, the answer is all that can reach this.
    pub to: Option<Goal>,
    /// Each name with its value.
    pub attributes: Vec<(String, String)>,
    /// Other attributes are absent, where they would be unknown.
    pub has_no_others: bool,
}

/// Where an event is wanted.
#[derive(Debug, Clone)]
pub enum Goal {
    /// An object.
    Object(ObjectName),
    /// A URL that some link has.
    Url(String),
}

impl FromStr for Goal {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        match text.contains("://") {
            true => Ok(Self::Url(text.to_owned())),
            false => text.parse().map(Self::Object),
        }
    }
}

impl Question {
    /// The names of the objects that it asks about, and that the graph lacks.
    pub(crate) fn names_not_in(&self, graph: &Graph<'_>) -> Vec<&str> {
        let goal = match &self.to {
            Some(Goal::Object(name)) => Some(name),
            _ => None,
        };
        let is_lacking = |name: &&ObjectName| !graph.all().any(|it| name.fits(graph.key(it)));
        let lacking = self.from.iter().chain(goal).filter(is_lacking);
        lacking.map(|it| it.name.as_str()).collect()
    }

    /// The event as it leaves `sender`, which may be known to give it attributes.
    pub(super) fn event(&self, graph: &Graph<'_>, sender: Option<NodeId>) -> Event {
        let mut event = match self.has_no_others {
            true => Event::where_others_are(Attribute::Absent),
            false => Event::any(),
        };
        sender.inspect(|&it| graph.fill_in(&mut event, it));
        for (name, value) in &self.attributes {
            event.set(name, Attribute::Is(value.clone()));
        }
        event
    }

    /// False if the object is known to send no event with the attributes that are asked about.
    pub(super) fn suits(&self, graph: &Graph<'_>, sender: NodeId) -> bool {
        if self.attributes.is_empty() {
            return true;
        }
        let mut sent = Event::any();
        graph.fill_in(&mut sent, sender);
        let suits = |(name, value): &(String, String)| match sent.get(&name.to_ascii_lowercase()) {
            Attribute::Is(only) => only == value,
            Attribute::OneOf(values) => values.contains(value),
            other => *other != Attribute::Absent,
        };
        self.attributes.iter().all(suits)
    }
}
