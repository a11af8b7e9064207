//! For a long name, some kinds publish an address that names no Service.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::knative::names::MAX_LABEL;
use crate::resolve::Link;
use crate::rules::Action;
use crate::url::Url;

pub(crate) fn check(_: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let (Some(Action::Address), Some(target), Some(resolution)) =
        (link.action(), &link.target, link.resolution())
    else {
        return;
    };
    let (host, _) = Url::split(resolution.uri.as_known().unwrap_or_default()).host_and_port();
    if let Some(label) = host.split('.').find(|label| label.len() > MAX_LABEL) {
        let message = format!(
            "the address of {} holds `{label}`, which is too long for DNS, so it names no Service",
            target.key
        );
        diagnostics.report(
            Code::LongHostName,
            message,
            "give the target a shorter name",
        );
    }
}
