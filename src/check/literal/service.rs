//! A URL that is meant for a Service in the input, but has the wrong name or port.

use super::cluster_url::ClusterUrl;
use crate::check::context::Context;
use crate::check::inventory::unless_supplied;
use crate::check::lookalike::{possible_objects, swapped, with_like_name};
use crate::check::ports;
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::addressable::EVENT_LISTENER;
use crate::knative::implied::LISTENER_PREFIX;
use crate::knative::kinds::{CHANNEL, KNATIVE_SERVICE, MESSAGING, SERVING};
use crate::object::known::SERVICE;
use crate::object::{GroupKind, Index, Key, Object, ObjectId};
use crate::url::UrlInText;
use crate::wording::{clip, is_typo};

const CHANNEL_SUFFIX: &str = "-kn-channel";

/// The kinds that have a Service, with what stands before and after their name in its name.
#[rustfmt::skip]
const HOSTS: [(GroupKind<'static>, &str, &str); 7] = [
    (SERVICE, "", ""),
    (KNATIVE_SERVICE, "", ""),
    (GroupKind::new(SERVING, "Route"), "", ""),
    (EVENT_LISTENER, LISTENER_PREFIX, ""),
    (CHANNEL, "", CHANNEL_SUFFIX),
    (GroupKind::new(MESSAGING, "InMemoryChannel"), "", CHANNEL_SUFFIX),
    (GroupKind::new(MESSAGING, "KafkaChannel"), "", CHANNEL_SUFFIX),
];

/// An object that the host would be right for.
struct Reading<'k> {
    key: Key<'k>,
    prefix: &'static str,
    suffix: &'static str,
}

pub(super) fn judge(
    context: &Context<'_>,
    holder: &Object<'_>,
    url: &ClusterUrl<'_>,
) -> Option<Diagnostic> {
    let index = context.index;
    let namespace = url.namespace.or(index.namespace(holder.id));
    let mut readings = Vec::new();
    for (kind, prefix, suffix) in HOSTS {
        if let Some(name) = url
            .service
            .strip_prefix(prefix)
            .and_then(|it| it.strip_suffix(suffix))
        {
            let key = kind.named(namespace, name);
            readings.push(Reading {
                key,
                prefix,
                suffix,
            });
        }
    }
    // `shop.example` is a public host, unless an object is known to be in that namespace.
    let may_be_public = url.namespace.is_some() && url.domain.is_empty();
    let present: Vec<ObjectId> = readings
        .iter()
        .flat_map(|it| possible_objects(index, it.key))
        .collect();
    if !present.is_empty() {
        let is_meant = |&id: &ObjectId| {
            index.namespace(id) == namespace
                || (!may_be_public && index.namespace(holder.id).is_none())
        };
        return wrong_port(context, url, &present).filter(|_| present.iter().all(is_meant));
    }

    // The overlay does not rename what a local-config copy stands for.
    if readings
        .iter()
        .any(|it| index.stand_in_once(it.key, holder).is_some())
    {
        return None;
    }

    let (reading, id) = readings.iter().find_map(|reading| {
        let renamed = index.find(reading.key, holder).any();
        let near = || {
            with_like_name(index, reading.key, holder)
                .filter(|&id| !may_be_public || index.namespace(id) == namespace)
                .or_else(|| {
                    let found = in_like_namespace(index, reading.key)
                        .or_else(|| swapped(index, reading.key));
                    found.filter(|_| !url.domain.is_empty())
                })
        };
        Some((reading, renamed.or_else(near)?))
    })?;
    let meant = index.key(id);
    let mut host = format!("{}{}{}", reading.prefix, meant.name, reading.suffix);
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
    let warning = url.wrong(&why, &url.written.with_host(&host), index.object(id));
    // An inventory lists the Services that objects make, except for those of channels.
    let missed = match reading.suffix {
        CHANNEL_SUFFIX => reading.key,
        _ => SERVICE.named(namespace, url.service),
    };
    Some(unless_supplied(warning, index.key(holder.id), missed))
}

/// An object with the right name, whose namespace was misspelt.
fn in_like_namespace(index: &Index<'_>, wanted: Key<'_>) -> Option<ObjectId> {
    index.alike(wanted).into_iter().find(|&id| {
        let other = index.key(id);
        other.kind == wanted.kind
            && other.name == wanted.name
            && other
                .namespace
                .zip(wanted.namespace)
                .is_some_and(|(a, b)| is_typo(a, b))
    })
}

fn wrong_port(context: &Context<'_>, url: &ClusterUrl<'_>, ids: &[ObjectId]) -> Option<Diagnostic> {
    let port = url.written.effective_port();
    let lack = ports::lack(context.index, ids, port)?;
    let message = format!(
        "`{url}` goes to port {port} of {}, which has only {}",
        lack.service, lack.has
    );
    let help = match lack.only_port {
        Some(number) => {
            let mut written = UrlInText {
                scheme: lack.scheme.unwrap_or(url.written.scheme),
                port: None,
                ..url.written
            };
            if written.effective_port() != number {
                written.port = Some(number);
            }
            format!("write `{}`", clip(&written.with_host(written.host)))
        }
        None => "write one of those ports in the URL".to_owned(),
    };
    Some(Diagnostic::new(Code::ServicePort, message, help).also_at(lack.anchor))
}
