//! Which lines of a text a comment is about.

use std::ops::{Range, RangeInclusive};

use super::template::{ACTION, is_blank};

/// Lines are counted from 1.
pub(super) type LineRange = RangeInclusive<usize>;

pub(super) struct Scope {
    pub(super) lines: LineRange,
    /// The lines of the document, or of the item of a `List`, that it is in.
    pub(super) object: LineRange,
    /// It is at the top of those, and so about them all.
    pub(super) is_top: bool,
    /// No value can change its lines, or leave them out of the object.
    pub(super) is_literal: bool,
}

pub(super) struct Layout<'t> {
    /// With its actions masked.
    text: &'t str,
    starts: Vec<usize>,
    /// The numbers of the lines that hold any YAML.
    content: Vec<usize>,
    /// Of those that start with `---`.
    markers: Vec<usize>,
    /// Of those with nothing but actions, and of those with any.
    controls: Vec<usize>,
    templated: Vec<usize>,
    items: Vec<LineRange>,
}

impl<'t> Layout<'t> {
    /// `items` are the bytes of the objects that are in lists.
    pub(super) fn new(text: &'t str, items: impl Iterator<Item = Range<usize>>) -> Self {
        let breaks = text.match_indices(['\n', '\r']);
        let ends = breaks.filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        let starts: Vec<usize> = [0].into_iter().chain(ends.map(|it| it.0 + 1)).collect();
        let numbers = |test: fn(&str) -> bool| {
            let ends = starts.iter().copied().skip(1).chain([text.len()]);
            let lines = starts.iter().zip(ends).map(|(&from, to)| &text[from..to]);
            let wanted = (1..).zip(lines).filter(|it| test(it.1));
            wanted.map(|it| it.0).collect()
        };
        let mut layout = Self {
            text,
            content: numbers(has_content),
            markers: numbers(|line| line.trim_start_matches('\u{feff}').starts_with("---")),
            controls: numbers(|line| is_blank(line) && line.contains(ACTION)),
            templated: numbers(|line| line.contains(ACTION)),
            starts,
            items: Vec::new(),
        };
        let lines = |it: Range<usize>| layout.line_of(it.start)..=layout.line_of(it.end - 1);
        layout.items = items.map(lines).collect();
        layout
    }

    pub(super) fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    /// True if nothing but a dash is before the comment on its line.
    pub(super) fn stands_alone(&self, comment: usize) -> bool {
        !has_content(self.before(comment))
    }

    fn before(&self, offset: usize) -> &str {
        &self.text[self.starts[self.line_of(offset) - 1]..offset]
    }

    pub(super) fn scope(&self, comment: usize) -> Scope {
        let own = self.line_of(comment);
        let stands_alone = self.stands_alone(comment);
        // What comes before the first `---` of a file belongs to its first document.
        let start = own.max(first_from(&self.content, 1).unwrap_or(own));
        let document = self.document_at(start);
        let below = first_from(&self.content, own + 1).filter(|it| document.contains(it));
        // After a value, a comment is about that value. After a bare key, the value is below.
        let looks_down = stands_alone || self.before(comment).trim_end().ends_with(':');
        let last = below.filter(|_| looks_down).unwrap_or(own);

        let item = self
            .items
            .get(self.items.partition_point(|it| *it.end() < last));
        let object = item.filter(|it| it.contains(&last)).cloned();
        let object = object.unwrap_or(document);
        let first = first_from(&self.content, *object.start()).unwrap_or(own);
        let is_top = stands_alone && last == first;
        let lines = own..=if is_top { *object.end() } else { last };
        let any_in = |numbers: &[usize], from: usize| {
            first_from(numbers, from).is_some_and(|it| it <= *lines.end())
        };
        Scope {
            is_literal: !any_in(&self.templated, own) && !any_in(&self.controls, first),
            lines,
            object,
            is_top,
        }
    }

    fn document_at(&self, line: usize) -> LineRange {
        let (above, below) =
            (self.markers).split_at(self.markers.partition_point(|&it| it <= line));
        *above.last().unwrap_or(&1)..=below.first().map_or(self.starts.len(), |it| it - 1)
    }
}

fn first_from(numbers: &[usize], line: usize) -> Option<usize> {
    numbers
        .get(numbers.partition_point(|&it| it < line))
        .copied()
}

fn has_content(line: &str) -> bool {
    let is_filler = |c: char| c.is_whitespace() || ['-', '\u{feff}', ACTION].contains(&c);
    let rest = line.trim_start_matches(is_filler);
    !rest.is_empty() && !rest.starts_with('#')
}
