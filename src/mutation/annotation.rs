//! Reads `config.kubernetes.io/apply-time-mutation` as the applier does, and changes single entries of it.

use std::mem::replace;

use serde_json::Value as Json;

use super::entry::{Entry, Line, SourceRef};
use crate::diagnostic::{Code, Diagnostic};
use crate::object::Object;
use crate::object::known::MUTATIONS;
use crate::path::FieldPath;
use crate::yaml::{self, Edit, Node, Splice, Tree};

#[derive(Default)]
pub(crate) struct Annotation {
    pub(crate) text: String,
    pub(crate) entries: Vec<Entry>,
    is_flow: bool,
}

fn malformed(why: impl std::fmt::Display, help: &str) -> Diagnostic {
    let message = format!("the mutation annotation does not parse: {why}");
    Diagnostic::new(Code::InvalidMutation, message, help)
}

impl Annotation {
    pub(crate) fn read(object: &Object<'_>) -> Result<Self, Diagnostic> {
        let read = match object.annotations().and_then(|it| it.get(MUTATIONS)) {
            None => return Ok(Self::default()),
            Some(node) if node.is_map() || node.is_list() => {
                Err(malformed("it is not a string", "put `|` after its key"))
            }
            Some(node) => Self::parse(node.as_str().unwrap_or_default()),
        };
        read.map_err(|problem| object.flag(&FieldPath::annotation(MUTATIONS), problem))
    }

    pub(crate) fn parse(text: &str) -> Result<Self, Diagnostic> {
        let tree = Tree::parse_unambiguous(text)
            .map_err(|error| malformed(error.message, "correct its YAML"))?;
        let list = tree.documents().next().filter(|list| !list.is_null());
        if list.is_some_and(|list| !list.is_list()) {
            return Err(malformed("it is not a list", "start each entry with `- `"));
        }
        let mut entries = Vec::new();
        for (number, node) in (1..).zip(list.into_iter().flat_map(Node::items)) {
            let flawed = |(why, help)| malformed(format!("entry {number} {why}"), help);
            entries.push(read_entry(node).map_err(flawed)?);
        }
        entries.shrink_to_fit();
        Ok(Self {
            text: text.to_owned(),
            entries,
            is_flow: list.is_some_and(Node::is_flow),
        })
    }

    /// True if adding entries and taking them away again gives this very text.
    pub(crate) fn is_block_list(&self) -> bool {
        !self.is_flow && !self.entries.is_empty()
    }

    /// The text with `lines` for its entries. Those that stay keep their bytes.
    pub(crate) fn with(&self, lines: &[Line]) -> String {
        let entries = || lines.iter().map(|line| &line.entry);
        let reads_right =
            |text: &String| Self::parse(text).is_ok_and(|read| read.entries.iter().eq(entries()));
        self.edited(lines)
            .filter(reads_right)
            .unwrap_or_else(|| entries().map(|entry| block_entry(entry, 0)).collect())
    }

    fn edited(&self, lines: &[Line]) -> Option<String> {
        if self.entries.is_empty() {
            return None;
        }
        let (mut renames, mut added) = (Vec::new(), Vec::new());
        let mut fates = vec![EntryFate::Goes; self.entries.len()];
        for Line { entry, place, .. } in lines {
            let Some(place) = *place else {
                added.push(entry);
                continue;
            };
            let (mut old, new) = (self.entries[place].clone(), &entry.source_ref);
            let old_name = replace(&mut old.source_ref.name, new.name.clone());
            let old_namespace = replace(&mut old.source_ref.namespace, new.namespace.clone());
            if old != *entry {
                fates[place] = EntryFate::Becomes(entry);
                continue;
            }
            fates[place] = EntryFate::Stays;
            let source = FieldPath::default().index(place).key("sourceRef");
            if old_name != new.name {
                renames.push(Edit::set(source.key("name"), new.name.clone()));
            }
            if old_namespace != new.namespace {
                renames.push(Edit::set(source.key("namespace"), new.namespace.clone()));
            }
        }
        let text = if renames.is_empty() {
            self.text.clone()
        } else {
            yaml::edit_text(&self.text, &renames)?
        };
        let edit = if self.is_flow { edit_flow } else { edit_block };
        edit(&text, &fates, &added)
    }
}

/// What happens to an entry of today's annotation.
#[derive(Clone, Copy)]
enum EntryFate<'e> {
    Stays,
    Becomes(&'e Entry),
    Goes,
}

