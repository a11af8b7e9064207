//! From bytes to a span tree.

mod build;
mod encoding;
mod keys;
mod pieces;

pub(crate) use encoding::Encoding;
use serde_json::Value as Json;

use super::error::SyntaxError;
use super::lines;
use super::tree::Tree;
use super::value::IsText;
use crate::limits::MAX_INPUT_BYTES;
use crate::path::FieldPath;

impl Tree {
    /// Parses every document. An error hands the text back.
    pub(crate) fn parse(text: String) -> Result<Self, (SyntaxError, String)> {
        let parsed = precheck(&text).and_then(|()| match pieces::parse(&text) {
            Some(parsed) => Ok(parsed),
            None => build::parse_range(&text, 0..text.len()),
        });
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
    fn ambiguous_text_is_refused_with_its_cause() {
        for (text, cause) in [
            ("a: 1\n'a': 2\n", "duplicate key `a`"),
            ("a:\n\tb: 1\n", "tab"),
            ("<<<<<<< HEAD\na: 1\n", "merge conflict"),
            ("a: &a [*a]\n", "its own anchor"),
            ("a: {<<: 1}\n", "not a map"),
        ] {
            let error = Tree::parse_unambiguous(text).unwrap_err();
            assert!(error.message.contains(cause), "{text}: {}", error.message);
        }
    }
}
