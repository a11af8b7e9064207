//! Writes the fields that have a mutation comment: with tokens, with observed values, or as they were.

use serde_json::Value as Json;

use crate::record::{FilledRecord, fingerprint};
use crate::resolve::Fill;
use crate::site::{Changes, Holder};
use crate::yaml::{Edit, Value};

/// Returns what the record is to say of the fields that we filled.
pub(super) fn write(
    holder: &Holder<'_>,
    fills: &[Fill],
    changes: &mut Changes,
) -> Vec<FilledRecord> {
    let mut records = holder.filled_out_of_sight.clone();
    for (site, fill) in holder.comments.iter().zip(fills) {
        let path = &site.comment.path;
        let value = match fill {
            Fill::ByApplier => site.comment.with_tokens().map(Json::from),
            Fill::Observed { value, .. } => Some(value.clone()),
            Fill::NotYet => None,
        };
        let Some(value) = value else {
            if let Some(original) = &site.replaced {
                changes.put_back_value(path, original);
            }
            continue;
        };
        let text = Value::from(&value).text().unwrap_or_default().into_owned();
        if let Fill::Observed { observed, .. } = fill {
            let was = site.original(holder.object, &text);
            records.push(FilledRecord {
                path: path.clone(),
                was,
                written: fingerprint(&text),
                observed: observed.clone(),
            });
        }
        if site.written.as_ref() != Some(&text) {
            changes.edits.push(Edit::set(path.clone(), value));
        }
    }
    records
}
