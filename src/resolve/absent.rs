//! The address of an absent target would be made from its name alone, and nothing would show a mistake.

use super::facts::Facts;
use super::target::Target;
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::addresses::predictable_kinds;
use crate::knative::implied;
use crate::knative::kinds::{BROKER, KNATIVE_SERVICE, MESSAGING};
use crate::object::known::SERVICE;
use crate::object::{Index, Key};
use crate::wording::{is_typo, only_typo};

/// Refuses an absent target, unless a controller makes it for an object of the input.
pub(super) fn require_maker(facts: &Facts<'_>, target: &Target<'_>) -> Result<(), Diagnostic> {
    let (index, key) = (facts.index, target.key);
    if is_made(facts, key) {
        return Ok(());
    }
    if let Some((other, name)) = misspelt(index, key) {
        let message = format!("{key} is not in the input, but {other} is");
        let help = format!(
            "write `name: {name}`, or match the ref with a rule that has `external: true` if both exist"
        );
        return Err(Diagnostic::new(Code::TargetNotFound, message, help));
    }
    let help = if predictable_kinds().any(|kind| kind == key.kind) {
        "correct the ref; if the target lives outside the package, add a local-config copy of it, \
         or match it with a rule that has `action: address` and `external: true`"
    } else {
        "correct the ref; its address cannot be predicted from its name, so if the target lives outside \
         the package, add a local-config copy of it, or a rule with `external: true`: with a `url`, or with \
         `action: address` and the live object in `--observed`"
    };
    Err(target.not_found(index, help))
}

/// The name that an absent target's misspells, unless another is as near.
pub(super) fn meant_name<'a>(index: &Index<'a>, target: &Target<'_>) -> Option<&'a str> {
    let key = Some(target.key).filter(|_| target.is_absent())?;
    only_typo(key.name, neighbours(index, key).map(|it| it.name))
}

/// The objects of its kind and namespace whose names are most like its own.
fn neighbours<'a>(index: &Index<'a>, key: Key<'_>) -> impl Iterator<Item = Key<'a>> {
    let others = index.alike(key).into_iter().map(|id| index.key(id));
    others.filter(move |it| it.kind == key.kind && it.namespace == key.namespace)
}

fn is_made(facts: &Facts<'_>, key: Key<'_>) -> bool {
    let index = facts.index;
    if implied::sure_maker(index, key).is_some() {
        return true;
    }
    if key.kind == SERVICE {
        let namesake = index.find_unrenamed(KNATIVE_SERVICE.named(key.namespace, key.name));
        return namesake.any().is_some() || implied::event_source_ports(index, key).is_some();
    }
    // A Broker's channel has its kind from the Broker's `config`, and any other from the cluster's default.
    key.kind.group == MESSAGING
        && implied::possible_maker(index, key).is_some_and(|maker| maker.kind != BROKER)
        && matches!(facts.cluster.channel_kind(key.namespace), Ok(Some(kind)) if kind == key.kind.kind)
}

/// The object whose name was probably meant, and what the ref should then say.
fn misspelt<'a>(index: &Index<'a>, key: Key<'_>) -> Option<(Key<'a>, String)> {
    let alike =
        |wanted: Key<'_>| neighbours(index, wanted).find(|it| is_typo(wanted.name, it.name));
    if let Some(other) = alike(key) {
        return Some((other, other.name.to_owned()));
    }
    let maker = implied::maker_key(key)?;
    let other = alike(maker)?;
    let name = key.name.replacen(maker.name, other.name, 1);
    implied::possible_maker(index, Key { name: &name, ..key })?;
    Some((other, name))
}
