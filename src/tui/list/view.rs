//! Draws the list: skills, claims on the budget, groups that overlap, or a skill's files.

use fuzzy_matcher::FuzzyMatcher;
use ratatui::Frame;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::pane::ListPane;
use super::rows::{ListRow, matcher, sort_name};
use crate::agent::claude::overrides::Override;
use crate::agent::{Claim, ListedSkill, Scope, Switch};
use crate::analysis::cost::{ADVISED_TIER1, ADVISED_TIER2};
use crate::analysis::fit::Basis;
use crate::analysis::history::DAYS;
use crate::analysis::lint::Severity;
use crate::analysis::tester::NO_SKILL;
use crate::base::text::{percent, thousands};
use crate::config::Sort;
use crate::library::SkillId;
use crate::render::{cut, mark, width};
use crate::tui::analysis::is_about_budget;
use crate::tui::changes::level_style;
use crate::tui::context::{AppContext, Focus};
use crate::tui::fit::Planning;
use crate::tui::layout::Areas;
use crate::tui::prompt::PromptPane;
use crate::tui::views::{View, ViewSpec};
use crate::tui::widgets::{compact, draw_query, gauge, left, pane, scrollbar};
use crate::tui::widgets::{extent_sign, severity_sign, status_sign, title};

/// From this many columns on, a row has room for words in place of signs.
const ROOMY: usize = 52;

pub fn draw(
    list: &ListPane,
    prompt: &PromptPane,
    cx: AppContext,
    frame: &mut Frame,
    areas: &Areas,
) {
    let (theme, area, inner) = (cx.theme, areas.list, areas.list_rows);
    if area.is_empty() {
        return;
    }
    let columns = usize::from(inner.width);
    let (name, note, headings) = titles(list, cx, prompt.result.is_some(), columns);
    let heading = [Span::styled(name, theme.title), Span::styled(note, theme.muted)];
    let mut block = pane(theme, cx.has_focus(Focus::List) || cx.has_focus(Focus::Filter))
        .title(title(theme, heading));
    if !headings.is_empty() && columns >= 30 {
        block = block.title(title(theme, [Span::styled(headings, theme.muted)]).right_aligned());
    }
    if list.rows.len() > inner.height.into() {
        let place = format!("{}/{}", list.cursor.selected + 1, list.rows.len());
        block =
            block.title_bottom(title(theme, [Span::styled(place, theme.muted)]).right_aligned());
    }
    frame.render_widget(block, area);
    for (row, place) in list.cursor.visible(list.rows.len(), inner.height.into()).zip(inner.rows())
    {
        let renderer =
            RowRenderer { list, prompt, cx, columns, is_selected: row == list.cursor.selected };
        frame.render_widget(renderer.row(&list.rows[row]), place);
    }
    if list.rows.is_empty() {
        frame.render_widget(Span::styled(placeholder(list, cx), theme.muted), inner);
    }
    scrollbar(
        theme,
        frame,
        area,
        list.cursor.top,
        list.rows.len().saturating_sub(inner.height.into()),
    );
    if cx.view.lists_skills() {
        draw_query(theme, frame, area, &list.filter, cx.has_focus(Focus::Filter));
    }
}

/// The pane's name, a note on it, and the headings of its last columns.
fn titles(
    list: &ListPane,
    cx: AppContext,
    is_ranked: bool,
    columns: usize,
) -> (String, String, &'static str) {
    let ViewSpec { list_title, headings, .. } = list.view.spec();
    let count = format!(" {}", thousands(list.rows.iter().filter(|it| it.is_selectable()).count()));
    let note = match list.view {
        view if view.lists_skills() && !list.marked.is_empty() => {
            format!(" {} marked", thousands(list.marked.len()))
        }
        View::Skills if is_ranked => {
            let headings = if columns >= ROOMY { "estimate    T1   T2" } else { "estimate" };
            return (list_title.into(), count, headings);
        }
        View::Skills if list.sort != Sort::Listing => format!("{count} ↓{}", sort_name(list.sort)),
        View::Skills | View::Overlap => count,
        View::Files => {
            let name = cut(cx.entry().map_or("", |it| &it.name), columns.saturating_sub(12));
            return (name, String::new(), headings);
        }
        _ => String::new(),
    };
    (list_title.into(), note, headings)
}

fn placeholder(list: &ListPane, cx: AppContext) -> &'static str {
    match cx.view {
        View::Files => "",
        View::Fit if matches!(cx.analysis.fit.planning, Planning::Running(..)) => " Planning…",
        View::Fit => " No steps",
        View::Overlap if cx.analysis.overlaps.is_none() => " Comparing…",
        View::Overlap => " No skills compete",
        View::Agents if cx.analysis.agents.is_none() => " Comparing…",
        View::Budget if cx.library().listing.budget.is_none() => " No budget",
        _ if !list.filter.text().is_empty() => " Nothing fits the filter",
        _ => " No skills; n creates one",
    }
}

