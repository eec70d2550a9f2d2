//! Colours code with syntect's grammars and the theme's roles.

use std::sync::{Arc, LazyLock, Mutex};

use ratatui::style::Style;
use ratatui::text::Span;
use syntect::easy::ScopeRegionIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxReference, SyntaxSet};

use super::wrap::width;
use super::{Colour, Renderer, Theme};

/// Grammars can take quadratic time on a line, so colouring ends at one longer than this.
const LONGEST_LINE: usize = 2_000;
const MOST_LINES: usize = 5_000;
const TAB_STOP: usize = 4;

/// A grammar that has been used holds megabytes of compiled patterns for as long as its set lives.
const MOST_GRAMMARS: usize = 4;

/// The grammars, and the names of those that have been used.
static SYNTAXES: Mutex<Option<(Arc<SyntaxSet>, Vec<String>)>> = Mutex::new(None);

type Role = fn(&Theme) -> Style;

/// The first prefix that fits the innermost scope wins.
static ROLES: LazyLock<Vec<(Scope, Role)>> = LazyLock::new(|| {
    let roles: [(&str, Role); 15] = [
        ("comment", |theme| theme.comment),
        ("entity.name.tag entity.other.attribute-name", |theme| theme.property),
        ("string", |theme| theme.string),
        ("constant support.constant", |theme| theme.constant),
        ("keyword.operator", |_| Style::new()),
        ("keyword storage variable.language", |theme| theme.keyword),
        ("entity.name.function support.function variable.function", |theme| theme.function),
        ("markup.heading entity.name.section", |theme| theme.heading2),
        ("entity.name support.type support.class", |theme| theme.type_name),
        ("variable.parameter variable.other.readwrite.shell", |theme| theme.property),
        ("markup.inserted", |theme| theme.good),
        ("markup.deleted", |theme| theme.error),
        ("markup.bold", |_| Style::new().bold()),
        ("markup.raw.inline", |theme| theme.string),
        ("markup.underline.link", |theme| theme.link),
    ];
    let scopes = |(names, role): (&'static str, Role)| {
        names.split(' ').filter_map(move |name| Some((Scope::new(name).ok()?, role)))
    };
    roles.into_iter().flat_map(scopes).collect()
});

/// `language` is a fence's label or a file's name.
fn syntax<'s>(set: &'s SyntaxSet, language: &str, first_line: &str) -> Option<&'s SyntaxReference> {
    let token = match language.rsplit('.').next()? {
        "shell" | "console" | "zsh" => "bash",
        "jsonc" | "jsonl" | "json5" => "json",
        "jsx" => "tsx",
        "mjs" | "cjs" => "js",
        "golang" => "go",
        "csharp" => "cs",
        "" | "text" | "txt" | "plaintext" => return None,
        token => token,
    };
    set.find_syntax_by_token(token).or_else(|| set.find_syntax_by_first_line(first_line))
}

fn expand_tabs(line: &str) -> String {
    let mut parts = line.split('\t');
    let mut expanded = parts.next().unwrap_or_default().to_owned();
    let mut last = width(&expanded);
    for part in parts {
        expanded.push_str(&" ".repeat(TAB_STOP - last % TAB_STOP));
        expanded.push_str(part);
        last = width(part);
    }
    expanded
}

struct Highlighter {
    set: Arc<SyntaxSet>,
    parser: ParseState,
    scopes: ScopeStack,
}

impl Highlighter {
    fn new(language: &str, first_line: &str) -> Option<Self> {
        let load = || Arc::new(two_face::syntax::extra_newlines());
        let mut syntaxes = SYNTAXES.lock().ok()?;
        let (set, used) = syntaxes.get_or_insert_with(|| (load(), Vec::new()));
        let name = syntax(set, language, first_line)?.name.clone();
        if !used.contains(&name) {
            if used.len() == MOST_GRAMMARS {
                (*set, *used) = (load(), Vec::new());
            }
            used.push(name);
        }
        let parser = ParseState::new(syntax(set, language, first_line)?);
        Some(Self { set: set.clone(), parser, scopes: ScopeStack::new() })
    }

    fn line(&mut self, line: &str, theme: &Theme) -> Option<Vec<Span<'static>>> {
        let line = format!("{line}\n");
        let changes = self.parser.parse_line(&line, &self.set).ok()?;
        let mut spans: Vec<Span> = Vec::new();
        for (text, change) in ScopeRegionIterator::new(&changes, &line) {
            self.scopes.apply(change).ok()?;
            let text = text.trim_end_matches('\n');
            if text.is_empty() {
                continue;
            }
            let role = |scope: &Scope| ROLES.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope));
            let role = self.scopes.as_slice().iter().rev().find_map(role);
            let style = role.map_or_else(Style::new, |(_, role)| role(theme));
            match spans.last_mut() {
                Some(last) if last.style == style => last.content.to_mut().push_str(text),
                _ => spans.push(Span::styled(text.to_owned(), style)),
            }
        }
        Some(spans)
    }
}

/// The spans of each line of printable `code`, coloured for as long as the renderer wants it.
pub(super) fn lines<'a>(
    code: &'a str,
    language: &str,
    renderer: &'a Renderer,
) -> impl Iterator<Item = Vec<Span<'static>>> + 'a {
    let wanted = || matches!(renderer.colour, Colour::While(wanted) if wanted());
    let first_line = code.lines().next().filter(|line| line.len() <= LONGEST_LINE);
    let mut highlighter =
        first_line.filter(|_| wanted()).and_then(|line| Highlighter::new(language, line));
    code.lines().enumerate().map(move |(index, line)| {
        let line = expand_tabs(line);
        highlighter.take_if(|_| line.len() > LONGEST_LINE || index >= MOST_LINES || !wanted());
        let coloured = highlighter.as_mut().and_then(|it| it.line(&line, renderer.theme));
        coloured.unwrap_or_else(|| vec![Span::raw(line)])
    })
}
