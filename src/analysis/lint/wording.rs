//! Advice on a skill's description and name, in English and in Chinese.

use super::Diagnostic;
use super::diagnostic::clipped;
use super::rule::rules;
use super::subject::Subject;
use crate::base::text::{is_among, is_han};

/// Words that could stand in any description.
const EMPTY_WORDS: &str = "a an the this that it is are be to of for with and or in on you your \
    my some any all various many things thing stuff skill skills tool tools helper helpers help \
    helps helpful useful utility utilities general generic misc does do handle handles handling \
    process processes work works working assist assists assistant task tasks data file files \
    document documents use used when needed user users asks provides todo tbd description \
    placeholder here goes new simple what replace should claude";
const EMPTY_CHINESE: [&str; 30] = [
    "一个",
    "这个",
    "这是",
    "一些",
    "各种",
    "相关",
    "有用",
    "通用",
    "技能",
    "工具",
    "助手",
    "帮助",
    "帮你",
    "处理",
    "用户",
    "任务",
    "事情",
    "东西",
    "文件",
    "文档",
    "数据",
    "使用",
    "用于",
    "需要",
    "描述",
    "待补充",
    "的",
    "和",
    "时",
    "当",
];
const VAGUE_NAMES: &str = "helper helpers util utils utility utilities tool tools misc stuff \
    documents data files skill my-skill new-skill test-skill untitled temp tmp 工具 助手 技能";

/// Words with which a description turns to the occasion.
const OCCASION_WORDS: &str = "when whenever if trigger triggers triggered triggering activate \
    activates activated invoke invoked proactively asks asked mentions wants requests before after \
    during while keywords";
const OCCASION_PHRASES: &str = "use for|use to|use this|use it|use on|use in|use at|use as|use only|\
    use with|used for|useful for|ideal for|best for|applies to|load for|load this|entry point for|\
    via /|via the /";
const CHINESE_OCCASIONS: [&str; 22] = [
    "当",
    "當",
    "时",
    "時",
    "触发",
    "觸發",
    "适用",
    "適用",
    "适合",
    "用于",
    "用於",
    "场景",
    "如果",
    "用户说",
    "用户要",
    "用户想",
    "用户提",
    "用户问",
    "需要",
    "激活",
    "调用",
    "关键词",
];
/// Words in which 当 and 时 do not mean "when".
const CHINESE_LOOK_ALIKES: [&str; 14] = [
    "当前", "当地", "适当", "相当", "当作", "应当", "时间", "实时", "同时", "小时", "定时", "及时",
    "临时", "时长",
];

const FIRST_PERSON: [&str; 9] =
    ["I can ", "I will ", "I'll ", "I help", "I am a", "I'm a", "I provide", "We help", "Let me "];
const CHINESE_FIRST_PERSON: [&str; 7] = ["我可以", "我能", "我会", "我是", "我将", "我来", "我帮"];

rules! {
    VAGUE_DESCRIPTION: Hint "vague-description",
    "The description says too little to be picked by",
    "\"Helps with documents\" and \"处理各种文件\" fit any prompt and none. The rule counts the \
     words that tell something, not the length, so a short exact description passes.";

    FIRST_PERSON_RULE: Hint "first-person",
    "The description speaks as \"I\"",
    "It joins Claude's own instructions, where \"I can help you\" is unclear about who speaks. \
     A user's words in quotes, such as \"帮我写\", are left alone.";

    NO_OCCASION: Hint "no-occasion",
    "The description never says when to use the skill",
    "Claude matches the prompt against it, so it should name the requests that call for the \
     skill: \"Use when …\", \"当用户……时使用\". Skills that are hidden from Claude, and \
     descriptions in other languages, are left alone.";

    VAGUE_NAME: Hint "vague-name",
    "The name does not say what the skill does",
    "Once the budget drops a description, Claude has only the name to go by, and `helper` or \
     `utils` gives it nothing.";
}

