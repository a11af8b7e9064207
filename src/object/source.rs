//! One parsed input, and where its objects are.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::secrets::{may_hold_secret, overlaps_any, secret_spans};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Location};
use crate::limits::NODES_PER_OBJECT;
use crate::yaml::{Encoding, Lines, Node, NodeBudget, Splice, SyntaxError, Tree, apply_splices};

/// A file's name and content.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    /// The name that findings use. Directories are separated by `/`.
    pub name: String,
    /// UTF-8 or UTF-16 text.
    pub bytes: Vec<u8>,
}

impl File {
    /// A file with this name and content.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            name: name.into(),
            bytes: bytes.into(),
        }
    }

    /// Its text, for finding ASCII words in it whatever its encoding is.
    pub(crate) fn text(&self) -> Cow<'_, str> {
        let text = String::from_utf8_lossy(&self.bytes);
        match text.contains('\0') {
            true => text.replace(['\0', '\u{fffd}'], "").into(),
            false => text,
        }
    }
}

/// Where an object is, as node ids.
#[derive(Debug, Clone, Copy)]
pub(super) struct ObjectNodes {
    pub(super) object: u32,
    /// The object, or the outermost List that holds it.
    pub(super) item: u32,
    pub(super) document: u32,
}

#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) tree: Arc<Tree>,
    pub(crate) encoding: Encoding,
    /// The host made this text from files, so its lines mean nothing to the user.
    pub(crate) is_resource_list: bool,
    pub(super) objects: Vec<ObjectNodes>,
    lines: OnceLock<(Lines, Vec<Range<usize>>)>,
}

/// A file that could not be parsed.
pub(crate) struct Unparsed {
    pub(crate) diagnostics: Diagnostics,
    /// It may be well-formed, but it is too large or too deep.
    pub(crate) is_over_limit: bool,
    pub(crate) text: String,
}

impl Unparsed {
    fn new(name: &str, errors: &[SyntaxError], text: String) -> Self {
        let lines = Lines::new(&text);
        let may_show_secret = may_hold_secret(&text);
        let problems = errors.iter().map(|error| {
            let (mut position, _) = lines.position(&text, error.offset..error.offset + 1);
            if may_show_secret {
                position.hide_text();
            }
            error.to_problem().at(Location {
                position: Some(position),
                ..Location::file(name)
            })
        });
        Self {
            diagnostics: problems.collect(),
            is_over_limit: errors.iter().any(SyntaxError::is_over_limit),
            text,
        }
    }
}

impl Source {
    pub(crate) fn parse(file: File) -> Result<Self, Unparsed> {
        Self::parse_within(file, &NodeBudget::default())
    }

    /// Like [`Self::parse`], for a file that will be held together with others.
    pub(crate) fn parse_within(file: File, budget: &NodeBudget) -> Result<Self, Unparsed> {
        let File { name, bytes } = file;
        let (encoding, text) = Encoding::decode(bytes)
            .map_err(|(error, text)| Unparsed::new(&name, &[error], text))?;
        Self::from_text(name, encoding, text, budget)
    }

