//! A host such as `orders.svc.cluster.local`, which lacks its namespace and so names nothing.

use super::wrong_url;
use crate::check::lookalike::possible_objects;
use crate::diagnostic::{Code, Diagnostic, Safety};
use crate::graph::{Asker, Edge};
use crate::knative::kinds::KNATIVE_SERVICE;
use crate::object::known::SERVICE;
use crate::wording::clip;

pub(super) fn check<'a>(asker: &Asker<'_, 'a>, edge: &Edge<'a>) -> Option<Diagnostic> {
    let Asker { context, index, .. } = asker;
    let url = &edge.url.as_ref()?.written;
    let domain = context.cluster.installation.cluster_domain;
    let (name, _) = url
        .host
        .split_once(".svc.")
        .filter(|(name, rest)| !name.contains('.') && *rest == domain)?;
    let own = asker.key.namespace;
    let id = [SERVICE, KNATIVE_SERVICE]
        .into_iter()
        .find_map(|kind| possible_objects(index, kind.named(own, name)).pop())?;
    let namespace = index.namespace(id).or(own);
    let host = match namespace {
        Some(namespace) => context.cluster.host(name, namespace),
        None => format!("{name}.NAMESPACE.svc.{domain}"),
    };
    let message = format!(
        "`{}` lacks the namespace of {}",
        clip(&url.with_host(url.host)),
        index.key(id)
    );
    let right = url.with_host(&host);
    let help = format!("write `{}`", clip(&right));
    let step = namespace.and_then(|_| wrong_url::writing(edge, &right));
    let warning = Diagnostic::new(Code::WrongAddress, message, help).fixed_by(Safety::Unsafe, step);
    Some(warning.also_at(index.object(id).name_anchor()))
}
