//! What the shipped models do with a small library.

use proptest::prelude::*;

use super::ranker::words::{Key, each_word};
use super::stages::RANKER;
use super::*;

const SKILLS: [(&str, &str); 8] = [
    (
        "pdf",
        "Extract text and tables from PDF files, fill forms and merge documents. Do not use for spreadsheets.",
    ),
    ("hugo-publish", "Publish a blog post to a Hugo site: front matter, images and deployment."),
    ("py-naming", "检查 Python 代码的命名规范，包括变量、函数和类。"),
    (
        "ops:kubernetes-debug",
        "Diagnose failing pods, crash loops and networking problems in a cluster.",
    ),
    ("translator", "Translate documents between languages and keep their formatting."),
    ("laskutus", "Luo ja lähetä laskuja asiakkaille, seuraa maksumuistutuksia."),
    ("terraform-review", ""),
    ("周报", "根据本周的提交记录撰写工作周报。"),
];

fn candidate((name, text): (&str, &str)) -> Candidate {
    Candidate { name: name.into(), text: text.into() }
}

fn index() -> Index {
    Index::of(SKILLS.map(candidate).into())
}

fn read(index: &Index, prompt: &str) -> Ranking {
    index.read(prompt, &|| false).unwrap()
}

/// The probability of the first skill, were its text this.
fn chance(text: &str, prompt: &str) -> f32 {
    read(&index().with_candidate(0, candidate(("pdf", text))), prompt).probability_of(Some(0))
}

fn split(text: &str) -> (Vec<&str>, Vec<Key>) {
    let mut words = (Vec::new(), Vec::new());
    each_word(text, &RANKER, |word| words.extend([(&text[word.range], word.key)]));
    words
}

#[test]
fn chinese_is_split_into_words() {
    assert_eq!(split("把PDF文件翻译成英文。").0[..3], ["把", "PDF", "文件"]);
    assert_eq!(split("审查代码").0, ["审查", "代码"]);
}

#[test]
fn forms_of_a_word_share_a_key() {
    assert_eq!(
        split("Merging ＰＤＦs 審查 café cafe\u{301}").1,
        split("merge pdf 审查 cafe cafe").1
    );
    assert_ne!(split("merge").1, split("split").1);
}

#[test]
fn the_right_skill_fires() {
    let index = index();
    for (prompt, skill) in [
        ("fill in this tax form and merge it with the scan", 0),
        ("put my new article on the blog", 1),
        ("这个函数名符合规范吗", 2),
        ("check the variable names in my python code", 2),
        ("my k8s container keeps restarting", 3),
        ("把这份文件翻译成英文", 4),
        ("lähetä lasku asiakkaalle", 5),
        ("review my terraform plan", 6),
        ("幫我寫週報", 7),
        ("trasnlate this documnet", 4),
    ] {
        assert_eq!(read(&index, prompt).winner(), Some(skill), "{prompt}");
        assert_eq!(
            index.rank(prompt, Vec::new()).choices().iter().find_map(|it| it.candidate),
            Some(skill),
            "{prompt}"
        );
    }
    assert_eq!(
        index.rank("kuber", Vec::new()).choices().iter().find_map(|it| it.candidate),
        Some(3)
    );
}

#[test]
fn nothing_fires_without_a_task() {
    for prompt in [
        "",
        " ?! ",
        "how far away is the sun?",
        "great, thank you",
        "明天会下雪吗",
        "add *.pdf to gitignore",
    ] {
        assert_eq!(read(&index(), prompt).winner(), None, "{prompt}");
    }
    assert_eq!(read(&Index::of(Vec::new()), "merge the PDFs").probability_of(None), 1.0);
}

#[test]
fn twins_share_the_probability() {
    let twins = index().with_candidate(8, candidate(("pdf-kit", SKILLS[0].1)));
    let ranking = read(&twins, "extract the tables and merge the documents");
    assert!(ranking.choices()[1].probability > 0.1);
    let mut sides = [0, 1].map(|place| ranking.choices()[place].candidate);
    sides.sort_unstable();
    assert_eq!(sides, [Some(0), Some(8)]);
}

