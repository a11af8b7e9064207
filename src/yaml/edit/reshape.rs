//! Moves values by changing only the marks and the indents around them, so their text and comments stay.

use std::ops::Range;

use serde_json::{Map, Value as Json};

use super::splice::Splice;
use crate::diagnostic::Reshape;
use crate::path::{FieldPath, Segment};
use crate::yaml::lines;
use crate::yaml::scalar::{self, Quote};
use crate::yaml::tree::{MapEntry, Node};

const DASH: &str = "- ";

/// The splices for a change to the field at `path`. They are not checked yet.
pub(super) fn splices(root: Node<'_>, path: &FieldPath, how: &Reshape) -> Option<Vec<Splice>> {
    let (last, parents) = path.0.split_last()?;
    let (node, parent) = (root.written_at(&path.0), root.written_at(parents)?);
    let entry = || match last {
        Segment::Key(key) => parent.own_entry(key),
        Segment::Index(_) => None,
    };
    match how {
        Reshape::Rename(name) => {
            let key = entry()?.key;
            let text = scalar::inline(name, parent.is_flow(), key.quote());
            Some(vec![replace(key.span(), &text)])
        }
        Reshape::Nest(keys, under) => nest(node?, keys, under, root.indent_step()),
        Reshape::Lift => lift(entry()?, root.written_at(parents.split_last()?.1)?),
        Reshape::Enlist => enlist(node?),
        Reshape::Unlist => unlist(node?),
        Reshape::Split => split(node?, parent),
    }
}

/// Makes the same change to a value.
pub(super) fn apply(root: &mut Json, path: &FieldPath, how: &Reshape) -> Option<()> {
    let (last, parents) = path.0.split_last()?;
    let value = at(root, &path.0)?.take();
    let singly = |map: &Map<String, Json>| -> Vec<Json> {
        let entries = map.clone().into_iter();
        entries.map(|it| Json::from_iter([it])).collect()
    };
    let (place, new) = match (how, last) {
        (Reshape::Rename(name), Segment::Key(_)) => {
            path.put(root, None);
            (FieldPath(parents.to_vec()).named(name), value)
        }
        (Reshape::Lift, Segment::Key(key)) => {
            path.put(root, None);
            (
                FieldPath(parents.split_last()?.1.to_vec()).named(key),
                value,
            )
        }
        (Reshape::Nest(keys, under), _) => {
            let entries = value.as_object()?.clone().into_iter();
            let (inner, mut outer): (Map<_, _>, Map<_, _>) =
                entries.partition(|(key, _)| keys.contains(key));
            outer.insert((*under).to_owned(), inner.into());
            (path.clone(), outer.into())
        }
        (Reshape::Enlist, _) => (path.clone(), singly(value.as_object()?).into()),
        (Reshape::Unlist, _) => {
            let maps = value.as_array()?.iter().filter_map(Json::as_object);
            (path.clone(), maps.flat_map(Map::clone).collect())
        }
        (Reshape::Split, Segment::Index(index)) => {
            let list = at(root, parents)?.as_array_mut()?;
            list.splice(*index..=*index, singly(value.as_object()?));
            return Some(());
        }
        _ => return None,
    };
    place.put(root, Some(new));
    Some(())
}

fn at<'j>(root: &'j mut Json, path: &[Segment]) -> Option<&'j mut Json> {
    path.iter().try_fold(root, |value, segment| match segment {
        Segment::Key(key) => value.get_mut(key.as_ref()),
        Segment::Index(index) => value.get_mut(index),
    })
}

fn replace(range: Range<usize>, text: &str) -> Splice {
    Splice {
        range,
        text: text.to_owned(),
    }
}

fn insert(at: usize, text: &str) -> Splice {
    replace(at..at, text)
}

/// The starts of the lines of `span` that are not empty, but for its first.
fn later_lines(text: &str, span: Range<usize>) -> impl Iterator<Item = usize> {
    let starts = std::iter::successors(lines::next_line(text, span.start), |&it| {
        lines::next_line(text, it)
    });
    let starts = starts.take_while(move |&it| it < span.end);
    starts.filter(|&it| it < lines::line_end(text, it))
}