pub(super) fn check(subject: &Subject) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let name = &subject.found.name;
    if VAGUE_NAMES.split(' ').any(|vague| vague.eq_ignore_ascii_case(name)) {
        let message = format!("the name `{name}` does not say what the skill does");
        let remedy = "name it after its task, such as `fill-pdf-forms`";
        found.push(subject.at_field(&VAGUE_NAME, "name", message, remedy));
    }
    let description = subject.read.description().filter(|_| !subject.read.is_hidden_from_model());
    let Some(description) = description else { return found };
    let mut hint = |rule, message: &str, remedy: &str| {
        found.push(subject.at_field(rule, "description", message, remedy));
    };
    let is_chinese = description.contains(is_han);
    let example = if is_chinese { "当用户……时使用" } else { "Use when the user …" };
    let has_occasion = ["when_to_use", "paths"].iter().any(|key| subject.read.text(key).is_some());
    if is_vague(&subject.claude.description) {
        let message = format!("\"{}\" says too little to be picked by", clipped(&description));
        hint(&VAGUE_DESCRIPTION, &message, "name what the skill does, to what, and when");
    } else if !has_occasion && lacks_occasion(&description) {
        let remedy = format!("add \"{example}\", with the words that a user would type");
        hint(&NO_OCCASION, "the description never says when to use the skill", &remedy);
    }
    if let Some(words) = first_person(&description) {
        let message = format!("the description speaks as \"I\", in \"{}\"", words.trim());
        let remedy = "say what the skill does, in the third person";
        found.push(subject.at_part(&FIRST_PERSON_RULE, ("description", words), message, remedy));
    }
    found
}

/// The words of every script but Chinese.
fn words(lower: &str) -> impl Iterator<Item = &str> {
    lower.split(|c: char| !c.is_alphanumeric() || is_han(c)).filter(|word| !word.is_empty())
}

/// Whether it has fewer than two telling words. Two Chinese characters make a word.
fn is_vague(description: &str) -> bool {
    if description.len() > 200 {
        return false;
    }
    let lower = description.to_lowercase();
    let empties = if lower.is_ascii() { &[][..] } else { &EMPTY_CHINESE };
    let telling = empties.iter().fold(lower, |text, empty| text.replace(empty, " "));
    let weight = |word: &str| if word.is_ascii() { 2 } else { word.chars().count() };
    let halves: usize =
        words(&telling).filter(|word| !is_among(EMPTY_WORDS, word)).map(weight).sum();
    halves + telling.chars().filter(|c| is_han(*c)).count() < 4
}

fn lacks_occasion(description: &str) -> bool {
    let lower = description.to_lowercase();
    let is_foreign = |c: &char| c.is_alphabetic() && !c.is_ascii() && !is_han(*c);
    let is_english = || words(&lower).any(|word| is_among("the and for with to of from", word));
    let is_judged = lower.chars().filter(is_foreign).count() < 3
        && (lower.contains(is_han) || lower.len() < 60 || is_english());
    let is_said = words(&lower).any(|word| is_among(OCCASION_WORDS, word))
        || OCCASION_PHRASES.split('|').any(|phrase| lower.contains(phrase))
        || lower.matches(['"', '“', '”', '「', '」']).count() >= 4;
    let is_said_in_chinese = || {
        let plain =
            CHINESE_LOOK_ALIKES.iter().fold(lower.clone(), |text, word| text.replace(word, ""));
        CHINESE_OCCASIONS.iter().any(|word| plain.contains(word))
    };
    is_judged && !is_said && (lower.is_ascii() || !is_said_in_chinese())
}

/// The words with which a sentence of the description opens as "I", outside quotes.
fn first_person(description: &str) -> Option<&'static str> {
    let opens_sentence = |at: usize| {
        let before = description[..at].trim_end();
        let is_quoted = || {
            let count = |marks: &[char]| before.matches(marks).count();
            count(&['"']) % 2 == 1 || count(&['“', '「', '『']) > count(&['”', '」', '』'])
        };
        (before.is_empty() || before.ends_with(['.', '!', '。', '！'])) && !is_quoted()
    };
    FIRST_PERSON
        .into_iter()
        .chain(CHINESE_FIRST_PERSON)
        .filter(|words| description.contains(words))
        .find(|words| description.match_indices(words).take(8).any(|(at, _)| opens_sentence(at)))
}
