//! A Trigger asks for nearly the type that a source of its Broker sends.
//!
//! Any subscriber may reply with any type, so a type that is far from all of them is no fault.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::receiver;
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::event::{filters, sources as event_types};
use crate::knative::kinds::TRIGGER;
use crate::object::{Key, Object, has_placeholder};
use crate::path::FieldPath;
use crate::wording::{clip, distance, is_typo};

/// Each type, with the first source that sends it.
type Senders<'a> = BTreeMap<&'static str, &'a Object<'a>>;

pub(crate) fn check(context: &Context<'_>, diagnostics: &mut Diagnostics) {
    let by_receiver = senders(context);
    for trigger in context
        .index
        .of_kind(TRIGGER)
        .filter(|it| !it.is_owned_below())
    {
        let upstream = receiver::upstream(context, trigger);
        let Some(senders) = upstream.and_then(|(_, broker)| by_receiver.get(&broker)) else {
            continue;
        };
        let Some(filter) = filters::of(trigger) else {
            continue;
        };
        for wanted in filter.wanted_types() {
            if let Some(warning) = near_miss(context, wanted.value, senders)
                && !context.sites.is_overwritten(trigger.id, &wanted.path)
            {
                diagnostics.push(trigger.flag(&wanted.path, warning));
            }
        }
    }
}

fn senders<'c>(context: &Context<'c>) -> FxHashMap<Key<'c>, Senders<'c>> {
    let mut by_receiver: FxHashMap<Key<'c>, Senders<'c>> = FxHashMap::default();
    let sink = FieldPath::of(&["spec", "sink"]);
    for source in context.index.objects {
        let types = event_types::sent_by(source);
        let mut links = context.wiring.of(source.id).iter();
        if !types.is_empty()
            && let Some(link) = links.find(|link| link.destination.path == sink)
            && let Some(key) = receiver::of(context, link)
        {
            let senders = by_receiver.entry(key).or_default();
            for event_type in types {
                senders.entry(event_type).or_insert(source);
            }
        }
    }
    by_receiver
}

fn near_miss(context: &Context<'_>, wanted: &str, senders: &Senders<'_>) -> Option<Diagnostic> {
    if senders.contains_key(wanted) || has_placeholder(wanted) {
        return None;
    }
    let (sent, help) = if event_types::is_known(wanted) {
        let sent = event_types::in_other_mode(wanted)?;
        (
            sent,
            format!("write `{sent}`, or change the source's `mode`"),
        )
    } else {
        let near = senders.keys().filter(|sent| is_typo(wanted, sent));
        let sent = *near.min_by_key(|sent| distance(wanted, sent))?;
        (sent, format!("write `{sent}`"))
    };
    let source = senders.get(sent)?;
    let message = format!(
        "no source of this Broker is known to send the type `{}`, but {} sends `{sent}`",
        clip(wanted),
        context.index.key(source.id)
    );
    Some(Diagnostic::new(Code::FilterNeverMatches, message, help).also_at(source.name_anchor()))
}
