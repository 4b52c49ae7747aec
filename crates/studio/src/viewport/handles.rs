//! All that can be dragged in the picture, and which of it a press takes hold of.
//!
//! The viewport alone senses the pointer. A press is held against the handles' whole shapes, at the place where it
//! happened, and that decides the gesture until the pointer lets go. So a handle is never lost to the camera: not to a
//! pen that lands without hovering, nor to a quick mouse, nor when the handle moves or vanishes while it is held.

use super::{gizmo::GizmoAction, limbs::PointAction, outlined, tag};
use crate::{Studio, page::LayoutAction, theme};
use eframe::egui::{
    Align2, Color32, CursorIcon, Id, Pos2, Rect, Response, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, vec2,
};

/// How near the pointer must come to a handle, in points.
const HIT_RADIUS: f32 = 10.0;
/// A press that moves less than this is a click, in points.
const SLACK: f32 = 2.0;
const ARROWHEAD: f32 = 11.0;

/// What a held pointer is doing.
pub enum Gesture {
    Camera,
    Handle(Box<Held>),
    /// It moves a page about the viewport.
    Page,
    /// It draws a cut from here.
    Cut(Pos2),
    Cancelled,
}

#[derive(Clone)]
pub enum Action {
    Gizmo(GizmoAction),
    Point(PointAction),
    Layout(LayoutAction),
    /// Chooses the joint of this name.
    Joint(String),
}

pub enum HandleShape {
    Knob(Pos2),
    Arrow([Pos2; 2]),
    Ring(Vec<Pos2>),
    /// It is painted with its skeleton.
    Joint(Pos2),
    /// A small knob on a band.
    Pin(Pos2),
    /// It shows only under the pointer.
    Band {
        ends: [Pos2; 2],
        width: f32,
    },
}

pub struct Handle {
    name: String,
    shape: HandleShape,
    color: Color32,
    action: Action,
}

/// A handle as it was when it was pressed, since the picture lags behind the pointer.
pub struct Held {
    name: String,
    action: Action,
    grip: Grip,
    pressed_at: Pos2,
    /// Where the pointer was last acted on, once it has moved.
    moved_to: Option<Pos2>,
}

/// The point of a handle that is nearest the pointer, and the way that the handle runs there.
#[derive(Clone, Copy)]
pub struct Grip {
    pub at: Pos2,
    pub along: Vec2,
}

impl Held {
    pub fn changes_layout(&self) -> bool {
        matches!(self.action, Action::Layout(_))
    }
}

impl HandleShape {
    fn grip(&self, pointer: Pos2) -> Option<Grip> {
        let on_segment = |from: Pos2, to: Pos2| {
            let share = (pointer - from).dot(to - from) / from.distance_sq(to).max(1e-6);
            Grip { at: from.lerp(to, share.clamp(0.0, 1.0)), along: (to - from).normalized() }
        };
        let (grip, reach) = match *self {
            Self::Knob(at) => (on_segment(at, at), HIT_RADIUS + 2.0),
            Self::Joint(at) | Self::Pin(at) => (on_segment(at, at), HIT_RADIUS - 2.0),
            Self::Arrow([from, tip]) => (on_segment(from, tip + (tip - from).normalized() * ARROWHEAD), HIT_RADIUS),
            Self::Band { ends: [from, to], width } => (on_segment(from, to), (width / 2.0 + 2.0).max(6.0)),
            Self::Ring(ref points) => {
                let grips = points.windows(2).map(|pair| on_segment(pair[0], pair[1]));
                (grips.min_by(|a, b| a.at.distance(pointer).total_cmp(&b.at.distance(pointer)))?, HIT_RADIUS)
            }
        };
        (grip.at.distance(pointer) <= reach).then_some(grip)
    }

    /// Where several are in reach, the least is meant.
    fn rank(&self) -> u8 {
        match self {
            Self::Knob(_) => 0,
            Self::Arrow(_) | Self::Ring(_) => 1,
            Self::Pin(_) => 2,
            Self::Band { .. } => 3,
            Self::Joint(_) => 4,
        }
    }

    /// A point of it, for assistive technology.
    fn place(&self) -> Pos2 {
        match *self {
            Self::Knob(at) | Self::Joint(at) | Self::Pin(at) | Self::Arrow([_, at]) => at,
            Self::Ring(ref points) => points[points.len() / 3],
            Self::Band { ends: [from, to], .. } => from.lerp(to, 0.3),
        }
    }
}

impl Handle {
    pub fn new(name: impl Into<String>, shape: HandleShape, color: Color32, action: Action) -> Self {
        Self { name: name.into(), shape, color, action }
    }

    fn paint(&self, ui: &Ui, is_hot: bool) {
        let (painter, color, edge) = (ui.painter(), if is_hot { theme::BRIGHT } else { self.color }, theme::ON_ACCENT);
        match self.shape {
            HandleShape::Knob(at) => _ = painter.circle(at, 6.5, color, Stroke::new(1.5, edge)),
            HandleShape::Pin(at) if is_hot => _ = painter.circle(at, 6.0, self.color, Stroke::new(1.5, theme::BRIGHT)),
            HandleShape::Pin(at) => _ = painter.circle(at, 3.0, self.color, Stroke::new(1.0, theme::BRIGHT)),
            HandleShape::Ring(ref points) => outlined(ui, points, color, 2.5),
            HandleShape::Arrow([from, tip]) => {
                let along = (tip - from).normalized();
                outlined(ui, &[from, tip], color, 2.5);
                let head = vec![tip + along * ARROWHEAD, tip + along.rot90() * -5.5, tip + along.rot90() * 5.5];
                painter.add(Shape::convex_polygon(head, color, Stroke::new(1.0, edge)));
            }
            HandleShape::Band { ends, width } if is_hot => {
                painter.line_segment(ends, Stroke::new(width.max(4.0), self.color.gamma_multiply(0.55)));
            }
            HandleShape::Band { .. } | HandleShape::Joint(_) => {}
        }
    }

