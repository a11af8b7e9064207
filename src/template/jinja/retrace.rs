//! Finds where the values went in the result of a filter such as `format`, `replace` or `lower`.
//!
//! The filter is run again with a marker in place of each value. If putting the values back gives
//! the true result, their places are known.

use minijinja::value::Kwargs;
use minijinja::{Error, State, Value};

use super::composed::{Composed, Fragment, FragmentRole, is_inert};
use super::session::Session;
use crate::url::Treatment;

/// Markers are characters of Unicode's private use planes, which no filter changes.
const FIRST_MARKER: u32 = 0xF_0000;

type Filter<'f> = dyn Fn(&mut State, &[Value]) -> Result<Value, Error> + 'f;

/// Runs `filter`, and notes the parts of its result. It copies its first argument into the result,
/// and those from number `first_inserted` on.
pub(super) fn retraced(
    state: &mut State,
    args: &[Value],
    first_inserted: usize,
    filter: &Filter<'_>,
) -> Result<Value, Error> {
    let result = filter(state, args)?;
    let Some(text) = result.as_str().filter(|_| !args.is_empty()) else {
        return Ok(result);
    };
    if result.is_safe() || is_inert(text) {
        return Ok(result);
    }
    let session = Session::of(state)?;
    let mut markers = Markers {
        session: &session,
        values: Vec::new(),
    };
    let mut marked = args.to_vec();
    let frame = markers.mark_input(state, &mut marked[0])?;
    for arg in marked.iter_mut().skip(first_inserted) {
        *arg = markers.mark_argument(state, arg)?;
    }
    let mut values = markers.values;
    let is_harmless = values.iter().all(|value| is_inert(&value.text));
    if is_harmless && frame == FragmentRole::Frame {
        return Ok(result);
    }
    let skeleton = filter(state, &marked).unwrap_or_default();
    let skeleton = skeleton.as_str().unwrap_or_default();
    let mut parts = unmarked(skeleton, &values, frame);
    if parts.text() != text {
        // A filter such as `lower` changes the values too, so each is put through it alone.
        let mut alone = args.to_vec();
        for value in &mut values {
            alone[0] = Value::from(value.text.as_str());
            if let Some(changed) = filter(state, &alone).unwrap_or_default().as_str() {
                value.text = changed.to_owned();
            }
        }
        parts = unmarked(skeleton, &values, frame);
    }
    if parts.text() != text {
        let untraceable = FragmentRole::Value(Treatment::Untraceable);
        parts = Composed::of(text, if is_harmless { frame } else { untraceable });
    }
    session.lock().compositions.note(state, parts)?;
    Ok(result)
}

struct Markers<'s> {
    session: &'s Session,
    /// What each marker stands for.
    values: Vec<Fragment>,
}

impl Markers<'_> {
    fn parts_of(&self, state: &State, value: &Value) -> Result<Composed, Error> {
        let text = value.as_str().unwrap_or_default();
        self.session
            .lock()
            .compositions
            .parts_of(state, value, text)
    }

    /// Marks the values in the filter's input, and returns the role of the rest of it.
    fn mark_input(&mut self, state: &State, input: &mut Value) -> Result<FragmentRole, Error> {
        let parts = self.parts_of(state, input)?;
        let has = |role| parts.0.iter().any(|part| part.role == role);
        let is_one_value = matches!(&parts.0[..], [part] if part.is_value());
        if is_one_value && !has(FragmentRole::Value(Treatment::Untraceable)) {
            return Ok(FragmentRole::Frame);
        }
        let roles = [FragmentRole::Frame, FragmentRole::Words];
        let role = roles.into_iter().find(|role| has(*role));
        *input = self.mark(parts);
        Ok(role.unwrap_or(FragmentRole::Constant))
    }

    fn mark_argument(&mut self, state: &State, arg: &Value) -> Result<Value, Error> {
        if let Ok(named) = Kwargs::try_from(arg.clone()) {
            let mut marked = Vec::new();
            for name in named.args() {
                marked.push((name, self.mark_argument(state, &arg.get_attr(name)?)?));
            }
            return Ok(Kwargs::from_iter(marked).into());
        }
        if arg.as_str().is_none() {
            return Ok(arg.clone());
        }
        // In an argument, a frame is one more value.
        let mut parts = Composed::of("-", FragmentRole::Constant);
        parts.append(self.parts_of(state, arg)?);
        parts.0.remove(0);
        Ok(self.mark(parts))
    }

    fn mark(&mut self, parts: Composed) -> Value {
        let mut text = String::new();
        for part in parts.0 {
            if part.is_value() {
                text.extend(char::from_u32(FIRST_MARKER + self.values.len() as u32));
                self.values.push(part);
            } else {
                text.push_str(&part.text);
            }
        }
        Value::from(text)
    }
}

/// `skeleton` with `values` in place of its markers. The rest of it has the role `frame`.
fn unmarked(skeleton: &str, values: &[Fragment], frame: FragmentRole) -> Composed {
    let mut parts: Vec<Fragment> = Vec::new();
    for c in skeleton.chars() {
        let number = u32::from(c).checked_sub(FIRST_MARKER);
        match (
            number.and_then(|number| values.get(number as usize)),
            parts.last_mut(),
        ) {
            (Some(value), _) => parts.push(value.clone()),
            (None, Some(last)) if !last.is_value() => last.text.push(c),
            (None, _) => parts.push(Fragment::new(c, frame)),
        }
    }
    Composed(parts)
}
