//! A look as shaders for game engines. Internal to inkband: use the `inkband` crate or command.
