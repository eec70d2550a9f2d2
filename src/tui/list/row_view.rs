//! Draws one row of the list: a sign, a name and its figures.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::columns::{NAME_FIRST, PERCENT, ROW_MARGINS, SCOPE, SkillColumns, TOKENS, USES};
use super::excerpt::excerpt;
use super::pane::ListPane;
use super::rows::ListRow;
use crate::agent::claude::overrides::Override;
use crate::agent::{Claim, ListedSkill, Switch};
use crate::analysis::cost::{ADVISED_TIER1, ADVISED_TIER2};
use crate::analysis::fit::Basis;
use crate::analysis::history::DAYS;
use crate::analysis::lint::Severity;
use crate::analysis::search::Hit;
use crate::analysis::tester::NO_SKILL;
use crate::base::text::{percent, thousands};
use crate::library::SkillId;
use crate::render::{cut, mark, width};
use crate::tui::analysis::is_about_budget;
use crate::tui::changes::level_style;
use crate::tui::context::AppContext;
use crate::tui::prompt::PromptPane;
use crate::tui::views::View;
use crate::tui::widgets::{ShortName, compact, gauge, left};
use crate::tui::widgets::{extent_sign, severity_sign, status_sign};

pub struct RowRenderer<'a> {
    pub list: &'a ListPane,
    pub prompt: &'a PromptPane,
    pub cx: AppContext<'a>,
    pub columns: usize,
    pub figures: SkillColumns,
    pub is_selected: bool,
}

