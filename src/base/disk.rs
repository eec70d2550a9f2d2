//! Reads that can't hang or fill memory. Writing is `ops`'s job.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

use crate::base::limits::DATA_FILE_BYTES;
use crate::base::text::{parse_fault, thousands};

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
            serde_json::from_str(&text).map(Some).map_err(|error| json_fault(&text, &error))
        }
    }
}

fn json_fault(text: &str, error: &serde_json::Error) -> String {
    let (message, line, column) = (error.to_string(), error.line(), error.column());
    match message.strip_suffix(&format!(" at line {line} column {column}")) {
        Some(complaint) if error.is_syntax() => {
            let above = text.split_inclusive('\n').take(line.saturating_sub(1));
            let offset = above.map(str::len).sum::<usize>() + column.saturating_sub(1);
            parse_fault(text, offset, complaint)
        }
        _ => message,
    }
}

/// `path` with its links resolved, or as it stands if it leads nowhere.
pub fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// `path` with the system's own separators. On Windows, joining `a/b` leaves a mix.
pub fn native(path: PathBuf) -> PathBuf {
    if cfg!(windows) { path.components().collect() } else { path }
}

/// `path` with forward slashes, on any system.
pub fn slashed(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

/// Whether its folder lists `path` under this very name, where a disk may open it in any case.
pub fn is_listed(path: &Path) -> bool {
    let entries = path.parent().and_then(|folder| folder.read_dir().ok());
    entries.into_iter().flatten().flatten().any(|it| Some(&*it.file_name()) == path.file_name())
}

/// Whether something stands at `to`, other than `from` itself on a disk that ignores case.
pub fn is_in_the_way(from: &Path, to: &Path) -> bool {
    let [old, new] = [from, to].map(|path| slashed(path).to_lowercase());
    to.symlink_metadata().is_ok() && (old != new || from.parent() != to.parent() || is_listed(to))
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_change_its_case_on_any_disk() {
        let root = tempfile::tempdir().unwrap();
        let [upper, lower, other] = ["PDF", "pdf", "zip"].map(|name| root.path().join(name));
        fs::create_dir(&upper).and_then(|()| fs::create_dir(&other)).unwrap();
        assert!(!is_in_the_way(&upper, &lower) && is_in_the_way(&upper, &other));
        // Only a disk that heeds case can hold both.
        assert_eq!(fs::create_dir(&lower).is_ok(), is_in_the_way(&upper, &lower));
    }

    #[test]
    fn an_encoding_that_is_not_utf8_is_named() {
        for (bytes, fault) in [
            ("\u{feff}周报\r\n".as_bytes(), None),
            (b"a\n\xd6\xdc", Some(Misencoding::Legacy { line: 2 })),
            (b"\xff\xfe\x68\x54", Some(Misencoding::Utf16)),
            (b"\0a\0b", Some(Misencoding::Utf16)),
        ] {
            assert_eq!(Misencoding::of(bytes), fault);
        }
    }
}
