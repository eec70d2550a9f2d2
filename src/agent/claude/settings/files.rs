//! Which settings files Claude Code looks for, and which of them it accepts.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::shapes;
use crate::agent::claude::ClaudeEnvironment;
use crate::agent::common::search::children;
use crate::agent::{Notice, NoticeKind};
use crate::base::disk::{read_json, real};
use crate::base::text::collate;

/// Whose settings a file holds. A later layer wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    User,
    Project,
    Local,
    Managed,
}

#[derive(Clone, Debug)]
pub(super) struct File {
    pub layer: Layer,
    pub path: PathBuf,
    /// An object, of the shape that Claude Code demands.
    pub values: Value,
}

impl File {
    pub fn is_projects(&self) -> bool {
        matches!(self.layer, Layer::Project | Layer::Local)
    }
}

pub(super) fn paths(environment: &ClaudeEnvironment) -> Vec<(Layer, PathBuf)> {
    let ClaudeEnvironment { user_settings, managed, .. } = environment;
    let (cwd, main_checkout) = (&environment.cwd, &environment.main_checkout);
    let local = |project: &Path| (Layer::Local, project.join(".claude/settings.local.json"));
    let mut paths = vec![(Layer::User, user_settings.clone())];
    let shared = cwd.join(".claude/settings.json");
    if !environment.is_home(cwd) || real(&shared) != real(user_settings) {
        paths.push((Layer::Project, shared));
    }
    paths.push(local(cwd));
    paths.extend(
        main_checkout
            .as_deref()
            .filter(|root| root != cwd && !environment.is_home(root))
            .map(local),
    );
    paths.push((Layer::Managed, managed.join("managed-settings.json")));
    let mut drop_ins = children(&managed.join("managed-settings.d"));
    drop_ins.retain(|path| path.to_string_lossy().ends_with(".json"));
    drop_ins.sort_by(|a, b| collate(&a.to_string_lossy(), &b.to_string_lossy()));
    paths.extend(drop_ins.into_iter().map(|path| (Layer::Managed, path)));
    paths
}

/// The files that Claude Code accepts, weakest first, and those that it ignores.
pub(super) fn load(
    environment: &ClaudeEnvironment,
    notices: &mut Vec<Notice>,
) -> (Vec<File>, Vec<PathBuf>) {
    let (mut files, mut refused) = (Vec::new(), Vec::new());
    for (layer, path) in paths(environment) {
        let mut tell = |message| {
            notices.push(Notice { kind: NoticeKind::Settings, path: path.clone(), message })
        };
        let values = match layer {
            Layer::Managed => read_managed_values(&path, &mut tell),
            _ => read_values(&path),
        };
        match values {
            Ok(values) => files.extend(values.map(|values| File { layer, path, values })),
            Err(cause) => {
                tell(format!("Claude Code ignores this whole file: {cause}"));
                refused.push(path);
            }
        }
    }
    (files, refused)
}

/// One bad value makes Claude Code ignore the whole file.
pub fn read_values(path: &Path) -> Result<Option<Value>, String> {
    let values = read_json::<Map<String, Value>>(path)?.map(Value::Object);
    values.iter().try_for_each(|it| shapes::SETTINGS.check(it)).map_err(|it| it.to_string())?;
    Ok(values)
}

/// In managed settings a bad value costs only its own key.
fn read_managed_values(path: &Path, mut tell: impl FnMut(String)) -> Result<Option<Value>, String> {
    let Some(mut values) = read_json::<Map<String, Value>>(path)? else { return Ok(None) };
    values.retain(|key, value| {
        let checked = shapes::SETTINGS.check(&serde_json::json!({key: value}));
        checked.map_err(|cause| tell(format!("Claude Code ignores {key} here: {cause}"))).is_ok()
    });
    Ok(Some(values.into()))
}
