//! The applier refuses a malformed or repeated entry of `depends-on`.

use rustc_hash::FxHashSet;

use super::{applier, setter};
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::Object;
use crate::object::known::DEPENDS_ON;
use crate::path::FieldPath;
use crate::wording::clip;

pub(super) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let mut seen = FxHashSet::default();
    for dependency in applier::dependencies(context, object) {
        let (message, help) = match dependency {
            Ok(key) if seen.insert(key) => continue,
            Ok(key) => (format!("`depends-on` names {key} twice"), "remove one"),
            Err(text) => (
                format!("`depends-on` has the malformed entry `{}`", clip(text)),
                "write `GROUP/[namespaces/NS/]KIND/NAME`, with commas between",
            ),
        };
        let error = object.flag(
            &FieldPath::annotation(DEPENDS_ON),
            Diagnostic::new(Code::InvalidMutation, message, help),
        );
        diagnostics.push(setter::excused(error, context.index));
    }
}
