//! `show`: a skill's file, rendered.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde_json::json;

use super::options::Options;
use super::output::tell;
use super::output::{Ending, Output};
use crate::base::secrets;
use crate::base::text::{counted, printable, thousands};
use crate::config::Config;
use crate::render::{Colour, Format, Renderer, to_ansi, to_plain};
use crate::skill::files::{Contents, File};

/// The width in a pipe, and the most that is used of a terminal.
const WIDTH: u16 = 100;

#[derive(Args)]
pub struct Show {
    /// A skill's name or path
    skill: String,
    /// One of its files, such as references/api.md [default: SKILL.md]
    file: Option<PathBuf>,
    /// Print the text as it is, not rendered
    #[arg(long)]
    raw: bool,
    /// Wrap at this many columns [default: the terminal's, up to 100]
    #[arg(long, value_name = "COLUMNS", value_parser = clap::value_parser!(u16).range(10..))]
    width: Option<u16>,
}

impl Show {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let (library, entry) = options.skill(&self.skill)?;
        let skill = &library.entries[entry];
        let path = self.file.as_ref().map_or(skill.path.clone(), |file| skill.folder().join(file));
        let unreadable = || format!("can't read {}", library.shorten(&path));
        let file =
            File::new(skill.folder(), &path, path.metadata().with_context(unreadable)?.len());
        let (name, bytes) = (&file.relative, thousands(file.bytes as usize));
        ensure!(
            options.uncover || !file.is_secret,
            "{name} looks as if it holds secrets; --uncover shows it"
        );
        let (contents, misencoding) = file.read_checked().with_context(unreadable)?;
        if let Some(fault) = misencoding {
            tell(format_args!("{name} {fault}; save it as UTF-8"));
        }
        let text = match contents {
            Contents::Text(text) => text,
            Contents::Binary(kind) if options.json => {
                bail!("{name} is not text: {kind}, {bytes} bytes")
            }
            Contents::Binary(kind) => {
                out.line(format_args!("{name}: {kind}, {bytes} bytes"))?;
                return Ok(Ending::Fine);
            }
        };
        if options.json {
            let name = &library.entries[entry].name;
            out.json(&json!({"skill": name, "path": path.to_string_lossy(), "text": text}))?;
        } else if self.raw {
            out.write_all(printable(&text).as_bytes())?;
        } else {
            let text = if options.uncover {
                (&*text).into()
            } else {
                secrets::covered_for_rendering(&text)
            };
            out.write_all(self.rendered(&text, &Format::of(&path))?.as_bytes())?;
        }
        let covered = if options.uncover { 0 } else { secrets::find(&text).len() };
        if covered > 0 {
            out.flush()?;
            tell(format_args!(
                "covered {}; --uncover shows all",
                counted(covered, "likely secret")
            ));
        }
        Ok(Ending::Fine)
    }

    fn rendered(&self, text: &str, format: &Format) -> Result<String> {
        let is_terminal = std::io::stdout().is_terminal();
        let size = is_terminal.then(crossterm::terminal::size).and_then(Result::ok);
        let width = self.width.or(size.map(|size| size.0.clamp(10, WIDTH))).unwrap_or(WIDTH).into();
        // The themes that paint a background are made for a whole screen.
        let theme = &Config::default().theme(None)?;
        let colour = if is_terminal { Colour::While(&|| true) } else { Colour::Off };
        let lines = Renderer { width, theme, colour }.render(text, format).lines;
        Ok(if is_terminal { to_ansi(&lines) } else { to_plain(&lines) })
    }
}
