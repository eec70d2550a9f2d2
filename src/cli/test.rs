//! `test`: runs the skills' trigger tests, and adds to them.

mod machine;
mod text;

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};

use super::edit::carry_out_undoably;
use super::live::{self, LiveOptions};
use super::options::{Options, Paths};
use super::output::{Ending, Output, tell};
use super::progress::with_progress;
use crate::analysis::expectations::Expectations;
use crate::analysis::tester::Tester;
use crate::analysis::tests::adding::Case;
use crate::analysis::tests::{OrdinaryReport, Suite, TestReport, is_test_file};
use crate::base::text::one_line;
use crate::library::{Library, SkillId};
use crate::ops::Plan;
use crate::skill::FILE_NAME;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
    /// A summary for a pull request
    Markdown,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Args)]
pub struct TestCommand {
    #[command(flatten)]
    opened: Paths,
    /// Test only this skill
    #[arg(long, value_name = "NAME")]
    skill: Option<String>,
    /// Read the cases from this file alone
    #[arg(long)]
    file: Option<PathBuf>,
    /// First save a test: the skill should fire on this prompt
    #[arg(long, value_name = "PROMPT", conflicts_with = "file", allow_hyphen_values = true)]
    add: Vec<String>,
    /// First save a test: the skill should not fire on this prompt
    #[arg(long, value_name = "PROMPT", conflicts_with = "file", allow_hyphen_values = true)]
    add_negative: Vec<String>,
    /// Run only the built-in ordinary prompts, which needs no test file
    #[arg(long, conflicts_with_all = ["file", "live"])]
    ordinary: bool,
    /// Leave out the built-in ordinary prompts
    #[arg(long, conflicts_with = "ordinary")]
    no_ordinary: bool,
    /// The share of each skill's cases that must pass, from 0 to 1
    #[arg(long, default_value_t = 1.0, value_name = "SHARE")]
    threshold: f64,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    live: LiveOptions,
}

impl TestCommand {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        ensure!(
            (0.0..=1.0).contains(&self.threshold),
            "--threshold is a share from 0 to 1, such as 0.9"
        );
        let (mut files, paths): (Vec<_>, Vec<_>) =
            self.opened.paths.iter().cloned().partition(|path| is_test_file(path));
        files.extend(self.file.clone());
        let (library, chosen) = self.open(options, &paths, &files)?;
        let only = (chosen.len() == 1).then(|| chosen[0]);
        // Without its known failures a run is only stricter, so it goes on.
        let expectations =
            Expectations::load(&library).inspect_err(|it| tell(it)).unwrap_or_default();
        self.save_cases(&library, only)?;
        let suite = match files[..] {
            _ if self.ordinary => Suite::default(),
            [] => Suite::load_for(&library, &chosen),
            _ => Suite::load_files(&library, &files, only),
        };
        suite.notes(&library).iter().for_each(|note| tell(one_line(note)));
        ensure!(
            self.ordinary || !suite.tests.is_empty() || !suite.faults.is_empty(),
            "no trigger tests found; add one with --skill NAME --add PROMPT, or try --ordinary"
        );

        let tester = Tester::new(library.clone());
        let mut results = with_progress("testing", |monitor| tester.run(&suite.tests, monitor))?;
        let (prompts, mut tallies) = (suite.tests.iter().map(|test| &*test.prompt), Vec::new());
        if self.live.live {
            tallies = self.live.run(&library, prompts.clone())?;
            // A case with no answer has neither passed nor failed.
            let runs = results.iter().zip(&tallies);
            results = runs.flat_map(|(result, runs)| result.decided_by(runs, &library)).collect();
        }
        let format = if options.json { Format::Json } else { self.format };
        let mut report = TestReport::new(&library, &results, &expectations, self.threshold);
        report.faults.clone_from(&suite.faults);
        if !self.no_ordinary && !matches!(format, Format::Junit | Format::Github) {
            let ordinary =
                with_progress("ordinary prompts", |it| OrdinaryReport::of(&tester, &chosen, it));
            report.ordinary = Some(ordinary?);
        }
        let runs: HashMap<_, _> = prompts.zip(&tallies).collect();
        match format {
            Format::Text => text::print(&library, &report, &runs, out)?,
            Format::Markdown => text::print_markdown(&library, &report, out)?,
            Format::Json => out.json(&machine::json(&library, &report, &runs))?,
            Format::Junit => out.line(machine::junit(&library, &report, out)?.trim_end())?,
            Format::Github => machine::annotate(&library, &report, out)?,
        }
        out.flush()?;
        live::report_failures(&tallies)?;
        let faults: Vec<_> = report.faults.iter().map(|it| one_line(&it.to_string())).collect();
        ensure!(faults.is_empty(), "{}", faults.join("\n"));
        Ok(if report.is_passed() { Ending::Fine } else { Ending::Findings })
    }

    /// The library, and the skills to test. A file in a skill's folder is enough to name the skill.
    fn open(
        &self,
        options: &Options,
        paths: &[PathBuf],
        files: &[PathBuf],
    ) -> Result<(Arc<Library>, Vec<SkillId>)> {
        let file = files.first().filter(|_| paths.is_empty() && options.path.is_empty());
        let file = file.map(std::path::absolute).transpose()?;
        let mut folders = file.iter().flat_map(|file| file.ancestors().take(4));
        if let Some(folder) = folders.find(|up| self.skill.is_none() && up.join(FILE_NAME).exists())
        {
            let (library, skill) = options.skill(&folder.to_string_lossy())?;
            return Ok((library, vec![skill]));
        }
        let library = options.library(paths)?;
        let chosen = match &self.skill {
            Some(skill) => vec![library.find(skill)?],
            None => library.asked().collect(),
        };
        Ok((library, chosen))
    }

    fn save_cases(&self, library: &Arc<Library>, skill: Option<SkillId>) -> Result<()> {
        let lists = [(&self.add, true), (&self.add_negative, false)].into_iter();
        let cases = lists.flat_map(|(queries, should_trigger)| {
            queries.iter().map(move |query| Case { query: query.clone(), should_trigger })
        });
        let cases: Vec<_> = cases.collect();
        let skill = match skill {
            _ if cases.is_empty() => return Ok(()),
            Some(skill) => &library.entries[skill],
            None => bail!("say with --skill whose test it is"),
        };
        self.skill.iter().try_for_each(|name| library.ensure_one_file(name))?;
        let plan =
            || cases.iter().try_fold(Plan::new(library), |plan, case| plan.add_case(skill, case));
        tell(one_line(&carry_out_undoably(library, plan)?.summary()));
        Ok(())
    }
}
