//! The rows of the list, for each view.

use std::cell::OnceCell;
use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::tree::{TreeNode, tree_nodes};
use crate::agent::{AGENTS, Claim, Entry, Found, ListedSkill, Status, Switch};
use crate::analysis::cost::Tier3;
use crate::analysis::lint::Severity;
use crate::analysis::search::SearchReport;
use crate::config::Sort;
use crate::library::SkillId;
use crate::render::width;
use crate::tui::analysis::Analysis;
use crate::tui::filter::{Candidate, Filter};
use crate::tui::prompt::PromptResult;
use crate::tui::views::View;

/// The row for no skill comes after this many at the latest, so that it stays in view.
const CONTENDERS: usize = 4;
/// One name in this many may be cut, so that a few long ones do not widen the list.
const OUTLIERS_ONE_IN: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub enum ListRow {
    /// With its score, if it competes for the prompt.
    Skill(ListedSkill, Option<f32>),
    /// The probability that the prompt triggers nothing.
    NoSkill(f32),
    /// What it asks of the budget, were it switched on.
    Claim(Claim),
    /// A position in the overlaps.
    Group(usize),
    /// A position among the skills that changed since a revision.
    Changed(usize),
    /// A position in the comparison of agents, and that skill in this library, if it is there.
    Compared(usize, Option<SkillId>),
    /// A position in the plan that makes the listing fit.
    Step(usize),
    File(TreeNode),
    /// A position among the files that a search found.
    FoundFile(usize),
    /// The same, and a position among its hits.
    Hit(usize, usize),
    /// Stands for all skills.
    Overview,
    Divider(&'static str),
}

impl ListRow {
    pub fn skill(&self) -> Option<ListedSkill> {
        match self {
            Self::Skill(listed, _) | Self::Claim(Claim { skill: listed, .. }) => Some(*listed),
            Self::Compared(_, skill) => skill.map(ListedSkill::Own),
            _ => None,
        }
    }

    pub(super) fn is_selectable(&self) -> bool {
        !matches!(
            self,
            Self::Divider(_)
                | Self::NoSkill(_)
                | Self::FoundFile(_)
                | Self::File(TreeNode { file: None, .. })
        )
    }
}

pub const ORDERS: [(Sort, &str); 6] = [
    (Sort::Listing, "listing order"),
    (Sort::Name, "name"),
    (Sort::Tier1, "tokens always"),
    (Sort::Tier2, "tokens on use"),
    (Sort::Problems, "problems"),
    (Sort::Uses, "uses"),
];

pub fn sort_name(sort: Sort) -> &'static str {
    ORDERS.iter().find(|it| it.0 == sort).map_or("", |it| it.1)
}

/// What the rows follow from.
pub struct RowSource<'a> {
    pub analysis: &'a Analysis,
    pub result: Option<&'a PromptResult>,
    pub view: View,
    pub sort: Sort,
    pub filter: &'a Filter,
    pub found: &'a SearchReport,
    /// The Budget view's rows before the filter. They take resolving the listing again, so they are kept.
    pub claims: &'a OnceCell<Vec<ListRow>>,
}

