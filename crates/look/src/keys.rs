//! Every key of a look: its kind, range, default and meaning.
//!
//! The reader, the schema, the starter file and the reference all come from these tables.

use crate::kind::{Key, Kind, Preset};
use crate::{LineKind, VERSION, pens};
use Kind::{Choice, Flag, Image, Number, Paint, Table, Tables};
use Preset::{No, Numbers, On, Unset, Word, Yes};

const COLOR: Kind = Paint(&[]);
const SHARE: Kind = Number(0.0, 1.0);
const GAIN: Kind = Number(0.0, 1000.0);
const WHITE: Preset = Word("#ffffff");
const BLACK: Preset = Word("#000000");
const LINE_WIDTH: Kind = Number(0.0, 100.0);
const LINE_COLOR: Kind = Paint(&["surface"]);

/// The fewest and the most bands, however they are given.
pub(crate) const BAND_COUNT: (f64, f64) = (0.01, 1000.0);

/// The most colours in a palette.
pub const MOST_SWATCHES: usize = 256;

/// The ways to give bands. One of them clears the others.
pub(crate) const BAND_ALTERNATIVES: [&[&str]; 4] = [&["count"], &["step_size", "steps"], &["tones"], &["ramp"]];

const fn key(name: &'static str, kind: Kind, preset: Preset, about: &'static str) -> Key {
    Key { name, kind, preset, about }
}

const fn table(name: &'static str, keys: &'static [Key], about: &'static str) -> Key {
    key(name, Table(keys), Unset, about)
}

const fn at(number: f64) -> Preset {
    Preset::Number(number)
}

#[rustfmt::skip]
mod tables {
    use super::*;

    pub(crate) const ROOT: &[Key] = &[
        key("version", Kind::Whole(&[1, VERSION]), at(1.0), "The version of the format. It says which built-in looks `extends` names."),
        key("extends", Kind::Parent, Unset, "A look to start from. Tables merge key by key; lists are replaced."),
        key("background", Paint(&["transparent"]), WHITE, "What lies behind the model."),
        key("samples", Kind::Whole(&[1, 4]), at(4.0), "Samples a pixel. With 1, pixel centres are drawn and nothing is filtered."),
        key("model_lights", Flag, No, "Use the model's own lights in place of the look's, if it has any."),
        MODEL_TOON,
        SHADING,
        FLATS,
        FACES,
        key("lights", Tables(LIGHT, 0, 8), Unset, "The lights. Without any, one white key light follows the camera."),
        SPECULAR, BANDS, HALFTONE, SCREENS, HATCHING, LINES,
        DEPTH,
        table("shadows", &[ENABLED, CAST, RECEIVE, INDOOR_LAMP, FILL], "Cast shadows, banded and dotted like any other shade."),
        table("ground", GROUND, "A floor under the model that shows only the shadow on it."),
        table("contact_shadow", GROUND, "A short shadow at the feet of each figure, where there is no `[ground]`."),
        table("occlusion", OCCLUSION, "Darkens the tone in corners and folds."),
        RIM, MATCAP, EMISSION, NORMAL_MAPS,
        table("finish", FINISH, "What paper and press do to the finished picture. A `[palette]` turns it off."),
        table("palette", PALETTE, "Applied last: each pixel takes the nearest of these colours, and is wholly opaque or wholly clear."),
        key("overrides", Tables(OVERRIDE, 0, 1024), Unset, "Other settings for chosen models, materials or nodes, merged like `extends`, in order."),
    ];

