//! Values of `delivery` that the cluster refuses.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Safety, Step};
use crate::knative::{delivery, versions};
use crate::object::{Object, has_placeholder};
use crate::wording::clip;

pub(crate) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    if versions::successor(object.kind, object.api_version).is_some() {
        return;
    }
    for (path, options) in delivery::find(object) {
        for (key, value) in options.entries() {
            let field = path.named(key);
            if value.is_null()
                || value.as_str().is_some_and(has_placeholder)
                || context.sites.is_overwritten(object.id, &field)
            {
                continue;
            }
            if let Err(help) = delivery::check(key, &value.typed()) {
                let message = match value.as_str() {
                    Some(text) => format!(
                        "Knative refuses `{}` as the `{key}` of a delivery",
                        clip(text)
                    ),
                    None => format!("Knative refuses a list or a map as the `{key}` of a delivery"),
                };
                let meant = value.as_str().and_then(|it| delivery::respelt(key, it));
                let step = meant.map(|it| object.edit(&field, Step::Set(it)));
                let error = Diagnostic::new(Code::InvalidDelivery, message, help)
                    .fixed_by(Safety::Safe, step);
                diagnostics.push(object.flag(&field, error));
            }
        }
    }
}
