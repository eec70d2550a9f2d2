//! The row below the top bar, which shows while the user's own sessions contradict skilltui.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Span;

use crate::render::cut;
use crate::tui::context::AppContext;

pub fn draw_banner(cx: AppContext, frame: &mut Frame, area: Rect) {
    let discrepancies = &cx.analysis.discrepancies;
    let Some(headline) = discrepancies.headline() else { return };
    let hint = if discrepancies.drift.is_some() { " · see History" } else { "" };
    let text = cut(&format!(" ! {headline}{hint}"), area.width.into());
    frame.render_widget(Span::styled(text, cx.theme.warning), area);
}
