//! Knative joins the `uri` beside a kept ref as we do beside a resolved one, and may lose as much.

use crate::check::context::Context;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::{Diagnostics, Safety, Step};
use crate::knative::addresses::{self, Addressee};
use crate::object::Object;
use crate::resolve::Link;
use crate::url::{self, PartialText};

pub(super) fn check(context: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    let (target, uri) = (
        context.looked_up(link)?,
        link.destination.relative_uri().ok()?,
    );
    if uri.is_empty() || link.destination.is_overwritten("uri") {
        return None;
    }
    // What is lost does not depend on the namespace.
    let namespace = target.key.namespace.or(Some("NAMESPACE"));
    let addressee = Addressee {
        key: target.key.kind.named(namespace, target.key.name),
        object: target.object(context.index),
        address_name: target.reference.address,
    };
    let address = addresses::predict(&addressee, context.cluster, &mut Diagnostics::default());
    let address = PartialText::known(&address.ok()??.url);
    let mut warning = url::join(&address, uri).ok()?.lost?;
    warning.help = "remove the `uri`, since the target takes events only at its own address".into();
    let step = link
        .holder
        .edit(&link.destination.path.key("uri"), Step::Remove);
    let related = addressee
        .object
        .map(Object::name_anchor)
        .unwrap_or_default();
    Some(warning.fixed_by(Safety::Unsafe, [step]).also_at(related))
}
