//! The rules of an HTTPRoute, of which just one gets each request.

use std::cmp::Reverse;

use super::inquiry::{Field, Inquiry};
use super::paths::{Matching, RoutePath};
use crate::diagnostic::Diagnostic;
use crate::template::Blocked;

/// The paths that take a POST, in order of precedence. A rule with no backends goes to the route's
/// parent if that is a Service.
pub(super) fn paths_of<'q>(
    inquiry: &Inquiry<'_>,
    route: &Field<'q>,
    has_service_parent: bool,
) -> Result<Vec<RoutePath<'q>>, Blocked> {
    let mut ranked = Vec::new();
    for rule in items_or_default(route.at(&["spec", "rules"])) {
        let refusal = refusal(&rule, has_service_parent)?;
        for matcher in items_or_default(rule.get("matches")) {
            if !takes_events(&matcher)? {
                continue;
            }
            let matching = match matcher.at(&["path", "type"]).text()? {
                Some("RegularExpression") => Matching::Pattern,
                Some("Exact") => Matching::Exact,
                _ => Matching::Prefix,
            };
            let [headers, queries] =
                ["headers", "queryParams"].map(|key| matcher.get(key).items().len());
            // It turns away only the requests that its author has singled out.
            if refusal.is_some() && (matching == Matching::Pattern || headers + queries > 0) {
                continue;
            }
            let field = matcher.at(&["path", "value"]);
            let text = field.text()?.unwrap_or("/");
            let has_method = matcher.get("method").exists();
            let rank = (
                matching,
                Reverse((text.len(), has_method, headers, queries)),
            );
            let path = RoutePath {
                needs_query: queries > 0,
                refusal: refusal.clone(),
                ..RoutePath::new(text, field, matching)
            };
            ranked.push((rank, path));
        }
    }
    if ranked.is_empty() {
        let why = "events are POSTs, and each of its rules redirects, matches another method, or needs a header that events lack";
        return Err(inquiry.no_address(why, "add a rule that passes a POST on"));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    Ok(ranked.into_iter().map(|(_, path)| path).collect())
}

/// An absent list stands for one item that has every default.
fn items_or_default(list: Field<'_>) -> Vec<Field<'_>> {
    let items = list.items();
    if items.is_empty() { vec![list] } else { items }
}

/// An event is a POST, whose headers are those of CloudEvents and those of any request.
fn takes_events(matcher: &Field<'_>) -> Result<bool, Diagnostic> {
    const USUAL: [&str; 4] = ["content-type", "host", "user-agent", "authorization"];
    for header in matcher.get("headers").items() {
        let name = header.get("name").text()?.unwrap_or_default();
        let name = name.to_lowercase();
        if !name.starts_with("ce-") && !USUAL.contains(&name.as_str()) {
            return Ok(false);
        }
    }
    Ok(matcher.get("method").text()?.is_none_or(|it| it == "POST"))
}

/// Why the rule passes no request on.
fn refusal(rule: &Field<'_>, has_service_parent: bool) -> Result<Option<String>, Diagnostic> {
    let filters = rule.get("filters").items();
    let mut may_answer = false;
    for filter in &filters {
        match filter.get("type").text()? {
            Some("RequestRedirect") => {
                return Ok(Some(format!("`{}` redirects", rule.path.dotted())));
            }
            kind => may_answer |= kind == Some("ExtensionRef"),
        }
    }
    let has_backend = has_service_parent || !rule.get("backendRefs").items().is_empty();
    Ok((!has_backend && !may_answer)
        .then(|| format!("`{}` has no `backendRefs`", rule.path.dotted())))
}
