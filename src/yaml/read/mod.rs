//! From bytes to a span tree.

mod budget;
mod build;
mod causes;
mod comments;
mod encoding;
mod keys;
mod pieces;
mod shared;

use std::sync::Arc;

pub(crate) use budget::NodeBudget;
pub(crate) use encoding::Encoding;
use serde_json::Value as Json;
pub use shared::SharedTrees;

use super::error::SyntaxError;
use super::lines;
use super::tree::{Nodes, Tree};
use super::value::IsText;
use crate::limits::MAX_INPUT_BYTES;
use crate::path::FieldPath;

impl Tree {
    /// Parses every document. An error hands the text back.
    pub(crate) fn parse(text: String) -> Result<Self, (SyntaxError, String)> {
        Self::parse_within(text, &NodeBudget::default())
    }

    /// Like [`Self::parse`], for a text that will be held together with others.
    pub(crate) fn parse_within(
        text: String,
        budget: &NodeBudget,
    ) -> Result<Self, (SyntaxError, String)> {
        let parse = || parse_nodes(&text, budget).map(Arc::new);
        let parsed = match &budget.shared {
            Some(trees) => trees.of(&text, |known| budget.spend(known.weight()), parse),
            None => parse(),
        };
        match parsed {
            Ok(parsed) => Ok(Self { text, parsed }),
            Err(error) => Err((error, text)),
        }
    }

    /// Parses a text in which a duplicate key is an error wherever it is.
    pub(crate) fn parse_unambiguous(text: &str) -> Result<Self, SyntaxError> {
        let tree = Self::parse(text.to_owned()).map_err(|(error, _)| error)?;
        match tree.ambiguities().first() {
            Some(error) => Err(error.clone()),
            None => Ok(tree),
        }
    }
}

/// The value of a small YAML text, such as one inside an annotation or a ConfigMap.
pub(crate) fn json_of(text: &str, is_text: IsText) -> Result<Json, SyntaxError> {
    let tree = Tree::parse_unambiguous(text)?;
    Ok(match tree.documents().next() {
        Some(root) => root.to_json_at(&FieldPath::default(), is_text),
        None => Json::Null,
    })
}

fn parse_nodes(text: &str, budget: &NodeBudget) -> Result<Nodes, SyntaxError> {
    precheck(text)?;
    if let Some(nodes) = pieces::parse(text, budget) {
        return Ok(nodes);
    }
    match budget.attempt(|allowance| build::parse_range(text, 0..text.len(), allowance)) {
        Err(error) if comments::is_unspaced(text, &error) => {
            comments::parse_with_unspaced(text, budget)
        }
        parsed => parsed,
    }
}

/// Catches what the parser would misread, or explain badly.
fn precheck(text: &str) -> Result<(), SyntaxError> {
    if text.len() > MAX_INPUT_BYTES {
        let message = format!(
            "the text is over the limit of {} MiB",
            MAX_INPUT_BYTES >> 20
        );
        return Err(SyntaxError::over_limit(
            0,
            message,
            "split it into smaller packages",
        ));
    }
    if let Some(offset) = memchr::memchr(0, text.as_bytes()) {
        return Err(SyntaxError::new(
            offset,
            "the text holds a NUL byte",
            "save the file as UTF-8 text",
        ));
    }
    let mut markers = memchr::memmem::find_iter(text.as_bytes(), "<<<<<<<");
    match markers.find(|&at| at == 0 || !lines::break_before(text, at).is_empty()) {
        Some(at) => Err(SyntaxError::new(
            at,
            "this is a merge conflict marker",
            "resolve the conflict",
        )),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spans(text: &str) -> Vec<String> {
        let tree = Tree::parse_unambiguous(text).unwrap();
        let root = tree.documents().next().unwrap();
        root.own_entries()
            .map(|entry| entry.value.source().to_owned())
            .collect()
    }

    #[test]
    fn spans_end_where_the_value_does() {
        let text = "a:\n  b: 1 # c\n# d\ne: |  # h\n  x\n\nf:\n- 1\n-\ng: {x: [1] } # c\nh:\ni: |+\n  x\n\nj: >-\n\nk: &k 'v'\n";
        let want = [
            "b: 1",
            "|  # h\n  x",
            "- 1\n-",
            "{x: [1] }",
            "",
            "|+\n  x\n",
            ">-",
            "'v'",
        ];
        assert_eq!(spans(text), want);
    }

    #[test]
    fn a_map_that_ends_in_an_empty_explicit_key_takes_in_its_mark() {
        assert_eq!(
            spans("a:\n  ?\t#c\nb:\n  k: v\n  ?\n---\n"),
            ["?", "k: v\n  ?"]
        );
    }

    #[test]
    fn a_comment_needs_no_space_after_a_quote_or_a_bracket() {
        let text = "a: \"x\"#1 é\nb: ['y'#2\n, {}#3\n]#4\nc: |-#5\n  '#in'\nd: '\"#in'\ne: p\"#in # 6\nf|#in: 7\n";
        let tree = Tree::parse_unambiguous(text).unwrap();
        assert_eq!(
            tree.documents().next().unwrap().typed(),
            serde_json::json!({"a": "x", "b": ["y", {}], "c": "'#in'", "d": "\"#in", "e": "p\"#in", "f|#in": 7})
        );
        let comments: Vec<&str> = tree.comments().iter().map(|at| &text[at.clone()]).collect();
        assert_eq!(comments, ["#1 é", "#2", "#3", "#4", "#5", "# 6"]);

        let several = "a: [p\"#in, q]#1\n---\nb: 'x'#2\n---\nc: {}#3\n";
        let tree = Tree::parse_unambiguous(several).unwrap();
        let values: Vec<Json> = tree.documents().map(|root| root.typed()).collect();
        assert_eq!(
            Json::from(values),
            serde_json::json!([{"a": ["p\"#in", "q"]}, {"b": "x"}, {"c": {}}])
        );

        let broken = "a: 'x'#c\nb: @\n";
        let error = Tree::parse_unambiguous(broken).unwrap_err();
        assert_eq!(&broken[error.offset..], "@\n");
    }

    #[test]
    fn ambiguous_text_is_refused_with_its_cause() {
        for (text, cause) in [
            ("a: 1\n'a': 2\n", "duplicate key `a`"),
            ("a:\n\tb: 1\n", "tab"),
            ("<<<<<<< HEAD\na: 1\n", "merge conflict"),
            ("```yaml\na: 1\n```\n", "code fence"),
            ("a:\u{a0}1\nb: 2\n", "no-break space"),
            ("a: 1\nb:\u{a0}2\nc: 3\n", "no-break space"),
            ("// note\n{\n  \"a\": 1\n}\n", "`//` comments"),
            ("a: &a [*a]\n", "its own anchor"),
            ("a: {<<: 1}\n", "not a map"),
        ] {
            let error = Tree::parse_unambiguous(text).unwrap_err();
            assert!(error.message.contains(cause), "{text}: {}", error.message);
        }
    }
}
