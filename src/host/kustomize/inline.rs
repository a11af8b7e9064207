//! YAML that a kustomization holds in a string: a patch, or a plugin's config.

use crate::object::{File, Source};
use crate::yaml::Node;

/// True if a string that may be a path or YAML is the latter.
pub(super) fn is_yaml(text: &str) -> bool {
    text.contains('\n') || text.starts_with('{')
}

/// Parses the string `node` of `outer`. If it is a literal block, its lines and columns stay those of
/// the file.
pub(super) fn parse(outer: &Source, node: Node<'_>) -> Option<Source> {
    let mut written = node.source().lines().skip(1);
    let first = written
        .find(|line| !line.trim().is_empty())
        .filter(|_| node.is_literal_block());
    let indent = first.map_or("", |line| &line[..line.len() - line.trim_start().len()]);

    let mut text = "\n".repeat(outer.locate(node.span()).position?.line);
    for line in node.as_str()?.lines() {
        if !line.starts_with("---") {
            text.push_str(indent);
        }
        text.extend([line, "\n"]);
    }
    Source::parse(File::new(&outer.name, text)).ok()
}
