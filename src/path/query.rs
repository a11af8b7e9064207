//! Parses JSONPath. The grammar is that of `kpt live apply` (ajson), which is not RFC 9535:
//! it takes `.dash-key` and `.0`, and needs parentheses around a filter.

use std::fmt;

use super::applier::check_path;
use super::field::{FieldPath, Segment, write_key};
use super::filter::Filter;
use super::scan::{closing_bracket, parenthesised, quoted_key, unquoted};
use crate::limits::MAX_PATH_BYTES;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Step {
    Key(String),
    /// Negative counts from the end.
    Index(i64),
    Wildcard,
    /// `..`: the value and everything below it.
    Descend,
    /// A slice or a union, as written between the brackets.
    Selector(String),
    Filter(Filter),
    /// `[(…)]`, which only the applier can evaluate.
    Script(String),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Query(pub(crate) Vec<Step>);

impl Query {
    /// Parses a path in the applier's syntax. It also takes keys that the applier needs quoted,
    /// as in `$.a--b`, since records hold them so.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        parse(text, false)
    }

    /// Parses a path that the applier will read as it is written.
    pub(crate) fn parse_for_applier(text: &str) -> Result<Self, String> {
        let query = Self::parse(text)?;
        check_path(text)?;
        Ok(query)
    }

    /// Says why the applier could not evaluate this query, as we would write it.
    pub(crate) fn check_for_applier(&self) -> Result<(), String> {
        check_path(&self.to_string())
    }

    /// Parses a path that we read: it may also write a filter as RFC 9535 does, without parentheses.
    pub(crate) fn parse_lenient(text: &str) -> Result<Self, String> {
        parse(text, true)
    }

    /// The one field that the query names, if it has only keys and plain indices.
    pub(crate) fn as_field(&self) -> Option<FieldPath> {
        let segments = self.0.iter().map(|step| match step {
            Step::Key(key) => Some(Segment::key(key)),
            Step::Index(index) => usize::try_from(*index).ok().map(Segment::Index),
            _ => None,
        });
        segments.collect::<Option<_>>().map(FieldPath)
    }

    /// The query that matches `path` at any index of each of its lists.
    pub(crate) fn any_index(path: &FieldPath) -> Self {
        let steps = path.0.iter().map(|segment| match segment {
            Segment::Key(key) => Step::Key(key.to_string()),
            Segment::Index(_) => Step::Wildcard,
        });
        Self(steps.collect())
    }

    pub(crate) fn starts_with_key(&self, key: &str) -> bool {
        matches!(self.0.first(), Some(Step::Key(first)) if first == key)
    }
}

impl From<&Segment> for Step {
    fn from(segment: &Segment) -> Self {
        match segment {
            Segment::Key(key) => Self::Key(key.to_string()),
            Segment::Index(index) => Self::Index(i64::try_from(*index).unwrap_or(i64::MAX)),
        }
    }
}

impl From<&FieldPath> for Query {
    fn from(path: &FieldPath) -> Self {
        Self(path.0.iter().map(Step::from).collect())
    }
}

impl TryFrom<String> for FieldPath {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let field = Query::parse(&text)
            .ok()
            .and_then(|query| query.as_field())
            .filter(|field| !field.0.is_empty());
        field.ok_or_else(|| format!("`{text}` is not the path of a field"))
    }
}

/// True if the two texts spell one path.
pub(crate) fn same_path(a: &str, b: &str) -> bool {
    // Only quotes give a path a second spelling.
    let may_be_respelt = || a.contains(['\'', '"']) || b.contains(['\'', '"']);
    a == b || (may_be_respelt() && Query::parse(a).is_ok_and(|a| Query::parse(b) == Ok(a)))
}

/// The path in the one spelling that we would give it, so that it can be a key.
pub(crate) fn respelt(path: &str) -> String {
    match Query::parse(path) {
        Ok(query) => query.to_string(),
        Err(_) => path.to_owned(),
    }
}

fn parse(text: &str, lenient: bool) -> Result<Query, String> {
    if text.len() > MAX_PATH_BYTES {
        return Err(format!(
            "it is longer than the limit of {MAX_PATH_BYTES} bytes"
        ));
    }
    // The applier takes `@` for the root too.
    let mut rest = text
        .strip_prefix(['$', '@'])
        .ok_or("it must start with `$`, as in `$.spec.host`")?;
    let mut steps = Vec::new();
    while !rest.is_empty() {
        if rest.starts_with('[') {
            let end = closing_bracket(rest)?;
            steps.push(bracketed(&rest[1..end], lenient)?);
            rest = &rest[end + 1..];
            continue;
        }
        rest = rest
            .strip_prefix('.')
            .ok_or_else(|| format!("`.` or `[` must come before `{rest}`"))?;
        if let Some(after) = rest.strip_prefix('.') {
            steps.push(Step::Descend);
            rest = after;
        }
        let (name, after) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
        match name {
            "" if after.starts_with('[') => {}
            // The applier ignores a dot at the end.
            "" if after.is_empty() && !lenient && steps.last() != Some(&Step::Descend) => {}
            "" => return Err("a key must follow each `.`".to_owned()),
            "*" => steps.push(Step::Wildcard),
            _ if name.contains('\\') => {
                return Err("a key with a dot is written `['a.b']`, not `a\\.b`".to_owned());
            }
            _ if name.contains(']') => return Err("a `]` has no `[`".to_owned()),
            _ if !lenient && name.contains(['\'', '"', ',', ':']) => {
                steps.push(bracketed(name, lenient)?);
            }
            _ => steps.push(Step::Key(name.to_owned())),
        }
        rest = after;
    }
    Ok(Query(steps))
}

