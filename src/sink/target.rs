//! What a ref points at, and which rule decides it.

use super::rules::Rule;
use super::{Destination, Resolver};
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::webhook::Reference;
use crate::object::{Key, Lookup, Object};
use crate::record::SinkRecord;

pub(super) struct Target<'t> {
    pub(super) reference: Reference<'t>,
    /// What the ref says, with its namespace defaulted.
    pub(super) asked: Key<'t>,
    /// Today's identity if the target was found, else `asked`.
    pub(super) key: Key<'t>,
    pub(super) lookup: Lookup,
    /// The ref's namespace after defaulting, even if its kind has none.
    pub(super) ref_namespace: Option<&'t str>,
}

impl Target<'_> {
    pub(super) fn is_renamed(&self) -> bool {
        self.key != self.asked
    }

    /// kustomize records an unset namespace as `default`, so a ref into `default` may mean another object.
    pub(super) fn doubt_about_default(&self) -> Option<Diagnostic> {
        let is_doubtful = self.asked.namespace == Some("default")
            && self.key.namespace.is_some_and(|now| now != "default");
        let message = || {
            format!(
                "the ref points into the namespace `default`, and was taken to mean {}, which kustomize moved",
                self.key
            )
        };
        let help = "if that is right, give the ref that namespace; if not, match it with an `external` rule";
        is_doubtful.then(|| Diagnostic::new(Code::DefaultNamespaceFollowed, message(), help))
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn target<'t>(
        &'t self,
        holder: &Object<'_>,
        destination: &'t Destination<'_>,
        reference: Reference<'t>,
        follows: bool,
    ) -> Target<'t> {
        let index = self.index;
        let ref_namespace = reference.namespace.or(index.namespace(holder.id)).or(self
            .mapping
            .spec
            .default_namespace
            .as_deref());
        let asked = index.scoped(reference.kind.named(ref_namespace, reference.name));
        // A rename that an earlier run followed holds even if its history has been stripped since.
        let followed = destination
            .recorded_for_same_ref()
            .filter(|sink| sink.renamed && follows);
        let earlier = followed.into_iter().flat_map(|sink| {
            let beside_holder = reference.namespace.is_none().then_some(Key {
                name: &sink.target.name,
                ..asked
            });
            beside_holder.into_iter().chain([sink.target.key()])
        });
        let lookup = match earlier
            .map(|key| index.find(key, holder))
            .find(|found| *found != Lookup::Absent)
        {
            Some(found) => found,
            None if follows => index.find(asked, holder),
            None => index.find_unrenamed(asked),
        };
        let key = lookup.any().map_or(asked, |id| index.key(id));
        Target {
            reference,
            asked,
            key,
            lookup,
            ref_namespace,
        }
    }

    pub(super) fn rule_for(&self, target: &Target<'_>) -> Result<Option<&'a Rule<'a>>, Diagnostic> {
        let Reference {
            kind,
            api_version,
            name,
            ..
        } = target.reference;
        for (rule, matcher) in self
            .rules
            .list
            .iter()
            .filter_map(|rule| Some((rule, rule.matcher?)))
        {
            if !matcher.matches_kind(kind, api_version) {
                continue;
            }
            let candidates = || {
                target
                    .lookup
                    .ids()
                    .iter()
                    .map(|&id| &self.index.objects[id])
            };
            let by_object = |object: &Object<'_>| {
                matcher.matches_name(self.index.namespace(object.id), name, Some(object))
            };
            if !matcher.matches_name(target.asked.namespace, name, None)
                && (rule.external || !candidates().any(by_object))
            {
                continue;
            }
            if matcher.labels.is_empty() {
                return Ok(Some(rule));
            }
            target
                .lookup
                .ids()
                .iter()
                .try_for_each(|&id| self.require_known_labels(id, matcher.labels.keys()))?;
            match target.lookup.ids() {
                [] => {
                    let message = format!(
                        "`{}` matches by labels, but {} is not in the input ({})",
                        rule.name,
                        target.asked,
                        self.index.nearest_advice(target.asked)
                    );
                    return Err(Diagnostic::new(
                        Code::TargetNotFound,
                        message,
                        "correct the ref, or decide it with an earlier rule that matches by name",
                    ));
                }
                _ if !candidates().any(|object| object.has_labels(&matcher.labels)) => {}
                [_] => return Ok(Some(rule)),
                ids => return Err(self.index.ambiguity(&target.asked.to_string(), ids)),
            }
        }
        Ok(None)
    }

    /// True if the target is no longer where it was when its URL was written.
    pub(super) fn has_moved(
        &self,
        holder: &Object<'_>,
        target: &Target<'_>,
        sink: &SinkRecord,
    ) -> bool {
        let mut then = sink.target.key();
        // Our `defaultNamespace` says nothing of where a subpackage's own run put things.
        if self.packages.is_owned_below(holder.id)
            && holder.namespace.or(target.reference.namespace).is_none()
        {
            then.namespace = None;
        }
        // A namespace that only the other run knew, from its `defaultNamespace`, is no move.
        let differs = |now: Key<'_>| {
            now.name != then.name
                || now
                    .namespace
                    .zip(then.namespace)
                    .is_some_and(|(now, then)| now != then)
        };
        if target.lookup != Lookup::Absent {
            return target.lookup.any().is_none() || differs(target.key);
        }
        let is_successor = |id: usize| {
            let other = self.index.key(id);
            other.kind == then.kind && other.name.contains(then.name) && differs(other)
        };
        let is_there =
            |id: usize| self.index.key(id).kind == then.kind && !differs(self.index.key(id));
        let alike = self.index.alike(then);
        (!sink.renamed && differs(target.asked))
            || (!sink.absent
                && !alike.iter().any(|&id| is_there(id))
                && alike.into_iter().any(is_successor))
    }
}
