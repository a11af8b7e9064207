//! The filter and the test that take a regular expression. Each expression is compiled once.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use minijinja::value::Kwargs;
use minijinja::{Environment, Error, State, Value};
use regex_lite::{Regex, RegexBuilder};

use super::errors::failure;
use super::text::text_for;
use crate::limits::MAX_REGEX_BYTES;
use crate::wording::clip;

/// Matching takes time in proportion to the compiled size, so a large expression costs more fuel.
const LARGE_COST: usize = 8;
/// A template can make a new expression for each ref, so the cache is emptied at this size.
const MAX_CACHED: usize = 256;

struct CompiledRegex {
    regex: Regex,
    is_large: bool,
}

pub(super) fn register(environment: &mut Environment<'static>) {
    environment.add_test("matching", matching);
    environment.add_filter("regex_extract", regex_extract);
}

/// True if the regular expression matches anywhere in the value.
fn matching(state: &State, value: &Value, pattern: &str) -> Result<bool, Error> {
    let text = text_for("`matching`", value)?;
    Ok(paid_for(state, pattern, &text)?.regex.is_match(&text))
}

/// The first match, or one group of it. A group that took no part is empty.
fn regex_extract(
    state: &State,
    value: &Value,
    pattern: &str,
    group: Option<usize>,
    named: Kwargs,
) -> Result<String, Error> {
    let group = group.or(named.get("group")?).unwrap_or(0);
    named.assert_all_used()?;
    let text = text_for("`regex_extract`", value)?;
    let regex = &paid_for(state, pattern, &text)?.regex;
    let refusal = |verb: &str| failure(format!("`{}` {verb} `{}`", clip(pattern), clip(&text)));
    if group >= regex.captures_len() {
        return Err(refusal(&format!("has no group {group} to take from")));
    }
    let found = regex
        .captures(&text)
        .ok_or_else(|| refusal("does not match"))?;
    Ok(found.get(group).map_or("", |it| it.as_str()).to_owned())
}

/// Charges fuel for running `pattern` on `text`. The charge is the same whether or not it is
/// cached, so that no result depends on the order of the refs.
fn paid_for(state: &State, pattern: &str, text: &str) -> Result<Arc<CompiledRegex>, Error> {
    state.consume_fuel(100 + (pattern.len() + text.len()) as u64)?;
    let compiled = cached(pattern)?;
    if compiled.is_large {
        state.consume_fuel((LARGE_COST * (100 + text.len())) as u64)?;
    }
    Ok(compiled)
}

fn cached(pattern: &str) -> Result<Arc<CompiledRegex>, Error> {
    static CACHE: RwLock<BTreeMap<String, Arc<CompiledRegex>>> = RwLock::new(BTreeMap::new());
    let cache = CACHE.read().unwrap_or_else(PoisonError::into_inner);
    if let Some(compiled) = cache.get(pattern) {
        return Ok(Arc::clone(compiled));
    }
    drop(cache);
    let compiled = Arc::new(compile(pattern)?);
    let mut cache = CACHE.write().unwrap_or_else(PoisonError::into_inner);
    if cache.len() >= MAX_CACHED {
        cache.clear();
    }
    cache.insert(pattern.to_owned(), Arc::clone(&compiled));
    Ok(compiled)
}

fn compile(pattern: &str) -> Result<CompiledRegex, Error> {
    // Jinja reads `\b` and `\1` in a string as control characters.
    if pattern.contains(|c: char| c.is_control() && !c.is_whitespace()) {
        return Err(failure(format!(
            "the regular expression {:?} holds a control character; double its backslashes",
            clip(pattern)
        )));
    }
    let build = |bytes| RegexBuilder::new(pattern).size_limit(bytes).build();
    let small = build(MAX_REGEX_BYTES / LARGE_COST);
    let is_large = small.is_err();
    match small.or_else(|_| build(MAX_REGEX_BYTES)) {
        Ok(regex) => Ok(CompiledRegex { regex, is_large }),
        Err(error) => Err(failure(format!(
            "a regular expression cannot be used ({error}): `{}`",
            clip(pattern)
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_expression_is_compiled_once() {
        let first = cached("^a+$").unwrap();
        assert!(Arc::ptr_eq(&first, &cached("^a+$").unwrap()));
    }
}
