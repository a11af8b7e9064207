//! Decides what becomes of one Destination.

use serde_json::Value as Json;

use super::destination::RecordMatch;
use super::resolve::Resolution;
use super::rules::{Does, Rule};
use super::target::Target;
use super::{Destination, Resolver};
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::positions;
use crate::knative::webhook::{self, Reference, has_placeholder, url_has_placeholder};
use crate::mapping::Unmapped;
use crate::object::{Identity, Lookup, Object};
use crate::template::Blocked;
use crate::url::has_token;
use crate::wording::clip;

pub(super) enum Decision {
    /// It stays as it is, and so does its record.
    Untouched,
    Resolved(Box<Resolution>),
    /// The ref is left to Knative, or put back. It follows its target to this identity.
    Kept(Option<Identity>),
    /// The author has taken the `uri` over.
    Released,
    Failed,
}

pub(crate) struct Outcome {
    pub(super) decision: Decision,
    pub(crate) problems: Vec<Diagnostic>,
    /// These two are for `explain`.
    pub(super) target: Option<Identity>,
    pub(super) rule: Option<String>,
}

/// One Destination under decision.
pub(super) struct Case<'c> {
    pub(super) resolver: &'c Resolver<'c>,
    pub(super) holder: &'c Object<'c>,
    pub(super) destination: &'c Destination<'c>,
    pub(super) warnings: Vec<Diagnostic>,
    target: Option<Identity>,
    rule: Option<String>,
}

impl<'c> Case<'c> {
    /// The error is the holder whose Destinations must be decided first.
    pub(super) fn decide(
        resolver: &'c Resolver<'c>,
        holder: &'c Object<'c>,
        destination: &'c Destination<'c>,
    ) -> Result<Outcome, usize> {
        let mut case = Self {
            resolver,
            holder,
            destination,
            warnings: Vec::new(),
            target: None,
            rule: None,
        };
        let mut decided = case.weigh();
        if destination.standing == RecordMatch::Doubtful
            && !matches!(decided, Err(Blocked::WaitsFor(_)) | Ok(Decision::Untouched))
        {
            decided = case.settle_doubt(decided);
        }
        let decision = match decided {
            Ok(decision) => decision,
            Err(Blocked::WaitsFor(other)) => return Err(other),
            Err(
                Blocked::Failed(problem)
                | Blocked::Missing(problem)
                | Blocked::NeedsLiveValue(problem),
            ) => {
                case.warnings.push(problem);
                Decision::Failed
            }
        };
        let problems = case.warnings.into_iter().map(|problem| {
            let key = if destination.node.get("ref").is_some() {
                "ref"
            } else {
                "uri"
            };
            holder.flag_at(
                &destination.path,
                holder.node.pointer(&destination.path.key(key)),
                problem,
            )
        });
        Ok(Outcome {
            decision,
            problems: problems.collect(),
            target: case.target,
            rule: case.rule,
        })
    }

    /// Another absolute `uri` is still ours if it is the one that we would write now.
    fn settle_doubt(&mut self, decided: Result<Decision, Blocked>) -> Result<Decision, Blocked> {
        let written = self.destination.written_uri().unwrap_or_default();
        if matches!(&decided, Ok(Decision::Resolved(now)) if now.uri.is_written_as(written)) {
            return decided;
        }
        self.warnings = vec![self.destination.forgotten()];
        (self.target, self.rule) = (None, None);
        self.check_literal(written)
            .map(|()| Decision::Released)
            .map_err(Blocked::from)
    }

    /// True if a mutation will fill this key of the Destination, or something in it.
    pub(super) fn is_overwritten(&self, key: &'static str) -> bool {
        self.resolver.holders[self.holder.id].is_overwritten(&self.destination.path.key(key))
    }

