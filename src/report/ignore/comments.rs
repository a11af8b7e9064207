//! The ignore comments of all the files that a run reads.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::directive::{self, Directive, MARKER};
use super::layout::{Layout, Scope};
use super::template::{self, ACTION};
use crate::diagnostic::{Anchor, Location, Mark};
use crate::host::annotations::whereabouts;
use crate::host::words;
use crate::object::{File, Object, Source, Whereabouts};
use crate::path::FieldPath;
use crate::template::actions::without_actions;
use crate::unit::Pass;

pub(super) struct Comment {
    pub(super) directive: Directive,
    pub(super) scope: Scope,
    /// Where a finding about the comment points.
    pub(super) anchor: Anchor,
    /// The first that reads its file.
    pub(super) pass: Option<usize>,
}

#[derive(Default)]
pub(super) struct Comments {
    pub(super) all: Vec<Comment>,
    /// For each file that was searched.
    by_file: FxHashMap<String, Range<usize>>,
    /// The numbers of the passes that read a file with a comment.
    pub(super) passes: Vec<usize>,
}

impl Comments {
    pub(super) fn of(passes: &[Pass<'_>]) -> Self {
        let mut comments = Self::default();
        for (number, pass) in passes.iter().enumerate() {
            let mut objects: Vec<&Object<'_>> = pass.context.index.objects.iter().collect();
            objects.dedup_by_key(|it| std::ptr::from_ref(it.source));
            let mut has_any = false;
            for object in objects.into_iter().chain(pass.context.mapping.origin) {
                has_any |= comments.search_for(object, number);
            }
            comments.passes.extend(has_any.then_some(number));
        }
        comments
    }

    /// Searches the files that the object is written in. True if any has a comment.
    fn search_for(&mut self, object: &Object<'_>, pass: usize) -> bool {
        let source = match object.origin.whereabouts {
            Whereabouts::Built(authorship) => {
                let mut texts = authorship.texts();
                texts.retain(|(_, bytes)| has_marker(bytes));
                // A kustomization's inline patches go by its name.
                texts.sort_by_key(|(name, _)| *name);
                let mut has_any = false;
                for of_file in texts.chunk_by(|a, b| a.0 == b.0) {
                    let files = of_file.iter().map(|&(name, bytes)| File::new(name, bytes));
                    let find = || files.flat_map(in_file).collect();
                    has_any |= self.search(of_file[0].0, Some(pass), find);
                }
                return has_any;
            }
            Whereabouts::Rewritten(as_read, _) => as_read,
            _ => object.source,
        };
        self.search(&source.name, Some(pass), || in_source(source))
    }

    /// For a file that may be in no pass.
    pub(super) fn search_file(&mut self, name: &str, read: impl FnOnce() -> Option<File>) {
        let file = || read().filter(|it| has_marker(&it.bytes));
        self.search(name, None, || file().map(in_file).unwrap_or_default());
    }

    /// True if the file has a comment.
    fn search(
        &mut self,
        name: &str,
        pass: Option<usize>,
        find: impl FnOnce() -> Vec<Comment>,
    ) -> bool {
        let numbers = self.by_file.entry(name.to_owned()).or_insert_with(|| {
            let start = self.all.len();
            (self.all).extend(find().into_iter().map(|it| Comment { pass, ..it }));
            start..self.all.len()
        });
        numbers.start < numbers.end
    }

    /// The numbers of those whose scope passes `test`, for the line of `place`.
    fn find<'c>(
        &'c self,
        place: &Location,
        test: impl Fn(&Scope, usize) -> bool + 'c,
    ) -> impl Iterator<Item = usize> + 'c {
        let line = place.position.as_ref().map(|it| it.line);
        let numbers = self.by_file.get(&place.file).cloned().unwrap_or_default();
        numbers.filter(move |&number| {
            let scope = &self.all[number].scope;
            // A finding with no line is about its whole file.
            line.map_or(scope.is_top, |line| test(scope, line))
        })
    }

    /// Those that are about this place.
    pub(super) fn at(&self, place: &Location) -> Vec<usize> {
        let numbers = self.find(place, |scope, line| scope.lines.contains(&line));
        numbers.collect()
    }

    /// Those that are anywhere in the object's own text, or in a patch for it.
    pub(super) fn in_object(&self, object: &Object<'_>) -> Vec<usize> {
        let kind = FieldPath::of(&["kind"]);
        let documents = match object.origin.whereabouts {
            Whereabouts::Built(authorship) => authorship.documents(object.id),
            _ => Vec::from_iter(as_written(object).location(&kind, &Mark::Field)),
        };
        let inside = |place| self.find(place, |scope, line| scope.object.contains(&line));
        documents.iter().flat_map(inside).collect()
    }
}

/// The object, such that its locations are in the text that has its comments. For an item of a
/// ResourceList, that is not its file.
pub(super) fn as_written<'a>(object: &Object<'a>) -> Object<'a> {
    let mut object = object.clone();
    if object.source.is_resource_list {
        object.origin.whereabouts = Whereabouts::InSource;
    }
    object
}

fn has_marker(bytes: &[u8]) -> bool {
    memchr::memmem::find(bytes, MARKER.as_bytes()).is_some()
}

fn in_file(file: File) -> Vec<Comment> {
    let name = file.name.clone();
    let text = match Source::parse(file) {
        Ok(source) => return in_source(&source),
        Err(unparsed) => unparsed.text,
    };
    let masked = without_actions(&text, |_| ACTION);
    let layout = Layout::new(&masked, std::iter::empty());
    let anchor = |span, _: &Scope| Some(Anchor::at(words::locate(&name, &text, span)));
    read(&text, &template::comments(&masked), &layout, anchor)
}

fn in_source(source: &Source) -> Vec<Comment> {
    let text = source.tree.text();
    let mut spans = source.tree.comments().to_vec();
    spans.retain(|it| text[it.clone()].contains(MARKER));
    if spans.is_empty() {
        return Vec::new();
    }
    let mut items = Object::all_of(&[source]);
    items.retain(|it| it.node.id() != it.document().id());
    let masked = without_actions(text, |_| ACTION);
    let layout = Layout::new(&masked, items.iter().map(|it| it.node.span()));
    let anchor = |span, scope: &Scope| {
        if !source.is_resource_list {
            return Some(Anchor::at(source.locate(span)));
        }
        let first_line = |it: &Object<'_>| layout.line_of(it.node.span().start);
        let at = items.binary_search_by_key(scope.object.start(), first_line);
        let mut item = items[at.ok()?].clone();
        item.origin.whereabouts = whereabouts(&item);
        Some(item.located(&FieldPath::default(), &Mark::Field))
    };
    read(text, &spans, &layout, anchor)
}

fn read(
    text: &str,
    spans: &[Range<usize>],
    layout: &Layout<'_>,
    anchor: impl Fn(Range<usize>, &Scope) -> Option<Anchor>,
) -> Vec<Comment> {
    let comment = |span: &Range<usize>| {
        // Beside a value it may follow another comment. By itself, that is a line that was commented out.
        let tries = if layout.stands_alone(span.start) {
            1
        } else {
            usize::MAX
        };
        let mut starts = text[span.clone()].match_indices('#').take(tries);
        let (start, directive) = starts.find_map(|(at, _)| {
            let start = span.start + at;
            Some((start, directive::parse(&text[start + 1..span.end])?))
        })?;
        let scope = layout.scope(span.start);
        Some(Comment {
            directive,
            anchor: anchor(start..span.end, &scope)?,
            scope,
            pass: None,
        })
    };
    spans.iter().filter_map(comment).collect()
}
