//! Whether a unit with no links is worth its build.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::part::{Part, Unit};
use super::survey::Survey;
use crate::host::outline;
use crate::knative::kinds::{BROKER, KNATIVE_SERVICE};
use crate::knative::sugar;
use crate::object::known::{HELM_RELEASE, NAMESPACE, SERVICE};
use crate::object::{Key, has_placeholder, is_built_in};
use crate::wording::is_typo;

/// What the units with links lack.
pub(crate) struct Sought<'s> {
    /// The targets that their links miss.
    pub(crate) targets: FxHashSet<Key<'s>>,
    /// The names of objects that the user has asked about.
    pub(crate) names: Vec<&'s str>,
}

impl Sought<'_> {
    pub(crate) fn may_be_in(&self, unit: &Unit, survey: &Survey<'_>) -> bool {
        let has_name = |text: &str| may_name(text, &self.names);
        unit.parts.iter().any(|part| {
            (!self.names.is_empty() && part.mentions(survey, &has_name))
                || (!self.targets.is_empty()
                    && (self.may_supply(&**part, survey)
                        || self.may_ask_for_broker(&**part, survey)))
        })
    }

    /// True if it may have a target, or what that misspells. Its names are not known before it is
    /// built, so in a target's namespace any object that is or may make its kind counts.
    fn may_supply(&self, part: &dyn Part, survey: &Survey<'_>) -> bool {
        let own = part.only_namespace(survey);
        let is_near = |wanted: &str| own.is_none_or(|own| own == wanted || is_typo(wanted, own));
        // A target with no namespace is sought by its name.
        let is_named = LazyCell::new(|| {
            let anywhere = self.targets.iter().filter(|it| it.namespace.is_none());
            let names: Vec<&str> = anywhere.map(|it| it.name).collect();
            part.mentions(survey, &|text| may_name(text, &names))
        });
        let may_be_there = |it: &&Key<'_>| it.namespace.map_or_else(|| *is_named, is_near);
        let kinds =
            FxHashSet::from_iter(self.targets.iter().filter(may_be_there).map(|it| it.kind));
        let lacks_service = kinds.contains(&SERVICE) || kinds.contains(&KNATIVE_SERVICE);
        let may_supply =
            |key: Key<'_>| kinds.contains(&key.kind) || (lacks_service && !is_built_in(key.kind));
        let has_one = |text: &str| outline::objects(text).iter().any(|it| may_supply(it.key()));
        // A release may put anything into any namespace.
        let has_release = |text: &str| text.contains(HELM_RELEASE.kind);
        part.mentions(survey, &has_release)
            || (!kinds.is_empty() && part.mentions(survey, &has_one))
    }

    /// The sugar controller makes a Broker for a Namespace that its config or a label picks.
    fn may_ask_for_broker(&self, part: &dyn Part, survey: &Survey<'_>) -> bool {
        let own = part.only_namespace(survey);
        let lacks_one = |name: &str| self.targets.contains(&BROKER.named(Some(name), "default"));
        let may_get_one =
            |key: Key<'_>| key.kind == NAMESPACE && lacks_one(own.unwrap_or(key.name));
        let asks = |text: &str| {
            sugar::is_mentioned(text)
                || outline::objects(text)
                    .iter()
                    .any(|it| may_get_one(it.key()))
        };
        self.targets.iter().any(|it| it.kind == BROKER) && part.mentions(survey, &asks)
    }
}

/// A prefix or a suffix may make one of the names.
fn may_name(text: &str, names: &[&str]) -> bool {
    let written = outline::objects(text);
    names.iter().any(|name| {
        let may_become_it = |it: &str| name.contains(it) || has_placeholder(it);
        text.contains(name) || written.iter().any(|it| may_become_it(it.key().name))
    })
}
