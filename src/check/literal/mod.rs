//! Checks on cluster-local URLs that an author wrote out, in a `uri` or in any other text.

mod broker;
mod cluster_url;
mod no_namespace;
mod service;
mod texts;

pub(super) use cluster_url::ClusterUrl;

use super::context::Context;
use crate::diagnostic::Diagnostics;
use crate::object::Object;
use crate::url::urls_in;

/// To find a URL's line costs a pass over its text, so later findings point at the text's start.
const PINPOINTED: usize = 32;

pub(super) fn check(context: &Context<'_>, holder: &Object<'_>, diagnostics: &mut Diagnostics) {
    texts::each_with_url(context, holder, &mut |text| {
        if diagnostics.is_full() {
            return;
        }
        let mut reported = 0;
        for found in urls_in(text.value) {
            let warning = match ClusterUrl::read(found, context) {
                Some(url) if text.is_address(&found) => broker::judge(context, holder, &url)
                    .or_else(|| service::judge(context, holder, &url)),
                Some(_) => None,
                None => {
                    no_namespace::judge(context, holder, &found).filter(|_| text.is_address(&found))
                }
            };
            let Some(warning) = warning else { continue };
            reported += 1;
            let mut span = text.node.span();
            if reported <= PINPOINTED {
                span = text.node.span_of_offset(found.offset).unwrap_or(span);
            }
            diagnostics.push(holder.flag_at(text.path, span, warning));
        }
    });
}
