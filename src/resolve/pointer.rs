//! Finds what a link that is not a Destination points at.

use super::facts::Facts;
use super::matching;
use super::target::Target;
use crate::diagnostic::{Anchor, Diagnostics, Mark, Step};
use crate::knative::links::Notation;
use crate::object::{Index, Lookup, Object, has_placeholder, may_be_one_namespace};
use crate::path::FieldPath;
use crate::site::PointerSite;

pub(crate) struct Pointer<'a> {
    pub(crate) holder: &'a Object<'a>,
    pub(crate) site: &'a PointerSite<'a>,
    /// There is none if it is malformed, or if it selects by labels.
    pub(crate) target: Option<Target<'a>>,
    /// A rule says that the target lives outside the package.
    pub(crate) is_external: bool,
    /// A mutation or another tool has yet to fill in a part of it.
    pub(crate) is_unfilled: bool,
}

impl Pointer<'_> {
    /// Where a finding about it points.
    pub(crate) fn anchor(&self) -> Anchor {
        self.holder.anchor(&self.site.path, Mark::Field)
    }

    /// The step of a fix that gives a key of its reference this text.
    pub(crate) fn writing(&self, key: &'static str, text: &str) -> Option<(Anchor, Step)> {
        let (site, field) = (self.site, self.site.path_of(key));
        match site.field.notation {
            Notation::Name(_) => self.holder.writing(&field, text),
            Notation::Json => {
                let old = site.text(key).filter(|it| *it != text)?;
                let step = Step::substitute(&format!("\"{old}\""), &format!("\"{text}\""));
                Some(self.holder.edit(&field, step))
            }
            _ if self.holder.node.at(&field).is_some() => self.holder.writing(&field, text),
            _ => self.holder.putting(&site.path, key, text),
        }
    }

    /// The namespace that it names, if that is surely not its holder's.
    pub(crate) fn other_namespace(&self, index: &Index<'_>) -> Option<&str> {
        let written = self.site.text("namespace")?;
        // After a move, the link is either rewritten or a `stale-name`.
        let was_moved = self.holder.was_in_namespace(written)
            || self.target.as_ref().is_some_and(Target::is_renamed);
        let home = index.namespace(self.holder.id);
        (!was_moved && !may_be_one_namespace(Some(written), home)).then_some(written)
    }
}

pub(super) fn follow<'a>(
    facts: &Facts<'a>,
    holder: &'a Object<'a>,
    site: &'a PointerSite<'a>,
    diagnostics: &mut Diagnostics,
) -> Pointer<'a> {
    let of_keys = ["apiVersion", "kind", "name", "namespace"].map(|key| site.text(key));
    let bare_name = site.node.as_str().filter(|_| !site.has_keys());
    let mut texts = of_keys.into_iter().flatten().chain(bare_name);
    let is_overwritten = |path: &FieldPath| facts.sites.is_overwritten(holder.id, path);
    let is_unfilled = texts.any(has_placeholder)
        || is_overwritten(&site.path)
        || is_overwritten(&site.name_path());
    let mut pointer = Pointer {
        holder,
        site,
        target: None,
        is_external: false,
        is_unfilled,
    };
    let Some(reference) = site.reference() else {
        return pointer;
    };

    let mut target = Target::find(facts, holder, reference, None);
    // Only `external` matters here, so a rule that cannot be decided is no error.
    pointer.is_external =
        matching::rule_for(facts, &target).is_ok_and(|rule| rule.is_some_and(|rule| rule.external));
    let is_out_of_reach =
        target.key.namespace != target.asked.namespace && !site.can_name_a_namespace();
    if pointer.is_external || is_unfilled || is_out_of_reach {
        target.undo_renames(facts.index, holder);
    }
    if matches!(target.lookup, Lookup::Ambiguous(_)) {
        diagnostics.push(target.ambiguity(facts.index).anchored(pointer.anchor()));
    }
    pointer.target = Some(target);
    pointer
}
