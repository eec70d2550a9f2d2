//! The prediction for a prompt: the ranking for the list, and the verdict in words for under it.

use std::ops::Range;

use ratatui::text::{Line, Span};

use super::explain::covered_evidence;
use crate::agent::claude::Holder;
use crate::agent::claude::expand::Call;
use crate::analysis::cost::{Context, ListingCost};
use crate::analysis::tester::{Evidence, Outcome, Prompt, Ranked, Verdict};
use crate::base::text::{one_line, percent};
use crate::render::Theme;
use crate::tui::analysis::{Analysis, SkillId};
use crate::tui::cover::Cover;
use crate::tui::widgets::compact;

pub struct PromptResult {
    pub prompt: String,
    pub ranking: Vec<Ranked>,
    pub fires: Vec<Holder>,
    pub is_call: bool,
    /// The words of the prompt that matched the best skill.
    pub marks: Vec<Range<usize>>,
    pub verdict: Line<'static>,
    pub detail: Line<'static>,
}

impl PromptResult {
    pub fn of(analysis: &Analysis, text: &str, theme: &Theme) -> Self {
        let (tester, prompt) = (&analysis.tester, Prompt::new(text));
        let outcome = tester.test(&prompt);
        let is_call = outcome.is_call();
        let (sign, style) = match outcome.verdict {
            Verdict::Fires(_) | Verdict::Called(_) => ("✓", theme.good),
            Verdict::CloseCall(_) => ("≈", theme.warning),
            Verdict::Nothing | Verdict::UnknownCall => ("○", theme.title),
            Verdict::Refused { .. } => ("✗", theme.error),
        };
        let headline = format!("{sign} {}", one_line(&outcome.headline(&tester.library)));
        let context = Span::styled(one_line(&context(analysis, text, &outcome)), theme.muted);
        let verdict = Line::from(vec![Span::styled(headline, style.bold()), context]);
        let (mut detail, mut marks) = (Line::default(), Vec::new());
        let best = outcome.ranking.first().filter(|_| !is_call);
        if let Some((candidate, why)) = best.and_then(|best| tester.explain(text, best.holder)) {
            marks = why.matches.iter().map(|met| met.prompt.clone()).collect();
            let Evidence { matched, against, missing } =
                covered_evidence(Cover::On, text, candidate, &why);
            for (label, words) in [("met ", matched), ("against ", against), ("lacks ", missing)] {
                if !words.is_empty() {
                    detail.push_span(Span::styled(label, theme.muted));
                    detail.push_span(one_line(&words[..words.len().min(5)].join(", ")) + "  ");
                }
            }
        }
        if let Some(Ranked { holder, score }) = tester.lost_to_budget(&prompt, &outcome) {
            let (name, score) = (one_line(tester.library.name_of(holder)), percent(score));
            let loss =
                format!("! {name} would win at {score}, but the budget drops its description");
            detail = Line::styled(loss, theme.warning);
        }
        let Outcome { ranking, fires, .. } = outcome;
        if is_call && let Some(entry) = ranking.first().and_then(|best| best.holder.entry()) {
            let entry = &tester.library.entries[entry];
            let hint = entry.skill.frontmatter.text("argument-hint").unwrap_or_default();
            let hint = Cover::On.apply(&hint);
            detail = Line::styled(one_line(&format!("/{} {hint}", entry.name)), theme.muted);
        }
        Self { prompt: text.to_owned(), ranking, fires, is_call, marks, verdict, detail }
    }

    /// Maps the skills to their ids in a new library.
    pub fn renumber(&mut self, moved: &[Option<SkillId>]) {
        let follow = |it: &mut Holder| {
            it.entry().and_then(|old| moved[old]).map(|to| *it = Holder::Entry(to))
        };
        self.ranking.retain_mut(|ranked| follow(&mut ranked.holder).is_some());
        self.fires.retain_mut(|holder| follow(holder).is_some());
    }
}

/// The context before and after the winner loads, and a file that it may read next.
fn context(analysis: &Analysis, prompt: &str, outcome: &Outcome) -> String {
    let library = &analysis.library;
    let Some(entry) = outcome.fires.first().and_then(|holder| holder.entry()) else {
        return String::new();
    };
    let listing = analysis.listing_cost.unwrap_or_else(|| ListingCost::of(library));
    let arguments = Call::parse(prompt).filter(|_| outcome.is_call()).map_or("", |it| it.arguments);
    let Context { before, after } =
        Context::of(&library.alone(entry), listing, prompt, Some((0, arguments)));
    let files = analysis.files(entry);
    let read = files.likely_reads(prompt).first().map_or_else(String::new, |cost| {
        format!(" (+{} {})", compact(cost.tokens.unwrap_or(0)), cost.file.relative)
    });
    format!(" · context {} → {} tokens{read}", compact(before), compact(after))
}