impl RowRenderer<'_> {
    pub fn row(&self, row: &ListRow) -> Line<'static> {
        let theme = self.cx.theme;
        match row {
            ListRow::Skill(listed, _) if self.cx.view == View::History => self.uses(*listed),
            ListRow::Overview => {
                self.line("≡ ".into(), "All skills".into(), Span::default(), Vec::new())
            }
            ListRow::Skill(listed, score) => self.skill(*listed, *score),
            ListRow::NoSkill(score) => self.no_skill(*score),
            ListRow::Claim(claim) => self.claim(claim),
            ListRow::Changed(skill) => self.changed(*skill),
            ListRow::Step(step) => self.step(*step),
            ListRow::Group(group) => self.group(*group),
            ListRow::Compared(position, _) => self.compared(*position),
            ListRow::File(node) => {
                let figure = Span::styled(format!(" {:>7}", node.figure), theme.muted);
                let lines = Span::styled(node.lines.clone(), theme.border);
                let style = if node.file.is_some() { Style::new() } else { theme.info };
                self.line(lines, Span::styled(&node.name, style), Span::default(), vec![figure])
            }
            ListRow::FoundFile(file) => {
                let title = ShortName::new(
                    &self.list.found.files[*file].title,
                    self.columns.saturating_sub(2),
                );
                Line::styled(format!(" {}", title.text), theme.title)
            }
            ListRow::Hit(file, hit) => self.hit(&self.list.found.files[*file].hits[*hit]),
            ListRow::Divider(text) => {
                Line::styled(format!("{:╌^1$}", format!(" {text} "), self.columns), theme.warning)
            }
        }
    }

    /// The name gets what `sign` and `figures` leave, and `word` shows if the name leaves room.
    fn line(
        &self,
        sign: Span<'static>,
        name: Span,
        word: Span<'static>,
        figures: Vec<Span<'static>>,
    ) -> Line<'static> {
        let theme = self.cx.theme;
        let taken = 2 + sign.width() + figures.iter().map(Span::width).sum::<usize>();
        let room = self.columns.saturating_sub(taken);
        let style = if self.is_selected { theme.selected_name } else { name.style };
        let short = ShortName::new(&name.content, room);
        let spare = room.saturating_sub(width(&short.text));
        let word = if word.width() < spare { word } else { Span::default() };
        let mut text = Line::from(Span::styled(&short.text, style));
        if self.cx.view.lists_skills() {
            let prefix = name.content.rfind(':').filter(|_| !self.is_selected);
            text = mark(&text, prefix.map(|end| 0..short.locate(end) + 1).as_slice(), theme.muted);
            let marks = self.list.terms.marks(&name.content).into_iter().map(|at| short.locate(at));
            let marked =
                if self.is_selected { Style::new().underlined() } else { theme.matched.not_dim() };
            text = mark(&text, &marks.map(|at| at..at + 1).collect::<Vec<_>>(), marked);
        }
        let text = text.into_iter().map(|span| Span::styled(span.content.into_owned(), span.style));
        let gap = " ".repeat(spare - word.width()).into();
        self.selectable([sign].into_iter().chain(text).chain([gap, word]).chain(figures))
    }

    fn selectable(&self, spans: impl IntoIterator<Item = Span<'static>>) -> Line<'static> {
        let theme = self.cx.theme;
        let bar = Span::styled(if self.is_selected { "▌" } else { " " }, theme.accent);
        let line: Line = [bar].into_iter().chain(spans).collect();
        if self.is_selected { line.style(theme.selection) } else { line }
    }

    fn hit(&self, hit: &Hit) -> Line<'static> {
        let (theme, number) = (self.cx.theme, format!("{:>4} ", hit.line));
        let style = if self.is_selected { theme.found } else { theme.matched };
        let text = excerpt(hit, self.columns.saturating_sub(number.len() + 2), style, theme);
        self.selectable([Span::styled(number, theme.muted)].into_iter().chain(text))
    }

    fn named(&self, listed: ListedSkill, word: bool, figures: Vec<Span<'static>>) -> Line<'static> {
        let (theme, library) = (self.cx.theme, self.cx.library());
        let entry = listed.id().map(|entry| &library.entries[entry]);
        let (sign, status, style) = match entry {
            Some(entry) => status_sign(entry, theme),
            None if library.status_of(listed).is_over_budget() => ("◐", "bundled", theme.muted),
            None => ("●", "bundled", theme.muted),
        };
        let is_seen = entry.is_some_and(|entry| entry.status.is_in_listing());
        let name =
            Span::styled(library.name_of(listed), if is_seen { Style::new() } else { theme.muted });
        let status = Span::styled(
            if word && status != "listed" { status } else { "" },
            if sign == "✗" { style } else { theme.muted },
        );
        let (sign, style) =
            if self.list.marked.contains(&listed) { ("✓", theme.key) } else { (sign, style) };
        self.line(Span::styled(format!("{sign} "), style), name, status, figures)
    }

    fn estimate(&self, score: f32, is_winner: bool) -> Vec<Span<'static>> {
        let theme = self.cx.theme;
        let figure = format!("{:>PERCENT$}", percent(score));
        // Past the contenders a bar would be empty, and the name has better use for its room.
        if score < 0.005 {
            return vec![Span::styled(figure, theme.muted)];
        }
        let style = if is_winner { theme.good } else { theme.accent };
        let mut figures = vec![" ".into()];
        figures.extend(gauge(score.into(), self.figures.bar.unwrap_or(0), style, theme));
        figures.push(figure.into());
        figures
    }

    fn no_skill(&self, score: f32) -> Line<'static> {
        let is_winner = self.prompt.result.as_ref().is_some_and(|it| it.outcome.fires.is_empty());
        let figures = self.estimate(score, is_winner);
        self.line(
            "  ".into(),
            Span::styled(NO_SKILL, Style::new().italic()),
            Span::default(),
            figures,
        )
    }

    fn skill(&self, listed: ListedSkill, score: Option<f32>) -> Line<'static> {
        let (cx, theme) = (self.cx, self.cx.theme);
        let mut figures = Vec::new();
        let fires = self
            .prompt
            .result
            .as_ref()
            .is_some_and(|result| result.outcome.fires.contains(&listed));
        let is_call = self.prompt.result.as_ref().is_some_and(|result| result.outcome.is_call());
        if let Some(score) = score.filter(|_| fires || !is_call) {
            let name = cx.library().name_of(listed);
            if let Some(tally) = self.prompt.live_tally().filter(|tally| tally.count(name) > 0) {
                let real = format!(" live {}/{}", tally.count(name), tally.answers.len());
                figures.push(Span::styled(real, theme.info.bold()));
            }
            figures.extend(self.estimate(score, fires));
        } else if let (Some(entry), None) = (listed.id(), &self.prompt.result) {
            figures.push(self.worst_problem(entry));
            if self.figures.has_scope {
                let scope = left(cx.library().entries[entry].scope.label(), SCOPE - 1);
                figures.push(Span::styled(format!(" {scope}"), theme.muted));
            }
        }
        figures.extend(self.tokens(listed.id()));
        self.named(listed, true, figures)
    }

    /// Blank for a bundled skill, and until they are counted.
    fn tokens(&self, skill: Option<SkillId>) -> impl Iterator<Item = Span<'static>> {
        let theme = self.cx.theme;
        let (always, on_use) = skill.and_then(|it| self.cx.analysis.facts[it].tokens).unzip();
        let tiers =
            [(always, 2 * ADVISED_TIER1), (on_use, ADVISED_TIER2)].map(|(tokens, heavy)| {
                let style = if tokens > Some(heavy) { theme.warning } else { theme.muted };
                Span::styled(format!("{:>TOKENS$}", tokens.map(compact).unwrap_or_default()), style)
            });
        tiers
            .into_iter()
            .zip(self.figures.has_tokens)
            .filter_map(|(it, is_shown)| is_shown.then_some(it))
    }

    /// A dropped description has a sign of its own, and a hint needs none.
    fn worst_problem(&self, entry: SkillId) -> Span<'static> {
        let mut problems =
            self.cx.analysis.problems_of(entry).iter().filter(|it| !is_about_budget(it));
        let worst = problems.next().map(|it| it.severity()).filter(|&it| it != Severity::Hint);
        let (sign, style) =
            worst.map_or((" ", Style::new()), |it| severity_sign(it, self.cx.theme));
        Span::styled(format!(" {sign}"), style)
    }

    fn uses(&self, listed: ListedSkill) -> Line<'static> {
        let theme = self.cx.theme;
        let days = self
            .columns
            .saturating_sub(ROW_MARGINS + self.list.name_width.min(NAME_FIRST) + 1 + USES)
            .min(DAYS);
        let figures = listed.id().and_then(|entry| self.cx.analysis.uses_of(entry)).map(|uses| {
            let recent = uses.sparkline().chars().skip(DAYS - days).collect::<String>();
            let counts = format!(" {:>5}{:>5}", compact(uses.by_model), compact(uses.by_user));
            vec![Span::styled(recent, theme.accent), counts.into()]
        });
        self.named(listed, figures.is_none(), figures.unwrap_or_default())
    }

    fn claim(&self, claim: &Claim) -> Line<'static> {
        let usage = if claim.usage > 0.0 { format!("{:.1}", claim.usage) } else { "·".into() };
        let figures = format!(" {usage:>4} {:>6}", thousands(claim.width));
        self.named(claim.skill, true, vec![Span::styled(figures, self.cx.theme.muted)])
    }

    fn changed(&self, position: usize) -> Line<'static> {
        let (report, theme) = (self.cx.analysis.changes.report(), self.cx.theme);
        let Some(skill) = report.and_then(|it| it.skills.get(position)) else {
            return Line::default();
        };
        let sign =
            Span::styled(format!("{} ", skill.level().sign()), level_style(skill.level(), theme));
        let word = Span::styled(skill.presence().label(), theme.muted);
        self.line(sign, Span::raw(&skill.name), word, Vec::new())
    }

    fn compared(&self, position: usize) -> Line<'static> {
        let theme = self.cx.theme;
        let comparison = self.cx.analysis.agents.as_ref();
        let Some(skill) = comparison.and_then(|it| it.skills.get(position)) else {
            return Line::default();
        };
        let signs = skill.sights.iter().map(|sight| {
            let (sign, style) = extent_sign(sight.extent, theme);
            Span::styled(format!("  {sign}"), style)
        });
        let drift = Span::styled(if skill.has_drifted() { "≠ " } else { "  " }, theme.warning);
        self.line(drift, skill.name.as_str().into(), Span::default(), signs.collect())
    }

    fn step(&self, position: usize) -> Line<'static> {
        let theme = self.cx.theme;
        let Some(step) = self.cx.analysis.fit.report().and_then(|it| it.steps.get(position)) else {
            return Line::default();
        };
        let (tick, style) =
            if step.is_ticked { ("[x] ", Style::new()) } else { ("[ ] ", theme.muted) };
        let sign = if step.basis == Basis::Raise { "+" } else { "" };
        let columns = format!(" {:>5}", format!("{sign}{}", compact(step.columns)));
        // The usual action gives way to a long name.
        let action = Span::styled(format!(" {}", step.action()), theme.muted);
        let (word, figures) = match step.change {
            Override::Skill(_, Switch::NameOnly) => (action, vec![columns.into()]),
            _ => (Span::default(), vec![action, columns.into()]),
        };
        self.line(Span::styled(tick, theme.key), Span::styled(step.subject(), style), word, figures)
    }

    fn group(&self, group: usize) -> Line<'static> {
        let (cx, theme) = (self.cx, self.cx.theme);
        let Some(group) = cx.analysis.overlaps.as_ref().and_then(|it| it.get(group)) else {
            return Line::default();
        };
        let names = group.members.iter().map(|&it| cx.library().name_of(it));
        let names: Vec<_> = names.map(|name| name.rsplit(':').next().unwrap_or(name)).collect();
        let is_strong = group.strength >= crate::rank::STRONG_OVERLAP;
        let style = if is_strong { theme.warning } else { theme.accent };
        let figures = vec![Span::styled(format!("{:>5}", percent(group.strength)), style)];
        let count = Span::styled(format!("{} ", names.len()), theme.muted);
        let names =
            cut(&names.join(", "), self.columns.saturating_sub(2 + count.width() + PERCENT));
        self.line(count, names.into(), Span::default(), figures)
    }
}
