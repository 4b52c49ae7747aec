//! The manual's pictures. They use only built-in models.

use crate::{Result, small_png};
use inkband::{Look, Model, Picture, Placed, Pose, Renderer, Scene, View};

/// Panels of one model: a look that they share, and for each a caption and settings, with spaces between them.
struct Figure {
    name: &'static str,
    model: &'static str,
    look: &'static str,
    columns: u32,
    /// Of a panel, in pixels.
    side: u32,
    panels: &'static [(&'static str, &'static str)],
}

const FIGURES: &[Figure] = &[
    Figure {
        name: "models",
        model: "builtin:knot",
        look: "shading = { ambient = '#444444', diffuse = 0.9 }\n[specular]",
        columns: 4,
        side: 260,
        panels: &[
            ("Blinn-Phong", ""),
            ("banded", "bands.count=3"),
            ("halftone", "halftone.tiling=45"),
            ("both", "bands.count=3 halftone.tiling=45"),
        ],
    },
    Figure {
        name: "half-step",
        model: "builtin:sphere",
        look: "lights = [{ direction = [-0.7, 0.5, 0.5] }]\nlines.width = 6",
        columns: 3,
        side: 260,
        panels: &[
            ("2, no half step", "bands={count=2,half_step=false}"),
            ("3, no half step", "bands={count=3,half_step=false}"),
            ("5, no half step", "bands={count=5,half_step=false}"),
            ("2, half step", "bands.count=2"),
            ("3, half step", "bands.count=3"),
            ("5, half step", "bands.count=5"),
        ],
    },
    Figure {
        name: "screen",
        model: "builtin:sphere",
        look: "shading = { ambient = '#ffffff', diffuse = 0 }\nhalftone.tiling = 24",
        columns: 4,
        side: 260,
        panels: &[
            ("tiling 24", ""),
            ("tiling 48", "halftone.tiling=48"),
            ("rotation 0", "halftone.rotation=0"),
            ("softness 0.5", "halftone.softness=0.5"),
            ("shade 0.6", "halftone.shade=0.6"),
            ("range [0, 1]", "halftone.range=[0,1]"),
            ("space uv", "halftone.space=uv"),
            ("space surface", "halftone.space=surface"),
        ],
    },
    Figure {
        name: "patterns",
        model: "builtin:sphere",
        look: "shading.paint = 0\nlines.width = 6\nhalftone = { tiling = 28, ink = '#000000', range = [-0.5, 0.95] }",
        columns: 5,
        side: 260,
        panels: &[
            ("dots", ""),
            ("ellipses", "halftone.pattern=ellipses"),
            ("squares", "halftone.pattern=squares"),
            ("diamonds", "halftone.pattern=diamonds"),
            ("lines", "halftone.pattern=lines"),
            ("waves", "halftone.pattern=waves"),
            ("crosshatch", "halftone.pattern=crosshatch"),
            ("bayer", "halftone={pattern='bayer',rotation=0,tiling=65}"),
            ("noise", "halftone={pattern='noise',rotation=0,tiling=130}"),
            ("sand", "halftone={pattern='sand',rotation=0,tiling=260}"),
        ],
    },
    Figure {
        name: "pens",
        model: "builtin:demo",
        look: "shading = { paint = 0, ambient = '#ffffff' }\n\
               lines = { width = 5, creases.scale = 0.6, intersections.scale = 0.6, forms.scale = 0.6 }",
        columns: 5,
        side: 520,
        panels: &[
            ("plain", "lines.pen=plain"),
            ("liner", "lines.pen=liner"),
            ("g-pen", "lines.pen=g-pen"),
            ("brush", "lines.pen=brush"),
            ("pencil", "lines.pen=pencil"),
        ],
    },
    Figure {
        name: "amount",
        model: "builtin:demo",
        look: "version = 2\nextends = 'manga'\nhalftone.enabled = false",
        columns: 4,
        side: 520,
        panels: &[
            ("0", "lines.amount=0"),
            ("0.25", "lines.amount=0.25"),
            ("0.5", "lines.amount=0.5"),
            ("1", "lines.amount=1"),
        ],
    },
    Figure {
        name: "lights",
        model: "builtin:sphere",
        look: "bands.count = 3\n\
               lights = [{ direction = [-1, 0.6, 0.5], intensity = 0.7 }, { direction = [1, 0.2, 0.4], intensity = 0.5 }]",
        columns: 3,
        side: 260,
        panels: &[("sum", ""), ("brightest", "shading.combine=brightest"), ("each", "shading.combine=each")],
    },
];

pub fn write() -> Result {
    let mut renderer = Renderer::new();
    for figure in FIGURES {
        let (model, shared, view) =
            (Model::load(figure.model)?, Look::parse(figure.look)?, View::new().size(figure.side, figure.side));
        let mut panels = Vec::new();
        for (caption, settings) in figure.panels {
            panels.push((caption, renderer.render(&model, &shared.with(settings.split_whitespace())?, &view)?));
        }
        small_png::save(figure.name, &Picture::contact_sheet(&panels, figure.columns)?)?;
    }
    poses(&mut renderer)?;
    let demo = renderer.render(&Model::load("builtin:demo")?, &Look::default(), &View::new().size(1600, 900))?;
    small_png::save("demo", &demo)
}

/// The mannequin in every built-in pose, at one scale.
fn poses(renderer: &mut Renderer) -> Result {
    let (mannequin, mut panels) = (Model::load("builtin:mannequin")?, Vec::new());
    let look = Look::named("manga")?.with(["lines.width=6"])?;
    let view = View::new().size(200, 250).orbit(48.0, 10.0).target([0.0, 1.0, 0.08]).ortho(Some(2.4));
    for name in Pose::built_in() {
        let posed = Scene::new().model(Placed::new(&mannequin).pose(&Pose::named(name)?)).build()?;
        panels.push((name, renderer.render(&posed, &look, &view)?));
    }
    small_png::save("poses", &Picture::contact_sheet(&panels, 8)?)
}
