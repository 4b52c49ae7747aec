//! The built-in poses, which are pose files like any other.

macro_rules! poses {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../poses/", $name, ".toml")))),*] };
}

/// Each one's name and text, with those of a kind together.
pub const BUILT_IN: &[(&str, &str)] = poses! {
    "stand" "hands-on-hips" "arms-crossed" "think" "look-back" "dejected" "cover-face" "bow" "cheer" "talk" "explain"
    "point" "wave" "shrug" "shout" "startled" "walk" "stroll" "carry" "sneak" "run" "sprint" "jump" "trip" "dive"
    "sit" "sit-crossed" "sit-forward" "sit-floor" "cross-legged" "kneel" "seiza" "crouch" "guard" "punch" "kick"
    "block" "sword" "slash" "hit" "lie"
};
