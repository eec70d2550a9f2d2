//! Settings files in layers, whatever their format.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::agent::{Notice, NoticeKind};
use crate::base::disk;
use crate::base::limits::DATA_FILE_BYTES;
use crate::base::text::from_toml;

/// The values in a TOML file, or in any other as JSON with comments. Null if there is no file.
pub fn read(path: &Path) -> Result<Value, String> {
    if !path.exists() {
        return Ok(Value::Null);
    }
    let bytes = disk::read(path, DATA_FILE_BYTES).map_err(|error| error.to_string())?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    match path.extension().is_some_and(|extension| extension == "toml") {
        true => from_toml(&text),
        false => parse_json(&text),
    }
}

pub fn parse_json(text: &str) -> Result<Value, String> {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).map_err(|error| error.to_string())
}

/// The first of `names` in `folder` that can be read, such as a manifest that has several places.
pub fn first_of(folder: &Path, names: &[&str]) -> Option<Value> {
    names.iter().find_map(|name| read(&folder.join(name)).ok().filter(Value::is_object))
}

/// The text, or the texts in the list.
pub fn texts(value: &Value) -> impl Iterator<Item = &str> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str)
}

/// The members of an object, in the order written.
pub fn members(value: &Value) -> impl DoubleEndedIterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub path: PathBuf,
    pub values: Value,
}

#[derive(Clone, Debug, Default)]
pub struct Layers {
    /// Weakest first.
    pub found: Vec<Layer>,
    /// Every file that was looked for.
    pub sought: Vec<PathBuf>,
}

impl Layers {
    /// Adds a file as the strongest layer, unless it is one already.
    pub fn add(&mut self, path: PathBuf, agent: &str, notices: &mut Vec<Notice>) {
        if self.sought.contains(&path) {
            return;
        }
        self.sought.push(path.clone());
        match read(&path) {
            Ok(Value::Null) => {}
            Ok(values) => self.found.push(Layer { path, values }),
            Err(cause) => {
                let message = format!("{agent} can't use this file, and may not start: {cause}");
                notices.push(Notice { kind: NoticeKind::Settings, path, message });
            }
        }
    }

    /// Every value at a JSON pointer with its file, strongest first.
    pub fn all<'l>(&'l self, pointer: &str) -> impl Iterator<Item = (&'l Value, &'l Path)> {
        let layers = self.found.iter().rev();
        layers.filter_map(move |layer| Some((layer.values.pointer(pointer)?, &*layer.path)))
    }

    pub fn get(&self, pointer: &str) -> &Value {
        self.all(pointer).next().map_or(&Value::Null, |(value, _)| value)
    }

    /// The file that sets this flag to false, unless a stronger one overrides it.
    pub fn switches_off(&self, pointer: &str) -> Option<&Path> {
        self.all(pointer).next().filter(|(value, _)| **value == false).map(|(_, path)| path)
    }
}
