//! Makes the `uri`, `audience` and `CACerts` for a ref that a rule replaces.

use serde_json::Value as Json;

use super::decide::{Case, Decision};
use super::rules::{Does, Located, Rule};
use super::scope::Scope;
use super::subjects::{name_not_final, no_namespace};
use super::target::Target;
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::positions;
use crate::knative::webhook::{self, has_placeholder};
use crate::mapping::OnDeferred;
use crate::object::{Identity, Key, Lookup, SERVICE};
use crate::path::{FieldPath, Query};
use crate::record::observed::{Observation, Observations};
use crate::template::{
    Blocked, GoTemplate, GoVariables, Provenance, Rendered, Spot, Template, Trace, Uid,
};
use crate::url::{self, DeferredField, PartialText, Piece};
use crate::wording::clip;

pub(super) struct Resolution {
    pub(super) uri: PartialText,
    pub(super) audience: Option<PartialText>,
    pub(super) ca_certs: Option<PartialText>,
    /// What the tokens stand for, from the one numbered `first_token` on. The writer sets both.
    pub(super) deferred: Vec<DeferredField>,
    pub(super) first_token: usize,
    pub(super) target: Identity,
    pub(super) renamed: bool,
    pub(super) absent: bool,
    pub(super) observed: Vec<Observation>,
    /// These two are for `explain`.
    pub(super) parts: Vec<(Piece, Option<Provenance>)>,
    pub(super) reads: Vec<String>,
}

impl Resolution {
    /// The keys of the Destination that we write, with their texts.
    pub(super) fn texts(&self) -> impl Iterator<Item = (&'static str, &PartialText)> {
        let texts = [
            Some(&self.uri),
            self.audience.as_ref(),
            self.ca_certs.as_ref(),
        ];
        super::write::WRITTEN_KEYS
            .into_iter()
            .zip(texts)
            .filter_map(|(key, text)| Some((key, text?)))
    }

    pub(super) fn holes(&self) -> impl Iterator<Item = &DeferredField> {
        self.texts().flat_map(|(_, text)| text.holes())
    }
}

/// A URL before the join, with what came with it.
#[derive(Default)]
pub(super) struct Made {
    pub(super) url: Rendered,
    pub(super) audience: Option<PartialText>,
    pub(super) ca_certs: Option<PartialText>,
}

impl<'c> Case<'c> {
    pub(super) fn resolve(
        &mut self,
        rule: &'c Rule<'c>,
        target: &Target<'c>,
        written: &Json,
    ) -> Result<Decision, Blocked> {
        self.check_resolvable(rule, target, written)?;
        let on_deferred = self.resolver.mapping.spec.on_deferred;
        let waiting_for = match self.make(rule, target) {
            // Observed state makes the field an ordinary value, so the same template will work then.
            Err(Blocked::NeedsLiveValue(problem)) if on_deferred == Some(OnDeferred::Keep) => {
                problem.message.clone()
            }
            Err(stop) => return Err(stop),
            Ok(resolution) => match self.check_deferred(&resolution)? {
                Some(fields) if on_deferred == Some(OnDeferred::Keep) => {
                    format!("the URL needs {fields}")
                }
                Some(fields) if on_deferred == Some(OnDeferred::Error) => {
                    let message = format!("the URL needs {fields}, and `onDeferred` is `error`");
                    return Err(Diagnostic::new(
                        Code::DeferredRefused,
                        message,
                        "supply it with `--observed`, or print only fields of the package",
                    )
                    .into());
                }
                fields => {
                    self.warn_of_side_effects(target, fields);
                    return Ok(Decision::Resolved(Box::new(resolution)));
                }
            },
        };
        let help = "apply the package, save `kubectl get -o yaml` of that object to a file, render with `--observed FILE`, and apply again";
        self.warnings.push(Diagnostic::new(
            Code::DeferredKept,
            format!("the ref stays for now: {waiting_for}"),
            help,
        ));
        Ok(self.follow(target)?)
    }

