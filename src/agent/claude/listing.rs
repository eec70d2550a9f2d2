//! From Claude Code's finds to its listing. Every name stays, and descriptions are granted in order
//! of use.

use std::sync::Arc;

use super::model::ClaudeModel;
use super::raise::Raise;
use super::setup::ClaudeSetup;
use super::width::width;
use super::{precedence, reasons, release, summary};
use crate::agent::{
    Assumptions, Budget, Bundled, Claim, Entry, Found, ListedSkill, Listing, Resolution, SkillId,
    Status, Switch,
};

pub fn resolve(setup: &ClaudeSetup, found: &[Arc<Found>], assumptions: &Assumptions) -> Resolution {
    let mut entries = precedence::resolve(setup, found, assumptions);
    let longest = setup.settings.longest_description();
    for (entry, naming) in entries.iter_mut().zip(&setup.namings) {
        entry.description += &naming.folder_note;
        if entry.description.len() > longest {
            entry.description = summary::cut(&entry.description, longest).into_owned();
        }
        match (&naming.synced_label, &entry.alias) {
            (Some(label), _) => entry.label.clone_from(label),
            (None, Some(alias)) if entry.status != Status::NameOnly => {
                entry.label = format!("{} ({alias})", entry.name)
            }
            _ => {}
        }
        entry.full_line = ["- ", &entry.label, ": ", &entry.description].concat();
        if entry.is_bare {
            entry.shorten(0, ["- ", &entry.label].concat());
        }
    }
    let mut bundled = bundled(setup, &entries, assumptions);
    let model = setup.claude_model(assumptions.model.as_deref());
    let mut budget = claims(setup, &entries, &bundled);
    budget.limit = assumptions.budget.unwrap_or_else(|| limit(setup, &model));
    let raise = Raise::to(setup, &model, budget.needed);
    budget.raise = (raise.instruction(), raise.limit);

    let room = budget.limit.saturating_sub(budget.used);
    let mut left = room;
    for claim in &budget.claims {
        match claim.skill {
            _ if assumptions.ignore_budget || claim.width <= left => {
                left = left.saturating_sub(claim.width);
                budget.used += claim.width;
            }
            ListedSkill::Bundled(position) => bundled[position].status = Status::Dropped,
            ListedSkill::Own(id) => {
                let entry = &mut entries[id];
                entry.set_status(Status::Dropped, reasons::dropped(entry, claim.width, left, room));
                entry.shorten(0, ["- ", &entry.label].concat());
            }
        }
    }
    let listed = SkillId::enumerate(&entries).filter(|(_, entry)| entry.status.is_in_listing());
    let listing = Listing {
        order: listed.map(|(id, _)| id).collect(),
        bundled_tokens: budget.bundled / model.characters_per_token(),
        budget: Some(budget),
        ..Listing::default()
    };
    Resolution { model: model.neutral(assumptions.model.as_deref()), entries, bundled, listing }
}

/// A bundled skill is listed unless a setting hides it or a skill of the user's replaces it.
fn bundled(setup: &ClaudeSetup, entries: &[Entry], assumptions: &Assumptions) -> Vec<Bundled> {
    let bundled = setup.bundled.iter().map(|bundled| {
        let name = &bundled.name;
        let is_rival =
            |(_, entry): &(_, &Entry)| entry.name == *name && entry.status.is_in_listing();
        let status =
            match (setup.switch(name, assumptions), SkillId::enumerate(entries).find(is_rival)) {
                _ if assumptions.without_bundled && name != release::BUNDLED_PLUGIN.0 => {
                    Status::Off
                }
                (Switch::Off, _) => Status::Off,
                (_, Some((by, _))) => Status::Shadowed { by },
                _ if setup.no_listing.is_some() => Status::Denied,
                (Switch::UserOnly, _) => Status::UserOnly,
                (Switch::NameOnly, _) => Status::NameOnly,
                (Switch::On, _) => Status::Listed,
            };
        Bundled { name: name.clone(), text: bundled.text.clone(), status }
    });
    bundled.collect()
}

/// The budget with only what is always sent as used: names, and the bundled skills' kept descriptions.
fn claims(setup: &ClaudeSetup, entries: &[Entry], bundled: &[Bundled]) -> Budget {
    let without_bundled = "set disableBundledSkills to true".into();
    let mut budget = Budget { unit: "columns", without_bundled, ..Budget::default() };
    let mut claim = |skill, name: &str, bare, width| {
        let usage = setup.usage.get(name).copied().unwrap_or(0.0);
        budget.claims.push(Claim { skill, bare, width, usage });
    };
    for (id, entry) in SkillId::enumerate(entries).filter(|(_, it)| it.status.is_in_listing()) {
        let bare = "- \n".len() + width(&entry.label);
        budget.names += bare;
        if entry.status == Status::Listed {
            let text = ": ".len() + width(&entry.description);
            claim(ListedSkill::Own(id), &entry.name, bare, text);
        }
    }
    for (position, (own, Bundled { status, .. })) in setup.bundled.iter().zip(bundled).enumerate() {
        let bare = "- \n".len() + width(&own.name);
        let text = (own.width + "\n".len()).saturating_sub(bare);
        budget.bundled += if status.is_in_listing() { bare } else { 0 };
        match status {
            Status::Listed if own.is_protected() => budget.bundled += text,
            Status::Listed => claim(ListedSkill::Bundled(position), &own.name, bare, text),
            _ => {}
        }
    }
    budget.claims.sort_by(|a, b| b.usage.total_cmp(&a.usage));
    // The last line has no line break.
    budget.used = (budget.names + budget.bundled).saturating_sub("\n".len());
    budget.names = budget.used.saturating_sub(budget.bundled);
    budget.needed = budget.used + budget.claims.iter().map(|claim| claim.width).sum::<usize>();
    budget
}

fn limit(setup: &ClaudeSetup, model: &ClaudeModel) -> usize {
    let outright = setup.settings.variable(&setup.environment, release::BUDGET_VARIABLE);
    let outright = outright.and_then(|text| text.trim().parse::<f64>().ok()).filter(|n| *n != 0.0);
    outright.unwrap_or_else(|| model.window_columns() * setup.settings.budget_fraction()) as usize
}
