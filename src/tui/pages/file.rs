//! Any file of a skill, and where its links lead.

use std::path::{Component, Path, PathBuf};

use super::context::PreviewContext;
use crate::library::SkillId;
use crate::render::{Format, Link};
use crate::skill::files::{Contents, File};
use crate::tui::cover::Cover;
use crate::tui::preview::{Hotspot, Location, PreviewBuilder, Target};
use crate::tui::widgets::size;

/// Each is looked up on disk.
const MOST_LINKS: usize = 2_000;

pub fn page(
    cx: &PreviewContext,
    out: &mut PreviewBuilder,
    entry: SkillId,
    path: &Path,
    location: &Location,
) {
    let bytes = path.metadata().map_or(0, |metadata| metadata.len());
    let file = File::new(cx.entry(entry).folder(), path, bytes);
    if file.is_secret && cx.cover == Cover::On {
        out.bullet(
            "!",
            out.theme.warning,
            "This file looks as if it holds secrets, so it is covered.",
        );
        out.blank_line();
        return out.hotspot(Target::Uncover, |out| out.styled("Uncover it", out.theme.link));
    }
    let read = file.read_checked();
    if let Ok((_, Some(fault))) = &read {
        out.bullet("!", out.theme.warning, format!("{} {fault}; save it as UTF-8", file.relative));
    }
    match read.map(|(contents, _)| contents) {
        Ok(Contents::Text(text)) if text.is_empty() => out.muted("This file is empty."),
        Ok(Contents::Text(text)) => {
            let format = if location.is_raw { Format::raw(path) } else { Format::of(path) };
            body(cx, out, entry, path, &text, format);
        }
        Ok(Contents::Binary(kind)) => {
            out.heading(kind, size(bytes));
            out.muted("Not text, so it has no preview and no token count.");
        }
        Err(error) => {
            out.bullet("✗", out.theme.error, format!("Can't read {}: {error}", file.relative))
        }
    }
}

/// Ends the page with the rendered text of the file at `path`.
pub fn body(
    cx: &PreviewContext,
    out: &mut PreviewBuilder,
    entry: SkillId,
    path: &Path,
    text: &str,
    format: Format,
) {
    let body = out.render_file(text, format, cx.shown.as_ref());
    let above = out.preview.head.len();
    let hotspot = |link: &Link| {
        let places = link.places.iter().map(|(row, bytes)| (above + row, bytes.clone()));
        Some(Hotspot {
            target: target(link, path, cx.entry(entry).folder())?,
            ranges: places.collect(),
        })
    };
    out.preview.hotspots.extend(body.page.links.iter().take(MOST_LINKS).filter_map(hotspot));
    out.preview.body = Some(body);
}

/// Authors write paths from the file, or from the skill's folder.
fn target(link: &Link, file: &Path, folder: &Path) -> Option<Target> {
    if link.target.contains("://")
        || link.target.starts_with("mailto:")
        || link.target.starts_with("//")
    {
        return Some(Target::Address(link.target.clone()));
    }
    let decoded =
        |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    let (path, anchor) =
        link.target.split_once('#').map_or((&*link.target, None), |it| (it.0, Some(it.1)));
    let (path, anchor) = (decoded(path), anchor.map(decoded));
    if path.is_empty() {
        return Some(Target::File(file.to_owned(), anchor));
    }
    let path = path.trim_start_matches("${CLAUDE_SKILL_DIR}/");
    // On Windows, even looking at a path that starts with two backslashes uses the network.
    if path.starts_with(['/', '\\']) {
        return (!link.is_mention).then(|| Target::Address(link.target.clone()));
    }
    let [near, far] = [file.parent().unwrap_or(folder), folder].map(|base| tidy(&base.join(path)));
    let found = [&near, &far].into_iter().find(|path| path.is_file()).cloned();
    Some(Target::File(found.or((!link.is_mention).then_some(near))?, anchor))
}

/// `path` without `..` in it, where that is still the same file.
fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir
            || tidied.is_symlink()
            || tidied.ends_with("..")
            || !tidied.pop()
        {
            tidied.push(part);
        }
    }
    tidied
}
