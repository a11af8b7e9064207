//! The `init` command.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use resolve_sinks::{File, Input, Setup};

use super::args::Repository;
use super::input::{Reader, display_name};
use super::output::{note, text};
use super::{git, job, walk, write};

pub fn run(directory: &Path) -> Result<u8> {
    let shown = directory.display();
    let real = fs::canonicalize(directory).with_context(|| format!("cannot read {shown}"))?;
    if !real.is_dir() {
        bail!("{shown} is a file; name the directory that holds it");
    }
    let lock = write::Lock::wait_for(std::slice::from_ref(&real));
    let reader = Reader::default();
    let walked = walk::read_paths(&[surroundings(&real)?], false, &[], &reader)?;
    let Some(Input::Directory(listing)) = walked.inputs.into_iter().next() else {
        bail!("cannot read {shown}");
    };
    let workspace = job::workspace(&Repository::default(), &reader);
    match resolve_sinks::init(&workspace, &display_name(&real), listing) {
        Ok(setup) => carry_out(&setup, &lock).map(|()| 0),
        Err(reason) => {
            text::failure(&anyhow::anyhow!("cannot set up {shown}: {reason}"));
            Ok(1)
        }
    }
}

/// What deploys a directory is in its repository. Outside one, the working directory stands for that.
fn surroundings(real: &Path) -> Result<PathBuf> {
    let here = fs::canonicalize(".").context("cannot read the working directory")?;
    let above = Some(here.as_path()).filter(|it| real.starts_with(it));
    Ok(git::root_of(real).or(above).unwrap_or(real).to_owned())
}

fn carry_out(setup: &Setup, lock: &write::Lock) -> Result<()> {
    if let Some(mapping) = &setup.mapping {
        create(mapping).with_context(|| format!("cannot write {}", mapping.name))?;
    }
    write::replace_all(setup.change.as_slice(), &HashMap::new(), &[], lock).inspect_err(|_| {
        drop(setup.mapping.as_ref().map(|it| fs::remove_file(&it.name)));
    })?;
    if let Some(mapping) = &setup.mapping {
        note(&format!("wrote {}", mapping.name));
    }
    match &setup.change {
        Some(change) => note(&format!("added the mapping to {}", change.name)),
        None if setup.mapping.is_none() => note("nothing to change: it has a mapping already"),
        None => {}
    }
    note(&format!("next, run `{}`", setup.next));
    Ok(())
}

/// It overwrites nothing, and leaves no half of a file.
fn create(file: &File) -> std::io::Result<()> {
    let written = fs::File::create_new(&file.name)?.write_all(&file.bytes);
    written.inspect_err(|_| drop(fs::remove_file(&file.name)))
}
