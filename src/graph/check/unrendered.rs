//! The mapping would make a URL of a ref that Knative cannot resolve, but nothing runs the mapping.

use crate::diagnostic::{Code, Diagnostic};
use crate::graph::{Asker, Edge};
use crate::knative::addressable::{self, Addressability};
use crate::rules::catalogue;

pub(super) fn check<'a>(asker: &Asker<'_, 'a>, edge: &Edge<'a>) -> Option<Diagnostic> {
    let context = asker.context;
    edge.link().filter(|link| context.is_unrendered(link))?;
    let key = edge.looked_up()?.key;
    let (code, fault) = match addressable::of(key.kind, &context.index.kinds) {
        Addressability::Publishes => return None,
        Addressability::Unknown if !catalogue::stands_in_for(key.kind) => {
            (Code::UnknownAddressable, "is not known to have an address")
        }
        _ => (Code::NotAddressable, "is not addressable"),
    };
    let message = format!("{key} {fault}, and nothing runs the mapping that would write its URL");
    Some(Diagnostic::new(code, message, context.way_to_render()?))
}