    fn weigh(&mut self) -> Result<Decision, Blocked> {
        let (resolver, destination) = (self.resolver, self.destination);
        let is_owned_below = resolver.packages.is_owned_below(self.holder.id);
        if is_owned_below && destination.standing != RecordMatch::Ours {
            return Ok(Decision::Untouched);
        }
        if destination
            .node
            .get("uri")
            .is_some_and(|uri| uri.is_map() || uri.is_list())
        {
            return Err(Diagnostic::new(
                Code::InvalidDestination,
                "`uri` is not a string",
                "write the URL as text",
            )
            .into());
        }
        if destination.ca_certs.is_some() && positions::of(self.holder.kind).traits.refuses_ca_certs
        {
            let message = format!(
                "Knative refuses `CACerts` on the sink of this {}",
                self.holder.kind.kind
            );
            return Err(Diagnostic::new(
                Code::InvalidDestination,
                message,
                "remove it, and trust the CA through a trust bundle",
            )
            .into());
        }
        self.warnings.extend(destination.dropped_namespace());
        let Some(written) = &destination.reference else {
            return self
                .without_ref()
                .map(|()| Decision::Untouched)
                .map_err(Blocked::from);
        };
        let has_placeholders = self.has_placeholders(written);
        let reference = match Reference::read(written) {
            Err(_) if has_placeholders => return Ok(self.unfilled()),
            read => read?,
        };
        let mut target = resolver.target(self.holder, destination, reference, true);
        if is_owned_below
            && !destination
                .recorded
                .as_ref()
                .is_some_and(|sink| resolver.has_moved(self.holder, &target, sink))
        {
            return Ok(Decision::Untouched);
        }
        let mut rule = resolver.rule_for(&target)?;
        if rule.is_some_and(|rule| rule.external) {
            target = resolver.target(self.holder, destination, reference, false);
        }
        let unmapped = resolver.mapping.spec.unmapped.unwrap_or(Unmapped::Keep);
        if resolver.explains {
            self.target = Some(target.key.to_identity());
        }
        match rule.map(|rule| &rule.does) {
            None if has_placeholders
                || (unmapped != Unmapped::Keep
                    && target.ref_namespace.is_some_and(has_placeholder)) =>
            {
                return Ok(self.unfilled());
            }
            None if unmapped == Unmapped::Address => rule = Some(&resolver.rules.fallback),
            _ => {}
        }
        if resolver.explains {
            self.rule = rule.map(|rule| rule.name.clone());
        }
        if let Some(uri) = destination
            .uri
            .as_deref()
            .filter(|uri| !url_has_placeholder(uri) && !self.is_overwritten("uri"))
        {
            webhook::check_relative_uri(uri)?;
        }
        match rule {
            Some(Rule {
                does: Does::Nothing,
                ..
            }) => Ok(Decision::Failed),
            Some(Rule {
                does: Does::Keep, ..
            }) if has_placeholders => Ok(Decision::Kept(None)),
            Some(Rule {
                does: Does::Keep, ..
            }) => Ok(self.keep(&target, written, rule)?),
            Some(rule) => self.resolve(rule, &target, written),
            None if unmapped == Unmapped::Error => {
                let message = format!(
                    "no rule matches {} ({}), and `unmapped` is `error`",
                    target.key, target.key.kind
                );
                Err(Diagnostic::new(
                    Code::UnmappedRef,
                    message,
                    "add a rule for it; `action: keep` leaves it to Knative",
                )
                .into())
            }
            None => Ok(self.without_rule(&target, written)?),
        }
    }

    /// True if the ref, or the `uri` beside it, is still to be filled in by something else.
    pub(super) fn has_placeholders(&self, reference: &Json) -> bool {
        let mut texts = reference
            .as_object()
            .into_iter()
            .flatten()
            .map(|(_, value)| value)
            .chain([reference])
            .filter_map(Json::as_str);
        let in_uri = self
            .destination
            .uri
            .as_deref()
            .is_some_and(url_has_placeholder);
        texts.any(has_placeholder) || in_uri || self.is_overwritten("ref")
    }