impl RowSource<'_> {
    fn sorted(&self, sort: Sort) -> Vec<SkillId> {
        let (entries, facts) = (&self.analysis.library.entries, &self.analysis.facts);
        let mut order: Vec<_> = self.analysis.library.ids().collect();
        match sort {
            Sort::Name => order.sort_by_cached_key(|&it| entries[it].name.to_lowercase()),
            Sort::Tier1 => order.sort_by_key(|&it| Reverse(facts[it].tokens.map(|it| it.0))),
            Sort::Tier2 => order.sort_by_key(|&it| Reverse(facts[it].tokens.map(|it| it.1))),
            Sort::Uses => order
                .sort_by_cached_key(|&it| Reverse(self.analysis.uses_of(it).map(|it| it.uses()))),
            Sort::Problems => order.sort_by_cached_key(|&entry| {
                let count = |level| {
                    self.analysis
                        .problems_of(entry)
                        .iter()
                        .filter(|it| it.severity() == level)
                        .count()
                };
                Reverse(Severity::ALL.map(count))
            }),
            Sort::Listing => {}
        }
        order
    }

    fn skill_rows(&self) -> Vec<ListRow> {
        let outcome = self.result.map(|result| &result.outcome);
        let best = outcome.iter().flat_map(|it| it.rows(CONTENDERS));
        let rest = outcome.iter().flat_map(|it| it.ranking.iter().skip(CONTENDERS));
        let row = |(skill, score): (Option<_>, _)| {
            skill.map_or(ListRow::NoSkill(score), |it| ListRow::Skill(it, Some(score)))
        };
        let mut rows: Vec<_> =
            best.chain(rest.map(|it| (Some(it.skill), it.score))).map(row).collect();
        if !outcome.is_some_and(|outcome| outcome.is_call() && !rows.is_empty()) {
            let mut is_ranked = vec![false; self.analysis.library.entries.len()];
            rows.iter().filter_map(|row| row.skill()?.id()).for_each(|it| is_ranked[it] = true);
            let others = self.sorted(self.sort).into_iter().filter(|&entry| !is_ranked[entry]);
            rows.extend(others.map(|entry| ListRow::Skill(ListedSkill::Own(entry), None)));
        }
        rows
    }

    fn history_rows(&self) -> Vec<ListRow> {
        let mut entries = self.sorted(Sort::Uses);
        entries.retain(|&entry| self.analysis.library.entries[entry].status.is_loaded());
        let used = entries.partition_point(|&entry| self.analysis.uses_of(entry).is_some());
        let mut rows: Vec<_> =
            entries.iter().map(|&it| ListRow::Skill(ListedSkill::Own(it), None)).collect();
        if self.analysis.history.as_ref().is_none_or(|it| it.transcripts.files == 0) {
            rows.clear();
        } else if used < rows.len() {
            rows.insert(used, ListRow::Divider("never used"));
        }
        rows.insert(0, ListRow::Overview);
        rows
    }

    /// Copies that have drifted come first. The filter takes a name, or a status under any agent.
    fn compared_rows(&self) -> Vec<ListRow> {
        let Some(comparison) = &self.analysis.agents else { return Vec::new() };
        let library = &self.analysis.library;
        let ids: FxHashMap<_, _> = library.skills().map(|(id, it)| (&it.path, id)).collect();
        let viewer = AGENTS.iter().position(|&agent| agent == library.scan.agent).unwrap_or(0);
        let mut skills: Vec<_> = comparison.skills.iter().enumerate().collect();
        skills.retain(|(_, skill)| {
            let labels: Vec<_> = skill.sights.iter().map(|sight| sight.word()).collect();
            self.filter
                .score(&Candidate { labels: &labels, ..Candidate::named(&skill.name) })
                .is_some()
        });
        skills.sort_by_key(|(_, skill)| !skill.has_drifted());
        let rows = skills.into_iter().map(|(position, skill)| {
            let entry = skill.sights[viewer].entry.as_ref();
            ListRow::Compared(position, entry.and_then(|entry| ids.get(&entry.path)).copied())
        });
        self.filter.is_empty().then_some(ListRow::Overview).into_iter().chain(rows).collect()
    }

    /// A skill that is switched off keeps its row, so that it can be switched on again.
    fn claim_rows(&self) -> Vec<ListRow> {
        let library = &self.analysis.library;
        let is_switched =
            |it: &&Entry| matches!(it.status, Status::Off | Status::NameOnly | Status::UserOnly);
        let on = library.entries.iter().filter(is_switched).map(|it| (it.name.clone(), Switch::On));
        let claims = library
            .assuming(|it| it.switches.extend(on))
            .listing
            .budget
            .clone()
            .unwrap_or_default()
            .claims;
        let first_dropped = claims
            .iter()
            .map(|claim| claim.skill)
            .find(|&it| library.status_of(it).is_over_budget());
        let mut rows: Vec<_> = claims.into_iter().map(ListRow::Claim).collect();
        if let Some(row) = rows.iter().position(|row| row.skill() == first_dropped) {
            rows.insert(row, ListRow::Divider("descriptions start to drop"));
        }
        rows
    }

    fn step_rows(&self) -> Vec<ListRow> {
        let (mut rows, mut positions) = (Vec::new(), 0..);
        for steps in self.analysis.fit.report().into_iter().flat_map(|report| report.groups()) {
            rows.push(ListRow::Divider(steps[0].basis.title()));
            rows.extend(positions.by_ref().take(steps.len()).map(ListRow::Step));
        }
        rows
    }

    fn hit_rows(&self) -> Vec<ListRow> {
        let rows = self.found.files.iter().enumerate().flat_map(|(position, file)| {
            let hits = (0..file.hits.len()).map(move |hit| ListRow::Hit(position, hit));
            [ListRow::FoundFile(position)].into_iter().chain(hits)
        });
        rows.collect()
    }

    /// Keeps the rows that match the filter. Without a ranking to keep, the best match comes first.
    fn filter(&self, rows: Vec<ListRow>) -> Vec<ListRow> {
        let library = &self.analysis.library;
        if self.filter.is_empty() {
            return rows;
        }
        let fit = |listed: ListedSkill| {
            let entry = listed.id().map(|id| &library.entries[id]);
            self.filter.score(&Candidate {
                name: library.name_of(listed),
                description: entry.map_or("", |it| &it.reading.description),
                labels: &[
                    entry.map_or("bundled", |it| it.scope.label()),
                    library.status_of(listed).label(),
                ],
            })
        };
        let fitting = rows.into_iter().filter_map(|row| Some((fit(row.skill()?)?, row)));
        let mut fitting: Vec<_> = fitting.collect();
        if self.view == View::Skills && self.result.is_none() {
            fitting.sort_by_key(|(fit, _)| Reverse(*fit));
        }
        fitting.into_iter().map(|(_, row)| row).collect()
    }

    /// The columns that the names need, but for the longest few of many. A filter does not change
    /// it, so the panes stay in place.
    pub fn name_width(&self, rows: &[ListRow]) -> usize {
        let Analysis { library, agents, changes, fit, .. } = self.analysis;
        let mut widths: Vec<_> = match self.view {
            View::Agents => {
                agents.iter().flat_map(|it| &it.skills).map(|it| width(&it.name)).collect()
            }
            View::Changes => changes
                .report()
                .iter()
                .flat_map(|it| &it.skills)
                .map(|it| width(&it.name))
                .collect(),
            View::Fit => {
                fit.report().iter().flat_map(|it| &it.steps).map(|it| width(it.subject())).collect()
            }
            View::Files if !rows.is_empty() => {
                let of_file = |row: &ListRow| match row {
                    ListRow::File(node) => width(&node.lines) + width(&node.name),
                    _ => 0,
                };
                rows.iter().map(of_file).collect()
            }
            _ => library.entries.iter().map(|it| width(&it.name)).collect(),
        };
        let outliers = widths.len() / OUTLIERS_ONE_IN;
        match widths.len().checked_sub(outliers + 1) {
            Some(position) => *widths.select_nth_unstable(position).1,
            None => 0,
        }
    }

    /// `files` are those of the selected skill, once they have been read.
    pub fn rows(&self, files: Option<(&Found, &Tier3)>) -> Vec<ListRow> {
        match self.view {
            View::Skills => self.filter(self.skill_rows()),
            View::Budget => self.filter(self.claims.get_or_init(|| self.claim_rows()).clone()),
            View::History => self.filter(self.history_rows()),
            View::Agents => self.compared_rows(),
            View::Fit => self.step_rows(),
            View::Search => self.hit_rows(),
            View::Files => {
                let nodes = files.into_iter().flat_map(|(skill, files)| tree_nodes(skill, files));
                nodes.map(ListRow::File).collect()
            }
            View::Changes => {
                let skills = self.analysis.changes.report().map_or(0, |it| it.skills.len());
                [ListRow::Overview].into_iter().chain((0..skills).map(ListRow::Changed)).collect()
            }
            View::Overlap => {
                let groups = self.analysis.overlaps.as_ref().map_or(0, |it| it.len());
                (0..groups).map(ListRow::Group).collect()
            }
        }
    }
}
