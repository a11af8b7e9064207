//! Evaluates queries.

use serde_json::Value as Json;

use super::data::{Data, Shape};
use super::evaluate::SelectError;
use super::field::{FieldPath, Segment};
use super::query::{Query, Step};
use super::rfc::RfcSelector;
use super::scan::{quoted_key, split_unquoted};
use crate::limits::MAX_PATH_MATCHES;

/// Whose reading of a filter counts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Rfc,
    Applier,
}

impl Step {
    /// The child that a key or an index names, where nothing is known of the parent.
    pub(crate) fn segment(&self) -> Option<Segment> {
        self.names_in(None::<&Json>)
    }

    /// The one child that a key or an index names, whether or not it exists.
    pub(crate) fn names_in<D: Data>(&self, value: Option<D>) -> Option<Segment> {
        match (self, value.map(D::shape)) {
            (Self::Key(key), Some(Shape::List)) => match key.parse() {
                Ok(index) => Self::Index(index).names_in(value),
                Err(_) => Some(Segment::key(key)),
            },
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

    /// The fields that this step selects in `value`, which is at `path`. A filter means what the
    /// RFC says.
    pub(crate) fn places_in(
        &self,
        path: &FieldPath,
        value: impl Data,
    ) -> Result<Vec<FieldPath>, String> {
        self.places_as(Dialect::Rfc, path, value)
    }

    fn places_as(
        &self,
        dialect: Dialect,
        path: &FieldPath,
        value: impl Data,
    ) -> Result<Vec<FieldPath>, String> {
        let mut found = Vec::new();
        self.select_as(dialect, path, value, &mut found)
            .map_err(|error| error.to_string())?;
        Ok(found.into_iter().map(|(path, _)| path).collect())
    }

    fn select_as<D: Data>(
        &self,
        dialect: Dialect,
        path: &FieldPath,
        value: D,
        found: &mut Vec<(FieldPath, D)>,
    ) -> Result<(), SelectError> {
        if found.len() > MAX_PATH_MATCHES {
            let why = format!("it visits more than the limit of {MAX_PATH_MATCHES} fields");
            return Err(SelectError::Unknown(why));
        }
        if *self == Self::Descend {
            found.push((path.clone(), value));
        }
        for (segment, child) in self.children(dialect, value)? {
            let path = path.child(segment);
            if *self == Self::Descend {
                self.select_as(dialect, &path, child, found)?;
            } else {
                found.push((path, child));
            }
        }
        Ok(())
    }

    /// The children of `value` that this step goes on to.
    fn children<D: Data>(
        &self,
        dialect: Dialect,
        value: D,
    ) -> Result<Vec<(Segment, D)>, SelectError> {
        let selected = match self {
            Self::Key(_) | Self::Index(_) => Ok(self.named_child(value).into_iter().collect()),
            Self::Wildcard | Self::Descend => Ok(value.children()),
            Self::Filter(filter) if dialect == Dialect::Applier => {
                return filter.select_as_applier(value);
            }
            Self::Filter(filter) => filter.as_rfc().and_then(|rfc| rfc.select(value)),
            // The applier's unions need no quotes.
            Self::Selector(union) if dialect == Dialect::Applier && !union.contains([':', '(']) => {
                let keys = split_unquoted(union, ',').into_iter().map(str::trim);
                let steps = keys.map(|key| Self::Key(quoted_key(key).unwrap_or(key.to_owned())));
                Ok(steps.filter_map(|step| step.named_child(value)).collect())
            }
            Self::Selector(text) => RfcSelector::new(text).and_then(|rfc| rfc.select(value)),
            Self::Script(script) => Err(format!("only kpt can evaluate `({script})`")),
        };
        selected.map_err(SelectError::Unknown)
    }

    fn named_child<D: Data>(&self, value: D) -> Option<(Segment, D)> {
        let segment = self.names_in(Some(value))?;
        let child = value.child(&segment)?;
        Some((segment, child))
    }

    /// What a filter reads of each candidate: for `@.a.b == 1`, the path `a.b`.
    pub(crate) fn reads(&self) -> Vec<FieldPath> {
        match self {
            Self::Filter(filter) => filter.as_rfc().map_or(Vec::new(), |rfc| rfc.reads.clone()),
            _ => Vec::new(),
        }
    }
}

impl Query {
    /// Every match that the applier would find, with its concrete path.
    pub(crate) fn select<D: Data>(&self, root: D) -> Result<Vec<(FieldPath, D)>, SelectError> {
        let mut found = vec![(FieldPath::default(), root)];
        for step in &self.0 {
            let mut next = Vec::new();
            for (path, value) in &found {
                step.select_as(Dialect::Applier, path, *value, &mut next)?;
            }
            found = next;
        }
        Ok(found)
    }

    /// Every field that a query of the mapping stands for, absent ones too. Where it cannot tell
    /// which children are meant, it gives their parent.
    pub(crate) fn places(&self, root: impl Data) -> Vec<FieldPath> {
        self.places_as(Dialect::Rfc, root)
    }

    /// Like [`Self::places`], for a path that the applier reads.
    pub(crate) fn places_for_applier(&self, root: impl Data) -> Vec<FieldPath> {
        self.places_as(Dialect::Applier, root)
    }

    fn places_as(&self, dialect: Dialect, root: impl Data) -> Vec<FieldPath> {
        let mut done = Vec::new();
        let mut open = vec![FieldPath::default()];
        for step in &self.0 {
            let mut next = Vec::new();
            for path in open {
                let value = path.get_in(root);
                if let Some(segment) = step.names_in(value) {
                    next.push(path.child(segment));
                } else if let Some(value) = value
                    && let Ok(found) = step.places_as(dialect, &path, value)
                {
                    next.extend(found);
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
    fn a_bare_filter_tests_truth_for_the_applier_and_presence_for_us() {
        let root = json!([{"up": false}, {"up": true}, {}]);
        let query = Query::parse("$[?(@.up)]").unwrap();
        assert_eq!(paths("$[?(@.up)]", &root), ["$[1]"]);
        assert_eq!(query.places_for_applier(&root).len(), 1);
        assert_eq!(query.places(&root).len(), 2);
        assert_eq!(paths("$[2, '-3']", &root), ["$[2]", "$[0]"]);
    }

    #[test]
    fn places_include_absent_fields() {
        let places = |query| Query::parse(query).unwrap().places(&json!({"a": [{}, {}]}));
        assert_eq!(places("$.a[*].id").len(), 2);
        assert_eq!(places("$.b[*].id"), [FieldPath::of(&["b"])]);
    }
}
