//! Plans, applied to real files.
