//! Expands an ApplicationSet whose generators need no cluster: lists, Git directories, and a matrix of those.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json, json};

use super::argo_cd;
use super::json::{entries, items, merge, path_glob, spelt, text};
use super::maker::UnitMaker;
use super::object::{Deployer, Tool};
use crate::host::disk::Place;
use crate::host::paths::{ancestors, file_name, parent_directory};
use crate::object::{UNKNOWN, has_placeholder, is_text};
use crate::template::{fill_go, normalized};
use crate::yaml;

type Parameters = Map<String, Json>;

/// A matrix of long lists would give no end of Applications.
const MAX_APPLICATIONS: usize = 10_000;

struct Expander<'e, 'r> {
    set: &'e Deployer,
    maker: &'e UnitMaker<'e, 'r>,
}

/// The Applications that it makes. If those are not all, that is noted.
pub(super) fn expand(maker: &mut UnitMaker<'_, '_>, set: &Deployer) -> Vec<Deployer> {
    let expander = Expander { set, maker };
    let (mut applications, mut is_complete) = (Vec::new(), true);
    for generator in items(&set.spec, "/generators") {
        let Some(all) = expander.generate(generator) else {
            is_complete = false;
            continue;
        };
        let mut template = set.spec["template"].clone();
        for own in entries(generator).filter_map(|it| it.1.get("template")) {
            merge(&mut template, own);
        }
        for application in all.iter().map(|it| expander.application(&template, it)) {
            is_complete &= application.is_some();
            applications.extend(application);
        }
    }
    if !is_complete {
        let clause = "has a generator or a template that cannot be worked out here, so what that deploys was judged without its settings";
        let help = "to have it judged as deployed, commit one such Application";
        maker.note(set, clause, help);
    }
    applications
}

impl Expander<'_, '_> {
    fn generate(&self, generator: &Json) -> Option<Vec<Parameters>> {
        let mut all = if let Some(list) = generator.get("list") {
            let more = text(list, "/elementsYaml").unwrap_or("[]");
            let more = yaml::json_of(more, is_text).ok()?;
            let elements = items(list, "/elements").iter().chain(more.as_array()?);
            elements.filter_map(Json::as_object).cloned().collect()
        } else if let Some(git) = generator.get("git") {
            self.directories(git)?
        } else {
            let [first, second] = items(generator, "/matrix/generators") else {
                return None;
            };
            let mut all = Vec::new();
            for outer in self.generate(first)? {
                for mut inner in self.generate(&self.fill(second, &outer, false))? {
                    inner.extend(outer.clone());
                    all.push(inner);
                }
                (all.len() <= MAX_APPLICATIONS).then_some(())?;
            }
            all
        };
        if let Some(selector) = generator.get("selector") {
            all.retain(|it| is_selected(selector, it));
        }
        Some(all)
    }

    fn directories(&self, git: &Json) -> Option<Vec<Parameters>> {
        let rules = git.get("directories")?.as_array()?;
        let (home, disk) = (&self.set.home, &self.maker.survey.disk);
        let root = disk.repository_of(home).or_else(|| disk.root_of(home));
        let root = root.filter(|_| self.maker.origins.may_be_own(git, home, disk))?;
        let files = disk.below(&Place {
            name: String::new(),
            real: root.to_owned(),
        });
        let paths = files.flat_map(|(path, _)| ancestors(parent_directory(path)));
        let (mut included, mut excluded) = (Vec::new(), Vec::new());
        for rule in rules {
            let glob = path_glob(text(rule, "/path")?)?;
            match rule["exclude"] == true {
                true => excluded.push(glob),
                false => included.push(glob),
            }
        }
        let is_wanted = |path: &&str| {
            let is_hidden = path.is_empty() || path.split('/').any(|it| it.starts_with('.'));
            !is_hidden
                && included.iter().any(|it| it.is_match(path))
                && !excluded.iter().any(|it| it.is_match(path))
        };
        let wanted = BTreeSet::from_iter(paths).into_iter().filter(is_wanted);
        Some(wanted.map(|path| self.of_directory(path, git)).collect())
    }

