//! The files that fixes are about.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::{Finding, Location};
use crate::host::workspace::Workspace;
use crate::parallel;
use crate::template::actions::without_actions;
use crate::unit::Change;
use crate::yaml::{Encoding, Lines, Tree};

pub(super) struct Text {
    pub(super) name: String,
    /// The same by whichever name it is reached.
    pub(super) real: String,
    pub(super) encoding: Encoding,
    pub(super) content: String,
    /// Its bytes are where those of `content` are. A template's actions are blanked out in it.
    pub(super) tree: Option<Tree>,
    pub(super) is_encrypted: bool,
    lines: Lines,
}

/// By name.
pub(super) type Texts = BTreeMap<String, Text>;

/// The files in which these findings have a remedy, as they are after `changes`.
pub(super) fn read(findings: &[Finding], workspace: &dyn Workspace, changes: &[Change]) -> Texts {
    let remedies = findings.iter().flat_map(|it| &it.remedy);
    let steps = remedies.flat_map(|it| &it.steps);
    let locations = steps.flat_map(|(place, _)| &place.location);
    let names: BTreeSet<&str> = locations.map(|it| it.file.as_str()).collect();
    let changed: BTreeMap<String, &Change> = changes
        .iter()
        .filter_map(|it| Some((workspace.real_path(&it.name).ok()?, it)))
        .collect();
    let read = |name: &str| {
        let real = workspace.real_path(name).ok()?;
        let (encoding, content) = match changed.get(&real) {
            Some(change) => (change.encoding, change.new_text.clone()),
            None => Encoding::decode(workspace.read(name).ok()?).ok()?,
        };
        let text = Text {
            name: name.to_owned(),
            real,
            encoding,
            tree: Tree::parse(as_yaml(name, &content)).ok(),
            is_encrypted: is_encrypted(&content),
            lines: Lines::new(&content),
            content,
        };
        Some((name.to_owned(), text))
    };
    let texts = parallel::map(Vec::from_iter(names), read);
    texts.into_iter().flatten().collect()
}

impl Text {
    pub(super) fn offset(&self, location: &Location) -> Option<usize> {
        self.lines
            .offset(&self.content, location.line_and_column()?)
    }

    pub(super) fn line_and_column(&self, offset: usize) -> (usize, usize) {
        self.lines.line_and_column(&self.content, offset)
    }
}

/// SOPS signs a file as a whole, whatever its format is.
fn is_encrypted(content: &str) -> bool {
    let is_signature = |line: &str| line.contains("mac") && line.contains("ENC[AES256_GCM,");
    content.contains("sops") && content.lines().any(is_signature)
}

/// In a chart's template, an action that starts its line becomes spaces, and any other a word.
pub(super) fn as_yaml(name: &str, content: &str) -> String {
    if !name.split('/').any(|it| it == "templates") {
        return content.to_owned();
    }
    without_actions(content, |before| {
        let before = before.trim_end_matches([' ', '\t']);
        let starts_line = before.is_empty() || before.ends_with(['\n', '\r']);
        if starts_line { ' ' } else { '_' }
    })
}
