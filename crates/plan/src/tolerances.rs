//! The tolerances and thresholds by which both back ends rasterise, shade and find lines.

/// Samples of one patch are one surface if their depths are within this many pixels.
pub const TOGETHER: f32 = 5.0;

/// Within one patch, a depth step of fewer pixels than this is ignored.
pub const SMOOTH_STEP: f32 = 2.5;

/// Surfaces within this many pixels of each other in depth touch.
pub const TOUCHING: f32 = 0.25;

/// A contour gets its full width once its depth gap to what it hides is this fraction of the picture's height. Smaller
/// gaps give thinner lines, so a contour tapers to its end and a scan's wrinkles leave no specks.
pub const FULL_GAP: f32 = 9.0 / 1080.0;

/// Surfaces whose normals agree by more than this cosine are coplanar, and have no intersection line.
pub const COPLANAR: f32 = 0.99;

/// The full gap of a hard line is at least this many times its width.
pub const HARD_GAP: f32 = 4.0;

/// A little over a half, so that an edge that runs exactly between pixels does not waver.
pub const ROUNDING: f32 = 0.51;

/// A line of no more than this radius is not drawn.
pub const THINNEST: f32 = 0.01;

/// Snapping lets a triangle own a sample that lies just outside it.
pub const OVERSHOOT: f32 = 1.02;

/// Past this many triangles within a pixel, the surface is as good as edge-on.
pub const MOST_STEPS: usize = 48;

/// The depth of a pixel that shows nothing.
pub const NOTHING: f32 = 1e9;

/// Vertices are snapped to this many steps a pixel.
pub const SUBPIXELS: i32 = 256;

/// The guard band: how far from the centre a vertex may lie unclipped, in pixels.
pub const GUARD: f32 = (1 << 21) as f32;

/// Where light is divided by the base colour, that is no darker than this.
pub const DARKEST: f32 = 0.001;

/// The least and the most of the way between two flat tones over which their edge is blended. Without the most, small
/// shapes would blur into tones of their own.
pub const CLASS_EDGE: [f32; 2] = [1e-4, 0.4];

/// How high the bumps that a mesh is smoothed of are taken to be, as a share of their width.
pub const BUMP_HEIGHT: f32 = 0.3;

/// The most that a point is lifted towards the smooth surface on a facet that faces its lamp, as a share of the
/// picture's height. Only facets near the terminator need more, and on a broad one it would move cast shadows.
pub const MOST_LIFT: f32 = 0.003;

/// The N·L from which a crown of leaves has its highlight.
pub const CROWN_LIGHT: f32 = 0.8;