    fn of_directory(&self, path: &str, git: &Json) -> Parameters {
        let basename = file_name(path);
        let segments: Vec<&str> = path.split('/').collect();
        let about = json!({
            "path": path,
            "basename": basename,
            "basenameNormalized": normalized(basename),
            "segments": segments,
        });
        let mut parameters = Parameters::from_iter([("path".to_owned(), about)]);
        if let Some(prefix) = text(git, "/pathParamPrefix") {
            parameters = Parameters::from_iter([(prefix.to_owned(), parameters.into())]);
        }
        let values = self.fill(&git["values"], &parameters, true);
        parameters.insert("values".to_owned(), values);
        parameters
    }

    /// There is none if we cannot work out its patch or its path.
    fn application(&self, template: &Json, parameters: &Parameters) -> Option<Deployer> {
        let mut filled = self.fill(template, parameters, true);
        if let Some(patch) = text(&self.set.spec, "/templatePatch") {
            let patch = yaml::json_of(&fill_go(patch, parameters)?, is_text).ok()?;
            if patch.is_object() {
                merge(&mut filled, &patch);
            }
        }
        let mut application = self.set.clone();
        application.tool = Tool::Application;
        application.object.kind = "Application".to_owned();
        let name = text(&filled, "/metadata/name").unwrap_or(UNKNOWN);
        application.object.name = name.to_owned();
        application.spec = filled.get("spec").cloned().unwrap_or_default();
        let addresses = argo_cd::addresses(&application.spec);
        (!addresses.iter().any(|it| has_placeholder(&it.path))).then_some(application)
    }

    /// `json`, with the parameters in its strings filled in. If `is_last`, what cannot be filled is unknown.
    fn fill(&self, json: &Json, parameters: &Parameters, is_last: bool) -> Json {
        let fill = |inner| self.fill(inner, parameters, is_last);
        match json {
            Json::String(text) if text.contains("{{") && self.set.spec["goTemplate"] == true => {
                match fill_go(text, parameters) {
                    Some(filled) if is_last || !filled.contains("<no value>") => filled.into(),
                    _ if is_last => UNKNOWN.into(),
                    _ => json.clone(),
                }
            }
            Json::String(text) => fill_tags(text, parameters).into(),
            Json::Array(list) => list.iter().map(fill).collect(),
            Json::Object(map) => map.iter().map(|(key, it)| (key, fill(it))).collect(),
            _ => json.clone(),
        }
    }
}

/// A generator's `selector` takes the parameters for labels.
fn is_selected(selector: &Json, parameters: &Parameters) -> bool {
    let label = |key: &str| parameter(parameters, key);
    let holds = |expression: &Json| {
        let value = label(&spelt(&expression["key"]));
        let mut listed = items(expression, "/values").iter().map(spelt);
        let is_listed = listed.any(|it| Some(it) == value);
        match text(expression, "/operator") {
            Some("In") => is_listed,
            Some("NotIn") => !is_listed,
            Some("Exists") => value.is_some(),
            _ => value.is_none(),
        }
    };
    entries(&selector["matchLabels"]).all(|(key, value)| label(key) == Some(spelt(value)))
        && items(selector, "/matchExpressions").iter().all(holds)
}

/// The default syntax: `{{key}}`, `{{values.key}}`, `{{path}}` and `{{path[0]}}`. An unknown tag stays.
fn fill_tags(mut text: &str, parameters: &Parameters) -> String {
    let mut filled = String::new();
    while let Some((before, rest)) = text.split_once("{{")
        && let Some((tag, after)) = rest.split_once("}}")
    {
        filled += before;
        filled += &parameter(parameters, tag.trim()).unwrap_or_else(|| format!("{{{{{tag}}}}}"));
        text = after;
    }
    filled + text
}

/// The parameter with this flat name.
fn parameter(parameters: &Parameters, name: &str) -> Option<String> {
    let dotted = name.replace('[', ".segments.").replace(']', "");
    let mut keys = dotted.split('.');
    let first = parameters.get(keys.next()?);
    let nested = || {
        keys.try_fold(first?, |json, key| {
            json.get(key)
                .or_else(|| json.get(key.parse::<usize>().ok()?))
        })
    };
    let value = parameters.get(name).or_else(nested)?;
    Some(spelt(value.get("path").unwrap_or(value)))
}
