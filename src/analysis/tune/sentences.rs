//! The sentences that a draft may add. Their words come from the skills' own text, and never from a test.

use super::examples;
use super::language::Language;
use super::lists::{List, lists};
use crate::base::secrets;

/// In bytes, of the words that a sentence quotes.
const LONGEST: usize = 150;
const MOST_ITEMS: usize = 3;
/// After the first word of an opening, these show that it is a verb.
const DETERMINERS: [&str; 6] = ["a", "an", "the", "your", "any", "all"];
/// Verbs that open descriptions, and are no nouns.
const VERBS: &str = "add analyze apply assess author build compare configure convert create debug define deploy \
    detect diagnose edit enable evaluate explain extract find fix generate identify implement improve investigate \
    manage merge migrate optimize prepare produce publish refactor remove run send summarize transform translate \
    validate verify write";

/// Something that a description says its skill is for.
#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    /// What joins it to "use": `when the user wants to `. The jobs of one list have the same.
    frame: Option<String>,
    pub words: String,
}

/// The jobs that `description` names in `language`: its occasions one by one, and then its opening.
pub fn jobs(description: &str, language: Language) -> Vec<Job> {
    let mut jobs = Vec::new();
    for range in crate::rank::sentences(description) {
        let sentence = &description[range];
        if examples::rules_out(sentence) {
            continue;
        }
        match language {
            Language::English => {
                jobs.extend(lists(sentence).iter().flat_map(|it| of_list(sentence, it)))
            }
            Language::Chinese { .. } => {
                let occasion = examples::occasion_in_chinese(sentence);
                jobs.extend(occasion.map(|words| Job { frame: None, words }));
            }
        }
    }
    // An opening with a frame is among the occasions.
    let opening = examples::opening(description).filter(|words| {
        !jobs.iter().any(|job| job.words.contains(words) || words.contains(&job.words))
    });
    jobs.extend(opening.map(|words| {
        let words = in_lower_case(&words);
        let mut first = words.split([' ', ',']);
        let is_verb = first.next().is_some_and(|word| {
            VERBS.split(' ').any(|verb| verb == word)
                || (!word.ends_with('s')
                    && first.next().is_some_and(|it| DETERMINERS.contains(&it)))
        });
        Job { frame: (is_verb && language == Language::English).then(|| "to ".into()), words }
    }));
    jobs.retain(|Job { words, .. }| {
        words.len() <= LONGEST && language.has(words) && secrets::covered(words) == **words
    });
    jobs
}

fn of_list(sentence: &str, list: &List) -> Vec<Job> {
    let Some(frame) = &list.frame else { return Vec::new() };
    let whole = list.items[0].start..list.items[list.items.len() - 1].end;
    let parts = if list.is_parallel { list.items.clone() } else { vec![whole] };
    let frame =
        frame.replace("whenever", "when").split_whitespace().flat_map(|it| [it, " "]).collect();
    let job = |range: std::ops::Range<usize>| Job {
        frame: Some(String::clone(&frame)),
        words: sentence[range].split_whitespace().collect::<Vec<_>>().join(" "),
    };
    parts.into_iter().map(job).collect()
}

/// `jobs` in groups that can each stand in one sentence, in the order of their first.
pub fn grouped(jobs: Vec<Job>, language: Language) -> Vec<Job> {
    let mut groups: Vec<Vec<Job>> = Vec::new();
    for job in jobs {
        let is_alike = |group: &&mut Vec<Job>| job.frame.is_some() && group[0].frame == job.frame;
        match groups.iter_mut().find(is_alike) {
            Some(group) => {
                let length: usize = group.iter().chain([&job]).map(|it| it.words.len()).sum();
                group.extend((group.len() < MOST_ITEMS && length <= LONGEST).then_some(job));
            }
            None => groups.push(vec![job]),
        }
    }
    let joined = |group: Vec<Job>| {
        let words: Vec<_> = group.iter().map(|job| &*job.words).collect();
        let words = match &words[..] {
            [first, last] if !first.contains(',') => format!("{first} or {last}"),
            [rest @ .., last] if !rest.is_empty() => format!("{}, or {last}", rest.join(", ")),
            _ => words.concat(),
        };
        Job { words, frame: group[0].frame.clone().filter(|_| language == Language::English) }
    };
    groups.into_iter().map(joined).collect()
}

