//! Says in words why a skill has its status, and how to change that.

use super::{Entry, Holder, Library, NoListing, Obstacle, Status};
use crate::base::text::{line_number, thousands};
use crate::skill::{Content, FILE_NAME, Reading, written::Written};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    pub cause: String,
    pub mend: String,
}

fn reason(cause: impl Into<String>, mend: impl Into<String>) -> Reason {
    Reason { cause: cause.into(), mend: mend.into() }
}

impl Library {
    /// Why Claude does not see this entry's description. `None` when it is listed.
    pub fn reason(&self, index: usize) -> Option<Reason> {
        let entry = &self.entries[index];
        let shorten = |path| self.scan.environment.shorten(path);
        let switched = |cause: &str| {
            let file = self.scan.settings.switch(&entry.name).map(|(.., path)| shorten(path));
            let file = file.unwrap_or_else(|| "the settings".into());
            reason(
                format!("skillOverrides in {file} {cause}"),
                format!("set \"{}\" to \"on\" there", entry.name),
            )
        };
        Some(match &entry.status {
            Status::Listed => return None,
            Status::Dropped => {
                let (needs, room) = (
                    super::listing::width(&self.description(index)) + 2,
                    self.listing.room_for(Holder::Entry(index)),
                );
                let shorter = if room > 40 {
                    format!("shorten it by {} columns, ", thousands(needs - room))
                } else {
                    String::new()
                };
                reason(
                    format!(
                        "its description is dropped for budget: it needs {} columns and {} are left",
                        thousands(needs),
                        thousands(room)
                    ),
                    format!(
                        "{shorter}switch off skills that you don't use, use it once as /{} so that it moves up, or raise skillListingBudgetFraction",
                        entry.name
                    ),
                )
            }
            Status::NameOnly => switched("lists it by name alone"),
            Status::UserOnly => switched("hides it from Claude"),
            Status::Off => switched("switches it off"),
            Status::Conditional => reason(
                format!("it is listed only once Claude touches {}", entry.condition.as_ref()?),
                "name such a file in the prompt; to list it always, remove `paths` or move it to the project's own .claude/skills",
            ),
            Status::ManualOnly => reason(
                "disable-model-invocation hides it from Claude",
                format!("remove that field, or call it as /{}", entry.name),
            ),
            Status::NoDescription => reason(
                "a plugin's skill without a description is not listed",
                "give it a description",
            ),
            Status::ToolDenied => match self.scan.no_listing.as_ref()? {
                NoListing::Denied(rule) => reason(
                    format!(
                        "permissions.deny in {} takes the Skill tool away",
                        shorten(&rule.path)
                    ),
                    format!("remove the rule \"{}\" there", rule.text),
                ),
                NoListing::Variable(name) => reason(
                    format!("with {name} set, Claude gets no listing"),
                    format!("unset {name}"),
                ),
                NoListing::MainAgent { name, path } => reason(
                    format!(
                        "the setting \"agent\" runs sessions as {name}, which has no Skill tool"
                    ),
                    format!("allow Skill among the tools in {}", shorten(path)),
                ),
            },
            Status::Shadowed { by } => {
                let winner = &self.entries[*by];
                reason(
                    format!(
                        "shadowed by the {} skill at {}",
                        winner.scope.label(),
                        shorten(&winner.skill.path)
                    ),
                    "rename or remove one of the two",
                )
            }
            Status::Duplicate { of } => reason(
                format!(
                    "it is the same file as {}, which loads once",
                    shorten(&self.entries[*of].skill.path)
                ),
                format!("call it {}, or remove one link", self.entries[*of].name),
            ),
            Status::NotLoaded(obstacle) => obstacle_reason(entry, obstacle),
        })
    }
}

