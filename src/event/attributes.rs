//! An event's attributes, as far as they are known. Each is text, as it is in an HTTP header.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::asked::Asked;

/// The attributes that CloudEvents defines. Any other is an extension.
#[rustfmt::skip]
pub(crate) const STANDARD: [&str; 8] =
    ["id", "source", "specversion", "type", "datacontenttype", "dataschema", "subject", "time"];
/// Every event has these, so to ask for any value of one is to ask nothing.
pub(crate) const ALWAYS_SET: [&str; 4] = ["id", "source", "specversion", "type"];
/// A Broker parses these and prints them again, which escapes what a URI may not have.
const URIS: [&str; 2] = ["source", "dataschema"];
/// A Broker may add this before it filters.
const ARRIVAL_TIME: &str = "knativearrivaltime";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Attribute {
    Is(String),
    OneOf(Vec<String>),
    /// It is there, with any value.
    Present,
    Absent,
    /// It may have any value, or be absent.
    Unknown,
    /// Only while one filter is judged: it is not empty and is no value that the filter names, and
    /// these are the longest of the filter's prefixes and suffixes that it has.
    Other {
        prefix: String,
        suffix: String,
    },
}

impl Attribute {
    pub(super) fn is_known(&self) -> bool {
        matches!(self, Self::Is(_) | Self::Absent)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Event {
    /// Those that are set, by name. A run may hold an event for each source, so the others take no room.
    named: Vec<(Cow<'static, str>, Attribute)>,
    others: Attribute,
}

impl Event {
    /// An event of which nothing is known.
    pub(crate) fn any() -> Self {
        Self::where_others_are(Attribute::Unknown)
    }

    /// `others` holds for each attribute that is not set, other than those that every event has.
    pub(crate) fn where_others_are(others: Attribute) -> Self {
        let named = Vec::new();
        Self { named, others }
    }

    /// Says what the sender gives an attribute. Names have no letter case.
    pub(crate) fn set(&mut self, name: &str, mut attribute: Attribute) {
        let name = match STANDARD.into_iter().find(|it| *it == name) {
            Some(standard) => Cow::Borrowed(standard),
            None => Cow::Owned(name.to_ascii_lowercase()),
        };
        let is_escaped = |c: char| !c.is_ascii_graphic() || "\"<>\\^`{|}".contains(c);
        if let Attribute::Is(text) = &attribute
            && URIS.contains(&&*name)
            && text.contains(is_escaped)
        {
            attribute = Attribute::Present;
        }
        self.put(name, attribute);
    }

    /// Says what a filter finds under exactly this name.
    pub(super) fn assume(&mut self, name: &str, attribute: Attribute) {
        self.put(name.to_owned().into(), attribute);
    }

    fn put(&mut self, name: Cow<'static, str>, attribute: Attribute) {
        match self.place_of(&name) {
            Ok(place) => self.named[place].1 = attribute,
            Err(place) => self.named.insert(place, (name, attribute)),
        }
    }

    fn place_of(&self, name: &str) -> Result<usize, usize> {
        self.named.binary_search_by(|(it, _)| (**it).cmp(name))
    }

    /// The event, as far as these filters can tell it from others.
    pub(crate) fn cut_down_to(mut self, asked: &Asked) -> Self {
        self.named.retain(|(name, _)| asked.may_have(name));
        self
    }

    /// The names and values that are known, other than the one that all events share.
    pub(crate) fn known_values(&self) -> impl Iterator<Item = (&str, &str)> {
        self.named
            .iter()
            .filter_map(|(name, attribute)| match attribute {
                Attribute::Is(value) if name != "specversion" => Some((&**name, value.as_str())),
                _ => None,
            })
    }

    pub(crate) fn get(&self, name: &str) -> &Attribute {
        static VERSION: LazyLock<Attribute> = LazyLock::new(|| Attribute::Is("1.0".to_owned()));
        match (self.place_of(name), name) {
            (Ok(place), _) => &self.named[place].1,
            (_, "specversion") => &VERSION,
            (_, ARRIVAL_TIME) => &Attribute::Unknown,
            _ if ALWAYS_SET.contains(&name) => &Attribute::Present,
            _ => &self.others,
        }
    }
}
