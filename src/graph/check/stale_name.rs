//! An overlay renames or moves an object, and a link to it is left behind.

use crate::diagnostic::{Anchor, Code, Diagnostic, Mark, Safety, Step};
use crate::graph::{Asker, Graph, NodeId};
use crate::knative::implied;
use crate::knative::kinds::SERVING;
use crate::mutation::{Annotation, depends_on};
use crate::object::known::{DEPENDS_ON, MUTATIONS, RECORD, SERVICE};
use crate::object::{Following, Index, Key, Lookup, Object};
use crate::path::FieldPath;
use crate::resolve::{Decision, KeptBecause, Link, Pointer};
use crate::yaml::Node;

const CONFIGURE: &str =
    "list the output of `resolve-sinks kustomize-config` under `configurations`";
const EXTEND: &str = "the file under `configurations` does not cover this link: patch the link too, \
                      or add its kinds to that file";
const TRANSFORM: &str = "list resolve-sinks last under this overlay's `transformers`";
const PATCH: &str =
    "patch the link too; nothing follows a name that a controller derives from another";

/// One way in which the holder names another object.
struct Naming<'n> {
    asked: Key<'n>,
    lookup: &'n Lookup,
    name: FieldPath,
    /// Absent if the namespace is the holder's own.
    namespace: Option<FieldPath>,
    /// What is applied is a URL made from the object's name and namespace.
    is_resolved: bool,
    /// A `nameReference` can make it follow.
    is_configurable: bool,
}

pub(super) fn check(asker: &Asker<'_, '_>) -> Vec<Diagnostic> {
    let (wiring, holder) = (asker.context.wiring, asker.holder);
    if holder.is_local_config() {
        return Vec::new();
    }
    let links = wiring.of(holder.id).iter().filter_map(of_destination);
    let pointers = wiring.pointers(holder.id);
    let namings = links.chain(pointers.iter().filter_map(of_pointer));
    let mut found: Vec<_> = namings.filter_map(|it| judge(asker, &it)).collect();
    if holder.is_built() {
        found.extend(pointers.iter().filter_map(selector_left_behind));
        check_annotations(asker, &mut found);
    }
    found
}

fn of_destination<'n>(link: &'n Link<'n>) -> Option<Naming<'n>> {
    let (target, path) = (link.target.as_ref()?, link.destination.path.key("ref"));
    let is_transformed = matches!(link.holder.origin.renames.following, Following::Until(_));
    // Without the transformer, a committed URL is applied, and another check judges that.
    let is_committed = link.destination.recorded.is_some() && !is_transformed;
    let is_unfilled = matches!(link.decision, Decision::Kept(KeptBecause::Placeholder));
    if is_committed || is_unfilled || link.is_external() {
        return None;
    }
    Some(Naming {
        asked: target.asked,
        lookup: &target.lookup,
        name: path.key("name"),
        namespace: target.reference.namespace.map(|_| path.key("namespace")),
        is_resolved: link.resolution().is_some(),
        is_configurable: true,
    })
}

fn of_pointer<'n>(pointer: &'n Pointer<'n>) -> Option<Naming<'n>> {
    let target = pointer
        .target
        .as_ref()
        .filter(|_| !pointer.is_external && !pointer.is_unfilled)?;
    let site = pointer.site;
    Some(Naming {
        asked: target.asked,
        lookup: &target.lookup,
        name: site.name_path(),
        namespace: target
            .reference
            .namespace
            .map(|_| site.path_of("namespace")),
        is_resolved: false,
        is_configurable: site.is_configurable(),
    })
}

/// kustomize follows no rename in the annotations that kpt's applier reads.
fn check_annotations(asker: &Asker<'_, '_>, diagnostics: &mut Vec<Diagnostic>) {
    let Asker { index, holder, .. } = asker;
    let dependencies = holder.annotation(DEPENDS_ON).unwrap_or_default().split(',');
    let mut named: Vec<_> = dependencies
        .filter_map(depends_on::parse_entry)
        .map(|key| (DEPENDS_ON, key))
        .collect();
    // With a record, the entries may be those of a committed URL.
    let mutations = Annotation::read(holder)
        .ok()
        .filter(|_| holder.annotation(RECORD).is_none());
    let entries = mutations.iter().flat_map(|annotation| &annotation.entries);
    named.extend(entries.map(|entry| (MUTATIONS, entry.source_ref.key())));
    for (annotation, key) in named {
        let naming = Naming {
            asked: index.scoped(key),
            lookup: &index.find(key, holder),
            name: FieldPath::annotation(annotation),
            namespace: Some(FieldPath::annotation(annotation)),
            is_resolved: false,
            is_configurable: false,
        };
        if *naming.lookup != Lookup::Absent {
            diagnostics.extend(judge(asker, &naming));
        }
    }
}

