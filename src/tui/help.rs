//! The help: what the signs and words on the screen mean, and then the keys.

use super::command::Command;
use super::dialog::{Dialog, DialogBody, HelpTable};
use super::keys::{Binding, Context, SECTIONS};

const SIGNS: &[(&str, &str)] = &[
    ("●", "The model sees the skill's name and description"),
    ("◐", "It sees less: the description is dropped, cut or off"),
    ("◇", "Listed once a matching file is touched"),
    ("○", "Hidden from the model"),
    ("✗", "Not loaded, shadowed or misread"),
    ("name ✗  name !", "The Problems tab has an error, a warning"),
];

const WORDS: &[(&str, &str)] = &[
    ("listing", "The names and descriptions that go with every request"),
    ("budget", "The listing's size limit; past it, descriptions drop"),
    ("fires", "The model picks the skill for a prompt, and loads it"),
    ("always", "Tokens paid on every request: the skill's listing line"),
    ("on use", "Tokens paid when it fires: its body"),
    ("on demand", "Tokens paid if the model reads them: its other files"),
];

const FILTER_TERMS: &[(&str, &str)] = &[
    ("hgpub", "Fuzzily in the name, or exactly in the description"),
    ("pdf form", "Both terms"),
    ("pdf | docx", "Either term"),
    ("'pdf", "Exactly, in the name or the description"),
    ("'pdf'", "The same, as a whole word"),
    ("^git  py$", "The name starts, or ends, with it"),
    ("!test", "Not this"),
    ("plugin  dropped", "A scope or a status, spelled in full"),
];

/// The legend comes first, and then the keys of `contexts`. While typing, the keys lead.
pub fn help(contexts: &[Context]) -> Dialog<Command> {
    let table = |title, rows: &[(&str, &'static str)]| -> HelpTable {
        (title, rows.iter().map(|&(sign, meaning)| (sign.to_owned(), meaning)).collect())
    };
    let keys = |are_current: bool| {
        let row = |binding: &Binding| (binding.keys.join(" "), binding.help);
        let sections = SECTIONS.iter().filter(|it| contexts.contains(&it.context) == are_current);
        sections.map(|it| (it.title, it.bindings.iter().map(row).collect())).collect()
    };
    let legend = vec![table("Signs in the list", SIGNS), table("Words", WORDS)];
    let terms = vec![table("Terms of the filter, as in fzf", FILTER_TERMS)];
    let parts = match contexts {
        [Context::Filter, ..] => [terms, keys(true), legend, keys(false)],
        _ if contexts.contains(&Context::Typing) => [keys(true), legend, terms, keys(false)],
        _ => [legend, keys(true), terms, keys(false)],
    };
    Dialog::new("Help").showing(DialogBody::Tables(parts.concat()))
}
