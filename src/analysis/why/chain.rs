//! Walks the chain from a skill on disk to its loading.

use super::report::{Link, Stage, State, WhyReport};
use super::{limits, ranking};
use crate::agent::claude::{ClaudeSetup, Permission};
use crate::agent::{Entry, Kind, Reason, Status};
use crate::analysis::history::Discrepancies;
use crate::analysis::lint::{self, Diagnostic};
use crate::analysis::tester::{Outcome, Tester};
use crate::base::text::counted;
use crate::library::{Library, SkillId};
use crate::skill::written::{Typed, Written, differs};

/// One skill on one prompt, if there is one.
struct Walk<'a> {
    tester: &'a Tester,
    library: &'a Library,
    id: SkillId,
    entry: &'a Entry,
    claude: Option<&'a ClaudeSetup>,
    prompt: Option<(&'a str, Outcome)>,
    /// Whether the prompt is an explicit call, of this skill or of another.
    is_call: bool,
    stale: Option<Reason>,
    discrepancies: &'a Discrepancies,
}

/// The skill that a user asks about by a name that `id` answers to: not a command that hides one.
pub fn meant(library: &Library, id: SkillId) -> SkillId {
    let is_hidden =
        |entry: &Entry| entry.kind == Kind::Skill && entry.status == Status::Shadowed { by: id };
    let hidden = library.skills().find(|(_, entry)| is_hidden(entry));
    hidden.filter(|_| library.entries[id].kind == Kind::Command).map_or(id, |(hidden, _)| hidden)
}

/// It reads the skill's file, and for a plugin's skill the marketplace.
pub fn why(
    tester: &Tester,
    id: SkillId,
    prompt: Option<&str>,
    discrepancies: &Discrepancies,
) -> WhyReport {
    let (library, entry) = (&*tester.library, &tester.library.entries[id]);
    let session = library.claude("why").ok();
    let claude = session.as_ref().map(|session| &*session.setup);
    let prompt = prompt.map(|prompt| (prompt, tester.test(prompt)));
    let is_call = prompt.as_ref().is_some_and(|(_, outcome)| outcome.is_call());
    let stale = claude.and_then(|setup| setup.stale_copy(entry));
    let walk = Walk { tester, library, id, entry, claude, prompt, is_call, stale, discrepancies };

    let doubts = || walk.stale.iter().chain(&entry.race);
    let mut report =
        WhyReport::new(&entry.name, walk.chain(), doubts().next().map(|it| &*it.remedy));
    let hidden = library.entries.iter().filter(|other| other.status == Status::Shadowed { by: id });
    let hidden = hidden
        .map(|it| format!("it hides {}, whose text is never used", library.shorten(&it.path)));
    let doubts = doubts().map(|reason| reason.cause.clone());
    report.caveats = doubts.chain(hidden).chain(discrepancies.about(entry)).collect();
    if report.chain.iter().all(|link| link.state != State::Broken || link.stage == Stage::Ranked) {
        report.unchecked = limits::unchecked(library, entry, claude, is_call);
    }
    report
}

