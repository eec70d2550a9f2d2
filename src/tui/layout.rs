//! Where the panes go.

use ratatui::layout::{Constraint, Layout, Margin, Rect};

use super::context::AppContext;

/// Below this many columns, one pane shows at a time.
const TWO_PANES: u16 = 80;

pub struct Areas {
    pub top: Rect,
    /// Empty unless there is something to say.
    pub banner: Rect,
    /// The list, or the editor's form. Empty while the preview covers it.
    pub list: Rect,
    /// Inside the list's border, whether or not it shows.
    pub list_rows: Rect,
    /// Empty while the list covers it.
    pub preview: Rect,
    /// Inside the preview's border and padding, whether or not it shows.
    pub preview_text: Rect,
    pub prompt: Rect,
    pub footer: Rect,
    /// Whether both panes show. If not, the one with the focus does.
    pub is_split: bool,
}

impl Areas {
    pub fn new(cx: AppContext, list_width: u16, prompt_height: u16) -> Self {
        use Constraint::{Fill, Length, Percentage};
        let banner = u16::from(cx.analysis.discrepancies.headline().is_some());
        let rows = [Length(1), Length(banner), Fill(1), Length(prompt_height), Length(1)];
        let [top, banner, main, prompt, footer] = Layout::vertical(rows).areas(cx.screen);
        let is_wide = main.width >= TWO_PANES && !cx.is_zoomed;
        let beside = |left| Layout::horizontal([left, Fill(1)]).areas(main);
        let [list, preview] = match (is_wide, cx.is_editing) {
            (true, false) => beside(Length(list_width)),
            (true, true) => beside(Percentage(50)),
            (false, true) => Layout::vertical([Percentage(55), Fill(1)]).areas(main),
            (false, false) => [main; 2],
        };
        let is_split = is_wide || cx.is_editing;
        let is_reading = cx.focus.is_in_preview();
        Self {
            top,
            banner,
            list: if is_split || !is_reading { list } else { Rect::ZERO },
            list_rows: list.inner(Margin::new(1, 1)),
            preview: if is_split || is_reading { preview } else { Rect::ZERO },
            preview_text: preview.inner(Margin::new(2, 1)),
            prompt,
            footer,
            is_split,
        }
    }
}
