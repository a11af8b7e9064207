//! A walk follows no symlink, so what one leads to is judged only if something else reads it.

use super::reading::{NOT_FOLLOWED, UnreadFile};
use super::{Coverage, left_out, not_checked};
use crate::diagnostic::Location;
use crate::host::disk::Disk;
use crate::host::outline;
use crate::host::paths::file_name;
use crate::unit::input::{Symlink, is_input_file, is_template_file};

/// Gives the files behind it, from which a URL might be made.
pub(in crate::unit) fn account_for(
    link: &Symlink,
    disk: &Disk<'_>,
    coverage: &mut Coverage,
) -> Vec<UnreadFile> {
    let at_link = Location::file(&link.name);
    let Some(names) = &link.files else {
        let reason = "this symlink leads out of the repository, so it was not read";
        let help = "put what it leads to here, or pass it by with `--exclude`";
        if !is_input_file(file_name(&link.name)) {
            coverage.add(left_out(reason, help).at(at_link));
            return Vec::new();
        }
        coverage.add(not_checked(reason, help).at(at_link));
        return vec![UnreadFile::symlink(&link.name, None)];
    };
    let (mut unread, mut has_wiring, mut has_objects) = (Vec::new(), false, false);
    let may_matter =
        |name: &&String| is_input_file(file_name(name)) || is_template_file(file_name(name));
    for name in names.iter().filter(may_matter) {
        let place = disk.place_of(name);
        let is_read_otherwise = disk.has_read(&place.real);
        let Ok(file) = disk.read(&place) else {
            continue;
        };
        let objects = outline::objects(&file.text());
        unread.push(UnreadFile::symlink(name, Some(&objects)));
        if !is_read_otherwise {
            has_wiring |= outline::holds_wiring(&file.text());
            has_objects |= objects.iter().any(|it| it.kind != "SinkMapping");
            coverage.unread_objects.extend(objects);
        }
    }
    let help = "name what it leads to as a PATH too, or pass it by with `--exclude`";
    if has_wiring {
        coverage.add(not_checked(NOT_FOLLOWED, help).at(at_link));
    } else if has_objects {
        coverage.add(left_out(NOT_FOLLOWED, help).at(at_link));
    }
    unread
}
