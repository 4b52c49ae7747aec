//! Pages for a press or a drawing program.
