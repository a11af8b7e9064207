//! One link, as it will be deployed.

use super::cluster_url::WrittenUrl;
use super::nodes::NodeId;
use crate::diagnostic::Anchor;

use crate::knative::links::{PointerField, Role};
use crate::object::{Key, Object};
use crate::path::FieldPath;
use crate::resolve::{Decision, Link, Pointer, Target};

pub(crate) struct Edge<'a> {
    pub(crate) holder: NodeId,
    pub(crate) via: Via<'a>,
    /// The URL that its author wrote out, if that may be cluster-local.
    pub(super) url: Option<Box<WrittenUrl<'a>>>,
    /// The object that it names, by a ref, a name or an address.
    pub(crate) target: Option<Key<'a>>,
    pub(crate) presence: Presence,
    /// Knative looks the target up: the link is no URL, and nothing has yet to fill it in.
    pub(super) is_looked_up: bool,
    /// False if a rule's `url` stands in for the target, since that may lead anywhere.
    pub(crate) reaches_target: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Via<'a> {
    Destination(&'a Link<'a>),
    Pointer(&'a Pointer<'a>),
    /// A URL in any other string, such as an environment variable.
    Text(&'a Object<'a>),
}

/// Whether a target is there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Presence {
    /// These objects are the target, or may be. Those of the asker's own pass hide any others.
    Present(Vec<NodeId>),
    /// A controller makes it for this object.
    Made(NodeId),
    /// Something that we cannot look into has it, or may well have.
    Hidden,
    Absent,
}

impl Presence {
    pub(crate) fn nodes(&self) -> &[NodeId] {
        match self {
            Self::Present(nodes) => nodes,
            _ => &[],
        }
    }
}

impl<'a> Edge<'a> {
    pub(crate) fn path(&self) -> &FieldPath {
        static NOWHERE: FieldPath = FieldPath(Vec::new());
        match self.via {
            Via::Destination(link) => &link.destination.path,
            Via::Pointer(pointer) => &pointer.site.path,
            Via::Text(_) => self.url.as_ref().map_or(&NOWHERE, |url| &url.path),
        }
    }

    /// Where a finding about it points.
    pub(crate) fn anchor(&self) -> Anchor {
        match (self.via, &self.url) {
            (Via::Destination(link), Some(url)) => url.anchor(link.holder),
            (Via::Destination(link), None) => link.anchor(),
            (Via::Pointer(pointer), _) => pointer.anchor(),
            (Via::Text(holder), Some(url)) => url.anchor(holder),
            (Via::Text(holder), None) => holder.name_anchor(),
        }
    }

    /// The URL that its author wrote out, with no user and no query.
    pub(crate) fn written_url(&self) -> Option<String> {
        let url = &self.url.as_ref()?.written;
        Some(url.with_host(url.host))
    }

    /// The URL that events are sent to, unless Knative is left to find it.
    pub(crate) fn deployed_url(&self) -> Option<String> {
        let Some(link) = self.link() else {
            return self.written_url();
        };
        match &link.decision {
            _ if self.is_looked_up => None,
            Decision::Resolved(resolution) => Some(resolution.uri.to_string()),
            Decision::Kept(_) | Decision::Failed => None,
            _ => link.destination.written_uri().map(str::to_owned),
        }
    }

    pub(crate) fn link(&self) -> Option<&'a Link<'a>> {
        match self.via {
            Via::Destination(link) => Some(link),
            _ => None,
        }
    }

    pub(super) fn pointer(&self) -> Option<&'a Pointer<'a>> {
        match self.via {
            Via::Pointer(pointer) => Some(pointer),
            _ => None,
        }
    }

    pub(super) fn field(&self) -> Option<&'static PointerField> {
        Some(self.pointer()?.site.field)
    }

    pub(crate) fn role(&self) -> Option<Role> {
        self.field().map(|field| field.role)
    }

    /// The target, if Knative will look it up.
    pub(super) fn looked_up(&self) -> Option<&'a Target<'a>> {
        match self.via {
            _ if !self.is_looked_up => None,
            Via::Destination(link) => link.target.as_ref(),
            Via::Pointer(pointer) => pointer.target.as_ref(),
            Via::Text(_) => None,
        }
    }

    /// True if the mapping says that the target is applied from elsewhere.
    pub(crate) fn is_external(&self) -> bool {
        match self.via {
            Via::Destination(link) => link.is_external(),
            Via::Pointer(pointer) => pointer.is_external,
            Via::Text(_) => false,
        }
    }

    pub(crate) fn is_target_absent(&self) -> bool {
        self.target.is_some() && self.presence == Presence::Absent
    }

    /// False for a URL in a text that is no object's address, and has not the form of a Broker's.
    pub(crate) fn is_link(&self) -> bool {
        !matches!(self.via, Via::Text(_)) || self.target.is_some()
    }

    /// True if its holder takes events from its target.
    pub(crate) fn feeds_holder(&self) -> bool {
        self.role().is_some_and(Role::feeds_holder)
    }

    /// True if its holder sends events to its target.
    pub(crate) fn sends(&self) -> bool {
        self.role().is_none_or(|role| role == Role::Sink)
    }
}
