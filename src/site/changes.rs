//! The edits that write a URL into a Destination, and those that undo that.

use std::ops::Range;

use serde_json::Value as Json;

use super::destination::Destination;
use crate::knative::reference;
use crate::object::{Identity, is_text};
use crate::path::FieldPath;
use crate::record::Original;
use crate::yaml::{Change, Edit, Excerpt, Remark, Spelling};

/// Edits to one object.
#[derive(Default)]
pub(crate) struct Changes {
    pub(crate) edits: Vec<Edit>,
    /// How the author wrote the values that the edits put back.
    pub(crate) spellings: Vec<(FieldPath, Spelling)>,
    pub(crate) remarks: Vec<Remark>,
    /// The comments that must stay even if the entry around them goes, in order.
    pub(crate) kept_comments: Vec<Range<usize>>,
}

impl Changes {
    /// Puts `uri` in the place of the ref.
    pub(crate) fn write_uri(&mut self, destination: &Destination<'_>, uri: &str) {
        if !destination.is_field() && destination.node.get("uri").is_none() {
            return self.replace(destination.path.key("ref"), "uri", uri.into(), None);
        }
        self.remove(destination, "ref");
        if destination.written_uri() != Some(uri) {
            self.edits.push(Edit::set(destination.field_of("uri"), uri));
        }
    }

    /// Puts the entry `key` in the place of the one at `path`.
    fn replace(&mut self, path: FieldPath, key: &'static str, value: Json, saved: Option<Excerpt>) {
        let change = Change::Replace { key, value, saved };
        self.edits.push(Edit { path, change });
    }

    /// Writes these, and removes what we wrote before and no longer have. The author's own stay.
    pub(crate) fn write_details(
        &mut self,
        destination: &Destination<'_>,
        audience: Option<&str>,
        ca_certs: Option<&str>,
    ) {
        for (key, ours, authored) in [
            ("audience", audience, destination.audience),
            ("CACerts", ca_certs, destination.ca_certs),
        ] {
            let written = destination
                .node
                .get_str(key)
                .filter(|text| !text.is_empty());
            if authored.is_some() || ours == written {
                continue;
            }
            match ours {
                Some(text) => self.edits.push(Edit::set(destination.path.key(key), text)),
                None => self.remove(destination, key),
            }
        }
    }

    /// Removes this key of the Destination, if it is there.
    pub(crate) fn remove(&mut self, destination: &Destination<'_>, key: &'static str) {
        if destination.node.get(key).is_some() {
            self.edits.push(Edit::remove(destination.path.key(key)));
        }
    }

    /// Leaves the `uri` to the author, who has taken it over.
    pub(crate) fn release(&mut self, destination: &Destination<'_>) {
        self.remove(destination, "ref");
        self.write_details(destination, None, None);
    }

    /// Leaves the ref to Knative, putting it back if need be, or gives a field its old value.
    /// It follows its target to `renamed`.
    pub(crate) fn keep_ref(
        &mut self,
        destination: &Destination<'_>,
        renamed: Option<&Identity>,
        holder_namespace: Option<&str>,
    ) {
        if destination.is_field() {
            if let Some(Original::Value(original)) =
                destination.recorded.as_ref().map(|sink| &sink.original)
                && destination.has_our_uri()
                && !destination.is_replaced()
            {
                self.put_back_value(&destination.path, original);
            }
            return;
        }
        let Some(reference) = &destination.reference else {
            return;
        };
        let updates = renamed
            .map(|now| updates_to(now, reference, holder_namespace))
            .unwrap_or_default();
        if destination.recorded.is_none() {
            let path = destination.path.key("ref");
            let set = |(key, text)| Edit::set(path.key(key), text);
            return self.edits.extend(updates.into_iter().map(set));
        }
        let mut reference = reference.clone();
        for (key, text) in updates {
            reference[key] = text.into();
        }
        self.put_back(destination, reference);
    }

    /// Gives a field the value that its author wrote.
    pub(crate) fn put_back_value(&mut self, path: &FieldPath, original: &Spelling) {
        if let Some(value) = original.value_at(path, is_text) {
            self.spellings.push((path.clone(), original.clone()));
            self.edits.push(Edit::set(path.clone(), value));
        }
    }

    fn put_back(&mut self, destination: &Destination<'_>, reference: Json) {
        let Some(authored) = destination.authored() else {
            return;
        };
        let uri_path = destination.path.key("uri");
        let uri = match &destination.uri {
            Some(uri) => Some(Json::from(uri.as_str())),
            // `uri:` with nothing after it is recorded as a spelling alone.
            None if authored.relative.is_none() && authored.relative_spelling.is_some() => {
                Some(Json::Null)
            }
            None => None,
        };
        let written = destination.node.get("ref").map(reference::to_json);
        if written.is_none() && uri.is_none() {
            self.replace(uri_path, "ref", reference, Some(authored.excerpt.clone()));
            return self.write_details(destination, None, None);
        }
        if written.as_ref() != Some(&reference) {
            let change = Change::Insert(reference, authored.excerpt.clone());
            self.edits.push(Edit {
                path: destination.path.key("ref"),
                change,
            });
        }
        match uri {
            None => self.remove(destination, "uri"),
            Some(uri) if uri.as_str() == destination.written_uri() => {}
            Some(uri) => {
                let plain = authored.relative.clone().map(Spelling);
                let spelling = authored.relative_spelling.clone().or(plain);
                self.spellings
                    .extend(spelling.map(|it| (uri_path.clone(), it)));
                self.edits.push(Edit::set(uri_path, uri));
            }
        }
        self.write_details(destination, None, None);
    }
}

/// The keys of `reference` that must change for it to name `now`, with their new values.
fn updates_to<'i>(
    now: &'i Identity,
    reference: &Json,
    holder_namespace: Option<&str>,
) -> Vec<(&'static str, &'i str)> {
    let mut updates = Vec::new();
    if reference["name"] != now.name {
        updates.push(("name", now.name.as_str()));
    }
    if let Some(namespace) = now.namespace.as_deref()
        && reference["namespace"].as_str().or(holder_namespace) != Some(namespace)
    {
        updates.push(("namespace", namespace));
    }
    updates
}