impl Walk<'_> {
    fn chain(&self) -> Vec<Link> {
        let (mut is_reached, status) = (true, &self.entry.status);
        let can_load =
            status.is_loaded() && *status != Status::Off && self.entry.text_link().is_none();
        let links = Stage::all().map(|stage| {
            // A skill that the model does not choose can still be called.
            if !(is_reached || (can_load && stage > Stage::Ranked)) {
                return stage.with(State::NotReached, "");
            }
            let link = self.check(stage);
            if link.state == State::Broken {
                // A skill without its description still competes by name, so its rank is worth knowing.
                is_reached &= stage == Stage::of(status)
                    && status.is_in_listing()
                    && self.entry.reason.is_some();
            }
            link
        });
        links.into()
    }

    fn check(&self, stage: Stage) -> Link {
        let (entry, prompt) = (self.entry, self.prompt.as_ref());
        let needs_listing = matches!(stage, Stage::Listed | Stage::WithinBudget);
        if needs_listing && self.is_call && entry.condition.is_none() {
            return stage.holds("a direct call does not need it");
        }
        if stage == Stage::Listed
            && prompt.is_some_and(|(text, _)| self.library.is_brought_in(self.id, text))
        {
            return stage.holds("the prompt names a matching file");
        }
        if let Some(reason) = entry.reason.clone().filter(|_| stage == Stage::of(&entry.status)) {
            return stage.broken(self.stopped(stage, reason));
        }
        let checked = match stage {
            Stage::Found => Ok(self.library.shorten(&entry.path)),
            Stage::Parsed => self.parsed().map_err(|reason| self.unparsed(reason)),
            Stage::Listed => self.listed(),
            Stage::WithinBudget if self.discrepancies.was_sent_bare(entry) => Err(Reason::new(
                "by the rules it is, but the newest session here was sent only its name",
                "switch off skills that you don't use, or raise skillListingBudgetFraction",
            )),
            Stage::NotShadowed | Stage::Enabled | Stage::WithinBudget => Ok(String::new()),
            Stage::Ranked => match prompt {
                Some((text, outcome)) => {
                    ranking::check(self.tester, self.id, (text, outcome), |it| self.by_editing(it))
                }
                None => return stage.with(State::NotReached, "give a prompt to test this"),
            },
            Stage::Allowed => return self.allowed(),
            Stage::Loads => return self.loads(),
        };
        checked.map_or_else(|reason| stage.broken(reason), |detail| stage.holds(detail))
    }

    /// The reason for the skill's status, or the truer one behind it.
    fn stopped(&self, stage: Stage, reason: Reason) -> Reason {
        let (entry, prompt) = (self.entry, self.prompt.as_ref().map(|(text, _)| *text));
        let late_call = prompt.and_then(|text| ranking::late_call(self.library, entry, text));
        let setup = self.claude.filter(|_| stage == Stage::WithinBudget);
        if let Some(file) =
            setup.and_then(|it| it.settings.refused_with("skillListingBudgetFraction"))
        {
            let file = self.library.shorten(file);
            let cause = format!(
                "{}; {file} sets another budget, but that whole file is ignored",
                reason.cause
            );
            return Reason::new(cause, format!("repair {file}; `skilltui lint` shows the place"));
        }
        match (&entry.status, late_call) {
            (Status::ManualOnly | Status::UserOnly, Some(Reason { cause, remedy })) => {
                Reason::new(format!("{}, and {cause}", reason.cause), remedy)
            }
            _ if stage == Stage::Parsed => self.unparsed(reason),
            (Status::ManualOnly | Status::NoDescription, _) => self.by_editing(reason),
            _ => reason,
        }
    }

    /// Lint knows the line at fault and its repair, where the parser only knows that it failed.
    fn unparsed(&self, reason: Reason) -> Reason {
        let entry = self.entry;
        let fault = || lint::lost_description(self.library, entry);
        let fault = entry.reading.rejection.is_none().then(fault).flatten();
        let reason = fault.map_or(reason, |Diagnostic { line, message, remedy, .. }| {
            Reason::new(format!("on line {line}, {message}"), remedy)
        });
        entry.text_link().unwrap_or_else(|| self.by_editing(reason))
    }

    /// A reason whose remedy is a change to the skill's file, with the place to make it.
    fn by_editing(&self, Reason { cause, remedy }: Reason) -> Reason {
        let entry = self.entry;
        let place = match (&self.stale, entry.plugin().filter(|plugin| plugin.is_cached)) {
            (Some(stale), _) => return Reason::new(cause, &stale.remedy),
            _ if entry.is_synced => "on claude.ai, as the next sync undoes an edit here".into(),
            (_, Some(plugin)) => {
                format!("in the source of {}, as an update replaces the copy here", plugin.id)
            }
            _ => format!("in {}", self.library.shorten(&entry.real_path)),
        };
        Reason::new(cause, format!("{remedy} ({place})"))
    }

    fn parsed(&self) -> Result<String, Reason> {
        let (entry, reader) = (self.entry, self.library.profile().reader);
        if let Some(reason) = self.library.misreading(self.id) {
            return Err(reason);
        }
        let text = &entry.skill().text;
        let written = Written::find(text).and_then(|it| Some(it.field("description")?.meant(text)));
        match (written, &entry.reading.declared_description) {
            _ if self.is_call || entry.reading.is_manual_only => Ok(String::new()),
            (Some(Typed::Text(meant)), Some(read)) if differs(&meant, read) => Err(Reason::new(
                format!("{reader} gets only this of the description: {read}"),
                "put the whole value in double quotes",
            )),
            _ if !entry.reading.is_described && entry.status != Status::NoDescription => {
                Err(Reason::new(
                    format!(
                        "it has no usable description, so {reader} gets: {}",
                        entry.reading.description
                    ),
                    "give it a description that says what it does and when to use it",
                ))
            }
            _ => Ok(String::new()),
        }
    }

    /// What a real session was sent counts for more than the rules.
    fn listed(&self) -> Result<String, Reason> {
        if self.discrepancies.was_not_sent(self.entry) {
            return Err(Reason::new(
                "by the rules it is, but the newest session here was not sent it",
                "start a new session without extra options, and look for it in /skills",
            ));
        }
        let is_cut = self.entry.description.len() < self.entry.reading.description.len();
        Ok(if is_cut {
            "but its description is over the limit, and its end is cut off"
        } else {
            ""
        }
        .into())
    }

    fn allowed(&self) -> Link {
        let (stage, entry) = (Stage::Allowed, self.entry);
        if self.is_call && !entry.reading.is_user_invocable {
            let cause = "user-invocable: false leaves it to the model";
            return stage.broken(
                self.by_editing(Reason::new(cause, "remove that field to call it by name")),
            );
        }
        let Some(setup) = self.claude else {
            let agent = self.library.profile().name;
            return stage.with(
                State::Unknown,
                format!("skilltui does not model when {agent} asks or refuses"),
            );
        };
        if self.is_call {
            return stage.holds("a direct call needs no permission");
        }
        if entry.status == Status::Denied {
            return stage.with(State::NotReached, "");
        }
        if let Some(reason) = setup.denial(entry) {
            return stage.broken(reason);
        }
        let mut hooks = setup.hooks("PreToolUse").into_iter();
        let doubt = match (
            setup.skill_rule(entry, Permission::Ask),
            hooks.find(|it| it.is_for("Skill")),
        ) {
            (Some(rule), _) => format!(
                "\"{}\" in permissions.ask in {} has you asked first, and refuses where nobody can answer",
                rule.text,
                self.library.shorten(&rule.path)
            ),
            (_, Some(hook)) => format!(
                "a PreToolUse hook in {} may block the call",
                self.library.shorten(&hook.path)
            ),
            _ => return stage.holds(""),
        };
        stage.with(State::Unknown, doubt)
    }

    fn loads(&self) -> Link {
        let (stage, entry) = (Stage::Loads, self.entry);
        let Some(setup) = self.claude else { return stage.holds("") };
        let mut aborts = setup.aborts(entry).into_iter();
        if let Some(first) = aborts.next() {
            let others: Vec<_> = aborts.collect();
            let mut reason = first.reason;
            if !others.is_empty() {
                reason.cause += &format!("; so would {}", counted(others.len(), "other"));
            }
            for other in others.iter().filter(|other| other.is_local == first.is_local).take(4) {
                if !reason.remedy.contains(&other.reason.remedy) {
                    reason.remedy += &format!("; {}", other.reason.remedy);
                }
            }
            return stage.broken(if first.is_local { reason } else { self.by_editing(reason) });
        }
        match (setup.commands_run(entry).len(), setup.commands_not_run(entry)) {
            (0, Some(cause)) => stage.holds(format!("but {cause}")),
            (0, None) if entry.reading.is_forked => {
                stage.holds("in a subagent, which does not see the conversation")
            }
            (0, None) => stage.holds(""),
            (count, _) => stage.with(
                State::Unknown,
                format!(
                    "it runs {}, and a failure there aborts it",
                    counted(count, "inline command")
                ),
            ),
        }
    }
}
