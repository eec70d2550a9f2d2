//! From Codex's finds to its listing: a table of roots, then a line for each skill.

use std::path::Path;
use std::sync::Arc;

use super::budget::{self, Request};
use super::config::{self, Config};
use super::discover::{Origin, Product};
use super::release::{self, BUNDLED, LARGEST_SET_BUDGET, LONGEST_DESCRIPTION};
use super::roots::Table;
use crate::agent::common::precedence::{self, CHARACTERS_PER_TOKEN, exclude};
use crate::agent::{
    Assumptions, Budget, Bundled, Claim, Entry, Found, ListedSkill, Listing, Reason, Resolution,
    Scope, SkillId, Status,
};
use crate::base::text::thousands;

pub fn resolve(
    found: &[Arc<Found>],
    origins: &[Origin],
    config: &Config,
    assumptions: &Assumptions,
) -> Resolution {
    let mut entries = statuses(found, origins, config, assumptions);
    let mut bundled = bundled(config, assumptions);
    let mut order = precedence::listed(&entries);
    let has_bundled = bundled.iter().any(|it| it.status == Status::Listed);
    let table = Table::new(&order, &entries, origins, has_bundled);
    order.sort_by_key(|&id| {
        let entry = &entries[id];
        let rank = match entry.scope {
            Scope::Managed => 0,
            Scope::Project | Scope::Path => 1,
            _ => 2,
        };
        (rank, &entry.name, entry.real_path.as_os_str())
    });
    let files: Vec<_> =
        SkillId::enumerate(&entries).map(|(id, entry)| table.file(entry, &origins[id])).collect();
    for (entry, file) in entries.iter_mut().zip(&files) {
        entry.description = capped(&entry.description);
        entry.is_bare = !config.sends_descriptions();
        entry.full_line = line(&entry.name, &entry.description, file);
    }

    // The bundled skills come first. Only the sizes of their descriptions are known.
    let filler = "x".repeat(LONGEST_DESCRIPTION);
    let listed_bundled = (0..BUNDLED.len()).filter(|&at| bundled[at].status == Status::Listed);
    let skills = listed_bundled.map(ListedSkill::Bundled);
    let skills: Vec<_> = skills.chain(order.iter().copied().map(ListedSkill::Own)).collect();
    let is_described = config.sends_descriptions();
    let requests = skills.iter().map(|skill| {
        let (bare, description) = match *skill {
            ListedSkill::Own(id) => {
                (line(&entries[id].name, "", &files[id]), &*entries[id].description)
            }
            ListedSkill::Bundled(at) => {
                let (name, size) = BUNDLED[at];
                (line(name, "", &format!("r{}/{name}/SKILL.md", table.bundled_at)), &filler[..size])
            }
        };
        Request { bare: bare.len(), description: if is_described { description } else { "" } }
    });
    let requests: Vec<_> = requests.collect();
    let model = config.model(assumptions.model.as_deref());
    let limit = assumptions.budget.unwrap_or_else(|| config.budget(&model));
    let grants =
        budget::grant(&requests, if assumptions.ignore_budget { usize::MAX } else { limit });
    let budget = account(limit, &skills, &requests, &grants);

    let outcomes = requests.iter().zip(&grants).map(|(request, grant)| match *grant {
        None => Status::Omitted,
        Some(_) if !is_described => Status::NameOnly,
        Some(0) => Status::Dropped,
        Some(bytes) if bytes < request.description.len() => Status::Cut,
        Some(_) => Status::Listed,
    });
    let outcomes: Vec<_> = outcomes.collect();
    let file = config.environment.shorten(&config::home(&config.environment).join("config.toml"));
    for ((skill, status), grant) in skills.into_iter().zip(outcomes).zip(grants) {
        match skill {
            ListedSkill::Bundled(at) => bundled[at].status = status,
            ListedSkill::Own(_) if status == Status::Listed => {}
            ListedSkill::Own(id) => {
                let (entry, bytes) = (&mut entries[id], grant.unwrap_or(0));
                entry.shorten(bytes, line(&entry.name, &entry.description[..bytes], &files[id]));
                let reason = shortfall(&status, entry, &file);
                entry.set_status(status, reason);
            }
        }
    }
    let caveats = (!is_described && !order.is_empty()).then(|| names_only(&file));
    let listing = Listing {
        header: table.lines(),
        order,
        footer: None,
        bundled_tokens: budget.bundled + release::FIXED_TEXT / CHARACTERS_PER_TOKEN,
        budget: Some(budget),
        caveats: caveats.into_iter().map(|it| format!("{}; {}", it.cause, it.remedy)).collect(),
    };
    Resolution { model, entries, bundled, listing }
}

