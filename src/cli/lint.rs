//! `lint`: what is wrong with the skills, and the fixes for it.

mod machine;
mod text;

use std::sync::Arc;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::options::Options;
use super::options::Paths;
use super::output::{Ending, Output};
use super::output::{row, tell};
use crate::agent::{AGENTS, Agent, agent_named};
use crate::analysis::lint::{self, Action, Fix, Rule, Safety, Severity, Target};
use crate::analysis::tester::Tester;
use crate::base::text::{counted, one_line};
use crate::config::Config;
use crate::library::Library;
use crate::ops::{self, Plan};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

#[derive(Args)]
pub struct Lint {
    #[command(flatten)]
    opened: Paths,
    /// Make the safe fixes, and print each change
    #[arg(long)]
    fix: bool,
    /// With --fix or --diff, include the fixes that guess at what was meant
    #[arg(long)]
    unsafe_fixes: bool,
    /// Only show the fixes, and write nothing
    #[arg(long, conflicts_with = "format")]
    diff: bool,
    #[arg(long, default_value = "text", conflicts_with = "json")]
    format: Format,
    /// Show every finding down to this one [default: as text, a few hints of each rule]
    #[arg(long)]
    level: Option<Severity>,
    /// Exit with status 1 on a warning, as on an error
    #[arg(long)]
    strict: bool,
    /// Switch these rules off
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = Rule::named)]
    ignore: Vec<&'static Rule>,
    /// Where the skills must work [default: claude-code]
    #[arg(long)]
    target: Option<Target>,
    /// Check for these agents, or for all [default: those that you have or the checkout ships for]
    #[arg(long = "for", value_name = "AGENT", value_delimiter = ',', value_parser = agents_named)]
    agents: Vec<Vec<&'static dyn Agent>>,
    /// Say what a rule finds, and why
    #[arg(long, value_name = "RULE", value_parser = Rule::named)]
    explain: Option<&'static Rule>,
    /// List the rules
    #[arg(long, conflicts_with = "explain")]
    rules: bool,
}

impl Lint {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let format = if options.json { Format::Json } else { self.format };
        if self.rules || self.explain.is_some() {
            self.describe_rules(format, out)?;
            return Ok(Ending::Fine);
        }
        let mut choices = Config::load()?.lint;
        choices.ignore.extend(&self.ignore);
        choices.target = self.target.or(choices.target);
        choices.agents = Some(self.agents.concat()).filter(|it| !it.is_empty()).or(choices.agents);
        let mut library = options.load(options.source(&self.opened.paths))?;
        let rules = lint::Options::load(&library, choices);
        let mut unsaved = 0;
        if self.diff {
            show_fixes(&library, &self.fixes(&library, &rules), format, out)?;
        } else if self.fix {
            (library, unsaved) = self.make_fixes(library, &rules, format, out)?;
        } else if self.unsafe_fixes {
            tell("--unsafe-fixes writes only together with --fix");
        }

