//! Values of `delivery` that the cluster refuses.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Safety, Step};
use crate::knative::{delivery, versions};
use crate::object::{Object, has_placeholder};
use crate::wording::clip;

pub(super) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    if versions::is_retired(object) {
        return;
    }
    for (path, options) in delivery::find(object) {
        for (key, value) in options.entries() {
            if value.is_null() || value.as_str().is_some_and(has_placeholder) {
                continue;
            }
            if let Err(help) = delivery::check(key, &value.typed()) {
                let (field, text) = (path.named(key), value.as_str());
                let what =
                    text.map_or("a list or a map".to_owned(), |it| format!("`{}`", clip(it)));
                let message = format!("Knative refuses {what} as the `{key}` of a delivery");
                let meant = text.and_then(|it| delivery::respelt(key, it));
                let step = meant.map(|it| object.edit(&field, Step::Set(it)));
                let error = Diagnostic::new(Code::InvalidDelivery, message, help);
                let error = error.fixed_by(Safety::Safe, step);
                diagnostics.extend(context.flag_as_written(object, &field, error));
            }
        }
    }
}
