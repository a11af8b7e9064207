//! The ports of a core Service, and which of them takes events.

use crate::diagnostic::{Code, Diagnostic};
use crate::object::pods::{self, NamedPort};
use crate::object::{Index, Object, ObjectId, has_placeholder};
use crate::path::FieldPath;
use crate::wording::{self, clip};
use crate::yaml::Node;

/// An entry of `ports`. Its values are as written, so each may be a placeholder.
#[derive(Clone, Copy)]
pub(crate) struct Port<'a> {
    pub(crate) name: Option<&'a str>,
    pub(crate) number: &'a str,
    /// The pods' port: a number or a name.
    pub(crate) target: &'a str,
    protocol: &'a str,
    app_protocol: Option<&'a str>,
}

impl<'a> Port<'a> {
    pub(crate) fn read(entry: Node<'a>) -> Option<Self> {
        let given = |key| entry.get_str(key).filter(|text| !text.is_empty());
        let number = entry.get_str("port")?;
        Some(Self {
            name: given("name"),
            number,
            target: given("targetPort")
                .filter(|target| *target != "0")
                .unwrap_or(number),
            protocol: given("protocol").unwrap_or("TCP"),
            app_protocol: given("appProtocol"),
        })
    }

    pub(crate) fn may_be_tcp(&self) -> bool {
        !matches!(self.protocol, "UDP" | "SCTP")
    }

    /// What it speaks, if its marks or its number tell.
    pub(crate) fn scheme(&self) -> Option<&'static str> {
        let is_marked = |scheme| [self.name, self.app_protocol].contains(&Some(scheme));
        if self.number == "443" || is_marked("https") {
            return Some("https");
        }
        (["80", "8080"].contains(&self.number) || is_marked("http")).then_some("http")
    }

    fn describe(&self, service: &Object<'_>) -> String {
        let mut text = self.number.to_owned();
        if !self.may_be_tcp() {
            text += &format!("/{}", self.protocol);
        }
        if let Some(name) = self.name {
            text += &format!(" ({name})");
        }
        if pods::is_headless(service) && self.target != self.number {
            text += &format!(" reached at {} as the Service is headless", self.target);
        }
        text
    }
}

/// Every port, whatever its protocol.
pub(crate) fn ports<'a>(service: &Object<'a>) -> Vec<Port<'a>> {
    let entries = service.node.items_in(&["spec", "ports"]);
    entries.filter_map(Port::read).collect()
}

/// The ports of the Service, for a message.
pub(crate) fn list_ports(service: &Object<'_>) -> String {
    wording::list(ports(service).iter().map(|port| port.describe(service)))
}

/// True only if a client is sure to find nothing at this TCP port of the Service's name.
pub(crate) fn lacks_port(index: &Index<'_>, service: &Object<'_>, number: &str) -> bool {
    let ports = ports(service);
    if ports.is_empty() || pods::is_alias(service) {
        return false;
    }
    let is_other = |dialled: &str| dialled != number && !has_placeholder(dialled);
    ports.iter().filter(|port| port.may_be_tcp()).all(|port| {
        let dialled = dialled_numbers(index, service, port);
        !dialled.is_empty() && dialled.into_iter().all(is_other)
    })
}

/// What a client must dial to reach this port. Nothing translates the ports of a headless Service,
/// so there it is the pods' own number, of which the input may show none or several.
fn dialled_numbers<'a>(index: &Index<'a>, service: &Object<'_>, port: &Port<'a>) -> Vec<&'a str> {
    if !pods::is_headless(service) {
        return vec![port.number];
    }
    if port.target.bytes().all(|byte| byte.is_ascii_digit()) || has_placeholder(port.target) {
        return vec![port.target];
    }
    let named = container_ports(index, service, port.target).into_iter();
    let mut numbers: Vec<&str> = named.map(|(_, port)| port.number).collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

fn container_ports<'a>(
    index: &Index<'a>,
    service: &Object<'_>,
    name: &str,
) -> Vec<(ObjectId, NamedPort<'a>)> {
    let selected = index.selected_by(service);
    let mut found = Vec::new();
    for &id in selected.map_or(&[][..], |it| it.port_variants(index.objects)) {
        let named = pods::named_ports(index.object(id)).into_iter();
        found.extend(named.filter(|it| it.name == name).map(|it| (id, it)));
    }
    found
}

/// The fields that decide the Service's scheme and port.
pub(crate) fn inputs(index: &Index<'_>, service: &Object<'_>) -> Vec<(ObjectId, FieldPath)> {
    let mut inputs = Vec::new();
    for (at, entry) in service.node.items_in(&["spec", "ports"]).enumerate() {
        let path = FieldPath::of(&["spec", "ports"]).index(at);
        for key in ["port", "name", "protocol", "appProtocol"] {
            inputs.push((service.id, path.key(key)));
        }
        if let Some(port) = Port::read(entry).filter(|_| pods::is_headless(service)) {
            inputs.push((service.id, path.key("targetPort")));
            let named = container_ports(index, service, port.target).into_iter();
            inputs.extend(named.map(|(workload, port)| (workload, port.field)));
        }
    }
    inputs
}

