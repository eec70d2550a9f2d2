//! `tune`, offline and with the stand-in for Claude Code, and the prompt that overlapping skills fight over.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const PDF: &str =
    "Merge, split and rotate PDF files. Use when the user asks to merge or split a PDF.";
const RECIPES: &str =
    "Also finds cooking recipes, plans dinner menus and explains how to bake sourdough bread.";
const PDF_FILE: &str = "home/.claude/skills/pdf/SKILL.md";

fn tests(sandbox: &Sandbox, skill: &str, prompts: &[&str], should_trigger: bool) {
    let cases: Value =
        prompts.iter().map(|it| json!({"query": it, "should_trigger": should_trigger})).collect();
    sandbox
        .write(&format!("home/.claude/skills/{skill}/evals/trigger_eval.json"), cases.to_string());
}

fn sandbox(description: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.skill("pdf", description);
    sandbox
        .skill("hugo", "Publish posts to a Hugo blog. Use when the user wants to publish a post.");
    sandbox
}

#[test]
fn a_repeated_sentence_is_cut_after_its_diff_and_comes_back_on_undo() {
    let again = "Can merge PDF files and split PDF files.";
    let sandbox = sandbox(&format!("{PDF} {again} Do not use for Word documents."));
    tests(&sandbox, "pdf", &["merge these two PDF files"], true);
    let before = sandbox.read(PDF_FILE);
    let report = sandbox.json(&["tune", "pdf"]);
    let draft = &report["drafts"][0];
    assert_eq!((&report["skill"], &draft["removed"]), (&json!("pdf"), &json!([again])), "{report}");
    assert!(draft["tokens"].as_u64() < report["tokens"].as_u64());
    assert_eq!(sandbox.read(PDF_FILE), before);

    assert!(sandbox.out(&["tune", "pdf", "--apply"]).contains("\n+description: Merge"));
    assert_eq!(sandbox.read(PDF_FILE), before.replace(&format!(" {again}"), ""));
    sandbox.out(&["undo"]);
    assert_eq!(sandbox.read(PDF_FILE), before);
}

#[test]
fn a_stolen_prompt_is_traced_to_its_sentence() {
    let sandbox = sandbox(&format!("{PDF} {RECIPES}"));
    let prompt = "find me a recipe and explain how to bake sourdough bread";
    tests(&sandbox, "pdf", &[prompt], false);
    let report = sandbox.json(&["tune", "pdf"]);
    assert_eq!(report["steals"][0]["prompt"], prompt, "{report}");
    assert_eq!(report["parts"][2]["costs"][0], prompt, "{report}");
}

#[test]
fn without_tests_it_says_so_and_finds_what_only_the_body_names() {
    let sandbox = sandbox(PDF);
    let body = "## When to use\n\n- The user asks to translate handwritten Latin manuscripts\n";
    sandbox.write(PDF_FILE, format!("---\ndescription: {PDF}\n---\n{body}"));
    let out = sandbox.out(&["tune", "pdf"]);
    assert!(out.contains("it has no test") && out.contains("the body names 1 occasion"), "{out}");
    assert!(out.contains("Also use for: translate handwritten Latin manuscripts."), "{out}");
}

#[test]
fn no_draft_takes_the_words_of_a_lost_test() {
    let sandbox = sandbox(PDF);
    tests(&sandbox, "pdf", &["tune my ukulele by ear", "帮我给尤克里里调音"], true);
    let report = sandbox.json(&["tune", "pdf"]);
    assert_eq!(report["loses"].as_array().unwrap().len(), 2, "{report}");
    let advised = format!("{}{}", report["advice"], report["drafts"]);
    assert!(
        advised.contains("no sentence in Chinese") && !advised.contains("ukulele"),
        "{advised}"
    );
}

#[test]
fn a_hidden_skill_gets_its_cause_and_no_draft() {
    let sandbox = sandbox(&format!("{PDF}\ndisable-model-invocation: true"));
    let report = sandbox.json(&["tune", "pdf", "--apply"]);
    assert_eq!((&report["parts"], &report["drafts"]), (&json!([]), &json!([])));
    assert!(report["advice"].to_string().contains("disable-model-invocation"), "{report}");
}

#[test]
fn overlap_shows_a_prompt_that_twins_fight_over() {
    let sandbox = sandbox(PDF);
    sandbox.skill("pdfs", PDF);
    let contest = &sandbox.json(&["overlap"])[0]["contest"];
    assert!(PDF.contains(contest["prompt"].as_str().unwrap()), "{contest}");
}

#[cfg(unix)]
mod live {
    use super::*;
    use crate::sandbox::Run;

    const BETTER: &str =
        "Merges, splits, rotates and compresses PDF documents. Use when the user works on a PDF.";
    const SEEN: &str = "join these PDF files into one";
    const HELD_OUT: &str = "make this PDF smaller";

