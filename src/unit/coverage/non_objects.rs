//! Wiring in a file that parses, but not in anything that is an object.

use super::not_checked;
use crate::diagnostic::{Anchor, Diagnostic, Diagnostics, FormerCode, KnownPlace, Safety, Step};
use crate::host::outline;
use crate::object::{Object, Source, is_manifest, list_kind};
use crate::path::FieldPath;
use crate::wording::{clip, is_typo};
use crate::yaml::Node;

/// The kinds that hold pieces of other objects, and are read for those by the unit that they make.
const READ_ELSEWHERE: [&str; 4] = [
    "kustomize.config.k8s.io",
    "kustomize.toolkit.fluxcd.io",
    "apiextensions.k8s.io",
    "fn.kpt.dev",
];

/// A warning for each document that was meant to be an object with a link, or a list of them.
pub(in crate::unit) fn warnings(source: &Source) -> Diagnostics {
    let tops: Vec<Node<'_>> = match source.resource_list() {
        Some(list) => list.items_in(&["items"]).collect(),
        None => source.tree.documents().collect(),
    };
    let mut warnings = Diagnostics::default();
    for (node, warning) in tops.into_iter().filter_map(first_unread) {
        let (start, warning) = (node.span().start, warning.formerly(FormerCode::Object));
        warnings.push(match source.is_resource_list {
            true => warning,
            false => with_fix(warning, source, node).at(source.locate(start..start + 1)),
        });
    }
    warnings
}

fn first_unread(node: Node<'_>) -> Option<(Node<'_>, Diagnostic)> {
    let is_holder =
        |item: &Node<'_>| looks_like_object(*item) && outline::holds_wiring(item.source());
    if let Some(kind) = list_kind(node) {
        // The items of a typed list may leave it to the list to say what they are.
        let is_bare = |item: &Node<'_>| {
            looks_like_object(*item) && !is_manifest(*item) && list_kind(*item).is_none()
        };
        let mut items = node.items_in(&["items"]);
        let Some(item) = items.find(is_bare) else {
            return node.items_in(&["items"]).find_map(first_unread);
        };
        let message = format!(
            "the items of this {} that lack an `apiVersion` or a `kind` were not read",
            clip(kind)
        );
        let has = |key| item.get_in(&["spec", key]).is_some();
        let has_wiring = outline::holds_wiring(node.source()) || has("subscriber") || has("sink");
        return has_wiring.then(|| (item, not_checked(message, "give each item both")));
    }
    if let Some(item) = node.items().find(is_holder) {
        let message = "these objects are in a bare list, which kubectl and kpt do not apply, so they were not read";
        let help = "make each a document of its own, or put them under the `items` of a `List`";
        return Some((item, not_checked(message, help)));
    }
    if is_manifest(node) || !is_holder(&node) {
        return None;
    }
    let (missing, misspelling) = missing_key(node)?;
    let help = match misspelling {
        Some(key) => format!("write `{missing}` for `{}`", clip(key)),
        None => format!("give it its `{missing}`"),
    };
    let message =
        format!("this has no `{missing}`, so it is no object, and its wiring was not read");
    Some((node, not_checked(message, help)))
}

/// The key that it lacks to be an object, and what it has in the place of that.
fn missing_key(node: Node<'_>) -> Option<(&'static str, Option<&str>)> {
    let missing = ["apiVersion", "kind"]
        .into_iter()
        .find(|it| node.get_str(it).is_none())?;
    let mut keys = node.entries().into_iter().map(|(key, _)| key);
    Some((missing, keys.find(|key| is_typo(key, missing))))
}

fn with_fix(warning: Diagnostic, source: &Source, node: Node<'_>) -> Diagnostic {
    let Some((missing, Some(key))) = missing_key(node) else {
        return warning;
    };
    let place = Anchor::Located(Box::new(KnownPlace {
        object: None,
        field: FieldPath::default().named(key),
        location: node.key_span(key).map(|it| source.locate(it)),
    }));
    warning.fixed_by(Safety::Safe, [(place, Step::rename(missing))])
}

fn looks_like_object(node: Node<'_>) -> bool {
    let has = |key| node.get(key).is_some();
    has("metadata") && (has("spec") || has("apiVersion") || has("data"))
}

/// An object with a link that lies inside something else, such as an OpenShift Template, an Ansible
/// task or the values of a chart. Only another program applies it.
pub(super) fn nested_holder(source: &Source) -> Option<Node<'_>> {
    let mut objects = Object::all_of(&[source]);
    objects.retain(|it| !READ_ELSEWHERE.contains(&it.kind.group));
    let is_other = |it: &Node<'_>| {
        !is_manifest(*it) && list_kind(*it).is_none() && first_unread(*it).is_none()
    };
    // Nearly every object has `metadata` at its top alone, and needs no walk.
    let has_more = |it: &Node<'_>| it.source().matches("metadata").nth(1).is_some();
    let in_objects = objects.iter().map(|it| it.node).filter(has_more);
    let others = source.tree.documents().filter(is_other);
    in_objects.chain(others).find_map(holder_inside)
}

fn holder_inside(node: Node<'_>) -> Option<Node<'_>> {
    let text = node.source().as_bytes();
    memchr::memmem::find(text, b"metadata")?;
    memchr::memmem::find(text, b"apiVersion")?;
    // A saved CloudEvent may tell of an object, but nothing applies that.
    if node.get("specversion").is_some() {
        return None;
    }
    let values = node.entries().into_iter().map(|(_, value)| value);
    values.chain(node.items()).find_map(|child| {
        let is_holder = is_manifest(child)
            && looks_like_object(child)
            && child.get("involvedObject").is_none()
            && outline::holds_wiring(child.source());
        is_holder.then_some(child).or_else(|| holder_inside(child))
    })
}
