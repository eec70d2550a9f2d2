//! The Seen tab: a skill's listing line and its invocation message, as Claude gets them.

use ratatui::text::Span;

use super::context::PreviewContext;
use crate::agent::claude::expand::{Call, inline_commands};
use crate::analysis::cost;
use crate::base::text::counted;
use crate::tui::analysis::SkillId;
use crate::tui::preview::PreviewBuilder;

pub fn page(cx: &PreviewContext, out: &mut PreviewBuilder, at: SkillId) {
    let (library, entry, theme) = (&cx.library, cx.entry(at), out.theme);
    cx.header(out, at);
    out.heading("In every request", counted(cost::tier1(library, at), "token"));
    match library.line(at) {
        Some(line) => out.styled(line, theme.tier1),
        None => out.muted("Nothing."),
    }
    if let Some(reason) = library.reason(at) {
        out.bullet("!", theme.warning, reason.cause);
    }
    if !entry.status.is_loaded() {
        return;
    }
    let call = cx.prompt.as_deref().and_then(Call::parse);
    let arguments = call.map_or("", |call| call.arguments);
    let message = library.message(at, arguments);
    let to = if entry.skill.frontmatter.is_forked() { "To a subagent" } else { "When it loads" };
    out.heading(to, counted(library.model.vocabulary.count(&message), "token"));
    if arguments.is_empty() {
        out.muted(format!("The prompt /{} … fills in arguments.", entry.name));
    }
    let commands = inline_commands(&message);
    if !commands.is_empty() {
        let count = counted(commands.len(), "inline command");
        let warning = format!(
            "Claude Code runs {count}, marked ⟦so⟧, and sends the output instead. Nothing runs here."
        );
        out.bullet("!", theme.warning, warning);
    }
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
