//! Evaluates queries. Filters, slices and unions are left to `jsonpath-rust`.

use jsonpath_rust::parser::parse_json_path;
use jsonpath_rust::query::js_path_process;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::applier::RFC_FUNCTIONS;
use super::data::{Data, Shape};
use super::field::{FieldPath, Segment};
use super::query::{Query, Step, bracketed, closing_bracket, unquoted};
use crate::limits::MAX_PATH_MATCHES;

impl Step {
    /// The child that a key or an index names, where nothing is known of the parent.
    pub(crate) fn segment(&self) -> Option<Segment> {
        self.names(None)
    }

    /// [`Self::names_in`] for JSON.
    pub(crate) fn names(&self, value: Option<&Json>) -> Option<Segment> {
        self.names_in(value)
    }

    /// The one child that a key or an index names, whether or not it exists.
    pub(crate) fn names_in<D: Data>(&self, value: Option<D>) -> Option<Segment> {
        match (self, value.map(D::shape)) {
            (Self::Key(key), Some(Shape::List)) => Some(
                key.parse()
                    .map_or_else(|_| Segment::key(key), Segment::Index),
            ),
            (Self::Key(key), _) => Some(Segment::key(key)),
            (Self::Index(index), Some(Shape::Map)) => Some(Segment::key(&index.to_string())),
            (Self::Index(index), _) => {
                let from_end = || {
                    let back = usize::try_from(index.unsigned_abs()).ok()?;
                    value?.children().len().checked_sub(back)
                };
                let index = usize::try_from(*index).ok().or_else(from_end);
                Some(Segment::Index(index.unwrap_or(usize::MAX)))
            }
            _ => None,
        }
    }

    /// Adds what this step selects in `value`, which is at `path`, to `found`.
    pub(crate) fn select<D: Data>(
        &self,
        path: &FieldPath,
        value: D,
        found: &mut Vec<(FieldPath, D)>,
    ) -> Result<(), String> {
        if found.len() > MAX_PATH_MATCHES {
            return Err(format!(
                "it visits more than the limit of {MAX_PATH_MATCHES} fields"
            ));
        }
        let selected = match self {
            Self::Key(_) | Self::Index(_) => {
                let segment = self.names_in(Some(value));
                segment
                    .and_then(|segment| Some((segment.clone(), value.child(&segment)?)))
                    .into_iter()
                    .collect()
            }
            Self::Wildcard => value.children(),
            Self::Descend => {
                found.push((path.clone(), value));
                return value
                    .children()
                    .into_iter()
                    .try_for_each(|(segment, child)| {
                        self.select(&path.child(segment), child, found)
                    });
            }
            Self::Selector(selector) => by_rfc(&format!("$[{selector}]"), value)?,
            Self::Filter(condition) => {
                by_rfc(&format!("$[?{}]", Condition::parse(condition)?.rfc), value)?
            }
            Self::Script(script) => return Err(format!("only the applier evaluates `({script})`")),
        };
        found.extend(
            selected
                .into_iter()
                .map(|(segment, child)| (path.child(segment), child)),
        );
        Ok(())
    }

    /// What a filter reads of each candidate: for `@.a.b == 1`, the path `a.b`.
    pub(crate) fn reads(&self) -> Vec<FieldPath> {
        match self {
            Self::Filter(condition) => {
                Condition::parse(condition).map_or_else(|_| Vec::new(), |c| c.reads)
            }
            _ => Vec::new(),
        }
    }
}

fn by_rfc<D: Data>(query: &str, value: D) -> Result<Vec<(Segment, D)>, String> {
    let unreadable = |_| {
        format!(
            "`{}` is not a filter, slice or union that can be evaluated offline",
            &query[1..]
        )
    };
    let parsed = parse_json_path(query).map_err(unreadable)?;
    let json = value.to_json();
    let matches = js_path_process(&parsed, &json).map_err(unreadable)?;
    // Addresses identify the matches exactly; the crate's path strings would have to be unescaped.
    let addresses = (&json).children().into_iter();
    let by_address: FxHashMap<*const Json, (Segment, D)> = addresses
        .map(|(_, child)| std::ptr::from_ref(child))
        .zip(value.children())
        .collect();
    let located = matches
        .into_iter()
        .filter_map(|found| by_address.get(&std::ptr::from_ref(found.val)).cloned());
    Ok(located.collect())
}

/// A filter's condition in RFC 9535's spelling, and the fields that it reads.
struct Condition {
    rfc: String,
    reads: Vec<FieldPath>,
}

