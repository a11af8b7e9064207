//! The ports and the address of a core Service.

use super::addresses::Addressee;
use super::cluster::Cluster;
use crate::diagnostic::{Code, Diagnostic};
use crate::object::{Key, Object};
use crate::wording::{self, clip};

#[derive(Clone, Copy)]
pub(crate) struct Port<'a> {
    pub(crate) name: Option<&'a str>,
    /// As written, so it may be a placeholder.
    pub(crate) number: &'a str,
}

pub(crate) fn ports<'a>(service: &Object<'a>) -> Vec<Port<'a>> {
    let ports = service.node.items_in(&["spec", "ports"]);
    ports
        .filter_map(|port| {
            Some(Port {
                name: port.get_str("name"),
                number: port.get_str("port")?,
            })
        })
        .collect()
}

pub(crate) fn list_ports(ports: &[Port<'_>]) -> String {
    wording::list(ports.iter().map(|port| match port.name {
        Some(name) => format!("{} ({name})", port.number),
        None => port.number.to_owned(),
    }))
}

/// The DNS name of the Service, with the port that it really has.
pub(crate) fn address(
    target: &Addressee<'_>,
    https: bool,
    cluster: &Cluster<'_>,
) -> Result<String, Diagnostic> {
    let (scheme, default_port) = if https {
        ("https", "443")
    } else {
        ("http", "80")
    };
    let ports = target.object.map(ports).unwrap_or_default();
    let mut suffix = String::new();
    if !ports.is_empty() && ports.iter().all(|port| port.number != default_port) {
        let number = choose_port(target.key, &ports, scheme, default_port)?;
        if number.parse::<u16>().is_err() {
            let message = format!(
                "the port of {}, `{}`, is not a number",
                target.key,
                clip(number)
            );
            return Err(Diagnostic::new(
                Code::NoAddress,
                message,
                "fill it in before this function runs",
            ));
        }
        suffix = format!(":{number}");
    }
    Ok(format!(
        "{scheme}://{}{suffix}",
        cluster.host(target.key.name, target.namespace()?)
    ))
}

fn choose_port<'p>(
    service: Key<'_>,
    ports: &[Port<'p>],
    scheme: &str,
    default_port: &str,
) -> Result<&'p str, Diagnostic> {
    let are_alike = ports
        .windows(2)
        .all(|pair| pair[0].number == pair[1].number);
    if let Some(port) = ports
        .iter()
        .find(|port| are_alike || port.name == Some(scheme))
    {
        return Ok(port.number);
    }
    let message = format!(
        "{service} has several ports, and none is {default_port} or is named `{scheme}`: {}",
        list_ports(ports)
    );
    Err(Diagnostic::new(
        Code::AmbiguousPort,
        message,
        format!("name one `{scheme}`, or write a rule with a `url`"),
    ))
}