    pub(crate) const OVERRIDE: &[Key] = &[
        key("model", Kind::Globs, Unset, "The models of a scene file that it applies to, by their names there."),
        key("material", Kind::Globs, Unset, "The materials that it applies to."),
        key("node", Kind::Globs, Unset, "The nodes that it applies to, with all below them. Of `model`, `material` and `node`, all that are given must match."),
        key("color", COLOR, Unset, "One flat colour of those surfaces, as `inkband info` lists them. The override may then hold only `flats.tone`, `halftone` and `screens`."),
        MODEL_TOON,
        SHADING,
        FLATS,
        FACES, SPECULAR, BANDS, HALFTONE, SCREENS, HATCHING, LINES,
        DEPTH,
        table("shadows", &[CAST, RECEIVE], "How these surfaces take part in shadows."),
        RIM, MATCAP, EMISSION, NORMAL_MAPS,
    ];

    const ENABLED: Key = key("enabled", Flag, Yes, "Whether it is on.");

    const MODEL_TOON: Key =
        key("model_toon", Flag, Yes, "Materials with MToon settings use them in place of the look's bands, rim, matcap and outline.");

    const SHADING: Key = table("shading", &[
        key("mode", Choice(&["pixel", "vertex"]), Word("pixel"), "Where N·L and gloss are worked out."),
        key("tint", COLOR, WHITE, "Multiplies the base colour."),
        key("diffuse", GAIN, at(1.0), "Multiplies the diffuse light."),
        key("ambient", COLOR, BLACK, "Light that reaches everything."),
        key("combine", Choice(&["sum", "brightest", "each"]), Word("sum"), "Band the lights' sum, only the brightest at each point, or each on its own."),
        key("unlit", Flag, No, "Show the base colour as it is."),
        key("paint", SHARE, at(1.0), "Screens print on paper × mix(1, lit, paint). 0 leaves surfaces bare, for black-and-white or CMYK looks."),
        key("paper", COLOR, WHITE, "The colour of a bare surface."),
        key("saturation", Number(0.0, 10.0), at(1.0), "Of the base colour: 0 is grey, above 1 more vivid."),
        key("lift", Number(0.0, 1.0), at(0.0), "Brightens dark base colours, so that ink shows on them; white stays."),
    ], "The diffuse light, and the colour under the screens.");

    const FLATS: Key = table("flats", &[
        ENABLED,
        key("strength", SHARE, at(1.0), "How far base colours become flat, without their painted shade and noise."),
        key("smoothing", Number(0.0, 0.2), at(0.022), "On a dense, rigid mesh, bumps smaller than this share of its size leave no shade of their own."),
        key("islands", Number(0.0, 40.0), at(6.0), "With `bands.tones`, scraps of shade narrower than this, in pixels of a picture 1080 high, are left out, and smaller gaps in it are filled."),
        key("greys", Flag, No, "Sort the flat colours into paper white, flat tones and solid black."),
        key("levels", Kind::Whole(&[0, 1, 2, 3]), at(2.0), "With `greys`, how many flat tones lie between paper and black."),
        key("step", Number(0.01, 0.9), at(0.12), "With `greys`, the share of what is still bare that each further tone inks."),
        key("black", SHARE, at(0.0), "The lightness, in Oklab, under which a colour is solid black. Hair and eyes go black sooner."),
        key("tone", SHARE, Unset, "A tone in place of the colour, as a share of ink: 0 is paper, 1 is solid black."),
        key("on_black", COLOR, WHITE, "The colour of lines and highlights within solid black."),
        key("sheen", SHARE, at(0.0), "The width of the highlight along the lit side of what is solid black."),
    ], "Sorts a model's colours into a few flat ones, once for the model.");

    const FACES: Key = table("faces", &[
        ENABLED,
        key("part", Choice(&["auto", "face", "eyes", "brows", "mouth", "blush", "hair", "none"]), Word("auto"), "What these surfaces are. `auto` finds the parts of a VRM avatar."),
        key("turn", SHARE, at(0.25), "How far a face is turned to the key light, so that less of it is in shade."),
        key("screened", Flag, Yes, "Whether screens print on a face, and with `[flats]` on the rest of a figure's skin. Without them its shade is flat colour."),
        key("highlight", SHARE, at(0.5), "How light the band of highlight on hair is."),
        key("brows", Flag, Yes, "Whether brows show through a fringe."),
    ], "Draws heads as an artist does: one shadow shape, a bare face, solid lashes and a band of light on the hair.");

