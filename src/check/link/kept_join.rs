//! Knative joins the `uri` beside a kept ref as we do beside a resolved one, and may lose as much.

use super::kept;
use crate::check::context::Context;
use crate::diagnostic::{Diagnostics, Safety, Step};
use crate::knative::addresses::{self, Addressee};
use crate::resolve::Link;
use crate::url::{self, PartialText};

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let (Some(target), Ok(uri)) = (
        kept::looked_up(context, link),
        link.destination.relative_uri(),
    ) else {
        return;
    };
    if uri.is_empty() || link.destination.is_overwritten("uri") {
        return;
    }
    let addressee = Addressee {
        // What is lost does not depend on the namespace.
        key: target
            .key
            .kind
            .named(target.key.namespace.or(Some("NAMESPACE")), target.key.name),
        object: target.object(context.index),
        address_name: target.reference.address,
    };
    let predicted = addresses::predict(&addressee, context.cluster, &mut Diagnostics::default());
    if let Ok(Some(address)) = predicted
        && let Ok(joined) = url::join(&PartialText::known(&address.url), uri)
        && let Some(mut warning) = joined.lost
    {
        "remove the `uri`, since the target takes events only at its own address"
            .clone_into(&mut warning.help);
        let step = link
            .holder
            .edit(&link.destination.path.key("uri"), Step::Remove);
        let warning = warning.fixed_by(Safety::Unsafe, [step]);
        diagnostics.push(match addressee.object {
            Some(object) => warning.also_at(object.name_anchor()),
            None => warning,
        });
    }
}
