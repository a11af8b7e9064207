//! The entries of `helmCharts` whose charts are in the input. We render those ourselves.

use crate::diagnostic::Location;
use crate::host::disk::{Disk, Place};
use crate::host::flow;
use crate::host::helm::chart::Charts;
use crate::host::helm::release::{Release, Values};
use crate::host::paths::joined;
use crate::yaml::Node;

/// `entry` is in `kustomization`, which is in `directory`. There is none if anything would have to be fetched.
pub(super) fn release(
    (entry, location): (Node<'_>, Location),
    kustomization: Node<'_>,
    directory: &Place,
    (disk, charts): (&Disk<'_>, &Charts),
) -> Option<Release> {
    let home = kustomization.get_in(&["helmGlobals", "chartHome"]);
    let home = home.and_then(Node::as_str).unwrap_or("charts");
    let name = entry.get_str("name")?;
    let path = match entry.get("repo").and(entry.get_str("version")) {
        Some(version) => joined(home, &format!("{name}-{version}/{name}")),
        None => joined(home, name),
    };
    let chart = charts.get(&disk.place(directory, &path).ok()?.real)?;
    let mut release = Release::of(chart.clone());
    let text = |node: Node<'_>, key| node.get_str(key).map(str::to_owned);
    release.name = text(entry, "releaseName");
    release.namespace = text(entry, "namespace").or(text(kustomization, "namespace"));
    release.is_placed_later = release.namespace.is_none();

    let file = |path: &str| Some(Values::File(disk.read_at(directory, path).ok()?.1));
    if let Some(path) = entry.get_str("valuesFile") {
        release.values.push(file(path)?);
    }
    if let Some(values) = entry.get("valuesInline").filter(|it| it.is_map()) {
        let values = Values::Inline(flow::value(values), Some(location));
        match entry.get_str("valuesMerge") {
            Some("merge") => release.values.insert(0, values),
            Some("replace") => release.values = vec![values],
            _ => release.values.push(values),
        }
    }
    for path in entry.items_in(&["additionalValuesFiles"]) {
        release.values.push(file(path.as_str()?)?);
    }
    Some(release)
}
