//! `init`: gives a directory a mapping, and has its host run it. It only plans; the caller writes.

mod append;
mod host;
mod layout;
mod trial;

use host::Host;
use layout::Layout;

use crate::host::paths::{file_name, joined};
use crate::host::workspace::Workspace;
use crate::object::File;
use crate::unit::{Change, Listing};

/// The names that a new mapping may get.
const NAMES: [&str; 2] = ["sinks.yaml", "sink-mapping.yaml"];

/// What [`init`] gives. Names are relative to the working directory.
#[derive(Debug, Clone)]
pub struct Setup {
    /// The mapping to create, unless there is one.
    pub mapping: Option<File>,
    /// The edit of the Kptfile or the kustomization, unless that needs none.
    pub change: Option<Change>,
    /// The command that gives the URLs.
    pub next: String,
}

/// Plans the set-up of the real path `directory`. `repository` has real paths too, and holds all that
/// may deploy it. The error says why it is refused, and what to do instead.
pub fn init(
    workspace: &dyn Workspace,
    directory: &str,
    repository: Listing,
) -> Result<Setup, String> {
    let layout = Layout::new(workspace, &repository);
    let host = Host::of(directory, &layout)?;
    let mut setup = Setup {
        mapping: None,
        change: None,
        next: host.next_command(&layout.shown(directory)),
    };
    if host.runs_us(directory, &layout) {
        return Ok(setup);
    }
    let name = match layout.mappings_in(directory)[..] {
        [] => {
            let mut names = NAMES.iter().map(|it| joined(directory, it));
            let name = names.find(|it| workspace.real_path(it).is_err());
            let name = name.ok_or(format!(
                "{} are there and hold no mapping; rename one",
                NAMES.join(" and ")
            ))?;
            setup.mapping = Some(File::new(&name, host.mapping()));
            name
        }
        [only] => host.adopt(only, &layout)?,
        _ => return Err("it holds several mappings; keep one".to_owned()),
    };
    setup.change = host.listing(file_name(&name), &layout)?;
    let edited = setup
        .change
        .iter()
        .map(|it| File::new(&it.name, it.new_bytes()));
    trial::refuse_new_obstacles(edited.chain(setup.mapping.clone()).collect(), &layout)?;

    if let Some(mapping) = &mut setup.mapping {
        mapping.name = layout.shown(&mapping.name);
    }
    if let Some(change) = &mut setup.change {
        change.name = layout.shown(&change.name);
    }
    Ok(setup)
}
