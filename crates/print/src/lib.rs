//! Pages, screens, plates and their files. Internal to inkband: use the `inkband` crate or command.
