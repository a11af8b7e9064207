//! No controller takes a Broker whose class is misspelt, and nothing says so.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Safety};
use crate::knative::classes::{self, CLASSES};
use crate::knative::kinds::{BROKER, BROKER_CLASS};
use crate::object::{Object, has_placeholder};
use crate::path::FieldPath;
use crate::wording::{clip, is_typo};

pub(super) fn check(context: &Context<'_>, object: &Object<'_>) -> Option<Diagnostic> {
    let class = object.annotation(BROKER_CLASS)?;
    if object.kind != BROKER || classes::named(class).is_some() || has_placeholder(class) {
        return None;
    }
    // Some classes end in `Broker` and some do not, which is easy to mix up.
    let stem = |class: &str| class.to_lowercase().trim_end_matches("broker").to_owned();
    let is_near = |known: &&str| is_typo(class, known) || stem(class) == stem(known);
    let mut near = CLASSES.iter().map(|it| it.name).filter(is_near);
    let (known, field) = (near.next()?, FieldPath::annotation(BROKER_CLASS));
    let message = format!(
        "`{}` is not a known Broker class, so no controller may ever make this Broker ready",
        clip(class)
    );
    let help = format!("did you mean `{known}`?");
    let step = object
        .writing(&field, known)
        .filter(|_| near.next().is_none());
    let warning = Diagnostic::new(Code::UnknownBrokerClass, message, help);
    let warning = warning.fixed_by(Safety::of_respelling(class, known), step);
    context.flag_as_written(object, &field, warning)
}
