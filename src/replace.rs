//! Writing a file whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Lets `write` fill a new file beside the old one, and then renames it, so that a failure leaves
/// what was there. Links to the file and its permissions stay, and a read-only file is refused.
/// The new file is returned open, for writing more at its end.
pub(crate) fn replace_file(path: &Path, write: impl FnOnce(&File) -> io::Result<()>) -> io::Result<File> {
    let permissions = match OpenOptions::new().append(true).open(path) {
        // A device or a pipe, such as /dev/stdout, must not be replaced.
        Ok(old) if !old.metadata()?.is_file() => return write(&old).map(|()| old),
        Ok(old) => Some(old.metadata()?.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let path = through_links(path);
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Opened as an ordinary file, a new one gets the user's usual permissions.
    let draft = tempfile::Builder::new()
        .prefix("nimwit-")
        .suffix(".partial")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    write(draft.as_file())?;
    draft.as_file().sync_all()?;
    draft.persist(path).map_err(|failed| failed.error)
}

/// Why [`replace_file`] failed, without the name of the draft.
pub(crate) fn cause(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".into(),
        kind => kind.to_string(),
    }
}

/// Where a path leads. Unlike `canonicalize`, it follows a link to a file that is not there yet.
fn through_links(path: &Path) -> PathBuf {
    let next = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS).last().unwrap_or_default()
}
