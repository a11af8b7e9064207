//! Says whether a diagnostic is silenced, and remembers by what.

use rustc_hash::{FxHashMap, FxHashSet};

use super::comments::{Comments, as_written};
use super::directive::prevents_url;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::mapping::Mapping;
use crate::object::{Following, Whereabouts};
use crate::unit::{Discovery, Pass, Run};

/// One code of a comment, or one entry of a mapping's `ignore`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Request<'a> {
    Comment {
        number: usize,
        code: usize,
    },
    /// Each pass reads the mapping anew, so it goes by the place of its text.
    Entry {
        mapping: (&'a str, u32),
        number: usize,
    },
}

impl<'a> Request<'a> {
    pub(super) fn entry(mapping: &Mapping<'a>, number: usize) -> Option<Self> {
        let origin = mapping.origin?;
        let mapping = (origin.source.name.as_str(), origin.node.id());
        Some(Self::Entry { mapping, number })
    }
}

pub(in crate::report) struct Silencer<'s, 'a> {
    pub(super) run: &'s Run<'s>,
    pub(super) found: &'s Discovery<'a>,
    pub(super) comments: Comments,
    pub(super) used: FxHashSet<Request<'a>>,
    /// Those that are about a finding which they cannot silence.
    pub(super) refused: FxHashMap<Request<'a>, Diagnostic>,
}

impl<'s, 'a> Silencer<'s, 'a> {
    pub(in crate::report) fn new(
        run: &'s Run<'s>,
        found: &'s Discovery<'a>,
        passes: &[Pass<'a>],
    ) -> Self {
        Self {
            run,
            found,
            comments: Comments::of(passes),
            used: FxHashSet::default(),
            refused: FxHashMap::default(),
        }
    }

    /// `passes` are those whose mappings speak for the diagnostic. If it is about an object, that is its own.
    pub(in crate::report) fn silences(
        &mut self,
        diagnostic: &Diagnostic,
        passes: &[&Pass<'a>],
    ) -> bool {
        let mut requests = self.comments_on(diagnostic, passes.first().copied());
        if diagnostic.can_be_silenced() && self.fails_transformer(diagnostic, passes) {
            let refusals = requests.drain(..).map(|it| (it, unseen(diagnostic.code())));
            self.refused.extend(refusals);
        }
        for pass in passes {
            let mapping = pass.context.mapping;
            for number in mapping.ignore_entries(diagnostic, pass.context.index) {
                requests.extend(Request::entry(mapping, number));
            }
        }
        if !diagnostic.can_be_silenced() {
            let refusal = |it| (it, prevents_url(diagnostic.code()));
            self.refused.extend(requests.into_iter().map(refusal));
            return false;
        }
        self.used.extend(&requests);
        !requests.is_empty()
    }

    fn comments_on(
        &mut self,
        diagnostic: &Diagnostic,
        pass: Option<&Pass<'a>>,
    ) -> Vec<Request<'a>> {
        if let Some(name) = diagnostic.file() {
            let survey = &self.found.survey;
            self.comments.search_file(name, || survey.listed_file(name));
        }
        let comments = &self.comments;
        if comments.all.is_empty() {
            return Vec::new();
        }
        let mut places: Vec<Location> = Vec::from_iter(diagnostic.location().cloned());
        let mut numbers = Vec::new();
        if let Some((anchor, pass)) = diagnostic.field().zip(pass) {
            let object = pass.context.index.object(anchor.object);
            places.extend(as_written(object).location(&anchor.field, &anchor.mark));
            if let (Whereabouts::Built(authorship), [first]) =
                (object.origin.whereabouts, &places[..])
            {
                let second = authorship.second_place(object.id, &anchor.field, first);
                places.extend(second.into_related().and_then(|it| it.location));
            }
            numbers = comments.in_object(object);
            numbers.retain(|&it| comments.all[it].scope.is_top);
        }
        numbers.extend(places.iter().flat_map(|it| comments.at(it)));
        let requests = |number: usize| {
            let codes = comments.all[number].directive.codes.iter().enumerate();
            let named = codes.filter(|(_, name)| diagnostic.answers_to(name));
            named.map(move |(code, _)| Request::Comment { number, code })
        };
        numbers.into_iter().flat_map(requests).collect()
    }

    /// kustomize gives a transformer no comments. To heed one here would pass a build that will fail.
    fn fails_transformer(&self, diagnostic: &Diagnostic, passes: &[&Pass<'a>]) -> bool {
        let Some((anchor, pass)) = diagnostic.field().zip(passes.first()) else {
            return false;
        };
        let object = pass.context.index.object(anchor.object);
        let is_strict =
            pass.context.mapping.spec.strict || (pass.is_strict && !self.run.options.strict);
        // These are about what happens after the transformer has run.
        let comes_later = matches!(diagnostic.code(), Code::StaleName | Code::CannotDeploy);
        matches!(object.origin.renames.following, Following::Until(_))
            && !comes_later
            && (diagnostic.is_error() || (is_strict && diagnostic.is_warning()))
    }
}

fn unseen(code: Code) -> Diagnostic {
    let message = format!(
        "kustomize gives its transformers no comments, so `{code}` would still fail the build"
    );
    let help = format!("add `{{code: {code}}}` to the mapping's `ignore`, and remove this");
    Diagnostic::new(Code::UnusedIgnore, message, help)
}
