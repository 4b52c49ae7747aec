//! Sprite sheets and their descriptions. Internal to inkband: use the `inkband` crate or command.
