//! Whether the source that a deployer names is the repository at hand.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::host::disk::{Disk, Place};
use crate::host::paths::{ancestors, is_below, joined, parent_directory};
use crate::object::has_placeholder;

/// A path in a Git repository, as a deployer names it.
#[derive(Clone)]
pub(super) struct Address {
    /// There is none if the input does not tell.
    pub(super) url: Option<String>,
    pub(super) path: String,
}

/// Where a source is.
pub(super) struct Found {
    /// The real path of its repository's root.
    pub(super) root: String,
    pub(super) directory: Place,
}

/// The URLs of each repository, by the real path of its root. Outside Git, that path is empty.
#[derive(Default)]
pub(super) struct Origins(FxHashMap<String, FxHashSet<String>>);

impl Origins {
    /// `named` has each address that a deployer names, with the real path of that deployer's file.
    pub(super) fn new(named: &[(Address, &str)], disk: &Disk<'_>) -> Self {
        let mut origins = Self::default();
        for (_, home) in named {
            let root = disk.repository_of(home).unwrap_or_default();
            let remotes = || {
                disk.workspace
                    .remotes(root)
                    .iter()
                    .map(|it| plain(it))
                    .collect()
            };
            let urls = origins.0.entry(root.to_owned());
            urls.or_insert_with(|| {
                if root.is_empty() {
                    FxHashSet::default()
                } else {
                    remotes()
                }
            });
        }
        let url_of = |address: &Address| address.url.as_deref().map(plain);
        let has_remote = |(address, home): &(Address, &str)| {
            let urls = &origins.0[disk.repository_of(home).unwrap_or_default()];
            url_of(address).is_some_and(|it| urls.contains(&it))
        };
        // In a fork, no deployer names a remote. One that applies its own file then tells the URL.
        if !named.iter().any(has_remote) {
            for (address, home) in named {
                let applies_itself = directory(&address.path, home, disk).is_some_and(|it| {
                    it.directory.real != it.root && is_below(home, &it.directory.real)
                });
                let urls = origins
                    .0
                    .entry(disk.repository_of(home).unwrap_or_default().to_owned());
                urls.or_default()
                    .extend(url_of(address).filter(|_| applies_itself));
            }
        }
        origins
    }

    /// True if the URL is known to be that of the repository which has the file `home`.
    fn is_own(&self, url: Option<&str>, home: &str, disk: &Disk<'_>) -> Option<bool> {
        let urls = self.0.get(disk.repository_of(home).unwrap_or_default());
        let url = url.filter(|it| !has_placeholder(it))?;
        Some(urls.filter(|it| !it.is_empty())?.contains(&plain(url)))
    }

    /// With no URL to compare, a path that exists here is taken to be meant. The root exists in every repository.
    pub(super) fn find(&self, address: &Address, home: &str, disk: &Disk<'_>) -> Option<Found> {
        let found = directory(&address.path, home, disk)?;
        let is_own = self.is_own(address.url.as_deref(), home, disk);
        is_own
            .unwrap_or(found.directory.real != found.root)
            .then_some(found)
    }

    /// True unless the URL is known to be another repository's.
    pub(super) fn may_be_own(&self, url: Option<&str>, home: &str, disk: &Disk<'_>) -> bool {
        self.is_own(url, home, disk) != Some(false)
    }
}

/// Outside Git, the root is the outermost directory above `home` from which the path leads into the input.
fn directory(path: &str, home: &str, disk: &Disk<'_>) -> Option<Found> {
    let from = |root: &str| {
        let real = disk
            .workspace
            .real_path(&joined(root, path.trim_start_matches('/')));
        Some(Found {
            root: root.to_owned(),
            directory: disk.listed(&real.ok()?)?,
        })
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
