//! Whether the source that a deployer names is the repository at hand.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::json::text;
use crate::host::disk::{Disk, Place};
use crate::host::paths::{ancestors, is_below, joined, parent_directory};
use crate::object::has_placeholder;

/// A path in a Git repository, as a deployer names it.
pub(super) struct Address {
    /// There is none if the input does not tell.
    pub(super) url: Option<String>,
    pub(super) path: String,
}

/// A source that is in the input.
pub(super) struct LocalSource {
    /// That of its repository.
    pub(super) root: Place,
    pub(super) directory: Place,
}

impl LocalSource {
    fn new(root: &str, directory: Place) -> Self {
        // The directory's name less its part below the root, where it has that part.
        let inside = directory.real.strip_prefix(root).unwrap_or_default();
        let name = format!("/{}", directory.name);
        let name = name.strip_suffix(inside);
        let name = name.map_or(root, |it| it.strip_prefix('/').unwrap_or(it));
        let (name, real) = (name.to_owned(), root.to_owned());
        let root = Place { name, real };
        Self { root, directory }
    }

    fn is_root(&self) -> bool {
        self.directory.real == self.root.real
    }
}

/// The URLs of each repository, by the real path of its root. Outside Git, that path is empty.
pub(super) struct Origins(FxHashMap<String, FxHashSet<String>>);

impl Origins {
    /// `named` has each address that a deployer names, with the real path of that deployer's file.
    pub(super) fn new(named: &[(Address, &str)], disk: &Disk<'_>) -> Self {
        let mut origins: FxHashMap<String, FxHashSet<String>> = FxHashMap::default();
        let (mut names_a_remote, mut told) = (false, Vec::new());
        for (address, home) in named {
            let root = disk.repository_of(home).unwrap_or_default();
            let remotes = origins.entry(root.to_owned()).or_insert_with(|| {
                let remotes = (!root.is_empty()).then(|| disk.workspace.remotes(root));
                remotes.iter().flatten().map(|it| plain(it)).collect()
            });
            if let Some(url) = address.url.as_deref().map(plain) {
                names_a_remote |= remotes.contains(&url);
                told.push((root, url, &address.path, home));
            }
        }
        // In a fork, no deployer names a remote. One that applies its own file then tells the URL.
        for (root, url, path, home) in told.into_iter().filter(|_| !names_a_remote) {
            let applied = locate(path, home, disk).filter(|it| !it.is_root());
            if applied.is_some_and(|it| is_below(home, &it.directory.real)) {
                origins.entry(root.to_owned()).or_default().insert(url);
            }
        }
        Self(origins)
    }

    /// True if the URL is known to be that of the repository which has the file `home`.
    fn is_own(&self, url: Option<&str>, home: &str, disk: &Disk<'_>) -> Option<bool> {
        let urls = self.0.get(disk.repository_of(home).unwrap_or_default());
        let url = url.filter(|it| !has_placeholder(it))?;
        Some(urls.filter(|it| !it.is_empty())?.contains(&plain(url)))
    }

    /// With no URL to compare, a path that exists here is taken to be meant. The root exists in every repository.
    pub(super) fn find(
        &self,
        address: &Address,
        home: &str,
        disk: &Disk<'_>,
    ) -> Option<LocalSource> {
        let local = locate(&address.path, home, disk)?;
        let is_own = self.is_own(address.url.as_deref(), home, disk);
        is_own.unwrap_or(!local.is_root()).then_some(local)
    }

    /// True unless the `repoURL` of an Argo CD source is known to be another repository's.
    pub(super) fn may_be_own(&self, source: &Json, home: &str, disk: &Disk<'_>) -> bool {
        self.is_own(text(source, "/repoURL"), home, disk) != Some(false)
    }
}

/// Outside Git, the root is the outermost directory above `home` from which the path leads into the input.
fn locate(path: &str, home: &str, disk: &Disk<'_>) -> Option<LocalSource> {
    let from = |root: &str| {
        let path = joined(root, path.trim_start_matches('/'));
        let real = disk.workspace.real_path(&path).ok()?;
        Some(LocalSource::new(root, disk.listed(&real)?))
    };
    match disk.repository_of(home) {
        Some(root) => from(root),
        None => ancestors(parent_directory(home))
            .filter(|it| !it.is_empty())
            .filter_map(from)
            .last(),
    }
}

/// A Git URL with no scheme, user, port, `.git` or upper case, so that its spellings are equal.
fn plain(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let (host, path) = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/'),
        None => url.split_once(':'),
    }
    .unwrap_or(("", &url));
    let host = host.rsplit('@').next().unwrap_or(host);
    let host = host.split(':').next().unwrap_or(host);
    format!("{host}/{}", path.trim_matches('/').trim_end_matches(".git"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_spellings_of_one_repository_are_equal() {
        for url in [
            "https://Example.com/team/shop",
            "https://bot@example.com:8443/team/shop.git/",
            "ssh://git@example.com:22/team/shop.git",
            "git@example.com:team/shop.git",
        ] {
            assert_eq!(super::plain(url), "example.com/team/shop");
        }
    }
}