    fn check_resolvable(
        &mut self,
        rule: &Rule<'_>,
        target: &Target<'_>,
        written: &Json,
    ) -> Result<(), Diagnostic> {
        if let Some(unknown) = webhook::unknown_ref_key(written, Code::InvalidDestination) {
            return Err(unknown);
        }
        if self.is_overwritten("uri") || self.is_overwritten("ref") {
            let message =
                "a mutation will change this Destination at apply time, so its URL cannot be known";
            return Err(Diagnostic::new(
                Code::InvalidJoin,
                message,
                "remove that mutation, and print the field in the rule's `url` instead",
            ));
        }
        if self.has_placeholders(written) || target.key.namespace.is_some_and(has_placeholder) {
            let message = format!(
                "`{}` matches {}, but the Destination still holds a placeholder",
                rule.name, target.key
            );
            return Err(Diagnostic::new(
                Code::UnknownName,
                message,
                "fill it in before this function runs",
            ));
        }
        self.check_own_ca_certs()?;
        self.warnings.extend(target.doubt_about_default());
        match &target.lookup {
            Lookup::Ambiguous(ids) | Lookup::Duplicates(ids) if !rule.external || matches!(rule.does, Does::Address) => Err(self.resolver.index.ambiguity(&target.asked.to_string(), ids)),
            Lookup::Absent if !rule.external && matches!(rule.does, Does::Url(_)) => {
                Err(self.not_found(target, "correct the ref, or add `external: true` to the rule if the target lives outside the package"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn not_found(&self, target: &Target<'_>, help: &str) -> Diagnostic {
        let message = format!(
            "{} is not in the input ({})",
            target.asked,
            self.resolver.index.nearest_advice(target.asked)
        );
        Diagnostic::new(Code::TargetNotFound, message, help)
    }

    pub(super) fn warn_absent(&mut self, target: &Target<'_>, help: &str) {
        let message = format!(
            "{}, so nothing confirms its URL",
            self.not_found(target, "").message
        );
        self.warnings
            .push(Diagnostic::new(Code::TargetAbsent, message, help));
    }

    fn make(&mut self, rule: &'c Rule<'c>, target: &Target<'c>) -> Result<Resolution, Blocked> {
        let destination = self.destination;
        let recorded = destination
            .recorded
            .as_ref()
            .map(|sink| sink.observed.clone())
            .unwrap_or_default();
        let notes = Trace {
            memory: Observations::new(recorded),
            reads: self.resolver.explains.then(Vec::new),
        };
        let mut scope = Scope::new(
            self.resolver,
            Some((self.holder, target)),
            &rule.siblings,
            notes,
        );

        let mut detail = |template: &'c Option<Located<'c, Template<'c>>>,
                          is_authored: bool|
         -> Result<Option<PartialText>, Blocked> {
            let Some(template) = template.as_ref().filter(|_| !is_authored) else {
                return Ok(None);
            };
            let text = scope
                .render(template)?
                .into_text()
                .map_err(|problem| template.blame(problem, Spot::default()))?
                .text;
            Ok(Some(text).filter(|text| !text.is_blank()))
        };
        let audience =
            detail(&rule.audience, destination.audience.is_some())?.map(PartialText::trimmed);
        let ca_certs = detail(&rule.ca_certs, destination.ca_certs.is_some())?;
        let made = match &rule.does {
            Does::Url(template) => {
                let url = scope
                    .render(template)?
                    .into_url()
                    .map_err(|problem| template.blame(problem, Spot::default()))?;
                Made {
                    url,
                    ..Made::default()
                }
            }
            Does::KnativeUrl(template) => Made {
                url: self.knative_url(template, target, &mut scope.notes.memory)?,
                ..Made::default()
            },
            _ => self.address(rule, target, ca_certs.is_some(), &mut scope.notes.memory)?,
        };
        let joined = url::join(
            &made.url.text,
            destination.uri.as_deref().unwrap_or_default(),
        )?;
        let audience = self.with_room(
            "audience",
            audience
                .or(made.audience)
                .filter(|_| destination.audience.is_none()),
        );
        let ca_certs = self.with_room(
            "CACerts",
            ca_certs
                .or(made.ca_certs)
                .filter(|_| destination.ca_certs.is_none()),
        );
        ca_certs
            .as_ref()
            .and_then(PartialText::as_known)
            .map(webhook::check_ca_certs)
            .transpose()?;

        let Trace { memory, reads } = scope.notes;
        self.warnings
            .extend(joined.lost.into_iter().chain(memory.warnings));
        Ok(Resolution {
            uri: joined.url,
            audience,
            ca_certs,
            deferred: Vec::new(),
            first_token: 0,
            target: target.key.to_identity(),
            renamed: target.is_renamed(),
            absent: target.lookup == Lookup::Absent,
            observed: memory.used,
            parts: if self.resolver.explains {
                made.url.parts
            } else {
                Vec::new()
            },
            reads: reads.unwrap_or_default(),
        })
    }

    fn knative_url(
        &mut self,
        rule: &Located<'_, GoTemplate>,
        target: &Target<'_>,
        memory: &mut Observations,
    ) -> Result<Rendered, Blocked> {
        let object = target
            .lookup
            .any()
            .map(|id| &self.resolver.index.objects[id]);
        let path = Query::from(&FieldPath::of(&["metadata", "uid"]));
        let uid = match object {
            None if rule.template.reads_uid => {
                return Err(self.not_found(
                    target,
                    "the rule reads `.UID`, so add the target to the package, or correct the ref",
                ).into());
            }
            None => {
                self.warn_absent(
                    target,
                    "correct the ref, or ignore `target-absent` if the target lives outside the package",
                );
                Uid::Unread
            }
            Some(object) if object.awaits_hash_suffix() => {
                return Err(name_not_final(target.key).into());
            }
            Some(_) if !rule.template.reads_uid => Uid::Unread,
            Some(object) if object.is_local_config() => {
                let uid = object
                    .node
                    .get("metadata")
                    .and_then(|metadata| metadata.get_str("uid"));
                let lacks = || {
                    Diagnostic::new(
                        Code::MissingField,
                        format!("{} is local-config, and has no `metadata.uid`", target.key),
                        "add the live object's",
                    )
                };
                Uid::Known(uid.ok_or_else(lacks)?.to_owned())
            }
            Some(object) => {
                let read = |live: &Json| Ok(path.single(live).cloned());
                let observed = memory.recall(
                    &target.key.to_identity(),
                    &self.resolver.live(target.key),
                    path.to_string(),
                    read,
                )?;
                match observed.as_ref().and_then(Json::as_str) {
                    Some(uid) => Uid::Known(uid.to_owned()),
                    None => Uid::Deferred(DeferredField {
                        object: object.id,
                        path,
                    }),
                }
            }
        };
        let namespace = target.key.namespace.or(target.ref_namespace);
        let variables = GoVariables {
            name: target.key.name,
            namespace,
            system_namespace: self.resolver.mapping.spec.system_namespace(),
            uid,
        };
        rule.template
            .render(variables)
            .and_then(|output| Ok(output.into_url()?))
            .map_err(|stop| stop.map(|problem| rule.blame(problem, Spot::default())))
    }

    /// `text`, unless the holder's schema would lose or refuse it.
    fn with_room(&mut self, key: &'static str, text: Option<PartialText>) -> Option<PartialText> {
        let text = text?;
        let traits = positions::of(self.holder.kind).traits;
        let crd = self.resolver.index.kinds.crd(self.holder.kind);
        let is_taken = if key == "audience" {
            traits.takes_audience
        } else {
            traits.takes_ca_certs
        };
        if is_taken
            && !crd.is_some_and(|crd| crd.rules_out(&Query::from(&self.destination.path.key(key))))
        {
            return Some(text);
        }
        let message = format!(
            "a {} has no room for `{key}`, so it is not written, and the target may refuse the events",
            self.holder.kind.kind
        );
        self.warnings.push(Diagnostic::new(
            Code::NoRoom,
            message,
            "leave this ref to Knative with `action: keep`, or relax the target",
        ));
        None
    }

    /// Checks that the applier could supply the deferred fields, and names them if there are any.
    fn check_deferred(&self, resolution: &Resolution) -> Result<Option<String>, Diagnostic> {
        let index = self.resolver.index;
        let mut names = Vec::new();
        for DeferredField { object, path } in resolution.holes() {
            let key = index.key(*object);
            if *object == self.holder.id {
                let message = format!(
                    "`{path}` of the holder itself exists only after creation, and an object cannot wait for itself"
                );
                return Err(Diagnostic::new(
                    Code::DeferredMisuse,
                    message,
                    "print a field of another object",
                ));
            }
            if index.objects[*object].awaits_hash_suffix() {
                return Err(name_not_final(key));
            }
            if key.namespace.is_none() && !index.kinds.is_cluster_scoped(key.kind) {
                return Err(no_namespace(key, false));
            }
            check_printable(key, path)?;
            index
                .kinds
                .crd(key.kind)
                .map(|crd| crd.check(path))
                .transpose()?;
            names.push(format!("`{}` of {key}", clip(&path.to_string())));
        }
        names.dedup();
        Ok((!names.is_empty())
            .then(|| format!("{}, known only after creation", crate::wording::list(names))))
    }

    fn warn_of_side_effects(&mut self, target: &Target<'_>, deferred: Option<String>) {
        let (resolver, destination) = (self.resolver, self.destination);
        if let Some(fields) = deferred
            .filter(|_| resolver.mapping.spec.on_deferred.is_none() && !resolver.has_kptfile)
        {
            let message = format!(
                "a token stands for {fields}; only `kpt live apply` fills it, and the input has no Kptfile"
            );
            let help = "set `onDeferred: annotate` if kpt applies this, or `onDeferred: keep` and use `--observed` for kubectl, Argo CD and Flux";
            self.warnings
                .push(Diagnostic::new(Code::TokenNeedsKpt, message, help));
        }
        let default_class = || {
            resolver
                .cluster
                .broker_class(resolver.index.namespace(self.holder.id))
                .ok()
                .flatten()
        };
        if destination.recorded.is_none() && positions::is_fixed(self.holder, default_class) {
            let message = format!(
                "this field is fixed after creation, so a live {} will refuse the change from `ref` to `uri`",
                self.holder.kind.kind
            );
            let help = format!(
                "delete the live object first, or keep the ref to {} with `action: keep`",
                target.key
            );
            self.warnings
                .push(Diagnostic::new(Code::FixedField, message, help));
        }
    }
}

/// Refuses what can only be a map or a list, which the applier would paste as JSON, or a part of a string.
fn check_printable(key: Key<'_>, path: &Query) -> Result<(), Diagnostic> {
    let text = path.to_string();
    let is_collection = text == "$.status" || (key.kind == SERVICE && text == "$.spec.clusterIPs");
    if !is_collection
        && !text.starts_with("$.metadata.uid[")
        && !text.starts_with("$.spec.clusterIP[")
    {
        return Ok(());
    }
    let message = format!(
        "`{text}` of {key} will not be a string, a number or a boolean, so it cannot be printed"
    );
    Err(Diagnostic::new(
        Code::TemplateFailed,
        message,
        "print one whole field",
    ))
}
