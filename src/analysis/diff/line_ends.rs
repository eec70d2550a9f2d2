//! Git may store a file with LF and check it out with CRLF, as it does by default on Windows.
//! The revision's copy then needs CRLF too, or every skill would seem to have changed.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::git::Repository;
use crate::base::disk;
use crate::base::limits::BUNDLED_FILE_BYTES;

/// Whether `committed` is text with LF, and the checkout's `file` has CRLF.
pub fn differ(committed: &[u8], file: &Path) -> bool {
    let has_crlf = |bytes: Vec<u8>| memchr::memmem::find(&bytes, b"\r\n").is_some();
    memchr::memchr2(b'\r', 0, committed).is_none()
        && disk::read(file, BUNDLED_FILE_BYTES).is_ok_and(has_crlf)
}

/// Gives CRLF to those of `paths`, below `export`, whose line ends git converts.
pub fn convert(repository: &Repository, paths: &[&Path], export: &Path) -> Result<()> {
    for path in repository.converted(paths)? {
        let file = export.join(path);
        let bytes = fs::read(&file)?;
        fs::write(file, Vec::from_iter(bytes.split(|&byte| byte == b'\n')).join(&b"\r\n"[..]))?;
    }
    Ok(())
}
