//! The dependencies that a Chart.yaml or a requirements.yaml lists.

use crate::host::flow;
use crate::object::Source;

pub(super) struct Dependency<'d> {
    pub(super) name: &'d str,
    pub(super) alias: Option<&'d str>,
    pub(super) repository: &'d str,
}

/// The file with only the wanted dependencies. It also loses `kubeVersion`, since no cluster is asked.
pub(super) fn retain(
    source: &Source,
    mut is_wanted: impl FnMut(&Dependency<'_>) -> bool,
) -> Option<String> {
    let root = source.tree.documents().find(|it| it.is_map())?;
    let wanted = root.items_in(&["dependencies"]).filter(|item| {
        is_wanted(&Dependency {
            name: item.get_str("name").unwrap_or_default(),
            alias: item.get_str("alias"),
            repository: item.get_str("repository").unwrap_or_default(),
        })
    });
    let wanted: Vec<String> = wanted.map(flow::value).collect();
    let mut entries = flow::entries(root);
    entries.retain(|(key, _)| *key != "kubeVersion");
    flow::set(&mut entries, "dependencies", flow::list(&wanted));
    Some(flow::map(&entries))
}
