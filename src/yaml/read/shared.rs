//! Most files are the same in a base and in the work tree, so two runs need to parse them only once.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::limits::MAX_SHARED_BYTES;
use crate::yaml::error::SyntaxError;
use crate::yaml::tree::Nodes;

/// What several runs have parsed. Its clones share that.
#[derive(Debug, Clone, Default)]
pub struct SharedTrees(Arc<Mutex<Kept>>);

#[derive(Debug, Default)]
struct Kept {
    by_digest: FxHashMap<[u8; 32], Arc<Nodes>>,
    /// Of the texts that they were made from.
    bytes: usize,
}

impl SharedTrees {
    /// `reuse` may refuse nodes that are known already.
    pub(super) fn of(
        &self,
        text: &str,
        reuse: impl FnOnce(&Nodes) -> Result<(), SyntaxError>,
        parse: impl FnOnce() -> Result<Arc<Nodes>, SyntaxError>,
    ) -> Result<Arc<Nodes>, SyntaxError> {
        let digest = Sha256::digest(text).into();
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = kept().by_digest.get(&digest) {
            return reuse(known).map(|()| Arc::clone(known));
        }
        let nodes = parse()?;
        let mut kept = kept();
        if kept.bytes + text.len() <= MAX_SHARED_BYTES {
            kept.bytes += text.len();
            kept.by_digest.insert(digest, Arc::clone(&nodes));
        }
        Ok(nodes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::MAX_NODES;
    use crate::yaml::{NodeBudget, Tree};

    #[test]
    fn only_the_same_text_is_shared_and_it_still_counts() {
        let trees = SharedTrees::default();
        let parse = |text: &str, spent| {
            let budget = NodeBudget::sharing(Some(trees.clone()));
            budget.spend(spent).unwrap();
            Tree::parse_within(text.to_owned(), &budget).map(|it| it.parsed)
        };
        let [first, same, other] = ["a: 1", "a: 1", "a: 2"].map(|it| parse(it, 0).unwrap());
        assert!(Arc::ptr_eq(&first, &same) && !Arc::ptr_eq(&first, &other));
        assert!(parse("a: 1", MAX_NODES).unwrap_err().0.is_over_limit());
    }
}
