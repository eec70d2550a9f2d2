//! Whether secrets are covered. `base::secrets` finds them.

use std::borrow::Cow;

use crate::base::secrets;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    On,
    /// The user has asked to see them.
    Off,
}

impl Cover {
    /// Byte offsets in `text` hold in the result. Apply it before cutting or wrapping.
    pub fn apply(self, text: &str) -> Cow<'_, str> {
        match self {
            Self::On => secrets::covered(text),
            Self::Off => text.into(),
        }
    }
}
