//! The values that a chart leaves blank for whoever installs it to give.

use super::chart::{Chart, VALUES};
use crate::host::paths::{is_below, joined};
use crate::object::Source;

/// Each key of the template that prints just such a value, with what it then holds.
fn fields<'t>(template: &'t str, values: &Source) -> Vec<(&'t str, String)> {
    let is_blank = |path: &str| {
        let mut keys = path.split('.');
        let root = values.tree.documents().find(|it| it.is_map());
        let value = root.and_then(|root| keys.try_fold(root, |map, key| map.get(key)));
        value.is_some_and(|it| it.is_null() || it.as_str() == Some(""))
    };
    let field = |line: &'t str| {
        let (key, value) = line.split(" #").next()?.split_once(": ")?;
        let (before, rest) = value.split_once("{{")?;
        let (action, after) = rest.split_once("}}")?;
        let action = action.trim_matches([' ', '-']).trim_end_matches("quote");
        let path = action
            .trim_matches([' ', '|', '$'])
            .strip_prefix(".Values.")?;
        let printed = format!("{before}{after}");
        let printed = printed.trim().trim_matches(['"', '\'']).to_owned();
        is_blank(path).then(|| (key.trim_start_matches([' ', '-']), printed))
    };
    template.lines().filter_map(field).collect()
}

/// The values.yaml of a chart and of each subchart, with the directory of its templates.
pub(super) struct Defaults(Vec<(String, Source)>);

impl Defaults {
    pub(super) fn new(chart: &Chart) -> Self {
        let parsed = |directory: &String| {
            let values = Source::parse(chart.files.get(&joined(directory, VALUES))?.clone());
            Some((joined(directory, "templates"), values.ok()?))
        };
        Self(chart.directories.values().filter_map(parsed).collect())
    }

    /// The [`fields`] of the template at this path of the copy.
    pub(super) fn blank_fields<'t>(&self, path: &str, text: &'t str) -> Vec<(&'t str, String)> {
        let own = self.0.iter().find(|it| is_below(path, &it.0));
        own.map_or(Vec::new(), |(_, values)| fields(text, values))
    }
}
