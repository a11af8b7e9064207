//! The environment variables of an object's containers.

use std::sync::LazyLock;

use crate::object::Object;
use crate::path::{Data, FieldPath, Query, Segment};
use crate::yaml::Node;

/// Workloads, Knative Services and custom kinds each keep their containers at another depth.
static VARIABLES: LazyLock<Vec<Query>> = LazyLock::new(|| {
    let paths = [
        "$.spec..initContainers[*].env[*]",
        "$.spec..containers[*].env[*]",
    ];
    paths
        .into_iter()
        .filter_map(|path| Query::parse(path).ok())
        .collect()
});

/// The items of every container's `env`.
pub(super) fn all<'a>(object: &Object<'a>) -> Vec<(FieldPath, Node<'a>)> {
    let select = |query: &Query| query.select(object.node).unwrap_or_default();
    VARIABLES.iter().flat_map(select).collect()
}

/// The `value` of an item of `env`.
pub(super) fn value_of((path, variable): (FieldPath, Node<'_>)) -> Option<(FieldPath, Node<'_>)> {
    Some((path.key("value"), variable.get("value")?))
}

/// The names of the container and of the variable, if `path` leads to the `value` of an item of `env`.
pub(super) fn name_at(object: &Object<'_>, path: &FieldPath) -> Option<String> {
    let [
        to_container @ ..,
        Segment::Key(list),
        index @ Segment::Index(_),
        _,
    ] = &path.0[..]
    else {
        return None;
    };
    let container = object.node.at(&FieldPath(to_container.to_vec()))?;
    let variable = container
        .get("env")
        .filter(|_| list == "env")?
        .child(index)?;
    let [container, variable] = [container, variable].map(|it| it.get_str("name"));
    Some(format!("{}/{}", container.unwrap_or_default(), variable?))
}