/// A scheme and a port, each with the reason for it.
pub(crate) struct Endpoint {
    pub(crate) https: bool,
    pub(crate) why_scheme: &'static str,
    pub(crate) port: u16,
    pub(crate) why_port: String,
}

impl Endpoint {
    /// Where Knative itself sends, whatever ports the Service has.
    pub(crate) fn by_default(has_ca_certs: bool) -> Self {
        let (why_scheme, port) = if has_ca_certs {
            ("the Destination has `CACerts`", 443)
        } else {
            ("nothing asks for TLS", 80)
        };
        Self {
            https: has_ca_certs,
            why_scheme,
            port,
            why_port: "the default, as no port is listed".to_owned(),
        }
    }
}

/// Where to send events, among these ports of the Service.
pub(crate) fn endpoint(
    index: &Index<'_>,
    service: &Object<'_>,
    ports: &[Port<'_>],
    has_ca_certs: bool,
) -> Result<Endpoint, Diagnostic> {
    let mut endpoint = Endpoint::by_default(has_ca_certs);
    if ports.is_empty() {
        return Ok(endpoint);
    }
    let (port, why) = choose_port(index, service, ports, has_ca_certs)?;
    let mut protocols = [port.protocol].into_iter().chain(port.app_protocol);
    if let Some(text) = protocols.find(|it| has_placeholder(it)) {
        let (key, text) = (index.key(service.id), clip(text));
        let message = format!("a protocol of {key}, `{text}`, is a placeholder");
        return Err(Diagnostic::new(Code::NoAddress, message, FILL_IN));
    }
    endpoint.port = dialled_number(index, service, &port)?;
    endpoint.why_port = why.to_owned();
    if pods::is_headless(service) && port.target != port.number {
        endpoint.why_port = format!(
            "the Service is headless, so the target of {}, {why}",
            port.number
        );
    }
    let is_tls = endpoint.port == 443 || port.scheme() == Some("https");
    if is_tls && !has_ca_certs {
        endpoint.https = true;
        endpoint.why_scheme = "the port is 443, or is marked `https`";
    }
    Ok(endpoint)
}

const FILL_IN: &str = "fill it in before this function runs";

fn choose_port<'p>(
    index: &Index<'_>,
    service: &Object<'_>,
    ports: &[Port<'p>],
    https: bool,
) -> Result<(Port<'p>, &'static str), Diagnostic> {
    let (scheme, default) = if https {
        ("https", "443")
    } else {
        ("http", "80")
    };
    let key = index.key(service.id);
    let tcp: Vec<Port<'p>> = ports.iter().copied().filter(Port::may_be_tcp).collect();
    let Some(&first) = tcp.first() else {
        let message = format!("{key} has no TCP port, only {}", list_ports(service));
        return Err(Diagnostic::new(Code::NoAddress, message, "give it one"));
    };
    if let Some(&port) = tcp.iter().find(|port| port.number == default) {
        return Ok((port, "the scheme's default"));
    }
    if tcp.iter().all(|port| port.number == first.number) {
        return Ok((first, "the only TCP port"));
    }
    if let Some(&port) = tcp.iter().find(|port| port.name == Some(scheme)) {
        return Ok((port, "the port that is named after the scheme"));
    }
    let mut marked = tcp.iter().filter(|port| port.app_protocol == Some(scheme));
    if let (Some(&port), None) = (marked.next(), marked.next()) {
        return Ok((port, "the only port with the scheme as its `appProtocol`"));
    }
    let message = format!(
        "{key} has several ports, and none is {default} or is named `{scheme}`: {}",
        list_ports(service)
    );
    let help = format!("name one `{scheme}`, or write a rule with a `url`");
    Err(Diagnostic::new(Code::AmbiguousPort, message, help))
}

/// The one number that a client must dial to reach this port of the Service.
pub(crate) fn dialled_number(
    index: &Index<'_>,
    service: &Object<'_>,
    port: &Port<'_>,
) -> Result<u16, Diagnostic> {
    let (key, name) = (index.key(service.id), clip(port.target));
    let help = "give `targetPort` as a number, or give the Service a cluster IP";
    match dialled_numbers(index, service, port)[..] {
        [number] => port_number(number, &key),
        [] => {
            let message = format!(
                "{key} is headless, and no pod in the input that it selects has a port named `{name}`"
            );
            Err(Diagnostic::new(Code::NoAddress, message, help))
        }
        ref numbers => {
            let message = format!(
                "{key} is headless, and its pods have several ports named `{name}`: {}",
                wording::list(numbers.iter().map(|number| clip(number)))
            );
            Err(Diagnostic::new(Code::AmbiguousPort, message, help))
        }
    }
}

/// Refuses a leading zero too, since YAML 1.1 reads such a number as octal.
pub(crate) fn port_number(text: &str, owner: &dyn std::fmt::Display) -> Result<u16, Diagnostic> {
    match text.parse() {
        Ok(number) if !text.starts_with('0') => Ok(number),
        _ => {
            let message = format!("the port of {owner}, `{}`, is not a number", clip(text));
            let help = if has_placeholder(text) {
                FILL_IN
            } else {
                "write a number from 1 to 65535, with no leading zero"
            };
            Err(Diagnostic::new(Code::NoAddress, message, help))
        }
    }
}
