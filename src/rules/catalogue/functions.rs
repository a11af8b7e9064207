//! Cloud functions, whose status holds their whole URL. A new kind is one new row.

use super::inquiry::{Field, Inquiry};
use super::late;
use super::parts::{Reasoned, joined};
use crate::diagnostic::Code;
use crate::object::GroupKind;
use crate::path::{FieldPath, Segment};
use crate::template::{Blocked, Rendered};

/// Keys, or numbers for the items of lists.
type Keys = &'static [&'static str];

/// A field under `spec` that keeps events from the function.
enum Limit {
    /// With this field there is no URL.
    NoUrlWith(Keys),
    /// If this field is true, the URL leads nowhere.
    DisabledBy(Keys),
    /// If this field is `AWS_IAM`, only signed requests are admitted.
    IamBy(Keys),
}

pub(super) struct Function {
    kind: GroupKind<'static>,
    url: Keys,
    limit: Option<Limit>,
}

const fn row(group: &'static str, kind: &'static str, url: Keys, limit: Option<Limit>) -> Function {
    let kind = GroupKind::new(group, kind);
    Function { kind, url, limit }
}

#[rustfmt::skip]
const FUNCTIONS: &[Function] = {
    use Limit::*;
    &[
        row("run.cnrm.cloud.google.com", "RunService", &["status", "uri"], Some(DisabledBy(&["defaultURIDisabled"]))),
        row("cloudfunctions.cnrm.cloud.google.com", "CloudFunctionsFunction", &["status", "httpsTrigger", "url"], Some(NoUrlWith(&["eventTrigger"]))),
        row("lambda.services.k8s.aws", "FunctionURLConfig", &["status", "functionURL"], Some(IamBy(&["authType"]))),
        row("lambda.aws.upbound.io", "FunctionURL", &["status", "atProvider", "functionUrl"], Some(IamBy(&["forProvider", "authorizationType"]))),
        row("cloudrun.gcp.upbound.io", "V2Service", &["status", "atProvider", "uri"], Some(DisabledBy(&["forProvider", "defaultUriDisabled"]))),
        row("cloudrun.gcp.upbound.io", "Service", &["status", "atProvider", "status", "0", "url"], None),
        row("cloudfunctions.gcp.upbound.io", "Function", &["status", "atProvider", "httpsTriggerUrl"], Some(NoUrlWith(&["forProvider", "eventTrigger"]))),
        row("cloudfunctions2.gcp.upbound.io", "Function", &["status", "atProvider", "url"], None),
    ]
};

pub(super) fn find(kind: GroupKind<'_>) -> Option<&'static Function> {
    // Each of Upbound's kinds has a namespaced twin.
    let provider = kind.group.strip_suffix(".m.upbound.io");
    FUNCTIONS.iter().find(|function| {
        let group = function.kind.group;
        let is_twin = provider.is_some() && group.strip_suffix(".upbound.io") == provider;
        function.kind.kind == kind.kind && (group == kind.group || is_twin)
    })
}

impl Function {
    /// Lambda's URLs do, and no other provider's.
    pub(super) fn ends_in_slash(&self) -> bool {
        self.kind.group.starts_with("lambda.")
    }

    pub(super) fn address(&self, inquiry: &mut Inquiry<'_>) -> Result<Rendered, Blocked> {
        const WHY: &str = "the function's URL";
        let (key, object) = (inquiry.key, inquiry.object);
        if let (Some(limit), Some(object)) = (&self.limit, object) {
            let spec = inquiry.read(object).get("spec");
            limit.judge(inquiry, &spec)?;
        }
        let segment = |key: &&str| key.parse().map_or(Segment::key(key), Segment::Index);
        let path = FieldPath(self.url.iter().map(segment).collect());
        let url = match late::observed(inquiry, key, object, &path)? {
            Some((url, source)) => Reasoned::text(url, WHY, source),
            None => late::deferred(key, inquiry.target()?.object, &path, WHY)?,
        };
        Ok(joined(vec![url]))
    }
}

impl Limit {
    fn judge(&self, inquiry: &mut Inquiry<'_>, spec: &Field<'_>) -> Result<(), Blocked> {
        let (Self::NoUrlWith(keys) | Self::DisabledBy(keys) | Self::IamBy(keys)) = self;
        let field = spec.at(keys);
        let name = field.path.dotted();
        match self {
            Self::NoUrlWith(_) if field.exists() && !is_empty_list(&field) => {
                let why = format!("with `{name}`, it is not called over HTTP");
                Err(inquiry.no_address(&why, "give it an HTTPS trigger instead"))
            }
            Self::DisabledBy(_) if field.text()?.is_some_and(is_true) => {
                let why = format!("with `{name}`, its URL does not resolve");
                let help = "enable the URL, or write a rule with the `url` of its load balancer";
                Err(inquiry.no_address(&why, help))
            }
            Self::IamBy(_) if field.written() == "AWS_IAM" && !inquiry.is_for_program => {
                let message = format!(
                    "`{name}` of {} is `AWS_IAM`, and Knative does not sign its requests",
                    inquiry.key
                );
                let help = "add a rule with the `url` of a proxy that signs them, or set it to `NONE` if anyone may call";
                inquiry.doubts.report(Code::NeedsCredentials, message, help);
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

/// Upbound's older versions write a block as a list.
fn is_empty_list(field: &Field<'_>) -> bool {
    field.node.is_some_and(|node| node.is_list()) && field.items().is_empty()
}

/// As kubectl reads YAML.
fn is_true(text: &str) -> bool {
    ["true", "yes", "on", "y"].contains(&text.to_ascii_lowercase().as_str())
}
