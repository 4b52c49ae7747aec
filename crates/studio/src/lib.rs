//! The live studio. Internal to inkband: use the `inkband` crate or command.
