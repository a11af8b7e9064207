//! The objects at the two ends of a link that events travel on.

use crate::check::context::Context;
use crate::check::literal::ClusterUrl;
use crate::knative::kinds::BROKER;
use crate::knative::links::Role;
use crate::object::{Key, Object};
use crate::resolve::{Decision, Link, Pointer};
use crate::rules::Action;
use crate::url::urls_in;

/// What a Destination sends to: the target of its ref, or the Broker that its `uri` spells out.
pub(super) fn of<'l>(context: &Context<'_>, link: &Link<'l>) -> Option<Key<'l>> {
    if let Some(uri) = link.literal_uri() {
        let url = ClusterUrl::read(*urls_in(uri).first()?, context)?;
        let (namespace, name) = url.broker_path().filter(|_| url.is_broker_ingress())?;
        return Some(BROKER.named(Some(namespace), name));
    }
    // A rule's `url` may lead anywhere.
    let goes_to_target = match link.decision {
        Decision::Kept(_) => link.kept_target().is_some(),
        Decision::Resolved(_) => matches!(link.action(), Some(Action::Address)),
        _ => false,
    };
    link.target
        .as_ref()
        .filter(|_| goes_to_target)
        .map(|target| target.key)
}

/// The Broker or channel that a Trigger or a Subscription takes its events from.
pub(super) fn upstream<'c>(
    context: &Context<'c>,
    holder: &Object<'_>,
) -> Option<(&'c Pointer<'c>, Key<'c>)> {
    let mut pointers = context.wiring.pointers(holder.id).iter();
    let pointer = pointers.find(|it| matches!(it.site.field.role, Role::Broker | Role::Channel))?;
    let target = pointer.target.as_ref().filter(|_| !pointer.is_unfilled)?;
    Some((pointer, target.key))
}
