//! One skill on disk.
