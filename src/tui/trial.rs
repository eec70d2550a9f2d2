//! The typed prompt, tested: the ranking for the list, and the verdict in words for under it.

use std::ops::Range;

use ratatui::text::{Line, Span};

use super::app::{App, Known, View};
use super::input::Input;
use super::widgets::compact;
use crate::agent::claude::Holder;
use crate::agent::claude::expand::Call;
use crate::analysis::cost::{Context, ListingCost, Tier3};
use crate::analysis::tester::{Evidence, Outcome, Prompt, Ranked, Verdict};
use crate::base::text::{one_line, percent};
use crate::render::Theme;

pub struct Trial {
    pub prompt: String,
    pub ranking: Vec<Ranked>,
    pub fires: Vec<Holder>,
    pub is_call: bool,
    /// The words of the prompt that met the best skill.
    pub marks: Vec<Range<usize>>,
    pub verdict: Line<'static>,
    pub detail: Line<'static>,
}

impl Trial {
    pub fn of(known: &Known, text: &str, theme: &Theme) -> Self {
        let (tester, prompt) = (&known.tester, Prompt::new(text));
        let outcome = tester.test(&prompt);
        let is_call = outcome.is_call();
        let (sign, style) = match outcome.verdict {
            Verdict::Fires(_) | Verdict::Called(_) => ("✓", theme.good),
            Verdict::CloseCall(_) => ("≈", theme.warning),
            Verdict::Nothing | Verdict::UnknownCall => ("○", theme.title),
            Verdict::Refused { .. } => ("✗", theme.error),
        };
        let headline = format!("{sign} {}", one_line(&outcome.headline(&tester.library)));
        let context = Span::styled(one_line(&context(known, text, &outcome)), theme.muted);
        let verdict = Line::from(vec![Span::styled(headline, style.bold()), context]);
        let (mut detail, mut marks) = (Line::default(), Vec::new());
        let best = outcome.ranking.first().filter(|_| !is_call);
        if let Some((candidate, why)) = best.and_then(|best| tester.explain(text, best.holder)) {
            marks = why.matches.iter().map(|met| met.prompt.clone()).collect();
            let Evidence { matched, against, missing } = Evidence::of(text, &candidate, &why);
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
            detail = Line::styled(one_line(&format!("/{} {hint}", entry.name)), theme.muted);
        }
        Self { prompt: text.to_owned(), ranking, fires, is_call, marks, verdict, detail }
    }

    /// Follows the entries to their places in a new library.
    pub fn renumber(&mut self, moved: impl Fn(usize) -> Option<usize>) {
        let follow =
            |it: &mut Holder| it.entry().and_then(&moved).map(|to| *it = Holder::Entry(to));
        self.ranking.retain_mut(|ranked| follow(&mut ranked.holder).is_some());
        self.fires.retain_mut(|holder| follow(holder).is_some());
    }
}

/// The context before and after the winner loads, and a file that it may read next.
fn context(known: &Known, prompt: &str, outcome: &Outcome) -> String {
    let library = &known.tester.library;
    let Some(entry) = outcome.fires.first().and_then(|holder| holder.entry()) else {
        return String::new();
    };
    let listing = known.listing_cost.unwrap_or_else(|| ListingCost::of(library));
    let arguments = Call::parse(prompt).filter(|_| outcome.is_call()).map_or("", |it| it.arguments);
    let Context { before, after } =
        Context::of(&library.alone(entry), listing, prompt, Some((0, arguments)));
    let files = Tier3::of(library, entry);
    let read = files.likely_reads(prompt).first().map_or_else(String::new, |cost| {
        format!(" (+{} {})", compact(cost.tokens.unwrap_or(0)), cost.file.relative)
    });
    format!(" · context {} → {} tokens{read}", compact(before), compact(after))
}

impl App {
    pub fn take_trial(&mut self, trial: Option<Trial>) {
        if trial.is_none() && self.trial.is_none() {
            return;
        }
        let text = |trial: &Option<Trial>| trial.as_ref().map(|trial| trial.prompt.clone());
        let is_new = trial.is_some() && text(&trial) != text(&self.trial);
        let is_new = std::mem::take(&mut self.list.follows_best) || is_new;
        self.trial = trial;
        self.learned += 1;
        match is_new && self.view == View::Skills && self.editor.is_none() {
            true => self.restart_list(),
            false => self.refill_list(),
        }
    }

    /// The `/name` that Tab would complete the prompt to.
    pub fn completion(&self) -> Option<String> {
        let typed = self.prompt.text().strip_prefix('/')?;
        let name = self.library().name_of(self.list.row()?.holder()?);
        (!typed.contains(char::is_whitespace)).then(|| format!("/{name} "))
    }

    /// Puts `text` to the test in place of the prompt.
    pub fn try_prompt(&mut self, text: &str) {
        self.prompt = Input::new(text);
        if self.editor.is_none() {
            self.list.filter = Input::default();
            self.show_view(View::Skills);
        }
    }
}
