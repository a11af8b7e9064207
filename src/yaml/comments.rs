//! The comments on the lines of a node, as ranges of the text.

use std::ops::Range;

use super::lines;
use super::tree::Node;

impl<'t> Node<'t> {
    fn comments_in(self, range: Range<usize>) -> &'t [Range<usize>] {
        let all = &self.parsed.comments;
        let from_here = &all[all.partition_point(|it| it.start < range.start)..];
        &from_here[..from_here.partition_point(|it| it.start < range.end)]
    }

    /// Those from its start to the end of its last line.
    pub(crate) fn comments(self) -> &'t [Range<usize>] {
        self.comments_in(self.span().start..self.last_line_end())
    }

    /// The same, and those below it that nothing parts from it.
    pub(crate) fn comments_to_next_node(self) -> &'t [Range<usize>] {
        if self.parsed.comments.is_empty() {
            return &[];
        }
        self.comments_in(self.span().start..lines::next_content_line(self.text, self.span().end))
    }

    /// Those on the lines of an item of this list, and directly above it.
    pub(crate) fn comments_of_item(self, index: usize) -> Vec<Range<usize>> {
        let Some(item) = self
            .written_item(index)
            .filter(|_| !self.parsed.comments.is_empty())
        else {
            return Vec::new();
        };
        let mut top = lines::line_start(self.text, item.span().start);
        while let Some(above) = lines::previous_line(self.text, top)
            && lines::is_blank_or_comment(self.text, above)
        {
            top = above;
        }
        self.comments_in(top..item.last_line_end()).to_vec()
    }

    /// How many items of this list start before `offset`.
    pub(crate) fn items_before(self, offset: usize) -> usize {
        let items = self.resolved().written_children().take(self.item_count());
        items.take_while(|item| item.span().start < offset).count()
    }

    fn last_line_end(self) -> usize {
        lines::line_end(self.text, self.span().end)
    }
}
