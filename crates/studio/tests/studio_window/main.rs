//! The real interface, driven as a user drives it. It needs no window and no GPU.

mod exports;
mod files;
mod inspector;
mod props;
mod scenes;
mod user;
mod viewport;
