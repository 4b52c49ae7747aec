//! The real interface, driven as a user drives it. It needs no window and no GPU.

mod exports;
mod files;
mod handles;
mod inspector;
mod names;
mod page_files;
mod pages;
mod posing;
mod props;
mod scenes;
mod undo;
mod user;
mod viewport;
