//! The filter's query, in fzf's syntax: `a b`, `a | b`, `'exact`, `'word'`, `^prefix`, `suffix$`, `!not`.

use std::ops::Range;

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;
use regex::{Regex, RegexBuilder};

/// What a Chinese input method types for each operator.
const FULL_WIDTH: [(&str, &str); 7] =
    [("！", "!"), ("｜", "|"), ("‘", "'"), ("’", "'"), ("……", "^"), ("￥", "$"), ("¥", "$")];
/// Holds the place of an escaped space while the query is split.
const ESCAPED_SPACE: &str = "\0";
/// Any match in the name outranks one elsewhere.
const IN_NAME: i64 = 1 << 32;

pub struct Candidate<'a> {
    pub name: &'a str,
    pub description: &'a str,
    /// Words such as its scope and status, which only a whole term matches.
    pub labels: &'a [&'a str],
}

impl<'a> Candidate<'a> {
    pub fn named(name: &'a str) -> Self {
        Self { name, description: "", labels: &[] }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Fuzzy in the name only: any long description holds a few letters in order.
    Fuzzy,
    Exact,
    /// Tied to the start or the end of the name.
    Anchored,
}

struct Term {
    text: String,
    kind: Kind,
    is_negated: bool,
    /// Its first group is the text.
    pattern: Regex,
}

impl Term {
    /// `None` for operators with no text yet.
    fn parse(word: &str) -> Option<Self> {
        let mut text = word;
        let mut take =
            |strip: fn(&str) -> Option<&str>| strip(text).map(|rest| text = rest).is_some();
        let is_negated = take(|it| it.strip_prefix('!'));
        let is_suffix = take(|it| it.strip_suffix('$'));
        let is_quoted = take(|it| it.strip_prefix('\''));
        let is_word = is_quoted && take(|it| it.strip_suffix('\''));
        let is_prefix = !is_quoted && take(|it| it.strip_prefix('^'));
        let kind = match () {
            _ if is_prefix || is_suffix => Kind::Anchored,
            // As in fzf, a negated term is exact, and a quote turns that round.
            _ if is_word || is_quoted != is_negated => Kind::Exact,
            _ => Kind::Fuzzy,
        };
        let text = Some(text.replace(ESCAPED_SPACE, " ")).filter(|text| !text.is_empty())?;
        // Chinese sets no space around a word, so only an ASCII edge needs a boundary.
        let is_letter = |c: char| c.is_ascii_alphanumeric();
        let before = match () {
            // A plugin's skill also starts after the plugin's name.
            _ if is_prefix => "(?:^|:)",
            _ if is_word && text.starts_with(is_letter) => r"(?-u:\b)",
            _ => "",
        };
        let after = match () {
            _ if is_suffix => "$",
            _ if is_word && text.ends_with(is_letter) => r"(?-u:\b)",
            _ => "",
        };
        let pattern = format!("{before}({}){after}", regex::escape(&text));
        let pattern = RegexBuilder::new(&pattern).case_insensitive(true).build().ok()?;
        Some(Self { text, kind, is_negated, pattern })
    }
}

/// Every group must match, by any one of its terms. Letter case is ignored.
#[derive(Default)]
pub struct Filter {
    groups: Vec<Vec<Term>>,
    matcher: SkimMatcherV2,
}

impl Filter {
    pub fn new(query: &str) -> Self {
        let query = query.replace("\\ ", ESCAPED_SPACE);
        let query =
            FULL_WIDTH.iter().fold(query, |query, (wide, plain)| query.replace(wide, plain));
        let (mut groups, mut is_alternative) = (Vec::<Vec<Term>>::new(), false);
        for word in query.replace('|', " | ").split_whitespace() {
            if word == "|" {
                is_alternative = true;
            } else if let Some(term) = Term::parse(word) {
                match (std::mem::take(&mut is_alternative), groups.last_mut()) {
                    (true, Some(group)) => group.push(term),
                    _ => groups.push(vec![term]),
                }
            }
        }
        Self { groups, matcher: SkimMatcherV2::default().ignore_case() }
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// Higher for a better match, and `None` for none. Where no term is in the name it is 0, so
    /// that a stable sort keeps the order.
    pub fn score(&self, candidate: &Candidate) -> Option<i64> {
        let best =
            |group: &Vec<Term>| group.iter().filter_map(|it| self.score_term(it, candidate)).max();
        self.groups.iter().map(best).sum()
    }

    fn score_term(
        &self,
        term: &Term,
        &Candidate { name, description, labels }: &Candidate,
    ) -> Option<i64> {
        let may_be_in_name = term.kind == Kind::Fuzzy || term.pattern.is_match(name);
        let in_name = may_be_in_name.then(|| self.matcher.fuzzy_match(name, &term.text)).flatten();
        let is_elsewhere = || {
            labels.iter().any(|label| label.eq_ignore_ascii_case(&term.text))
                || term.pattern.is_match(description)
        };
        let score = match in_name {
            Some(score) => Some(IN_NAME + score * 100 - name.len() as i64),
            None => (term.kind != Kind::Anchored && is_elsewhere()).then_some(0),
        };
        if term.is_negated { score.is_none().then_some(0) } else { score }
    }

    /// The first byte of each character of `name` that a term matches.
    pub fn marks(&self, name: &str) -> Vec<usize> {
        let marks = |term: &Term| {
            let exact: Option<Range<usize>> =
                term.pattern.captures(name).and_then(|it| Some(it.get(1)?.range()));
            let is_fuzzy = exact.is_none() && term.kind == Kind::Fuzzy;
            let fuzzy = is_fuzzy.then(|| self.matcher.fuzzy_indices(name, &term.text)).flatten();
            let is_marked = move |&(position, (byte, _)): &(usize, (usize, char))| {
                exact.as_ref().is_some_and(|it| it.contains(&byte))
                    || fuzzy.as_ref().is_some_and(|it| it.1.contains(&position))
            };
            name.char_indices().enumerate().filter(is_marked).map(|(_, (byte, _))| byte)
        };
        self.groups.iter().flatten().filter(|term| !term.is_negated).flat_map(marks).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SKILLS: [(&str, &str, &str); 5] = [
        ("pdf", "Fill in PDF forms", "personal"),
        ("office:pdf-tools", "Merge pdfs and Word files", "plugin"),
        ("office:docx", "Edit Word documents", "plugin"),
        ("python-naming", "检查Python变量命名", "project"),
        ("公众号排版", "把文章排版后发布", "personal"),
    ];

    fn matching(query: &str) -> String {
        let filter = Filter::new(query);
        let score = |&(name, description, scope)| {
            Some((-filter.score(&Candidate { name, description, labels: &[scope] })?, name))
        };
        let mut found: Vec<_> = SKILLS.iter().filter_map(score).collect();
        found.sort_by_key(|it| it.0);
        found.iter().map(|it| it.1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn terms_mean_what_they_do_in_fzf() {
        for (query, names) in [
            ("PDF", "pdf office:pdf-tools"),
            ("word pdf", "office:pdf-tools"),
            ("ofdx", "office:docx"),
            ("'ofdx", ""),
            ("'pdfs'", "office:pdf-tools"),
            ("'form'", ""),
            ("^pdf", "pdf office:pdf-tools"),
            ("^fill", ""),
            ("pdf$", "pdf"),
            ("^office:docx$", "office:docx"),
            ("word !pdf", "office:docx"),
            ("!plugin !^p", "公众号排版"),
            ("plugin !ofdx", "office:pdf-tools office:docx"),
            ("plugin !'ofdx", "office:pdf-tools"),
            ("forms | documents edit", "office:docx"),
            ("forms|documents", "pdf office:docx"),
            (r"word\ files", "office:pdf-tools"),
            ("project", "python-naming"),
            ("(.*", ""),
        ] {
            assert_eq!(matching(query), names, "{query}");
        }
    }

    #[test]
    fn chinese_is_matched_as_an_input_method_types_it() {
        for (query, names) in [
            ("命名\u{3000}变量", "python-naming"),
            ("公排", "公众号排版"),
            ("‘公排", ""),
            ("‘python’ ‘变量’", "python-naming"),
            ("……公众 排版￥", "公众号排版"),
            ("发布｜命名 ！文章", "python-naming"),
        ] {
            assert_eq!(matching(query), names, "{query}");
        }
    }

    #[test]
    fn an_operator_without_its_text_filters_nothing() {
        assert!(Filter::new("! ^ ' $ | !^").is_empty());
        assert_eq!(matching("docx |"), "office:docx");
    }

    #[test]
    fn the_matched_characters_are_marked() {
        assert_eq!(Filter::new("^pd s$ !off").marks("office:pdf-tools"), [7, 8, 15]);
        assert_eq!(Filter::new("公排").marks("公众号排版"), [0, 9]);
    }
}
