//! The scene file, which stages several models and cameras. Internal to inkband: use the `inkband` crate or command.