    fn unfilled(&mut self) -> Decision {
        if self
            .resolver
            .mapping
            .spec
            .unmapped
            .is_some_and(|unmapped| unmapped != Unmapped::Keep)
        {
            let message = "this ref holds a placeholder, or is in a namespace that does, so it is left as it is";
            self.warnings.push(Diagnostic::new(
                Code::Placeholder,
                message,
                "fill it in before this function runs",
            ));
        }
        Decision::Kept(None)
    }

    fn without_ref(&mut self) -> Result<(), Diagnostic> {
        let destination = self.destination;
        match &destination.uri {
            _ if self.is_overwritten("uri")
                || destination.node.as_str().is_some_and(has_placeholder) =>
            {
                Ok(())
            }
            Some(uri) => self.check_literal(uri),
            None => {
                let help = match destination.node.get("name") {
                    Some(_) => "put `apiVersion`, `kind` and `name` under a `ref:` key",
                    None => "add one, and check the indent",
                };
                Err(Diagnostic::new(
                    Code::InvalidDestination,
                    "this Destination has neither `ref` nor `uri`",
                    help,
                ))
            }
        }
    }

    fn check_literal(&mut self, uri: &str) -> Result<(), Diagnostic> {
        if self.is_overwritten("uri") {
            return Ok(());
        }
        if has_token(uri) && self.destination.recorded.is_none() {
            let message = format!(
                "`{}` holds one of our tokens, but nothing will fill it",
                clip(uri)
            );
            self.warnings.push(Diagnostic::new(
                Code::Placeholder,
                message,
                "write a `ref` here instead of copying a resolved `uri`",
            ));
        }
        if !has_placeholder(uri) {
            webhook::check_lone_uri(uri)?;
        }
        self.check_own_ca_certs()
    }

    /// The webhook checks `CACerts` only where there is a `uri`.
    pub(super) fn check_own_ca_certs(&self) -> Result<(), Diagnostic> {
        let is_checked =
            positions::of(self.holder.kind).traits.validated && !self.is_overwritten("CACerts");
        self.destination
            .ca_certs
            .filter(|pem| is_checked && !has_placeholder(pem))
            .map_or(Ok(()), webhook::check_ca_certs)
    }

    fn without_rule(
        &mut self,
        target: &Target<'_>,
        written: &Json,
    ) -> Result<Decision, Diagnostic> {
        let destination = self.destination;
        let Some(sink) = destination
            .recorded
            .as_ref()
            .filter(|_| destination.standing == RecordMatch::Ours)
        else {
            return self.keep(target, written, None);
        };
        if self.resolver.has_moved(self.holder, target, sink) {
            let message = format!(
                "`{}` was written for {}, which has been renamed or moved, and no rule matches it now",
                clip(&sink.uri),
                sink.target.key()
            );
            let help =
                "give this run a rule for it, or put the ref back with `resolve-sinks restore`";
            return Err(Diagnostic::new(Code::StaleUrl, message, help));
        }
        let message = format!(
            "no rule matches {} any more, so its URL stays as it was written",
            target.key
        );
        self.warnings.push(Diagnostic::new(
            Code::NoRule,
            message,
            "add a rule for it, or put the ref back with `resolve-sinks restore`",
        ));
        Ok(Decision::Untouched)
    }

    /// Leaves the ref to Knative. With a `rule`, the user asked for that.
    fn keep(
        &mut self,
        target: &Target<'_>,
        written: &Json,
        rule: Option<&Rule<'_>>,
    ) -> Result<Decision, Diagnostic> {
        self.warnings
            .extend(webhook::unknown_ref_key(written, Code::UnknownKey));
        self.check_kept(target, rule)?;
        self.follow(target)
    }

    pub(super) fn follow(&mut self, target: &Target<'_>) -> Result<Decision, Diagnostic> {
        if let Lookup::Ambiguous(ids) = &target.lookup {
            return Err(self
                .resolver
                .index
                .ambiguity(&target.asked.to_string(), ids));
        }
        self.warnings.extend(target.doubt_about_default());
        Ok(Decision::Kept(
            target.is_renamed().then(|| target.key.to_identity()),
        ))
    }
}