    /// Says what it is, under the pointer.
    fn announce(&self, ui: &Ui) {
        let (cursor, word) = match (&self.shape, &self.action) {
            (HandleShape::Band { ends: [from, to], .. }, _) => {
                let is_level = (to.x - from.x).abs() > (to.y - from.y).abs();
                (if is_level { CursorIcon::ResizeVertical } else { CursorIcon::ResizeHorizontal }, None)
            }
            (HandleShape::Pin(_), _) => (CursorIcon::Grab, Some("Slant")),
            (_, Action::Joint(name)) => (CursorIcon::PointingHand, Some(name.as_str())),
            (_, Action::Point(_)) => (CursorIcon::Grab, Some(self.name.as_str())),
            _ => (CursorIcon::Grab, None),
        };
        ui.ctx().set_cursor_icon(cursor);
        word.into_iter().for_each(|word| tag(ui, self.shape.place() + vec2(9.0, -9.0), Align2::LEFT_BOTTOM, word));
    }
}

fn nearest<'a>(handles: impl IntoIterator<Item = &'a Handle>, pointer: Pos2) -> Option<(&'a Handle, Grip)> {
    let in_reach = handles.into_iter().filter_map(|handle| Some((handle, handle.shape.grip(pointer)?)));
    let key = |(handle, grip): &(&Handle, Grip)| (handle.shape.rank(), grip.at.distance(pointer).to_bits());
    in_reach.min_by_key(key)
}

impl Studio {
    /// Paints the handles, and does what the pointer does to them. It gives the place of a new press that is on none,
    /// for the caller to begin a gesture with.
    pub(crate) fn follow_handles(&mut self, ui: &Ui, response: &Response, handles: &[Handle]) -> Option<Pos2> {
        let pointer = ui.input(|input| input.pointer.clone());
        let is_new = response.is_pointer_button_down_on() && (self.gesture.is_none() || pointer.primary_pressed());
        let mut pressed = pointer.press_origin().filter(|_| is_new);
        if let Some(pressed_at) = pressed.filter(|_| pointer.primary_down())
            && let Some((handle, grip)) = nearest(handles, pressed_at)
        {
            let held =
                Held { name: handle.name.clone(), action: handle.action.clone(), grip, pressed_at, moved_to: None };
            (self.gesture, self.notices.status, pressed) = (Some(Gesture::Handle(Box::new(held))), None, None);
        }
        pointer.interact_pos().into_iter().for_each(|at| self.drag_held(at));
        // A joint can be clicked through the handles that lie on it.
        let joints = handles.iter().filter(|handle| matches!(handle.action, Action::Joint(_)));
        let is_click =
            response.clicked() && !matches!(&self.gesture, Some(Gesture::Handle(held)) if held.moved_to.is_some());
        if let Some((joint, _)) = pointer.interact_pos().filter(|_| is_click).and_then(|at| nearest(joints, at))
            && let Action::Joint(name) = &joint.action
        {
            self.selection.joint = Some(name.clone());
        }

        let pointed_at = response.hover_pos().filter(|_| self.gesture.is_none()).and_then(|at| nearest(handles, at));
        let hot = match &self.gesture {
            Some(Gesture::Handle(held)) => Some(&held.name),
            _ => pointed_at.map(|(handle, _)| &handle.name),
        };
        let mut in_order: Vec<&Handle> = handles.iter().collect();
        in_order.sort_by_key(|handle| std::cmp::Reverse(handle.shape.rank()));
        for handle in in_order {
            handle.paint(ui, hot == Some(&handle.name));
            let rect = Rect::from_center_size(handle.shape.place(), Vec2::splat(2.0 * HIT_RADIUS));
            let label = ui.interact(rect, Id::unique(("handle", &handle.name)), Sense::hover());
            label.widget_info(|| WidgetInfo::labeled(Role::Button, true, &handle.name));
        }
        pointed_at.into_iter().for_each(|(handle, _)| handle.announce(ui));
        pressed
    }

    /// Whether a click is on the picture, and not on a handle.
    pub(crate) fn is_plain_click(&self, handles: &[Handle], response: &Response) -> bool {
        matches!(self.gesture, None | Some(Gesture::Camera | Gesture::Page))
            && response.interact_pointer_pos().is_some_and(|at| nearest(handles, at).is_none())
    }

    fn drag_held(&mut self, pointer: Pos2) {
        let Some(Gesture::Handle(held)) = &mut self.gesture else { return };
        if held.moved_to.map_or(pointer.distance(held.pressed_at) < SLACK, |last| last == pointer) {
            return;
        }
        held.moved_to = Some(pointer);
        let (grip, by) = (held.grip, pointer - held.pressed_at);
        match held.action.clone() {
            Action::Gizmo(action) => self.drag_gizmo(action, grip, by),
            Action::Point(action) => self.drag_point(&action, by),
            Action::Layout(action) => self.drag_gutter(action, grip.at + by),
            Action::Joint(name) => self.selection.joint = Some(name),
        }
    }
}
