//! The `address` filter. A render stops at the first address that it lacks, and says which in its
//! trace. The caller, who knows the kinds, adds it there and renders again.

use minijinja::Value;

use super::chain::Call;
use super::errors::failure;
use super::session::Session;
use super::text::whole_object;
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
pub(super) fn print(call: &Call, object: &Value) -> Result<(), Blocked> {
    let address = look_up(call.session, object)?;
    let mut render = call.session.lock();
    let starts_url = render.output.is_blank();
    if !render.captures.is_empty() || (!starts_url && address.url.text.as_known().is_some()) {
        drop(render);
        return call.print_computed(&as_value(call.session, &address.url)?);
    }
    let treatment = if starts_url {
        Treatment::Safe
    } else {
        Treatment::Escaped
    };
    for (piece, provenance) in address.url.parts {
        let provenance = provenance.unwrap_or_default();
        render.output.push(match piece {
            Piece::Known(text) => Printed::Value(text, treatment, provenance),
            Piece::Hole(field) => Printed::Deferred(field, provenance),
        })?;
    }
    if address.ends_in_slash {
        render.output.close_with_slash();
    }
    Ok(())
}

fn look_up(session: &Session, value: &Value) -> Result<FoundAddress, Blocked> {
    let (_, &(id, _)) = whole_object(NAME, value)?;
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
