//! What the command line adds to a run, and its parsed form.

use crate::diagnostic::{Code, Diagnostic, Location};
use crate::mapping::Layer;
use crate::object::{CONFIG_MAP, File, Object, SINK_MAPPING, Source};

/// The settings of a run. Start from `Options::default()`.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// `--config`: a SinkMapping, or a ConfigMap of settings and Knative rules.
    pub config: Option<File>,
    /// `--observed`: the output of `kubectl get -o yaml` or `-o json`.
    pub observed: Option<File>,
    /// `--set`: keys and values that are laid over the mapping.
    pub settings: Vec<(String, String)>,
    /// `--strict`: count warnings as errors.
    pub strict: bool,
}

/// [`Options`], with its files parsed.
pub(crate) struct Parsed {
    config: Option<Source>,
    observed: Option<Source>,
    settings: Vec<(String, String)>,
    pub(crate) strict: bool,
}

impl Parsed {
    pub(crate) fn new(options: Options) -> Result<Self, Vec<Diagnostic>> {
        let mut problems = Vec::new();
        let mut parse = |file: Option<File>| {
            Source::parse(file?)
                .map_err(|unparsed| problems.extend(unparsed.problems))
                .ok()
        };
        let (config, observed) = (parse(options.config), parse(options.observed));
        problems.extend(
            config
                .as_ref()
                .and_then(|source| config_object(source).err()),
        );
        // `kubectl get` prints an empty List when it finds nothing, so any other text is a mistake.
        let is_no_state = |source: &&Source| {
            !source.has_objects()
                && !source
                    .tree
                    .documents()
                    .any(|document| document.get("items").is_some())
        };
        problems.extend(observed.iter().filter(is_no_state).map(|source| {
            let help = "write it with `kubectl get KINDS -o yaml`";
            Diagnostic::new(
                Code::InvalidInput,
                "the observed state holds no Kubernetes objects",
                help,
            )
            .at(Some(Location::file(&source.name)))
        }));
        if problems.is_empty() {
            Ok(Self {
                config,
                observed,
                settings: options.settings,
                strict: options.strict,
            })
        } else {
            Err(problems)
        }
    }

    pub(crate) fn has_config(&self) -> bool {
        self.config.is_some()
    }

    /// `host` is what the host passes as the function's config. `--config` outranks it, and `--set` comes last.
    pub(crate) fn layers<'a>(
        &'a self,
        host: impl IntoIterator<Item = Layer<'a>>,
    ) -> Vec<Layer<'a>> {
        let config = self
            .config
            .as_ref()
            .and_then(|source| config_object(source).ok())
            .map(Layer::Object);
        config
            .into_iter()
            .chain(host)
            .chain(
                self.settings
                    .iter()
                    .map(|(key, value)| Layer::Setting(key, value)),
            )
            .collect()
    }

    pub(crate) fn observed_objects(&self) -> Option<Vec<Object<'_>>> {
        self.observed.as_ref().map(Source::objects)
    }
}

/// The one object of a config file that is the config.
pub(crate) fn config_object(source: &Source) -> Result<Object<'_>, Diagnostic> {
    let mut objects = source.objects();
    for kind in [SINK_MAPPING, CONFIG_MAP] {
        if objects.iter().any(|object| object.kind == kind) {
            objects.retain(|object| object.kind == kind);
        }
    }
    let refusal = |message: String, help| {
        Err(Diagnostic::new(Code::InvalidMapping, message, help)
            .at(Some(Location::file(&source.name))))
    };
    match objects[..] {
        [object] => Ok(object),
        [] => refusal(
            "the config holds no object".to_owned(),
            "start it with `apiVersion: fn.kpt.dev/v1alpha1` and `kind: SinkMapping`",
        ),
        _ => refusal(
            format!(
                "the config holds {} objects that could be the mapping",
                objects.len()
            ),
            "keep one SinkMapping or ConfigMap in it",
        ),
    }
}
