//! The operator's `KnativeEventing` and `KnativeServing`, which install Knative and fill its ConfigMaps.

use crate::diagnostic::{Code, Diagnostic};
use crate::object::{GroupKind, Index, Object, has_placeholder};
use crate::wording::{self, clip};
use crate::yaml::Node;

const GROUP: &str = "operator.knative.dev";
pub(super) const EVENTING: GroupKind<'static> = GroupKind::new(GROUP, "KnativeEventing");
pub(super) const SERVING: GroupKind<'static> = GroupKind::new(GROUP, "KnativeServing");

/// Those that configure the cluster to which they are applied.
pub(super) fn installers<'a>(index: &Index<'a>, kind: GroupKind<'_>) -> Vec<&'a Object<'a>> {
    let is_remote = |object: &Object<'_>| {
        let profile = object.node.get_in(&["spec", "clusterProfileRef"]);
        profile.is_some_and(|it| !it.is_null())
    };
    index.of_kind(kind).filter(|it| !is_remote(it)).collect()
}

/// Refuses an installer that the cluster would refuse, since what it was meant to set is unknown.
pub(super) fn require_well_formed(installer: &Object<'_>) -> Result<(), Diagnostic> {
    let is_text = |node: Node<'_>| !node.is_map() && !node.is_list();
    let field = |key| installer.node.get_in(&["spec", key]);
    let is_data = |data| is_map_of(data, is_text);
    if field("defaultBrokerClass").is_none_or(is_text)
        && field("config").is_none_or(|config| is_map_of(config, is_data))
    {
        return Ok(());
    }
    let message = format!(
        "{} {} has a malformed `spec.config` or `spec.defaultBrokerClass`",
        installer.kind.kind,
        clip(installer.name)
    );
    let help = "give each ConfigMap a map of strings, and write YAML inside one as a `|` block";
    Err(Diagnostic::new(Code::UnknownSetting, message, help))
}

fn is_map_of<'a>(node: Node<'a>, fits: impl Fn(Node<'a>) -> bool) -> bool {
    node.is_null() || (node.is_map() && node.entries().into_iter().all(|(_, value)| fits(value)))
}

/// The keys that the installer sets in the ConfigMap `name`, whose `config-` may be left out.
pub(super) fn config<'a>(installer: &Object<'a>, name: &str) -> Option<Node<'a>> {
    let config = installer.node.get_in(&["spec", "config"])?;
    config
        .get(name)
        .or_else(|| config.get(name.strip_prefix("config-")?))
}

/// Where Eventing is installed, if an installer says so.
pub(super) fn namespace<'a>(index: &Index<'a>, installer: &Object<'a>) -> Option<&'a str> {
    if !installer.is_stand_in() {
        return index.namespace(installer.id);
    }
    // The real one does not move with its copy. kustomize records an unset namespace as `default`.
    match installer.origin.renames.earlier.first() {
        Some(first) => first.namespace.filter(|it| *it != "default"),
        None => installer.namespace,
    }
}

/// The class that the installer writes into `clusterDefault`, unless its `config` names any.
pub(super) fn broker_class<'a>(installer: &Object<'a>, shipped: &'a str) -> Option<&'a str> {
    let defaults =
        config(installer, "config-br-defaults").and_then(|it| it.get_str("default-br-config"));
    if defaults.is_some_and(|text| text.contains("brokerClass:")) {
        return None;
    }
    let class = installer
        .node
        .get("spec")
        .and_then(|spec| spec.get_str("defaultBrokerClass"));
    Some(class.filter(|class| !class.is_empty()).unwrap_or(shipped))
}

/// The one value that the input's installers and ConfigMaps give for the mapping's `setting`.
pub(super) fn sole<'v>(
    setting: &str,
    values: impl Iterator<Item = &'v str>,
) -> Result<Option<&'v str>, Diagnostic> {
    let mut values: Vec<&str> = values.collect();
    values.sort_unstable();
    values.dedup();
    let is_name = |text: &str| text.is_ascii() && !has_placeholder(text);
    let message = match values[..] {
        [] => return Ok(None),
        [value] if is_name(value) => return Ok(Some(value)),
        [value] => format!(
            "the input gives `{}` for `{setting}`, which is a placeholder or no name",
            clip(value)
        ),
        _ => format!(
            "Knative's objects in the input disagree on `{setting}`: {}",
            wording::list(values.into_iter().map(clip))
        ),
    };
    let help = format!("set `{setting}` in the mapping");
    Err(Diagnostic::new(Code::UnknownSetting, message, help))
}
