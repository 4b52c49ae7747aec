//! Poses that fit any humanoid, and the places that a figure reaches for or looks at.

use crate::{Error, ErrorKind, Loader, Placed, Result, loader::open};
use inkband_panel::{NodeTarget, built_in_pose, parse_pose};
use inkband_pose::{BUILT_IN, HandShape, PoseSpec};
use std::path::{Path, PathBuf};
use std::{fmt, sync::Arc};

/// A pose that fits any humanoid: a built-in one, a pose file, or one that [`Posed::pose`](crate::viewer::Posed::pose)
/// took from a figure. It is displayed as the text of its file.
///
/// ```
/// use inkband::{Model, Placed, Pose, Scene, Target, View};
///
/// let figure = Placed::new(&Model::load("builtin:mannequin")?)
///     .pose(&Pose::named("sit")?)
///     .reach("leftHand", [0.3, 1.0, 0.4])
///     .left_hand("point")
///     .look_at(Target::camera());
/// let posed = Scene::new().model(figure).build()?.posed(&View::new())?;
/// let [_, height, _] = posed.bone_position(0, "leftHand").ok_or("it has no hand")?;
/// assert!((height - 1.0).abs() < 1e-6);
///
/// let text = posed.pose(0)?.to_string();
/// assert!(Pose::parse(&text).is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    pub(crate) spec: Arc<PoseSpec>,
    /// The file that it was read from.
    pub(crate) file: Option<PathBuf>,
}

/// A place for [`Placed::reach`] and [`Placed::look_at`]. A point in the scene converts into one.
#[derive(Clone, Debug, PartialEq)]
pub struct Target(inkband_panel::Target);

impl Pose {
    pub(crate) fn of(spec: PoseSpec) -> Self {
        Self { spec: Arc::new(spec), file: None }
    }

    fn parsed(spec: std::result::Result<PoseSpec, inkband_look::Error>) -> Result<Self> {
        spec.map(Self::of).map_err(|error| Error::new(ErrorKind::Model, error))
    }

    /// The names of the built-in poses, with those of a kind together.
    pub fn built_in() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// The names that [`Placed::left_hand`] and [`Placed::right_hand`] take.
    pub fn hand_shapes() -> impl Iterator<Item = &'static str> {
        HandShape::ALL.iter().map(|shape| shape.name)
    }

    /// A built-in pose.
    pub fn named(name: &str) -> Result<Self> {
        Self::parsed(built_in_pose(name))
    }

    /// Reads a pose file; a name with no dot or slash in it is a built-in pose.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self> {
        let path = name_or_path.as_ref();
        path.to_str().filter(|name| inkband_look::is_name(name)).map_or_else(|| Self::read(path, None), Self::named)
    }

    /// Reads the text of a pose file.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parsed(parse_pose("pose", text))
    }

    /// What its file says of it, in a line; may be empty.
    pub fn about(&self) -> &str {
        &self.spec.about
    }

    /// Writes its file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        inkband_output::write_file(path.as_ref(), self.to_string().as_bytes()).map_err(Error::refused)
    }

    /// What a scene in `folder` means by its `pose`.
    pub(crate) fn of_scene(written: &str, folder: &Path, loader: &Loader) -> Result<Self> {
        if inkband_look::is_name(written) {
            return Self::named(written);
        }
        Self::read(&inkband_look::path_from(folder, written), loader.options.root.as_deref())
    }

    fn read(path: &Path, root: Option<&Path>) -> Result<Self> {
        let name = path.display().to_string();
        let refuse = |why: String| Error::new(ErrorKind::Model, format!("cannot read {name}: {why}"));
        let bytes = open(path, root).map_err(refuse)?.bytes;
        let text = std::str::from_utf8(&bytes).map_err(|_| refuse("it is not UTF-8 text; save it as UTF-8".into()))?;
        Ok(Self { file: Some(path.into()), ..Self::parsed(parse_pose(&name, text))? })
    }
}

impl fmt::Display for Pose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec.fmt(f)
    }
}

impl Target {
    /// Whichever camera draws the picture. A figure can look at it, but not reach for it.
    pub fn camera() -> Self {
        Self::model("camera")
    }

    /// Another model, by its name. A hand or foot goes to its origin; a look, to its eyes or else its middle.
    pub fn model(name: impl Into<String>) -> Self {
        Self(inkband_panel::Target::Model(name.into()))
    }

    /// A node or a humanoid bone of a model, and an offset like the [position](Placed::position) of what is attached there.
    pub fn bone(model: impl Into<String>, bone: impl Into<String>, offset: [f64; 3]) -> Self {
        Self(inkband_panel::Target::Node(NodeTarget { model: model.into(), bone: Some(bone.into()), offset }))
    }
}

impl From<[f64; 3]> for Target {
    fn from(point: [f64; 3]) -> Self {
        Self(inkband_panel::Target::Point(point))
    }
}

/// Posing a humanoid. [`Scene::build`](crate::Scene::build) refuses these for any other model.
impl Placed {
    /// Gives it a pose. With a [clip](Placed::clip) too, the clip keeps the hips and legs.
    pub fn pose(self, pose: &Pose) -> Self {
        Self { pose: Some(pose.clone()), ..self }
    }

    /// Swaps left and right in its pose and its clip.
    pub fn mirror(self, mirror: bool) -> Self {
        self.with(|entry| entry.mirror = mirror)
    }

    /// Sends the joint of `leftHand`, `rightHand`, `leftFoot` or `rightFoot` to a place. One that is out of reach is a
    /// [warning](crate::Model::warnings).
    pub fn reach(self, bone: impl Into<String>, target: impl Into<Target>) -> Self {
        self.with(|entry| _ = entry.reach.insert(bone.into(), target.into().0.into()))
    }

    /// Gives its left hand one of the [shapes](Pose::hand_shapes).
    pub fn left_hand(self, shape: impl Into<String>) -> Self {
        self.with(|entry| entry.hands.left = Some(shape.into()))
    }

    /// Likewise its right.
    pub fn right_hand(self, shape: impl Into<String>) -> Self {
        self.with(|entry| entry.hands.right = Some(shape.into()))
    }

    /// Turns its neck, head and eyes towards a place, as far as they go.
    pub fn look_at(self, target: impl Into<Target>) -> Self {
        self.with(|entry| entry.look_at = Some(target.into().0))
    }
}
