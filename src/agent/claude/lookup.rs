//! Finds the skill that a user means on the command line.

use anyhow::{Result, bail};

use super::{Entry, Library};

impl Library {
    /// The entry that a user means by a name, an alias, a plugin skill's short name, or a path.
    pub fn find(&self, wanted: &str) -> Result<usize> {
        let path = crate::base::disk::real(&self.scan.environment.cwd.join(wanted));
        let name = wanted.strip_prefix('/').unwrap_or(wanted);
        let matching = |test: &dyn Fn(&Entry) -> bool| {
            let mut hits: Vec<_> =
                (0..self.entries.len()).filter(|&i| test(&self.entries[i])).collect();
            hits.sort_by_key(|&index| !self.entries[index].status.is_loaded());
            Some(hits).filter(|hits| !hits.is_empty())
        };
        let is_at_path = |entry: &Entry| {
            entry.real_path == path || entry.real_path == path.join(crate::skill::FILE_NAME)
        };
        let exact = matching(&|entry| entry.name == name)
            .or_else(|| matching(&|entry| entry.alias.as_deref() == Some(name)))
            .or_else(|| matching(&is_at_path));
        let short = || {
            matching(&|entry| entry.name.rsplit_once(':').is_some_and(|(_, short)| short == name))
        };
        match (exact, short()) {
            (Some(hits), _) => Ok(hits[0]),
            (None, Some(hits)) if hits.len() == 1 => Ok(hits[0]),
            (None, Some(hits)) => {
                let names: Vec<_> = hits.iter().map(|&index| &*self.entries[index].name).collect();
                bail!("`{wanted}` could be {}", names.join(" or "))
            }
            (None, None) => {
                let likeness = |entry: &Entry| {
                    strsim::jaro_winkler(&entry.name.to_lowercase(), &name.to_lowercase())
                };
                let near = self.entries.iter().map(|entry| (likeness(entry), &entry.name));
                match near
                    .max_by(|a, b| a.0.total_cmp(&b.0))
                    .filter(|(likeness, _)| *likeness > 0.8)
                {
                    Some((_, near)) => {
                        bail!("there is no skill `{wanted}`; did you mean `{near}`?")
                    }
                    None => bail!("there is no skill `{wanted}`; `skilltui list` shows them all"),
                }
            }
        }
    }
}