impl Condition {
    fn parse(text: &str) -> Result<Self, String> {
        let mut condition = Self {
            rfc: String::new(),
            reads: Vec::new(),
        };
        let mut copied = 0;
        for (offset, c) in unquoted(text) {
            if offset < copied {
                continue;
            }
            // Each of these can make the work grow faster than the data.
            if matches!(c, '$' | '?') || text[offset..].starts_with("..") {
                return Err(
                    "a filter may read only fields of `@`, with no `$`, `..` or inner filter"
                        .to_owned(),
                );
            }
            if c == '@' {
                condition.rfc.push_str(&text[copied..=offset]);
                copied = offset + 1 + condition.take_fields(&text[offset + 1..])?;
            }
        }
        condition.rfc.push_str(&text[copied..]);
        if RFC_FUNCTIONS
            .iter()
            .any(|name| text.contains(&format!("{name}(")))
            && text.contains('{')
        {
            return Err("a regular expression in a filter may not repeat with `{n}`".to_owned());
        }
        Ok(condition)
    }

    /// Copies the keys and indices at the start of `text`, and returns their length.
    fn take_fields(&mut self, text: &str) -> Result<usize, String> {
        let mut rest = text;
        let mut read = FieldPath::default();
        loop {
            let step = if let Some(after) = rest.strip_prefix('.') {
                let is_name = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
                let (name, after) =
                    after.split_at(after.find(|c| !is_name(c)).unwrap_or(after.len()));
                if name.is_empty() {
                    break;
                }
                rest = after;
                name.parse()
                    .map_or_else(|_| Step::Key(name.to_owned()), Step::Index)
            } else if rest.starts_with('[') {
                let end = closing_bracket(rest)?;
                match bracketed(&rest[1..end], true)? {
                    step @ (Step::Key(_) | Step::Index(0..)) => {
                        rest = &rest[end + 1..];
                        step
                    }
                    _ => break,
                }
            } else {
                break;
            };
            match &step {
                Step::Key(key) if !key.contains(['\'', '\\']) => {
                    self.rfc.push_str(&format!("['{key}']"))
                }
                _ => self.rfc.push_str(&step.to_string()),
            }
            read.0.extend(step.segment());
        }
        self.reads.push(read);
        Ok(text.len() - rest.len())
    }
}

impl Query {
    /// Every match, with its concrete path.
    pub(crate) fn select<D: Data>(&self, root: D) -> Result<Vec<(FieldPath, D)>, String> {
        let mut found = vec![(FieldPath::default(), root)];
        for step in &self.0 {
            let mut next = Vec::new();
            for (path, value) in &found {
                step.select(path, *value, &mut next)?;
            }
            found = next;
        }
        Ok(found)
    }

    /// The value, if exactly one matches.
    pub(crate) fn single<D: Data>(&self, root: D) -> Option<D> {
        match self.select(root).ok()?.as_slice() {
            [(_, value)] => Some(*value),
            _ => None,
        }
    }

    /// Every field that the query stands for, absent ones too. Where it cannot tell which
    /// children are meant, it gives their parent.
    pub(crate) fn places(&self, root: impl Data) -> Vec<FieldPath> {
        let mut done = Vec::new();
        let mut open = vec![FieldPath::default()];
        for step in &self.0 {
            let mut next = Vec::new();
            for path in open {
                let value = path.get_in(root);
                let mut found = Vec::new();
                if let Some(segment) = step.names_in(value) {
                    next.push(path.child(segment));
                } else if value.is_some_and(|value| step.select(&path, value, &mut found).is_ok()) {
                    next.extend(found.into_iter().map(|(path, _)| path));
                } else {
                    done.push(path);
                }
            }
            next.sort();
            next.dedup();
            open = next;
        }
        done.extend(open);
        done
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn paths(query: &str, root: &Json) -> Vec<String> {
        let found = Query::parse(query).unwrap().select(root).unwrap();
        found.iter().map(|(path, _)| path.to_string()).collect()
    }

    #[test]
    fn matches_come_with_concrete_paths() {
        let root =
            json!({"a": [{"dash-key": "x", "n": 1}, {"dash-key": "y", "n": 1}], "b.c": {"n": 2}});
        assert_eq!(paths("$.a[-1].n", &root), ["$.a[1].n"]);
        assert_eq!(paths("$.a.0.n", &root), ["$.a[0].n"]);
        assert_eq!(
            paths("$.a[?(@.dash-key=='y' && @.n==1)].n", &root),
            ["$.a[1].n"]
        );
        assert_eq!(paths("$.a[0:1]", &root), ["$.a[0]"]);
        assert_eq!(paths("$..n", &root), ["$.a[0].n", "$.a[1].n", "$['b.c'].n"]);
        assert_eq!(paths("$.a[-3]", &root), [""; 0]);
    }

    #[test]
    fn places_include_absent_fields() {
        let places = |query| Query::parse(query).unwrap().places(&json!({"a": [{}, {}]}));
        assert_eq!(places("$.a[*].id").len(), 2);
        assert_eq!(places("$.b[*].id"), [FieldPath::of(&["b"])]);
    }
}
