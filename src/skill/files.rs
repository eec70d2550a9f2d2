//! The files that a skill bundles: its third tier.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::FILE_NAME;
use crate::base::disk::{self, Misencoding};
use crate::base::limits::{BUNDLED_FILE_BYTES, FILES_PER_SKILL, FOLDER_DEPTH};
use crate::base::text::{is_among, thousands};

/// How the name of a file starts that skilltui is in the middle of saving.
pub const STAGING_PREFIX: &str = ".skilltui-saving-";
const SCRIPT_ENDINGS: &str =
    "py sh bash zsh fish ps1 bat cmd js mjs cjs ts rb pl php lua r go swift";
const BINARY_TYPES: &[(&str, &str)] = &[
    ("image", "png jpg jpeg gif webp ico bmp tiff heic avif"),
    ("PDF document", "pdf"),
    ("Office document", "doc docx xls xlsx ppt pptx"),
    ("archive", "zip gz tgz xz bz2 zst tar 7z jar whl skill"),
    ("font", "ttf otf woff woff2"),
    ("audio", "mp3 wav ogg flac m4a"),
    ("video", "mp4 mov webm mkv avi"),
    ("compiled program", "exe dll so dylib wasm pyc class"),
    ("database", "db sqlite sqlite3 parquet"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Costs tokens when Claude reads it.
    Document,
    /// Is run, and costs nothing unless read.
    Script,
    /// Has only a size, and this type.
    Binary(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub path: PathBuf,
    /// From the skill's folder, with `/` on every platform.
    pub relative: String,
    pub bytes: u64,
    pub kind: Kind,
    /// Looks as if it holds credentials, so it stays covered until the user asks.
    pub is_secret: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inventory {
    /// In tree order, without SKILL.md.
    pub files: Vec<File>,
    /// What was left out, and why: a limit, an unreadable folder, a link that leads nowhere.
    pub gaps: Vec<String>,
}

pub enum Contents {
    Text(String),
    Binary(&'static str),
}

/// Folders that hold tooling or output, not what the author ships.
pub fn is_tooling(name: &str) -> bool {
    matches!(name, ".git" | "node_modules" | "__pycache__" | ".venv" | "venv" | ".DS_Store")
}

impl Inventory {
    /// Links are followed, but not one that leads back to a folder above the skill.
    pub fn of(folder: &Path) -> Self {
        // To follow links, the walker first opens every folder up to the root. Few skills have a link.
        Self::walk(folder, false).or_else(|| Self::walk(folder, true)).unwrap_or_default()
    }

    /// `None` on meeting a link that it is not to follow.
    fn walk(folder: &Path, follows_links: bool) -> Option<Self> {
        let is_bundled = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_folder = entry.file_type().is_dir();
            let leads_up = || {
                let real = (entry.path().canonicalize(), folder.canonicalize());
                matches!(real, (Ok(target), Ok(folder)) if folder.starts_with(&target))
            };
            let is_skill_file = || {
                name == FILE_NAME
                    || name.eq_ignore_ascii_case(FILE_NAME)
                        && !disk::is_listed(&folder.join(FILE_NAME))
            };
            let is_left_out = || {
                is_tooling(&name)
                    || name.starts_with(STAGING_PREFIX)
                    || (entry.depth() == 1 && (is_skill_file() || (is_folder && name == "runs")))
                    || (is_folder && entry.path().join("pyvenv.cfg").exists())
                    || (is_folder && entry.path_is_symlink() && leads_up())
            };
            entry.depth() == 0 || !is_left_out()
        };
        let walk = WalkDir::new(folder).follow_links(follows_links).max_depth(FOLDER_DEPTH);
        let mut inventory = Self::default();
        for (count, entry) in walk.into_iter().filter_entry(is_bundled).enumerate() {
            if count > FILES_PER_SKILL {
                let limit = thousands(FILES_PER_SKILL);
                inventory.gaps.push(format!("more than {limit} files; the rest are not counted"));
                break;
            }
            match entry.and_then(|entry| Ok((entry.metadata()?, entry))) {
                Ok((metadata, entry))
                    if metadata.is_symlink() && entry.depth() > 0 && !follows_links =>
                {
                    return None;
                }
                Ok((metadata, entry)) if metadata.is_file() => {
                    let (bytes, is_link) = (metadata.len(), entry.path_is_symlink());
                    inventory.files.push(File::known(folder, entry.path(), bytes, is_link));
                }
                Ok((_, entry)) if entry.depth() == FOLDER_DEPTH => {
                    let path = entry.path().display();
                    inventory.gaps.push(format!("{path} is over {FOLDER_DEPTH} folders deep"));
                }
                Ok(_) => {}
                Err(error) => inventory.gaps.push(format!("{:#}", anyhow::Error::from(error))),
            }
        }
        inventory.files.sort_by(|a, b| a.path.cmp(&b.path));
        Some(inventory)
    }
}

impl File {
    pub fn new(folder: &Path, path: &Path, bytes: u64) -> Self {
        Self::known(folder, path, bytes, path.is_symlink())
    }

    fn known(folder: &Path, path: &Path, bytes: u64, is_link: bool) -> Self {
        let parts = path.strip_prefix(folder).unwrap_or(path).iter();
        let relative = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let has_ending = |endings: &str| is_among(endings, &ending);
        let kind = match BINARY_TYPES.iter().find(|(_, endings)| has_ending(endings)) {
            Some((name, _)) => Kind::Binary(name),
            None if has_ending(SCRIPT_ENDINGS) => Kind::Script,
            None if ending.is_empty() && relative.starts_with("scripts/") => Kind::Script,
            None => Kind::Document,
        };
        // A harmless name may be a link to a key.
        let target = is_link.then(|| path.canonicalize().ok()).flatten();
        let is_secret = looks_secret(&relative)
            || target.is_some_and(|target| looks_secret(&target.to_string_lossy()));
        Self { path: path.to_owned(), relative, bytes, kind, is_secret }
    }

    /// Its text, for showing and searching. What is not UTF-8 stands as U+FFFD, unless a BOM helps.
    pub fn read(&self) -> std::io::Result<Contents> {
        self.read_checked().map(|(contents, _)| contents)
    }

    /// The same, with what is wrong with the encoding of a file that is meant as text.
    pub fn read_checked(&self) -> std::io::Result<(Contents, Option<Misencoding>)> {
        if let Kind::Binary(name) = self.kind {
            return Ok((Contents::Binary(name), None));
        }
        let bytes = disk::read(&self.path, BUNDLED_FILE_BYTES)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let is_binary = text.contains('\0');
        let is_clean = !is_binary && matches!(text, Cow::Borrowed(_));
        let fault = (!is_clean && (!is_binary || self.is_prose()))
            .then(|| Misencoding::of(&bytes))
            .flatten();
        Ok((
            if is_binary { Contents::Binary("binary") } else { Contents::Text(text.into()) },
            fault,
        ))
    }

    /// Whether its name says that it is written to be read.
    pub fn is_prose(&self) -> bool {
        let ending = self.path.extension().unwrap_or_default();
        ["md", "markdown", "mdx", "txt", "rst"].iter().any(|it| ending.eq_ignore_ascii_case(it))
    }
}

/// Whether a path is the kind that holds credentials. Samples and documents about them are not.
pub fn looks_secret(path: &str) -> bool {
    let path = path.to_lowercase();
    let mut parts = path.rsplit(['/', '\\']);
    let name = parts.next().unwrap_or("");
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
    if name.split(['.', '-', '_']).any(|word| matches!(word, "example" | "sample" | "template")) {
        return false;
    }
    let is_data = matches!(ending, "" | "json" | "yaml" | "yml" | "toml" | "ini" | "txt");
    let is_secret_word = |word| {
        matches!(word, "credential" | "credentials" | "secret" | "secrets" | "apikey" | "cookies")
    };
    parts.any(|folder| matches!(folder, "credentials" | "secrets" | ".secrets" | ".ssh" | ".aws"))
        || matches!(
            ending,
            "env" | "envrc" | "pem" | "key" | "p12" | "pfx" | "netrc" | "npmrc" | "pypirc"
        )
        || name.starts_with(".env.")
        || matches!(name, "id_rsa" | "id_dsa" | "id_ecdsa" | "id_ed25519" | ".git-credentials")
        || (is_data && stem.split(['.', '-', '_']).any(is_secret_word))
        || (is_data
            && matches!(
                &*stem.replace('-', "_"),
                "token" | "api_key" | "api_keys" | "service_account"
            ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_told_from_documents_about_them() {
        for path in [".env", "a/.env.local", "credentials/x.md", "id_rsa", "client_secret_1.json"] {
            assert!(looks_secret(path), "{path}");
        }
        for path in [".env.example", "references/secrets.md", "tokens.json", "keys.py"] {
            assert!(!looks_secret(path), "{path}");
        }
    }

    #[test]
    fn tooling_and_output_are_not_bundled() {
        let folder = tempfile::tempdir().unwrap();
        let names = "SKILL.md a.png b/runs/c.md scripts/d.py runs/x node_modules/x e/pyvenv.cfg";
        for path in names.split(' ').map(|name| folder.path().join(name)) {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "x").unwrap();
        }
        let files = Inventory::of(folder.path()).files;
        let found: Vec<_> = files.iter().map(|file| (&*file.relative, file.kind)).collect();
        let image = Kind::Binary("image");
        assert_eq!(
            found,
            [("a.png", image), ("b/runs/c.md", Kind::Document), ("scripts/d.py", Kind::Script)]
        );
    }
}