        let mut found = lint::check(&Tester::new(library.clone()), &rules);
        let failing = if self.strict { Severity::Warning } else { Severity::Error };
        let has_failed = found.iter().any(|found| found.severity() <= failing);
        found.retain(|found| self.level.is_none_or(|level| found.severity() <= level));
        match format {
            _ if self.diff => {}
            Format::Text => text::report(&library, &found, self.level, out)?,
            Format::Json => out.json(&machine::json(&library, &found))?,
            Format::Github => machine::github(&library, &found, out)?,
            Format::Sarif => out.json(&machine::sarif(&library, &found))?,
        }
        if unsaved > 0 {
            bail!("{} could not be saved", counted(unsaved, "change"));
        }
        if library.asked().next().is_none() && found.is_empty() && format != Format::Text {
            tell("found no skills to check");
        }
        Ok(if has_failed { Ending::Findings } else { Ending::Fine })
    }

    fn describe_rules(&self, format: Format, out: &mut Output) -> Result<()> {
        let as_json = |rule: &Rule| {
            let Rule { name, severity, summary, explanation } = rule;
            json!({"rule": name, "severity": severity.label(), "summary": summary, "explanation": explanation})
        };
        let rules = Rule::all().into_iter();
        match (self.explain, format) {
            (Some(rule), Format::Json) => out.json(&as_json(rule)),
            (None, Format::Json) => out.json(&rules.map(as_json).collect::<Value>()),
            (Some(Rule { name, severity, summary, explanation }), _) => {
                out.line(format_args!("{name} ({}): {summary}\n\n{explanation}", severity.label()))
            }
            (None, _) => out.table("lll", rules.map(|r| row![r, r.severity.label(), r.summary])),
        }
    }

    /// The fixes that were asked for, less those of files that are not the user's to change.
    fn fixes(&self, library: &Arc<Library>, rules: &lint::Options) -> Vec<(Fix, Plan)> {
        let most = if self.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
        let plans = lint::plan(library, rules, most).into_iter().filter_map(|(entry, fix)| {
            let plan = Plan::new(library).fix(&library.entries[entry], &fix);
            Some((fix, plan.inspect_err(tell_error).ok()?))
        });
        plans.collect()
    }

    /// The library as the fixes leave it, and how many of them could not be saved.
    fn make_fixes(
        &self,
        library: Arc<Library>,
        rules: &lint::Options,
        format: Format,
        out: &mut Output,
    ) -> Result<(Arc<Library>, usize)> {
        let (fixes, environment) = (self.fixes(&library, rules), &library.scan.environment);
        if fixes.is_empty() {
            return Ok((library, 0));
        }
        let (mut source, mut unsaved) = (library.scan.source.clone(), 0);
        for (fix, plan) in &fixes {
            plan.warnings().iter().for_each(|warning| tell(one_line(warning)));
            if let Err(error) = ops::uninterrupted(|| plan.apply()) {
                tell_error(&error);
                unsaved += 1;
                continue;
            }
            match format {
                Format::Text => print_fix(&library, "fixed", fix, plan, out)?,
                _ => tell_of(&library, "fixed", fix, &fix.title),
            }
            if let Action::Move { from, to } = &fix.action {
                let moved =
                    source.paths.iter_mut().filter(|path| environment.cwd.join(path) == *from);
                moved.for_each(|path| path.clone_from(to));
            }
        }
        let fixed = Library::load(
            library.scan.agent,
            environment.clone(),
            source,
            library.assumptions.clone(),
        )?;
        Ok((Arc::new(fixed), unsaved))
    }
}

fn agents_named(name: &str) -> Result<Vec<&'static dyn Agent>, String> {
    if name == "all" {
        return Ok(AGENTS.to_vec());
    }
    let ids: Vec<_> = AGENTS.iter().map(|agent| agent.profile().id).collect();
    agent_named(name).map(|it| vec![it]).ok_or_else(|| format!("use {} or all", ids.join(", ")))
}

fn about(library: &Library, verb: &str, fix: &Fix, what: &str) -> String {
    one_line(&format!("{verb} {}: {what}", library.shorten(fix.path())))
}

fn tell_error(error: &anyhow::Error) {
    tell(one_line(&format!("{error:#}")));
}

fn tell_of(library: &Library, verb: &str, fix: &Fix, what: &str) {
    tell(about(library, verb, fix, what));
}

fn print_fix(
    library: &Library,
    verb: &str,
    fix: &Fix,
    plan: &Plan,
    out: &mut Output,
) -> Result<()> {
    out.line(format_args!("{}\n{}", about(library, verb, fix, &fix.title), plan.diff()))
}

fn show_fixes(
    library: &Library,
    fixes: &[(Fix, Plan)],
    format: Format,
    out: &mut Output,
) -> Result<()> {
    if format == Format::Json {
        let fixes = fixes.iter().map(|(fix, plan)| {
            let path = fix.path().to_string_lossy();
            json!({"path": path, "title": fix.title, "safety": fix.safety.label(), "diff": plan.diff()})
        });
        return out.json(&fixes.collect::<Value>());
    }
    if fixes.is_empty() {
        tell("there is nothing to fix");
    }
    fixes.iter().try_for_each(|(fix, plan)| print_fix(library, "would fix", fix, plan, out))
}
