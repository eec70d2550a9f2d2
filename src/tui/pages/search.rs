//! The Search view while no match is selected.

use super::context::PreviewContext;
use crate::base::text::counted;
use crate::tui::preview::PreviewBuilder;

pub fn page(cx: &PreviewContext, out: &mut PreviewBuilder) {
    let skills = counted(cx.library.entries.len(), "skill");
    out.paragraph([format!("Type a text to find it in {skills} and their files.").into()]);
    out.blank_line();
    out.muted(
        "↓ and ↑ show each match here. Letter case is ignored, and secrets are not searched.",
    );
}
