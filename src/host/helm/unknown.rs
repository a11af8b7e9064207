//! What stands for the name and the namespace of a release that no deployer names.

use crate::object::Key;

pub(crate) const RELEASE: &str = "release-name";
pub(crate) const NAMESPACE: &str = "release-namespace";

/// True if some name and namespace of the release would make the two one object.
pub(crate) fn may_be_one_object(one: Key<'_>, other: Key<'_>) -> bool {
    let namespaces = one.namespace.zip(other.namespace);
    one.kind == other.kind
        && may_be_equal(one.name, other.name)
        && namespaces.is_none_or(|(one, other)| may_be_equal(one, other))
}

/// Two texts that both have the release's name differ under every name, if they differ under ours.
fn may_be_equal(one: &str, other: &str) -> bool {
    let fits = |pattern: &str, text: &str| {
        [RELEASE, NAMESPACE].into_iter().any(|word| {
            let Some((before, after)) = pattern.split_once(word).filter(|_| !text.contains(word))
            else {
                return false;
            };
            // Helm's usual `fullname` drops the chart's name if the release's holds it.
            let after = after.rsplit(word).next().unwrap_or(after);
            text.starts_with(before) && text.ends_with(after.trim_start_matches('-'))
        })
    };
    one == other || fits(one, other) || fits(other, one)
}

#[cfg(test)]
mod tests {
    use super::may_be_equal;

    #[test]
    fn a_literal_name_fits_a_release_and_a_typo_beside_the_release_does_not() {
        assert!(may_be_equal("release-name-events", "shop-events"));
        assert!(may_be_equal("shop", "release-name-shop"));
        assert!(!may_be_equal("release-name-events", "shop-orders"));
        assert!(!may_be_equal("release-name-events", "release-name-evnets"));
    }
}
