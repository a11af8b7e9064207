//! The strings of an object in which an author may have written an address.

use rustc_hash::FxHashMap;

use super::cluster_url::{ClusterUrl, WrittenUrl};
use crate::check::Context;
use crate::object::Object;
use crate::object::known::{CONFIG_MAP, CRD};
use crate::path::{FieldPath, Segment};
use crate::url::{UrlInText, urls_in};
use crate::yaml::Node;

/// A URL under one of these keys names or describes something. Nothing is sent to it.
const NOT_ADDRESSES: [&str; 8] = [
    "_example",
    "attributes",
    "audience",
    "audiences",
    "ceOverrides",
    "description",
    "filters",
    "status",
];
/// A comment is looked for this far back, which keeps a long line cheap.
const LINE_START_BYTES: usize = 256;

/// To find a URL's line costs a pass over its text, so later ones are shown at the text's start.
const PINPOINTED: usize = 32;

struct AuthoredText<'p, 'a> {
    path: &'p FieldPath,
    node: Node<'a>,
    value: &'a str,
    /// Its key or variable is called a host, so a port may be added to it.
    is_called_host: bool,
    is_several_lines: bool,
}

type Visit<'v, 'a> = dyn FnMut(AuthoredText<'_, 'a>) + 'v;

/// The URLs that may be cluster-local, each with the number of the Destination whose `uri` it is.
/// What this function or a mutation writes is left out.
pub(super) fn urls<'a>(
    context: &Context<'a>,
    holder: &Object<'a>,
) -> Vec<(WrittenUrl<'a>, Option<usize>)> {
    let mut found = Vec::new();
    let key = if holder.kind == CONFIG_MAP {
        "data"
    } else {
        "spec"
    };
    let Some(root) = holder.node.get(key).filter(|root| may_hold_url(*root)) else {
        return found;
    };
    if holder.kind == CRD || holder.kind.group == "fn.kpt.dev" || holder.is_local_config() {
        return found;
    }
    let links = context.wiring.of(holder.id);
    let mut destinations = FxHashMap::default();
    for (number, link) in links.iter().enumerate() {
        let path = &link.destination.path;
        destinations.extend([(path.key("uri"), number), (path.clone(), number)]);
    }
    walk(root, key, &mut FieldPath::of(&[key]), &mut |text| {
        let mut destination = destinations.get(text.path).copied();
        if destination.is_some_and(|number| links[number].literal_uri().is_none())
            || context.sites.is_overwritten(holder.id, text.path)
        {
            return;
        }
        let may_be_local = |url: &UrlInText<'_>| {
            ClusterUrl::read(*url, context).is_some() || url.host.contains(".svc.")
        };
        for (number, written) in urls_in(text.value).into_iter().enumerate() {
            let destination = destination.take();
            if may_be_local(&written) && text.is_address(&written) {
                let url = WrittenUrl {
                    path: text.path.clone(),
                    node: text.node,
                    written,
                    is_pinpointed: number < PINPOINTED,
                };
                found.push((url, destination));
            }
        }
    });
    found
}

/// An alias may bring one in from elsewhere.
fn may_hold_url(node: Node<'_>) -> bool {
    node.source().contains("://") || node.has_aliases()
}

fn walk<'a>(node: Node<'a>, label: &str, path: &mut FieldPath, visit: &mut Visit<'_, 'a>) {
    if !may_hold_url(node) {
        return;
    }
    if let Some(value) = node.as_str().filter(|value| value.contains("://")) {
        visit(AuthoredText {
            path,
            node,
            value,
            is_called_host: label.to_ascii_lowercase().contains("host"),
            is_several_lines: value.trim().contains('\n'),
        });
    }
    for (number, item) in node.items().enumerate() {
        path.0.push(Segment::Index(number));
        walk(item, label, path, visit);
        path.0.pop();
    }
    for (key, value) in node.entries() {
        if !NOT_ADDRESSES.contains(&key) {
            let variable = if key == "value" {
                node.get_str("name")
            } else {
                None
            };
            path.0.push(Segment::key(key));
            walk(value, variable.unwrap_or(key), path, visit);
            path.0.pop();
        }
    }
}

impl AuthoredText<'_, '_> {
    /// False if the URL is in a comment, or may not be used as it stands.
    fn is_address(&self, url: &UrlInText<'_>) -> bool {
        if !self.is_several_lines {
            return !self.is_called_host || url.port.is_some() || !url.path.is_empty();
        }
        // In a proxy's config, a lone word may be the name of an upstream.
        let may_be_an_alias = url.port.is_none() && !url.host.contains('.');
        !may_be_an_alias && !self.is_commented_out(url.offset)
    }

    fn is_commented_out(&self, offset: usize) -> bool {
        let before = &self.value.as_bytes()[offset.saturating_sub(LINE_START_BYTES)..offset];
        let line = before
            .rsplit(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default();
        let line = line.trim_ascii_start();
        line.starts_with(b"#")
            || line.starts_with(b"//")
            || line.windows(2).any(|pair| pair == b" #")
    }
}
