//! What the shipped model does with a small library.

use proptest::prelude::*;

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
    Index::new(SKILLS.map(candidate).into())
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
        ("kuber", 3),
    ] {
        assert_eq!(index.rank(prompt).fires().first(), Some(&skill), "{prompt}");
    }
}

#[test]
fn nothing_fires_without_a_task() {
    for prompt in ["", " ?! ", "how far away is the sun?", "great, thank you", "明天会下雪吗"]
    {
        assert_eq!(index().rank(prompt).verdict, Verdict::Nothing, "{prompt}");
    }
    assert_eq!(Index::default().rank("merge the PDFs"), Ranking::default());
}

#[test]
fn twins_are_a_close_call() {
    let twins = index().with_candidate(8, candidate(("pdf-kit", SKILLS[0].1)));
    let Verdict::CloseCall(mut sides) =
        twins.rank("extract the tables and merge the documents").verdict
    else {
        panic!("no close call");
    };
    sides.sort_unstable();
    assert_eq!(sides, [0, 8]);
}

#[test]
fn an_edit_moves_the_score_of_a_prepared_query() {
    let (index, prompt) = (index(), "add a watermark to every page");
    let query = Query::new(prompt);
    let before = index.rank_query(&query).score_of(0);
    let [better, worse] =
        ["Also adds a watermark to pages.", "Do not use to add a watermark to pages."].map(
            |more| index.with_candidate(0, candidate(("pdf", &format!("{} {more}", SKILLS[0].1)))),
        );
    assert_eq!(better.rank_query(&query), better.rank(prompt));
    assert!(better.rank_query(&query).score_of(0) > before + 0.2);
    assert!(worse.rank_query(&query).score_of(0) < better.rank_query(&query).score_of(0) - 0.2);
    assert_eq!(index.rank_query(&query).score_of(0), before);
}

#[test]
fn an_explanation_names_the_words() {
    let prompt = "merge the tabels, 提取 the spreadsheets for my dentist";
    let explanation = index().explain(prompt, 0);
    let pairs = |matches: &[WordMatch]| -> Vec<_> {
        matches
            .iter()
            .map(|met| (&prompt[met.prompt.clone()], &SKILLS[0].1[met.range.clone()], met.kind))
            .collect()
    };
    let met = pairs(&explanation.matches);
    assert!(met.contains(&("merge", "merge", MatchKind::Exact)), "{met:?}");
    assert!(met.contains(&("tabels", "tables", MatchKind::Typo)), "{met:?}");
    assert!(met.contains(&("提取", "Extract", MatchKind::Meaning)), "{met:?}");
    assert_eq!(pairs(&explanation.against), [("spreadsheets", "spreadsheets", MatchKind::Exact)]);
    assert_eq!(
        explanation.missing.iter().map(|range| &prompt[range.clone()]).collect::<Vec<_>>(),
        ["dentist"]
    );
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
    let copies = Index::new(
        (0..60).map(|number| candidate((&format!("pdf-{number}"), SKILLS[0].1))).collect(),
    );
    let groups = copies.overlaps();
    assert!(
        !groups.is_empty() && groups.iter().all(|group| (2..=8).contains(&group.members.len()))
    );
    assert!(copies.rank("merge these PDF files").scores[0].score < 0.1);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_probabilities_and_ranges_within_it(
        [prompt, name, text] in prop::array::uniform3("(\\PC|[ .,'\"(“”。）\n]|do not use |不适用|审查|merge |ｐｄｆ|e\u{301}){0,30}")
    ) {
        let index = index().with_candidate(0, candidate((&name, &text))).with_candidate(1, candidate((&name, &text)));
        let scores = index.rank(&prompt).scores;
        prop_assert!(scores.len() == SKILLS.len() && scores.is_sorted_by(|a, b| a.score >= b.score && b.score >= 0.0));
        prop_assert!(scores.iter().map(|scored| scored.score).sum::<f32>() <= 1.0001);
        let explanation = index.explain(&prompt, 0);
        for met in explanation.matches.into_iter().chain(explanation.against) {
            let source = if met.place == Place::Name { &name } else { &text };
            prop_assert!(prompt.get(met.prompt).is_some() && source.get(met.range).is_some());
        }
        prop_assert!(index.overlaps().iter().all(|group| group.strength <= 1.0));
    }
}
