//! The rows, buttons and folding sections that every panel is made of.

use crate::{icons::Icon, theme};
use eframe::egui::{
    self, Align, Align2, Button, ComboBox, DragValue, Label, Layout, PopupCloseBehavior, Response, RichText, Role,
    Sense, TextEdit, TextStyle, Ui, UiBuilder, WidgetInfo, vec2,
};

/// Where the controls of a row begin, from the left of a panel's content.
pub const LABEL_WIDTH: f32 = 108.0;

/// A list of more entries than this has a field to search it.
const LONG_LIST: usize = 20;

/// `half_step` as "Half step".
pub fn title(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A label with controls beside it. The response is the label's.
pub fn row(ui: &mut Ui, label: impl Into<RichText>, controls: impl FnOnce(&mut Ui)) -> Response {
    let row = ui.horizontal_top(|ui| {
        let (size, layout) = (vec2(LABEL_WIDTH, theme::ROW), Layout::left_to_right(Align::Center));
        let label = ui.allocate_ui_with_layout(size, layout, |ui| {
            ui.set_min_size(size);
            ui.add(Label::new(label.into()).truncate().show_tooltip_when_elided(false))
        });
        ui.allocate_ui_with_layout(vec2(ui.available_width(), theme::ROW), layout, controls);
        label.inner
    });
    row.inner
}

/// The button that a dialog or a panel leads to.
pub fn primary(text: &str) -> Button<'static> {
    Button::new(RichText::new(text).color(theme::ON_ACCENT)).fill(theme::ACCENT).min_size(vec2(76.0, 0.0))
}

/// A button across the whole width. It says whether it was clicked.
pub fn wide(ui: &mut Ui, text: &str) -> bool {
    ui.add_sized([ui.available_width(), theme::ROW], Button::new(text).truncate()).clicked()
}

/// Buttons side by side across the whole width, of which one is chosen.
pub fn segments<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, choices: &[(T, &str)]) -> bool {
    let before = *chosen;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let width = ((ui.available_width() + 2.0) / choices.len() as f32 - 2.0).floor();
        for &(choice, text) in choices {
            if ui.add_sized([width, theme::ROW], Button::new(text).selected(*chosen == choice)).clicked() {
                *chosen = choice;
            }
        }
    });
    *chosen != before
}

/// A drop-down list. It gives the place of the entry that was clicked.
pub fn choose(ui: &mut Ui, name: &str, width: f32, shown: &str, entries: &[impl AsRef<str>]) -> Option<usize> {
    let id = ui.make_persistent_id((name, "search"));
    let mut sought: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let list = |ui: &mut Ui| {
        if entries.len() > LONG_LIST {
            // A popup that has shrunk does not grow again.
            ui.set_min_height(ui.spacing().combo_height);
            let field = TextEdit::singleline(&mut sought).hint_text("Type to search").desired_width(width);
            let field = ui.add(field).accessible_name(format!("Search {name}"));
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
        }
        let (sought, mut clicked) = (sought.trim().to_lowercase(), None);
        for (index, entry) in entries.iter().map(AsRef::as_ref).enumerate() {
            if entry.to_lowercase().contains(&sought) && ui.selectable_label(entry == shown, entry).clicked() {
                clicked = Some(index);
                ui.close();
            }
        }
        clicked
    };
    let combo = ui.allocate_ui(vec2(width, theme::ROW), |ui| {
        let combo = ComboBox::from_id_salt(name).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        combo.width(width).truncate().selected_text(shown).show_ui(ui, list)
    });
    ui.data_mut(|data| _ = data.insert_temp(id, if combo.inner.inner.is_some() { sought } else { String::new() }));
    combo.inner.response.accessible_name(name);
    combo.inner.inner.flatten()
}

