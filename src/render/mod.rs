//! Markdown and code to styled lines.