fn edit_block(text: &str, fates: &[EntryFate<'_>], added: &[&Entry]) -> Option<String> {
    // A missing final newline is put back at the end, so that the scalar's header can stay.
    let whole_lines = if text.ends_with('\n') {
        text.to_owned()
    } else {
        format!("{text}\n")
    };
    let tree = Tree::parse_unambiguous(&whole_lines).ok()?;
    let list = tree.documents().next()?;
    let indent = list.span().start - list.item_lines(0)?.start;
    let mut splices = Vec::new();
    for (place, fate) in fates.iter().enumerate() {
        let text = match fate {
            EntryFate::Stays => continue,
            EntryFate::Becomes(entry) => block_entry(entry, indent),
            EntryFate::Goes => String::new(),
        };
        splices.push(Splice {
            range: list.item_lines(place)?,
            text,
        });
    }
    let added = added.iter().map(|entry| block_entry(entry, indent));
    splices.push(Splice::insert(whole_lines.len(), added.collect()));
    let mut edited = yaml::apply_splices(&whole_lines, 0..whole_lines.len(), &mut splices)?;
    if !text.ends_with('\n') {
        edited.pop();
    }
    Some(edited)
}

fn edit_flow(text: &str, fates: &[EntryFate<'_>], added: &[&Entry]) -> Option<String> {
    let tree = Tree::parse_unambiguous(text).ok()?;
    let items: Vec<Node<'_>> = tree.documents().next()?.items().collect();
    let as_json = |entry: &Entry| serde_json::to_string(entry).unwrap_or_default();
    let (first, last) = (items.first()?.span().start, items.last()?.span().end);
    let mut inside = String::new();
    for (place, fate) in fates.iter().enumerate() {
        let item = match fate {
            EntryFate::Stays => items[place].source().to_owned(),
            EntryFate::Becomes(entry) => as_json(entry),
            EntryFate::Goes => continue,
        };
        if !inside.is_empty() {
            inside.push_str(text.get(items[place - 1].span().end..items[place].span().start)?);
        }
        inside.push_str(&item);
    }
    for entry in added {
        inside.extend([if inside.is_empty() { "" } else { ", " }, &as_json(entry)]);
    }
    Some(format!("{}{inside}{}", &text[..first], text.get(last..)?))
}

fn block_entry(entry: &Entry, indent: usize) -> String {
    let mut out = String::new();
    if let Ok(Json::Object(fields)) = serde_json::to_value(entry) {
        fields
            .iter()
            .for_each(|(key, value)| yaml::inline_field(&mut out, indent + 2, key, value));
        out.replace_range(indent..=indent, "-");
    }
    out
}

/// What is wrong with an entry, and the way out.
type Flaw = (String, &'static str);

fn read_entry(node: Node<'_>) -> Result<Entry, Flaw> {
    let source = field(node, "sourceRef")
        .filter(|source| source.is_map())
        .ok_or_else(|| missing("sourceRef"))?;
    let required = |map, key| {
        text(map, key)?
            .filter(|text| !text.is_empty())
            .ok_or_else(|| missing(key))
    };
    let source_ref = SourceRef {
        api_version: text(source, "apiVersion")?,
        group: text(source, "group")?,
        kind: required(source, "kind")?,
        name: required(source, "name")?,
        namespace: text(source, "namespace")?,
    };
    Ok(Entry {
        source_ref,
        source_path: required(node, "sourcePath")?,
        target_path: required(node, "targetPath")?,
        token: text(node, "token")?,
    })
}

fn missing(key: &str) -> Flaw {
    (
        format!("has no `{key}`"),
        "each entry needs `sourceRef` (with `kind` and `name`), `sourcePath` and `targetPath`",
    )
}

/// Go matches keys in any letter case.
fn field<'t>(map: Node<'t>, key: &str) -> Option<Node<'t>> {
    map.get(key).or_else(|| {
        map.entries()
            .into_iter()
            .find(|(other, _)| other.eq_ignore_ascii_case(key))
            .map(|(_, value)| value)
    })
}

fn text(map: Node<'_>, key: &str) -> Result<Option<String>, Flaw> {
    let Some(node) = field(map, key).filter(|node| !node.is_null()) else {
        return Ok(None);
    };
    let why = match node.as_str() {
        Some(text) if node.is_plain() && yaml::retyped_by_yaml_1_1(text) => {
            format!("has `{key}: {text}`, which kpt reads as a number or a boolean")
        }
        Some(text) => return Ok(Some(text.to_owned())),
        None => format!("has a `{key}` that is not a string"),
    };
    Err((why, "put the value in quotes"))
}