/// A number to drag or to type, shown without trailing zeros.
pub fn figure(value: &mut f64, speed: f64) -> DragValue<'_> {
    let short = |value: f64, _| crate::flags::rounded(value, (10.0 * value.abs()).max(1e-4)).to_string();
    DragValue::new(value).speed(speed).custom_formatter(short).clip_text(true).update_while_editing(false)
}

/// Numbers side by side across the whole width, each called `name` and its place.
pub fn numbers(ui: &mut Ui, name: &str, values: &mut [f64], speed: f64) -> bool {
    let gap = ui.spacing().item_spacing.x;
    let width = ((ui.available_width() + gap) / values.len() as f32 - gap).floor();
    let mut changed = false;
    for (index, value) in values.iter_mut().enumerate() {
        let field = figure(value, speed);
        changed |= ui.add_sized([width, theme::ROW], field).accessible_name(format!("{name}.{index}")).changed();
    }
    changed
}

/// A heading that folds what is under it.
pub struct Section<'a> {
    /// Tells it from the others.
    pub name: &'a str,
    pub title: &'a str,
    pub about: &'a str,
    pub open_at_first: bool,
    pub dimmed: bool,
}

impl<'a> Section<'a> {
    pub fn new(title: &'a str, about: &'a str) -> Self {
        Self { name: title, title, about, open_at_first: true, dimmed: false }
    }

    /// Shows the heading, with `extras` at its right end, and says whether it is open. `extras` can open it.
    pub fn heading(self, ui: &mut Ui, extras: impl FnOnce(&mut Ui, &mut bool)) -> bool {
        let id = ui.make_persistent_id(self.name);
        let mut open = ui.data(|data| data.get_temp(id)).unwrap_or(self.open_at_first);
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW + 4.0), Sense::click());
        open ^= response.clicked();
        response.widget_info(|| WidgetInfo::selected(Role::DisclosureTriangle, true, open, self.name));
        let fill = if response.hovered() || response.has_focus() { theme::FIELD } else { theme::HEADER };
        let color = if self.dimmed { theme::DIM } else { theme::BRIGHT };
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, theme::CORNER, fill);
        let arrow = if open { Icon::Opened } else { Icon::Closed };
        arrow.paint(&painter, rect.left_center() + vec2(12.0, 0.0), theme::DIM);
        let (corner, font) = (rect.left_center() + vec2(24.0, 0.0), TextStyle::Button.resolve(ui.style()));
        painter.with_clip_rect(rect.with_max_x(rect.right() - 56.0)).text(
            corner,
            Align2::LEFT_CENTER,
            self.title,
            font,
            color,
        );
        response.on_hover_text(self.about);
        let right =
            UiBuilder::new().max_rect(rect.shrink2(vec2(4.0, 0.0))).layout(Layout::right_to_left(Align::Center));
        extras(&mut ui.new_child(right.id_salt(id)), &mut open);
        ui.data_mut(|data| data.insert_temp(id, open));
        open
    }
}

/// What stands under a heading.
pub fn indented(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::Frame::new().inner_margin(egui::Margin { left: 8, right: 0, top: 1, bottom: 4 }).show(ui, contents);
}

/// A switch for an effect. It says whether it was clicked.
pub fn switch(ui: &mut Ui, name: &str, on: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(28.0, 16.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, on, name));
    let (track, knob) = if on { (theme::ACCENT, theme::ON_ACCENT) } else { (theme::BACKDROP, theme::DIM) };
    ui.painter().rect_filled(rect, 8, track);
    ui.painter().circle_filled(rect.center() + vec2(if on { 6.0 } else { -6.0 }, 0.0), 5.5, knob);
    response.on_hover_text(if on { "Turn off" } else { "Turn on" }).clicked()
}

/// The buttons at the foot of a dialog, from the right.
pub fn buttons(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), theme::ROW + 4.0),
        Layout::right_to_left(Align::Center),
        |ui| {
            ui.spacing_mut().interact_size.y = theme::ROW + 4.0;
            contents(ui);
        },
    );
}
