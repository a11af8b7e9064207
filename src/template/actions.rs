//! Blanks out the `{{ }}` of a Go template, so that the rest can be read as YAML where it stands.

/// `filler` is given the text before each action.
pub(crate) fn without_actions(text: &str, filler: fn(&str) -> char) -> String {
    let (mut masked, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(start) = rest.find("{{")
        && let Some(length) = rest[start..].find("}}").map(|at| at + "}}".len())
    {
        masked += &rest[..start];
        let filler = filler(&masked);
        masked.extend(blanked(&rest[start..start + length], filler));
        rest = &rest[start + length..];
    }
    masked + rest
}

/// As many bytes, with the same line ends.
pub(crate) fn blanked(text: &str, filler: char) -> impl Iterator<Item = char> {
    text.bytes().map(move |byte| match byte {
        b'\n' | b'\r' => char::from(byte),
        _ => filler,
    })
}
