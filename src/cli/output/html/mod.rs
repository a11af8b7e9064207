//! The flow as one page that needs no network. The layout is done here, and the page's scripts draw it.

mod data;
mod layout;
mod sheets;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use resolve_sinks::Report;
use sha2::{Digest, Sha256};

const PAGE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/page.css");
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("page/dom.js"),
    include_str!("page/flow.js"),
    include_str!("page/camera.js"),
    include_str!("page/scene.js"),
    include_str!("page/panel.js"),
    include_str!("page/main.js"),
);

pub fn page(report: &Report) -> Result<String> {
    // Without a `<`, no text can end the element that holds the data.
    let data = serde_json::to_string(&data::of(report))?.replace('<', "\\u003c");
    let policy = format!(
        "default-src 'none'; img-src data:; style-src '{}'; script-src '{}'",
        hash(STYLE),
        hash(SCRIPT)
    );
    // The data goes in last, so that nothing in it is taken for a slot.
    Ok(PAGE
        .replace("{{ policy }}", &policy)
        .replace("{{ style }}", STYLE)
        .replace("{{ script }}", SCRIPT)
        .replace("{{ data }}", &data))
}

/// A browser hashes a text after it has made its line ends alike.
fn hash(text: &str) -> String {
    let digest = Sha256::digest(text.replace("\r\n", "\n"));
    format!("sha256-{}", STANDARD.encode(digest))
}
