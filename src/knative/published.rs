//! The address that a live object publishes in its status.

use serde_json::Value as Json;

use super::addresses::{Addressable, Addressee};
use crate::diagnostic::{Code, Diagnostic};
use crate::url::Url;
use crate::wording::{self, clip};
use crate::yaml::Value;

/// The entry of the status that Knative's resolver picks, in the form that the record stores.
/// There is none while the object has yet to publish one.
pub(crate) fn choose(live: Value<'_>, target: &Addressee<'_>) -> Result<Option<Json>, Diagnostic> {
    let refusal = |what: String| {
        let message = format!("the observed {} {what}", target.key);
        Diagnostic::new(
            Code::NoAddress,
            message,
            "correct the ref, or save `kubectl get -o yaml` for `--observed` again once it has that address",
        )
    };
    let status = |key| live.get("status")?.get(key);
    let mut addresses = status("addresses").into_iter().flat_map(Value::items);
    let chosen = match target.address_name {
        Some(_) if !has_address(live) => None,
        Some(name) => {
            let Some(named) = addresses
                .clone()
                .find(|address| text(*address, "name") == Some(name))
            else {
                let names = wording::list(
                    addresses.map(|address| Json::from(text(address, "name")).to_string()),
                );
                return Err(refusal(format!(
                    "has no address named `{}` in `status.addresses` (it has: {names})",
                    clip(name)
                )));
            };
            Some(named)
        }
        None => addresses.next().or(status("address")),
    };
    let Some((chosen, url)) = chosen.and_then(|chosen| Some((chosen, text(chosen, "url")?))) else {
        return Ok(None);
    };
    if !Url::split(url).has_host() {
        return Err(refusal(format!(
            "has an address whose `url`, `{}`, has no host",
            clip(url)
        )));
    }
    let fields = ["url", "audience", "CACerts"].into_iter();
    Ok(Some(
        fields
            .filter_map(|key| Some((key, text(chosen, key)?)))
            .collect(),
    ))
}

pub(crate) fn has_address(live: Value<'_>) -> bool {
    let status = |key| live.get("status")?.get(key);
    let listed = status("addresses").into_iter().flat_map(Value::items);
    listed
        .chain(status("address"))
        .any(|address| text(address, "url").is_some())
}

fn text<'v>(map: Value<'v>, key: &str) -> Option<&'v str> {
    map.get(key)?.as_str().filter(|text| !text.is_empty())
}

/// Reads what [`choose`] gave.
pub(crate) fn read(chosen: &Json) -> Addressable {
    let field = |key: &str| chosen[key].as_str().map(str::to_owned);
    Addressable {
        url: field("url").unwrap_or_default(),
        audience: field("audience"),
        ca_certs: field("CACerts"),
    }
}
