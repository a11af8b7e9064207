//! Makes the `uri`, `audience` and `CACerts` that a rule gives for a ref.

use super::address::{self, Address, Usage};
use super::facts::Facts;
use super::knative_rule;
use super::target::Target;
use super::variables::{Request, Variables};
use super::views::Views;
use super::wiring::Resolution;
use crate::diagnostic::{Code, Diagnostics};
use crate::knative::{positions, webhook};
use crate::object::Object;
use crate::path::Query;
use crate::record::observed::Observations;
use crate::rules::{Action, Located, Rule};
use crate::site::Destination;
use crate::template::{Blocked, Spot, Template, Trace};
use crate::url::{self, PartialText};

pub(super) fn make<'a>(
    views: &Views<'a>,
    holder: &'a Object<'a>,
    destination: &Destination<'_>,
    target: &Target<'a>,
    rule: &'a Rule<'a>,
    diagnostics: &mut Diagnostics,
) -> Result<Resolution, Blocked> {
    let facts = &views.facts;
    let recorded = destination
        .recorded
        .as_ref()
        .map(|sink| sink.observed.clone());
    let trace = Trace {
        observations: Observations::new(recorded.unwrap_or_default()),
        reads: facts.traces_reads.then(Vec::new),
        ..Trace::default()
    };
    let mut variables = Variables::new(
        views,
        Some(Request {
            holder,
            target,
            siblings: &rule.siblings,
        }),
        trace,
    );

    variables.usage = Usage {
        https: destination.has_ca_certs(),
        uri: destination.relative_uri()?,
        is_for_program: destination.is_field(),
    };

    // What the author wrote on the Destination wins. Another field holds only a URL.
    let (wants_audience, wants_ca_certs) = (
        destination.audience.is_none() && !destination.is_field(),
        destination.ca_certs.is_none() && !destination.is_field(),
    );
    let audience = detail(
        &mut variables,
        rule.audience.as_ref().filter(|_| wants_audience),
    )?
    .map(PartialText::trimmed);
    let ca_certs = detail(
        &mut variables,
        rule.ca_certs.as_ref().filter(|_| wants_ca_certs),
    )?;
    variables.usage.https |= ca_certs.is_some();
    let address = match &rule.action {
        Action::Url(template) => {
            let url = variables.render(template)?.into_url();
            variables.with_details(url.map_err(|error| template.blame(error, Spot::default()))?)
        }
        Action::KnativeUrl(template) => Address::from(knative_rule::url(
            facts,
            template,
            target,
            &mut variables.trace.observations,
        )?),
        Action::Address | Action::Keep | Action::Broken => address::of(
            facts,
            target,
            variables.usage,
            &mut variables.trace.observations,
            diagnostics,
        )?,
    };
    let joined = url::join(&address.url.text, variables.usage.uri)?;

    if !destination.is_field() {
        has_room(facts, holder, destination, "uri", diagnostics);
    }
    let mut if_room = |key, text: Option<PartialText>| {
        text.filter(|_| has_room(facts, holder, destination, key, diagnostics))
    };
    let audience = if_room(
        "audience",
        audience.or(address.audience).filter(|_| wants_audience),
    );
    let ca_certs = if_room(
        "CACerts",
        ca_certs.or(address.ca_certs).filter(|_| wants_ca_certs),
    );
    if let Some(pem) = ca_certs.as_ref().and_then(PartialText::as_known) {
        webhook::check_ca_certs(pem)?;
    }
    let Trace {
        observations,
        reads,
        ..
    } = variables.trace;
    diagnostics.extend(variables.doubts);
    if let Some(mut lost) = joined.lost {
        if !matches!(rule.action, Action::Url(_) | Action::KnativeUrl(_)) {
            "remove the `uri`, or start it with the address's own path".clone_into(&mut lost.help);
        }
        diagnostics.push(lost.blocking());
    }
    Ok(Resolution {
        uri: joined.url,
        audience,
        ca_certs,
        observed: observations.used,
        parts: if facts.traces_reads {
            address.url.parts
        } else {
            Vec::new()
        },
        reads: reads.unwrap_or_default(),
    })
}

/// The text of an `audience` or `CACerts` template, unless it is blank.
fn detail<'a>(
    variables: &mut Variables<'_, 'a>,
    template: Option<&'a Located<'a, Template<'a>>>,
) -> Result<Option<PartialText>, Blocked> {
    let Some(template) = template else {
        return Ok(None);
    };
    let rendered = variables.render(template)?.into_text();
    let text = rendered
        .map_err(|error| template.blame(error, Spot::default()))?
        .text;
    Ok(Some(text).filter(|text| !text.is_blank()))
}

/// False, with an error, if the holder's schema would lose or refuse this key of the Destination.
fn has_room(
    facts: &Facts<'_>,
    holder: &Object<'_>,
    destination: &Destination<'_>,
    key: &'static str,
    diagnostics: &mut Diagnostics,
) -> bool {
    let traits = positions::of(holder.kind).traits;
    let is_taken = match key {
        "audience" => traits.takes_audience,
        "CACerts" => traits.takes_ca_certs,
        _ => true,
    };
    let crd = facts
        .index
        .kinds
        .crd(holder.kind)
        .map(|it| it.at(holder.api_version));
    if is_taken && !crd.is_some_and(|crd| crd.rules_out(&Query::from(&destination.path.key(key)))) {
        return true;
    }
    let message = format!(
        "a {} has no room for `{key}` in its schema, and its events would not get through without it",
        holder.kind.kind
    );
    diagnostics.report(
        Code::NoRoom,
        message,
        match key {
            "uri" => "leave this ref as it is, with `action: keep`",
            _ => "leave this ref to Knative with `action: keep`, or give it a rule with a `url` that needs none",
        },
    );
    false
}
