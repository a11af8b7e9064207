//! What may be taken from an object's observed state.

use std::sync::Arc;

use serde_json::Value as Json;

use super::Resolver;
use super::subjects::hidden_fields;
use crate::diagnostic::Diagnostic;
use crate::mutation::Entry;
use crate::object::{Key, SECRET};
use crate::record::observed::{Live, has_no_unready_condition};
use crate::template::{Binding, Blocked, ObjectView, Trace};
use crate::url::resembles_token;

/// How many mutations to follow back in search of a Secret, before assuming that there is one.
const MAX_TRACED: usize = 256;

impl Resolver<'_> {
    pub(super) fn live(&self, key: Key<'_>) -> Live {
        let Some(observed) = self.observed else {
            return Live::NotAsked;
        };
        let ready = observed.find(key).and_then(|found| {
            let Some(mut live) = found else {
                return Ok(None);
            };
            for field in hidden_fields((&live).into(), key) {
                field.put(&mut live, None);
            }
            let is_ready = self.is_ready(key, &live)?;
            self.index
                .find_unrenamed(key)
                .any()
                .into_iter()
                .for_each(|id| self.drop_unusable(id, &mut live));
            Ok(is_ready.then_some(live))
        });
        ready.map_or_else(Live::Failed, |live| {
            live.map_or(Live::Unavailable, |live| Live::Ready(Arc::new(live)))
        })
    }

    /// Takes out the fields that kubectl has applied unfilled, and those that were filled from a Secret.
    fn drop_unusable(&self, id: usize, live: &mut Json) {
        let holder = &self.holders[id];
        for (field, entry) in &holder.overwritten {
            let placeholder = self.index.objects[id]
                .node
                .at(field)
                .map(|node| node.to_json());
            let is_unfilled = |value: &Json| match entry.token() {
                Some(token) => value.as_str().is_none_or(|text| text.contains(token)),
                None => Some(value) == placeholder.as_ref(),
            };
            if field.get(live).is_some_and(is_unfilled) || self.may_copy_secret(entry) {
                field.put(live, field.get(live).map(|_| Json::Null));
            }
        }
        for field in holder
            .destinations
            .iter()
            .flat_map(|it| super::write::WRITTEN_KEYS.map(|key| it.path.key(key)))
        {
            if field
                .get(live)
                .and_then(Json::as_str)
                .is_some_and(resembles_token)
            {
                field.put(live, None);
            }
        }
    }

    fn may_copy_secret(&self, entry: &Entry) -> bool {
        let mut open = vec![entry];
        for _ in 0..MAX_TRACED {
            let Some(entry) = open.pop() else {
                return false;
            };
            let source = entry.source_ref.key();
            if source.kind == SECRET && !entry.source_path.starts_with("$.metadata.uid") {
                return true;
            }
            let earlier = self
                .index
                .find_unrenamed(source)
                .any()
                .map_or(&[][..], |id| &self.holders[id].overwritten);
            open.extend(earlier.iter().map(|(_, entry)| entry));
        }
        true
    }

    fn is_ready(&self, key: Key<'_>, live: &Json) -> Result<bool, Diagnostic> {
        let Some((_, condition)) = self
            .rules
            .ready_when
            .iter()
            .find(|(kind, _)| *kind == key.kind)
        else {
            return Ok(has_no_unready_condition(live));
        };
        let object = Binding::ObjectView(Arc::new(ObjectView::plain(
            format!("the observed {key}"),
            live.clone(),
        )));
        match self.rules.engine.render(
            &condition.template,
            vec![("object", object)],
            &mut Trace::default(),
        ) {
            Ok(output) => Ok(!output.is_empty()),
            Err((Blocked::Failed(problem) | Blocked::NeedsLiveValue(problem), spot)) => {
                Err(condition.blame(problem, spot))
            }
            Err((Blocked::Missing(_) | Blocked::WaitsFor(_), _)) => Ok(false),
        }
    }
}
