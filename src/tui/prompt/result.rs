//! A prediction, laid out: the ranking for the list, and the verdict in words for under it.

use std::ops::Range;

use ratatui::text::{Line, Span};

use crate::agent::ListedSkill;
use crate::analysis::tester::{Prediction, Prompt, Ranked, Verdict};
use crate::base::text::one_line;
use crate::library::SkillId;
use crate::render::Theme;
use crate::tui::analysis::Analysis;
use crate::tui::cover::Cover;
use crate::tui::widgets::compact;

pub struct PromptResult {
    pub prompt: String,
    pub ranking: Vec<Ranked>,
    pub fires: Vec<ListedSkill>,
    pub is_call: bool,
    /// The words of the prompt that matched the best skill.
    pub marks: Vec<Range<usize>>,
    pub verdict: Line<'static>,
    pub detail: Line<'static>,
}

impl PromptResult {
    pub fn of(analysis: &Analysis, text: &str, theme: &Theme) -> Self {
        let prediction = analysis.tester.predict(&Prompt::new(text));
        let detail = detail(&prediction, theme);
        let Prediction { outcome, headline, matches, .. } = prediction;
        let (sign, style) = match outcome.verdict {
            Verdict::Fires(_) | Verdict::Called => ("✓", theme.good),
            Verdict::CloseCall(_) => ("≈", theme.warning),
            Verdict::Nothing | Verdict::UnknownCall => ("○", theme.title),
            Verdict::Refused { .. } => ("✗", theme.error),
        };
        let mut verdict =
            Line::from(Span::styled(format!("{sign} {}", one_line(&headline)), style.bold()));
        if let Some(context) = analysis.context_cost(text, &outcome.loaded()) {
            let summary = format!(" · {}", one_line(&context.summary(compact)));
            verdict.push_span(Span::styled(summary, theme.muted));
        }
        let (prompt, is_call) = (text.to_owned(), outcome.is_call());
        Self {
            prompt,
            ranking: outcome.ranking,
            fires: outcome.fires,
            is_call,
            marks: matches,
            verdict,
            detail,
        }
    }

    /// Maps the skills to their ids in a new library.
    pub fn renumber(&mut self, moved: &[Option<SkillId>]) {
        let follow = |it: &mut ListedSkill| {
            it.id().and_then(|old| moved[old]).map(|to| *it = ListedSkill::Own(to))
        };
        self.ranking.retain_mut(|ranked| follow(&mut ranked.skill).is_some());
        self.fires.retain_mut(|skill| follow(skill).is_some());
    }
}

/// The one line that there is room for under the verdict.
fn detail(
    Prediction { evidence, caveats, usage, .. }: &Prediction,
    theme: &Theme,
) -> Line<'static> {
    if let Some(caveat) = caveats.first() {
        return Line::styled(format!("! {}", one_line(caveat)), theme.warning);
    }
    if let Some(usage) = usage {
        return Line::styled(one_line(&Cover::On.apply(usage)), theme.muted);
    }
    let lists =
        evidence.iter().flat_map(|it| it.lists(5)).filter(|(_, phrases)| !phrases.is_empty());
    let spans = lists.flat_map(|(label, phrases)| {
        [Span::styled(format!("{label} "), theme.muted), (one_line(&phrases) + "  ").into()]
    });
    spans.collect()
}
