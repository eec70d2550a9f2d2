//! What Claude Code knows of programs: which only read, and so need no grant, and which take paths.

use crate::base::text::is_among;

/// They open the paths among their arguments.
const READERS: &str = "base64 cat cd cmp column comm cut diff du file find head ls md5sum nl od \
    paste sha256sum sort stat tail tree uniq wc";
/// As do these, but for the first, which is a pattern or a program.
const SEARCHERS: &str = "egrep grep jq rg sed";
const OTHERS: &str = "[ [[ basename cal date df dirname echo expr false fold free groups hostname \
    id locale nproc pgrep printf ps pwd readlink realpath rev seq sleep tac test tr true type uname \
    uptime which whoami";
const GIT_READERS: &str = "blame cat-file describe diff for-each-ref grep log ls-files merge-base \
    reflog rev-list rev-parse shortlog show status";
const WRAPPERS: &str = "nice nohup time timeout xargs";
const HARMLESS_VARIABLES: &str = "LANG LC_ALL NO_COLOR TZ";
const INTERPRETERS: &str = "bash node perl python python3 ruby sh zsh";

/// The command without what only wraps it, such as `timeout 5`.
pub fn unwrapped<'w>(words: &'w [&'w str]) -> &'w [&'w str] {
    let mut is_wrapped = false;
    let start = words.iter().position(|word| {
        is_wrapped |= is_among(WRAPPERS, word);
        let is_option = word.starts_with(|c: char| c == '-' || c.is_ascii_digit());
        let is_harmless = word.split_once('=').is_some_and(|it| is_among(HARMLESS_VARIABLES, it.0));
        !(is_among(WRAPPERS, word) || is_harmless || (is_wrapped && is_option))
    });
    &words[start.unwrap_or(0)..]
}

pub fn is_read_only(words: &[&str]) -> bool {
    let has =
        |starts: &[&str]| words.iter().any(|it| starts.iter().any(|start| it.starts_with(start)));
    match words {
        ["node", "-v"] | ["node" | "python" | "python3", "--version"] => true,
        ["git", "stash" | "worktree", "list", ..] | ["git", "config", "--get", ..] => true,
        ["git", "remote"] | ["git", "remote", "-v"] => true,
        ["git", "branch" | "tag", rest @ ..] => {
            rest.iter().all(|it| it.starts_with('-'))
                || has(&["-l", "--list", "--contains", "--merged", "--no-merged", "--points-at"])
        }
        ["git", command, ..] => is_among(GIT_READERS, command),
        ["find", ..] => !has(&["-exec", "-delete", "-ok"]),
        ["sed", ..] => !has(&["-i", "--in-place"]),
        [program, ..] => [READERS, SEARCHERS, OTHERS].iter().any(|list| is_among(list, program)),
        [] => true,
    }
}

fn operands<'w>(words: &'w [&'w str]) -> impl Iterator<Item = &'w str> {
    words.iter().skip(1).copied().filter(|word| !word.starts_with('-'))
}

/// The arguments that Claude Code takes for paths to read.
pub fn paths_read<'w>(words: &'w [&'w str]) -> Vec<&'w str> {
    match words {
        ["find", rest @ ..] => rest.iter().copied().take_while(|it| !it.starts_with('-')).collect(),
        // The value of an option may be a lone slash, as in `cut -d /`.
        [program, ..] if is_among(READERS, program) => {
            operands(words).filter(|it| *it != "/").collect()
        }
        [program, ..] if is_among(SEARCHERS, program) => {
            operands(words).skip(1).last().into_iter().collect()
        }
        _ => Vec::new(),
    }
}

/// The file without which the command surely fails.
pub fn needed_file<'w>(words: &'w [&'w str]) -> Option<&'w str> {
    let file = match words {
        [program, ..] if program.contains('/') && !program.contains('=') => program,
        [program, file, ..] if is_among(INTERPRETERS, program) => file,
        ["cat" | "ls" | "head" | "tail", file] => file,
        _ => return None,
    };
    Some(*file).filter(|file| !file.starts_with('-') && !file.contains(['*', '?', '[', '{', '$']))
}

/// The rule that would allow the command, and no more than its kind.
pub fn grant_for(words: &[&str]) -> String {
    let has_second = words.get(1).is_some_and(|it| !it.starts_with('-') && !it.contains(' '));
    match words {
        [program, second, ..] if has_second => format!("Bash({program} {second} *)"),
        [program, option] if option.starts_with('-') => format!("Bash({program} {option})"),
        [program, option, ..] if option.starts_with('-') => format!("Bash({program} {option} *)"),
        _ => format!("Bash({} *)", words.first().unwrap_or(&"")),
    }
}
