//! The stable code and the severity of every finding.
//!
//! Each row names the folder that reports the code. Its explanation is the file `CODE.md` there, and
//! `tests/all/explanations.rs` says how to write one.

use std::fmt;

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Nothing is changed.
    Error,
    /// Nearly always a mistake. It fails `check`, and any run that is strict.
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

/// The first column of the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Level {
    /// An error that prevents a right result, so it cannot be silenced.
    Blocker,
    /// An error about the wiring.
    Error,
    Warning,
    Info,
}

macro_rules! codes {
    ($($level:ident $variant:ident $name:literal in $folder:literal $summary:literal,)*) => {
        /// What kind of finding this is.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

            fn level(self) -> Level {
                match self { $(Code::$variant => Level::$level,)* }
            }

            /// One sentence on what the code means.
            pub fn summary(self) -> &'static str {
                match self { $(Code::$variant => $summary,)* }
            }

            /// What follows the summary: an example and the fix, in Markdown.
            pub fn explanation(self) -> &'static str {
                match self {
                    $(Code::$variant => include_str!(concat!("../", $folder, "/", $name, ".md")),)*
                }
            }
        }
    };
}

codes! {
    // The input
    Blocker InvalidInput "invalid-input" in "unit" "The input is empty, cannot be read, or is not what the command takes.",
    Blocker InvalidYaml "invalid-yaml" in "yaml" "A file does not parse, or could be read in more than one way.",
    Blocker InputTooLarge "input-too-large" in "yaml" "The input is over a limit on size, nesting or alias expansion.",
    Blocker EditRefused "edit-refused" in "rewrite" "The YAML cannot be edited without changing something else too.",
    Warning NotChecked "not-checked" in "unit/coverage" "A file holds wiring that the run could not judge as it will be deployed.",
    Info LeftOut "left-out" in "unit/coverage" "Something was left out of the run, and no wiring is known to go unjudged for it.",
    Error CannotDeploy "cannot-deploy" in "unit" "Flux or Argo CD cannot build what it is given, or would apply a mapping to the cluster.",

    // The mapping
    Blocker InvalidMapping "invalid-mapping" in "mapping" "The mapping has an unknown key, a wrong type or a contradiction.",
    Blocker SeveralMappings "several-mappings" in "mapping" "A package holds more than one SinkMapping, and none was chosen.",
    Warning NotLocalConfig "not-local-config" in "check/apply" "A SinkMapping or an ApplyTimeMutation would be applied to the cluster.",
    Warning UnusedField "unused-field" in "graph/check" "An entry of `fields` matches no object.",
    Warning UnusedIgnore "unused-ignore" in "report/ignore" "An ignore comment, or an entry of the mapping's `ignore`, silences nothing.",
    Blocker RunsTooEarly "runs-too-early" in "host/kpt" "A later step of a Kptfile, or a later overlay, can change what the URLs were made from.",

    // Templates
    Blocker InvalidTemplate "invalid-template" in "template" "A template does not compile.",
    Blocker TemplateFailed "template-failed" in "template" "A filter, an operator or a limit stopped a template.",
    Blocker MissingField "missing-field" in "template" "A template reads a field that is not there.",
    Blocker SecretRead "secret-read" in "resolve" "A template or `valuesFrom` reads a Secret's data.",
    Blocker DeferredMisuse "deferred-misuse" in "template" "A field that exists only after creation is used other than by printing it.",
    Blocker UnknownValue "unknown-value" in "resolve" "A URL or a selection depends on a field that a mutation changes, or that tools read differently.",
    Blocker UnsafeValue "unsafe-value" in "template" "A printed value would change the shape of the URL around it.",
    Blocker InvalidUrl "invalid-url" in "template" "A template's result is not an absolute URL.",

    // What a URL is made from
    Blocker UnmappedRef "unmapped-ref" in "resolve" "No rule matches a ref, and `unmapped` is `error`.",
    Blocker TargetNotFound "target-not-found" in "resolve" "The object that a rule or an ApplyTimeMutation needs is not in the input.",
    Info TargetAbsent "target-absent" in "check/destination" "A rule in Knative's own format gave a URL for a target that is not in the input.",
    Blocker SiblingNotFound "sibling-not-found" in "resolve" "Another object that a URL is made from is not in the input.",
    Blocker AmbiguousObject "ambiguous-object" in "object" "Several objects match where one is needed.",
    Blocker UnknownNamespace "unknown-namespace" in "resolve" "A URL or a `sourceRef` needs a namespace, and nothing gives one.",
    Blocker UnknownName "unknown-name" in "resolve" "A name is not final: kustomize will add a hash, or it is a placeholder.",
    Warning DefaultNamespaceFollowed "default-namespace-followed" in "check/link" "A ref to the namespace `default` followed an object that kustomize moved.",
    Warning RenamedStandIn "renamed-stand-in" in "check/link" "A link follows a renamed `local-config` object, though the real one may keep its name.",
    Blocker InvalidJoin "invalid-join" in "url" "The `uri` beside a `ref` cannot be joined to the address.",
    Warning JoinDropsAddress "join-drops-address" in "url" "The `uri` beside a `ref` replaces the address's host or part of its path.",

    // Addresses
    Blocker NoAddress "no-address" in "rules/catalogue" "The target has no usable address.",
    Blocker AmbiguousAddress "ambiguous-address" in "rules/catalogue" "A route or an EventSource has several hosts, paths or webhooks.",
    Blocker AmbiguousPort "ambiguous-port" in "knative" "A Service has several ports, and none is the obvious one.",
    Blocker SharedService "shared-service" in "rules/catalogue" "The Service of a workload selects another workload too.",
    Blocker NeedsCredentials "needs-credentials" in "rules/catalogue" "The target admits only callers with credentials that Knative does not send.",
    Blocker NoRoom "no-room" in "resolve" "The sender has no field for an `audience` or `CACerts` that its target needs.",
    Blocker UnknownSetting "unknown-setting" in "knative" "An address depends on a Knative setting that is absent, malformed or given twice.",
    Blocker ShippedDefault "shipped-default" in "knative" "An address depends on a Knative setting that nothing in its own unit gives.",
    Blocker LongHostName "long-host-name" in "check/destination" "A part of an address's host is too long for DNS.",
    Info FixedField "fixed-field" in "check/destination" "The resolved field cannot be changed on a live object.",

    // Deferred fields
    Blocker DeferredRefused "deferred-refused" in "resolve" "A URL needs a value that exists only after creation, and `onDeferred` rules out a token for it.",
    Warning DeferredKept "deferred-kept" in "resolve" "A ref waits for a value from the cluster, because `onDeferred` is `keep`.",
    Blocker TokenNeedsKpt "token-needs-kpt" in "resolve" "A value would be left for `kpt live apply` to fill, and nothing shows that kpt applies the input.",
    Blocker ImpossiblePath "impossible-path" in "object" "A CRD in the input rules out a path that is to be read at apply time.",
    Blocker StaleObserved "stale-observed" in "record" "A recorded value's source is gone or not ready, or the value was recorded for another holder.",

    // The record
    Blocker InvalidRecord "invalid-record" in "record" "The `fn.kpt.dev/resolved-sinks` annotation is damaged, or from a newer release.",
    Blocker AmbiguousRecord "ambiguous-record" in "site" "A resolved `uri` was moved, copied or replaced, and may not belong to its recorded ref.",
    Warning RefForgotten "ref-forgotten" in "site" "The author replaced a resolved `uri`, so its recorded ref was dropped.",
    Blocker NamespaceDropped "namespace-dropped" in "check/record" "A new ref beside a resolved `uri` lacks the namespace that the recorded ref had.",
    Blocker KeptAfterUpdate "kept-after-update" in "check/record" "After `kpt pkg update`, a ref keeps a `namespace` that upstream may have deleted.",
    Blocker SetterLost "setter-lost" in "check/record" "A `# kpt-set:` comment in a replaced ref no longer works.",
    Blocker FieldNotFound "field-not-found" in "site" "An object that an entry of `fields` matches lacks the field.",
    Blocker FieldEdited "field-edited" in "resolve" "A value that an entry of `fields` keeps current was changed by hand.",
    Warning NoRule "no-rule" in "check/record" "A ref was resolved earlier, but no rule matches it now.",
    Blocker StaleUrl "stale-url" in "resolve" "A resolved target was renamed or moved, and no rule can write the new URL.",
    Blocker OutdatedUrl "outdated-url" in "check/record" "A committed URL is not the one that the mapping gives now.",
    Blocker AnnotationsTooLarge "annotations-too-large" in "check/apply" "An object's annotations would pass Kubernetes' 256 KiB.",

    // Mutations
    Blocker InvalidComment "invalid-comment" in "mutation" "An `# apply-time-mutation:` comment is malformed or misplaced.",
    Blocker InvalidMutation "invalid-mutation" in "mutation" "A mutation annotation, a `depends-on` annotation or an ApplyTimeMutation does not parse.",
    Error InvalidPath "invalid-path" in "check/apply" "kpt cannot read a mutation's JSONPath, or it does not match exactly one field.",
    Info UncheckedPath "unchecked-path" in "check/apply" "A `targetPath` uses an expression that only kpt can evaluate.",
    Error InvalidSource "invalid-source" in "check/apply" "kpt would refuse a mutation's source or a dependency.",
    Warning SourceNotFound "source-not-found" in "check/apply" "A mutation's source or a dependency is not in the input.",
    Warning DoubtfulSource "doubtful-source" in "check/apply" "A mutation reads a field that its source will not have, or pastes a number where a string must be.",
    Info UnknownScope "unknown-scope" in "check/apply" "A source has no namespace, and its kind may need one.",
    Error TokenMismatch "token-mismatch" in "check/apply" "A mutation's target is not a string that holds its token.",
    Blocker OrphanedToken "orphaned-token" in "check/apply" "A token is still in a field, but the ref or comment that it came from is gone.",
    Error MutationConflict "mutation-conflict" in "check/apply" "Two mutations would overwrite one field, or their tokens collide.",
    Error DependencyCycle "dependency-cycle" in "check/apply" "Objects wait for each other, or one waits for itself.",
    Info StatusNotAwaited "status-not-awaited" in "check/apply" "kpt will not wait for a status field, so the first apply may need repeating.",

    // The form of a link
    Error InvalidDestination "invalid-destination" in "check/destination" "The cluster would refuse a `sink`, a `subscriber` or another link.",
    Warning MissingDestination "missing-destination" in "check/link" "A link that Knative requires is absent, such as a `sink` or a `broker`.",
    Warning UnknownKey "unknown-key" in "check/destination" "Knative will skip a key of a ref or of its mapping ConfigMap, or one that holds a link.",
    Warning Placeholder "placeholder" in "check/destination" "A Destination, a mutation or a dependency holds a placeholder that nothing here fills.",
    Warning RetiredVersion "retired-version" in "check/link" "An object or a link names a version that Knative no longer serves.",

    // The target of a link
    Error NotAddressable "not-addressable" in "check/link" "A ref is left to Knative, but its kind never has an address.",
    Warning UnknownAddressable "unknown-addressable" in "check/link" "A ref or a token waits for the address of a kind that probably has none.",
    Info UncheckedKind "unchecked-kind" in "check/link" "A ref is left to Knative, and nothing says whether its kind has an address.",
    Warning NearMiss "near-miss" in "graph/check" "A link's target is absent, but something close is there.",
    Warning TargetMissing "target-missing" in "graph/check" "A link's target is absent from a namespace that the input holds in full.",
    Error StaleName "stale-name" in "graph/check" "An overlay renames or moves an object, and a link to it is left behind.",
    Warning HashNotFollowed "hash-not-followed" in "graph/check" "A link names a generated object, whose hash kustomize adds after the transformer.",
    Warning ServicePort "service-port" in "graph/check" "A kept ref or a URL leads to a port that the Service does not have.",
    Warning WrongAddress "wrong-address" in "graph/check" "A cluster-local URL is meant for an object in the input, but is not its address.",
    Warning LostNamespace "lost-namespace" in "graph/check" "An object has no namespace, though all that it links to is in one.",
    Warning UnusableLink "unusable-link" in "check/link" "The cluster admits a link, but its controller can never use it.",
    Warning SubjectNotBindable "subject-not-bindable" in "check/link" "A SinkBinding's subject cannot be given a sink.",

    // The flow of events
    Error InvalidDelivery "invalid-delivery" in "check/flow" "Knative refuses a value of `delivery`.",
    Warning UnsuitableConfig "unsuitable-config" in "check/flow" "A Broker's `config` is not what its class needs.",
    Info DoubtfulFilter "doubtful-filter" in "event/cesql" "A CESQL expression is valid, but rarely means what it seems to.",
    Error InvalidFilter "invalid-filter" in "check/flow" "The cluster would refuse a Trigger's filter.",
    Error InvalidAttribute "invalid-attribute" in "check/flow" "An attribute of a filter or of `ceOverrides` is one that Knative cannot take.",
    Warning UnquotedBoolean "unquoted-boolean" in "check" "A value in a filter or in `ceOverrides` is a plain `yes` or `no`, which kubectl reads as a boolean.",
    Warning FilterIgnored "filter-ignored" in "check/flow" "Knative skips a filter, or an entry of one.",
    Warning FilterNeverMatches "filter-never-matches" in "graph/check" "No event can pass a filter, or it asks for nearly the type that a source sends.",
    Warning UnknownBrokerClass "unknown-broker-class" in "check/flow" "A Broker's class is nearly a known one.",
    Warning NoReply "no-reply" in "graph/check" "A step or a `reply` comes after something that never replies.",
    Warning EventLoop "event-loop" in "graph/check" "Links form a cycle with no filter on it.",
}

