//! A link that is not a Destination, such as a Trigger's `broker`, as its author wrote it.

use crate::knative::links::{Notation, POINTER_FIELDS, PointerField};
use crate::knative::reference::Reference;
use crate::object::{GroupKind, Object, group_of};
use crate::path::FieldPath;
use crate::yaml::Node;

pub(crate) struct PointerSite<'a> {
    pub(crate) field: &'static PointerField,
    pub(crate) path: FieldPath,
    pub(crate) node: Node<'a>,
}

pub(super) fn find<'a>(object: &Object<'a>) -> Vec<PointerSite<'a>> {
    let mut sites = Vec::new();
    for field in POINTER_FIELDS
        .iter()
        .filter(|field| field.holder == object.kind)
    {
        let path = FieldPath::of(&["spec", field.key]);
        if let Some(node) = object
            .node
            .at(&path)
            .filter(|node| !node.is_null() && node.as_str() != Some(""))
        {
            sites.push(PointerSite { field, path, node });
        }
    }
    sites
}

impl<'a> PointerSite<'a> {
    /// The value of a key of the reference, unless that is empty.
    pub(crate) fn text(&self, key: &str) -> Option<&'a str> {
        self.node.get_str(key).filter(|text| !text.is_empty())
    }

    /// The kind that it names, by a name or by a selector.
    pub(crate) fn kind(&self) -> Option<GroupKind<'a>> {
        if let Notation::Name(kind) = self.field.notation {
            return Some(kind);
        }
        let group = self
            .text("apiVersion")
            .map(group_of)
            .or(self.node.get_str("group"))?;
        Some(GroupKind::new(group, self.text("kind")?))
    }

    /// There is none if it is malformed, or if it selects by labels.
    pub(crate) fn reference(&self) -> Option<Reference<'a>> {
        let name = match self.field.notation {
            Notation::Name(_) => self.node.as_str(),
            Notation::LocalReference | Notation::Reference => self.text("name"),
        };
        Some(Reference {
            api_version: self.text("apiVersion"),
            group: self.text("group"),
            kind: self.kind()?,
            name: name?,
            namespace: self.text("namespace"),
            address: None,
        })
    }

    /// The field that has the target's name.
    pub(crate) fn name_path(&self) -> FieldPath {
        match self.field.notation {
            Notation::Name(_) => self.path.clone(),
            Notation::LocalReference | Notation::Reference => self.path.key("name"),
        }
    }

    /// The label selector of a subject that has no name.
    pub(crate) fn selector(&self) -> Option<Node<'a>> {
        self.node
            .get("selector")
            .filter(|selector| selector.is_map())
    }

    /// True if it could be made to name an object in another namespace.
    pub(crate) fn can_name_a_namespace(&self) -> bool {
        self.field.notation == Notation::Reference || self.text("namespace").is_some()
    }
}
