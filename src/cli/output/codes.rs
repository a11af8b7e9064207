//! What `explain-code` prints.

use resolve_sinks::Code;

const DIFF_LEGEND: &str = "In the example, `-` marks the mistake and `+` the fix.";

/// One line for each code, in alphabetical order.
pub fn list() -> String {
    let mut codes = Code::ALL.to_vec();
    codes.sort_by_key(|code| code.as_str());
    let longest = codes.iter().map(|code| code.as_str().len()).max();
    let width = longest.unwrap_or_default();
    let line = |code: &Code| {
        let (name, severity) = (code.as_str(), code.severity().as_str());
        format!("{name:width$}  {severity:7}  {}\n", code.summary())
    };
    codes.iter().map(line).collect()
}

pub fn explanation(code: Code) -> String {
    let (severity, explanation) = (code.severity().as_str(), code.explanation());
    let mut text = format!("{severity}[{code}]: {}\n\n{explanation}", code.summary());
    if explanation.contains("```diff") {
        text += &format!("\n{DIFF_LEGEND}\n");
    }
    text + &format!("\n{}\n", code.how_to_silence())
}
