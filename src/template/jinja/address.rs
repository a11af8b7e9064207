//! The `address` filter. A render stops at the first address that it lacks, and says which in its
//! trace. The caller, who knows the kinds, adds it there and renders again.

use minijinja::{State, Value};

use super::errors::failure;
use super::fields::Container;
use super::print::print_computed;
use super::session::Session;
use super::text::describe;
use crate::diagnostic::{Code, Diagnostic};
use crate::template::blocked::Blocked;
use crate::template::output::{FoundAddress, Printed, Rendered};
use crate::url::{Piece, Treatment};

pub(super) const NAME: &str = "address";

/// The address of `object` as a value, which it can be only if all of it is known.
pub(super) fn read(session: &Session, object: &Value) -> Result<Value, Blocked> {
    as_value(session, &look_up(session, object)?.url)
}

/// Prints the address of `object`, whose deferred parts stay holes.
pub(super) fn print(
    session: &Session,
    state: &State,
    source: &str,
    object: &Value,
) -> Result<(), Blocked> {
    let FoundAddress {
        url: address,
        ends_in_slash,
        ..
    } = look_up(session, object)?;
    let mut render = session.lock();
    let starts_url = render.output.is_blank();
    if !render.captures.is_empty() || (!starts_url && address.text.as_known().is_some()) {
        drop(render);
        return print_computed(session, state, source, &as_value(session, &address)?);
    }
    let treatment = if starts_url {
        Treatment::Safe
    } else {
        Treatment::Escaped
    };
    for (piece, provenance) in address.parts {
        let provenance = provenance.unwrap_or_default();
        render.output.push(match piece {
            Piece::Known(text) => Printed::Value(text, treatment, provenance),
            Piece::Hole(field) => Printed::Deferred(field, provenance),
        })?;
    }
    if ends_in_slash {
        render.output.close_with_slash();
    }
    Ok(())
}

fn look_up(session: &Session, value: &Value) -> Result<FoundAddress, Blocked> {
    let container = value.downcast_object_ref::<Container>();
    let whole = container.filter(|container| container.cursor.path.0.is_empty());
    let Some(&(id, _)) = whole.and_then(|whole| whole.cursor.view.object.as_ref()) else {
        let given = describe(value);
        return Err(failure(format!(
            "`{NAME}` needs `object` or a sibling, but got {given}"
        ))
        .into());
    };
    let trace = &mut session.lock().trace;
    if let Some(address) = trace.addresses.iter().find(|it| it.object == id) {
        return Ok(address.clone());
    }
    trace.wanted_address = Some(id);
    Err(failure(format!("`{NAME}` cannot be used here")).into())
}

fn as_value(session: &Session, address: &Rendered) -> Result<Value, Blocked> {
    let Some(url) = address.text.as_known() else {
        let message = format!(
            "this address, `{}`, has a part that exists only after creation, so it can only be printed as it is",
            address.text
        );
        let help = "print it with a plain `{{ … | address }}`, or supply the live object with `--observed`";
        let error = Diagnostic::new(Code::DeferredMisuse, message, help);
        return Err(Blocked::NeedsLiveValue(error));
    };
    if let Some(reads) = &mut session.lock().trace.reads {
        for provenance in address.parts.iter().filter_map(|(_, from)| from.as_ref()) {
            reads.extend(provenance.fields.iter().cloned());
        }
        reads.dedup();
    }
    Ok(Value::from(url))
}