    fn from_text(
        name: String,
        encoding: Encoding,
        text: String,
        budget: &NodeBudget,
    ) -> Result<Self, Unparsed> {
        let tree = Tree::parse_within(text, budget)
            .map_err(|(error, text)| Unparsed::new(&name, &[error], text))?;
        let mut documents = tree.documents().filter(|document| !document.is_null());
        let list = documents.next().filter(|first| {
            first.get_str("kind") == Some("ResourceList") && documents.next().is_none()
        });
        drop(documents);
        let mut objects = Vec::new();
        match list {
            Some(list) => list
                .items_in(&["items"])
                .for_each(|item| find_objects(item, item, list, &mut objects)),
            None => tree
                .documents()
                .for_each(|document| find_objects(document, document, document, &mut objects)),
        }
        let is_resource_list = list.is_some();
        if let Err(refusal) = budget.spend(objects.len() * NODES_PER_OBJECT) {
            return Err(Unparsed::new(&name, &[refusal], tree.into_text()));
        }

        // Duplicate keys in YAML that is not a manifest are not our business.
        let manifests: Vec<Range<usize>> = match tree.ambiguities() {
            [] => Vec::new(),
            _ => tree
                .documents()
                .filter(|document| is_manifest(*document))
                .map(Node::span)
                .collect(),
        };
        let in_manifest =
            |error: &&SyntaxError| overlaps_any(&manifests, &(error.offset..error.offset + 1));
        let errors: Vec<SyntaxError> = tree
            .ambiguities()
            .iter()
            .filter(in_manifest)
            .cloned()
            .collect();
        if !errors.is_empty() {
            return Err(Unparsed::new(&name, &errors, tree.into_text()));
        }
        Ok(Self {
            name,
            tree: Arc::new(tree),
            encoding,
            is_resource_list,
            objects,
            lines: OnceLock::new(),
        })
    }

    pub(crate) fn has_objects(&self) -> bool {
        !self.objects.is_empty()
    }

    /// The ResourceList itself, if this is one.
    pub(crate) fn resource_list(&self) -> Option<Node<'_>> {
        self.tree
            .documents()
            .find(|document| !document.is_null())
            .filter(|_| self.is_resource_list)
    }

    pub(crate) fn spliced(&self, splices: &mut Vec<Splice>) -> Result<String, Diagnostic> {
        spliced(&self.name, self.tree.text(), splices)
    }

    /// As [`Self::spliced`]. If nothing else has the tree, that makes room for the new text.
    pub(crate) fn into_spliced(
        self: Arc<Self>,
        splices: &mut Vec<Splice>,
    ) -> Result<String, Diagnostic> {
        let (name, tree) = (self.name.clone(), Arc::clone(&self.tree));
        drop(self);
        let text = Arc::try_unwrap(tree).map_or_else(|it| it.text().to_owned(), Tree::into_text);
        spliced(&name, &text, splices)
    }

    /// This file with other content.
    pub(crate) fn with_text(&self, text: String) -> Result<Self, Unparsed> {
        Self::from_text(
            self.name.clone(),
            self.encoding,
            text,
            &NodeBudget::default(),
        )
    }

    pub(crate) fn locate(&self, span: Range<usize>) -> Location {
        let text = self.tree.text();
        let (lines, secrets) = self
            .lines
            .get_or_init(|| (Lines::new(text), secret_spans(&self.tree)));
        let (mut position, shown) = lines.position(text, span);
        if overlaps_any(secrets, &shown) {
            position.hide_text();
        }
        Location {
            position: Some(position),
            ..Location::file(&self.name)
        }
    }
}

fn spliced(name: &str, text: &str, splices: &mut Vec<Splice>) -> Result<String, Diagnostic> {
    apply_splices(text, 0..text.len(), splices).ok_or_else(|| {
        let help = "write out the objects that this file repeats through aliases";
        Diagnostic::new(Code::EditRefused, "two edits overlap", help).at(Location::file(name))
    })
}

pub(crate) fn is_manifest(node: Node<'_>) -> bool {
    node.get_str("apiVersion").is_some() && node.get_str("kind").is_some()
}

/// The kind of a `List`, or of a typed one such as `ServiceList`.
pub(crate) fn list_kind(node: Node<'_>) -> Option<&str> {
    let kind = node.get_str("kind").filter(|kind| kind.ends_with("List"))?;
    node.get("items")?.is_list().then_some(kind)
}

fn find_objects(
    node: Node<'_>,
    item: Node<'_>,
    document: Node<'_>,
    objects: &mut Vec<ObjectNodes>,
) {
    if list_kind(node).is_some() {
        node.items_in(&["items"])
            .for_each(|inner| find_objects(inner, item, document, objects));
    } else if is_manifest(node) {
        objects.push(ObjectNodes {
            object: node.id(),
            item: item.id(),
            document: document.id(),
        });
    }
}
