//! The stable code and the severity of every finding. `docs/findings.md` explains each.

use std::fmt;

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Nothing is changed.
    Error,
    /// The run goes on, unless it is strict.
    Warning,
    /// Worth knowing.
    Info,
}

impl Severity {
    /// The lower-case name.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}

macro_rules! codes {
    ($($severity:ident $variant:ident $name:literal $summary:literal,)*) => {
        /// What kind of finding this is.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $summary] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Code] = &[$(Code::$variant,)*];

            /// The name used in output and in a mapping's `ignore`.
            pub fn as_str(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }

            /// The severity, before `strict` raises it.
            pub fn severity(self) -> Severity {
                match self { $(Code::$variant => Severity::$severity,)* }
            }

            /// One sentence on what the code means.
            pub fn summary(self) -> &'static str {
                match self { $(Code::$variant => $summary,)* }
            }
        }
    };
}

codes! {
    Error InvalidInput "invalid-input" "The input is empty, cannot be read, or is not what the command takes.",
    Error InvalidYaml "invalid-yaml" "A file does not parse, or could be read in more than one way.",
    Error InputTooLarge "input-too-large" "The input is over a limit on size, nesting or alias expansion.",
    Error InvalidMapping "invalid-mapping" "The mapping has an unknown key, a wrong type or a contradiction.",
    Error SeveralMappings "several-mappings" "A package holds more than one SinkMapping, and none was chosen.",
    Error InvalidTemplate "invalid-template" "A template does not compile.",
    Error TemplateFailed "template-failed" "A filter, an operator or a limit stopped a template.",
    Error MissingField "missing-field" "A template reads a field that is not there.",
    Error SecretRead "secret-read" "A template or `valuesFrom` reads a Secret's data.",
    Error DeferredMisuse "deferred-misuse" "A field that exists only after creation is used other than by printing it.",
    Error DeferredRefused "deferred-refused" "A URL needs a deferred field and `onDeferred` is `error`, or `--final` would leave a token that nothing fills.",
    Error ImpossiblePath "impossible-path" "A CRD in the input rules out a path that is to be read at apply time.",
    Error UnknownNamespace "unknown-namespace" "A URL or a `sourceRef` needs a namespace, and nothing gives one.",
    Error UnknownName "unknown-name" "A name is not final: kustomize will add a hash, or it is a placeholder.",
    Error UnknownValue "unknown-value" "A URL or a selection depends on a field that a mutation changes, or that appliers read differently.",
    Error UnsafeValue "unsafe-value" "A printed value would change the shape of the URL around it.",
    Error InvalidUrl "invalid-url" "A template's result is not an absolute URL.",
    Error InvalidJoin "invalid-join" "The `uri` beside a `ref` cannot be joined to the address.",
    Error TargetNotFound "target-not-found" "The object that a rule or an ApplyTimeMutation needs is not in the input.",
    Error SiblingNotFound "sibling-not-found" "No object matches a sibling or a `valuesFrom` entry.",
    Error AmbiguousObject "ambiguous-object" "Several objects match where one is needed.",
    Error UnmappedRef "unmapped-ref" "No rule matches a ref, and `unmapped` is `error`.",
    Error InvalidDestination "invalid-destination" "Knative's webhook would refuse the Destination.",
    Error NotAddressable "not-addressable" "A ref is left to Knative, but its kind never has an address.",
    Error NoAddress "no-address" "The target has no usable address.",
    Error AmbiguousPort "ambiguous-port" "A Service has several ports, and none is the obvious one.",
    Error UnknownSetting "unknown-setting" "An address depends on a Knative setting that is absent, malformed or given twice.",
    Error InvalidRecord "invalid-record" "The `fn.kpt.dev/resolved-sinks` annotation is damaged, or from a newer release.",
    Error StaleUrl "stale-url" "A resolved target was renamed or moved, and no rule can write the new URL.",
    Error EditRefused "edit-refused" "The YAML cannot be edited without changing something else too.",
    Error AnnotationsTooLarge "annotations-too-large" "An object's annotations would pass Kubernetes' 256 KiB.",
    Error InvalidComment "invalid-comment" "An `# apply-time-mutation:` comment is malformed or misplaced.",
    Error InvalidMutation "invalid-mutation" "A mutation annotation, a `depends-on` annotation or an ApplyTimeMutation does not parse.",
    Error InvalidPath "invalid-path" "The applier cannot read a JSONPath, or it does not match exactly one field.",
    Error InvalidSource "invalid-source" "The applier would refuse a mutation's source or a dependency.",
    Error TokenMismatch "token-mismatch" "A mutation's target is not a string that holds its token.",
    Error MutationConflict "mutation-conflict" "Two mutations would overwrite one field, or their tokens collide.",
    Error DependencyCycle "dependency-cycle" "Objects wait for each other, or one waits for itself.",
    Error OrphanedToken "orphaned-token" "A mutation has lost its reason, but its token is still in the field.",
    Warning NotLocalConfig "not-local-config" "A SinkMapping or an ApplyTimeMutation would be applied to the cluster.",
    Warning UnknownKey "unknown-key" "Knative will skip a key of a ref or of its mapping ConfigMap.",
    Warning MissingDestination "missing-destination" "A link that Knative requires is absent, such as a `sink` or a `broker`.",
    Warning UnknownAddressable "unknown-addressable" "A ref is left to Knative, but its kind is not known to have an address.",
    Warning NearMiss "near-miss" "A link's target is absent, but something close is there.",
    Warning ServicePort "service-port" "A kept ref or a URL leads to a port that the Service does not have.",
    Warning TargetAbsent "target-absent" "A URL was written for a target that is not in the input.",
    Warning Placeholder "placeholder" "A Destination, a mutation or a dependency holds a placeholder that nothing here fills.",
    Warning JoinDropsAddress "join-drops-address" "The `uri` beside a `ref` replaces the address's host or part of its path.",
    Warning LongHostName "long-host-name" "A part of an address's host is too long for DNS.",
    Warning TokenNeedsKpt "token-needs-kpt" "A token was written, but the input does not look like a kpt package.",
    Warning DeferredKept "deferred-kept" "A ref waits for observed state, because `onDeferred` is `keep`.",
    Warning StaleObserved "stale-observed" "The observed state lacks a value that an earlier run recorded.",
    Warning DefaultNamespaceFollowed "default-namespace-followed" "A ref to the namespace `default` followed an object that kustomize moved.",
    Warning ShippedDefault "shipped-default" "An address assumes Knative's shipped Broker class or channel kind.",
    Warning FixedField "fixed-field" "The resolved field cannot be changed on a live object.",
    Warning NoRoom "no-room" "The holder cannot carry an `audience` or `CACerts` that its target needs.",
    Warning RefForgotten "ref-forgotten" "The author replaced a resolved `uri`, so its recorded ref was dropped.",
    Warning NamespaceDropped "namespace-dropped" "A new ref beside a resolved `uri` lacks the namespace that the recorded ref had.",
    Warning NoRule "no-rule" "A ref was resolved earlier, but no rule matches it now.",
    Warning SetterLost "setter-lost" "A `# kpt-set:` comment is inside a replaced ref.",
    Warning RunsTooEarly "runs-too-early" "A later step of the Kptfile, or of a parent's, can change what the URLs were made from.",
    Warning SourceNotFound "source-not-found" "A mutation's source or a dependency is not in the input.",
    Warning UnknownScope "unknown-scope" "A source has no namespace, and its kind may need one.",
    Warning UncheckedPath "unchecked-path" "A `targetPath` uses an expression that only the applier can evaluate.",
    Warning PackageSkipped "package-skipped" "A package's step has `selectors` or `exclude`, which only kpt evaluates, or is a validator, which writes nothing.",
    Info StatusNotAwaited "status-not-awaited" "kpt will not wait for a status field, so the first apply may need repeating.",
    Info TemplateSkipped "template-skipped" "A file is a Helm or other template, and was not read.",
    Error AmbiguousAddress "ambiguous-address" "A route or an EventSource has several hosts, paths or webhooks.",
    Warning SharedService "shared-service" "The Service of a workload selects another workload too.",
    Warning NeedsCredentials "needs-credentials" "The target admits only callers with credentials that Knative does not send.",
    Warning TargetMissing "target-missing" "A link's target is absent from a namespace that the input holds in full.",
    Warning WrongAddress "wrong-address" "A cluster-local URL is meant for an object in the input, but is not its address.",
    Error InvalidFilter "invalid-filter" "The cluster would refuse a Trigger's filter.",
    Error InvalidAttribute "invalid-attribute" "An attribute of a filter or of `ceOverrides` is one that Knative cannot take.",
    Warning FilterIgnored "filter-ignored" "Knative skips a filter, or an entry of one.",
    Warning FilterNeverMatches "filter-never-matches" "A filter asks for nearly the type that a source of its Broker sends.",
    Warning EventLoop "event-loop" "Links form a cycle with no filter on it.",
    Warning SubjectNotBindable "subject-not-bindable" "A SinkBinding's subject cannot be given a sink.",
    Warning UnknownBrokerClass "unknown-broker-class" "A Broker's class is nearly a known one.",
    Warning RetiredVersion "retired-version" "An object or a link names a version that Knative no longer serves.",
    Warning DoubtfulSource "doubtful-source" "A mutation reads a field that its source will not have, or pastes a number where a string must be.",
    Error StaleName "stale-name" "An overlay renames or moves an object, and a link to it is left behind.",
    Warning OutdatedUrl "outdated-url" "A committed URL is not the one that the mapping gives now.",
    Info OverlayNotBuilt "overlay-not-built" "A kustomize overlay was built without some of its parts, or only read as written.",
    Warning ObjectSkipped "object-skipped" "Objects are in a bare list, or are items with no `apiVersion` or `kind`, and were not read.",
    Error AmbiguousRecord "ambiguous-record" "A resolved `uri` has moved, and could belong to several recorded refs.",
    Error FieldNotFound "field-not-found" "An object that an entry of `fields` matches lacks the field.",
    Warning UnusedField "unused-field" "An entry of `fields` matches no object.",
    Warning KeptAfterUpdate "kept-after-update" "A retargeted ref keeps a `namespace` or a relative `uri` that upstream may have deleted.",
}

impl Code {
    /// What the code means, for a reader who has not met it before.
    pub fn explanation(self) -> &'static str {
        self.summary()
    }

    /// The exit code of an error of this kind: 2 if the input could not be read at all.
    pub(super) fn exit_code(self) -> u8 {
        match self {
            Self::InvalidInput | Self::InvalidYaml | Self::InputTooLarge => 2,
            _ => 1,
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
