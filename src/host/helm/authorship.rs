//! From a field of a rendered object to the line of its template. A template is not YAML, so its keys
//! are found by their indentation.

use std::ops::Range;

use super::chart::VALUES;
use super::release::Values;
use super::rendering::Rendering;
use crate::diagnostic::{Anchor, KnownPlace, Location, ObjectId};
use crate::host::words;
use crate::object::{Authorship, File, Object};
use crate::path::{FieldPath, Segment};
use crate::yaml::Node;

impl Rendering {
    /// The template that spells the object out, which may be a helper that its own includes.
    fn template_of(&self, object: &Object<'_>) -> Option<&File> {
        let files = &self.release.chart.files;
        let own = files.get(self.templates.get(object.id.position())?.as_ref()?)?;
        let has_kind = |file: &&File| document_of(&file.text(), object).is_some();
        let helpers = files.iter().filter(|(path, _)| path.contains("/_"));
        let mut candidates = [own].into_iter().chain(helpers.map(|(_, file)| file));
        candidates.find(has_kind).or(Some(own))
    }

    /// Where the strongest values that have `word` have it.
    fn in_values(&self, word: &str) -> Option<Location> {
        let mut strongest_first = self.release.values.iter().rev();
        let given = strongest_first.find_map(|values| match values {
            Values::File(file) => words::find(file, word),
            Values::Inline(text, at) | Values::Setting(text, at) => {
                words::find(&File::new("", text.as_str()), word).and(at.clone())
            }
        });
        given.or_else(|| words::find(self.release.chart.files.get(VALUES)?, word))
    }
}

impl Authorship for Rendering {
    fn locate(&self, object: ObjectId, field: &FieldPath, word: &str) -> Option<Location> {
        let object = self.source.object(object.position())?;
        let Some(template) = self.template_of(&object) else {
            return Some(Location::file(&self.release.chart.definition()));
        };
        let text = template.text();
        let Some(document) = document_of(&text, &object) else {
            return Some(words::locate(&template.name, &text, 0..0));
        };
        let value = object.node.at(field).and_then(Node::as_str);
        let key = find_field(&text, document, field, value);
        let line = &text[key.end..line_end(&text, key.end)];
        let word = Some(word.trim_matches('"')).filter(|it| !it.is_empty());
        let written = word.or(value).filter(|it| !it.is_empty());
        let literal = written.and_then(|it| Some((key.end + line.find(it)?, it.len())));
        let span = literal.map_or(key, |(start, length)| start..start + length);
        Some(words::locate(&template.name, &text, span))
    }

    fn texts(&self) -> Vec<(&str, &[u8])> {
        let files = self.release.chart.files().chain(self.release.value_files());
        files.map(|it| (it.name.as_str(), &it.bytes[..])).collect()
    }

    /// Nothing changes an object once it is rendered.
    fn written_text(&self, object: ObjectId, field: &FieldPath) -> Option<&str> {
        let object = self.source.object(object.position())?;
        object.node.at(field)?.as_str()
    }

    /// The value that the template printed there, if it did not spell it out.
    fn second_place(&self, object: ObjectId, field: &FieldPath, _first: &Location) -> Anchor {
        let in_values = || {
            let object = self.source.object(object.position())?;
            let node = object.node.at(field)?;
            let of_ref = || node.get_in(&["ref", "name"]).or(node.get("name"))?.as_str();
            let value = node.as_str().or_else(of_ref)?;
            if words::find(self.template_of(&object)?, value).is_some() {
                return None;
            }
            Some(Anchor::Located(Box::new(KnownPlace {
                location: Some(self.in_values(value)?),
                object: Some(object.to_ref()),
                field: field.clone(),
            })))
        };
        in_values().unwrap_or_default()
    }
}

