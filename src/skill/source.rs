//! A skill's file, whole.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::written::Written;
use crate::base::disk;
use crate::base::limits::SKILL_FILE_BYTES;

pub const FILE_NAME: &str = "SKILL.md";

/// How the file's bytes became its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Utf8,
    /// Bytes that are not UTF-8 stand as U+FFFD.
    NotUtf8,
    /// There is no text, for this reason.
    Unreadable(String),
}

/// A SKILL.md or a command's file. A broken one is still a value.
#[derive(Clone, Debug)]
pub struct Skill {
    pub path: PathBuf,
    pub text: String,
    pub content: Content,
}

impl Skill {
    pub fn read(path: &Path) -> Self {
        Self::from_bytes(path, disk::read(path, SKILL_FILE_BYTES))
    }

    pub fn from_bytes(path: &Path, bytes: std::io::Result<Vec<u8>>) -> Self {
        let (text, content) = match bytes.map(String::from_utf8) {
            Ok(Ok(text)) => (text, Content::Utf8),
            Ok(Err(bad)) => (String::from_utf8_lossy(bad.as_bytes()).into(), Content::NotUtf8),
            Err(error) => (String::new(), Content::Unreadable(error.to_string())),
        };
        Self { path: disk::native(path.to_owned()), text, content }
    }

    pub fn from_text(path: &Path, text: String) -> Self {
        Self { path: path.to_owned(), text, content: Content::Utf8 }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// What follows the frontmatter, or the whole text if none opens on line 1 and closes.
    pub fn body(&self) -> &str {
        let written =
            Written::find(&self.text).filter(|it| it.is_closed && it.fence == it.head.start);
        written.map_or(&self.text, |written| self.text[written.head.end..].trim_start())
    }

    /// Refuses a file whose exact text is not known, as saving it would lose some.
    pub fn ensure_editable(&self) -> Result<()> {
        let path = self.path.display();
        match &self.content {
            Content::Utf8 => Ok(()),
            Content::NotUtf8 => bail!("{path} is not UTF-8; save it as UTF-8 first"),
            Content::Unreadable(cause) => bail!("can't read {path}: {cause}"),
        }
    }
}
