//! Percent-encodes the values that are printed into a URL.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::parts::starts_with_hex_pair;

/// All but RFC 3986's unreserved characters and `/`.
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b'/');

/// How much escaping a value still needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Treatment {
    Escaped,
    /// By `urlencode`: checked, but not encoded again.
    Encoded,
    /// Made from what `urlencode` gave, and perhaps more. Its `%XX`s stay.
    PartlyEncoded,
    Safe,
    /// A mixture of URL syntax and of values that need escaping. It is refused.
    Untraceable,
}

pub(crate) fn percent_encoded(text: &str) -> String {
    utf8_percent_encode(text, ENCODED).to_string()
}

pub(super) fn encode(text: &str, treatment: Treatment) -> String {
    match treatment {
        Treatment::Encoded | Treatment::Safe => text.to_owned(),
        Treatment::PartlyEncoded => encode_around_escapes(text),
        Treatment::Escaped | Treatment::Untraceable => percent_encoded(text),
    }
}

fn encode_around_escapes(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut encoded = percent_encoded(pieces.next().unwrap_or_default());
    for piece in pieces {
        let percent = if starts_with_hex_pair(piece) {
            "%"
        } else {
            "%25"
        };
        encoded.extend([percent, &percent_encoded(piece)]);
    }
    encoded
}
