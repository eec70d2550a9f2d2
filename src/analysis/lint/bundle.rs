//! A skill's other files, each read once for every rule.

use super::Diagnostic;
use super::diagnostic::MOST_PER_FILE;
use super::fences::TOO_LARGE;
use super::subject::Subject;
use crate::base::disk::Misencoding;
use crate::skill::FILE_NAME;
use crate::skill::files::{Contents, File, Inventory};

/// No more than this is read of one skill's files together.
const MOST_BYTES: u64 = 128_000_000;

pub(super) struct Bundled {
    pub file: File,
    /// Empty for a binary file, and for one that could not be read.
    pub text: String,
    pub misencoding: Option<Misencoding>,
}

impl Bundled {
    pub fn name(&self) -> &str {
        self.file.relative.rsplit('/').next().unwrap_or("")
    }
}

#[derive(Default)]
pub(super) struct Bundle {
    pub files: Vec<Bundled>,
    /// What was left out, and why.
    gaps: Vec<String>,
}

/// Whether the files beside it are the skill's. Those beside a stray README.md are not.
pub(super) fn is_bundling(subject: &Subject) -> bool {
    let name = subject.found.path.file_name().unwrap_or_default();
    subject.found.owns_folder() && name.eq_ignore_ascii_case(FILE_NAME)
}

impl Bundle {
    pub fn of(subject: &Subject) -> Self {
        if !is_bundling(subject) {
            return Self::default();
        }
        let Inventory { files, mut gaps } = Inventory::clone(&subject.found.bundle());
        let mut left = MOST_BYTES;
        let files = files.into_iter().map(|file| {
            let contents = match left {
                0 => Err(std::io::Error::other("the files before it are too large together")),
                _ => file.read_checked(),
            };
            let misencoding = contents.as_ref().ok().and_then(|(_, fault)| *fault);
            let text = match contents {
                Ok((Contents::Text(text), _)) => text,
                Ok((Contents::Binary(_), _)) => String::new(),
                Err(error) => {
                    gaps.push(format!("{}: {error}", file.relative));
                    String::new()
                }
            };
            left = left.saturating_sub(text.len() as u64);
            Bundled { file, text, misencoding }
        });
        Self { files: files.collect(), gaps }
    }

    pub fn check_gaps(&self, subject: &Subject) -> Vec<Diagnostic> {
        let remedy = "keep only what the model needs in the skill's folder, and make that readable";
        let found = self.gaps.iter().take(MOST_PER_FILE);
        found.map(|gap| subject.whole(&TOO_LARGE, format!("not checked: {gap}"), remedy)).collect()
    }

    /// The Markdown files.
    pub fn documents(&self) -> impl Iterator<Item = &Bundled> {
        self.files.iter().filter(|bundled| bundled.file.relative.ends_with(".md"))
    }
}
