//! A skill's files as the rows of a tree.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::agent::Found;
use crate::analysis::cost::{FileCost, Tier3};
use crate::base::text::thousands;
use crate::skill::files::Kind;
use crate::tui::widgets::size;

#[derive(Clone, Debug, PartialEq)]
pub struct TreeNode {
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

pub fn tree_nodes(skill: &Found, tier3: &Tier3) -> Vec<TreeNode> {
    let path = &skill.path;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut nodes =
        vec![TreeNode { lines: "".into(), name, file: Some(path.clone()), figure: "".into() }];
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
            nodes.push(TreeNode {
                lines: (1..=depth).map(stroke).collect(),
                name: path[depth].to_owned() + if is_file { "" } else { "/" },
                file: is_file.then(|| cost.file.path.clone()),
                figure: if is_file { figure(cost) } else { String::new() },
            });
        }
        before = path;
    }
    nodes
}
