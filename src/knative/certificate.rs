//! Reads a PEM certificate as Go does. The PEM crates are stricter or laxer, and either would
//! give a wrong verdict.

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD};
use der::asn1::AnyRef;
use der::{Decode, Tag, Tagged};

/// The label and the bytes of the first well-formed block. Any text may stand around it, but not
/// on its first or last line.
pub(super) fn first_block(text: &str) -> Option<(&str, Vec<u8>)> {
    let mut open = None;
    let mut body = String::new();
    for line in text.lines() {
        let line = line.trim_end_matches([' ', '\t']);
        if let Some(label) = boundary(line, "-----BEGIN ") {
            open = Some(label);
            body.clear();
        } else if let Some(label) = boundary(line, "-----END ") {
            if open.take() == Some(label)
                && let Some(bytes) = decode(&body)
            {
                return Some((label, bytes));
            }
        } else {
            let is_header = body.is_empty() && line.contains(':');
            if !is_header {
                body.push_str(line);
                body.push('\n');
            }
        }
    }
    None
}

fn boundary<'t>(line: &'t str, start: &str) -> Option<&'t str> {
    line.strip_prefix(start)?.strip_suffix("-----")
}

fn decode(body: &str) -> Option<Vec<u8>> {
    let config = PAD.with_decode_allow_trailing_bits(true);
    let base64 = GeneralPurpose::new(&base64::alphabet::STANDARD, config);
    base64
        .decode(body.replace([' ', '\t', '\r', '\n'], ""))
        .ok()
}

/// True if the bytes have the outline of a certificate. What is inside its names, key and
/// extensions is not judged, since releases of Go differ on that.
pub(super) fn is_x509(bytes: &[u8]) -> bool {
    let Ok(parts) = Vec::<AnyRef<'_>>::from_der(bytes) else {
        return false;
    };
    let [signed, algorithm, signature, ..] = parts[..] else {
        return false;
    };
    let Ok(mut fields) = signed.decode_as::<Vec<AnyRef<'_>>>() else {
        return false;
    };
    // The version and the extensions are optional, and have tags of their own.
    fields.retain(|field| !field.tag().is_context_specific());
    let [serial, signed_algorithm, issuer, validity, subject, key, ..] = fields[..] else {
        return false;
    };
    let sequences = [algorithm, issuer, validity, subject, key];
    serial.tag() == Tag::Integer
        && signature.tag() == Tag::BitString
        && signed_algorithm == algorithm
        && sequences.iter().all(|field| field.tag() == Tag::Sequence)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_block_that_go_finds() {
        for (text, label) in [
            ("-----BEGIN A-----\nYWJj\n-----END A-----", Some("A")),
            (
                "note\n-----BEGIN A----- \r\n Y W\r\n\tJj\r\n-----END A-----\t\r\nnote",
                Some("A"),
            ),
            (
                "-----BEGIN A-----\nKey: value\n\nYWJj\n-----END A-----\n",
                Some("A"),
            ),
            ("-----BEGIN A-----\nYR==\n-----END A-----\n", Some("A")),
            (
                "-----BEGIN A-----\n?\n-----END A-----\n-----BEGIN B-----\nYWJj\n-----END B-----",
                Some("B"),
            ),
            (
                "-----BEGIN A-----\n-----BEGIN B-----\nYWJj\n-----END B-----",
                Some("B"),
            ),
            ("-----BEGIN A----- YWJj -----END A-----\n", None),
            (" -----BEGIN A-----\nYWJj\n-----END A-----\n", None),
            ("-----BEGIN A-----\nYWJj\n -----END A-----\n", None),
            ("-----BEGIN A-----\nYWJj\n-----END A-----'\n", None),
            ("-----BEGIN A-----\nYWJj\n-----END B-----\n", None),
            ("-----BEGIN A-----\nYQ\n-----END A-----\n", None),
            ("", None),
        ] {
            assert_eq!(first_block(text).map(|block| block.0), label, "{text}");
        }
    }
}
