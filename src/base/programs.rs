//! Finds the user's programs. A checkout is someone else's, so the working directory supplies none.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;
use std::{env, io};

/// Where Unix looks when PATH is not set.
const DEFAULT_PATH: &str = "/usr/bin:/bin";

/// The file that starts `name`: on Windows, `claude` may be `claude.cmd`. A name with a folder in
/// it is a path. Any other is looked for in those folders of PATH that are absolute.
pub fn find(name: impl AsRef<OsStr>) -> io::Result<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_else(|| DEFAULT_PATH.into());
    let folders = env::join_paths(env::split_paths(&path).filter(|it| it.is_absolute()));
    let folders = folders.ok().filter(|it| !it.is_empty());
    which::which_in(name, folders, env::current_dir().unwrap_or_default())
        .map_err(|_| io::Error::new(io::ErrorKind::NotFound, "there is no such program"))
}

/// A command for a program that [`find`] gave. A `.cmd` file runs in cmd.exe, for which the
/// standard library quotes each argument, and refuses one that it can't keep as text.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    if cfg!(windows) {
        // Or cmd.exe would look in the working directory first, for the `node` of npm's `.cmd` files.
        command.env("NoDefaultCurrentDirectoryInExePath", "1");
    }
    command
}
