//! What the command line adds to a run, and its parsed form.

use super::annotations::whereabouts;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Location};
use crate::mapping::Layer;
use crate::object::known::{CONFIG_MAP, SINK_MAPPING};
use crate::object::{File, Object, Source};
use crate::record::observed::Observed;
use crate::yaml::SharedTrees;

/// The settings of a run.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// `--config`: a SinkMapping, or a ConfigMap of settings and Knative rules.
    pub config: Option<File>,
    /// `--observed`: the output of `kubectl get -o yaml` or `-o json`.
    pub observed: Option<File>,
    /// `--set`: keys and values that are laid over the mapping.
    pub settings: Vec<(String, String)>,
    /// `--strict`: count warnings as errors.
    pub strict: bool,
    /// `--final`: keep no record.
    pub is_final: bool,
    /// `--values`: more values for each chart that no deployer names.
    pub values: Vec<File>,
    /// `--exclude`: paths to leave out, as patterns of `.gitignore`.
    pub exclude: Vec<String>,
    /// The run is held together with another, so it may take only half the memory.
    pub is_compared: bool,
    /// For several runs on much the same files.
    pub shared_trees: Option<SharedTrees>,
}

/// [`Options`], with its files parsed.
pub(crate) struct ParsedOptions {
    config: Option<Source>,
    observed: Option<Source>,
    settings: Vec<(String, String)>,
    pub(crate) strict: bool,
    pub(crate) is_final: bool,
    pub(crate) values: Vec<File>,
    pub(crate) exclude: Vec<String>,
    pub(crate) is_compared: bool,
    pub(crate) shared_trees: Option<SharedTrees>,
}

impl ParsedOptions {
    pub(crate) fn new(options: Options) -> Result<Self, Diagnostics> {
        let mut diagnostics = Diagnostics::default();
        let mut parse = |file: Option<File>| match Source::parse(file?) {
            Ok(source) => Some(source),
            Err(unparsed) => {
                diagnostics.extend(unparsed.diagnostics);
                None
            }
        };
        let (config, observed) = (parse(options.config), parse(options.observed));
        if let Some(source) = &config {
            diagnostics.ok(config_object(source));
        }
        if let Some(source) = &observed {
            diagnostics.ok(check_observed(source));
        }
        if !diagnostics.is_empty() {
            return Err(diagnostics);
        }
        Ok(Self {
            config,
            observed,
            settings: options.settings,
            strict: options.strict,
            is_final: options.is_final,
            values: options.values,
            exclude: options.exclude,
            is_compared: options.is_compared,
            shared_trees: options.shared_trees,
        })
    }

    pub(crate) fn has_config(&self) -> bool {
        self.config.is_some()
    }

    pub(crate) fn config(&self) -> Option<&Source> {
        self.config.as_ref()
    }

    pub(crate) fn settings(&self) -> &[(String, String)] {
        &self.settings
    }

    /// `host` is what the host passes as the function's config. `--config` outranks it, and `--set` comes last.
    pub(crate) fn layers<'a>(
        &'a self,
        host: impl IntoIterator<Item = Layer<'a>>,
    ) -> Vec<Layer<'a>> {
        let config = self.config.iter().flat_map(config_object);
        let mut layers: Vec<_> = config.map(Layer::Object).chain(host).collect();
        for (key, value) in &self.settings {
            layers.push(Layer::Setting(key, value));
        }
        layers
    }

    pub(crate) fn observed(&self) -> Option<Observed<'_>> {
        self.observed.as_ref().map(Observed::new)
    }
}

/// `kubectl get` prints an empty List when it finds nothing, so any other text is a mistake.
fn check_observed(source: &Source) -> Result<(), Diagnostic> {
    let mut documents = source.tree.documents();
    if source.has_objects() || documents.any(|it| it.get("items").is_some()) {
        return Ok(());
    }
    let message = "the observed state holds no Kubernetes objects";
    let help = "write it with `kubectl get KINDS -o yaml`";
    Err(Diagnostic::new(Code::InvalidInput, message, help).at(Location::file(&source.name)))
}

/// The one object of a config file that is the config.
pub(crate) fn config_object(source: &Source) -> Result<Object<'_>, Diagnostic> {
    let mut objects = Object::all_of(&[source]);
    for kind in [SINK_MAPPING, CONFIG_MAP] {
        if objects.iter().any(|object| object.kind == kind) {
            objects.retain(|object| object.kind == kind);
        }
    }
    let (message, help) = match objects.len() {
        1 => {
            let mut object = objects.remove(0);
            object.origin.whereabouts = whereabouts(&object);
            return Ok(object);
        }
        0 => (
            "the config holds no object".to_owned(),
            "start it with `apiVersion: fn.kpt.dev/v1alpha1` and `kind: SinkMapping`",
        ),
        count => (
            format!("the config holds {count} objects that could be the mapping"),
            "keep one SinkMapping or ConfigMap in it",
        ),
    };
    Err(Diagnostic::new(Code::InvalidMapping, message, help).at(Location::file(&source.name)))
}