    const DEPTH: Key = table("depth", &[
        ENABLED,
        key("role", Choice(&["auto", "figure", "scenery"]), Word("auto"), "What these surfaces are. With `auto`, a model that has a humanoid rig is a figure."),
        key("halo", Number(0.0, 40.0), at(0.0), "The width of a bare margin round figures, in pixels of a picture 1080 high. It needs a `pen`."),
        key("scenery_lines", SHARE, at(1.0), "In a scene with a figure, multiplies the width of the lines of all else."),
        key("fade", SHARE, at(0.0), "How far tones and colours fade with distance."),
        key("range", Kind::Span, Numbers(&[1.0, 6.0]), "Where fading begins and where it is complete, as multiples of the distance to the camera's target."),
        key("color", COLOR, WHITE, "Of the halo, and what distant things fade to."),
        key("crowns", Flag, No, "Shade a crown of leaves as one mass."),
    ], "Parts figures from the set, and near things from far ones.");

    pub(crate) const LIGHT: &[Key] = &[
        key("kind", Choice(&["directional", "point", "spot"]), Word("directional"), "Parallel rays, rays from a point, or a cone from a point."),
        key("direction", Kind::Direction, Numbers(&[-0.5, 0.6, 0.62]), "Towards the light, of any length. A spot shines along its opposite."),
        key("position", Kind::Point, Numbers(&[0.0, 0.0, 0.0]), "Of a point or a spot, in the model's units; in camera space, from the eye."),
        key("space", Choice(&["camera", "world"]), Word("camera"), "What the light is fixed to. In camera space x is right, y up and z towards the viewer."),
        key("color", COLOR, WHITE, "The light's colour."),
        key("intensity", GAIN, at(1.0), "Multiplies the colour."),
        key("range", Number(1e-9, 1e12), Unset, "Where a point or a spot has faded to nothing. Without it there is no falloff."),
        key("cone", Kind::Cone, Numbers(&[20.0, 30.0]), "Degrees from a spot's axis: full within the first, none beyond the second."),
        key("shadows", Flag, Yes, "Whether this light casts shadows, where `[shadows]` is on."),
    ];

    const SPECULAR: Key = table("specular", &[
        ENABLED,
        key("color", COLOR, WHITE, "The highlight's colour."),
        key("intensity", GAIN, at(0.3), "Multiplies the colour."),
        key("power", Number(0.01, 100_000.0), at(64.0), "The higher, the smaller the highlight."),
        key("threshold", SHARE, Unset, "Draws a hard-edged highlight where gloss exceeds it, on curved surfaces only."),
        key("softness", SHARE, at(0.0), "The width of that edge, in gloss."),
    ], "The Blinn-Phong highlight.");

    const BANDS: Key = table("bands", &[
        ENABLED,
        key("count", Number(BAND_COUNT.0, BAND_COUNT.1), at(3.0), "Evenly spaced bands; it may be fractional."),
        key("step_size", Number(0.001, 1e6), Unset, "With `steps`, gives `count` as step_size / steps."),
        key("steps", Number(0.001, 1e6), Unset, "See `step_size`."),
        key("half_step", Flag, Yes, "Rounds even bands up, so that none is black."),
        key("ramp", Image(&[]), Unset, "The diffuse light's colour, from x = 0 at the left to x = 1 at the right."),
        key("softness", SHARE, at(0.0), "The width of a band's edge, in N·L."),
        key("shadow", COLOR, BLACK, "The colour of no light: D becomes mix(shadow, white, D)."),
        key("tones", Tables(TONE, 1, 8), Unset, "Each band's own threshold, colour and softness, by ascending `from`."),
    ], "Flat steps of light. Give one of `count`, `step_size` with `steps`, `tones` and `ramp`: each clears the inherited others.");

