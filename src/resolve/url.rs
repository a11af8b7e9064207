//! Makes the `uri`, `audience` and `CACerts` that a rule gives for a ref.

use super::address::{self, Usage};
use super::facts::Facts;
use super::knative_rule;
use super::variables::{Request, Variables};
use super::views::Views;
use super::wiring::Resolution;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::addresses::Addressee;
use crate::knative::{positions, webhook};
use crate::path::Query;
use crate::record::observed::Observations;
use crate::rules::{Action, Located};
use crate::template::{Blocked, Spot, Template};
use crate::url::{self, PartialText};

pub(super) fn make<'a>(
    views: &Views<'a>,
    request: Request<'_, 'a>,
    diagnostics: &mut Diagnostics,
) -> Result<Resolution, Blocked> {
    let facts = &views.facts;
    let (destination, target, rule) = (request.destination, request.target, request.rule);
    let mut variables = Variables::new(views, Some(request));
    if let Some(sink) = &destination.recorded {
        variables.trace.observations = Observations::new(sink.observed.clone());
    }
    variables.trace.reads = facts.traces_reads.then(Vec::new);
    variables.usage = Usage {
        https: destination.has_ca_certs(),
        uri: destination.relative_uri()?,
        is_for_program: destination.is_field(),
    };

    // What the author wrote on the Destination wins. Another field holds only a URL.
    let wants_audience = destination.audience.is_none() && !destination.is_field();
    let wants_ca_certs = destination.ca_certs.is_none() && !destination.is_field();
    let audience = detail(&mut variables, &rule.audience, wants_audience)?;
    let audience = audience.map(PartialText::trimmed);
    let ca_certs = detail(&mut variables, &rule.ca_certs, wants_ca_certs)?;
    variables.usage.https |= ca_certs.is_some();
    let observations = &mut variables.trace.observations;
    let address = match &rule.action {
        Action::Url(template) => {
            let url = variables.render(template)?.into_url();
            variables.with_details(url.map_err(|error| template.blame(error, Spot::default()))?)
        }
        Action::KnativeUrl(template) => {
            knative_rule::url(facts, template, target, observations)?.into()
        }
        Action::Address | Action::Keep | Action::Broken => {
            let target = Addressee {
                key: target.key,
                object: target.object(facts.index),
                address_name: target.reference.address,
            };
            address::of(facts, &target, variables.usage, observations, diagnostics)?
        }
    };
    let joined = url::join(&address.url.text, variables.usage.uri)?;

    let mut has_room = |key| diagnostics.ok(require_room(facts, request, key)).is_some();
    if !destination.is_field() {
        has_room("uri");
    }
    let (audience, ca_certs) = (audience.or(address.audience), ca_certs.or(address.ca_certs));
    let audience = audience.filter(|_| wants_audience && has_room("audience"));
    let ca_certs = ca_certs.filter(|_| wants_ca_certs && has_room("CACerts"));
    if let Some(pem) = ca_certs.as_ref().and_then(PartialText::as_known) {
        webhook::check_ca_certs(pem)?;
    }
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
        observed: variables.trace.observations.used,
        parts: if facts.traces_reads {
            address.url.parts
        } else {
            Vec::new()
        },
        reads: variables.trace.reads.unwrap_or_default(),
    })
}

/// The text of an `audience` or `CACerts` template, unless it is blank.
fn detail<'a>(
    variables: &mut Variables<'_, 'a>,
    template: &'a Option<Located<'a, Template<'a>>>,
    is_wanted: bool,
) -> Result<Option<PartialText>, Blocked> {
    let Some(template) = template.as_ref().filter(|_| is_wanted) else {
        return Ok(None);
    };
    let rendered = variables.render(template)?.into_text();
    let rendered = rendered.map_err(|error| template.blame(error, Spot::default()))?;
    Ok(Some(rendered.text).filter(|text| !text.is_blank()))
}

/// Refuses a key of the Destination that the holder's schema would lose or refuse.
fn require_room(
    facts: &Facts<'_>,
    request: Request<'_, '_>,
    key: &'static str,
) -> Result<(), Diagnostic> {
    let holder = request.holder;
    let traits = positions::of(holder.kind).traits;
    let is_taken = match key {
        "audience" => traits.takes_audience,
        "CACerts" => traits.takes_ca_certs,
        _ => true,
    };
    let field = || Query::from(&request.destination.path.key(key));
    let crd = facts.index.kinds.crd(holder.kind);
    if is_taken && !crd.is_some_and(|crd| crd.at(holder.api_version).rules_out(&field())) {
        return Ok(());
    }
    let message = format!(
        "a {} has no room for `{key}` in its schema, and its events would not get through without it",
        holder.kind.kind
    );
    let help = match key {
        "uri" => "leave this ref as it is, with `action: keep`",
        _ => {
            "leave this ref to Knative with `action: keep`, or give it a rule with a `url` that needs none"
        }
    };
    Err(Diagnostic::new(Code::NoRoom, message, help))
}
