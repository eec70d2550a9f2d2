//! How Copilot CLI spends its budget: whole entries while they fit, then names, then a count.

use super::release::{self, BUDGET_VARIABLE, BUNDLED, LONGEST_NAMES_LINE, NAMES_LEAD_IN};
use crate::agent::common::precedence::CHARACTERS_PER_TOKEN;
use crate::agent::{Budget, Claim, ListedSkill, Reason, Resolution, Status};

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

/// Fills in the listing from the skills in `queue`, and marks those for which there is no room.
pub fn apply(resolution: &mut Resolution, queue: &[ListedSkill], limit: usize, is_ignored: bool) {
    let mut budget = Budget { limit, unit: "characters", ..Budget::default() };
    let (mut names, mut names_size, mut omitted) = (Vec::new(), NAMES_LEAD_IN, 0);
    let mut bundled_size = release::FIXED_TEXT;
    for &skill in queue {
        let size = match skill {
            ListedSkill::Own(id) => units(&resolution.entries[id].full_line) + "\n".len(),
            ListedSkill::Bundled(at) => BUNDLED[at].1,
        };
        budget.needed += size;
        let name = resolution.name_of(skill).to_owned();
        let status = if is_ignored || budget.needed <= limit {
            budget.used += size;
            Status::Listed
        } else {
            let is_first = names_size == NAMES_LEAD_IN;
            names_size += units(&name) + if is_first { 0 } else { ", ".len() };
            if names_size <= LONGEST_NAMES_LINE { Status::Dropped } else { Status::Omitted }
        };
        omitted += usize::from(status == Status::Omitted);
        let id = match skill {
            ListedSkill::Own(id) => id,
            ListedSkill::Bundled(at) => {
                budget.bundled += if status == Status::Listed { size } else { 0 };
                bundled_size += if status == Status::Listed { size } else { name.len() };
                resolution.bundled[at].status = status;
                continue;
            }
        };
        let entry = &mut resolution.entries[id];
        let width = units(&entry.description);
        budget.claims.push(Claim { skill, bare: size - width, width, usage: 0.0 });
        if status == Status::Listed {
            budget.names += size - width;
            resolution.listing.order.push(id);
            continue;
        }
        names.extend((status == Status::Dropped).then(|| name.clone()));
        entry.shorten(0, name);
        let reason = shortfall(&status);
        entry.set_status(status, reason);
    }
    let more = if omitted > 0 { format!("... and {omitted} more") } else { String::new() };
    budget.raise = (format!("set {BUDGET_VARIABLE} to {}", budget.needed), budget.needed);
    budget.without_bundled =
        format!("add {} to disabledSkills", BUNDLED.map(|it| it.0).join(" and "));
    let listing = &mut resolution.listing;
    listing.footer = Some(names.join(", ") + &more).filter(|line| !line.is_empty());
    listing.bundled_tokens = bundled_size / CHARACTERS_PER_TOKEN;
    listing.budget = Some(budget);
}

fn shortfall(status: &Status) -> Reason {
    let cause = match status {
        Status::Dropped => {
            "its description is dropped for budget: skills earlier in the order take it all"
        }
        _ => "it is left out for budget: even the line of bare names is full",
    };
    let remedy =
        format!("add skills that you don't use to disabledSkills, or raise {BUDGET_VARIABLE}");
    Reason::new(cause, remedy)
}
