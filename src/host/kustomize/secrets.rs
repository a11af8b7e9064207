//! Hides what kustomize has copied out of a Secret, by `replacements`, `vars` or any other means.

use super::repository::{Overlay, Repository};
use crate::host::flow;
use crate::object::{SecretCopies, Source, open_scalars, secret_values, without_secrets};
use crate::yaml::Splice;

/// The checks take it for a placeholder.
const UNKNOWN: &str = "<from a Secret>";
/// A shorter word of a value could be part of a generated name by chance.
const SHORTEST_WORD: usize = 4;

/// `built`, with a placeholder for each value that has a part which only a Secret could have given.
pub(super) fn hidden(built: Source, repository: &Repository, overlay: &Overlay) -> Option<Source> {
    let manifests = repository.sources_of(overlay);
    // A patch may have changed or deleted the Secret since.
    let values = manifests.iter().copied().chain([&built]);
    let values: Vec<&str> = values.flat_map(|it| secret_values(&it.tree)).collect();
    if values.is_empty() {
        return Some(built);
    }
    // A replacement can cut a value at any delimiter.
    let words = values
        .iter()
        .flat_map(|value| value.split(|c: char| !c.is_alphanumeric()))
        .filter(|word| word.len() >= SHORTEST_WORD);
    let parts = words.chain(values.iter().copied()).collect();
    let mut copied = SecretCopies::among(parts, &[&built]);
    if !copied.0.is_empty() {
        let open = written_openly(repository, overlay);
        copied.0.retain(|part| !open.contains(part));
    }
    if copied.0.is_empty() {
        return Some(built);
    }
    let mut copies = open_scalars(&built.tree);
    copies.retain(|node| node.as_str().is_some_and(|text| copied.are_in(text)));
    let splices = copies.into_iter().map(|copy| Splice {
        range: copy.span(),
        text: flow::string(UNKNOWN),
    });
    let text = built.spliced(&mut splices.collect()).ok()?;
    built.with_text(text).ok()
}

/// All the text that goes into the overlay, but for the values of Secrets.
fn written_openly(repository: &Repository, overlay: &Overlay) -> String {
    let manifests = repository.sources_of(overlay).into_iter();
    let mut open: String = manifests.map(|it| without_secrets(&it.tree)).collect();
    for kustomization in repository.kustomizations_of(overlay) {
        for patch in &kustomization.patches {
            let kind = patch.target.as_ref().and_then(|it| it.kind.as_deref());
            if kind != Some("Secret") {
                open += &without_secrets(&patch.source.tree);
            }
        }
        for input in &kustomization.inputs {
            open += &match Source::parse(input.clone()) {
                Ok(source) => without_secrets(&source.tree),
                Err(unparsed) => unparsed.text,
            };
        }
    }
    open
}
