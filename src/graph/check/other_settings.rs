//! A URL of ours is made from Knative's shipped settings, though another unit installs it with others.
//!
//! A package must give the same URL under kpt, which shows it no other unit. So those settings are
//! not taken over.

use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::graph::{Edge, Graph};
use crate::knative::addresses::{Addressee, predict};
use crate::knative::cluster::Cluster;
use crate::wording::clip;

pub(super) fn check(graph: &Graph<'_>) -> Vec<(usize, Diagnostic)> {
    let passes = graph.passes.iter().map(|it| &it.context);
    let installers: Vec<_> = passes.filter(|it| it.cluster.is_described()).collect();
    let mut found = Vec::new();
    for edges in graph.edges.chunk_by(|a, b| a.holder.pass == b.holder.pass) {
        let (pass, own) = (edges[0].holder.pass, graph.context(edges[0].holder).cluster);
        if installers.is_empty() || own.is_described() {
            continue;
        }
        let as_installed = installers
            .iter()
            .map(|it| Cluster::new(own.installation, it.index));
        let clusters: Vec<Cluster<'_>> = as_installed.collect();
        let errors = edges.iter().filter_map(|it| doubt(graph, it, &clusters));
        found.extend(errors.map(|it| (pass, it)));
    }
    found
}

/// Each of `clusters` may be the one that the holder goes to, so all must give another address.
fn doubt(graph: &Graph<'_>, edge: &Edge<'_>, clusters: &[Cluster<'_>]) -> Option<Diagnostic> {
    let (context, link) = (graph.context(edge.holder), edge.link()?);
    let (target, url) = (link.target.as_ref()?, link.resolution()?.uri.as_known()?);
    let addressee = Addressee {
        key: target.key,
        object: target.object(context.index),
        address_name: None,
    };
    let address_in = |cluster: &Cluster<'_>| {
        let address = predict(&addressee, cluster, &mut Diagnostics::default()).ok()??;
        Some((
            address.url,
            address.audience.filter(|_| !link.destination.is_field()),
        ))
    };
    let own = address_in(context.cluster).filter(|it| url.starts_with(&it.0))?;
    let has_audience =
        link.destination.node.get("audience").is_some() || link.resolution()?.audience.is_some();
    let differing =
        |it| address_in(it).filter(|it| it.0 != own.0 || (it.1.is_some() && !has_audience));
    let (other, audience) = clusters
        .iter()
        .map(differing)
        .collect::<Option<Vec<_>>>()?
        .pop()?;
    let with_audience = audience.map_or("", |_| " with an audience");
    let message = format!(
        "another unit sets Knative up so that {} is at `{}`{with_audience}, but this one does not see those settings",
        target.key,
        clip(&other)
    );
    let help = "add a local-config copy of the cluster's KnativeEventing, KnativeServing or ConfigMaps beside this, or repeat their settings in the mapping";
    let error = Diagnostic::new(Code::ShippedDefault, message, help);
    Some(error.anchored(edge.anchor()))
}
