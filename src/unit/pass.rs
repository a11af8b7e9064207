//! One run of the pipeline over a unit's objects. Most units have one. A kpt package has one for each
//! step and subpackage, and an overlay one for each mapping that it lists.

use std::collections::BTreeSet;

use super::value::UnitFacts;
use crate::check::Context;
use crate::host::helm::unknown;
use crate::object::{Identity, Key, Object, ObjectId};

#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    pub(crate) unit: &'a UnitFacts,
    pub(crate) extent: &'a Extent,
    pub(crate) context: Context<'a>,
    pub(crate) is_strict: bool,
    /// One for each object.
    pub(super) standings: &'a [Standing],
}

/// What an object is to the pass that sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Deployed,
    /// It is judged, but nothing is known to deploy it, so it completes no other unit's link.
    Loose,
    /// Another pass has the same object, and puts it into the graph.
    Repeated,
    /// Another pass has it in the form in which it is deployed, and judges that.
    Replaced,
}

/// What is known of a pass beyond its objects.
pub(crate) struct Extent {
    /// Nothing was left out of it.
    pub(crate) is_complete: bool,
    /// It is an overlay that was built in full, so the namespaces of its objects hold nothing else.
    pub(crate) holds_its_namespaces: bool,
    /// What we cannot see of it may put anything into these.
    pub(crate) open_namespaces: Vec<String>,
    /// Objects that it seems to have, in a form that we could not judge.
    pub(crate) unread: Vec<Identity>,
    /// The real paths of its manifests or its chart, which other units may share.
    pub(crate) files: BTreeSet<String>,
    /// The real paths of its kustomizations' directories.
    pub(crate) directories: BTreeSet<String>,
    /// Its own, if nothing says that it is meant to be applied alone.
    pub(crate) loose_directory: Option<String>,
    /// The name or the namespace of a release in it is a stand-in.
    pub(crate) has_unknown_release: bool,
    /// It lists the file that `kustomize-config` prints.
    pub(crate) has_name_references: bool,
    /// Overlays that this run does not build may use its mapping.
    pub(crate) shares_mapping_with_unread: bool,
}

impl Default for Extent {
    fn default() -> Self {
        Self {
            is_complete: true,
            holds_its_namespaces: false,
            open_namespaces: Vec::new(),
            unread: Vec::new(),
            files: BTreeSet::new(),
            directories: BTreeSet::new(),
            loose_directory: None,
            has_unknown_release: false,
            has_name_references: false,
            shares_mapping_with_unread: false,
        }
    }
}

impl<'a> Pass<'a> {
    pub(crate) fn is_node(&self, object: ObjectId) -> bool {
        matches!(self.standing(object), Standing::Deployed | Standing::Loose)
    }

    pub(crate) fn supplies(&self, object: ObjectId) -> bool {
        self.standing(object) == Standing::Deployed
    }

    /// False if what a check says of the object is for another pass to say.
    pub(crate) fn judges(&self, object: ObjectId) -> bool {
        self.standing(object) != Standing::Replaced
    }

    fn standing(&self, object: ObjectId) -> Standing {
        self.standings[object.position()]
    }

    /// The objects that it puts into the graph.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = &'a Object<'a>> + use<'a> {
        let pass = *self;
        let objects = self.context.index.objects.iter();
        objects.filter(move |it| pass.is_node(it.id))
    }

    /// The key as other passes should take it: with no namespace, if its own is a stand-in.
    pub(crate) fn settled<'k>(&self, mut key: Key<'k>) -> Key<'k> {
        let is_unknown =
            |it: &mut &str| self.extent.has_unknown_release && *it == unknown::NAMESPACE;
        key.namespace.take_if(is_unknown);
        key
    }
}
