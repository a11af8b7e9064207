//! Reads a chart with its subcharts, and makes the copy of it that is safe to render.

use std::collections::BTreeMap;

use crate::host::disk::{Disk, Place};
use crate::host::paths::{file_name, joined};
use crate::host::{flow, outline};
use crate::object::{File, Source};
use crate::yaml::Node;

pub(crate) const FILE_NAME: &str = "Chart.yaml";
pub(super) const VALUES: &str = "values.yaml";
const REQUIREMENTS: &str = "requirements.yaml";
/// `file://` dependencies can form a circle.
const MAX_DEPTH: usize = 8;

#[derive(Default)]
pub(crate) struct Chart {
    pub(crate) directory: Place,
    pub(crate) is_library: bool,
    /// Its files, by their paths in the copy. Each has the name that findings use.
    pub(super) files: BTreeMap<String, File>,
    /// The path in the copy of each chart's directory, by what Helm's `# Source:` lines call it.
    pub(super) directories: BTreeMap<String, String>,
    /// The names of the dependencies that are not vendored.
    pub(crate) left_out: Vec<String>,
    /// The real paths of the charts that it takes in from other directories.
    pub(crate) borrowed: Vec<String>,
}

/// The files behind the symlinks that stay in the repository, by their names.
pub(crate) type Linked = BTreeMap<String, Place>;
/// The charts of a run, by their real paths.
pub(crate) type Charts = BTreeMap<String, std::sync::Arc<Chart>>;

impl Chart {
    pub(crate) fn read(directory: &Place, disk: &Disk<'_>, linked: &Linked) -> Self {
        let chart = Self {
            directory: directory.clone(),
            ..Self::default()
        };
        let mut reader = Reader {
            chart,
            disk,
            linked,
        };
        reader.copy(directory, "");
        reader.chart.is_library = reader.field("", "type").as_deref() == Some("library");
        let name = reader.field("", "name").unwrap_or_default();
        reader.settle(directory, "", &name, 0);
        reader.chart
    }

    /// What findings call its Chart.yaml.
    pub(crate) fn definition(&self) -> String {
        joined(&self.directory.name, FILE_NAME)
    }

    /// The files that are its own to render or to read. Others may just lie in its directory.
    pub(crate) fn files(&self) -> impl Iterator<Item = &File> {
        self.files.values()
    }

    /// The files that may print an object: templates, and values that a template may paste.
    pub(crate) fn files_with_wiring(&self) -> impl Iterator<Item = &File> {
        let printed = self.files.iter().filter(|(path, _)| {
            !path.starts_with("tests/") && !path.ends_with(".txt") && !path.ends_with(".md")
        });
        printed
            .map(|(_, file)| file)
            .filter(|file| outline::holds_wiring(&file.text()))
    }

    /// The `ci/*-values.yaml`, each of which is a way to install it.
    pub(crate) fn test_values(&self) -> impl Iterator<Item = &File> {
        let is_one = |path: &str| {
            path.strip_prefix("ci/")
                .is_some_and(|name| name.ends_with("-values.yaml") && !name.contains('/'))
        };
        let files = self.files.iter();
        files.filter_map(move |(path, file)| is_one(path).then_some(file))
    }

    /// True if any of its texts passes the test. A packed subchart may hold anything.
    pub(crate) fn mentions(&self, test: &dyn Fn(&str) -> bool) -> bool {
        let mut files = self.files.iter();
        files.any(|(path, file)| path.ends_with(".tgz") || test(&file.text()))
    }
}

struct Reader<'r> {
    chart: Chart,
    disk: &'r Disk<'r>,
    linked: &'r Linked,
}

