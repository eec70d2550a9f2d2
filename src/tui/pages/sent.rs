//! The As sent tab: a skill's listing line and its invocation message, as the model gets them.

use ratatui::text::Span;

use super::context::PreviewContext;
use crate::agent::{Invocation, Message};
use crate::analysis::cost;
use crate::analysis::expansion::Expansion;
use crate::base::text::counted;
use crate::library::SkillId;
use crate::tui::preview::PreviewBuilder;

pub fn page(cx: &PreviewContext, out: &mut PreviewBuilder, at: SkillId) {
    let (library, entry, theme) = (&cx.library, cx.entry(at), out.theme);
    cx.header(out, at);
    out.heading("Always, in the listing", counted(cost::tier1(library, at), "token"));
    match entry.line() {
        Some(line) => out.paragraph([line.into()]),
        None => out.muted("Nothing."),
    }
    if let Some(reason) = library.entries[at].reason.clone() {
        out.bullet("!", theme.warning, reason.cause);
    }
    if !entry.status.is_loaded() {
        return;
    }
    let invocation = library.invocation(at, cx.prompt.as_deref().unwrap_or_default());
    let Expansion { message: Message { text: message, commands, .. }, notes, .. } =
        Expansion::of(library, at, invocation);
    let to = if entry.reading.is_forked { "On use, to a subagent" } else { "On use" };
    out.heading(to, counted(library.model.count(&message), "token"));
    if invocation == Invocation::ByModel {
        out.muted(format!("The prompt {} … shows a direct call.", library.spell_call(&entry.name)));
    }
    notes.iter().for_each(|note| out.bullet("!", theme.warning, note));
    out.rule();
    let (mut spans, mut done) = (Vec::new(), 0);
    for command in commands {
        spans.push(Span::raw(&message[done..command.start]));
        done = command.end;
        spans.push(Span::styled(format!("⟦{}⟧", &message[command]), theme.warning.bold()));
    }
    spans.push(message[done..].into());
    out.paragraph(spans);
}
