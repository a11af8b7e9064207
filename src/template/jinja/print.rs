//! Prints into the output, or into the block or the call that is collecting text.

use minijinja::Value;

use super::chain::{Call, ChainEnd};
use super::composed::{Composed, FragmentRole};
use super::fields::{Container, observed, value_at};
use super::text::{describe, text};
use crate::diagnostic::{Code, Diagnostic};
use crate::path::Query;
use crate::template::blocked::Blocked;
use crate::template::output::Printed;
use crate::template::view::ObjectView;
use crate::template::walk::{Reached, unusable};
use crate::url::{DeferredField, Treatment};
use crate::wording::clip;

impl Call<'_, '_, '_> {
    /// Prints the template's own words.
    pub(super) fn print_words(&self, words: &str) -> Result<(), Blocked> {
        let mut render = self.session.lock();
        if let Some(capture) = render.captures.last_mut() {
            capture.append(Composed::of(words, FragmentRole::Words));
            return Ok(());
        }
        // What was read for a condition is no part of the next value.
        render.provenance("");
        Ok(render.output.push(Printed::Literal(words.to_owned()))?)
    }

    pub(super) fn print_end(&self, end: ChainEnd) -> Result<(), Blocked> {
        let is_captured = !self.session.lock().captures.is_empty();
        let value = match end {
            ChainEnd::Computed(value) => return self.print_computed(&value),
            ChainEnd::Field(Reached::Deferred(view, path)) if !is_captured => {
                match observed(self.session, &view, &path)? {
                    Some(value) => value,
                    None => return self.print_deferred(&view, path),
                }
            }
            ChainEnd::Field(reached) => value_at(self.session, reached)?,
        };
        let role = FragmentRole::Value(Treatment::Escaped);
        let parts = Composed::of(self.printable(&value)?, role);
        self.print_parts(parts, Treatment::Escaped)
    }

    pub(super) fn print_computed(&self, value: &Value) -> Result<(), Blocked> {
        let text = self.printable(value)?;
        let render = self.session.lock();
        let parts = render.compositions.parts_of(self.state, value, &text)?;
        let as_a_whole = render.compositions.treatment(value, &text);
        drop(render);
        self.print_parts(parts, as_a_whole)
    }

    /// `as_a_whole` is how to escape the text where it is taken as one value.
    fn print_parts(&self, parts: Composed, as_a_whole: Treatment) -> Result<(), Blocked> {
        let mut render = self.session.lock();
        if let Some(capture) = render.captures.last_mut() {
            capture.append(parts);
            return Ok(());
        }
        let provenance = render.provenance(self.source);
        let output = &mut render.output;
        let starts_url = output.is_blank();
        // The value of a query parameter stays one value, even if it is a URL.
        if !starts_url && (!parts.has_syntax_of_its_own() || output.ends_with('=')) {
            return Ok(output.push(Printed::Value(parts.text(), as_a_whole, provenance))?);
        }
        for (text, treatment) in parts.treated(starts_url) {
            output.push(Printed::Value(text.into(), treatment, provenance.clone()))?;
        }
        Ok(())
    }

    fn print_deferred(&self, view: &ObjectView, path: Query) -> Result<(), Blocked> {
        let Some((object, _)) = view.object else {
            return Err(view.misuse(&path));
        };
        path.check_for_applier().map_err(|why| {
            unusable(&path, &format!("kpt will read it at apply time, and {why}"))
        })?;
        self.session.note_read(view, &path, " (deferred)");
        let mut render = self.session.lock();
        let field = DeferredField { object, path };
        let printed = Printed::Deferred(field, render.provenance(self.source));
        Ok(render.output.push(printed)?)
    }

    fn printable(&self, value: &Value) -> Result<String, Blocked> {
        if let Some(container) = value.downcast_object_ref::<Container>() {
            container.cursor.forbid_child_holes()?;
        }
        text(value).ok_or_else(|| {
            let (source, given) = (clip(self.source), describe(value));
            let message = format!("`{source}` is {given}, which cannot be printed");
            let help = "print a string, a number or a boolean";
            Diagnostic::new(Code::TemplateFailed, message, help).into()
        })
    }
}