/// The part of the template with the object's kind. Of several, the one whose `name` fits best.
fn document_of(text: &str, object: &Object<'_>) -> Option<Range<usize>> {
    let mut starts: Vec<usize> = text.match_indices("\n---").map(|it| it.0 + 1).collect();
    starts.insert(0, 0);
    let ends = starts.iter().copied().skip(1).chain([text.len()]);
    let documents = starts.iter().zip(ends).map(|(&start, end)| start..end);
    let value_of = |document: &Range<usize>, field: &[&'static str]| {
        let key = find_field(text, document.clone(), &FieldPath::of(field), None);
        let rest = text[key.end..line_end(text, key.end)].split(',').next()?;
        (Some(&text[key]) == field.last().copied()).then_some(rest)
    };
    let fit = |document: &Range<usize>| {
        let name = value_of(document, &["metadata", "name"]).unwrap_or_default();
        let pieces = name.split("{{").filter_map(|it| it.rsplit("}}").next());
        let pieces: Vec<&str> = pieces.map(|it| it.trim_matches(is_mark)).collect();
        let is_possible = pieces.iter().all(|it| object.name.contains(it));
        (is_possible, pieces.concat().len())
    };
    let has_kind = |document: &Range<usize>| {
        value_of(document, &["kind"]).is_some_and(|it| it.trim_matches(is_mark) == object.kind.kind)
    };
    let candidates: Vec<_> = documents.filter(has_kind).collect();
    candidates.into_iter().rev().max_by_key(fit)
}

fn is_mark(c: char) -> bool {
    c.is_whitespace() || ":\"'}".contains(c)
}

/// The last key of `field` that the template has. Of several, one on a line with `value` comes first.
fn find_field(
    text: &str,
    mut region: Range<usize>,
    field: &FieldPath,
    value: Option<&str>,
) -> Range<usize> {
    let mut found = region.start..region.start;
    for segment in &field.0 {
        let next = match segment {
            Segment::Key(key) => find_key(text, &region, key, value),
            Segment::Index(number) => find_item(text, &region, *number),
        };
        let Some(next) = next else { break };
        let is_item = matches!(segment, Segment::Index(_));
        region = next.end..block_end(text, next.start, is_item).min(region.end);
        found = next;
    }
    found
}

fn find_key(
    text: &str,
    region: &Range<usize>,
    key: &str,
    value: Option<&str>,
) -> Option<Range<usize>> {
    let starts = text[region.clone()].match_indices(key);
    let spans = starts.map(|(at, _)| region.start + at..region.start + at + key.len());
    let keys = spans.filter(|span| {
        let before = &text[line_start(text, span.start)..span.start];
        text[span.end..]
            .trim_start_matches(['"', '\''])
            .starts_with(':')
            && !before.ends_with(|c: char| c.is_alphanumeric() || "./_".contains(c))
            && !before.trim_start().starts_with('#')
    });
    keys.min_by_key(|span| {
        let rest = &text[span.end..block_end(text, span.start, false)];
        let lacks_value = value.is_some_and(|it| !rest.contains(it));
        (column(text, span.start), lacks_value)
    })
}

/// The dash of an item. A `range` prints many items from one, so the last stands for those after it.
fn find_item(text: &str, region: &Range<usize>, number: usize) -> Option<Range<usize>> {
    let dashes = text[region.clone()].match_indices("- ");
    let starts = dashes.map(|(at, _)| region.start + at);
    let starts: Vec<usize> = starts
        .filter(|&at| text[line_start(text, at)..at].trim().is_empty())
        .collect();
    let outermost = starts.iter().map(|&at| column(text, at)).min()?;
    let items = starts.iter().filter(|&&at| column(text, at) == outermost);
    items.take(number + 1).last().map(|&at| at..at + 1)
}

/// Where the value of the key or the item at `start` ends. A line that starts with an action does not end it.
fn block_end(text: &str, start: usize, is_item: bool) -> usize {
    let own = column(text, start);
    let mut end = line_end(text, start);
    for line in text[end..].split_inclusive('\n') {
        let content = line.trim_start();
        let indent = line.len() - content.len();
        let is_neutral = content.is_empty() || content.starts_with(['{', '#']);
        let is_inside = indent > own || (indent == own && !is_item && content.starts_with("- "));
        if !is_neutral && !is_inside {
            break;
        }
        end += line.len();
    }
    end
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |it| it + 1)
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |it| at + it)
}

fn column(text: &str, at: usize) -> usize {
    at - line_start(text, at)
}
