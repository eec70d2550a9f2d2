//! What the `activate_skill` tool returns.

use std::path::Path;

use crate::agent::{Entry, Message};
use crate::base::disk;
use crate::base::limits::SKILL_FILE_BYTES;
use crate::skill::{Content, FILE_NAME};

/// The tree of a skill's folder shows no more.
const MOST_FILES: usize = 200;

pub fn activation(entry: &Entry) -> Message {
    let skill = entry.skill();
    let body = match skill.content {
        // It may be UTF-16, of which the skill's text has lost too much.
        Content::NotUtf8 => {
            super::read::body(&disk::read(&entry.path, SKILL_FILE_BYTES).unwrap_or_default())
        }
        _ => super::read::body(skill.text.as_bytes()),
    };
    let bundle = entry.bundle();
    let mut files: Vec<_> = bundle.files.iter().map(|file| Path::new(&file.relative)).collect();
    files.insert(0, Path::new(FILE_NAME));
    files.truncate(MOST_FILES);
    let mut tree = format!("{}{}", entry.folder().display(), std::path::MAIN_SEPARATOR);
    draw(&files, "", &mut tree);
    let text = format!(
        "<activated_skill name=\"{}\">\n  <instructions>\n    {body}\n  </instructions>\n\n  \
         <available_resources>\n    {tree}\n  </available_resources>\n</activated_skill>",
        entry.name
    );
    let caveat = "Gemini CLI adds a sentence above the tree of files, which may differ in detail";
    Message { caveat: Some(caveat), ..text.into() }
}

/// Appends the files of one folder, and then its subfolders. `paths` are in tree order.
fn draw(paths: &[&Path], indent: &str, tree: &mut String) {
    let mut branches: Vec<_> = paths.chunk_by(|a, b| a.iter().next() == b.iter().next()).collect();
    branches.sort_by_key(|branch| branch[0].iter().count() > 1);
    for (position, branch) in branches.iter().enumerate() {
        let name = branch[0].iter().next().unwrap_or_default();
        let below = branch.iter().filter_map(|path| path.strip_prefix(name).ok());
        let below: Vec<_> = below.filter(|path| !path.as_os_str().is_empty()).collect();
        let (fork, stem) = if position + 1 == branches.len() {
            ("└───", "    ")
        } else {
            ("├───", "│   ")
        };
        let slash = if below.is_empty() { "" } else { "/" };
        tree.push_str(&format!("\n{indent}{fork}{}{slash}", name.display()));
        draw(&below, &[indent, stem].concat(), tree);
    }
}
