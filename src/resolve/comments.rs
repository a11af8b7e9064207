//! Decides who fills a field that has a mutation comment. Under `onDeferred: keep` or `error` the
//! applier fills no tokens, so we take the values from observed state.

use serde_json::Value as Json;

use super::facts::Facts;
use super::{applier, live};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::mapping::OnDeferred;
use crate::mutation::Entry;
use crate::object::known::SECRET;
use crate::path::Query;
use crate::record::observed::{Observation, Observations};
use crate::site::{CommentSite, Holder};
use crate::wording::{self, clip};
use crate::yaml::Value;

pub(crate) enum Fill {
    ByApplier,
    Observed {
        value: Json,
        observed: Vec<Observation>,
    },
    /// The field stays as its author wrote it.
    NotYet,
}

pub(super) fn decide(
    facts: &Facts<'_>,
    holder: &Holder<'_>,
    site: &CommentSite,
    diagnostics: &mut Diagnostics,
) -> Fill {
    let mut found = Diagnostics::default();
    let fill = if facts.mapping.on_deferred() == OnDeferred::Annotate {
        let entries = site.comment.declared.iter().map(|it| &it.entry);
        let need = format!("the comment needs {}", describe(entries));
        found.ok(applier::require_kpt(facts, &need));
        Fill::ByApplier
    } else {
        from_observed_state(facts, holder, site, &mut found)
    };
    diagnostics.extend_at(found, || site.comment.anchor(holder.object));
    fill
}

fn from_observed_state(
    facts: &Facts<'_>,
    holder: &Holder<'_>,
    site: &CommentSite,
    diagnostics: &mut Diagnostics,
) -> Fill {
    let recorded = holder
        .record
        .filled
        .iter()
        .flat_map(|it| it.observed.clone());
    let mut observations = Observations::new(recorded.collect());
    let (mut values, mut lacking) = (Vec::new(), Vec::new());
    for entry in site.comment.declared.iter().map(|declared| &declared.entry) {
        match observe(facts, entry, &mut observations) {
            Ok(Some(value)) => values.push(value),
            Ok(None) => lacking.push(entry),
            Err(error) => diagnostics.push(error),
        }
    }
    if !lacking.is_empty() {
        diagnostics.push(not_observed(&lacking, facts.mapping.on_deferred()));
    }
    if values.len() != site.comment.references() {
        return Fill::NotYet;
    }
    let texts = values
        .iter()
        .map(|value| Value::from(value).text().unwrap_or_default().into_owned());
    let value = match site.comment.with_values(texts) {
        Some(text) => Json::from(text),
        // As for the applier, a lone reference keeps its type.
        None => values.swap_remove(0),
    };
    Fill::Observed {
        value,
        observed: observations.used,
    }
}

fn observe(
    facts: &Facts<'_>,
    entry: &Entry,
    observations: &mut Observations,
) -> Result<Option<Json>, Diagnostic> {
    let (source, shown) = (entry.source_ref.key(), clip(&entry.source_path));
    let path = Query::parse_for_applier(&entry.source_path).map_err(|why| {
        let message = format!("the comment's path `{shown}` cannot be read");
        Diagnostic::new(Code::InvalidPath, message, why)
    })?;
    if source.kind == SECRET {
        return Ok(None);
    }
    let value =
        observations.recall_field(&source.to_identity(), &live::state(facts, source), &path)?;
    if matches!(value, Some(Json::Array(_) | Json::Object(_))) {
        let message = format!(
            "`{shown}` of the observed {source} is a list or a map, so it cannot be filled in"
        );
        let help = "name one string, number or boolean";
        return Err(Diagnostic::new(Code::InvalidComment, message, help));
    }
    Ok(value)
}

/// Names the fields that the entries read.
fn describe<'e>(entries: impl Iterator<Item = &'e Entry>) -> String {
    let name = |entry: &Entry| {
        format!(
            "`{}` of {}",
            clip(&entry.source_path),
            entry.source_ref.key()
        )
    };
    wording::list(entries.map(name))
}

fn not_observed(entries: &[&Entry], on_deferred: OnDeferred) -> Diagnostic {
    let fields = describe(entries.iter().copied());
    let (code, message, help) = match on_deferred {
        OnDeferred::Keep => (
            Code::DeferredKept,
            format!("the value stays for now: its comment needs {fields}"),
            applier::SECOND_PASS,
        ),
        _ => (
            Code::DeferredRefused,
            format!("the comment needs {fields}, and `onDeferred` is `error`"),
            "apply the package, save `kubectl get -o yaml` of that object to a file, and render with `--observed FILE`",
        ),
    };
    let reads_secret = entries.iter().any(|it| it.source_ref.key().kind == SECRET);
    let for_secret = "nothing is filled in from a Secret, since the result goes to Git; read it with `valueFrom`, or set `onDeferred: annotate`";
    Diagnostic::new(code, message, if reads_secret { for_secret } else { help })
}
