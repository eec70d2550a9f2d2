//! Reads one row of a transcript. The format is undocumented, so whatever is not understood is passed over.

use std::borrow::Cow;
use std::fmt;
use std::hash::BuildHasher;
use std::time::SystemTime;

use memchr::memmem;
use rustc_hash::FxBuildHasher;
use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor, value::SeqAccessDeserializer};
use serde_json::value::RawValue;

use super::sent::SentListing;

/// Of a longer prompt, only this many bytes are kept.
const PROMPT_LIMIT: usize = 4000;

/// Claude Code writes these in the user's name.
const NOT_TYPED: [&str; 7] = [
    "<local-command-",
    "<bash-",
    "<ide_",
    "<system-reminder>",
    "<task-notification>",
    "<user-prompt-submit-hook>",
    "[Request interrupted by user",
];

/// What a row says about skills. An `id` is the same in every copy of a row.
#[derive(Debug, PartialEq)]
pub enum Event {
    Prompt {
        id: Option<u64>,
        at: Option<SystemTime>,
        text: Kept,
    },
    /// `/name arguments`. The name may also be a built-in command's, or no command's.
    Typed {
        id: Option<u64>,
        at: Option<SystemTime>,
        name: String,
        text: Kept,
    },
    /// A skill's body was sent.
    Loaded,
    /// Claude began to answer.
    Answered,
    Chose {
        id: Option<u64>,
        at: Option<SystemTime>,
        skill: String,
        in_subagent: bool,
    },
    /// The tool call with this id failed.
    Failed(u64),
    Listed(Vec<String>),
}

#[derive(Debug, PartialEq)]
pub struct Kept {
    pub text: String,
    pub is_cut: bool,
}

impl Kept {
    fn of(text: &str) -> Self {
        Self {
            text: text[..text.floor_char_boundary(PROMPT_LIMIT)].into(),
            is_cut: text.len() > PROMPT_LIMIT,
        }
    }
}

pub enum Unread {
    Unknown,
    Damaged,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Row<'a> {
    #[serde(borrow, rename = "type")]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    uuid: Option<&'a RawValue>,
    timestamp: Option<&'a RawValue>,
    cwd: Option<&'a RawValue>,
    version: Option<&'a RawValue>,
    is_meta: Option<bool>,
    is_sidechain: Option<bool>,
    is_compact_summary: Option<bool>,
    is_api_error_message: Option<bool>,
    message: Message<'a>,
    attachment: Attachment<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message<'a> {
    #[serde(borrow)]
    content: Content<'a>,
}

enum Content<'a> {
    Text(String),
    Blocks(Vec<Block<'a>>),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block<'a> {
    #[serde(borrow, rename = "type")]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    name: Cow<'a, str>,
    #[serde(borrow, alias = "tool_use_id")]
    id: Option<&'a RawValue>,
    text: Option<&'a RawValue>,
    input: Option<&'a RawValue>,
    is_error: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Attachment<'a> {
    #[serde(borrow, rename = "type")]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    names: Option<&'a RawValue>,
    is_initial: Option<bool>,
}

/// The input of a call of the Skill tool.
#[derive(Deserialize)]
pub struct SkillCall {
    /// Early versions called it `command`.
    #[serde(alias = "command")]
    skill: String,
}

impl SkillCall {
    /// The skill's name. Claude Code forgives a slash before it.
    pub fn name(&self) -> &str {
        self.skill.trim().trim_start_matches('/')
    }
}

pub fn read(line: &[u8], events: &mut Vec<Event>) -> Result<(), Unread> {
    if is_long_tool_result(line) {
        return Ok(());
    }
    let row = parse(line)?;
    match &*row.kind {
        "user" => row.read_user(events),
        "assistant" => row.read_assistant(events),
        "attachment" => events.extend(row.listing().map(|sent| Event::Listed(sent.into_names()))),
        _ => return Err(Unread::Unknown),
    }
    Ok(())
}

/// The listing in `line`, if it is a whole one as a main session got it, and not an addition to one.
pub fn whole_listing(line: &[u8]) -> Option<SentListing> {
    parse(line)
        .ok()
        .filter(|row| row.attachment.is_initial != Some(false) && !row.in_subagent())?
        .listing()
}

/// Such rows are most of a transcript's bytes, and say nothing of skills: the Skill tool's own results are short.
/// Inside a JSON string a quote is escaped, so no text can pass for one.
fn is_long_tool_result(line: &[u8]) -> bool {
    let opens_with = |quoted: &[u8]| memmem::find(&line[..512], quoted).is_some();
    line.len() > 2048
        && line.ends_with(b"}")
        && opens_with(b"\"tool_result\"")
        && !opens_with(b"\"tool_use\"")
}

fn parse(line: &[u8]) -> Result<Row<'_>, Unread> {
    serde_json::from_slice(line)
        .map_err(|error| if error.is_data() { Unread::Unknown } else { Unread::Damaged })
}

