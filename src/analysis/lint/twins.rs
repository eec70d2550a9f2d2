//! Tells two skills that compete from twins, which are worded alike but say what each is for.

use crate::agent::Entry;

/// Chinese has no capitals to mark a product by.
const CHINESE_PRODUCTS: &str = "飞书 钉钉 企业微信 公众号 视频号 小程序 抖音 快手 小红书 微博 知乎 豆瓣 \
    哔哩哔哩 头条 淘宝 天猫 京东 拼多多 闲鱼 美团 支付宝 微信支付 阿里云 腾讯云 华为云 百度 高德 语雀";
/// After these, a word of a skill's name is a verb, for which another skill may have a synonym.
const BEFORE_VERBS: [&str; 5] = ["to", "and", "or", "can", "will"];

/// Whether Claude can choose between them: one hands over to the other by name, or each has a
/// subject of its own, such as a product or a language.
pub(super) fn are_told_apart(one: &Entry, other: &Entry) -> bool {
    names(one, other) || names(other, one) || (has_subject(one, other) && has_subject(other, one))
}

/// Whether they are one skill in two series, as `aws-deploy-app` and `gcp-deploy-app` are.
pub(super) fn differ_by_prefix(one: &Entry, other: &Entry) -> bool {
    let [one, other] = [one, other].map(|entry| short_name(entry).split_once('-'));
    one.zip(other).is_some_and(|(a, b)| a.0 != b.0 && a.1 == b.1 && a.1.contains('-'))
}

fn short_name(entry: &Entry) -> &str {
    entry.name.rsplit(':').next().unwrap_or("")
}

fn names(entry: &Entry, other: &Entry) -> bool {
    let (name, text) = (short_name(other), &entry.description);
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '-';
    name != short_name(entry)
        && text.match_indices(name).any(|(at, _)| {
            let (before, after) = (&text[..at], &text[at + name.len()..]);
            let is_marked = name.contains('-') || before.ends_with(['`', '/', ':']);
            is_marked && !before.ends_with(is_part) && !after.starts_with(is_part)
        })
}

/// Each ASCII word, such as `C#`, and whether it stands where a verb would.
fn words(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let clauses = text.split(". ").flat_map(|sentence| sentence.split([':', ';', '"']));
    clauses.flat_map(|clause| {
        let words = clause.split(|c: char| !c.is_ascii_alphanumeric() && !"#+".contains(c));
        let mut is_verb = clause.chars().take(16).all(|c| c.is_ascii());
        words
            .filter(|word| !word.is_empty())
            .map(move |word| (word, std::mem::replace(&mut is_verb, BEFORE_VERBS.contains(&word))))
    })
}

/// Whether a description is about something that the other's is not.
fn has_subject(entry: &Entry, other: &Entry) -> bool {
    let (own, others) = (&*entry.description, &*other.description);
    let count = |text, word: &str| words(text).filter(|it| it.0.eq_ignore_ascii_case(word)).count();
    let is_in_name = |entry, word: &str| {
        short_name(entry).split(['-', '_']).any(|part| part.eq_ignore_ascii_case(word))
    };
    let is_named_for = |(word, is_verb): (&str, bool)| {
        !is_verb
            && is_in_name(entry, word)
            && !is_in_name(other, word)
            && count(own, word) > count(others, word)
    };
    let is_own_product = |(word, is_verb): (&str, bool)| {
        !is_verb && word.contains(char::is_uppercase) && count(others, word) == 0
    };
    let opening = own.split(". ").next().and_then(|it| it.split('。').next()).unwrap_or("");
    words(own).any(is_named_for)
        || words(opening).any(is_own_product)
        || CHINESE_PRODUCTS.split(' ').any(|name| own.contains(name) && !others.contains(name))
}
