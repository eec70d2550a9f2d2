//! How wide the list is, and which of a skill's figures have room in it.

use super::pane::ListPane;
use crate::agent::AGENTS;
use crate::analysis::cost::TIER_LABELS;
use crate::analysis::history::DAYS;
use crate::config::Sort;
use crate::tui::context::AppContext;
use crate::tui::views::View;

/// The selection's bar, the sign before the name, and a space at the end.
pub const ROW_MARGINS: usize = 4;
const BORDERS: usize = 2;
pub const TOKENS: usize = 7;
pub const SCOPE: usize = 9;
pub const PERCENT: usize = 5;
pub const USES: usize = 11;
const PROBLEM: usize = 2;
const BARS: [usize; 2] = [4, 10];
/// A name gets up to this many columns before a figure that can be spared gets any.
pub const NAME_FIRST: usize = 26;
/// Room for a title such as `Skills 1,000`, and a status after a short name.
const SHORTEST_NAME: usize = 16;
/// Beside the skills, the preview keeps this many columns.
const PREVIEW: usize = 52;

/// The columns after a name in the Skills view.
#[derive(Clone, Copy, Default)]
pub struct SkillColumns {
    /// The cells of an estimate's bar. While there is a prompt, it is the only figure.
    pub bar: Option<usize>,
    pub has_scope: bool,
    /// For the first two tiers.
    pub has_tokens: [bool; 2],
}

impl SkillColumns {
    /// What fits in a row of `columns`. The figure that the list is sorted by always shows.
    pub fn within(columns: usize, list: &ListPane, is_ranked: bool) -> Self {
        let mut chosen = Self {
            bar: is_ranked.then_some(BARS[0]),
            has_scope: false,
            has_tokens: [Sort::Tier1, Sort::Tier2].map(|it| it == list.sort && !is_ranked),
        };
        let extras: [&dyn Fn(&mut Self); 4] = [
            &|it| it.bar = it.bar.map(|_| BARS[1]),
            &|it| it.has_tokens[0] = !is_ranked,
            &|it| it.has_tokens[1] = !is_ranked,
            &|it| it.has_scope = list.has_scopes && !is_ranked,
        ];
        let names = list.name_width.clamp(SHORTEST_NAME, NAME_FIRST);
        for add in extras {
            let mut more = chosen;
            add(&mut more);
            if ROW_MARGINS + names + more.width() > columns {
                break;
            }
            chosen = more;
        }
        chosen
    }

    fn width(self) -> usize {
        let tokens = self.has_tokens.iter().filter(|&&is_shown| is_shown).count() * TOKENS;
        self.bar.map_or(PROBLEM, |bar| 1 + bar + PERCENT)
            + usize::from(self.has_scope) * SCOPE
            + tokens
    }

    pub fn headings(self) -> String {
        let labels = TIER_LABELS.iter().zip(self.has_tokens).filter(|(_, is_shown)| *is_shown);
        let labels: String = labels.map(|(label, _)| format!("{label:>TOKENS$}")).collect();
        if self.bar.is_some() { "estimate".into() } else { labels.trim_start().into() }
    }
}

/// The pane's width beside the preview: what its rows need, up to about two fifths of the screen.
pub fn width(list: &ListPane, cx: AppContext) -> u16 {
    let screen = usize::from(cx.screen.width);
    let most = (screen * 2 / 5).clamp(36, 80);
    let named = BORDERS + ROW_MARGINS + list.name_width.max(SHORTEST_NAME);
    let of_skills = |is_ranked: bool| {
        // While a prompt is tried, the ranking is what is being read.
        let most = most.min(screen.saturating_sub(PREVIEW) + if is_ranked { 6 } else { 0 });
        most.min(
            named + SkillColumns::within(most.saturating_sub(BORDERS), list, is_ranked).width(),
        )
    };
    let needed = match list.view {
        View::Skills => of_skills(false).max(of_skills(cx.is_prompting)),
        View::Files => named + 8,
        View::Changes => named + 10,
        View::Budget | View::Fit => named + 20,
        View::History => named + USES + DAYS,
        View::Agents => named + 3 * AGENTS.len(),
        View::Search | View::Overlap => most,
    };
    needed.min(most) as u16
}