/// Every status but for the budget. Two skills may share a name, but one file loads once.
fn statuses(
    found: &[Arc<Found>],
    origins: &[Origin],
    config: &Config,
    assumptions: &Assumptions,
) -> Vec<Entry> {
    let environment = &config.environment;
    let mut entries = precedence::entries(found);
    for (entry, origin) in entries.iter_mut().zip(origins) {
        let real_folder = entry.real_path.parent().and_then(Path::file_name).unwrap_or_default();
        let name = match entry.reading.declared_name.is_none() && entry.status.is_read() {
            true => real_folder.to_string_lossy().into(),
            false => entry.name.clone(),
        };
        let name = origin.namespace.as_ref().map_or(name.clone(), |it| format!("{it}:{name}"));
        if name != entry.name {
            entry.rename(name);
        }
    }
    let repeats = precedence::first_wins(precedence::listed(&entries), |id| &found[id].real_path);
    precedence::shadow(&mut entries, &repeats, environment);
    exclude(&mut entries, Status::Off, |id, entry| {
        let products = &origins[id].policy.products;
        if !products.is_empty() && !products.contains(&Product::Codex) {
            let cause = "policy.products in its agents/openai.yaml leaves Codex out";
            return Some(Reason::new(cause, "add codex to that list"));
        }
        let file = config.switched_off_in(&entry.name, Some(&entry.real_path));
        precedence::switched_off(&entry.name, ("[[skills.config]]", file), assumptions, environment)
    });
    exclude(&mut entries, Status::ManualOnly, |id, entry| {
        (origins[id].policy.allow_implicit_invocation == Some(false)).then(|| {
            Reason::new(
                "allow_implicit_invocation in its agents/openai.yaml hides it from Codex",
                format!("remove that field, or call it as ${}", entry.name),
            )
        })
    });
    if let Some(file) = config.all.switches_off("/skills/include_instructions") {
        let file = environment.shorten(file);
        let cause = format!("skills.include_instructions in {file} takes the listing away");
        exclude(&mut entries, Status::Denied, |_, _| {
            Some(Reason::new(&cause, "remove that entry from the file"))
        });
    }
    entries
}

fn bundled(config: &Config, assumptions: &Assumptions) -> Vec<Bundled> {
    let is_removed = ["/skills/bundled/enabled", "/skills/include_instructions"]
        .iter()
        .any(|setting| config.all.switches_off(setting).is_some());
    let system = config::home(&config.environment).join("skills/.system");
    let bundled = BUNDLED.iter().map(|(name, _)| {
        let file = config.switched_off_in(name, Some(&system.join(name).join("SKILL.md")));
        let is_on = !is_removed && !assumptions.without_bundled && file.is_none();
        // Where only names are sent, all that the model sees of it is known.
        Bundled {
            text: (!config.sends_descriptions()).then(String::new),
            ..precedence::bundled(name, is_on)
        }
    });
    bundled.collect()
}

fn account(
    limit: usize,
    skills: &[ListedSkill],
    requests: &[Request],
    grants: &[Option<usize>],
) -> Budget {
    let mut budget = Budget { limit, unit: "4-byte tokens", ..Budget::default() };

    for ((&skill, request), grant) in skills.iter().zip(requests).zip(grants) {
        let (bare, full) = (request.cost(0), request.cost(request.description.len()));
        let sent = grant.map_or(0, |bytes| request.cost(bytes));
        budget.used += sent;
        budget.needed += full;
        if skill.id().is_some() {
            budget.names += sent.min(bare);
            budget.claims.push(Claim { skill, bare, width: full - bare, usage: 0.0 });
        } else {
            budget.bundled += sent;
        }
    }
    let raised = budget.needed.min(LARGEST_SET_BUDGET);
    budget.raise = (format!("set max_context_tokens under [skills] to {raised}"), raised);
    budget.without_bundled = "set enabled under [skills.bundled] to false".into();
    budget
}

fn shortfall(status: &Status, entry: &Entry, config_file: &str) -> Reason {
    let cause = match status {
        Status::NameOnly => return names_only(config_file),
        Status::Omitted => "it is left out for budget, and Codex is not told of it".into(),
        Status::Dropped => "its description is dropped for budget".into(),
        _ => {
            let [sent, whole] = [entry.sent_description(), &entry.description]
                .map(|text| thousands(text.chars().count()));
            format!("its description is cut for budget, to {sent} of {whole} characters")
        }
    };
    let remedy = "switch off skills that you don't use, or raise max_context_tokens under [skills]";
    Reason::new(cause, format!("{remedy} in {config_file}"))
}

fn names_only(config_file: &str) -> Reason {
    Reason::new(
        "by default Codex is sent names and paths, and no descriptions",
        format!("set omit_skill_descriptions = false under [features] in {config_file}"),
    )
}

fn capped(description: &str) -> String {
    match description.chars().nth(LONGEST_DESCRIPTION) {
        Some(_) => {
            description.chars().take(LONGEST_DESCRIPTION - "...".len()).chain(['.'; 3]).collect()
        }
        None => description.to_owned(),
    }
}

fn line(name: &str, description: &str, file: &str) -> String {
    let gap = if description.is_empty() { "" } else { " " };
    format!("- {name}: {description}{gap}(file: {file})")
}
