//! A URL in parts, each with the reason for it, which `explain` shows.

use crate::knative::service::Endpoint;
use crate::template::{Provenance, Rendered};
use crate::url::Piece;

/// One part of a URL.
pub(super) struct Reasoned {
    piece: Piece,
    provenance: Provenance,
}

impl Reasoned {
    /// `source` names the object, and the field if there is one.
    pub(super) fn new(piece: Piece, why: impl Into<String>, source: String) -> Self {
        let provenance = Provenance {
            expression: why.into(),
            fields: vec![source],
        };
        Self { piece, provenance }
    }

    pub(super) fn text(text: impl Into<String>, why: impl Into<String>, source: String) -> Self {
        Self::new(Piece::Known(text.into()), why, source)
    }

    pub(super) fn as_known(&self) -> Option<&str> {
        match &self.piece {
            Piece::Known(text) => Some(text),
            Piece::Hole(_) => None,
        }
    }
}

pub(super) struct UrlParts {
    pub(super) endpoint: Endpoint,
    /// What the scheme and the port were read from.
    pub(super) endpoint_source: String,
    pub(super) host: Reasoned,
    pub(super) path: Option<Reasoned>,
}

impl UrlParts {
    /// A default port and a lone `/` are left out.
    pub(super) fn spell(self) -> Rendered {
        let Endpoint {
            https,
            why_scheme,
            port,
            why_port,
        } = self.endpoint;
        let (scheme, default_port) = if https {
            ("https://", 443)
        } else {
            ("http://", 80)
        };
        let source = self.endpoint_source;
        let mut parts = Vec::new();
        if port == default_port {
            let why = format!("{why_scheme}; port {port}: {why_port}");
            parts.extend([Reasoned::text(scheme, why, source), self.host]);
        } else {
            parts.push(Reasoned::text(scheme, why_scheme, source.clone()));
            parts.push(self.host);
            parts.push(Reasoned::text(format!(":{port}"), why_port, source));
        }
        parts.extend(self.path.filter(|path| path.as_known() != Some("/")));
        joined(parts)
    }
}

pub(super) fn joined(parts: Vec<Reasoned>) -> Rendered {
    let part = |part: Reasoned| (part.piece, Some(part.provenance));
    Rendered::of(parts.into_iter().map(part).collect())
}
