//! One group of competing skills: the wording that they share, and a heat map of each pair's overlap.

use ratatui::text::{Line, Span};

use super::context::PreviewContext;
use super::tune;
use crate::agent::ListedSkill;
use crate::analysis::tester::Overlap;
use crate::analysis::tune::Contest;
use crate::base::text::percent;
use crate::rank::STRONG_OVERLAP;
use crate::render::{mark, width};
use crate::tui::preview::{PreviewBuilder, Target};
use crate::tui::widgets::{ShortName, left, right};

/// A cell of the heat map this wide has room for a name above it.
const NAMED_CELL: usize = 13;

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
    out.paragraph([Span::styled("shared words: ", theme.muted), group.shared.join(", ").into()]);
    heat_map(cx, out, group);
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

/// A column is headed by its skill's name or, where those have no room, by its number.
fn heat_map(cx: &PreviewContext, out: &mut PreviewBuilder, group: &Overlap) {
    let (theme, count) = (out.theme, group.members.len());
    let names: Vec<_> = group.members.iter().map(|&it| cx.library.name_of(it)).collect();
    let longest = names.iter().map(|it| width(it)).max().unwrap_or(0);
    let room = out.width.saturating_sub(3 + longest.min(out.width / 3)) / count;
    let cell =
        if room >= NAMED_CELL { room.min(NAMED_CELL.max(longest + 3)) } else { room.clamp(4, 8) };
    let columns = out.width.saturating_sub(cell * count + 2).min(longest);
    let numbered = |position: usize, columns| {
        format!("{} {}", position + 1, ShortName::new(names[position], columns).text)
    };
    let heading = |position: usize| match cell >= NAMED_CELL {
        true => right(&numbered(position, cell - 3), cell),
        false => format!("{:>cell$}", position + 1),
    };
    out.heading("Overlap of each pair", if cell < 8 { "in %" } else { "" });
    let headings: String = (0..count).map(heading).collect();
    out.preview.head.push(Line::styled(" ".repeat(columns + 2) + &headings, theme.muted));
    for row in 0..count {
        let mut line = Line::from(left(&numbered(row, columns), columns + 2));
        line.extend(group.heat_row(row).map(|heat| {
            let Some((overlap, shade)) = heat else {
                return Span::styled(right("·", cell), theme.border);
            };
            let text = match cell {
                8.. => format!("{shade}{shade}{:>4}", percent(overlap)),
                5.. => format!("{shade}{:>3.0}", overlap * 100.0),
                _ => format!("{:.0}", overlap * 100.0),
            };
            Span::styled(
                right(&text, cell),
                if overlap >= STRONG_OVERLAP { theme.warning } else { theme.accent },
            )
        }));
        out.preview.head.push(line);
    }
    if cell >= 5 {
        out.muted(Overlap::LEGEND);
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