/// Hands `rival` one of its own jobs.
pub fn boundary(Job { frame, words }: &Job, rival: &str, language: Language) -> String {
    language.pick([
        match frame {
            Some(frame) => format!("Do not use {frame}{words}; use {rival} instead."),
            None => format!("Not for what {rival} does: {words}."),
        },
        format!("不适用于{}，请改用 {rival}。", spaced(words)),
        format!("不適用於{}，請改用 {rival}。", spaced(words)),
    ])
}

/// The same, for a rival whose description is in another language.
pub fn boundary_by_name(rival: &str, language: Language) -> String {
    language.pick([
        format!("Do not use for what {rival} covers."),
        format!("不适用于 {rival} 负责的任务。"),
        format!("不適用於 {rival} 負責的任務。"),
    ])
}

/// Claims one of the skill's own jobs from `rival`.
pub fn preference(Job { frame, words }: &Job, rival: &str, language: Language) -> Option<String> {
    language.pick([
        frame.as_ref().map(|frame| format!("Use this rather than {rival} {frame}{words}.")),
        Some(format!("涉及{}时，优先使用本技能而非 {rival}。", spaced(words))),
        Some(format!("涉及{}時，優先使用本技能而非 {rival}。", spaced(words))),
    ])
}

/// Brings occasions from the body into the description.
pub fn also_for(occasions: &[&str], language: Language) -> String {
    let occasions: Vec<_> = occasions.iter().map(|it| in_lower_case(it)).collect();
    language.pick([
        format!("Also use for: {}.", occasions.join("; ")),
        format!("也适用于：{}。", occasions.join("；")),
        format!("也適用於：{}。", occasions.join("；")),
    ])
}

/// Chinese sets a Latin word apart.
fn spaced(words: &str) -> String {
    [if words.starts_with(|c: char| c.is_ascii()) { " " } else { "" }, words].concat()
}

/// Without the capital that opened a sentence. `PDF` and `GitHub` keep theirs.
fn in_lower_case(text: &str) -> String {
    let word = text.split(' ').next().unwrap_or(text);
    match word.chars().skip(1).any(char::is_uppercase) {
        true => text.to_owned(),
        false => word.to_lowercase() + &text[word.len()..],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn boundaries(own: &str, rival: &str) -> Vec<String> {
        let language = Language::of(own).unwrap();
        let groups = grouped(jobs(rival, language), language);
        groups.iter().map(|job| boundary(job, "ocr", language)).collect()
    }

    #[test]
    fn a_boundary_keeps_the_rivals_grammar() {
        let rival = "Extract text from scans. Use whenever reading receipts, indexing faxes, or fixing skew. \
            Do not use for typed letters.";
        assert_eq!(
            boundaries("Merge and split PDFs", rival),
            [
                "Do not use when reading receipts, indexing faxes, or fixing skew; use ocr instead.",
                "Do not use to extract text from scans; use ocr instead."
            ]
        );
        assert_eq!(
            boundaries("Merge and split PDFs", "Reads scanned pages."),
            ["Not for what ocr does: reads scanned pages."]
        );
    }

    #[test]
    fn a_boundary_is_in_the_descriptions_language() {
        let rival = "当用户需要识别扫描件里的文字时使用。";
        assert_eq!(boundaries("合并文档", rival), ["不适用于识别扫描件里的文字，请改用 ocr。"]);
        assert!(boundaries("當需要合併文件時使用", rival)[0].starts_with("不適用於"));
        assert!(boundaries("Merge and split PDFs", rival).is_empty());
        for other in
            ["PDFを結合するスキルです", "Junta e divide arquivos PDF", "Объединяет файлы PDF"]
        {
            assert_eq!(Language::of(other), None);
        }
    }
}
