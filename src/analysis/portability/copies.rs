//! The copies of one skill in several folders, and how they have drifted apart.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use crate::agent::{Environment, Found};
use crate::base::disk;
use crate::base::limits::BUNDLED_FILE_BYTES;
use crate::skill::FILE_NAME;
use crate::skill::files::File;

/// After this a diff is merely longer than it need be.
const LONGEST_DIFF: Duration = Duration::from_millis(200);
/// Settings for one agent, which the other agents' copies have no use for.
const SIDECAR: &str = "agents/openai.yaml";

/// One file, however many links lead to it.
#[derive(Clone, Debug)]
pub struct SkillCopy {
    pub found: Arc<Found>,
    /// The names of the agents that load it.
    pub readers: Vec<&'static str>,
    /// The files in which it differs from the skill's first copy, from the skill's folder.
    pub changed: Vec<String>,
}

impl SkillCopy {
    pub(super) fn new(found: Arc<Found>) -> Self {
        Self { found, readers: Vec::new(), changed: Vec::new() }
    }

    /// Line ends and a BOM are no drift.
    pub(super) fn compare_with(&mut self, first: &Self) {
        let [ours, theirs] = [&*self, first].map(Self::files);
        let mut names: Vec<_> = ours.keys().chain(theirs.keys()).cloned().collect();
        names.sort_by_key(|name| (name != FILE_NAME, name.clone()));
        names.dedup();
        names.retain(|name| ours.get(name).map(content) != theirs.get(name).map(content));
        self.changed = names;
    }

    /// Unified diffs from `first` to this copy. It reads the disk.
    pub fn diff_from(&self, first: &Self, environment: &Environment) -> String {
        let files = [first, self].map(Self::files);
        let diff = |name: &String| {
            let sides = files.each_ref().map(|files| files.get(name));
            let [old_name, new_name] = sides.map(|file| {
                file.map_or_else(|| "/dev/null".into(), |file| environment.shorten(&file.path))
            });
            let is_secret = sides.iter().flatten().any(|file| file.is_secret);
            match sides.map(|file| file.map_or(Content::Text(String::new()), content)) {
                [Content::Text(old), Content::Text(new)] if !is_secret && old != new => {
                    let diff =
                        similar::TextDiff::configure().timeout(LONGEST_DIFF).diff_lines(&old, &new);
                    diff.unified_diff().context_radius(2).header(&old_name, &new_name).to_string()
                }
                _ => format!("Files {old_name} and {new_name} differ\n"),
            }
        };
        self.changed.iter().map(diff).collect()
    }

    fn files(&self) -> BTreeMap<String, File> {
        let own = File::new(self.found.folder(), &self.found.path, 0);
        let bundle = self.found.bundle();
        let bundled = bundle.files.iter().filter(|file| file.relative != SIDECAR);
        let bundled = bundled.map(|file| (file.relative.clone(), file.clone()));
        bundled.chain([(FILE_NAME.into(), own)]).collect()
    }
}

#[derive(PartialEq)]
enum Content {
    Text(String),
    Binary(Vec<u8>),
    /// Only its size is known.
    Unread(u64),
}

fn content(file: &File) -> Content {
    let Ok(bytes) = disk::read(&file.path, BUNDLED_FILE_BYTES) else {
        return Content::Unread(file.bytes);
    };
    let text = disk::decode(&bytes).filter(|text| !text.contains('\0'));
    let text = text.map(|text| text.lines().flat_map(|line| [line, "\n"]).collect());
    text.map_or(Content::Binary(bytes), Content::Text)
}
