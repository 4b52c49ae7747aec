//! Small pictures for buttons, drawn as lines so that they are sharp at any scale.

use crate::theme;
use eframe::egui::{Button, Color32, Painter, Pos2, Response, Shape, Stroke, Ui, Vec2, vec2};

#[derive(Clone, Copy)]
pub enum Icon {
    Undo,
    Redo,
    Play,
    Pause,
    Plus,
    Cross,
    Closed,
    Opened,
}

impl Icon {
    pub fn paint(self, painter: &Painter, centre: Pos2, color: Color32) {
        let stroke = Stroke::new(1.5, color);
        let at = |points: &[[f32; 2]]| points.iter().map(|&point| centre + Vec2::from(point)).collect::<Vec<_>>();
        let line = |points: &[[f32; 2]]| _ = painter.line(at(points), stroke);
        let fill = |points: &[[f32; 2]]| _ = painter.add(Shape::convex_polygon(at(points), color, Stroke::NONE));
        match self {
            Self::Undo | Self::Redo => {
                let side = if matches!(self, Self::Undo) { 1.0 } else { -1.0 };
                let bend = (0..=8).map(|step| Vec2::angled((step as f32 / 8.0 - 0.5) * std::f32::consts::PI) * 3.5);
                let bend = bend.map(|offset| [side * (1.5 + offset.x), 1.5 + offset.y]);
                line(&[[-5.0 * side, -2.0]].into_iter().chain(bend).chain([[-2.0 * side, 5.0]]).collect::<Vec<_>>());
                line(&[[-2.0 * side, -5.0], [-5.0 * side, -2.0], [-2.0 * side, 1.0]]);
            }
            Self::Play => fill(&[[-4.0, -5.5], [5.5, 0.0], [-4.0, 5.5]]),
            Self::Pause => {
                for left in [-4.5, 1.5] {
                    fill(&[[left, -5.0], [left + 3.0, -5.0], [left + 3.0, 5.0], [left, 5.0]]);
                }
            }
            Self::Plus => {
                line(&[[-5.0, 0.0], [5.0, 0.0]]);
                line(&[[0.0, -5.0], [0.0, 5.0]]);
            }
            Self::Cross => {
                line(&[[-3.5, -3.5], [3.5, 3.5]]);
                line(&[[-3.5, 3.5], [3.5, -3.5]]);
            }
            Self::Closed => line(&[[-2.0, -4.0], [2.0, 0.0], [-2.0, 4.0]]),
            Self::Opened => line(&[[-4.0, -2.0], [0.0, 2.0], [4.0, -2.0]]),
        }
    }

    /// A button that shows its frame only under the pointer. `name` is its tooltip too.
    pub fn button(self, ui: &mut Ui, name: &str) -> Response {
        let button = Button::new("").min_size(vec2(theme::ROW, theme::ROW)).frame_when_inactive(false);
        let response = ui.add(button).accessible_name(name).on_hover_text(name);
        self.paint(ui.painter(), response.rect.center(), ui.style().interact(&response).fg_stroke.color);
        response
    }
}