impl Code {
    /// The severity, unless the finding stands in the way of a URL or `strict` raises it.
    pub fn severity(self) -> Severity {
        match self.level() {
            Level::Blocker | Level::Error => Severity::Error,
            Level::Warning => Severity::Warning,
            Level::Info => Severity::Info,
        }
    }

    /// The code with this name. A name that a release has dropped gives its successor.
    pub fn named(name: &str) -> Option<Self> {
        let is_former = FormerCode::ALL.iter().any(|it| it.as_str() == name);
        let current = Self::ALL.iter().find(|it| it.as_str() == name);
        current.copied().or(is_former.then_some(Self::NotChecked))
    }

    /// One paragraph of Markdown on how to silence it.
    pub fn how_to_silence(self) -> String {
        match self.can_be_silenced() {
            true => format!(
                "If it is meant, write `# resolve-sinks: ignore[{self}] reason` on or above its line, or at the top of its document."
            ),
            false => "It prevents a right result, so it cannot be silenced.".to_owned(),
        }
    }

    /// False if the finding prevents a right result.
    pub fn can_be_silenced(self) -> bool {
        self.level() != Level::Blocker
    }

    /// The exit code of an error of this kind: 2 if the input could not be read at all.
    pub(super) fn exit_code(self) -> u8 {
        match self {
            Self::InvalidInput | Self::InvalidYaml | Self::InputTooLarge => 2,
            _ => 1,
        }
    }
}

/// The codes that `not-checked` and `left-out` have replaced. In `ignore`, each still silences its own reason.
#[derive(Debug, Clone, Copy)]
pub(crate) enum FormerCode {
    Template,
    Overlay,
    Object,
    Package,
}

impl FormerCode {
    pub(crate) const ALL: [Self; 4] = [Self::Template, Self::Overlay, Self::Object, Self::Package];

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Template => "template-skipped",
            Self::Overlay => "overlay-not-built",
            Self::Object => "object-skipped",
            Self::Package => "package-skipped",
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