    const TONE: &[Key] = &[
        key("from", Number(0.0, 8.0), at(0.0), "The N·L at which the band begins."),
        key("color", COLOR, WHITE, "The diffuse light in the band."),
        key("softness", SHARE, Unset, "The width of its edge; without it, that of `[bands]`."),
    ];

    const HALFTONE: Key = table("halftone", SCREEN, "A screen of dots or lines that inks the shade.");
    const SCREENS: Key = key("screens", Tables(SCREEN, 0, 7), Unset, "Further screens, printed in order after `[halftone]`.");

    const PATTERNS: &[&str] = &["dots", "ellipses", "squares", "diamonds", "lines", "waves", "crosshatch", "bayer", "noise", "sand"];
    const SCREEN: &[Key] = &[
        ENABLED,
        key("pattern", Image(PATTERNS), Word("dots"), "What is printed. An image is read as data: its lightest parts are inked first."),
        key("space", Choice(&["screen", "uv", "surface"]), Word("screen"), "Fixed to the picture, to the first texture coordinates, or to the model at a steady spacing."),
        key("tiling", Number(0.001, 100_000.0), at(120.0), "Cells (for an image, repeats) per picture height; in `uv`, per UV unit."),
        key("rotation", Number(-3600.0, 3600.0), at(45.0), "Degrees, counter-clockwise as seen."),
        key("softness", Number(0.0, 10.0), at(0.0), "The width of the ink's edge, in tone."),
        key("shade", SHARE, at(0.2), "How light `grey` or `surface` ink is."),
        key("range", Kind::Span, Numbers(&[-0.3, 0.6]), "The tone at which ink is solid, and at which it ends."),
        key("ink", Paint(&["grey", "surface"]), Word("grey"), "`grey` is luma(lit) × shade, and `surface` is lit × shade."),
        key("opacity", SHARE, at(1.0), "Of the ink."),
        key("blend", Choice(&["over", "multiply"]), Word("over"), "Whether the ink covers or filters what is under it."),
        key("tone", Choice(&["light", "band", "color", "cyan", "magenta", "yellow", "black"]), Word("light"), "What `range` is applied to: N·L, the band's tone, the finished colour's lightness, or one minus a separation's ink."),
        key("grade", Number(-1.0, 1.0), at(0.0), "Graded tone: the ink that is added at the end of `grade_span`. None is at its start."),
        key("grade_angle", Number(-3600.0, 3600.0), at(90.0), "The way in which the grade runs, in degrees counter-clockwise from the right."),
        key("grade_span", Kind::Span, Numbers(&[-0.5, 0.5]), "Where the grade starts and ends along that way, in picture heights from the centre."),
    ];

    const HATCHING: Key = table("hatching", &[
        ENABLED,
        key("marks", Choice(&["strokes", "dots"]), Word("strokes"), "`dots` is stipple, which takes only `width`, `color`, `range` and `swell`."),
        key("width", Number(0.2, 40.0), at(1.2), "Of the pen, in pixels of a picture 1080 high."),
        key("spacing", Number(1.5, 20.0), at(3.0), "From one stroke to the next, in widths, where the next layer begins to cross them."),
        key("color", COLOR, BLACK, "The ink."),
        key("range", Kind::Span, Numbers(&[0.0, 1.0]), "The lightness of the lit colour at which ink is solid, and at which it ends."),
        key("layers", Kind::Whole(&[1, 2, 3]), at(3.0), "How many layers of strokes cross in deep shade."),
        key("angle", Number(-3600.0, 3600.0), at(0.0), "Degrees by which strokes turn from their way round a form or along a wall."),
        key("cross", Number(15.0, 90.0), at(80.0), "Degrees from the first layer to the second. The third leans the other way."),
        key("swell", SHARE, at(0.5), "How far a darker tone has wider marks, and not more of them. With 0 they keep the pen's width."),
        key("length", Number(0.0, 1000.0), at(40.0), "Of the shortest strokes, in spacings. With 0, lines are unbroken."),
        key("wobble", SHARE, at(0.35), "How far strokes of a `length` differ in weight, slant and bow."),
    ], "Draws the tone of the lit colour with a pen, in marks that follow the form and stay on it.");