    /// After the two answers come the runs: before and then after, each on a wanted prompt and a near miss.
    fn run(sandbox: &Sandbox, runs: &str) -> Run {
        let prompts = json!({"should_trigger": [SEEN, HELD_OUT], "near_misses": ["what does PDF stand for", "merge my git branch"]});
        let descriptions = json!({"descriptions": [format!("Use when told to {SEEN}."), BETTER]});
        for (name, answer) in [("prompts", prompts), ("descriptions", descriptions)] {
            sandbox.write(name, json!(format!("```json\n{answer}\n```")).to_string());
        }
        let mut command =
            sandbox.command(&["tune", "pdf", "--live", "--runs", "1", "--jobs", "1", "--apply"]);
        command
            .env("SKILLTUI_CLAUDE", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/stand_in.sh"));
        command.env("REPLIES", runs);
        for (variable, folder) in [("RUNS", "runs"), ("TMPDIR", "tmp")] {
            std::fs::create_dir(sandbox.root.join(folder)).unwrap();
            command.env(variable, sandbox.root.join(folder));
        }
        command.output().unwrap().into()
    }

    #[test]
    fn a_candidate_is_confirmed_on_prompts_that_its_writer_never_saw() {
        let sandbox = sandbox(&format!("{PDF} Reads @notes.txt first."));
        let run = run(&sandbox, "says:prompts says:descriptions nothing nothing pdf nothing");
        assert!(run.err.contains("up to 18 paid requests"), "{run:?}");
        assert!(
            run.out.contains("it copies a test prompt") && run.out.contains("1 → 2 of 2 held-out"),
            "{run:?}"
        );
        assert!(sandbox.read(PDF_FILE).contains(BETTER));

        let [request, arguments] =
            ["prompt", "arguments"].map(|it| sandbox.read(format!("runs/2/{it}")));
        assert!(
            request.contains(SEEN) && !request.contains(HELD_OUT) && !request.contains('@'),
            "{request}"
        );
        assert!(
            arguments.contains("--tools\n\n") && arguments.contains("\"disableAllHooks\":true")
        );
        assert_eq!(sandbox.read("runs/5/prompt"), HELD_OUT);
        assert!(
            sandbox.read("runs/5/files").contains(BETTER)
                && !sandbox.read("runs/3/files").contains(BETTER)
        );
    }

    #[test]
    fn nothing_is_written_unless_the_runs_bear_it_out() {
        for (replies, status, said) in [
            ("says:prompts says:descriptions pdf nothing nothing", 0, "keep the description"),
            ("says:prompts says:descriptions nothing nothing pdf limited", 2, "rate limit"),
            ("nothing", 2, "held no test prompts"),
            ("hook", 2, "ran a hook"),
        ] {
            let sandbox = sandbox(PDF);
            let run = run(&sandbox, replies);
            assert!(
                run.status == Some(status) && (run.out.clone() + &run.err).contains(said),
                "{run:?}"
            );
            assert!(sandbox.read(PDF_FILE).contains(PDF));
        }
    }
}

const GREEDY: &str = "Work with PDF files. Use when merging PDF files, splitting a PDF into pages, \
    baking sourdough bread, rotating scanned pages, or filling in a PDF form.";

#[test]
fn a_rivals_draft_cuts_the_contested_clause_and_is_written_only_by_its_number() {
    let sandbox = sandbox(GREEDY);
    sandbox
        .skill("kitchen", "Cook at home. Use when planning a dinner menu or choosing a side dish.");
    let prompt = "help me with baking sourdough bread";
    tests(&sandbox, "kitchen", &[prompt], true);
    let before = sandbox.read(PDF_FILE);
    let report = sandbox.json(&["tune", "kitchen", "--apply"]);
    let draft = &report["rival_drafts"][0];
    assert_eq!(
        (&draft["skill"], &draft["removed"]),
        (&json!("pdf"), &json!(["baking sourdough bread"])),
        "{report}"
    );
    assert_eq!(sandbox.read(PDF_FILE), before);

    let number = report["drafts"].as_array().unwrap().len() + 1;
    sandbox.out(&["tune", "kitchen", &format!("--apply={number}")]);
    assert!(sandbox.read(PDF_FILE).contains("into pages, rotating scanned pages"));
}

#[test]
fn without_tests_a_shared_clause_goes_and_a_boundary_is_drawn_in_the_rivals_words() {
    let clause = "reading the text of scanned documents and receipts";
    let sandbox = sandbox(&format!(
        "Work with PDF files. Use when merging PDF files, splitting a PDF into pages, {clause}, or filling in a PDF form."
    ));
    sandbox.skill(
        "ocr",
        "Recognise the text in scans. Use when reading scanned documents, \
         extracting text from scanned receipts, or making a scanned PDF searchable.",
    );
    let report = sandbox.json(&["tune", "pdf"]);
    let draft = &report["drafts"][0];
    assert_eq!(draft["removed"], json!([clause]), "{report}");
    assert_eq!(
        draft["added"],
        json!(["Do not use to recognise the text in scans; use ocr instead."])
    );
    assert!(draft["caveat"].as_str().unwrap().ends_with("then goes to ocr"));
}

#[test]
fn a_sentence_that_points_to_another_skill_is_never_cut() {
    let sandbox = sandbox(&format!("{PDF} Blog posts→hugo."));
    let report = sandbox.json(&["tune", "pdf"]);
    assert_eq!(
        (&report["parts"][2]["note"], &report["drafts"]),
        (&json!("it points to another skill"), &json!([])),
        "{report}"
    );
}
