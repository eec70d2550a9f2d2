//! One group of competing skills: the wording that they share, and a heat map of each pair's overlap.

use ratatui::text::{Line, Span};

use super::context::PreviewContext;
use crate::agent::claude::Holder;
use crate::analysis::tester::Overlap;
use crate::base::secrets;
use crate::base::text::percent;
use crate::rank::STRONG_OVERLAP;
use crate::render::mark;
use crate::tui::cover::Cover;
use crate::tui::preview::{PreviewBuilder, Target};
use crate::tui::widgets::left;

pub fn page(cx: &PreviewContext, out: &mut PreviewBuilder, group: Option<usize>) {
    let (library, theme) = (&cx.library, out.theme);
    let Some(group) = cx.analysis.overlaps.as_ref().and_then(|groups| groups.get(group?)) else {
        return out
            .muted("Skills whose descriptions say nearly the same compete for the same prompts.");
    };
    out.heading(
        &format!("{} skills", group.members.len()),
        format!("overlap up to {}", percent(group.strength)),
    );
    out.hanging(Span::styled("share ", theme.muted), [shared_words(cx, group).join(", ").into()]);
    out.blank_line();
    let count = group.members.len();
    let cell = if out.width >= 24 + 6 * count { 6 } else { 3 };
    let longest = group.members.iter().map(|&it| crate::render::width(library.name_of(it))).max();
    let names = out.width.saturating_sub(cell * count + 3).min(longest.unwrap_or(0));
    let numbers: String = (1..=count).map(|number| format!("{number:^cell$}")).collect();
    out.preview.head.push(Line::styled(" ".repeat(names + 3) + &numbers, theme.muted));
    for (row, (&holder, overlaps)) in group.members.iter().zip(&group.matrix).enumerate() {
        let mut line = Line::from(Span::styled(format!("{} ", row + 1), theme.muted));
        line.push_span(left(library.name_of(holder), names) + " ");
        for (column, &overlap) in overlaps.iter().enumerate() {
            let shade = ["░", "▒", "▓", "█"][((overlap * 4.0) as usize).min(3)];
            let style = if overlap >= STRONG_OVERLAP { theme.warning } else { theme.accent };
            line.push_span(match (row == column, cell) {
                (true, _) => Span::styled(format!("{:^cell$}", "·"), theme.border),
                (_, 3) => Span::styled(shade.repeat(2) + " ", style),
                _ => Span::styled(format!("{shade}{shade}{:<4.0}", overlap * 100.0), style),
            });
        }
        out.preview.head.push(line);
    }
    out.muted("░ <25%  ▒ <50%  ▓ <75%  █ more");
    for (&holder, number) in group.members.iter().zip(1..) {
        out.blank_line();
        let name = |out: &mut PreviewBuilder| {
            out.styled(format!("{number} {}", library.name_of(holder)), theme.title)
        };
        let text = match holder {
            Holder::Entry(entry) => {
                out.hotspot(Target::Skill(cx.entry(entry).skill.path.clone()), name);
                library.description(entry).into_owned()
            }
            Holder::Bundled(bundled) => {
                name(out);
                library.scan.bundled[bundled].text.clone().unwrap_or_default()
            }
        };
        let text = out.excerpt(&text, 6 * out.width);
        let lower = text.to_ascii_lowercase();
        let shared = group.shared.iter().flat_map(|word| {
            let word = word.to_ascii_lowercase();
            lower.match_indices(&word).map(|(at, _)| at..at + word.len()).collect::<Vec<_>>()
        });
        out.hanging(
            "  ".into(),
            mark(&Line::raw(&text), &shared.collect::<Vec<_>>(), theme.matched),
        );
    }
}

/// The words that the group shares, but for the pieces of a secret.
fn shared_words<'a>(cx: &PreviewContext, group: &'a Overlap) -> Vec<&'a str> {
    let mut hidden = String::new();
    for skill in group.members.iter().filter_map(|it| it.entry()).filter(|_| cx.cover == Cover::On)
    {
        let text = cx.library.description(skill);
        hidden.extend(secrets::find(&text).into_iter().map(|it| text[it.range].to_lowercase()));
    }
    group
        .shared
        .iter()
        .map(String::as_str)
        .filter(|word| !hidden.contains(&word.to_lowercase()))
        .collect()
}
