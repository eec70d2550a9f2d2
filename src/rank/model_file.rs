//! The container of both models, which `training/export.py` writes.
//!
//! Little-endian: the bytes `skilltui`, the version, a CRC-32 of the rest, then sections, each after its length.

use anyhow::{Context, Result, ensure};

const VERSION: u32 = 2;

pub fn sections<const N: usize>(file: &[u8]) -> Result<[&[u8]; N]> {
    let mut rest = file.strip_prefix(b"skilltui").context("it is no skilltui model")?;
    let version = number(&mut rest)?;
    ensure!(version == VERSION, "it has version {version}, and this program reads {VERSION}");
    ensure!(number(&mut rest)? == crc32fast::hash(rest), "its checksum is wrong");
    let mut sections = [&file[..0]; N];
    for section in &mut sections {
        let length = number(&mut rest)? as usize;
        *section = rest.split_off(..length).context("it is cut short")?;
    }
    Ok(sections)
}

fn number(bytes: &mut &[u8]) -> Result<u32> {
    let (number, rest) = bytes.split_first_chunk().context("it is cut short")?;
    *bytes = rest;
    Ok(u32::from_le_bytes(*number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_or_foreign_file_is_refused() {
        let body = b"\x02\0\0\0ab\x01\0\0\0c";
        let file = |version: u32, body: &[u8], checked: &[u8]| {
            let checksum = crc32fast::hash(checked).to_le_bytes();
            [b"skilltui", &version.to_le_bytes()[..], &checksum, body].concat()
        };
        assert_eq!(sections(&file(VERSION, body, body)).unwrap(), [&b"ab"[..], b"c"]);
        for (file, cause) in [
            (b"version https://git-lfs".to_vec(), "no skilltui model"),
            (file(1, body, body), "version 1"),
            (file(VERSION, body, b"other"), "checksum"),
            (file(VERSION, &body[..8], &body[..8]), "cut short"),
        ] {
            assert!(sections::<2>(&file).unwrap_err().to_string().contains(cause), "{cause}");
        }
    }
}
