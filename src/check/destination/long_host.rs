//! For a long name, some kinds publish an address that names no Service.

use crate::check::context::Context;
use crate::diagnostic::Code;
use crate::diagnostic::Diagnostic;
use crate::knative::names::MAX_LABEL;
use crate::resolve::Link;
use crate::rules::Action;
use crate::url::Url;

pub(super) fn check(_: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    link.action().filter(|it| matches!(it, Action::Address))?;
    let (host, _) = Url::split(link.resolution()?.uri.as_known()?).host_and_port();
    let label = host.split('.').find(|label| label.len() > MAX_LABEL)?;
    let message = format!(
        "the address of {} holds `{label}`, which is too long for DNS, so it names no Service",
        link.target.as_ref()?.key
    );
    let help = "give the target a shorter name";
    Some(Diagnostic::new(Code::LongHostName, message, help))
}