    const LINES: Key = table("lines", &LINE_KEYS, "Ink lines, centred on their edges.");

    const OF_ALL_LINES: &[Key] = &[
        ENABLED,
        key("width", LINE_WIDTH, at(3.0), "Pixels of a picture 1080 high; it scales with the picture."),
        key("pixels", Kind::Whole(&[0, 1, 2, 3, 4]), at(0.0), "Above 0, all lines are hard and this many pixels wide at any picture size, in place of `width`, `taper` and `swell`."),
        key("color", LINE_COLOR, BLACK, "The ink. `surface` is the base colour × shade."),
        key("shade", SHARE, at(0.25), "How light `surface` ink is."),
        key("taper", SHARE, at(0.0), "Thins lines with distance."),
        key("swell", Number(0.0, 2.0), at(0.0), "Widens lines on the shadow side."),
        key("detail", Number(0.0, 1080.0), at(8.0), "Creases shorter than this many pixels of a picture 1080 high are left out."),
        key("model_outlines", Flag, Yes, "Where `model_toon` applies, whether the material's own outline replaces these lines."),
        key("pen", Choice(&pens::NAMES), Unset, "Draws whole strokes, and gives the defaults of the keys from `pressure` to `dry`. `plain` lines ignore those, `amount`, `forms`, `painted`, `tangents` and `hidden`. `technical` draws every edge evenly, whatever the `amount`. Without it, lines are plain until one of them is changed, and then a `liner`."),
        key("amount", SHARE, at(pens::USUAL_AMOUNT), "How much is drawn, from a bare outline to all there is."),
        key("pressure", SHARE, Unset, "How far the width swells and thins along a stroke and round its bends."),
        key("ends", Number(0.0, 200.0), Unset, "The length over which a free end tapers to a point, in the pixels of `width`."),
        key("pooling", SHARE, Unset, "How much ink gathers where lines meet."),
        key("curves", SHARE, Unset, "How far the corners of a coarse mesh are rounded, where its surface is smooth."),
        key("gaps", SHARE, Unset, "How often the pen lifts."),
        key("overshoot", Number(0.0, 50.0), Unset, "How far strokes run on past corners, in the pixels of `width`."),
        key("wobble", Number(0.0, 10.0), Unset, "How far strokes stray from their edges, in the pixels of `width`."),
        key("dry", SHARE, Unset, "How much paper shows through a stroke, in streaks."),
    ];

    /// The keys of all lines, then a table for each kind.
    const LINE_KEYS: [Key; OF_ALL_LINES.len() + LineKind::COUNT] = {
        let (mut keys, mut index) = ([ENABLED; OF_ALL_LINES.len() + LineKind::COUNT], 0);
        while index < keys.len() {
            keys[index] = match index.checked_sub(OF_ALL_LINES.len()) {
                None => OF_ALL_LINES[index],
                Some(kind) => line_table(LineKind::ALL[kind]),
            };
            index += 1;
        }
        keys
    };

    const fn line_table(kind: LineKind) -> Key {
        let keys: &[Key] = match kind {
            LineKind::Crease => &[ENABLED, OWN_WIDTH, SCALE, OWN_COLOR, ANGLE],
            _ => LINE,
        };
        key(kind.key(), Table(keys), if kind.is_on_by_default() { On } else { Unset }, kind.about())
    }

