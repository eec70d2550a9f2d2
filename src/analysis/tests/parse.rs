//! Finds the cases in a test file, wherever in its tree they stand.

use serde_json::{Map, Value};

use super::claim::{Claim, claims};
use super::formats::Flaw;
use super::keys::{self, Members, boolean, plain, polarity};
use crate::base::text::is_among;

/// How far past the last case the next one's prompt is looked for, to learn its line.
const LOOKAHEAD_BYTES: usize = 16_000;

#[derive(Clone, Debug)]
pub struct WrittenCase {
    pub prompt: String,
    pub line: usize,
    pub claims: Vec<Claim>,
    pub context: Context,
}

/// What the objects around a case say of it.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// The skill that a key such as `skill_name` names.
    pub owner: Option<String>,
    /// Keys and names that may be a skill's, the outermost first.
    pub hints: Vec<String>,
    /// The verdict of the list that it is in.
    listed_as: Option<bool>,
}

#[derive(Debug, Default)]
pub struct Parsed {
    pub cases: Vec<WrittenCase>,
    pub flaws: Vec<Flaw>,
    /// Cases with no verdict, which test a skill's work.
    pub outcome_tests: usize,
}

/// `documents` are those of `text`. `is_dedicated` says that the file is meant for skills' tests.
pub fn parse(
    text: &str,
    documents: Vec<Result<Value, Flaw>>,
    listed_as: Option<bool>,
    is_dedicated: bool,
) -> Parsed {
    let mut parser = Parser { rest: text, line: 1, is_dedicated, parsed: Parsed::default() };
    for document in documents {
        match document {
            Ok(value) => parser.visit(&value, &Context { listed_as, ..Context::default() }),
            Err(flaw) => parser.parsed.flaws.push(flaw),
        }
    }
    parser.parsed
}

struct Parser<'t> {
    /// The text from the last prompt on, which starts in `line`.
    rest: &'t str,
    line: usize,
    is_dedicated: bool,
    parsed: Parsed,
}

impl Parser<'_> {
    fn visit(&mut self, value: &Value, context: &Context) {
        match (value, context.listed_as) {
            (Value::Array(items), _) => items.iter().for_each(|item| self.visit(item, context)),
            (Value::Object(object), _) => self.visit_object(object, context.clone()),
            (Value::String(prompt), Some(_)) => self.add(prompt, &Members(Vec::new()), context),
            _ => {}
        }
    }

    fn visit_object(&mut self, object: &Map<String, Value>, mut context: Context) {
        let mut members = Members::of(object);
        let owner = members.all(keys::OWNER).find_map(Value::as_str);
        context.owner = owner.map(str::to_owned).or(context.owner);
        let wrapped: Vec<_> = members.all(keys::WRAPPERS).filter_map(Value::as_object).collect();
        members.0.extend(wrapped.into_iter().flat_map(|inner| Members::of(inner).0));
        let is_group = || {
            let mut lists = members.0.iter().filter_map(|(_, value)| value.as_array());
            let has_prompt = |item: &Value| item.get("query").or(item.get("prompt")).is_some();
            lists.any(|list| list.first().is_some_and(has_prompt))
        };
        let prompts = members.0.iter().filter(|(key, _)| is_among(keys::PROMPT, key));
        let prompts = Members(prompts.filter(|(_, value)| value.is_string()).cloned().collect());
        if let Some(prompt) = prompts.first(keys::PROMPT).and_then(Value::as_str)
            && !is_group()
        {
            return self.add(prompt, &members, &context);
        }
        let verdict = members.0.iter().find_map(|(key, value)| {
            let said = polarity(key).filter(|it| it.is_firm)?;
            Some(boolean(value)? == said.should_trigger)
        });
        context.hints.extend(members.all("name id").filter_map(Value::as_str).map(str::to_owned));
        let before = self.parsed.cases.len();
        for (key, value) in object.iter().filter(|(_, it)| it.is_array() || it.is_object()) {
            let said = polarity(&plain(key)).filter(|it| it.is_firm || self.is_dedicated);
            let is_prompts = is_among("queries prompts cases examples tests", &plain(key));
            let inherited = verdict.or(context.listed_as).filter(|_| is_prompts);
            // A key such as `triggers` heads a section as often as it gives a verdict.
            let listed_as = said.map(|it| it.should_trigger).or(inherited);
            let hints = [&context.hints[..], std::slice::from_ref(key)].concat();
            self.visit(value, &Context { owner: context.owner.clone(), hints, listed_as });
        }
        if verdict.is_some() && self.parsed.cases.len() == before {
            self.flaw("it has no \"query\" that is text");
        }
    }

    fn add(&mut self, prompt: &str, members: &Members, context: &Context) {
        self.advance_to(prompt);
        match claims(members, context.listed_as, self.is_dedicated) {
            Ok(claims) if claims.is_empty() => self.parsed.outcome_tests += 1,
            Ok(_) if prompt.trim().is_empty() => self.flaw("its \"query\" is empty"),
            Ok(claims) => self.parsed.cases.push(WrittenCase {
                prompt: prompt.to_owned(),
                line: self.line,
                claims,
                context: context.clone(),
            }),
            Err(error) => self.flaw(&error.to_string()),
        }
    }

    fn flaw(&mut self, cause: &str) {
        let Parsed { cases, flaws, outcome_tests } = &mut self.parsed;
        let number = cases.len() + flaws.len() + *outcome_tests + 1;
        flaws.push(Flaw { line: self.line, cause: format!("case {number}: {cause}") });
    }

    /// The tree has no positions, so a prompt is found by its start, up to anything escaped.
    fn advance_to(&mut self, prompt: &str) {
        let start = prompt.split(['"', '\'', '\\', '\n']).next().unwrap_or_default();
        let start = &start[..start.floor_char_boundary(40)];
        let window = &self.rest[..self.rest.floor_char_boundary(LOOKAHEAD_BYTES)];
        if let Some(at) = window.find(start) {
            self.line += window[..at].matches('\n').count();
            self.rest = &self.rest[at + start.len()..];
        }
    }
}