fn decode<'a, T: Deserialize<'a>>(raw: Option<&'a RawValue>) -> Option<T> {
    serde_json::from_str(raw?.get()).ok()
}

fn hash(id: Option<&RawValue>) -> Option<u64> {
    id.map(|id| FxBuildHasher.hash_one(id.get()))
}

impl<'a> Row<'a> {
    fn at(&self) -> Option<SystemTime> {
        humantime::parse_rfc3339(decode(self.timestamp)?).ok()
    }

    fn in_subagent(&self) -> bool {
        self.is_sidechain == Some(true)
    }

    fn blocks(&self, kind: &'static str) -> impl Iterator<Item = &Block<'a>> {
        let blocks =
            if let Content::Blocks(blocks) = &self.message.content { &blocks[..] } else { &[] };
        blocks.iter().filter(move |block| block.kind == kind)
    }

    fn listing(&self) -> Option<SentListing> {
        let Attachment { kind, content, names, .. } = &self.attachment;
        let content: String = (kind == "skill_listing").then(|| decode(*content))??;
        let lines = super::sent::split(&content, decode::<Vec<String>>(*names).as_deref());
        Some(SentListing {
            lines,
            at: self.at(),
            cwd: decode(self.cwd),
            version: decode(self.version),
            model: None,
        })
    }

    fn read_assistant(&self, events: &mut Vec<Event>) {
        if self.is_api_error_message != Some(true)
            && !self.in_subagent()
            && events.last() != Some(&Event::Answered)
        {
            events.push(Event::Answered);
        }
        for block in self.blocks("tool_use").filter(|block| block.name == "Skill") {
            let Some(call) = decode::<SkillCall>(block.input) else { continue };
            let (id, in_subagent) = (hash(block.id), self.in_subagent());
            events.push(Event::Chose { id, at: self.at(), skill: call.name().into(), in_subagent });
        }
    }

    fn read_user(&self, events: &mut Vec<Event>) {
        if self.blocks("tool_result").next().is_some() {
            let failed = self.blocks("tool_result").filter(|block| block.is_error == Some(true));
            return events.extend(failed.filter_map(|block| hash(block.id)).map(Event::Failed));
        }
        if self.in_subagent() || self.is_compact_summary == Some(true) {
            return;
        }
        let text = self.typed_text();
        if self.is_meta == Some(true) {
            events.extend(
                text.starts_with("Base directory for this skill:").then_some(Event::Loaded),
            );
        } else if let Some((name, arguments)) = command(&text) {
            let text = Kept::of(format!("/{name} {arguments}").trim_end());
            events.push(Event::Typed {
                id: hash(self.uuid),
                at: self.at(),
                name: name.into(),
                text,
            });
        } else if !text.trim().is_empty() {
            events.push(Event::Prompt {
                id: hash(self.uuid),
                at: self.at(),
                text: Kept::of(&text),
            });
        }
    }

    fn typed_text(&self) -> Cow<'_, str> {
        let is_typed =
            |text: &str| !NOT_TYPED.iter().any(|opening| text.trim_start().starts_with(opening));
        match &self.message.content {
            Content::Text(text) => Cow::Borrowed(if is_typed(text) { text } else { "" }),
            Content::Blocks(_) => {
                let texts = self.blocks("text").filter_map(|block| decode::<String>(block.text));
                Cow::Owned(texts.filter(|text| is_typed(text)).collect::<Vec<_>>().join("\n"))
            }
        }
    }
}

/// The name and arguments of a typed command. One whose skill runs in a fork is recorded as typed, with no tags.
fn command(text: &str) -> Option<(&str, &str)> {
    if let Some(typed) = text.strip_prefix('/') {
        let (name, arguments) = typed.split_once(char::is_whitespace).unwrap_or((typed, ""));
        return (!name.is_empty() && !name.contains('/')).then_some((name, arguments));
    }
    let tagged = |tag| {
        Some(text.split_once(&format!("<{tag}>"))?.1.split_once(&format!("</{tag}>"))?.0.trim())
    };
    let name = text.trim_start().starts_with("<command-").then(|| tagged("command-name"))??;
    Some((name.trim_start_matches('/'), tagged("command-args").unwrap_or_default()))
}

impl Default for Content<'_> {
    fn default() -> Self {
        Self::Blocks(Vec::new())
    }
}

// By hand, because an untagged enum would copy every tool result before it looked at it.
impl<'de: 'a, 'a> Deserialize<'de> for Content<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextOrBlocks;
        impl<'de> Visitor<'de> for TextOrBlocks {
            type Value = Content<'de>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("text or a list of blocks")
            }

            fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
                Ok(Content::Text(text.into()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, blocks: A) -> Result<Self::Value, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(blocks)).map(Content::Blocks)
            }
        }
        deserializer.deserialize_any(TextOrBlocks)
    }
}
