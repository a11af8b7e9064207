//! Describes a link that is not a Destination.

use super::naming::{name, target_absence, target_name};
use super::wire::{Fate, LinkKind, Wire};
use crate::check::{Context, Implied, selected_by_labels};
use crate::diagnostic::Mark;
use crate::event::filters;
use crate::knative::links::Role;
use crate::resolve::Pointer;

pub(super) fn wire(context: &Context<'_>, implied: &Implied, pointer: &Pointer<'_>) -> Wire {
    let (index, holder, path) = (context.index, pointer.holder, &pointer.site.path);
    let kind = match pointer.site.field.role {
        Role::Broker => LinkKind::Broker,
        Role::Channel => LinkKind::Channel,
        Role::Subject => LinkKind::Subject,
        Role::Config => LinkKind::Config,
    };
    let mut wire = Wire::new(kind, name(index, index.key(holder.id), None), path.dotted());
    wire.location = holder.location(path, &Mark::Field);
    wire.fate = Fate::Kept;
    wire.filter = filters::of(holder).map(|filter| filter.to_string());
    if let Some(target) = &pointer.target {
        wire.target = Some(target_name(index, target));
        wire.absence = target_absence(context, implied, holder, target);
    } else if let Some(subject) = selected_by_labels(context, pointer) {
        wire.selector = Some(format!("{} with {}", subject.kind.kind, subject.selector));
        let keys = subject.objects.iter().map(|&id| index.key(id));
        wire.selected = keys.map(|key| name(index, key, None)).collect();
    }
    wire
}
