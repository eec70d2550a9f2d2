//! The shapes that Claude Code demands of values in its JSON files, and how a value misses one.

pub mod hooks;

use serde_json::Value;

#[derive(Clone, Copy)]
pub enum Shape {
    Any,
    Text,
    Flag,
    Number,
    /// One of these words, which spaces part.
    OneOf(&'static str),
    /// A value that passes a test, and how to describe such a one.
    That(&'static str, fn(&Value) -> bool),
    List(&'static Shape),
    /// An object with any keys.
    Map(&'static Shape),
    /// An object, whose other keys are ignored.
    Object(&'static [Keys]),
    /// An object with no other keys.
    Closed(&'static [Keys]),
    /// The shape that a function picks for the value.
    Picked(fn(&Value) -> Shape),
    All(&'static [Shape]),
}

/// Keys, which spaces part, and the shape of each. A key that ends in `!` is required.
pub type Keys = (&'static str, Shape);

pub const TEXTS: Shape = Shape::List(&Shape::Text);
pub const OBJECT: Shape = Shape::Map(&Shape::Any);
pub const LIST: Shape = Shape::List(&Shape::Any);

/// Where a value has the wrong shape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// The keys and positions that lead to it, outermost first.
    pub path: Vec<String>,
    pub problem: String,
}

impl std::fmt::Display for Mismatch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.path[..] {
            [] => write!(f, "it {}", self.problem),
            path => write!(f, "\"{}\" {}", path.join("."), self.problem),
        }
    }
}

impl Shape {
    /// Fails with the first mismatch.
    pub fn check(self, value: &Value) -> Result<(), Mismatch> {
        let wrong = |expected: &str| mismatch(format!("must be {expected}"));
        let must_be = |fits: bool, expected: &str| if fits { Ok(()) } else { Err(wrong(expected)) };
        let members = || value.as_object().ok_or_else(|| wrong("an object"));
        match self {
            Self::Any => Ok(()),
            Self::Text => must_be(value.is_string(), "a string"),
            Self::Flag => must_be(value.is_boolean(), "true or false, without quotes"),
            Self::Number => must_be(value.is_number(), "a number"),
            Self::OneOf(words) if words.split(' ').any(|word| value == word) => Ok(()),
            Self::OneOf(words) => Err(wrong(&format!("\"{}\"", words.replace(' ', "\" or \"")))),
            Self::That(expected, fits) => must_be(fits(value), expected),
            Self::List(shape) => {
                let mut items = value.as_array().ok_or_else(|| wrong("a list"))?.iter().enumerate();
                items.try_for_each(|(at, item)| shape.check(item).map_err(|it| it.within(at)))
            }
            Self::Map(shape) => members()?
                .iter()
                .try_for_each(|(key, member)| shape.check(member).map_err(|it| it.within(key))),
            Self::Object(keys) => {
                let members = members()?;
                each_key(keys).try_for_each(|(key, is_required, shape)| match members.get(key) {
                    Some(member) => shape.check(member).map_err(|it| it.within(key)),
                    None if is_required => Err(mismatch(format!("has no \"{key}\""))),
                    None => Ok(()),
                })
            }
            Self::Closed(keys) => {
                match members()?.keys().find(|key| each_key(keys).all(|(known, ..)| known != *key))
                {
                    Some(key) => Err(mismatch("is no key that belongs here".into()).within(key)),
                    None => Self::Object(keys).check(value),
                }
            }
            Self::Picked(pick) => pick(value).check(value),
            Self::All(shapes) => shapes.iter().try_for_each(|shape| shape.check(value)),
        }
    }
}

impl Mismatch {
    fn within(mut self, key: impl ToString) -> Self {
        self.path.insert(0, key.to_string());
        self
    }
}

fn mismatch(problem: String) -> Mismatch {
    Mismatch { path: Vec::new(), problem }
}

fn each_key(keys: &[Keys]) -> impl Iterator<Item = (&'static str, bool, Shape)> {
    keys.iter().flat_map(|&(names, shape)| {
        names.split(' ').map(move |name| (name.trim_end_matches('!'), name.ends_with('!'), shape))
    })
}
