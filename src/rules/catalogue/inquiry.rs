//! The search for one object's address: what it may ask, and how it reads objects.

use std::sync::OnceLock;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Mark};
use crate::knative::cluster::Cluster;
use crate::object::selectors::SelectorTree;
use crate::object::{GroupKind, Index, Key, Lookup, Object, ObjectId, url_has_placeholder};
use crate::path::{FieldPath, Query};
use crate::template::Blocked;
use crate::wording::{self, clip};
use crate::yaml::Node;

/// Says what of an object can be relied on before it is applied.
pub(crate) trait Certainty {
    /// Refuses a field that will change at apply time.
    fn require_field(&self, object: ObjectId, field: &FieldPath) -> Result<(), Diagnostic>;

    /// Refuses a name or a namespace that cannot stand in a host, and gives the namespace.
    fn require_name<'k>(
        &self,
        key: Key<'k>,
        object: Option<&Object<'_>>,
    ) -> Result<&'k str, Diagnostic>;
}

/// Gives the text of a field that exists only after creation, if it has been observed.
pub(crate) type Observe<'o> = dyn FnMut(Key<'_>, &Query) -> Result<Option<String>, Diagnostic> + 'o;

/// The Services whose selectors hold a placeholder, or a value that a mutation will change. Each is
/// filed under the part of its selector that is settled. It is built when first needed.
pub(crate) type UnsettledSelectors = OnceLock<SelectorTree<Vec<ObjectId>>>;

pub(crate) struct Inquiry<'q> {
    pub(crate) index: &'q Index<'q>,
    pub(crate) cluster: &'q Cluster<'q>,
    pub(crate) certainty: &'q dyn Certainty,
    pub(crate) unsettled: &'q UnsettledSelectors,
    pub(crate) observe: &'q mut Observe<'q>,
    pub(crate) key: Key<'q>,
    pub(crate) object: Option<&'q Object<'q>>,
    pub(crate) has_ca_certs: bool,
    /// The relative `uri` that will be joined to the address.
    pub(crate) uri: &'q str,
    /// A program of the user's reads the URL, and may have credentials that Knative lacks.
    pub(crate) is_for_program: bool,
    /// The reasons not to write the address that is found.
    pub(crate) doubts: &'q mut Diagnostics,
}

impl<'q> Inquiry<'q> {
    /// The whole of the target.
    pub(super) fn target(&self) -> Result<Field<'q>, Diagnostic> {
        let Some(object) = self.object else {
            let message = self.index.absence(self.key);
            let help = "its address is made from its fields, so add it to the package, or a rule with a `url` for it";
            return Err(Diagnostic::new(Code::TargetNotFound, message, help));
        };
        Ok(Field {
            key: self.key,
            ..self.read(object)
        })
    }

    pub(super) fn read(&self, object: &'q Object<'q>) -> Field<'q> {
        Field {
            object,
            key: self.index.key(object.id),
            path: FieldPath::default(),
            node: Some(object.node),
            certainty: self.certainty,
        }
    }

    /// The object that `naming`, a field of another, names by `key`.
    pub(super) fn named(&self, key: Key<'q>, naming: &Field<'_>) -> Result<Field<'q>, Diagnostic> {
        match self.index.find(key, naming.object) {
            Lookup::One(id) => self.as_named(self.read(self.index.object(id)), key, naming),
            Lookup::Absent => {
                let message = format!(
                    "`{}` of {} names {key}, which is not in the input ({})",
                    naming.path.dotted(),
                    naming.key,
                    self.index.nearest_advice(key)
                );
                let help = "add it, or a local-config copy of it, or write a rule with a `url`";
                Err(Diagnostic::new(Code::SiblingNotFound, message, help))
            }
            several => Err(self.index.ambiguity(&key.to_string(), several.ids())),
        }
    }

    /// The object of this kind that a Gateway API `parentRef` names.
    pub(super) fn parent(
        &self,
        kind: GroupKind<'q>,
        naming: &Field<'q>,
    ) -> Result<Field<'q>, Diagnostic> {
        let namespace = naming.get("namespace").text()?.or(naming.key.namespace);
        let name = naming.get("name").text()?.unwrap_or_default();
        self.named(kind.named(namespace, name), naming)
    }

    /// We rewrite no such field, so it names `key` even if `found` has been renamed since.
    fn as_named(
        &self,
        found: Field<'q>,
        key: Key<'q>,
        naming: &Field<'_>,
    ) -> Result<Field<'q>, Diagnostic> {
        if found.object.is_stand_in() {
            return Ok(Field { key, ..found });
        }
        // After a transformer, kustomize's own `nameReference` may yet mend the field.
        if found.key == key || !naming.object.is_built() {
            return Ok(found);
        }
        let message = format!(
            "`{}` of {} still names {key}, which the overlay changes to {}",
            naming.path.dotted(),
            naming.key,
            found.key
        );
        let help = "patch that field too, or add it to a `nameReference` under `configurations`";
        let field = naming.object.anchor(&naming.path, Mark::Field);
        Err(Diagnostic::new(Code::StaleName, message, help).also_at(field))
    }

    /// The path of the `uri`, if it starts with `/` and so replaces the path of the address.
    pub(super) fn rooted_path(&self) -> Option<&'q str> {
        let path = self.uri.split(['?', '#']).next()?;
        path.starts_with('/').then_some(path)
    }

    /// `why` continues "… has no address: ".
    pub(super) fn no_address(&self, why: &str, help: &str) -> Blocked {
        let message = format!("{} has no address: {why}", self.key);
        Diagnostic::new(Code::NoAddress, message, help).into()
    }

    /// The error for having to choose among `names`, which are its `things`.
    pub(super) fn several(
        &self,
        things: &str,
        names: impl Iterator<Item = String>,
        help: &str,
    ) -> Blocked {
        let names = wording::list(names);
        let message = format!("{} has several {things}: {names}", self.key);
        Diagnostic::new(Code::AmbiguousAddress, message, help).into()
    }
}

