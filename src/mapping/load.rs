//! Finds the mapping, and lays settings over it.

use super::loaded::{KnativeRule, Mapping, MappingField};
use super::schema::read_typed;
use super::settings::{self, invalid};
use super::spec::SinkMapping;
use super::validate::validate;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::known::{CONFIG_MAP, SINK_MAPPING};
use crate::object::{Object, Owner};
use crate::path::FieldPath;
use crate::wording::{self, clip};
use crate::yaml::Node;

/// The ConfigMap in which Knative keeps its own mapping.
const KNATIVE_MAPPING: &str = "config-kreference-mapping";

/// Something that configures a run.
pub(crate) enum Layer<'a> {
    /// A SinkMapping or a ConfigMap.
    Object(Object<'a>),
    /// A map of settings inside another object, such as a Kptfile step's `configMap`.
    Inline(Object<'a>, FieldPath),
    /// `--set KEY=VALUE`.
    Setting(&'a str, &'a str),
}

/// The first SinkMapping of `layers` is the base, else the package's own among `objects`. The other
/// layers are laid over it in order.
pub(crate) fn load<'a>(
    layers: &'a [Layer<'a>],
    objects: &'a [Object<'a>],
    diagnostics: &mut Diagnostics,
) -> Mapping<'a> {
    let mut loader = Loader::default();
    if let Some(Some(base)) = loader.diagnostics.ok(choose_base(layers, objects)) {
        loader.read(base);
    }
    for layer in layers {
        match layer {
            Layer::Object(object) if object.kind == CONFIG_MAP => {
                loader.lay_map(object, &FieldPath::of(&["data"]))
            }
            Layer::Object(_) => {}
            Layer::Inline(object, path) => loader.lay_map(object, path),
            Layer::Setting(key, text) => {
                let laid = loader.lay(key, text, None);
                loader.diagnostics.ok(laid);
            }
        }
    }
    for object in objects {
        if object.kind == CONFIG_MAP && object.name == KNATIVE_MAPPING {
            loader.import(object);
        }
    }
    loader.mapping.is_broken = loader.diagnostics.has_errors();
    diagnostics.extend(loader.diagnostics);
    loader.mapping
}

fn choose_base<'a>(
    layers: &'a [Layer<'a>],
    objects: &'a [Object<'a>],
) -> Result<Option<&'a Object<'a>>, Diagnostic> {
    for layer in layers {
        if let Layer::Object(object) = layer
            && object.kind != CONFIG_MAP
        {
            return Ok(Some(object));
        }
    }
    let is_own = |object: &&Object<'_>| {
        object.kind == SINK_MAPPING && object.origin.owner == Owner::ThisPackage
    };
    let own: Vec<&Object<'a>> = objects.iter().filter(is_own).collect();
    let Some(second) = own.get(1) else {
        return Ok(own.first().copied());
    };
    let names = wording::list(own.iter().map(|object| format!("`{}`", object.name)));
    let message = format!("the package has {} SinkMappings: {names}", own.len());
    let help = "keep one, or choose one with `configPath` or `--config`";
    Err(second.flag(
        &FieldPath::default(),
        Diagnostic::new(Code::SeveralMappings, message, help),
    ))
}

#[derive(Default)]
struct Loader<'a> {
    mapping: Mapping<'a>,
    diagnostics: Diagnostics,
}

impl<'a> Loader<'a> {
    fn read(&mut self, object: &'a Object<'a>) {
        match read_typed::<SinkMapping>(object, Code::InvalidMapping) {
            Ok(read) => {
                let mut spec = read.spec.unwrap_or_default();
                validate(&mut spec, object, &mut self.diagnostics);
                self.mapping = Mapping::new(spec, object);
            }
            Err(_) if wording::distance(object.kind.kind, SINK_MAPPING.kind) > 2 => {
                let message = format!("the config is a `{}`", clip(object.kind.kind));
                let help = "give a SinkMapping (fn.kpt.dev/v1alpha1) or a ConfigMap";
                self.diagnostics
                    .push(object.flag(&FieldPath::of(&["kind"]), invalid(message, help)));
            }
            Err(mistakes) => self.diagnostics.extend(mistakes),
        }
    }

    fn lay_map(&mut self, object: &'a Object<'a>, path: &FieldPath) {
        let map = object.node.at(path);
        if map.is_some_and(|map| !map.is_map() && !map.is_null()) {
            let mistake = invalid("this must be a map", "write `key: value` lines");
            self.diagnostics.push(object.flag(path, mistake));
        }
        for (key, text, field) in string_entries(object, path) {
            let is_skipped =
                object.name == KNATIVE_MAPPING && !key.contains('.') && !settings::is_setting(key);
            let laid = match text {
                _ if is_skipped => Err(not_a_rule(key)),
                Some(text) => self.lay(key, text, Some(field.clone())),
                None => Err(invalid(
                    "this must be a string",
                    "for rules and other structure, use a SinkMapping",
                )),
            };
            if let Err(mistake) = laid {
                self.diagnostics.push(object.flag(&field.path, mistake));
            }
        }
    }

    fn lay(
        &mut self,
        key: &'a str,
        text: &'a str,
        field: Option<MappingField<'a>>,
    ) -> Result<(), Diagnostic> {
        if !settings::is_rule_key(key) {
            return settings::set(&mut self.mapping.spec, key, text);
        }
        self.mapping.knative_rules.retain(|rule| rule.key != key);
        self.mapping
            .knative_rules
            .push(KnativeRule::new(key, text, field));
        Ok(())
    }

    /// Reads a `config-kreference-mapping` that is among the objects.
    fn import(&mut self, object: &'a Object<'a>) {
        let imports = self.mapping.spec.knative.import_mapping;
        let rules = if imports {
            &mut self.mapping.knative_rules
        } else {
            &mut self.mapping.left_to_knative
        };
        for (key, text, field) in string_entries(object, &FieldPath::of(&["data"])) {
            if key.contains('.') {
                rules.push(KnativeRule::new(key, text.unwrap_or_default(), Some(field)));
            } else if imports {
                self.diagnostics
                    .push(object.flag(&field.path, not_a_rule(key)));
            }
        }
    }
}

/// Knative skips such a key of its mapping, and so do we.
fn not_a_rule(key: &str) -> Diagnostic {
    let message = format!("`{}` is not a rule, so it is skipped", clip(key));
    Diagnostic::new(
        Code::UnknownKey,
        message,
        "write the key as `Kind.version.group`",
    )
}

/// The entries of a ConfigMap's `data`, without Knative's `_example`.
fn string_entries<'a>(
    object: &'a Object<'a>,
    map: &FieldPath,
) -> Vec<(&'a str, Option<&'a str>, MappingField<'a>)> {
    let entries = object.node.at(map).map(Node::entries).unwrap_or_default();
    let entries = entries.into_iter().filter(|(key, _)| *key != "_example");
    let field = |path| MappingField { object, path };
    entries
        .map(|(key, value)| (key, value.as_str(), field(map.named(key))))
        .collect()
}