    const LINE: &[Key] = &[ENABLED, OWN_WIDTH, SCALE, OWN_COLOR];
    const OWN_WIDTH: Key = key("width", LINE_WIDTH, Unset, "Without it, that of `[lines]` times `scale`.");
    const SCALE: Key = key("scale", Number(0.0, 4.0), at(1.0), "Its width as a share of that of `[lines]`, so that it follows it.");
    const OWN_COLOR: Key = key("color", LINE_COLOR, Unset, "Without it, that of `[lines]`.");
    const ANGLE: Key = key("angle", Number(0.0, 180.0), at(40.0), "Degrees between two faces above which their edge is a crease.");

    const CAST: Key = key("cast", Flag, Yes, "Whether surfaces cast shadows.");
    const RECEIVE: Key = key("receive", Flag, Yes, "Whether shadows fall on surfaces.");
    const INDOOR_LAMP: Key = key("indoor_lamp", Flag, No, "When the camera stands in a room, directional lights that follow it become lamps in the room, so that the ceiling does not shade everything.");

    const FILL: Key = key("fill", SHARE, at(0.0), "The strength of a light from the camera's side, which comes on where a fixed sun leaves most of the view in shadow. Indoors it replaces the sun, at the sun's strength.");

    const FINISH: &[Key] = &[
        ENABLED,
        key("grain", SHARE, at(0.0), "How far the paper's fibres show, in ink and out of it."),
        key("glow", Number(0.0, 10.0), at(0.0), "The strength of the glow round what gives off light. It needs `[emission]`."),
        key("glow_radius", Number(0.001, 0.15), at(0.02), "How far the glow reaches, as a share of the picture's height."),
        key("misregister", Number(0.0, 20.0), at(0.0), "How far the cyan, magenta and yellow plates miss the black one, in pixels of a picture 1080 high."),
    ];

    const GROUND: &[Key] = &[
        ENABLED,
        key("color", COLOR, BLACK, "The shadow's colour."),
        key("opacity", SHARE, at(0.3), "Of that colour."),
        key("tone", Number(-10.0, 10.0), at(0.0), "The value that the screens see in the shadow."),
    ];

    const OCCLUSION: &[Key] = &[
        ENABLED,
        key("strength", Number(0.0, 2.0), at(0.6), "How far corners are darkened."),
        key("radius", Number(0.001, 0.15), at(0.04), "How far it reaches, as a share of the picture's height."),
    ];

    const PALETTE: &[Key] = &[
        ENABLED,
        key("colors", Kind::Colors(MOST_SWATCHES), Unset, "The colours. Nearness is measured in Oklab. Give these, `from_model` or both."),
        key("from_model", Number(0.0, 48.0), at(0.0), "Adds so many of the model's main colours, each in every band, with the lines' ink and the background."),
    ];

    const RIM: Key = table("rim", &[
        ENABLED,
        key("color", COLOR, WHITE, "The rim's colour."),
        key("intensity", GAIN, at(0.5), "Multiplies the colour."),
        key("width", SHARE, at(0.25), "A curved surface is lit where N·V is under this."),
        key("softness", SHARE, at(0.0), "The width of the rim's edge, in N·V."),
        key("lit_side", SHARE, at(0.0), "How far the rim is confined to the lit side."),
    ], "Light along the edges that turn away from the eye.");

    const MATCAP: Key = table("matcap", &[
        ENABLED,
        key("image", Image(&[]), Unset, "The picture of the ball. Required."),
        key("intensity", GAIN, at(1.0), "How much of it is used."),
        key("blend", Choice(&["add", "multiply"]), Word("add"), "How it meets the lit colour."),
    ], "A picture of a lit ball, laid on by the direction of the normal.");

    const EMISSION: Key = table("emission", &[
        ENABLED,
        key("intensity", GAIN, at(1.0), "Multiplies each material's own light."),
    ], "The light that materials give off.");

    const NORMAL_MAPS: Key = table("normal_maps", &[
        ENABLED,
        key("strength", Number(0.0, 10.0), at(1.0), "Lower it where fine detail shatters the bands."),
    ], "The materials' normal maps.");
}

pub(crate) use tables::{LIGHT, OVERRIDE, ROOT};
