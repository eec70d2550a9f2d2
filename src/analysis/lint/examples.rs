//! Tells a path that Claude is to follow from one that is only shown, is to be made, or is another's.

use std::ops::Range;

use super::markdown::Markdown;
use crate::base::text::is_among;

const SAMPLE_NAMES: &str = "foo bar baz x xx xxx file filename name path url link example my-script \
    script-name topic";
/// Words after which a path illustrates something.
const EXAMPLES: &str = "e.g.|example:|examples:|example of|examples of|for example|for instance|\
    such as|something like|例如|比如|示例|举例|例：";
/// Words with which a sentence has the file made, or places it in the user's project.
const ELSEWHERE: &str = "create |creates |write |writes |save |generate |generates |import |──|\
    repo |repo'|repository|project|创建|写入|保存|生成|仓库|项目";
/// Words with which a sentence sends Claude to the file after all.
const POINTERS: [&str; 6] = ["see ", "read ", "load ", "见", "参考", "阅读"];
/// How the rest of a sentence opens if the file need not exist.
const SUPPOSITIONS: &str = "would |could |might |if it exists|if present|if available|\
    when available|when present|(if |(optional|如果存在|若存在|（如有";
/// The words before "skill" with which a skill speaks of itself.
const SELF: [&str; 6] = ["this", "the", "current", "本", "该", "此"];

pub(super) fn is_placeholder(path: &str) -> bool {
    let stem = path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or("");
    path.contains(['{', '<', '$', '*', '[', '…'])
        || ["...", "path/to", "xxx", "XX", "NN", "YYYY", "your-"].iter().any(|m| path.contains(m))
        || (path.starts_with('.') && !path.starts_with("./") && !path.starts_with(".."))
        || is_among(SAMPLE_NAMES, stem)
}

/// The words around a path, in lower case, on one line and without emphasis.
pub(super) struct Sentence {
    before: String,
    after: String,
    /// The line above its list or code block.
    introduction: String,
    is_sample_code: bool,
}

fn plain(text: &str) -> String {
    let words: Vec<_> = text.split(' ').flat_map(str::lines).filter(|it| !it.is_empty()).collect();
    words.join(" ").replace(['*', '`'], "").replace('’', "'").to_lowercase()
}

fn last_of(words: &str, text: &str) -> Option<usize> {
    words.split('|').filter(|word| text.contains(word)).filter_map(|word| text.rfind(word)).max()
}

impl Sentence {
    pub fn around(markdown: &Markdown, range: &Range<usize>) -> Self {
        let (line, after) = markdown.around(range);
        let lead_up = markdown.lead_up(range.start);
        let wrapped = &lead_up[..lead_up.len().saturating_sub(line.len())];
        let above = wrapped.rsplit(". ").next().and_then(|it| it.rsplit(".\n").next());
        let above = above.and_then(|it| it.rsplit('。').next()).unwrap_or("");
        let block = markdown.block(range.start);
        Self {
            before: plain(&[above, line].concat()) + " ",
            after: plain(after),
            introduction: plain(markdown.introduction(range.start).unwrap_or("")),
            is_sample_code: block.is_some_and(|it| !it.is_shell() && !it.is_windows_shell()),
        }
    }

    /// Whether it illustrates something, as after "for example".
    pub fn is_example(&self) -> bool {
        let is_pointed_at =
            |from: usize| POINTERS.iter().any(|it| self.before[from..].contains(it));
        self.is_sample_code
            || last_of(EXAMPLES, &self.before).is_some_and(|from| !is_pointed_at(from))
    }

    /// Whether the path may be anything but a file that the skill should have.
    pub fn excuses_path(&self) -> bool {
        let next_words = self.after.trim_start().split_once(' ').map_or("", |(_, rest)| rest);
        let is_supposed = |rest: &str| SUPPOSITIONS.split('|').any(|it| rest.starts_with(it));
        // A command under "For example:" still runs the skill's own script.
        let is_item = self.before.starts_with(['-', '+']);
        self.is_example()
            || (is_item && last_of(EXAMPLES, &self.introduction).is_some())
            || last_of(ELSEWHERE, &self.before).is_some()
            || is_supposed(self.after.trim_start())
            || is_supposed(next_words)
            || self.names_another_owner()
    }

    /// As in "the `picker` skill's PATH", "PATH in the picker skill" and "picker 技能的 PATH".
    fn names_another_owner(&self) -> bool {
        let before = self.before.trim_end();
        let is_other = |owner: &str| {
            let name = ["skill", "技能"].iter().find_map(|word| owner.strip_suffix(word));
            let name = name.unwrap_or(owner).trim_end();
            let word = name.rsplit(' ').next().unwrap_or("");
            !word.is_empty()
                && !SELF.iter().any(|it| word == *it || (!it.is_ascii() && word.ends_with(it)))
        };
        let chinese = before.strip_suffix('的').map(str::trim_end);
        let chinese = chinese.filter(|it| it.ends_with("技能") || it.ends_with("skill"));
        let after = self.after.trim_start();
        let place = ["in ", "from ", "of ", "("].iter().find_map(|word| after.strip_prefix(word));
        let holder = place.and_then(|rest| Some(&rest[..rest.find(" skill")?]));
        before.strip_suffix("'s").or(chinese).is_some_and(is_other)
            || holder.is_some_and(|it| it.split(' ').count() <= 3 && is_other(it))
            || ["their own", "via its own", "the shared"].iter().any(|it| before.ends_with(it))
    }

    /// The words that may be the name of another skill, the nearest first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let is_gap = |c: char| !c.is_ascii_alphanumeric() && c != '-';
        let words = self.before.rsplit(is_gap).chain(self.after.split(is_gap));
        words.filter(|word| word.len() > 2)
    }
}