fn judge(asker: &Asker<'_, '_>, naming: &Naming<'_>) -> Option<Diagnostic> {
    let Asker { index, holder, .. } = asker;
    // What a controller makes is renamed with the object that it is made for.
    let (target, made) = match naming.lookup {
        Lookup::Absent => match implied::maker(index, naming.asked, holder) {
            Some(maker) => (maker.object, Some(maker.made)),
            None => return led_astray(index, holder, naming),
        },
        found => (index.object(found.any()?), None),
    };
    // The overlay does not rename the real object.
    if target.is_stand_in() {
        return None;
    }
    let (asked, now) = (
        naming.asked,
        made.as_ref().map_or(index.key(target.id), |it| it.key()),
    );
    if now.name != target.name {
        let is_stale = asked != now && !may_mean_another(asked, target, now);
        return is_stale.then(|| report(asker, naming, (asked, now), PATCH))?;
    }
    holder
        .is_built()
        .then(|| left_behind(asker, naming, target, now))?
}

/// `now` is what the link should name: `target`, or its namesake that a controller makes.
fn left_behind(
    asker: &Asker<'_, '_>,
    naming: &Naming<'_>,
    target: &Object<'_>,
    now: Key<'_>,
) -> Option<Diagnostic> {
    let is_transformed = matches!(asker.holder.origin.renames.following, Following::Until(_));
    let mut applied = naming.asked;
    if is_transformed {
        applied = as_transformed(naming, target, now);
    }
    if applied == now || may_mean_another(applied, target, now) {
        return None;
    }
    let help = if !naming.is_configurable || (is_transformed && !target.awaits_hash_suffix()) {
        TRANSFORM
    } else if asker.pass.extent.has_name_references {
        EXTEND
    } else {
        CONFIGURE
    };
    report(asker, naming, (applied, now), help)
}

/// The link may be meant for what another overlay deploys under the old identity.
fn report(
    asker: &Asker<'_, '_>,
    naming: &Naming<'_>,
    (applied, now): (Key<'_>, Key<'_>),
    help: &str,
) -> Option<Diagnostic> {
    let holder = asker.holder;
    let is_patched = |field: &FieldPath| {
        let written = holder.text_before_build(field);
        holder.is_built() && written != holder.node.at(field).and_then(Node::as_str)
    };
    let is_supplied = |holder| asker.is_elsewhere(holder, applied);
    let own = asker.key;
    let left_namespace = naming
        .namespace
        .as_ref()
        .filter(|_| applied.namespace != now.namespace);
    if let Some(field) = left_namespace.filter(|field| applied == naming.asked && is_patched(field))
    {
        let message = format!(
            "{applied} ({}) is not in the input, but {now} is",
            applied.kind
        );
        let help = "if you mean that one, correct the patch that sets this namespace";
        let warning = holder.flag(field, Diagnostic::new(Code::NearMiss, message, help));
        return (!is_supplied(own)).then_some(warning);
    }

    let (field, how, new) = match &naming.namespace {
        _ if applied.name != now.name => (&naming.name, "renames", now.name),
        Some(field) if *field != naming.name => (field, "moves", now.namespace.unwrap_or_default()),
        _ => (&naming.name, "moves", now.name),
    };
    let message = format!("this still names {applied}, which the overlay {how} to {now}");
    let steps = match is_shared(asker.graph, asker.node, field) {
        true => Vec::new(),
        false => following(holder, naming, now),
    };

    let help = match steps.is_empty() {
        true => help.to_owned(),
        false => format!("write `{new}` if no other overlay shares this line, or {help}"),
    };
    let error = Diagnostic::new(Code::StaleName, message, help).fixed_by(Safety::Unsafe, steps);
    let error = holder.flag(field, error);
    // Where the old target stands beside the old holder, the link was written for that pair.
    let is_meant = match is_patched(field) {
        true => is_supplied(own),
        false => holder.is_built() && is_supplied(before_rename(holder, own, applied, now)),
    };
    (!is_meant).then_some(error)
}

/// True if another unit has a holder with this very line. It would follow the new name too, and if
/// this unit then supplies its target, no finding would say so.
fn is_shared(graph: &Graph<'_>, node: NodeId, field: &FieldPath) -> bool {
    let (own, holder) = (graph.pass(node), graph.object(node));
    let line = holder.location(field, &Mark::Field);
    let others = graph.passes.iter().filter(|it| {
        it.unit.number != own.unit.number && !it.extent.files.is_disjoint(&own.extent.files)
    });
    others
        .flat_map(|it| it.context.index.of_kind(holder.kind))
        .any(|it| it.location(field, &Mark::Field) == line)
}

