//! One group of competing skills: the wording that they share, and a heat map of each pair's overlap.

use ratatui::text::{Line, Span};

use super::context::PreviewContext;
use super::tune;
use crate::agent::ListedSkill;
use crate::analysis::tester::Overlap;
use crate::analysis::tune::Contest;

use crate::base::text::percent;
use crate::rank::STRONG_OVERLAP;
use crate::render::mark;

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
    out.hanging(Span::styled("share ", theme.muted), [group.shared.join(", ").into()]);
    out.blank_line();
    let count = group.members.len();
    let cell = if out.width >= 24 + 6 * count { 6 } else { 3 };
    let longest = group.members.iter().map(|&it| crate::render::width(library.name_of(it))).max();
    let names = out.width.saturating_sub(cell * count + 3).min(longest.unwrap_or(0));
    let numbers: String = (1..=count).map(|number| format!("{number:^cell$}")).collect();
    out.preview.head.push(Line::styled(" ".repeat(names + 3) + &numbers, theme.muted));
    for (row, &listed) in group.members.iter().enumerate() {
        let mut line = Line::from(Span::styled(format!("{} ", row + 1), theme.muted));
        line.push_span(left(library.name_of(listed), names) + " ");
        for heat in group.heat_row(row) {
            let Some((overlap, shade)) = heat else {
                line.push_span(Span::styled(format!("{:^cell$}", "·"), theme.border));
                continue;
            };
            let style = if overlap >= STRONG_OVERLAP { theme.warning } else { theme.accent };
            let figure = if cell > 3 { format!("{:<4.0}", overlap * 100.0) } else { " ".into() };
            line.push_span(Span::styled(format!("{shade}{shade}{figure}"), style));
        }
        out.preview.head.push(line);
    }
    out.muted(Overlap::LEGEND);
    contest(cx, out, group);
    for (&listed, number) in group.members.iter().zip(1..) {
        out.blank_line();
        let name = |out: &mut PreviewBuilder| {
            out.styled(format!("{number} {}", library.name_of(listed)), theme.title)
        };
        let text = match listed {
            ListedSkill::Own(entry) => {
                out.hotspot(Target::Skill(cx.entry(entry).path.clone()), name);
                cx.entry(entry).description.clone()
            }
            ListedSkill::Bundled(bundled) => {
                name(out);
                library.bundled[bundled].text.clone().unwrap_or_default()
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

fn contest(cx: &PreviewContext, out: &mut PreviewBuilder, group: &Overlap) {
    out.heading("They fight over", "");
    let find =
        |monitor| Contest::of(&cx.analysis.tester, std::slice::from_ref(group), monitor)?.pop();
    match out.slow_pass().and_then(find) {
        Some(Some(contest)) => tune::prompt(out, "?", &contest.prompt, &contest.note()),
        Some(None) => out.muted(Contest::NONE),
        None => out.muted("Looking for a prompt…\n "),
    }
}