fn indented(text: &str, span: Range<usize>, by: usize) -> impl Iterator<Item = Splice> {
    later_lines(text, span).map(move |it| insert(it, &" ".repeat(by)))
}

fn span_of(entry: MapEntry<'_>) -> Range<usize> {
    entry.start()..entry.value.span().end
}

fn nest(map: Node<'_>, keys: &[String], under: &str, step: usize) -> Option<Vec<Splice>> {
    let is_moved = |entry: &MapEntry<'_>| keys.iter().any(|it| it == entry.name());
    let moved: Vec<MapEntry<'_>> = map.own_entries().filter(is_moved).collect();
    let (first, last) = (moved.first()?, moved.last()?);
    let span = first.start()..span_of(*last).end;
    if map.is_flow() {
        // A JSON file stays JSON.
        let key = scalar::inline(under, true, first.key.quote());
        return Some(vec![
            insert(span.start, &format!("{key}: {{")),
            insert(span.end, "}"),
        ]);
    }
    let key = scalar::inline(under, false, Quote::Least);
    let eol = lines::eol_near(map.text, span.start);
    let head = format!("{key}:{eol}{}", " ".repeat(map.column() + step));
    let mut splices = vec![insert(span.start, &head)];
    splices.extend(indented(map.text, span, step));
    Some(splices)
}

/// `outer` holds the entry's map.
fn lift(entry: MapEntry<'_>, outer: Node<'_>) -> Option<Vec<Splice>> {
    let (text, span) = (outer.text, span_of(entry));
    let by = entry.map.column().checked_sub(outer.column())?;
    let first = lines::line_start(text, span.start);
    let starts = [first].into_iter().chain(later_lines(text, span));
    let indent = " ".repeat(by);
    let starts = starts.filter(|&it| text[it..].starts_with(&indent));
    Some(starts.map(|it| replace(it..it + by, "")).collect())
}

fn enlist(map: Node<'_>) -> Option<Vec<Splice>> {
    if map.is_flow() {
        let mut splices = apart_in_flow(map)?;
        splices.extend([insert(map.span().start, "["), insert(map.span().end, "]")]);
        return Some(splices);
    }
    let of_entry = |entry: MapEntry<'_>| {
        let mut splices = vec![insert(entry.start(), DASH)];
        splices.extend(indented(map.text, span_of(entry), DASH.len()));
        splices
    };
    Some(map.own_entries().flat_map(of_entry).collect())
}

/// Closes the map after each entry, and opens another before the next.
fn apart_in_flow(map: Node<'_>) -> Option<Vec<Splice>> {
    let entries: Vec<MapEntry<'_>> = map.own_entries().collect();
    let between = |pair: &[MapEntry<'_>]| {
        [
            insert(span_of(pair[0]).end, "}"),
            insert(pair[1].start(), "{"),
        ]
    };
    (!entries.is_empty()).then(|| entries.windows(2).flat_map(between).collect())
}

fn split(item: Node<'_>, list: Node<'_>) -> Option<Vec<Splice>> {
    if item.is_flow() {
        return apart_in_flow(item).filter(|_| list.is_flow());
    }
    let dash = dash_of(item)?;
    let column = lines::column(item.text, dash);
    let with_dash = |entry: MapEntry<'_>| {
        let at = lines::line_start(item.text, entry.start()) + column;
        replace(at..at + 1, "-")
    };
    Some(item.own_entries().skip(1).map(with_dash).collect())
}

fn unlist(list: Node<'_>) -> Option<Vec<Splice>> {
    if !list.is_flow() {
        let without_dash = |item| dash_of(item).map(|at| replace(at..at + 1, " "));
        return list.written_children().map(without_dash).collect();
    }
    let items: Vec<Range<usize>> = list.written_children().map(Node::span).collect();
    let Range { start, end } = list.span();
    let mut marks = vec![start, end - 1];
    marks.extend(items.windows(2).flat_map(|it| [it[0].end - 1, it[1].start]));
    Some(
        marks
            .into_iter()
            .map(|at| replace(at..at + 1, ""))
            .collect(),
    )
}

fn dash_of(item: Node<'_>) -> Option<usize> {
    let before = item.text[..item.span().start].trim_end();
    before.strip_suffix('-').map(str::len)
}
