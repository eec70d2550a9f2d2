//! A skill's files as a tree: the Files tab, and the rows for browsing them.

use std::collections::HashMap;
use std::path::PathBuf;

use ratatui::text::Span;

use super::Scene;
use crate::agent::claude::Found;
use crate::analysis::cost::{FileCost, Tier3};
use crate::base::text::{counted, thousands};
use crate::render::width;
use crate::skill::files::Kind;
use crate::tui::sheet::{Pen, Target};
use crate::tui::widgets::{left, size};

#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    /// The strokes that join it to the tree.
    pub lines: String,
    pub name: String,
    /// None for a folder.
    pub file: Option<PathBuf>,
    /// Its tokens or size, and whether it is a script or covered.
    pub figure: String,
}

fn figure(cost: &FileCost) -> String {
    match (cost.file.kind, cost.tokens) {
        _ if cost.file.is_secret => "covered".into(),
        (Kind::Script, Some(tokens)) => format!("script {}", thousands(tokens)),
        (_, Some(tokens)) => thousands(tokens),
        (_, None) => size(cost.file.bytes),
    }
}

pub fn branches(skill: &Found, tier3: &Tier3) -> Vec<Branch> {
    let path = &skill.skill.path;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut branches =
        vec![Branch { lines: "".into(), name, file: Some(path.clone()), figure: "".into() }];
    let paths: Vec<Vec<&str>> =
        tier3.files.iter().map(|it| it.file.relative.split('/').collect()).collect();
    // The last child of each folder closes its stroke.
    let children =
        paths.iter().flat_map(|path| (0..path.len()).map(|depth| (&path[..depth], path[depth])));
    let last: HashMap<_, _> = children.collect();
    let mut before: &[&str] = &[];
    for (path, cost) in paths.iter().zip(&tier3.files) {
        let shared = path.iter().zip(before).take_while(|(a, b)| a == b).count();
        for depth in shared..path.len() {
            let stroke = |level: usize| match (level == depth, last[&path[..level]] == path[level])
            {
                (true, true) => "└ ",
                (true, false) => "├ ",
                (false, true) => "  ",
                (false, false) => "│ ",
            };
            let is_file = depth + 1 == path.len();
            branches.push(Branch {
                lines: (1..=depth).map(stroke).collect(),
                name: path[depth].to_owned() + if is_file { "" } else { "/" },
                file: is_file.then(|| cost.file.path.clone()),
                figure: if is_file { figure(cost) } else { String::new() },
            });
        }
        before = path;
    }
    branches
}

impl Scene {
    pub(super) fn tree(&self, pen: &mut Pen, at: usize) {
        let (entry, tier3, theme) = (self.entry(at), Tier3::of(self.library(), at), pen.theme);
        self.name(pen, at);
        pen.aside(self.library().scan.environment.shorten(entry.skill.folder()));
        pen.gap();
        for Branch { lines, name, file, figure } in branches(entry, &tier3) {
            let name =
                left(&name, pen.width.min(64).saturating_sub(width(&lines) + figure.len() + 1));
            let lines = Span::styled(lines, theme.border);
            match file {
                Some(file) => pen.spot(Target::Branch(file), |pen| {
                    pen.hang(lines, [name.into(), Span::styled(format!(" {figure}"), theme.muted)]);
                }),
                None => pen.hang(lines, [Span::styled(name, theme.info)]),
            }
        }
        pen.gap();
        let (files, tokens) =
            (counted(tier3.files.len(), "bundled file"), counted(tier3.tokens(), "token"));
        pen.aside(format!("{files}, {tokens} if all documents are read. Enter browses them."));
        tier3.gaps.iter().for_each(|gap| pen.point("!", theme.warning, gap));
    }
}
