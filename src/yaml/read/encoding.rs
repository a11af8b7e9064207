//! Bytes to text and back, keeping the encoding and the byte-order mark.

use crate::yaml::error::SyntaxError;

const BOM: char = '\u{feff}';
const SAVE_AS_UTF8: &str = "save the file as UTF-8";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Charset {
    Utf8,
    Utf16Le,
    Utf16Be,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Encoding {
    form: Charset,
    bom: bool,
}

impl Encoding {
    /// The text, without its byte-order mark. An error comes with what could be read of it.
    pub(crate) fn decode(bytes: Vec<u8>) -> Result<(Self, String), (SyntaxError, String)> {
        let form = match bytes.as_slice() {
            [0xff, 0xfe, 0, 0, ..]
            | [0, 0, 0xfe, 0xff, ..]
            | [_, 0, 0, 0, ..]
            | [0, 0, 0, _, ..] => {
                return Err((
                    SyntaxError::new(0, "the text is UTF-32, or not text", SAVE_AS_UTF8),
                    String::new(),
                ));
            }
            [0xff, 0xfe, ..] | [_, 0, ..] => Charset::Utf16Le,
            [0xfe, 0xff, ..] | [0, _, ..] => Charset::Utf16Be,
            _ => Charset::Utf8,
        };
        let mut text = match form {
            Charset::Utf8 => from_utf8(bytes)?,
            Charset::Utf16Le => from_utf16(&bytes, u16::from_le_bytes)?,
            Charset::Utf16Be => from_utf16(&bytes, u16::from_be_bytes)?,
        };
        let bom = text.starts_with(BOM);
        if bom {
            text.drain(..BOM.len_utf8());
        }
        Ok((Self { form, bom }, text))
    }

    pub(crate) fn encode(self, mut text: String) -> Vec<u8> {
        if self.bom {
            text.insert(0, BOM);
        }
        match self.form {
            Charset::Utf8 => text.into_bytes(),
            Charset::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Charset::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

fn from_utf8(bytes: Vec<u8>) -> Result<String, (SyntaxError, String)> {
    String::from_utf8(bytes).map_err(|error| {
        let offset = error.utf8_error().valid_up_to();
        let byte = error.as_bytes()[offset];
        let message = format!(
            "the byte {byte:#04x} is not UTF-8; the file's encoding may be Latin-1 or Windows-1252"
        );
        (
            SyntaxError::new(offset, message, SAVE_AS_UTF8),
            String::from_utf8_lossy(error.as_bytes()).into_owned(),
        )
    })
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, (SyntaxError, String)> {
    let (pairs, odd_byte) = bytes.as_chunks::<2>();
    let mut text = String::with_capacity(pairs.len());
    let whole = char::decode_utf16(pairs.iter().map(|pair| unit(*pair)))
        .try_for_each(|c| c.map(|c| text.push(c)));
    if whole.is_ok() && odd_byte.is_empty() {
        return Ok(text);
    }
    Err((
        SyntaxError::new(
            text.len(),
            "the text starts as UTF-16, but breaks that encoding here",
            SAVE_AS_UTF8,
        ),
        text,
    ))
}
