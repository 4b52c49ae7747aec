//! Exporting. That the copied command makes the same files is tested beside the command.

use crate::{props::*, user::User};
use eframe::egui::ColorImage;
use egui_kittest::kittest::Queryable;
use std::path::Path;

fn read(path: &Path) -> ColorImage {
    let image = image::open(path).unwrap().into_rgba8();
    ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], &image)
}

fn set_up(user: &mut User, kind: &str, path: &Path) {
    user.clicks("Export…");
    user.harness.get_all_by_label(kind).last().unwrap().click();
    user.settle();
    user.types("Export path", path.to_str().unwrap());
}

#[test]
fn what_is_seen_is_what_is_exported_and_replacing_is_announced() {
    let (folder, mut user) = (Folder::new(), User::opens(SPHERE, None));
    user.clicks("Count");
    set_up(&mut user, "Picture", &folder.path("ball.png"));
    user.clicks("Export the files");
    assert!(read(&folder.path("ball.png")) == user.picture() && user.sees("Exported"));
    user.clicks("Export…");
    assert!(user.sees("ball.png is there already"));
}

#[test]
fn a_clip_is_exported_as_numbered_frames() {
    let folder = Folder::new();
    let model = folder.figure();
    let mut user = User::opens(&model, None);
    user.chooses("Clip", "Wave");
    set_up(&mut user, "Clip", &folder.path("wave/f.png"));
    user.types("Frame rate", "2");
    user.clicks("Export the files");
    assert_eq!(folder.path("wave").read_dir().unwrap().flatten().filter(|entry| entry.path().is_file()).count(), 4);
    assert!(
        read(&folder.path("wave/f-0003.png")) == drawn(&model, &comic(&[]), &view().clip("Wave").fps(2.0).frames(3..4))
    );
}

#[test]
fn an_export_runs_beside_the_interface_and_a_cancelled_one_harms_nothing() {
    let (folder, mut user) = (Folder::new(), User::opens(SPHERE, None));
    let earlier = folder.write("out/turn.apng", "earlier");
    set_up(&mut user, "Turntable", &earlier);
    user.types("Frames a turn", "100000");
    user.harness.get_by_label("Export the files").click();
    user.until("a draft is being written", |user| {
        user.sees("Exporting") && folder.path("out").read_dir().unwrap().count() == 2
    });
    user.clicks("Cancel the export");
    assert!(user.sees("cancelled"));
    assert_eq!((folder.read("out/turn.apng").as_str(), folder.path("out").read_dir().unwrap().count()), ("earlier", 1));
}

#[test]
fn numbered_frames_replace_a_strangers_file_only_when_the_box_is_ticked() {
    let (folder, mut user) = (Folder::new(), User::opens(SPHERE, None));
    let theirs = folder.write("out/f-0001.png", "theirs");
    set_up(&mut user, "Turntable", &folder.path("out/f.png"));
    user.types("Frames a turn", "2");
    user.clicks("Export the files");
    assert!(user.sees("Not exported") && !folder.path("out/f-0000.png").exists());
    assert_eq!(folder.read("out/f-0001.png"), "theirs");
    user.clicks("Export…");
    user.clicks("Replace files that inkband did not write");
    user.clicks("Export the files");
    assert!(std::fs::read(theirs).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn an_export_that_fails_says_why() {
    let (folder, mut user) = (Folder::new(), User::opens(SPHERE, None));
    set_up(&mut user, "Picture", &folder.write("plain", "").join("ball.png"));
    user.clicks("Export the files");
    assert!(user.sees("Not exported: cannot write"));
}

#[test]
fn a_lossy_format_has_a_quality() {
    let (folder, mut user) = (Folder::new(), User::opens(SPHERE, None));
    let sizes = ["20", "90"].map(|quality| {
        set_up(&mut user, "Picture", &folder.path("ball.jpg"));
        user.types("Quality", quality);
        user.clicks("Copy the command");
        assert_eq!(user.clipboard.contains("--quality 20"), quality == "20");
        user.clicks("Export the files");
        folder.path("ball.jpg").metadata().unwrap().len()
    });
    assert!(sizes[0] < sizes[1], "{sizes:?}");
    user.clicks("Export…");
    assert!(user.sees("Copy the command"));
    user.types("Export path", "ball.png");
    assert!(!user.sees("Quality"));
}

#[test]
fn a_page_lies_as_the_picture_does_and_says_when_its_shape_differs() {
    let (folder, mut user) = (Folder::new(), User::opens(SPHERE, None));
    set_up(&mut user, "Print", &folder.path("ball.pdf"));
    assert!(user.sees("297.0 x 210.0 mm") && user.sees("another shape"));
    user.types("Page size", "80x60mm");
    assert!(!user.sees("another shape"));
    user.types("Page size", "60x80mm");
    assert!(user.sees("60.0 x 80.0 mm"));
    user.types("Page size", "a4");
    user.clicks("Landscape");
    assert!(user.sees("210.0 x 297.0 mm"));
}

#[test]
fn a_page_has_a_paper_and_an_angle_for_each_ink() {
    let (folder, mut user) = (Folder::new(), User::opens(SPHERE, None));
    set_up(&mut user, "Print", &folder.path("ball.pdf"));
    user.types("Page size", "20x15mm");
    user.chooses("Inks", "Spot colours");
    ["Give Paper", "Proof", "For the press"].into_iter().for_each(|name| user.clicks(name));
    user.types("Angles", "steep");
    assert!(user.sees("The angles must be numbers"));
    user.types("Angles", "0, 5");
    assert!(user.sees("make moire"));
    user.types("Angles", "0°, 45");
    assert!(!user.sees("make moire"));
    assert!(user.sees("at 0.00°") && user.sees("at 45.00°"));
    user.clicks("Copy the command");
    assert!(user.clipboard.contains("--angle 0,45 --paper '#f4ebd5'"), "{}", user.clipboard);
    user.clicks("Export the files");
    assert_eq!(read(&folder.path("ball-proof.png")).pixels()[0].to_array(), [0xf4, 0xeb, 0xd5, 255]);
}
