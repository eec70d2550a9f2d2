//! What a preview is about, and which page shows it.

use std::sync::Arc;

use super::context::PreviewContext;
use super::draft::DraftSubject;
use super::{
    agents, budget, changes, cost, draft, file, fit, history, overlap, problems, search, sent,
    skill, tree,
};
use crate::agent::{Found, ListedSkill};
use crate::analysis::Monitor;
use crate::library::SkillId;
use crate::tui::analysis::Analysis;
use crate::tui::list::{ListPane, ListRow};
use crate::tui::preview::{Location, Preview, PreviewBuilder, Tab, fingerprint};
use crate::tui::prompt::explain;
use crate::tui::views::View;

pub enum Subject {
    Nothing,
    Skill(SkillId, Arc<Found>, Location),
    Bundled(usize),
    Budget(Option<ListedSkill>),
    /// With the selected step.
    Fit(Option<usize>),
    Group(Option<usize>),
    /// Of one entry, or of all.
    History(Option<SkillId>),
    /// Of one changed skill, or of all.
    Changes(Option<usize>),
    /// A position in the comparison of agents, or all of it.
    Compared(Option<usize>),
    /// A search with no match to show.
    Search,
    Draft(DraftSubject),
}

impl Subject {
    pub fn of_list(list: &ListPane, location: &Location, analysis: &Analysis) -> Self {
        match (list.view, list.row(), list.selected) {
            (View::Budget, row, _) => Self::Budget(row.and_then(ListRow::skill)),
            (View::Fit, Some(ListRow::Step(step)), _) => Self::Fit(Some(*step)),
            (View::Fit, ..) => Self::Fit(None),
            (View::Overlap, Some(ListRow::Group(group)), _) => Self::Group(Some(*group)),
            (View::Overlap, ..) => Self::Group(None),
            (View::Changes, Some(ListRow::Changed(skill)), _) => Self::Changes(Some(*skill)),
            (View::Changes, ..) => Self::Changes(None),
            (View::Agents, Some(ListRow::Compared(skill, _)), _) => Self::Compared(Some(*skill)),
            (View::Agents, ..) => Self::Compared(None),
            (View::Search, _, None) => Self::Search,
            (View::History, _, skill) => Self::History(skill),
            (_, Some(ListRow::Skill(ListedSkill::Bundled(bundled), _)), _) => {
                Self::Bundled(*bundled)
            }
            (_, _, Some(skill)) => {
                Self::Skill(skill, analysis.library.entries[skill].found.clone(), location.clone())
            }
            _ => Self::Nothing,
        }
    }

    /// Equal for two previews about the same thing, even across a reload.
    pub fn identity(&self) -> u64 {
        let own = match self {
            Self::Nothing | Self::Search | Self::Draft(_) => 0,
            Self::Skill(_, found, location) => fingerprint((&found.path, &found.name, location)),
            Self::Bundled(position) => fingerprint(position),
            Self::Compared(skill) => fingerprint(skill),
            Self::Group(position) | Self::Changes(position) | Self::Fit(position) => {
                fingerprint(position)
            }
            Self::Budget(listed) => fingerprint(listed),
            Self::History(entry) => fingerprint(entry),
        };
        fingerprint((std::mem::discriminant(self), own))
    }
}

/// The page, and whether it has slow parts that were left out. They are written only under a `monitor`.
pub fn render(subject: &Subject, cx: &PreviewContext, monitor: Option<Monitor>) -> (Preview, bool) {
    let mut builder =
        PreviewBuilder { monitor, ..PreviewBuilder::new(&cx.theme, cx.cover, cx.width) };
    let out = &mut builder;
    match subject {
        Subject::Nothing => nothing(cx, out),
        Subject::Skill(entry, _, location) => tab(cx, out, *entry, location),
        Subject::Bundled(bundled) => skill::bundled(cx, out, *bundled),
        Subject::Budget(listed) => budget::page(cx, out, *listed),
        Subject::Fit(step) => fit::page(cx, out, *step),
        Subject::Group(group) => overlap::page(cx, out, *group),
        Subject::Compared(skill) => agents::page(cx, out, *skill),
        Subject::History(entry) => history::page(cx, out, *entry),
        Subject::Changes(skill) => changes::page(cx, out, *skill),
        Subject::Search => search::page(cx, out),
        Subject::Draft(subject) => draft::page(cx, out, subject),
    }
    (builder.preview, builder.needs_second_pass)
}

fn tab(cx: &PreviewContext, out: &mut PreviewBuilder, entry: SkillId, location: &Location) {
    match (&location.file, location.tab) {
        (Some(path), _) if *path != cx.entry(entry).path => {
            file::page(cx, out, entry, path, location)
        }
        (Some(_), _) | (None, Tab::Skill) => skill::page(cx, out, entry, location),
        (None, Tab::Files) => tree::page(cx, out, entry),
        (None, Tab::Cost) => cost::page(cx, out, entry),
        (None, Tab::Sent) => sent::page(cx, out, entry),
        (None, Tab::Why) => {
            cx.header(out, entry);
            explain::why(out, &cx.analysis, entry, cx.tried());
        }
        (None, Tab::Tune) => super::tune::page(cx, out, entry),
        (None, Tab::Problems) => problems::page(cx, out, entry),
    }
}

fn nothing(cx: &PreviewContext, out: &mut PreviewBuilder) {
    if cx.library.entries.is_empty() {
        out.heading("No skills were found", "looked in");
        for place in &cx.library.scan.places {
            out.bullet("·", out.theme.muted, cx.analysis.shorten(place));
        }
    }
}
