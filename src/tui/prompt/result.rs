//! A prediction, laid out: the ranking for the list, and the verdict in words for under it.

use std::ops::Range;
use std::sync::Arc;

use ratatui::text::{Line, Span};

use crate::agent::ListedSkill;
use crate::analysis::tester::{Evidence, Outcome, Part, Prediction, Readings, Verdict};
use crate::base::text::one_line;
use crate::library::SkillId;
use crate::render::{Theme, cut};
use crate::tui::analysis::Analysis;
use crate::tui::cover::Cover;
use crate::tui::widgets::compact;

/// A prompt that differs from the last by no more than this many bytes at its end is still being typed.
const FEW_KEYS: usize = 12;

const SENTENCE_COLUMNS: usize = 28;

/// How far the prediction has come. Each stage replaces the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Quick,
    Read,
    Explained,
}

/// The prediction explains this skill, so no page need do it again.
pub struct BestSkill {
    pub skill: ListedSkill,
    /// `None` until the last stage.
    pub evidence: Option<Arc<Evidence>>,
}

pub struct PromptResult {
    pub prompt: String,
    pub outcome: Outcome,
    pub stage: Stage,
    /// For the best skill, in the last stage.
    evidence: Option<Arc<Evidence>>,
    /// The words of the prompt that count for the best skill.
    pub marks: Vec<Range<usize>>,
    pub verdict: Line<'static>,
    pub detail: Line<'static>,
}

impl PromptResult {
    pub fn of(
        analysis: &Analysis,
        text: &str,
        prediction: Prediction,
        stage: Stage,
        theme: &Theme,
    ) -> Self {
        let detail = detail(&prediction, theme);
        let Prediction { outcome, headline, evidence, .. } = prediction;
        let (sign, style) = match outcome.verdict {
            _ if stage == Stage::Quick && !outcome.is_call() => ("…", theme.text),
            _ if outcome.is_close => ("≈", theme.warning),
            Verdict::Fires(_) | Verdict::Called => ("✓", theme.good),
            Verdict::Nothing | Verdict::UnknownCall => ("○", theme.title),
            Verdict::Refused { .. } => ("✗", theme.error),
        };
        let mut verdict =
            Line::from(Span::styled(format!("{sign} {}", one_line(&headline)), style.bold()));
        if let Some(context) = analysis.context_cost(text, &outcome.loaded()) {
            let summary = format!(" · {}", one_line(&context.summary(compact)));
            verdict.push_span(Span::styled(summary, theme.muted));
        }
        let words = evidence.iter().flat_map(|it| it.of_part(Part::Prompt, true));
        let marks = words.map(|word| word.range.clone()).collect();
        let evidence = evidence.map(Arc::new);
        Self { prompt: text.to_owned(), outcome, stage, evidence, marks, verdict, detail }
    }

    pub fn best(&self) -> Option<BestSkill> {
        Some(BestSkill {
            skill: self.outcome.ranking.first()?.skill,
            evidence: self.evidence.clone(),
        })
    }

    /// Whether `text` is this prompt, a few keys on.
    fn leads_to(&self, text: &str) -> bool {
        let common = self.prompt.bytes().zip(text.bytes()).take_while(|(a, b)| a == b).count();
        common > 0 && self.prompt.len().max(text.len()) - common <= FEW_KEYS
    }

    pub fn readings_for(&self, text: &str) -> Readings {
        if self.leads_to(text) { self.outcome.readings.clone() } else { Readings::new() }
    }

    /// Keeps the last explanation of the same skill until the new one comes, so that the line does not blink.
    pub fn follow(&mut self, earlier: Self) {
        let best = |it: &Self| it.outcome.ranking.first().map(|best| best.skill);
        let is_pending = self.stage != Stage::Explained && self.detail.width() == 0;
        if is_pending && earlier.leads_to(&self.prompt) && best(self) == best(&earlier) {
            self.detail = earlier.detail;
            if self.prompt.starts_with(&earlier.prompt) {
                self.marks = earlier.marks;
            }
        }
    }

    /// Maps the skills to their ids in a new library.
    pub fn renumber(&mut self, moved: &[Option<SkillId>]) {
        let follow = |it: &mut ListedSkill| {
            it.id().and_then(|old| moved[old]).map(|to| *it = ListedSkill::Own(to))
        };
        self.outcome.readings.clear();
        self.evidence = None;
        self.outcome.ranking.retain_mut(|ranked| follow(&mut ranked.skill).is_some());
        self.outcome.fires.retain_mut(|skill| follow(skill).is_some());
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
    let mut line = Line::default();
    for (is_for, label, style) in [(true, "for ", theme.good), (false, "against ", theme.error)] {
        let factors = evidence.iter().flat_map(|it| &it.factors).filter(|it| it.is_for == is_for);
        let texts = factors.map(|it| match it.part {
            Part::Prompt => it.text.clone(),
            Part::Description => format!("“{}”", cut(&it.text, SENTENCE_COLUMNS)),
        });
        let texts = texts.take(4).collect::<Vec<_>>().join(", ");
        if !texts.is_empty() {
            line.extend([Span::styled(label, style), (one_line(&texts) + "  ").into()]);
        }
    }
    line
}