fn bracketed(inner: &str, lenient: bool) -> Result<Step, String> {
    let inner = if lenient { inner.trim() } else { inner };
    if let Some(condition) = inner.strip_prefix('?') {
        let condition = match parenthesised(condition) {
            Some(condition) => condition,
            None if lenient => condition.trim(),
            None => return Err(format!("a filter needs parentheses: `[?({condition})]`")),
        };
        if condition.trim().is_empty() {
            return Err("a filter is empty".to_owned());
        }
        return Ok(Step::Filter(Filter::new(condition)));
    }
    if let Some(script) = parenthesised(inner) {
        return Ok(Step::Script(script.to_owned()));
    }
    if inner == "*" {
        Ok(Step::Wildcard)
    } else if let Ok(index) = inner.parse() {
        Ok(Step::Index(index))
    } else if let Some((key, value)) = inner
        .split_once('=')
        .filter(|_| !inner.starts_with(['\'', '"']))
    {
        Err(format!(
            "`[{inner}]` is kustomize's syntax; write `[?(@.{key}==\"{value}\")]`"
        ))
    } else if unquoted(inner).any(|(_, c)| c == ',' || c == ':') {
        Ok(Step::Selector(inner.to_owned()))
    } else if inner.starts_with(['\'', '"']) {
        quoted_key(inner)
            .map(Step::Key)
            .ok_or_else(|| format!("`{inner}` is not a quoted key"))
    } else if inner.is_empty() || inner.trim() != inner {
        Err(format!("`[{inner}]` is empty, or has spaces"))
    } else {
        Ok(Step::Key(inner.to_owned()))
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("$")?;
        let mut after_descend = false;
        for step in &self.0 {
            if after_descend {
                f.write_str(step.to_string().trim_start_matches('.'))?;
            } else {
                step.fmt(f)?;
            }
            after_descend = *step == Step::Descend;
        }
        Ok(())
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => write_key(f, key),
            Self::Index(index) => write!(f, "[{index}]"),
            Self::Wildcard => f.write_str("[*]"),
            Self::Descend => f.write_str(".."),
            Self::Selector(selector) => write!(f, "[{selector}]"),
            Self::Filter(condition) => write!(f, "[?({condition})]"),
            Self::Script(script) => write!(f, "[({script})]"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_applier_reads_is_written_back_in_one_spelling() {
        for (text, spelling) in [
            ("$.a[0].b[-1]", "$.a[0].b[-1]"),
            ("$.dash-key.0", "$.dash-key['0']"),
            ("$[\"a.b/c\"]['d']", "$['a.b/c'].d"),
            (
                "$.a[?(@.n=='x]' && @.m==1)].b",
                "$.a[?(@.n=='x]' && @.m==1)].b",
            ),
            ("$.x--y.zone-2east.zone-2", "$['x--y']['zone-2east'].zone-2"),
            ("$.'a b'.c.", "$['a b'].c"),
            ("$..a.*", "$..a[*]"),
            ("$['it\\'s']", "$[\"it's\"]"),
        ] {
            let query = Query::parse(text).unwrap();
            assert_eq!(query.to_string(), spelling);
            assert_eq!(Query::parse_for_applier(spelling).unwrap(), query);
        }
    }

    #[test]
    fn any_key_is_written_so_that_the_applier_reads_it() {
        let alphabet: Vec<char> = "ae-_02.,:'\"\\[]()*$@= \né".chars().collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            // The first few characters make the keys that are written after a dot.
            let letters = &alphabet[..random.choice([6, alphabet.len()]).unwrap()];
            let key: String = (0..random.usize(..6))
                .map(|_| random.choice(letters).unwrap())
                .collect();
            let path = FieldPath(vec![Segment::key(&key)]);
            let read = Query::parse_for_applier(&path.to_string());
            assert_eq!(read, Ok(Query::from(&path)), "{path}");
        }
    }

    #[test]
    fn an_empty_filter_is_refused_in_both_spellings() {
        for text in ["$.a[?]", "$.a[? ]", "$.a[?( )]"] {
            assert_eq!(
                Query::parse_lenient(text),
                Err("a filter is empty".to_owned())
            );
        }
    }

    #[test]
    fn what_the_applier_refuses_is_refused() {
        for text in [
            "",
            ".a",
            "{.a}",
            "$.a\\.b",
            "$.a[name=x]",
            "$.a[?@.n==1]",
            "$.a[",
            "$.a[]",
            "$a",
        ] {
            assert!(Query::parse(text).is_err(), "{text}");
        }
        assert_eq!(
            Query::parse_lenient("$.a[?@.n==1]").unwrap().to_string(),
            "$.a[?(@.n==1)]"
        );
    }
}