#[test]
fn a_description_is_read_and_not_only_matched() {
    let (plain, prompt) =
        ("Edits PDF files: merges, splits and rotates them.", "add a watermark to this PDF");
    let with = |more: &str| chance(&format!("{plain} {more}"), prompt);
    assert!(with("Also adds watermarks.") > 0.5);
    assert!(with("Not for watermarks.") < 0.5);
    assert!(with("Also adds watermarks. Deprecated: do not use.") < 0.5);
}

#[test]
fn repeating_a_keyword_gains_next_to_nothing() {
    let (text, prompt) = ("Handles PDF files and their forms.", "this form is too long");
    let stuffed = format!("{text} {}", "form ".repeat(8));
    assert!(chance(&stuffed, prompt) < chance(text, prompt) + 0.05);
}

#[test]
fn earlier_readings_steady_the_quick_ranking() {
    let (index, prompt) = (index(), "extract the tables from these spreadsheets");
    let verdict = read(&index, prompt);
    assert_eq!(index.rank(prompt, verdict.readings.clone()), verdict);
}

#[test]
fn a_cancelled_reading_gives_nothing() {
    assert_eq!(index().read("merge the PDFs", &|| true), None);
    assert_eq!(index().explain("merge the PDFs", 0, &|| true), None);
}

#[test]
fn an_explanation_is_what_the_prediction_does_without_each_part() {
    let (index, text) = (index(), SKILLS[0].1);
    let prompt = "extract the tables from these spreadsheets";
    let explanation = index.explain(prompt, 0, &|| false).unwrap();
    let against = explanation.sentences.iter().find(|sentence| sentence.effect < 0.0).unwrap();
    assert_eq!(&text[against.range.clone()], "Do not use for spreadsheets.");
    assert!((against.without - chance(text[..against.range.start].trim(), prompt)).abs() < 1e-3);
    let word = explanation.words.iter().find(|word| word.effect < 0.0).unwrap();
    assert_eq!(&prompt[word.range.clone()], "spreadsheets");
    assert!((word.without - chance(text, &prompt[..word.range.start])).abs() < 1e-3);
}

#[test]
fn only_skills_that_compete_are_grouped() {
    assert_eq!(index().overlaps(), []);
    let rival = index().with_candidate(
        8,
        candidate(("pdf-tools", "Merge PDF files, fill forms and extract tables.")),
    );
    let [group] = &rival.overlaps()[..] else { panic!("not one group") };
    assert_eq!(group.members, [0, 8]);
    assert!(group.strength >= STRONG_OVERLAP);
    assert!(group.shared.contains(&"fill forms".to_owned()), "{:?}", group.shared);
    assert_eq!(group.matrix[0], [1.0, group.strength]);
    assert_eq!(rival.neighbours(0, 1), [(8, group.strength)]);
}

#[test]
fn many_copies_make_small_groups_and_share_the_score() {
    let copies = Index::of(
        (0..60).map(|number| candidate((&format!("pdf-{number}"), SKILLS[0].1))).collect(),
    );
    let groups = copies.overlaps();
    assert!(
        !groups.is_empty() && groups.iter().all(|group| (2..=8).contains(&group.members.len()))
    );
    assert!(copies.rank("merge these PDF files", Vec::new()).probability_of(Some(0)) < 0.1);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_probabilities_and_ranges_within_it(
        [prompt, name, text] in prop::array::uniform3("(\\PC|[ .,'\"(“”。）\n]|do not use |不适用|审查|merge |ｐｄｆ|e\u{301}){0,30}")
    ) {
        let index = index().with_candidate(0, candidate((&name, &text))).with_candidate(1, candidate((&name, &text)));
        for ranking in [index.rank(&prompt, Vec::new()), read(&index, &prompt)] {
            let chances: Vec<_> = ranking.choices().iter().map(|choice| choice.probability).collect();
            prop_assert!(chances.len() == SKILLS.len() + 1 && chances.is_sorted_by(|a, b| a >= b && *b >= 0.0));
            prop_assert!((chances.iter().sum::<f32>() - 1.0).abs() < 1e-4);
        }
        let Explanation { words, sentences, .. } = index.explain(&prompt, 0, &|| false).unwrap();
        prop_assert!(words.into_iter().all(|word| prompt.get(word.range).is_some()));
        prop_assert!(sentences.into_iter().all(|sentence| text.get(sentence.range).is_some()));
        prop_assert!(index.overlaps().iter().all(|group| group.strength <= 1.0));
    }
}
