//! Which scalars are text, however much they look like a number or a boolean.

use crate::path::Segment;

/// True for Kubernetes' own string fields, so that `name: 1e3` is not a thousand. A field of a
/// custom resource that only sounds like one, such as `spec.perNamespace`, keeps its type.
pub(crate) fn is_text(path: &[Segment]) -> bool {
    let Some((last, parent)) = path.split_last() else {
        return false;
    };
    if holds_only_text(parent) {
        return true;
    }
    match key_of(last) {
        "name" | "namespace" | "generateName" => describes_object(parent),
        "defaultNamespace" | "systemNamespace" => {
            matches!(parent, [only] if key_of(only) == "spec")
        }
        _ => false,
    }
}

/// True for labels, annotations and selectors.
fn holds_only_text(path: &[Segment]) -> bool {
    match path {
        [.., list, Segment::Index(_), last] if key_of(list) == "matchExpressions" => {
            key_of(last) == "values"
        }
        [parent @ .., last] => match key_of(last) {
            "labels" | "annotations" => describes_object(parent),
            "selector" | "matchLabels" | "nodeSelector" => true,
            _ => false,
        },
        [] => false,
    }
}

/// True for a map that names an object or selects one: metadata, a ref, a mapping's matcher.
fn describes_object(path: &[Segment]) -> bool {
    match path {
        // A ref may be read on its own. Ports, containers and the like are named items of a list.
        [] | [.., Segment::Index(_)] => true,
        [.., parent, _] if key_of(parent) == "siblings" => true,
        [.., Segment::Key(key)] => {
            matches!(
                key.as_ref(),
                "metadata" | "ref" | "match" | "subject" | "channel" | "source" | "target"
            ) || key.ends_with("Ref")
        }
    }
}

fn key_of(segment: &Segment) -> &str {
    match segment {
        Segment::Key(key) => key,
        Segment::Index(_) => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::path::FieldPath;

    fn is_text_at(path: &str) -> bool {
        is_text(&FieldPath::try_from(format!("$.{path}")).unwrap().0)
    }

    #[test]
    fn names_labels_and_selectors_are_text_at_any_depth() {
        for path in [
            "metadata.name",
            "metadata.annotations.version",
            "spec.jobTemplate.spec.template.metadata.labels.version",
            "spec.selector.version",
            "spec.selector.matchLabels.version",
            "spec.selector.matchExpressions[0].values[1]",
            "spec.ports[0].name",
            "spec.steps[2].ref.namespace",
            "spec.secretKeyRef.name",
            "spec.rules[0].siblings.runner.labels.tier",
            "spec.defaultNamespace",
        ] {
            assert!(is_text_at(path), "{path}");
        }
    }

    #[test]
    fn fields_that_only_sound_like_them_are_not() {
        for path in [
            "spec.perNamespace",
            "spec.create.namespace",
            "spec.show.name",
            "spec.labels.enabled",
            "spec.selector.options.strict",
            "metadata.generation",
        ] {
            assert!(!is_text_at(path), "{path}");
        }
    }
}
