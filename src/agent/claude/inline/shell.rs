//! As much of the shell's grammar as decides whether Claude Code lets a command run.

use std::iter::Peekable;
use std::str::Chars;

/// Reserved words that only join commands.
const JOINING_WORDS: [&str; 8] = ["if", "then", "elif", "else", "fi", "!", "{", "}"];
const LOOPS: [&str; 4] = ["for", "while", "until", "case"];

/// Syntax whose effect Claude Code can't tell from the text, so that no pattern covers it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hazard {
    Variable(String),
    Substitution,
    Compound,
    Redirection(String),
}

/// A program and its arguments, unquoted.
#[derive(Debug, Default)]
pub struct SimpleCommand {
    pub words: Vec<String>,
    pub uses_home: bool,
    pub uses_pwd: bool,
}

#[derive(Debug, Default)]
pub struct Script {
    pub commands: Vec<SimpleCommand>,
    /// The first one.
    pub hazard: Option<Hazard>,
}

#[derive(Default)]
struct Lexer {
    script: Script,
    command: SimpleCommand,
    word: Option<String>,
    /// Whether the next word is the target of a redirection, and if so whether it is written to.
    redirection: Option<bool>,
}

impl Script {
    pub fn parse(source: &str) -> Self {
        let (mut lexer, mut chars, mut is_quoted) =
            (Lexer::default(), source.chars().peekable(), false);
        while let Some(c) = chars.next() {
            match c {
                '"' => {
                    is_quoted = !is_quoted;
                    lexer.word();
                }
                '\\' => {
                    chars.next().filter(|&c| c != '\n').iter().for_each(|&c| lexer.word().push(c))
                }
                '$' => lexer.expansion(&mut chars, is_quoted),
                '`' => lexer.meet(Hazard::Substitution),
                _ if is_quoted => lexer.word().push(c),
                '\'' => lexer.word().extend(chars.by_ref().take_while(|&c| c != '\'')),
                '#' if lexer.word.is_none() => while chars.next_if(|&c| c != '\n').is_some() {},
                '&' if chars.peek() == Some(&'>') => lexer.end_word(),
                '<' | '>' => {
                    lexer.word.take_if(|word| word.bytes().all(|b| b.is_ascii_digit()));
                    lexer.end_word();
                    lexer.redirection = Some(c == '>' && chars.next_if_eq(&'&').is_none());
                }
                '(' | ')' => lexer.meet(Hazard::Compound),
                ';' | '|' | '&' | '\n' => lexer.end_command(),
                _ if c.is_whitespace() => lexer.end_word(),
                _ => lexer.word().push(c),
            }
        }
        lexer.end_command();
        lexer.script
    }
}

impl Lexer {
    fn word(&mut self) -> &mut String {
        self.word.get_or_insert_default()
    }

    fn meet(&mut self, hazard: Hazard) {
        self.script.hazard.get_or_insert(hazard);
    }

    /// What follows a `$`. Claude Code knows the values of `$HOME` and of a quoted `$(pwd)`.
    fn expansion(&mut self, chars: &mut Peekable<Chars>, is_quoted: bool) {
        let name: String = match chars.next_if(|&c| "({?@*#$!".contains(c)) {
            Some('(') if is_quoted && chars.clone().take(4).eq("pwd)".chars()) => {
                chars.nth(3);
                self.command.uses_pwd = true;
                return self.word().push('.');
            }
            Some('(') => return self.meet(Hazard::Substitution),
            Some('{') => chars.by_ref().take_while(|&c| c != '}').collect(),
            Some(special) => special.into(),
            None => {
                std::iter::from_fn(|| chars.next_if(|&c| c.is_ascii_alphanumeric() || c == '_'))
                    .collect()
            }
        };
        self.word().extend(["$", &name]);
        match &*name {
            "" => {}
            "HOME" => self.command.uses_home = true,
            _ => self.meet(Hazard::Variable(name)),
        }
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take() else { return };
        let is_first = self.command.words.is_empty();
        match self.redirection.take() {
            Some(true) if word != "/dev/null" => self.meet(Hazard::Redirection(word)),
            Some(_) => {}
            None if is_first && JOINING_WORDS.contains(&&*word) => {}
            None if is_first && LOOPS.contains(&&*word) => self.meet(Hazard::Compound),
            None => self.command.words.push(word),
        }
    }

    fn end_command(&mut self) {
        self.end_word();
        let command = std::mem::take(&mut self.command);
        self.script.commands.extend(Some(command).filter(|it| !it.words.is_empty()));
    }
}
