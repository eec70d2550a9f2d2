//! The Files tab: a skill's files as a tree.

use ratatui::text::Span;

use super::context::PreviewContext;
use crate::base::text::counted;
use crate::library::SkillId;
use crate::render::width;
use crate::tui::list::{TreeNode, tree_nodes};
use crate::tui::preview::{PreviewBuilder, Target};
use crate::tui::widgets::left;

pub fn page(cx: &PreviewContext, out: &mut PreviewBuilder, at: SkillId) {
    let (entry, tier3, theme) = (cx.entry(at), cx.analysis.files(at), out.theme);
    cx.header(out, at);
    out.muted(cx.library.shorten(entry.folder()));
    out.blank_line();
    for TreeNode { lines, name, file, figure } in tree_nodes(entry, &tier3) {
        let name = left(&name, out.width.min(64).saturating_sub(width(&lines) + figure.len() + 1));
        let lines = Span::styled(lines, theme.border);
        match file {
            Some(file) => out.hotspot(Target::TreeFile(file), |out| {
                out.hanging(lines, [name.into(), Span::styled(format!(" {figure}"), theme.muted)]);
            }),
            None => out.hanging(lines, [Span::styled(name, theme.info)]),
        }
    }
    out.blank_line();
    let (files, tokens) =
        (counted(tier3.files.len(), "bundled file"), counted(tier3.tokens(), "token"));
    out.muted(format!("{files}, {tokens} if all documents are read. Enter browses them."));
    tier3.gaps.iter().for_each(|gap| out.bullet("!", theme.warning, gap));
}