fn obstacle_reason(entry: &Entry, obstacle: &Obstacle) -> Reason {
    let file = super::folders::folder_name(&entry.skill.path);
    let plugin = entry.plugin().map_or("", |plugin| &plugin.id);
    match obstacle {
        Obstacle::WrongFileName => {
            reason(format!("its file is named {file}"), format!("rename it to {FILE_NAME}"))
        }
        Obstacle::TooDeep => reason(
            "it is too deep: only skills/<name>/SKILL.md loads",
            "move or link its folder directly into the skills folder",
        ),
        Obstacle::LooseFile if file.ends_with(".skill") => {
            reason(format!("{file} is an archive"), "unzip it into a folder of its own")
        }
        Obstacle::LooseFile => reason(
            format!("{file} is a loose file: only skills/<name>/SKILL.md loads"),
            format!("move it into a folder of its own, as {FILE_NAME}"),
        ),
        Obstacle::BrokenLink => {
            reason("it is a link that leads nowhere", "point the link at the skill, or remove it")
        }
        Obstacle::Unreadable(cause) => reason(
            format!("its file can't be read: {cause}"),
            "make it a readable file of at most 1 MB",
        ),
        Obstacle::BadName(cause) => reason(*cause, "rename it"),
        Obstacle::OtherAgent => reason(
            "it is only in .agents/skills, which Claude Code does not read",
            "link its folder into .claude/skills",
        ),
        Obstacle::PluginDisabled => reason(
            format!("the plugin {plugin} is not enabled"),
            "enable it with /plugin in Claude Code",
        ),
        Obstacle::PluginUntrusted => reason(
            "a project's plugin loads only once you trust the project",
            "start Claude Code here and accept its trust question",
        ),
        Obstacle::PluginElsewhere => reason(
            "a project's plugin loads only when Claude Code starts in the folder that holds its .claude",
            "start Claude Code there",
        ),
        Obstacle::BareMode(name) => reason(
            format!("with {name} set, Claude Code loads no skill of yours"),
            format!("unset {name}"),
        ),
        Obstacle::Policy(file) => reason(
            format!(
                "strictPluginOnlyCustomization in {} allows only plugins' skills",
                file.display()
            ),
            "install it as a plugin, or ask whoever manages this machine",
        ),
        Obstacle::SyncOff(cause) => reason(
            format!("it is synced from claude.ai, and {cause} switches that off"),
            "remove that, or keep a copy of the skill in your own skills folder",
        ),
        Obstacle::PluginBroken(cause) => reason(
            format!("the plugin {plugin} does not load: {cause}"),
            "mend the plugin, or install it again",
        ),
        Obstacle::LeavesPlugin => reason(
            "it is a link that leads out of its plugin",
            "put the skill itself in the plugin",
        ),
        Obstacle::NotPicked => reason(
            "the marketplace entry picks other skills",
            "add its folder to \"skills\" in the plugin's marketplace entry",
        ),
    }
}

impl super::Found {
    /// Why Claude Code loses the frontmatter or its description, although the file loads.
    pub fn misreading(&self) -> Option<Reason> {
        let skill = &self.skill;
        let fix = "`skilltui lint` shows the mend";
        if skill.content == Content::NotUtf8 {
            return Some(reason(
                "the file is not UTF-8, so Claude gets garbled text",
                "save it as UTF-8",
            ));
        }
        match &skill.frontmatter.reading {
            Reading::Absent if skill.text.starts_with("---\r") && !skill.text.contains('\n') => {
                Some(reason(
                    "its lines end in a bare CR, so the whole file is read as one line of body",
                    "save it with LF or CRLF line ends",
                ))
            }
            Reading::Lost(error) if error.over_limit => Some(reason(
                format!("skilltui does not read this frontmatter: {}", error.message),
                "make it smaller",
            )),
            Reading::Lost(error) => {
                let (line, cause) = bad_colon(&skill.text).unwrap_or((error.line, &error.message));
                Some(reason(
                    format!(
                        "the frontmatter breaks on line {line} ({cause}), so every field is lost"
                    ),
                    fix,
                ))
            }
            Reading::Absent => Written::find(&skill.text).map(|written| match written.is_closed {
                true => reason(
                    "the frontmatter does not open with `---` on line 1, so it is read as body",
                    "remove what stands above it",
                ),
                false => reason(
                    "the frontmatter is never closed, so it is read as body",
                    "add a `---` line after it",
                ),
            }),
            _ => None,
        }
    }
}

/// The commonest slip in Chinese, which the parser only notices a line later.
fn bad_colon(text: &str) -> Option<(usize, &'static str)> {
    let field = Written::find(text)?.fields.into_iter().find(|field| {
        !text[..field.after_colon].ends_with(':')
            || !text[field.after_colon..].starts_with([' ', '\t', '\r', '\n'])
    })?;
    let line = line_number(text, field.after_colon);
    Some((line, "a key needs a plain colon and a plain space after it"))
}
