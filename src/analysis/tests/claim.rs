//! What one case of a test file says should happen, before its names are looked up.

use anyhow::{Context, Result, bail};
use regex::Regex;
use serde_json::Value;

use super::keys::{self, Members, boolean, plain, polarity};
use crate::base::text::is_among;

#[derive(Clone, Debug)]
pub enum Claim {
    /// The skill that the case belongs to should fire, or should not.
    Verdict(bool),
    /// One of these should win. With none, no skill should.
    Winners(Vec<String>),
    Loser(String),
    /// A label that is a claim only if a skill has this name.
    Label(String),
    /// A grader of `claude plugin eval`, whose pattern is matched against the Skill tool's input.
    Grader {
        pattern: Option<Regex>,
        should_trigger: bool,
    },
}

/// None for a test of the skill's work. `is_dedicated` lets words such as `positive` count.
pub fn claims(case: &Members, listed_as: Option<bool>, is_dedicated: bool) -> Result<Vec<Claim>> {
    let mut claims = Vec::new();
    for (key, value) in case.0.iter().filter(|(_, value)| !value.is_null()) {
        let said = polarity(key).filter(|_| !is_among(keys::WINNER, key));
        let Some(said) = said.filter(|it| it.is_firm || is_dedicated) else { continue };
        match (boolean(value), value) {
            (Some(verdict), _) => {
                // A firm key outweighs a loose one, wherever it stands.
                let at = if said.is_firm { 0 } else { claims.len() };
                claims.insert(at, Claim::Verdict(verdict == said.should_trigger));
            }
            _ if !said.is_firm => {}
            (_, Value::Array(_)) if said.should_trigger => {
                claims.push(Claim::Winners(names(value)))
            }
            (_, Value::Array(_)) => claims.extend(names(value).into_iter().map(Claim::Loser)),
            (_, Value::String(name)) if !said.should_trigger => {
                claims.push(Claim::Loser(name.clone()));
            }
            (_, Value::String(name)) => claims.push(Claim::Winners(vec![name.clone()])),
            _ => bail!("its verdict is {value}, not true or false"),
        }
    }
    claims.extend(listed_as.filter(|verdict| !verdict).map(Claim::Verdict));
    claims.extend(case.first(keys::WINNER).map(|value| Claim::Winners(names(value))));
    claims.extend(case.all(keys::LOSER).flat_map(names).map(Claim::Loser));
    for grader in case.all("graders").filter_map(Value::as_array).flatten() {
        claims.extend(of_grader(grader)?);
    }
    if claims.is_empty() && is_dedicated {
        claims.extend(of_labels(case));
    }
    // A list called `triggers` may hold cases with verdicts of their own.
    if listed_as == Some(true)
        && claims.iter().all(|it| matches!(it, Claim::Label(_) | Claim::Loser(_)))
    {
        claims.insert(0, Claim::Verdict(true));
    }
    let is_misspelt = |key: &String| strsim::damerau_levenshtein(key, "shouldtrigger") <= 2;
    if claims.is_empty() && case.0.iter().any(|(key, _)| is_misspelt(key)) {
        bail!("its \"should_trigger\" is misspelt or empty");
    }
    Ok(claims)
}

fn of_labels(case: &Members) -> Option<Claim> {
    let is_outcome_test = case.first(keys::OUTCOME).is_some();
    let verdict = |value: &Value| {
        let word = plain(value.as_str().unwrap_or_default());
        let said = polarity(&word).filter(|it| it.is_firm || !is_outcome_test);
        said.map(|it| it.should_trigger).or(boolean(value).filter(|_| !is_outcome_test))
    };
    case.all(keys::LABEL).find_map(verdict).map(Claim::Verdict).or_else(|| {
        let label = case.first("expected expect skill route").filter(|_| !is_outcome_test)?;
        match &names(label)[..] {
            [] if label.is_null() || label.is_string() => Some(Claim::Winners(Vec::new())),
            [name] if !name.contains(' ') => Some(Claim::Label(name.clone())),
            _ => None,
        }
    })
}

fn of_grader(grader: &Value) -> Result<Option<Claim>> {
    let count = |key| grader[key].as_u64().or_else(|| grader[key].as_str()?.parse().ok());
    let should_trigger = count("max") != Some(0);
    let is_optional = should_trigger && count("min") == Some(0);
    if grader["type"] != "tool_used" || grader["tool"] != "Skill" || is_optional {
        return Ok(None);
    }
    let pattern = grader["input_match"].as_str().map(Regex::new).transpose();
    let pattern = pattern.ok().context("its input_match is no pattern that skilltui can run")?;
    Ok(Some(Claim::Grader { pattern, should_trigger }))
}

fn names(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let names = items.iter().filter_map(Value::as_str).map(str::trim);
    let is_name = |name: &&str| !plain(name).is_empty() && !is_among(keys::NOBODY, &plain(name));
    names.filter(is_name).map(str::to_owned).collect()
}
