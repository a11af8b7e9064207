//! Prints into the output, or into the block or the call that is collecting text.

use minijinja::{State, Value};

use super::chain::ChainEnd;
use super::composed::{Composed, FragmentRole};
use super::fields::{Container, observed, value_at};
use super::session::Session;
use super::text::{describe, text};
use crate::diagnostic::{Code, Diagnostic};
use crate::path::Query;
use crate::template::blocked::Blocked;
use crate::template::output::Printed;
use crate::template::view::ObjectView;
use crate::template::walk::{Reached, unusable};
use crate::url::{DeferredField, Treatment};
use crate::wording::clip;

/// Prints the template's own words.
pub(super) fn print_words(session: &Session, words: &str) -> Result<(), Blocked> {
    let mut render = session.lock();
    if let Some(capture) = render.captures.last_mut() {
        capture.append(Composed::of(words, FragmentRole::Words));
        return Ok(());
    }
    // What was read for a condition is no part of the next value.
    render.provenance("");
    Ok(render.output.push(Printed::Literal(words.to_owned()))?)
}

/// Prints what the expression `source` leads to.
pub(super) fn print_end(
    session: &Session,
    state: &State,
    source: &str,
    end: ChainEnd,
) -> Result<(), Blocked> {
    let is_captured = !session.lock().captures.is_empty();
    let value = match end {
        ChainEnd::Computed(value) => return print_computed(session, state, source, &value),
        ChainEnd::Field(Reached::Deferred(view, path)) if !is_captured => {
            match observed(session, &view, &path)? {
                Some(value) => value,
                None => return print_deferred(session, source, &view, path),
            }
        }
        ChainEnd::Field(reached) => value_at(session, reached)?,
    };
    let parts = Composed::of(
        printable(source, &value)?,
        FragmentRole::Value(Treatment::Escaped),
    );
    print_parts(session, source, parts, Treatment::Escaped)
}

pub(super) fn print_computed(
    session: &Session,
    state: &State,
    source: &str,
    value: &Value,
) -> Result<(), Blocked> {
    let text = printable(source, value)?;
    let render = session.lock();
    let parts = render.compositions.parts_of(state, value, &text)?;
    let as_a_whole = render.compositions.treatment(value, &text);
    drop(render);
    print_parts(session, source, parts, as_a_whole)
}

/// `as_a_whole` is how to escape the text where it is taken as one value.
fn print_parts(
    session: &Session,
    source: &str,
    parts: Composed,
    as_a_whole: Treatment,
) -> Result<(), Blocked> {
    let mut render = session.lock();
    if let Some(capture) = render.captures.last_mut() {
        capture.append(parts);
        return Ok(());
    }
    let provenance = render.provenance(source);
    let starts_url = render.output.is_blank();
    // The value of a query parameter stays one value, even if it is a URL.
    if !starts_url && (!parts.has_syntax_of_its_own() || render.output.ends_with('=')) {
        return Ok(render
            .output
            .push(Printed::Value(parts.text(), as_a_whole, provenance))?);
    }
    for (text, treatment) in parts.treated(starts_url) {
        render.output.push(Printed::Value(
            text.to_owned(),
            treatment,
            provenance.clone(),
        ))?;
    }
    Ok(())
}

fn print_deferred(
    session: &Session,
    source: &str,
    view: &ObjectView,
    path: Query,
) -> Result<(), Blocked> {
    let Some((object, _)) = view.object else {
        return Err(view.misuse(&path));
    };
    path.check_for_applier()
        .map_err(|why| unusable(&path, &format!("kpt will read it at apply time, and {why}")))?;
    session.note_read(view, &path, " (deferred)");
    let mut render = session.lock();
    let printed = Printed::Deferred(DeferredField { object, path }, render.provenance(source));
    Ok(render.output.push(printed)?)
}

fn printable(source: &str, value: &Value) -> Result<String, Blocked> {
    if let Some(container) = value.downcast_object_ref::<Container>() {
        container.cursor.forbid_child_holes()?;
    }
    text(value).ok_or_else(|| {
        let message = format!(
            "`{}` is {}, which cannot be printed",
            clip(source),
            describe(value)
        );
        let help = "print a string, a number or a boolean";
        Diagnostic::new(Code::TemplateFailed, message, help).into()
    })
}
