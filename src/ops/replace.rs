//! Gives a file a new text and changes nothing else about it.
//!
//! A finished copy that is renamed over the file is whole even after a crash. Where no copy can have
//! the file's hard links, owner, group and extended attributes, the file is overwritten in place.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::skill::files::STAGING_PREFIX;

/// A write that is ready, and of which nothing shows yet.
pub(super) enum Staged<'a> {
    New { copy: NamedTempFile, target: &'a Path },
    Replacement { copy: NamedTempFile, target: &'a Path },
    InPlace { file: File, before: &'a str, after: &'a str },
}

impl<'a> Staged<'a> {
    pub fn new(target: &'a Path, before: Option<&'a str>, after: &'a str) -> io::Result<Self> {
        let filled = |mut copy: NamedTempFile| {
            copy.as_file_mut().write_all(after.as_bytes())?;
            copy.as_file().sync_all().map(|()| copy)
        };
        let folder = target.parent().unwrap_or(target);
        let mut builder = tempfile::Builder::new();
        builder.prefix(STAGING_PREFIX);
        let Some(before) = before else {
            // A temporary file is private, but a new file has the mode that the umask gives it.
            let copy = builder.make_in(folder, |path| File::create_new(path))?;
            return Ok(Self::New { copy: filled(copy)?, target });
        };
        // The right to rename in the folder is no right to change the file.
        let file = File::options().write(true).open(target)?;
        match builder.tempfile_in(folder) {
            Ok(copy) if make_alike(copy.as_file(), &file).unwrap_or(false) => {
                Ok(Self::Replacement { copy: filled(copy)?, target })
            }
            Err(error) if error.kind() != ErrorKind::PermissionDenied => Err(error),
            _ => Ok(Self::InPlace { file, before, after }),
        }
    }

    pub fn commit(self) -> io::Result<()> {
        match self {
            Self::New { copy, target } => drop(copy.persist_noclobber(target)?),
            Self::Replacement { copy, target } => drop(copy.persist(target)?),
            Self::InPlace { mut file, before, after } => {
                let (before, after) = (before.as_bytes(), after.as_bytes());
                if let Err(error) = overwrite(&mut file, before.len(), after) {
                    overwrite(&mut file, before.len(), before)?;
                    return Err(error);
                }
            }
        }
        Ok(())
    }
}

/// The file grows first, so that a full disk shows before any old byte is gone.
fn overwrite(file: &mut File, old_length: usize, bytes: &[u8]) -> io::Result<()> {
    let (head, growth) = bytes.split_at(old_length.min(bytes.len()));
    for (offset, part) in [(head.len(), growth), (0, head)] {
        file.seek(SeekFrom::Start(offset as u64))?;
        file.write_all(part)?;
    }
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

/// Gives `copy` what `original` has beside its text, and says whether it can now take its place.
#[cfg(unix)]
fn make_alike(copy: &File, original: &File) -> io::Result<bool> {
    use std::collections::BTreeMap;
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    let attributes = |file: &File| -> io::Result<BTreeMap<_, _>> {
        let names = file.list_xattr().into_iter().flatten();
        names.map(|name| Ok((name.clone(), file.get_xattr(name)?.unwrap_or_default()))).collect()
    };
    let (old, new) = (original.metadata()?, copy.metadata()?);
    // A file that is mounted by itself, as in a container, can't be renamed over.
    if old.nlink() > 1 || old.dev() != new.dev() {
        return Ok(false);
    }
    if (old.uid(), old.gid()) != (new.uid(), new.gid()) {
        fchown(copy, Some(old.uid()), Some(old.gid()))?;
    }
    let (wanted, inherited) = (attributes(original)?, attributes(copy)?);
    for (name, value) in wanted.iter().filter(|(name, value)| inherited.get(*name) != Some(value)) {
        copy.set_xattr(name, value)?;
    }
    copy.set_permissions(old.permissions())?;
    Ok(attributes(copy)? == wanted)
}

/// Here links and access lists can't be seen, and only writing in place is sure to keep them.
#[cfg(not(unix))]
fn make_alike(_: &File, _: &File) -> io::Result<bool> {
    Ok(false)
}

/// Removes the copies that a killed process left in `folder`, which the caller has locked.
pub(super) fn sweep(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|it| it.file_name().to_string_lossy().starts_with(STAGING_PREFIX)) {
        let _ = fs::remove_file(entry.path());
    }
}