struct RowRenderer<'a> {
    list: &'a ListPane,
    prompt: &'a PromptPane,
    cx: AppContext<'a>,
    columns: usize,
    is_selected: bool,
}

impl RowRenderer<'_> {
    fn row(&self, row: &ListRow) -> Line<'static> {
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
        let name = cut(&name.content, room);
        let spare = room.saturating_sub(width(&name));
        let word = if word.width() < spare { word } else { Span::default() };
        let filter = self.list.filter.text().trim();
        let fit =
            self.cx.view.lists_skills().then(|| matcher().fuzzy_indices(&name, filter)).flatten();
        let offsets =
            fit.iter().flat_map(|(_, hits)| hits).filter_map(|&it| name.char_indices().nth(it));
        let marks: Vec<_> = offsets.map(|(at, _)| at..at + 1).collect();
        let marked = if self.is_selected { Style::new().underlined() } else { theme.matched };
        let mut line =
            Line::from(Span::styled(if self.is_selected { "▌" } else { " " }, theme.accent));
        line.push_span(sign);
        line.extend(mark(&Span::styled(&name, style).into(), &marks, marked));
        line.extend([" ".repeat(spare - word.width()).into(), word]);
        line.extend(figures);
        if self.is_selected { line.style(theme.selection) } else { line }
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
        // Past the contenders a bar would be empty, and the name has better use for its room.
        if score < 0.005 {
            return vec![Span::styled(format!("{:>5}", percent(score)), theme.muted)];
        }
        let style = if is_winner { theme.good } else { theme.accent };
        let mut figures = vec![" ".into()];
        figures.extend(gauge(
            score.into(),
            if self.columns >= ROOMY { 10 } else { 6 },
            style,
            theme,
        ));
        figures.push(format!("{:>5}", percent(score)).into());
        figures
    }

    fn no_skill(&self, score: f32) -> Line<'static> {
        let is_winner = self.prompt.result.as_ref().is_some_and(|it| it.outcome.fires.is_empty());
        let mut figures = self.estimate(score, is_winner);
        // It has no token counts.
        figures.extend((self.columns >= ROOMY).then(|| " ".repeat(10).into()));
        self.line(
            "  ".into(),
            Span::styled(NO_SKILL, Style::new().italic()),
            Span::default(),
            figures,
        )
    }

    fn skill(&self, listed: ListedSkill, score: Option<f32>) -> Line<'static> {
        let (cx, theme) = (self.cx, self.cx.theme);
        let (mut figures, is_roomy) = (Vec::new(), self.columns >= ROOMY);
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
            let scope = &cx.library().entries[entry].scope;
            let (sign, word) = match scope {
                Scope::Personal => ("~", scope.label()),
                Scope::Project => (".", scope.label()),
                Scope::Plugin(_) => ("+", scope.label()),
                Scope::Synced => ("↓", scope.label()),
                Scope::Managed => ("§", scope.label()),
                Scope::Custom => ("*", scope.label()),
                Scope::Path => ("", ""),
            };
            let is_worded = is_roomy && !word.is_empty();
            let scope = if is_worded { format!(" {}", left(word, 8)) } else { sign.into() };
            figures.push(Span::styled(scope, theme.muted));
        }
        let shows_word = score.is_none() || is_roomy;
        if is_roomy || self.prompt.result.is_none() {
            let tokens = listed.id().and_then(|entry| cx.analysis.facts[entry].tokens);
            let tiers = [
                (tokens.map(|it| it.0), 2 * ADVISED_TIER1),
                (tokens.map(|it| it.1), ADVISED_TIER2),
            ];
            figures.extend(tiers.map(|(tokens, heavy)| {
                let style = if tokens > Some(heavy) { theme.warning } else { theme.muted };
                Span::styled(format!("{:>5}", tokens.map(compact).unwrap_or_default()), style)
            }));
        }
        self.named(listed, shows_word, figures)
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
        let figures = listed.id().and_then(|entry| self.cx.analysis.uses_of(entry)).map(|uses| {
            let recent = uses
                .sparkline()
                .chars()
                .skip(DAYS - self.columns.saturating_sub(40).min(DAYS))
                .collect::<String>();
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
        let names: Vec<_> = group.members.iter().map(|&it| cx.library().name_of(it)).collect();
        let is_strong = group.strength >= crate::rank::STRONG_OVERLAP;
        let style = if is_strong { theme.warning } else { theme.accent };
        let figures = vec![Span::styled(format!("{:>5}", percent(group.strength)), style)];
        let count = Span::styled(format!("{} ", names.len()), theme.muted);
        self.line(count, names.join(", ").into(), Span::default(), figures)
    }
}
