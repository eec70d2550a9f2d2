//! Makes what the Windows console reports look like a Unix terminal's input.

use crossterm::event::{Event, KeyCode, KeyEventKind, KeyModifiers};

/// Nobody types this many different keys between two frames.
const SHORTEST_PASTE: usize = 12;

/// The console reports each key's release, and AltGr as Ctrl with Alt. It types a paste key by
/// key, which outside a field would be as many commands.
pub fn translated(batch: Vec<Event>) -> Vec<Event> {
    let events: Vec<_> = batch.into_iter().filter_map(pressed).collect();
    match events.iter().map(typed).collect::<Option<Vec<_>>>() {
        Some(text) if text.len() >= SHORTEST_PASTE && text.iter().any(|&c| c != text[0]) => {
            vec![Event::Paste(text.into_iter().collect())]
        }
        _ => events,
    }
}

fn pressed(event: Event) -> Option<Event> {
    let Event::Key(mut key) = event else { return Some(event) };
    let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
    if matches!(key.code, KeyCode::Char(_)) && key.modifiers.contains(alt_gr) {
        key.modifiers.remove(alt_gr);
    }
    (key.kind != KeyEventKind::Release).then_some(Event::Key(key))
}

fn typed(event: &Event) -> Option<char> {
    let key = event.as_key_event().filter(|key| KeyModifiers::SHIFT.contains(key.modifiers))?;
    match key.code {
        KeyCode::Enter => Some('\n'),
        KeyCode::Tab => Some('\t'),
        code => code.as_char(),
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyEvent;

    use super::*;

    fn strokes(text: &str, held: KeyModifiers) -> Vec<Event> {
        let stroke = |c| {
            let code = if c == '\n' { KeyCode::Enter } else { KeyCode::Char(c) };
            [KeyEventKind::Press, KeyEventKind::Release]
                .map(|kind| Event::Key(KeyEvent::new_with_kind(code, held, kind)))
        };
        text.chars().flat_map(stroke).collect()
    }

    #[test]
    fn a_character_is_typed_once_with_or_without_alt_gr() {
        for held in [KeyModifiers::NONE, KeyModifiers::CONTROL | KeyModifiers::ALT] {
            assert_eq!(translated(strokes("]", held)), [Event::Key(KeyCode::Char(']').into())]);
        }
        let save = strokes("s", KeyModifiers::CONTROL);
        assert_eq!(translated(save.clone()), save[..1]);
    }

    #[test]
    fn a_burst_of_text_is_a_paste_and_a_held_key_is_not() {
        let text = "merge 这些 files\nquickly";
        assert_eq!(translated(strokes(text, KeyModifiers::NONE)), [Event::Paste(text.into())]);
        assert_eq!(translated(strokes(&"j".repeat(30), KeyModifiers::NONE)).len(), 30);
    }
}
