//! A URL that is meant for a Service in the input, but has the wrong name or port.

use super::wrong_url::{self, Suspect};
use super::{ports, rivals};
use crate::check::lookalike::{namesakes, swapped, with_like_name};
use crate::diagnostic::{Code, Diagnostic, Safety};
use crate::graph::cluster_url::service_of;
use crate::graph::{Asker, Edge, NodeId};
use crate::object::{Index, Key, ObjectId};
use crate::url::UrlInText;
use crate::wording::{clip, is_typo};

pub(super) fn check<'a>(asker: &Asker<'_, 'a>, edge: &Edge<'a>) -> Option<Diagnostic> {
    let suspect = Suspect::of(asker, edge)?;
    let own = asker.key.namespace;
    let namespace = suspect.url.namespace.or(own);
    if edge.target.is_none() {
        return wrong_name(&suspect, namespace);
    }
    // An object with no namespace is meant only if it goes where the holder goes.
    let is_meant = |&node: &NodeId| match asker.graph.key(node).namespace {
        None => node.pass == edge.holder.pass && own.is_none(),
        its => its == namespace || (own.is_none() && node.pass == edge.holder.pass),
    };
    let owners = edge.presence.nodes();
    wrong_port(&suspect).filter(|_| owners.iter().all(is_meant))
}

fn wrong_name(suspect: &Suspect<'_, '_>, namespace: Option<&str>) -> Option<Diagnostic> {
    let Suspect { asker, url, .. } = suspect;
    let Asker { index, holder, .. } = asker;
    let readings = url.readings(namespace);
    if !readings.iter().all(|&it| asker.lacks(it)) {
        return None;
    }
    let near = |key: Key<'_>| {
        let is_sure = !url.domain.is_empty();
        let misspelt = with_like_name(index, key, holder)
            .filter(|&id| !url.may_be_public() || index.namespace(id) == namespace);
        let misplaced = || in_like_namespace(index, key).or_else(|| swapped(index, key));
        let own = (index.find(key, holder).any())
            .or(misspelt)
            .or_else(|| misplaced().filter(|_| is_sure));
        own.map(|id| asker.node.beside(id))
            .or_else(|| asker.misspelt(key).filter(|_| is_sure))
    };
    let node = readings.iter().copied().find_map(near)?;
    let meant = asker.graph.key(node);
    let mut host = service_of(meant)?;
    if let Some(written) = url.namespace {
        host = format!(
            "{host}.{}{}",
            meant.namespace.unwrap_or(written),
            url.domain
        );
    } else if let Some(other) = meant
        .namespace
        .filter(|it| namespace.is_some_and(|own| own != *it))
    {
        host = format!("{host}.{other}.svc");
    }
    let why = format!("names no Service in the input, but {meant} is there");
    let right = url.written.with_host(&host);
    let is_nearest = |&wanted: &Key<'_>| rivals::is_nearest(asker, wanted, node);
    let safety = readings.iter().all(is_nearest).then_some(Safety::Unsafe);
    Some(suspect.report(&why, node, &right, safety))
}

/// An object with the right name, whose namespace was misspelt.
fn in_like_namespace(index: &Index<'_>, wanted: Key<'_>) -> Option<ObjectId> {
    let written = wanted.namespace?;
    let is_near = |&id: &ObjectId| index.namespace(id).is_some_and(|it| is_typo(it, written));
    namesakes(index, wanted).into_iter().find(is_near)
}

fn wrong_port(suspect: &Suspect<'_, '_>) -> Option<Diagnostic> {
    let Suspect { asker, edge, url } = suspect;
    let port = url.written.effective_port();
    let lack = ports::lack(asker.graph, edge.presence.nodes(), port)?;
    let message = format!(
        "`{url}` goes to port {port} of {}, which has only {}",
        lack.service, lack.has
    );
    let right = lack.only_port.map(|number| {
        let mut written = UrlInText {
            scheme: lack.scheme.unwrap_or(url.written.scheme),
            port: None,
            ..url.written
        };
        if written.effective_port() != number {
            written.port = Some(number);
        }
        written.with_host(written.host)
    });
    let help = match &right {
        Some(right) => format!("write `{}`", clip(right)),
        None => "write one of those ports in the URL".to_owned(),
    };
    // The port may be right, and the Service another than the one that was meant.
    let step = right.and_then(|it| wrong_url::writing(edge, &it));
    let warning = Diagnostic::new(Code::ServicePort, message, help).fixed_by(Safety::Unsafe, step);
    Some(warning.also_at(lack.anchor))
}
