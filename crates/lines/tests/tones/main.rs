//! Flat tones, blacks, faces, depth and finish, with the lines that belong to them.

#[allow(dead_code, reason = "the tests of the CPU use the rest")]
#[path = "../../../cpu/tests/pictures/props.rs"]
mod props;

mod depth;
mod faces;
mod finish;
mod flats;
mod islands;
mod sets;
mod shadows;
