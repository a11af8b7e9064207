//! URLs as Go's `net/url` reads them, since that is what Knative uses.
//!
//! A WHATWG parser would add a slash, lower-case the host and drop a default port.

use super::partial::PartialText;
use crate::password;
use crate::wording::clip;

/// The parts of a URL or of a relative reference, as written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Url<'u> {
    pub(crate) scheme: Option<&'u str>,
    pub(crate) authority: Option<&'u str>,
    pub(crate) path: &'u str,
    pub(crate) query: Option<&'u str>,
    pub(crate) fragment: Option<&'u str>,
}

/// True if `text` can stand in a host name, and so cannot change the shape of a URL.
pub(crate) fn is_host_text(text: &str) -> bool {
    text.bytes()
        .all(|b| b.is_ascii_alphanumeric() || b"-._".contains(&b))
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text
            .bytes()
            .all(|b| b.is_ascii_alphanumeric() || b"+-.".contains(&b))
}

impl<'u> Url<'u> {
    pub(crate) fn split(text: &'u str) -> Self {
        let cut = |text: &'u str, at: char| {
            text.split_once(at)
                .map_or((text, None), |(before, after)| (before, Some(after)))
        };
        let (text, fragment) = cut(text, '#');
        let (text, query) = cut(text, '?');
        let (scheme, text) = match text.split_once(':') {
            Some((scheme, rest)) if is_scheme(scheme) => (Some(scheme), rest),
            _ => (None, text),
        };
        let (authority, path) = match text.strip_prefix("//") {
            Some(rest) => {
                let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
                (Some(authority), path)
            }
            None => (None, text),
        };
        Self {
            scheme,
            authority,
            path,
            query,
            fragment,
        }
    }

    /// The host, and the port if a colon follows it.
    pub(crate) fn host_and_port(&self) -> (&'u str, Option<&'u str>) {
        let authority = self.authority.unwrap_or_default();
        let host = authority
            .rsplit_once('@')
            .map_or(authority, |(_, host)| host);
        match host.rsplit_once(':') {
            Some((name, port)) if !port.contains(']') => (name, Some(port)),
            _ => (host, None),
        }
    }

    pub(crate) fn has_host(&self) -> bool {
        !self.host_and_port().0.is_empty()
    }
}

pub(super) fn starts_with_hex_pair(text: &str) -> bool {
    text.get(..2)
        .is_some_and(|hex| hex.bytes().all(|b| b.is_ascii_hexdigit()))
}

/// Says why Go would not parse `text`.
pub(crate) fn check_syntax(text: &str) -> Result<Url<'_>, String> {
    let url = Url::split(text);
    let (host, port) = url.host_and_port();
    let bad_escape = |part: &str| !part.split('%').skip(1).all(starts_with_hex_pair);
    if text.contains(|c: char| c.is_ascii_control()) {
        Err("it holds a line break or another control character".to_owned())
    } else if let Some(c) = host.chars().find(|c| " \\^`{|}".contains(*c)) {
        Err(format!("its host holds `{c}`"))
    } else if let Some(port) = port.filter(|port| !port.bytes().all(|b| b.is_ascii_digit())) {
        Err(match password::spans(text)[..] {
            [] => format!("its port, `{}`, is not a number", clip(port)),
            _ => {
                "its port is not a number, or its password holds a bare `/`, `?` or `#`".to_owned()
            }
        })
    } else if [host, url.path, url.fragment.unwrap_or_default()]
        .into_iter()
        .any(bad_escape)
    {
        Err("a `%` in it is not followed by two hex digits".to_owned())
    } else if url.scheme.is_none()
        && url.authority.is_none()
        && url
            .path
            .split('/')
            .next()
            .is_some_and(|first| first.contains(':'))
    {
        Err("its first segment holds a colon".to_owned())
    } else {
        Ok(url)
    }
}

/// Says why `text` is not a URL that Knative takes without a ref.
pub(crate) fn check_absolute(text: &str) -> Result<Url<'_>, String> {
    match check_syntax(text)? {
        url if url.scheme.is_none() => Err("it has no scheme".to_owned()),
        url if !url.has_host() => Err("it has no host".to_owned()),
        url => Ok(url),
    }
}

/// Says why `url`, which we made, is not a URL that could work, whatever fills its holes.
pub(crate) fn check_made(url: &PartialText) -> Result<(), String> {
    let filled = url.sketch(|before, _| match before {
        "" if url.starts_with_whole_url() => "http://host".to_owned(),
        "" => "http".to_owned(),
        // A digit is valid in a host, a port and a path.
        _ => "1".to_owned(),
    });
    let (host, port) = check_absolute(&filled)?.host_and_port();
    if !password::spans(&filled).is_empty() {
        Err("it holds a password, which is never written".to_owned())
    } else if port.is_some_and(|port| port.parse::<u16>().is_err()) {
        Err("its port is empty or over 65535".to_owned())
    } else if has_stray_punctuation(host) {
        Err("its host holds a stray `:` or bracket; an IPv6 address goes in `[…]`".to_owned())
    } else if host.starts_with('.') || host.contains("..") {
        Err("a part of its host is empty".to_owned())
    } else if host
        .split('.')
        .any(|label| label.starts_with('-') || label.ends_with('-'))
    {
        Err("a part of its host starts or ends with `-`".to_owned())
    } else {
        Ok(())
    }
}

fn has_stray_punctuation(host: &str) -> bool {
    match host.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
        Some(address) => address.is_empty() || address.contains(['[', ']']),
        None => host.contains([':', '[', ']']),
    }
}
