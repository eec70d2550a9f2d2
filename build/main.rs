//! Prebuilds the token counter's tables, so that it has nothing to load when the program starts.

#[path = "../src/tokens/alphabet.rs"]
mod alphabet;
mod characters;
mod vocabulary;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for name in ["claude3", "opus47"] {
        let source = format!("assets/tokens/{name}.txt");
        println!("cargo::rerun-if-changed={source}");
        fs::write(
            out.join(format!("{name}.trie")),
            vocabulary::trie(&fs::read_to_string(source)?)?,
        )?;
    }
    widen_stack()?;
    Ok(fs::write(out.join("characters.table"), characters::table())?)
}

/// Windows gives the main thread 1 MB, and the limits on nesting count on the 8 MB of other systems.
fn widen_stack() -> Result<(), env::VarError> {
    const BYTES: usize = 8 << 20;
    match (&*env::var("CARGO_CFG_TARGET_OS")?, &*env::var("CARGO_CFG_TARGET_ENV")?) {
        ("windows", "msvc") => println!("cargo::rustc-link-arg-bins=/STACK:{BYTES}"),
        ("windows", _) => println!("cargo::rustc-link-arg-bins=-Wl,--stack,{BYTES}"),
        _ => {}
    }
    Ok(())
}
