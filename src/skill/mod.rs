//! One skill on disk: its frontmatter as Claude Code reads it and as the author wrote it, its body,
//! its files, and edits that lose nothing.

pub mod create;
pub mod edit;
pub mod files;
mod frontmatter;
pub mod keys;
mod rebase;
mod spelling;
mod value;
pub mod written;
mod yaml;

use std::fs::{File, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

pub use frontmatter::{Frontmatter, Reading};
pub use rebase::{Clash, Rebased, rebase};
pub use value::Value;
pub use yaml::YamlError;

use crate::base::disk::{self, Change};
use crate::base::limits::SKILL_FILE_BYTES;

pub const FILE_NAME: &str = "SKILL.md";
/// Nearly every frontmatter ends within this many bytes.
const HEAD_BYTES: u64 = 2_048;

/// How the file's bytes became its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Utf8,
    /// Bytes that are not UTF-8 stand as U+FFFD, as they do for Claude.
    NotUtf8,
    /// There is no text, for this reason.
    Unreadable(String),
}

/// How much of a file to read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    #[default]
    Whole,
    /// At least what the listing is made from. Bodies are most of the bytes.
    Head,
}

/// A SKILL.md or a command's file. A broken one is still a value.
#[derive(Clone, Debug)]
pub struct Skill {
    pub path: PathBuf,
    pub text: String,
    pub content: Content,
    pub frontmatter: Frontmatter,
    /// How much of the file `text` holds.
    pub extent: Extent,
}

impl Skill {
    pub fn read(path: &Path) -> Self {
        Self::from_bytes(path, disk::read(path, SKILL_FILE_BYTES))
    }

    /// [`Skill::read`], for a caller that holds the file's metadata and may not need the body.
    pub fn read_known(path: &Path, metadata: &Metadata, extent: Extent) -> Self {
        let is_long = (HEAD_BYTES..=SKILL_FILE_BYTES).contains(&metadata.len());
        let head = (extent == Extent::Head && metadata.is_file() && is_long)
            .then(|| Self::read_head(path));
        head.flatten().unwrap_or_else(|| {
            Self::from_bytes(path, disk::read_known(path, metadata, SKILL_FILE_BYTES))
        })
    }

    /// The file up to the end of its frontmatter, if that is near and holds the description.
    fn read_head(path: &Path) -> Option<Self> {
        let mut bytes = [0; HEAD_BYTES as usize];
        File::open(path).and_then(|mut file| file.read_exact(&mut bytes)).ok()?;
        let end = memchr::memmem::find(&bytes, b"\n---")? + "\n---".len();
        let head = Self::from_text(path, str::from_utf8(&bytes[..end]).ok()?.to_owned());
        head.frontmatter.description().map(|_| Self { extent: Extent::Head, ..head })
    }

    pub fn from_bytes(path: &Path, bytes: std::io::Result<Vec<u8>>) -> Self {
        let (text, content) = match bytes.map(String::from_utf8) {
            Ok(Ok(text)) => (text, Content::Utf8),
            Ok(Err(bad)) => (String::from_utf8_lossy(bad.as_bytes()).into(), Content::NotUtf8),
            Err(error) => (String::new(), Content::Unreadable(error.to_string())),
        };
        Self { content, ..Self::from_text(path, text) }
    }

    pub fn from_text(path: &Path, text: String) -> Self {
        let frontmatter = Frontmatter::read(&text);
        Self {
            path: path.to_owned(),
            text,
            content: Content::Utf8,
            frontmatter,
            extent: Extent::Whole,
        }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// What Claude Code sends on invocation, before placeholders are filled.
    pub fn body(&self) -> &str {
        &self.text[self.frontmatter.body_start..]
    }

    /// Refuses a file whose exact text is not known, as saving it would lose some.
    pub fn ensure_editable(&self) -> Result<()> {
        let path = self.path.display();
        match &self.content {
            _ if self.extent == Extent::Head => bail!("{path} is still being read; try again"),
            Content::Utf8 => Ok(()),
            Content::NotUtf8 => bail!("{path} is not UTF-8; save it as UTF-8 first"),
            Content::Unreadable(cause) => bail!("can't read {path}: {cause}"),
        }
    }

    /// The change, yet to be saved, that gives this skill's file the text `after`.
    pub fn change_to(&self, after: String) -> Result<Change> {
        self.ensure_editable().map(|()| Change::new(&self.path, Some(self.text.clone()), after))
    }
}
