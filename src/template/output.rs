//! What a template printed, piece by piece, and the text or URL that the pieces make.

use crate::diagnostic::{Code, Diagnostic};
use crate::limits::MAX_RENDERED_BYTES;
use crate::object::ObjectId;
use crate::password;
use crate::url::{self, DeferredField, Following, PartialText, Piece, Treatment, UrlBuilder};
use crate::wording::clip;

/// What a hole counts for, towards the limit on size.
const HOLE_BYTES: usize = 6;
const OPT_OUT: &str = "correct the value, or opt out of this check with `| safe`";

/// Where a piece came from.
#[derive(Debug, Clone, Default)]
pub(crate) struct Provenance {
    pub(crate) expression: String,
    pub(crate) fields: Vec<String>,
}

#[derive(Debug)]
pub(super) enum Printed {
    Literal(String),
    Value(String, Treatment, Provenance),
    Deferred(DeferredField, Provenance),
}

impl Printed {
    fn as_following(&self) -> Following<'_> {
        match self {
            Self::Literal(text) => Some((text, Treatment::Safe)),
            Self::Value(text, treatment, _) => Some((text, *treatment)),
            Self::Deferred(..) => None,
        }
    }

    fn into_part(self) -> (Piece, Option<Provenance>) {
        match self {
            Self::Literal(text) => (Piece::Known(text), None),
            Self::Value(text, _, provenance) => (Piece::Known(text), Some(provenance)),
            Self::Deferred(field, provenance) => (Piece::Hole(field), Some(provenance)),
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Output {
    printed: Vec<Printed>,
    bytes: usize,
    /// The last thing printed is an address that ends in `/`.
    has_closing_slash: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Rendered {
    pub(crate) text: PartialText,
    /// The parts of `text`. Those with no provenance are the template's own words.
    pub(crate) parts: Vec<(Piece, Option<Provenance>)>,
}

impl Rendered {
    pub(crate) fn of(parts: Vec<(Piece, Option<Provenance>)>) -> Self {
        let text = parts.iter().map(|(piece, _)| piece.clone()).collect();
        Self { text, parts }
    }
}

/// What the `address` filter gives for an object.
#[derive(Debug, Clone)]
pub(crate) struct FoundAddress {
    pub(crate) object: ObjectId,
    pub(crate) url: Rendered,
    /// This may be known of a URL that is deferred.
    pub(crate) ends_in_slash: bool,
}

impl Output {
    pub(super) fn push(&mut self, mut printed: Printed) -> Result<(), Diagnostic> {
        if let Printed::Literal(text) | Printed::Value(text, ..) = &mut printed
            && self.has_closing_slash
            && text.starts_with('/')
        {
            text.remove(0);
        }
        self.has_closing_slash = false;
        self.bytes += match &printed {
            Printed::Literal(text) | Printed::Value(text, ..) => text.len(),
            Printed::Deferred(..) => HOLE_BYTES,
        };
        match (self.printed.last_mut(), printed) {
            (Some(Printed::Literal(before)), Printed::Literal(text)) => before.push_str(&text),
            (_, printed) => self.printed.push(printed),
        }
        if self.bytes <= MAX_RENDERED_BYTES {
            return Ok(());
        }
        let limit = MAX_RENDERED_BYTES >> 10;
        let message = format!("the result is over the limit of {limit} KiB");
        Err(Diagnostic::new(
            Code::TemplateFailed,
            message,
            "make the template print less",
        ))
    }

    /// Says that the address just printed ends in `/`, so that a path after it does not double that.
    pub(super) fn close_with_slash(&mut self) {
        self.has_closing_slash = true;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.printed.is_empty()
    }

    /// True if only white space has been printed.
    pub(super) fn is_blank(&self) -> bool {
        let is_blank = |(text, _): (&str, _)| text.trim().is_empty();
        self.printed
            .iter()
            .rev()
            .all(|printed| printed.as_following().is_some_and(is_blank))
    }

    pub(super) fn ends_with(&self, c: char) -> bool {
        let last = self.printed.last().and_then(Printed::as_following);
        last.is_some_and(|(text, _)| text.ends_with(c))
    }

    /// The pieces side by side.
    pub(crate) fn into_text(self) -> Result<Rendered, Diagnostic> {
        let rendered = Rendered::of(self.printed.into_iter().map(Printed::into_part).collect());
        forbid_tokens(&rendered.text)?;
        Ok(rendered)
    }

    /// As `into_text`, but no printed value can change the shape of the URL.
    pub(crate) fn into_url(mut self) -> Result<Rendered, Diagnostic> {
        self.trim();
        self.forbid_password()?;
        let has_space = self.printed.iter().any(
            |printed| matches!(printed, Printed::Literal(text) if text.contains(char::is_whitespace)),
        );
        let mut builder = UrlBuilder::default();
        let mut parts = Vec::with_capacity(self.printed.len());
        let mut rest = self.printed.into_iter();
        while let Some(printed) = rest.next() {
            if let Printed::Value(text, treatment, provenance) = printed {
                let following = rest.as_slice().iter().map(Printed::as_following);
                let escaped = builder
                    .push_value(&text, treatment, following)
                    .map_err(|why| unsafe_value(&provenance, &text, &why))?;
                parts.push((Piece::Known(escaped), Some(provenance)));
            } else {
                let (piece, provenance) = printed.into_part();
                builder.push(piece.clone());
                parts.push((piece, provenance));
            }
        }
        let has_dot_segment = builder.has_dot_segment();
        let text = builder.finish();
        forbid_tokens(&text)?;
        if has_dot_segment {
            let message = format!(
                "a printed value makes a `.` or `..` segment in `{}`",
                clip(&text.to_string())
            );
            return Err(Diagnostic::new(Code::UnsafeValue, message, OPT_OUT));
        }
        url::check_made(&text)
            .map_err(|why| not_a_url(&text, &why, "make the template give `scheme://host/path`"))?;
        if has_space {
            let help = "remove it; `{{-` and `{%-` trim the space before a tag";
            return Err(not_a_url(
                &text,
                "the template prints white space inside it",
                help,
            ));
        }
        Ok(Rendered { text, parts })
    }

    /// It comes before the other checks, which would quote a value that is printed as the password.
    fn forbid_password(&self) -> Result<(), Diagnostic> {
        let has_one = |with_values: bool| {
            let pieces = self.printed.iter().map(|printed| match printed {
                Printed::Literal(text) => text,
                Printed::Value(text, ..) if with_values => text,
                _ => "1",
            });
            !password::spans(&pieces.collect::<String>()).is_empty()
        };
        if !has_one(true) && !has_one(false) {
            return Ok(());
        }
        let message =
            "the result holds a password, which anyone who can read the manifest would see";
        let help = "leave the user and the password out of the URL, and give the sender its credentials from a Secret";
        Err(Diagnostic::new(Code::InvalidUrl, message, help))
    }

    /// Drops the white space around the result.
    fn trim(&mut self) {
        if let Some(Printed::Literal(text)) = self.printed.last_mut() {
            text.truncate(text.trim_end().len());
        }
        for printed in &mut self.printed {
            let (Printed::Literal(text) | Printed::Value(text, ..)) = printed else {
                break;
            };
            text.drain(..text.len() - text.trim_start().len());
            if !text.is_empty() {
                break;
            }
        }
    }
}

fn unsafe_value(provenance: &Provenance, text: &str, why: &str) -> Diagnostic {
    let expression = clip(&provenance.expression);
    let message = format!("`{expression}` gives `{}`, which {why}", clip(text));
    Diagnostic::new(Code::UnsafeValue, message, OPT_OUT)
}

fn not_a_url(text: &PartialText, why: &str, help: &str) -> Diagnostic {
    let shown = clip(&text.to_string());
    let message = format!("the result, `{shown}`, is not a URL: {why}");
    Diagnostic::new(Code::InvalidUrl, message, help)
}

/// The applier would take such text for a token, or nothing would fill it.
fn forbid_tokens(text: &PartialText) -> Result<(), Diagnostic> {
    let is_suspect =
        |piece: &Piece| matches!(piece, Piece::Known(text) if url::resembles_token(text));
    if !text.pieces().iter().any(is_suspect) {
        return Ok(());
    }
    let message = format!(
        "the result, `{}`, holds text that looks like one of the tokens that resolve-sinks writes",
        clip(&text.to_string())
    );
    let help = "print the field itself, such as `{{ object.metadata.uid }}`, and resolve-sinks writes the token";
    Err(Diagnostic::new(Code::UnsafeValue, message, help))
}
