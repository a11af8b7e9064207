//! How the applier reads what the checks here judge.

use std::fmt;

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::mutation::{Line, Overwrite, depends_on};
use crate::object::known::DEPENDS_ON;
use crate::object::{Index, Key, Object};
use crate::path::{FieldPath, Query, Step};
use crate::wording::clip;
use crate::yaml::Value;

/// `role` is the key that the path stands under.
pub(super) fn parse_path(role: &str, path: &str) -> Result<Query, Diagnostic> {
    let query = Query::parse_for_applier(path);
    query.map_err(|why| {
        Diagnostic::new(
            Code::InvalidPath,
            format!("the applier cannot read the `{role}` `{}`", clip(path)),
            why,
        )
    })
}

/// The object with this identity that will be applied. The applier follows no rename.
pub(super) fn find<'a>(key: Key<'_>, index: &Index<'a>) -> Option<&'a Object<'a>> {
    let copies = index.find_unrenamed(key);
    copies
        .ids()
        .iter()
        .map(|&id| index.object(id))
        .filter(|object| !object.is_local_config())
        .min_by_key(|object| object.origin.is_in_unapplied_file)
}

/// Each entry of `depends-on`: what it names, or its text if that is malformed.
pub(super) fn dependencies<'a>(
    context: &Context<'a>,
    object: &Object<'a>,
) -> impl Iterator<Item = Result<Key<'a>, &'a str>> + use<'a> {
    let is_read = object.annotation(DEPENDS_ON).is_some() && !object.is_local_config();
    let text = is_read.then(|| {
        context
            .edits
            .applied(object)
            .at(&FieldPath::annotation(DEPENDS_ON))?
            .as_str()
    });
    let entries = text.flatten().into_iter().flat_map(|text| text.split(','));
    entries.map(|entry| depends_on::parse_entry(entry).ok_or(entry.trim()))
}

/// An object that must be applied before its holder.
pub(super) struct Need<'a> {
    pub(super) holder: &'a Object<'a>,
    pub(super) key: Key<'a>,
    /// The mutation that reads it. An entry of `depends-on` has none.
    pub(super) line: Option<&'a Line>,
}

impl Need<'_> {
    pub(super) fn flag(&self, diagnostic: Diagnostic) -> Diagnostic {
        match self.line {
            Some(line) => line.flag(diagnostic),
            None => self
                .holder
                .flag(&FieldPath::annotation(DEPENDS_ON), diagnostic),
        }
    }
}

impl fmt::Display for Need<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(_) => write!(f, "the source {}", self.key),
            None => write!(f, "the dependency {}", self.key),
        }
    }
}

/// The sources of the object's mutations, then its dependencies.
pub(super) fn needs<'a>(context: &Context<'a>, holder: &'a Object<'a>) -> Vec<Need<'a>> {
    let need = |key, line| Need { holder, key, line };
    let lines = context.mutations(holder).iter();
    let sources = lines.map(|line| need(line.entry.source_ref.key(), Some(line)));
    let dependencies = dependencies(context, holder).flatten();
    sources
        .chain(dependencies.map(|key| need(key, None)))
        .collect()
}

/// Where a path stops matching: `step` selects nothing in `value`, which is at `field`.
pub(super) struct DeadEnd<'v> {
    pub(super) field: FieldPath,
    pub(super) value: Value<'v>,
    pub(super) step: &'v Step,
}

/// There is none if the path matches, branches, or cannot be evaluated.
pub(super) fn dead_end<'v>(query: &'v Query, object: Value<'v>) -> Option<DeadEnd<'v>> {
    let (mut field, mut value) = (FieldPath::default(), object);
    for step in &query.0 {
        match &Query(vec![step.clone()]).select(value).ok()?[..] {
            [] => return Some(DeadEnd { field, value, step }),
            [(below, child)] => (field, value) = (field.join(&below.0), *child),
            _ => return None,
        }
    }
    None
}

/// True if a mutation will put a value of any shape at this field, in it or around it. One with a
/// token leaves a string.
pub(super) fn may_be_replaced(
    context: &Context<'_>,
    object: &Object<'_>,
    field: &FieldPath,
) -> bool {
    let mut overwrites = Overwrite::overlapping(context.sites.overwrites(object.id), field);
    overwrites.any(|overwrite| overwrite.entry.token().is_none())
}
