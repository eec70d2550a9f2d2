//! What the whole listing costs, and the context before and after skills load.

use super::files::Tier3;
use crate::agent::Model;
use crate::base::text::{counted, thousands};
use crate::library::{Library, SkillId};

/// What the listing costs on every request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ListingCost {
    /// The user's lines, counted as one text.
    pub own: usize,
    /// The agent's own part: an estimate from its size.
    pub bundled: usize,
}

impl ListingCost {
    pub fn of(library: &Library) -> Self {
        let own = library.model.count(&library.lines().collect::<Vec<_>>().join("\n"));
        Self { own, bundled: library.listing.bundled_tokens }
    }

    pub fn total(self) -> usize {
        self.own + self.bundled
    }

    /// It in a sentence, and what the counts are worth if they are estimates.
    pub fn summary(self, library: &Library) -> String {
        let (own, bundled) = (counted(self.own, "token"), thousands(self.bundled));
        let share = window_share(library, self.total());
        let share = share.map_or(String::new(), |share| format!(", {share:.1}% of the window"));
        let note = estimate_note(&library.model).map_or(String::new(), |note| format!(" {note}"));
        format!(
            "Every request pays {own} for your skills and about {bundled} for bundled ones{share}.{note}"
        )
    }
}

/// The listing and the prompt, before and after skills load. The system prompt is not in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ContextCost {
    pub before: usize,
    pub after: usize,
    /// The documents that the prompt speaks of, with their tokens: a guess at what is read next.
    pub likely_reads: Vec<(String, usize)>,
    is_estimated: bool,
}

impl ContextCost {
    /// `files` are those of the first skill. A forked skill loads elsewhere, and adds nothing.
    pub fn of(
        library: &Library,
        listing: ListingCost,
        prompt: &str,
        skills: &[SkillId],
        files: &Tier3,
    ) -> Self {
        let before = listing.total() + library.model.count(prompt);
        let loaded = skills.iter().filter(|&&id| !library.entries[id].reading.is_forked);
        let messages = loaded.map(|&id| library.message(id, library.invocation(id, prompt)));
        let added: usize = messages.map(|message| library.model.count(&message.text)).sum();
        let reads = files.likely_reads(prompt).into_iter();
        let likely_reads =
            reads.map(|it| (it.file.relative.clone(), it.tokens.unwrap_or(0))).collect();
        Self {
            before,
            after: before + added,
            likely_reads,
            is_estimated: library.model.is_estimated,
        }
    }

    /// `context 900 → 1,400 tokens (+300 forms.md)`, with its numbers spelled by `spell`.
    pub fn summary(&self, spell: fn(usize) -> String) -> String {
        let about = if self.is_estimated { "about " } else { "" };
        let read = self.likely_reads.first();
        let read =
            read.map_or(String::new(), |(file, tokens)| format!(" (+{} {file})", spell(*tokens)));
        format!("context {about}{} → {} tokens{read}", spell(self.before), spell(self.after))
    }
}

/// `tokens` as a percentage of the model's context window, if that is known.
pub fn window_share(library: &Library, tokens: usize) -> Option<f64> {
    library.model.window.map(|window| 100.0 * tokens as f64 / window as f64)
}

/// The sentence that must go with token counts for this model, if they are not its own.
pub fn estimate_note(model: &Model) -> Option<String> {
    model
        .is_estimated
        .then(|| "Token counts are estimates: skilltui lacks this model's tokenizer.".into())
}

/// What hooks add to the context is paid too, and can't be counted without running them.
pub fn hooks_note(library: &Library) -> Option<String> {
    let session = library.claude("hooks").ok()?;
    let events = [("SessionStart", "in each session"), ("UserPromptSubmit", "with each prompt")];
    let notes = events.into_iter().filter_map(|(event, when)| {
        let hooks = session.setup.hooks(event).into_iter();
        let mut owners: Vec<_> =
            hooks.map(|it| it.plugin.unwrap_or_else(|| library.shorten(&it.path))).collect();
        owners.dedup();
        (!owners.is_empty()).then(|| {
            format!("the output of the {event} hooks of {}, paid {when}", owners.join(", "))
        })
    });
    let notes: Vec<_> = notes.collect();
    (!notes.is_empty()).then(|| format!("Not counted: {}.", notes.join("; ")))
}