/// The steps that write the new identity out.
fn following(holder: &Object<'_>, naming: &Naming<'_>, now: Key<'_>) -> Vec<(Anchor, Step)> {
    let step = |field, old: &str, new| {
        (old != new).then(|| holder.edit(field, Step::substitute(old, new)))
    };
    let name = step(&naming.name, naming.asked.name, now.name);
    let namespace = || {
        step(
            naming.namespace.as_ref()?,
            naming.asked.namespace?,
            now.namespace?,
        )
    };
    name.into_iter().chain(namespace()).collect()
}

/// The holder, without the change that has made `old` into `now`.
fn before_rename<'k>(holder: &Object<'k>, own: Key<'k>, old: Key<'k>, now: Key<'k>) -> Key<'k> {
    let without_affixes = now.name.split_once(old.name).and_then(|(prefix, suffix)| {
        let name = own.name.strip_prefix(prefix)?.strip_suffix(suffix)?;
        holder.answers_to_name(name).then_some(name)
    });
    let first = holder.origin.renames.earlier.first().map(|then| then.name);
    let name = without_affixes.or(first).unwrap_or(own.name);
    if own.namespace == now.namespace {
        return own.kind.named(old.namespace, name);
    }
    Key { name, ..own }
}

/// What the link names once the transformer has run for the last time.
fn as_transformed<'k>(naming: &Naming<'k>, target: &Object<'k>, now: Key<'k>) -> Key<'k> {
    let asked = naming.asked;
    let Following::Until(then) = target.origin.renames.following else {
        return asked;
    };
    // kustomize's own following comes after every transformer. It mends a ref, but not a URL.
    if asked == now && !naming.is_resolved {
        return asked;
    }
    let is_known =
        asked.name == now.name || then.earlier_names.iter().any(|name| name == asked.name);
    let holds_namespace = naming.is_resolved || naming.namespace.is_some();
    Key {
        name: if is_known { &then.name } else { asked.name },
        namespace: match then.namespace.as_deref() {
            _ if !holds_namespace || target.namespace.is_none() => now.namespace,
            Some(namespace) => Some(namespace),
            None => asked.namespace,
        },
        ..now
    }
}

/// kustomize records an unset namespace as `default`, so a link into `default` may mean an object that
/// really is there. Another check warns of that.
fn may_mean_another(applied: Key<'_>, target: &Object<'_>, now: Key<'_>) -> bool {
    let written = target.text_before_build(&FieldPath::of(&["metadata", "namespace"]));
    applied.namespace == Some("default") && now.namespace != applied.namespace && written.is_none()
}

/// kustomize's `nameReference` does not read a ref's kind, so the ref follows any object of that name.
fn led_astray(index: &Index<'_>, holder: &Object<'_>, naming: &Naming<'_>) -> Option<Diagnostic> {
    let asked = naming.asked;
    let written = holder
        .text_before_build(&naming.name)
        .filter(|name| *name != asked.name)?;
    let is_followed = |other: &&Object<'_>| {
        other.name == asked.name && other.kind != asked.kind && other.answers_to_name(written)
    };
    let followed = index.objects.iter().find(is_followed)?;
    if may_have_namesake(followed, asked) {
        return None;
    }
    let message = format!(
        "this named the {} `{written}`, but kustomize has made it follow {}",
        asked.kind.kind,
        index.key(followed.id)
    );
    let help = "give the two objects different names; kustomize does not read the kind of a ref";
    Some(holder.flag(
        &naming.name,
        Diagnostic::new(Code::StaleName, message, help),
    ))
}

/// True if the object's controller may make `asked`. Of Knative's own, only Serving's name a Service so.
fn may_have_namesake(object: &Object<'_>, asked: Key<'_>) -> bool {
    let group = object.kind.group;
    if group.ends_with(".knative.dev") {
        return group == SERVING && asked.kind == SERVICE;
    }
    implied::may_make(object, asked.kind)
}

/// A subject that selects by labels must be in its binding's namespace.
fn selector_left_behind(pointer: &Pointer<'_>) -> Option<Diagnostic> {
    let holder = pointer.holder;
    let (written, now) = (pointer.site.text("namespace")?, holder.namespace?);
    let is_followed = match holder.origin.renames.following {
        Following::Until(then) => then.namespace.as_deref() == Some(now),
        _ => false,
    };
    if pointer.site.selector().is_none()
        || written == now
        || is_followed
        || !holder.was_in_namespace(written)
    {
        return None;
    }
    let message =
        format!("this still names the namespace `{written}`, which the overlay changes to `{now}`");
    let field = pointer.site.path.key("namespace");
    Some(holder.flag(&field, Diagnostic::new(Code::StaleName, message, CONFIGURE)))
}
