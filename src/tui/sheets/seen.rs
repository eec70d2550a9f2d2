//! The Seen tab: a skill's listing line and its invocation message, as Claude gets them.

use ratatui::text::Span;

use super::Scene;
use crate::agent::claude::expand::{Call, inline_commands};
use crate::analysis::cost;
use crate::base::text::counted;
use crate::tui::sheet::Pen;

impl Scene {
    pub(super) fn seen(&self, pen: &mut Pen, at: usize) {
        let (library, entry, theme) = (self.library(), self.entry(at), pen.theme);
        self.name(pen, at);
        pen.heading("In every request", counted(cost::tier1(library, at), "token"));
        match library.line(at) {
            Some(line) => pen.styled(line, theme.tier1),
            None => pen.aside("Nothing."),
        }
        if let Some(reason) = library.reason(at) {
            pen.point("!", theme.warning, reason.cause);
        }
        if !entry.status.is_loaded() {
            return;
        }
        let call = self.prompt.as_deref().and_then(Call::parse);
        let arguments = call.map_or("", |call| call.arguments);
        let message = library.message(at, arguments);
        let to =
            if entry.skill.frontmatter.is_forked() { "To a subagent" } else { "When it loads" };
        pen.heading(to, counted(library.model.vocabulary.count(&message), "token"));
        if arguments.is_empty() {
            pen.aside(format!("The prompt /{} … fills in arguments.", entry.name));
        }
        let commands = inline_commands(&message);
        if !commands.is_empty() {
            let count = counted(commands.len(), "inline command");
            let warning = format!(
                "Claude Code runs {count}, marked ⟦so⟧, and sends the output instead. Nothing runs here."
            );
            pen.point("!", theme.warning, warning);
        }
        pen.rule();
        let (mut spans, mut done) = (Vec::new(), 0);
        for command in commands {
            spans.push(Span::raw(&message[done..command.start]));
            done = command.end;
            spans.push(Span::styled(format!("⟦{}⟧", &message[command]), theme.warning.bold()));
        }
        spans.push(message[done..].into());
        pen.say(spans);
    }
}