impl Reader<'_> {
    /// Copies the chart in `directory` to the path `to`.
    fn copy(&mut self, directory: &Place, to: &str) {
        let listed = self.disk.below(directory);
        let mut places: Vec<(String, Place)> =
            listed.map(|(path, it)| (path.to_owned(), it)).collect();
        let mut prefix = directory.name.clone();
        prefix.extend((!prefix.is_empty()).then_some('/'));
        let linked = self.linked.range(prefix.clone()..);
        places.extend(linked.map_while(|(name, place)| {
            Some((name.strip_prefix(&prefix)?.to_owned(), place.clone()))
        }));

        let (usual, others): (Vec<_>, Vec<_>) = places.into_iter().partition(|it| is_usual(&it.0));
        let mut pasting = String::new();
        for (path, place) in usual {
            if let Ok(file) = self.disk.read(&place) {
                pasting.extend(Some(file.text()).filter(|it| it.contains(".Files")));
                self.chart.files.insert(joined(to, &path), file);
            }
        }
        // A chart can lie at the root of a repository, so only what it may paste is taken.
        for (path, place) in others {
            let top = path.split('/').next().unwrap_or_default();
            let is_pasted = pasting.contains(top) || (top == path && pasting.contains(".Glob"));
            if is_pasted && let Ok(file) = self.disk.read(&place) {
                self.chart.files.insert(joined(to, &path), file);
            }
        }
    }

    fn parsed(&self, path: &str) -> Option<Source> {
        Source::parse(self.chart.files.get(path)?.clone()).ok()
    }

    fn field(&self, at: &str, key: &str) -> Option<String> {
        let source = self.parsed(&joined(at, FILE_NAME))?;
        let mut documents = source.tree.documents();
        documents.find_map(|it| it.get_str(key).map(str::to_owned))
    }

    /// Makes the chart at the path `at` list only the dependencies that the copy has, since Helm
    /// refuses any other. `called` is its name in a `# Source:` line.
    fn settle(&mut self, directory: &Place, at: &str, called: &str, depth: usize) {
        self.chart.directories.insert(called.into(), at.into());
        let mut subcharts = self.subcharts(at);
        let mut aliases = Vec::new();
        for list in [FILE_NAME, REQUIREMENTS] {
            let path = joined(at, list);
            let Some(source) = self.parsed(&path) else {
                continue;
            };
            let Some(root) = source.tree.documents().find(|it| it.is_map()) else {
                continue;
            };
            let mut kept = Vec::new();
            for dependency in root.items_in(&["dependencies"]) {
                let name = dependency.get_str("name").unwrap_or_default();
                if subcharts.contains_key(name)
                    || self.is_packed(at, name)
                    || (depth < MAX_DEPTH && self.borrow(directory, at, dependency, &mut subcharts))
                {
                    let alias = dependency.get_str("alias");
                    aliases.extend(alias.map(|it| (name.to_owned(), it.to_owned())));
                    kept.push(flow::value(dependency));
                } else {
                    self.chart.left_out.push(name.to_owned());
                }
            }
            let text = with_dependencies(root, &kept);
            self.chart.files.insert(path, File::new(&source.name, text));
        }
        for (name, (inner, borrowed)) in &subcharts {
            let path = inner.strip_prefix(at).unwrap_or(inner);
            let within = self.disk.place(directory, path.trim_start_matches('/'));
            let Some(place) = borrowed.clone().or(within.ok()) else {
                continue;
            };
            let called = format!("{called}/charts/");
            self.settle(&place, inner, &format!("{called}{name}"), depth + 1);
            for (_, alias) in aliases.iter().filter(|(of, _)| of == name) {
                let alias = format!("{called}{alias}");
                self.chart.directories.insert(alias, inner.clone());
            }
        }
    }

    /// The unpacked charts in `charts/`, by name.
    fn subcharts(&self, at: &str) -> Subcharts {
        let prefix = joined(at, "charts") + "/";
        let inner = |path: &String| {
            let directory = path.strip_suffix(FILE_NAME)?.strip_suffix('/')?;
            let is_direct = !directory.strip_prefix(&prefix)?.contains('/');
            let name = is_direct.then(|| self.field(directory, "name"))??;
            Some((name, (directory.to_owned(), None)))
        };
        self.chart.files.keys().filter_map(inner).collect()
    }

    fn is_packed(&self, at: &str, name: &str) -> bool {
        let start = joined(at, &format!("charts/{name}-"));
        self.chart.files.keys().any(|path| {
            let version = path.strip_prefix(&start).filter(|it| it.ends_with(".tgz"));
            version.is_some_and(|it| it.trim_start_matches('v').starts_with(char::is_numeric))
        })
    }

    /// Copies in a `file://` dependency, if that is in the input.
    fn borrow(
        &mut self,
        directory: &Place,
        at: &str,
        dependency: Node<'_>,
        subcharts: &mut Subcharts,
    ) -> bool {
        let [name, url] =
            ["name", "repository"].map(|key| dependency.get_str(key).unwrap_or_default());
        let path = url.strip_prefix("file://");
        let place = path.and_then(|path| self.disk.place(directory, path).ok());
        let Some(place) = place.and_then(|it| self.disk.listed(&it.real)) else {
            return false;
        };
        let inner = joined(at, &format!("charts/borrowed-{}", subcharts.len()));
        self.copy(&place, &inner);
        self.chart.borrowed.push(place.real.clone());
        subcharts.insert(name.to_owned(), (inner, Some(place)));
        true
    }
}

/// The path of each in the copy, and its directory if it was borrowed.
type Subcharts = BTreeMap<String, (String, Option<Place>)>;

/// A Chart.yaml or a requirements.yaml with only these. It also loses `kubeVersion`, since no cluster is asked.
fn with_dependencies(root: Node<'_>, dependencies: &[String]) -> String {
    let mut entries = flow::entries(root);
    entries.retain(|(key, _)| *key != "kubeVersion");
    flow::set(&mut entries, "dependencies", flow::list(dependencies));
    flow::document(&flow::map(&entries))
}

fn is_usual(path: &str) -> bool {
    const DIRECTORIES: [&str; 5] = ["templates", "charts", "crds", "ci", "tests"];
    match path.split_once('/') {
        // Helm would fetch a `$ref` in a schema.
        _ if file_name(path) == "values.schema.json" => false,
        Some((top, _)) => DIRECTORIES.contains(&top),
        None => {
            [FILE_NAME, REQUIREMENTS, ".helmignore"].contains(&path) || path.starts_with("values")
        }
    }
}
