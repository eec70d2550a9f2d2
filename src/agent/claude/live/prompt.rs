//! Makes a prompt safe to hand to the client. Test prompts may be a stranger's.

/// `prompt` with nothing in it that the client would act on before the model sees it.
///
/// `@path` sends a file, so an `@` stays only after an ASCII letter or digit, as in an address. A leading `/` runs a
/// command, so an invisible character goes before it.
pub fn disarm(prompt: &str) -> String {
    let mut safe = String::with_capacity(prompt.len());
    for c in prompt.chars() {
        if c != '@' || safe.ends_with(|before: char| before.is_ascii_alphanumeric()) {
            safe.push(c);
        }
    }
    if safe.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}').starts_with('/') {
        safe.insert(0, '\u{200B}');
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::disarm;

    #[test]
    fn no_mention_is_left() {
        assert_eq!(disarm("@a.txt, @@/etc/b 看，@\"c d\"\n@~/e"), "a.txt, /etc/b 看，\"c d\"\n~/e");
        assert_eq!(
            disarm("mail me@example.com about react@19"),
            "mail me@example.com about react@19"
        );
    }

    #[test]
    fn no_command_is_left_or_made() {
        assert_eq!(disarm("/tmp/a.pdf: sum it up"), "\u{200B}/tmp/a.pdf: sum it up");
        assert_eq!(disarm("@/deploy now"), "\u{200B}/deploy now");
    }
}
