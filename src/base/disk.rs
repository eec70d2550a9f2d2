//! Reads that can't hang or fill memory, and saves that can't lose a file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use atomic_write_file::AtomicWriteFile;
use serde::de::DeserializeOwned;

use crate::base::limits::DATA_FILE_BYTES;
use crate::base::text::thousands;

/// The bytes of a regular file. A pipe, a device and a file over `limit` are refused unopened.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    read_known(path, &fs::metadata(path)?, limit)
}

/// [`read`], for a caller that already holds the file's metadata.
pub fn read_known(path: &Path, metadata: &fs::Metadata, limit: u64) -> io::Result<Vec<u8>> {
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > limit {
        let (size, limit) = (thousands(metadata.len() as usize), thousands(limit as usize));
        let message = format!("it has {size} bytes, over the limit of {limit}");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The exact text of a file that is about to be edited, or `None` if there is no such file.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    match read(path, DATA_FILE_BYTES) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        bytes => {
            let bytes = bytes.with_context(|| format!("can't read {}", path.display()))?;
            let advice = || format!("{} is not UTF-8; save it as UTF-8 first", path.display());
            String::from_utf8(bytes).ok().with_context(advice).map(Some)
        }
    }
}

/// The text of a file that is only read, in UTF-8 or in the encoding that its BOM names.
pub fn decode(bytes: &[u8]) -> Option<std::borrow::Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (!malformed).then_some(text)
}

/// Why text is not UTF-8. It is only named, never guessed around.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misencoding {
    Utf16,
    /// GBK, Latin-1 or the like, from this line on.
    Legacy {
        line: usize,
    },
}

impl Misencoding {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let has_bom = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
        // Without a BOM, ASCII in UTF-16 is valid UTF-8 with a NUL beside each character.
        let mut zeros = memchr::memchr_iter(0, bytes);
        if has_bom || zeros.any(|at| bytes.get(at + 2) == Some(&0) && bytes[at + 1] != 0) {
            return Some(Self::Utf16);
        }
        let valid = &bytes[..str::from_utf8(bytes).err()?.valid_up_to()];
        Some(Self::Legacy { line: memchr::memchr_iter(b'\n', valid).count() + 1 })
    }
}

impl std::fmt::Display for Misencoding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Utf16 => write!(f, "is not UTF-8 but UTF-16"),
            Self::Legacy { line } => {
                write!(f, "is not UTF-8 but GBK, Latin-1 or the like, from line {line} on")
            }
        }
    }
}

/// A JSON file as Claude Code reads one: `None` if it is missing or blank.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, String> {
    use std::io::ErrorKind::{NotADirectory, NotFound};
    match read(path, DATA_FILE_BYTES) {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        Err(error) => Err(error.to_string()),
        Ok(bytes) if bytes.trim_ascii().is_empty() => Ok(None),
        Ok(bytes) => {
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            serde_json::from_str(&text).map(Some).map_err(|error| error.to_string())
        }
    }
}

/// `path` with its links resolved, or as it stands if it leads nowhere.
pub fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// A file's text before and after an edit. `None` stands for no file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Change {
    pub fn new(path: &Path, before: Option<String>, after: String) -> Self {
        Self { path: path.to_owned(), before, after: Some(after) }
    }

    /// The change that undoes this one.
    pub fn reversed(&self) -> Self {
        Self { path: self.path.clone(), before: self.after.clone(), after: self.before.clone() }
    }

    /// Writes the file whole or not at all, and only if it still holds `before`.
    pub fn save(&self) -> Result<()> {
        let shown = self.path.display();
        ensure!(
            read_text(&self.path)? == self.before,
            "{shown} changed on disk since it was read; nothing was written"
        );
        if self.before == self.after {
            return Ok(());
        }
        if self.before.is_some() && fs::metadata(&self.path)?.permissions().readonly() {
            bail!("{shown} is read-only; nothing was written");
        }
        match &self.after {
            Some(text) => self.write(text),
            None => fs::remove_file(&self.path),
        }
        .with_context(|| format!("can't write {shown}"))
    }

    fn write(&self, text: &str) -> io::Result<()> {
        // Writing to the link's target keeps the link; a link to nothing is an error.
        let target = if self.path.is_symlink() {
            fs::canonicalize(&self.path)?
        } else {
            self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
            self.path.clone()
        };
        let mut file = AtomicWriteFile::open(target)?;
        file.write_all(text.as_bytes())?;
        file.commit()
    }

    /// The change as a unified diff.
    pub fn diff(&self) -> String {
        let name = self.path.to_string_lossy();
        let [before, after] = [&self.before, &self.after].map(|t| t.as_deref().unwrap_or(""));
        let diff = similar::TextDiff::from_lines(before, after);
        diff.unified_diff().context_radius(2).header(&name, &name).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change_to(path: &Path) -> Change {
        fs::write(path, "old").unwrap();
        Change::new(path, Some("old".into()), "new".into())
    }

    #[test]
    fn a_save_can_be_undone_even_one_that_made_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let change = change_to(&folder.path().join("a"));
        change.save().unwrap();
        change.reversed().save().unwrap();
        assert_eq!(fs::read_to_string(&change.path).unwrap(), "old");

        let creation = Change::new(&folder.path().join("b/c"), None, "text".into());
        creation.save().unwrap();
        creation.reversed().save().unwrap();
        assert!(!creation.path.exists());
    }

    #[test]
    fn a_changed_read_only_or_foreign_file_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let change = change_to(&folder.path().join("a"));
        for (bytes, cause) in [(&b"theirs"[..], "changed on disk"), (b"\xd6\xd0", "not UTF-8")] {
            fs::write(&change.path, bytes).unwrap();
            assert!(change.save().unwrap_err().to_string().contains(cause));
            assert_eq!(fs::read(&change.path).unwrap(), bytes);
        }
        let change = change_to(&change.path);
        let mut permissions = fs::metadata(&change.path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&change.path, permissions).unwrap();
        assert!(change.save().unwrap_err().to_string().contains("read-only"));
    }

    #[cfg(unix)]
    #[test]
    fn a_link_and_the_mode_survive() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        let change = Change { path: link.clone(), ..change_to(&real) };
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&real, &link).unwrap();
        change.save().unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&real).unwrap(), "new");
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    }
}
