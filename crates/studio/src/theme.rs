//! The window's colours, sizes and type. The greys are neutral, so that they do not tint the picture.

use eframe::egui::{self, Color32, CornerRadius, FontId, Margin, Shadow, Stroke, TextStyle, vec2};

pub const BACKDROP: Color32 = Color32::from_gray(22);
pub const PANEL: Color32 = Color32::from_gray(34);
pub const HEADER: Color32 = Color32::from_gray(43);
pub const FIELD: Color32 = Color32::from_gray(56);
pub const RULE: Color32 = Color32::from_gray(14);
pub const TEXT: Color32 = Color32::from_gray(222);
pub const BRIGHT: Color32 = Color32::WHITE;
pub const DIM: Color32 = Color32::from_gray(160);
pub const ACCENT: Color32 = Color32::from_rgb(255, 196, 61);
pub const ACCENT_DEEP: Color32 = Color32::from_rgb(128, 98, 32);
pub const ON_ACCENT: Color32 = Color32::from_gray(10);
pub const TROUBLE: Color32 = Color32::from_rgb(255, 122, 107);
/// Of x, y and z.
pub const AXES: [Color32; 3] =
    [Color32::from_rgb(240, 72, 80), Color32::from_rgb(96, 196, 64), Color32::from_rgb(64, 140, 255)];

pub const ROW: f32 = 22.0;
pub const CORNER: u8 = 4;

pub fn apply(ctx: &egui::Context) {
    // For names in scripts that the window's own fonts lack. A font is opened when one of its letters is first shown.
    ctx.add_font_provider(std::sync::Arc::new(egui_system_font_provider::SystemFontProvider::new()));
    ctx.set_theme(egui::Theme::Dark);
    ctx.style_mut_of(egui::Theme::Dark, |style| {
        style.text_styles.extend([
            (TextStyle::Small, FontId::proportional(11.5)),
            (TextStyle::Body, FontId::proportional(13.5)),
            (TextStyle::Button, FontId::proportional(13.5)),
            (TextStyle::Heading, FontId::proportional(18.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]);
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;
        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 5.0), vec2(8.0, 3.0));
        (spacing.interact_size, spacing.slider_rail_height) = (vec2(44.0, ROW), 4.0);
        (spacing.tooltip_width, spacing.combo_height) = (320.0, 420.0);
        (spacing.icon_width, spacing.icon_width_inner) = (16.0, 9.0);
        visuals(&mut style.visuals);
    });
}

fn visuals(visuals: &mut egui::Visuals) {
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, BACKDROP);
    (visuals.window_stroke, visuals.window_corner_radius) = (Stroke::new(1.0, FIELD), CornerRadius::same(8));
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: Color32::from_black_alpha(120) };
    (visuals.selection.bg_fill, visuals.selection.stroke) = (ACCENT_DEEP, Stroke::new(1.0, BRIGHT));
    (visuals.weak_text_color, visuals.error_fg_color, visuals.warn_fg_color) = (Some(DIM), TROUBLE, ACCENT);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.45 };
    let widgets = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut widgets.noninteractive, PANEL, TEXT),
        (&mut widgets.inactive, FIELD, TEXT),
        (&mut widgets.hovered, Color32::from_gray(74), BRIGHT),
        (&mut widgets.active, Color32::from_gray(88), BRIGHT),
        (&mut widgets.open, Color32::from_gray(74), BRIGHT),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke) = (fill, fill, Stroke::new(1.2, text));
        (widget.bg_stroke, widget.corner_radius, widget.expansion) = (Stroke::NONE, CornerRadius::same(CORNER), 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, RULE);
}

/// The frame of a strip along an edge of the window.
pub fn bar() -> egui::Frame {
    egui::Frame::new().fill(PANEL).inner_margin(Margin::symmetric(10, 6))
}

/// The frame of a dialog.
pub fn dialog(ctx: &egui::Context) -> egui::Frame {
    egui::Frame::popup(&ctx.global_style()).inner_margin(18).corner_radius(8)
}
