//! Sprite sheets.
