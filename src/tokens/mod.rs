//! Counts tokens with Claude's own vocabularies.
