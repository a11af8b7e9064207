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

/// It gets a string's field, its node, and the name of its key or variable.
type Visit<'v, 'a> = dyn FnMut(&FieldPath, Node<'a>, &str) + 'v;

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
    walk(
        root,
        key,
        &mut FieldPath::of(&[key]),
        &mut |path, node, label| {
            let mut destination = destinations.get(path).copied();
            if destination.is_some_and(|number| links[number].literal_uri().is_none())
                || context.sites.is_overwritten(holder.id, path)
            {
                return;
            }
            let may_be_local = |url: &UrlInText<'_>| {
                ClusterUrl::read(*url, context).is_some() || url.host.contains(".svc.")
            };
            let text = node.as_str().unwrap_or_default();
            let is_address = address_test(text, label);
            for (number, written) in urls_in(text).into_iter().enumerate() {
                let destination = destination.take();
                if may_be_local(&written) && is_address(&written) {
                    let url = WrittenUrl {
                        path: path.clone(),
                        node,
                        written,
                        is_pinpointed: number < PINPOINTED,
                    };
                    found.push((url, destination));
                }
            }
        },
    );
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
    if node.as_str().is_some_and(|text| text.contains("://")) {
        visit(path, node, label);
    }
    for (number, item) in node.items().enumerate() {
        path.0.push(Segment::Index(number));
        walk(item, label, path, visit);
        path.0.pop();
    }
    for (key, value) in node.entries() {
        if !NOT_ADDRESSES.contains(&key) {
            let variable = (key == "value").then(|| node.get_str("name")).flatten();
            path.0.push(Segment::key(key));
            walk(value, variable.unwrap_or(key), path, visit);
            path.0.pop();
        }
    }
}

/// The test is false for a URL of the text that is in a comment, or may not be used as it stands.
fn address_test(text: &str, label: &str) -> impl Fn(&UrlInText<'_>) -> bool {
    let is_one_line = !text.trim().contains('\n');
    // A port may be added to what is called a host.
    let is_called_host = label.to_ascii_lowercase().contains("host");
    move |url| match is_one_line {
        true => !is_called_host || url.port.is_some() || !url.path.is_empty(),
        // In a proxy's config, a lone word may be the name of an upstream.
        false => {
            (url.port.is_some() || url.host.contains('.')) && !is_commented_out(text, url.offset)
        }
    }
}

fn is_commented_out(text: &str, offset: usize) -> bool {
    let before = &text.as_bytes()[offset.saturating_sub(LINE_START_BYTES)..offset];
    let line = before.rsplit(|&byte| byte == b'\n').next();
    let line = line.unwrap_or_default().trim_ascii_start();
    line.starts_with(b"#") || line.starts_with(b"//") || line.windows(2).any(|pair| pair == b" #")
}