/// A place in an object, which may hold nothing. Its text is given only if it is final.
#[derive(Clone)]
pub(super) struct Field<'q> {
    pub(super) object: &'q Object<'q>,
    pub(super) key: Key<'q>,
    pub(super) path: FieldPath,
    pub(super) node: Option<Node<'q>>,
    certainty: &'q dyn Certainty,
}

impl<'q> Field<'q> {
    fn child(&self, path: FieldPath, node: Option<Node<'q>>) -> Self {
        Self {
            path,
            node,
            ..*self
        }
    }

    pub(super) fn at(&self, keys: &[&'static str]) -> Self {
        let node = self.node.and_then(|node| node.get_in(keys));
        self.child(self.path.join(&FieldPath::of(keys).0), node)
    }

    pub(super) fn get(&self, key: &'static str) -> Self {
        self.at(&[key])
    }

    pub(super) fn items(&self) -> Vec<Self> {
        let items = self.node.into_iter().flat_map(Node::items).enumerate();
        items
            .map(|(at, item)| self.child(self.path.index(at), Some(item)))
            .collect()
    }

    pub(super) fn entries(&self) -> Vec<(&'q str, Self)> {
        let entries = self.node.map(Node::entries).unwrap_or_default();
        let field = |key, value| self.child(self.path.named(key), Some(value));
        entries
            .into_iter()
            .map(|(key, value)| (key, field(key, value)))
            .collect()
    }

    /// Refuses the field if a mutation will change it, or anything in or around it.
    pub(super) fn require(&self) -> Result<(), Diagnostic> {
        self.certainty.require_field(self.object.id, &self.path)
    }

    pub(super) fn exists(&self) -> bool {
        self.node.is_some_and(|node| !node.is_null())
    }

    /// The text as it stands, whether or not it is final.
    pub(super) fn written(&self) -> &'q str {
        self.node.and_then(Node::as_str).unwrap_or_default()
    }

    /// Empty text counts as none, as it does to Kubernetes.
    pub(super) fn text(&self) -> Result<Option<&'q str>, Diagnostic> {
        self.require()?;
        match self.written() {
            "" => Ok(None),
            text if url_has_placeholder(text) => Err(self.placeholder()),
            text => Ok(Some(text)),
        }
    }

    pub(super) fn placeholder(&self) -> Diagnostic {
        let message = format!(
            "the address depends on `{}` of {}, and `{}` is a placeholder",
            self.path.dotted(),
            self.key,
            clip(self.written())
        );
        let help = "fill it in before this function runs";
        Diagnostic::new(Code::NoAddress, message, help)
    }

    /// Names the field for `explain`.
    pub(super) fn source(&self) -> String {
        format!("{} {}", self.key, self.path)
    }
}
