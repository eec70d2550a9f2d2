//! The keys. Each has one meaning while browsing and one while typing, which a test enforces.

use super::binding::{Action, Binding, Context, Section};
use crate::tui::views::View;

const fn key(
    keys: &'static [&'static str],
    action: Action,
    label: &'static str,
    help: &'static str,
) -> Binding {
    Binding { keys, action, label, help }
}

#[rustfmt::skip]
pub const SECTIONS: &[Section] = {
    use Action::*;
    &[
    Section { context: Context::Browsing, title: "Getting around", bindings: &[
        key(&["↓", "j"], Down, "", "Move or scroll down"),
        key(&["↑", "k"], Up, "", "Move or scroll up"),
        key(&["PgDn", "Ctrl-D"], PageDown, "", "A page down"),
        key(&["PgUp", "Ctrl-U"], PageUp, "", "A page up"),
        key(&["g", "Home"], First, "", "Go to the top"),
        key(&["G", "End"], Last, "", "Go to the end"),
        key(&["Tab", "Shift-Tab"], SwitchPane, "", "Change pane"),
        key(&["Esc", "Backspace"], Back, "", "Back out: search, file, zoom, pane, filter, prompt"),
        key(&["t"], Prompt, "try a prompt", "Try a prompt, to see which skill fires"),
        key(&["z"], Zoom, "zoom", "Zoom the preview to the whole screen, or back"),
        key(&["#"], Outline, "outline", "Jump to a heading of the preview"),
        key(&["}"], NextHeading, "", "Next heading"),
        key(&["{"], PreviousHeading, "", "Previous heading"),
        key(&["S", "Ctrl-F"], SearchFiles, "search all", "Search the text of every skill and its files"),
        key(&["?"], Help, "help", "Show the signs and keys"),
        key(&["q"], Leave, "quit", "Quit"),
    ]},
    Section { context: Context::Browsing, title: "Views, and the whole library", bindings: &[
        key(&["1"], Show(View::Skills), "", "The skills"),
        key(&["2"], Show(View::Budget), "", "The listing's budget, and what would fit"),
        key(&["3"], Show(View::Overlap), "", "Skills that compete for the same prompts"),
        key(&["4"], Show(View::History), "", "Real uses, from Claude Code's transcripts"),
        key(&["5"], Show(View::Agents), "", "Which agent sees which skill, and copies that differ"),
        key(&["6"], Show(View::Changes), "", "What changed since a git revision, and what got worse"),
        key(&["c"], Compare, "compare with", "In Changes, compare with another branch, tag or commit"),
        key(&["x"], SwitchOffUnused, "switch off unused", "In History, switch off the skills that are never used"),
        key(&["F"], Show(View::Fit), "make it fit", "Plan the change that makes the listing fit"),
        key(&["a"], Agent, "agent", "Show the skills as the next agent sees them"),
        key(&["m"], Model, "model", "Switch the model"),
        key(&["b"], IgnoreBudget, "no budget", "Ignore the budget, or apply it again"),
        key(&["A"], New, "add a skill", "Add a new skill"),
        key(&["u"], Undo, "undo", "Undo the last change to a file"),
        key(&["U"], Uncover, "", "Uncover secrets until you leave this skill or file, or cover them"),
        key(&["R"], Reload, "", "Read everything again"),
    ]},
    Section { context: Context::List, title: "In a list", bindings: &[
        key(&["/"], Find, "filter", "Filter the list"),
        key(&["Enter"], Open, "", "Go to the preview"),
        key(&["→", "l"], Right, "", "The same"),
        key(&["s"], Sort, "sort", "Change the order"),
        key(&["Space"], Mark, "mark", "Mark a skill, so that o or O switches all that are marked"),
        key(&["*"], MarkAll, "", "Mark every skill shown, or none"),
        key(&["J"], ScrollDown, "", "Scroll the preview down"),
        key(&["K"], ScrollUp, "", "Scroll the preview up"),
    ]},
    Section { context: Context::Skill, title: "On a skill", bindings: &[
        key(&["f"], Fix, "fix", "Fix a problem, after showing the diff"),
        key(&["]"], NextTab, "next tab", "Next tab of the preview"),
        key(&["["], PreviousTab, "", "Previous tab"),
        key(&["i"], Edit, "edit", "Edit the frontmatter"),
        key(&["w"], Why, "why", "Why it fires, or can't"),
        key(&["T"], Tune, "", "Tune the description: what each sentence does, and better drafts"),
        key(&["o"], Override, "on/off", "Cycle on, name-only, user-invocable-only, off in this project"),
        key(&["O"], OverrideForUser, "", "The same in your user settings"),
        key(&["e"], EditExternally, "$EDITOR", "Open the file in $VISUAL or $EDITOR"),
        key(&["r"], Raw, "raw/rendered", "Show the file raw, or rendered"),
        key(&["y"], Copy, "", "Copy the name, path, description or text"),
    ]},
    Section { context: Context::Plan, title: "In the plan that makes it fit", bindings: &[
        key(&["Enter"], ApplyPlan, "apply", "Show the diff of the ticked steps, and apply it"),
        key(&["Space"], Mark, "tick", "Tick or untick a step"),
        key(&["*"], MarkAll, "", "Tick or untick every step under this heading"),
        key(&["p"], PlanAgain, "plan again", "Plan again without the unticked steps"),
        key(&["P"], PlanScope, "", "Plan for your user settings, or for this project"),
    ]},
    Section { context: Context::Preview, title: "In the preview", bindings: &[
        key(&["Enter"], Open, "open", "Open the marked file, link, prompt or draft; uncover a secret"),
        key(&["→", "l"], Right, "next link", "Mark the next link"),
        key(&["H"], PreviousLink, "", "Mark the previous link"),
        key(&["←", "h"], Back, "back", "Go back"),
        key(&["/"], Find, "search", "Search the preview"),
    ]},
    Section { context: Context::Found, title: "After a search of the preview", bindings: &[
        key(&["n"], NextFound, "next", "Next match"),
        key(&["N"], PreviousFound, "previous", "Previous match"),
    ]},
    Section { context: Context::Prompt, title: "Typing a prompt", bindings: &[
        key(&["Esc", "Enter"], Back, "done", "Leave the prompt, keeping it and the selected skill"),
        key(&["Tab"], Complete, "complete", "Complete a /name"),
        key(&["Tab"], NextTab, "next tab", "Otherwise, next tab of the preview"),
        key(&["Shift-Tab"], PreviousTab, "", "Previous tab"),
        key(&["Ctrl-G"], SaveTest, "save as a test of {}", "Save it as a test of the selected skill"),
        key(&["Ctrl-L"], LiveRun, "ask Claude", "Ask the real model, after confirming the cost"),
    ]},
    Section { context: Context::Tested, title: "With a prompt", bindings: &[
        key(&["+"], ShouldTrigger, "{} should fire", "Save as a test: the selected skill should fire"),
        key(&["-"], ShouldNotTrigger, "should not", "Save as a test: it should not"),
        key(&["L"], LiveRun, "ask Claude", "Ask the real model, or cancel the run"),
    ]},
    Section { context: Context::Filter, title: "Typing a filter or search", bindings: &[
        key(&["Enter", "Tab"], Open, "keep", "Keep it"),
        key(&["Esc"], Back, "cancel", "Clear it"),
    ]},
    Section { context: Context::Editor, title: "In the editor", bindings: &[
        key(&["Ctrl-S"], Save, "save", "Save"),
        key(&["Esc"], Back, "close", "Close, asking before it discards"),
        key(&["Tab"], NextField, "next", "Next field"),
        key(&["Shift-Tab"], PreviousField, "", "Previous field"),
        key(&["Ctrl-T"], Prompt, "prompt", "Change the prompt that the draft is scored on"),
        key(&["Ctrl-O"], AddField, "add", "Add a field"),
        key(&["Ctrl-X"], RemoveField, "remove", "Remove the field"),
        key(&["Ctrl-R"], Yaml, "YAML", "Switch between the form and raw YAML"),
        key(&["Enter"], NewLine, "", "In raw YAML, a new line; in the form, next field"),
    ]},
    Section { context: Context::Dialog, title: "In a dialog", bindings: &[
        key(&["Enter"], Open, "choose", "Choose"),
        key(&["Esc"], Back, "close", "Close it"),
        key(&["Tab"], Down, "", "Next choice"),
    ]},
    Section { context: Context::Menu, title: "In the help, and any dialog that takes no text", bindings: &[
        key(&["↓", "j"], Down, "", "Move or scroll down"),
        key(&["↑", "k"], Up, "", "Move or scroll up"),
        key(&["PgDn", "Ctrl-D"], PageDown, "more", "A page down"),
        key(&["PgUp", "Ctrl-U"], PageUp, "", "A page up"),
        key(&["g", "Home"], First, "", "Go to the top"),
        key(&["G", "End"], Last, "end", "Go to the end"),
        key(&["q"], Leave, "", "Close it"),
        key(&["?"], Help, "", "The same"),
    ]},
    Section { context: Context::Typing, title: "While typing anywhere", bindings: &[
        key(&["↓", "Ctrl-N"], Down, "", "Next row of the list or field"),
        key(&["↑", "Ctrl-P"], Up, "", "Previous row"),
        key(&["PgDn"], ScrollDown, "", "Scroll the preview down"),
        key(&["PgUp"], ScrollUp, "", "Scroll the preview up"),
        key(&["Ctrl-U"], DeleteToStart, "", "Delete to the start of the line"),
        key(&["Ctrl-W"], DeleteWord, "", "Delete a word"),
        key(&["Ctrl-Z"], UndoTyping, "", "Undo typing"),
        key(&["Ctrl-Y"], RedoTyping, "", "Redo typing"),
        key(&["F1"], Help, "help", "Show the keys"),
    ]},
    Section { context: Context::Always, title: "Always", bindings: &[
        key(&["Ctrl-C"], Quit, "", "Quit, asking first if a draft is unsaved"),
        key(&["F2"], Uncover, "", "Uncover secrets or cover them, while typing too"),
        key(&["Ctrl-Z"], Suspend, "", "Suspend, unless you are typing"),
    ]},
    ]
};

/// The bindings of `contexts`, in the order in which they are tried.
pub fn bindings(contexts: &[Context]) -> impl Iterator<Item = &'static Binding> {
    let sections = |context| SECTIONS.iter().filter(move |section| section.context == context);
    contexts.iter().copied().flat_map(sections).flat_map(|section| section.bindings)
}
