//! Finds `http` and `https` URLs in any text, such as a script or a config file, in one pass.
//!
//! A URL whose host or port is not plain text is passed over, since something else will complete it.

/// What may follow a complete host or port. A `$`, `{` or `%` there starts a placeholder.
const AFTER_AUTHORITY: &str = "/?#\"'`,;)]}>|";
const AFTER_PATH: &str = "?#\"'`,;)]}>|\\";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct UrlInText<'t> {
    /// The byte at which its scheme starts.
    pub(crate) offset: usize,
    pub(crate) scheme: &'static str,
    pub(crate) host: &'t str,
    pub(crate) port: Option<u16>,
    /// Without the query, which may hold a credential.
    pub(crate) path: &'t str,
}

impl UrlInText<'_> {
    /// The port that a client connects to.
    pub(crate) fn effective_port(&self) -> u16 {
        let default = if self.scheme == "https" { 443 } else { 80 };
        self.port.unwrap_or(default)
    }

    /// The URL with another host, and no user or query.
    pub(crate) fn with_host(&self, host: &str) -> String {
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        format!("{}://{host}{port}{}", self.scheme, self.path)
    }
}

pub(crate) fn urls_in(text: &str) -> Vec<UrlInText<'_>> {
    let mut urls = Vec::new();
    let mut read_up_to = 0;
    for (at, separator) in text.match_indices("://") {
        let Some(scheme) = text.get(read_up_to..at).and_then(scheme_at_end) else {
            continue;
        };
        let rest = without_user(&text[at + separator.len()..]);
        let Some((host, port, rest)) = authority(rest) else {
            continue;
        };
        let is_end = |c: char| c.is_whitespace() || AFTER_PATH.contains(c);
        let (path, rest) = rest.split_at(rest.find(is_end).unwrap_or(rest.len()));
        read_up_to = text.len() - rest.len();
        urls.push(UrlInText {
            offset: at - scheme.len(),
            scheme,
            host,
            port,
            path,
        });
    }
    urls
}

/// In `git+http://` or `lb:http://`, the host may be no DNS name.
fn scheme_at_end(text: &str) -> Option<&'static str> {
    ["http", "https"].into_iter().find(|scheme| {
        let before = text.strip_suffix(scheme);
        before.is_some_and(|it| !it.ends_with(|c: char| c.is_alphanumeric() || c == '+'))
    })
}

fn without_user(text: &str) -> &str {
    let end = text.find(|c: char| c.is_whitespace() || "/?#\"',".contains(c));
    let user_end = text[..end.unwrap_or(text.len())].rfind('@');
    user_end.map_or(text, |at| &text[at + 1..])
}

/// The host, the port, and the text after them.
fn authority(text: &str) -> Option<(&str, Option<u16>, &str)> {
    let (host, mut rest) = split_while(text, |c| c.is_ascii_alphanumeric() || "-.".contains(c));
    let mut port = None;
    if let Some(after_colon) = rest.strip_prefix(':') {
        let (digits, after) = split_while(after_colon, |c| c.is_ascii_digit());
        (port, rest) = (Some(digits.parse().ok()?), after);
    }
    let is_complete = rest
        .chars()
        .next()
        .is_none_or(|c| c.is_whitespace() || AFTER_AUTHORITY.contains(c));
    let host = host.strip_suffix('.').unwrap_or(host);
    let is_name = host
        .split('.')
        .all(|label| !label.is_empty() && !label.ends_with('-'));
    (is_complete && is_name).then_some((host, port, rest))
}

fn split_while(text: &str, is_wanted: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !is_wanted(c)).unwrap_or(text.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<String> {
        let urls = urls_in(text);
        assert!(
            urls.iter()
                .all(|url| text[url.offset..].starts_with(url.scheme))
        );
        urls.iter().map(|url| url.with_host(url.host)).collect()
    }

    #[test]
    fn urls_end_where_the_text_around_them_starts() {
        for (text, want) in [
            (
                "--to=http://a.b.svc:81/in?key=1",
                vec!["http://a.b.svc:81/in"],
            ),
            (
                "[\"http://a\",'https://b/x']",
                vec!["http://a", "https://b/x"],
            ),
            ("http://a,http://b:2;é", vec!["http://a", "http://b:2"]),
            ("${URL:-http://a:80}", vec!["http://a:80"]),
            ("http://me:secret@a/x@y", vec!["http://a/x@y"]),
            (
                "http://a.b.svc.cluster.local./",
                vec!["http://a.b.svc.cluster.local/"],
            ),
            ("http://proxy/http://a", vec!["http://proxy/http://a"]),
        ] {
            assert_eq!(found(text), want, "{text}");
        }
    }

    #[test]
    fn what_is_yet_to_be_completed_is_passed_over() {
        for text in [
            "http://a$(SUFFIX)",
            "http://a:${PORT}",
            "http://a.{{ ns }}.svc",
            "http://a-%d",
            "\"http://a-\" + n",
            "\"http://a:\" + port",
            "http://a:70000",
            "http://a_b",
            "http://aé",
            "http://",
            "git+http://a",
            "redis://a",
            "://",
        ] {
            assert_eq!(found(text), [""; 0], "{text}");
        }
    }
}
