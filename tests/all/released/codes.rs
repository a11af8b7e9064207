//! The finding codes of release 0.1.0. Users name them in `ignore`, and programs match on them.

use resolve_sinks::Code::{self, *};
use resolve_sinks::Severity;

const ERRORS: &[(Code, &str)] = &[
    (InvalidInput, "invalid-input"),
    (InvalidYaml, "invalid-yaml"),
    (InputTooLarge, "input-too-large"),
    (InvalidMapping, "invalid-mapping"),
    (SeveralMappings, "several-mappings"),
    (InvalidTemplate, "invalid-template"),
    (TemplateFailed, "template-failed"),
    (MissingField, "missing-field"),
    (SecretRead, "secret-read"),
    (DeferredMisuse, "deferred-misuse"),
    (DeferredRefused, "deferred-refused"),
    (ImpossiblePath, "impossible-path"),
    (UnknownNamespace, "unknown-namespace"),
    (UnknownName, "unknown-name"),
    (UnknownValue, "unknown-value"),
    (UnsafeValue, "unsafe-value"),
    (InvalidUrl, "invalid-url"),
    (InvalidJoin, "invalid-join"),
    (TargetNotFound, "target-not-found"),
    (SiblingNotFound, "sibling-not-found"),
    (AmbiguousObject, "ambiguous-object"),
    (UnmappedRef, "unmapped-ref"),
    (InvalidDestination, "invalid-destination"),
    (NotAddressable, "not-addressable"),
    (NoAddress, "no-address"),
    (AmbiguousPort, "ambiguous-port"),
    (UnknownSetting, "unknown-setting"),
    (InvalidRecord, "invalid-record"),
    (StaleUrl, "stale-url"),
    (EditRefused, "edit-refused"),
    (AnnotationsTooLarge, "annotations-too-large"),
    (InvalidComment, "invalid-comment"),
    (InvalidMutation, "invalid-mutation"),
    (InvalidPath, "invalid-path"),
    (InvalidSource, "invalid-source"),
    (TokenMismatch, "token-mismatch"),
    (MutationConflict, "mutation-conflict"),
    (DependencyCycle, "dependency-cycle"),
    (OrphanedToken, "orphaned-token"),
];

const WARNINGS: &[(Code, &str)] = &[
    (NotLocalConfig, "not-local-config"),
    (UnknownKey, "unknown-key"),
    (MissingDestination, "missing-destination"),
    (UnknownAddressable, "unknown-addressable"),
    (NearMiss, "near-miss"),
    (ServicePort, "service-port"),
    (TargetAbsent, "target-absent"),
    (Placeholder, "placeholder"),
    (JoinDropsAddress, "join-drops-address"),
    (LongHostName, "long-host-name"),
    (TokenNeedsKpt, "token-needs-kpt"),
    (DeferredKept, "deferred-kept"),
    (StaleObserved, "stale-observed"),
    (DefaultNamespaceFollowed, "default-namespace-followed"),
    (ShippedDefault, "shipped-default"),
    (FixedField, "fixed-field"),
    (NoRoom, "no-room"),
    (RefForgotten, "ref-forgotten"),
    (NamespaceDropped, "namespace-dropped"),
    (NoRule, "no-rule"),
    (SetterLost, "setter-lost"),
    (RunsTooEarly, "runs-too-early"),
    (SourceNotFound, "source-not-found"),
    (UnknownScope, "unknown-scope"),
    (UncheckedPath, "unchecked-path"),
    (PackageSkipped, "package-skipped"),
];

const INFOS: &[(Code, &str)] = &[
    (StatusNotAwaited, "status-not-awaited"),
    (TemplateSkipped, "template-skipped"),
];

#[test]
fn each_keeps_its_name_and_severity() {
    for (severity, codes) in [
        (Severity::Error, ERRORS),
        (Severity::Warning, WARNINGS),
        (Severity::Info, INFOS),
    ] {
        for &(code, name) in codes {
            assert_eq!(code.as_str(), name);
            assert_eq!(code.to_string(), name);
            assert_eq!(code.severity(), severity, "{name}");
            assert!(!code.summary().is_empty(), "{name}");
        }
    }
}

/// `Ord` and `as usize` show a code's place, so new codes go at the end.
#[test]
fn each_keeps_its_place() {
    let all: &'static [Code] = Code::ALL;
    for (place, &(code, name)) in ERRORS.iter().chain(WARNINGS).chain(INFOS).enumerate() {
        assert_eq!(all[place], code);
        assert_eq!(code as usize, place, "{name}");
    }
    assert!(all.is_sorted());
}

#[test]
fn the_upgrade_note_lists_every_later_code_under_its_severity() {
    let note = crate::docs::page("docs/upgrading.md");
    let later = &Code::ALL[ERRORS.len() + WARNINGS.len() + INFOS.len()..];
    for severity in [Severity::Error, Severity::Warning, Severity::Info] {
        let codes: Vec<String> = later
            .iter()
            .filter(|code| code.severity() == severity)
            .map(|code| format!("`{code}`"))
            .collect();
        let row = format!("| {} | {} |", severity.as_str(), codes.join(", "));
        assert!(note.contains(&row), "docs/upgrading.md lacks:\n{row}");
    }
}
