//! A base's transformer writes a URL, and the overlay then changes what that was made from.
//!
//! The overlay is judged as if the transformer ran last. So each such base is also built by itself,
//! to see the URL that it really writes.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::built::package_of;
use crate::check::{Context, Deployment, Runner};
use crate::diagnostic::{Code, Diagnostic};
use crate::host::kustomize::build::{self, Build};
use crate::host::kustomize::probe::Stamp;
use crate::host::kustomize::repository::Overlay;
use crate::host::paths::shown;
use crate::object::Key;
use crate::path::FieldPath;
use crate::resolve::Link;
use crate::unit::after_build::AfterBuild;
use crate::unit::judge::{Judge, Judged};
use crate::wording::clip;

/// What the transformer of a base writes for a link.
struct Written<'a> {
    url: String,
    target: Option<Key<'a>>,
    base: &'a str,
    /// It leaves no record, so no later transformer can mend it.
    is_final: bool,
    /// A later transformer gets the object too.
    is_seen_again: bool,
}

type Urls<'a> = FxHashMap<(Stamp, &'a FieldPath), Written<'a>>;

pub(super) fn check<'a>(
    judge: Judge<'a>,
    overlay: &Overlay,
    build: &Build,
    judged: &mut Judged<'a>,
) {
    let written = written_by_bases(judge, overlay);
    if written.is_empty() {
        return;
    }
    for (pass, diagnostics) in &mut judged.passes {
        for (place, link, url) in urls(&pass.context, build) {
            let Some(early) = written.get(&place).filter(|_| pass.is_node(link.holder.id)) else {
                continue;
            };
            // `stale-name` reports a rename that comes after the last transformer.
            let is_renamed = early.target != link.target.as_ref().map(|it| it.key);
            if early.url == url || (is_renamed && !early.is_seen_again) {
                continue;
            }
            let message = format!(
                "the transformer of `{}` writes `{}`, but with the overlay's changes the URL is `{}`",
                early.base,
                clip(&early.url),
                clip(&url)
            );
            let help = match early.is_final {
                true => {
                    "remove `--final` from that transformer, and list the mapping last under the overlay's `transformers`"
                }
                false => "list the mapping last under the overlay's `transformers` too",
            };
            diagnostics
                .push(Diagnostic::new(Code::RunsTooEarly, message, help).anchored(link.anchor()));
        }
    }
}

/// The URLs that no later transformer writes afresh.
fn written_by_bases<'a>(judge: Judge<'a>, overlay: &Overlay) -> Urls<'a> {
    static AS_BUILT: LazyLock<AfterBuild> = LazyLock::new(AfterBuild::default);
    let repository = &judge.survey.repository;
    let lists_one = !repository.kustomizations[overlay.number]
        .mappings
        .is_empty();
    let mut written = Urls::default();
    for &number in overlay
        .kustomizations
        .iter()
        .filter(|&&it| it != overlay.number)
    {
        let base = &repository.kustomizations[number];
        let Some(mapping) = base.mappings.last().map(|&it| &repository.mappings[it]) else {
            continue;
        };
        let is_final = mapping.flags.is_final;
        if base.is_component || (lists_one && !is_final) {
            continue;
        }
        let Ok(build) = build::run(
            repository,
            &repository.overlay(number),
            None,
            judge.run.workspace,
        ) else {
            continue;
        };
        let build = judge.store.builds.push_get(Box::new(build));
        let deployment = Deployment::by(Runner::Host);
        let Ok(plan) = judge.plan_with(package_of(build), Ok(Some(mapping)), deployment, &AS_BUILT)
        else {
            continue;
        };
        for (place, link, url) in urls(&plan.context, build) {
            match written.get_mut(&place) {
                Some(earlier) if earlier.is_final => earlier.is_seen_again = true,
                _ => {
                    let now = Written {
                        url,
                        target: link.target.as_ref().map(|it| it.key),
                        base: shown(&base.directory.name),
                        is_final,
                        is_seen_again: lists_one,
                    };
                    written.insert(place, now);
                }
            }
        }
    }
    written
}

/// Each resolved link, with the place where its author wrote it, and its URL.
fn urls<'a>(
    context: &Context<'a>,
    build: &Build,
) -> Vec<((Stamp, &'a FieldPath), &'a Link<'a>, String)> {
    let links = context
        .index
        .objects
        .iter()
        .flat_map(|it| context.wiring.of(it.id));
    let resolved = |link: &'a Link<'a>| {
        let stamp = build.provenance.get(link.holder.id.position())?.written?;
        Some((
            (stamp, &link.destination.path),
            link,
            link.resolution()?.uri.to_string(),
        ))
    };
    links.filter_map(resolved).collect()
}
