use bevy::prelude::World;
use egui::{Align2, Color32, Key, Rect, Response, Ui, UiBuilder, pos2, vec2};

use super::Shelf;
use crate::battle::BattleInternals;
use crate::gui::Opening;
use crate::gui::action::{Action, Kit, Screen};
use crate::gui::files::Errand;
use crate::gui::look::art::Picture;
use crate::gui::look::{theme, widgets};
use crate::gui::store::Store;
use crate::text::{plural, shortened};

const WIDTH: f32 = 380.0;

/// `fight` is the world, if the player's fight is under way in it.
pub fn title(ui: &mut Ui, kit: &mut Kit, shelf: &Shelf, store: &Store, fight: Option<&World>) {
    kit.scenery.backdrop("title", Color32::WHITE);
    let screen = ui.max_rect();
    let column =
        Rect::from_min_size(pos2(screen.left() + screen.width() * 0.06, screen.center().y - 346.0), vec2(WIDTH, 692.0));
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(column));
    let (logo, _) = ui.allocate_exact_size(vec2(WIDTH, 196.0), egui::Sense::hover());
    kit.art.paint(
        ui,
        &Picture::scene("logo"),
        Rect::from_center_size(logo.center(), vec2(450.0, 200.0)),
        Color32::WHITE,
    );
    ui.spacing_mut().item_spacing.y = 8.0;

    let live =
        fight.map(|world| (world.cast().scenario.name(), world.ledger().record.turns(), Action::Go(Screen::Fight)));
    let stored = || {
        store.unfinished.as_ref().map(|save| {
            (save.scenario.name(), save.record.turns(), Action::Fight(Box::new(Opening::Save(save.clone())), None))
        })
    };
    let resume = live.or_else(stored).map(|(name, turns, action)| {
        ("Continue", format!("{}, after {}", shortened(name, 24), plural(turns, "turn")), action)
    });
    let won = shelf.levels.iter().filter(|level| store.profile.levels.contains_key(level.name)).count();
    let classic = Action::Fight(Box::new(Opening::on_new_dice(shelf.example("classic").clone())), None);
    let entries = resume.into_iter().chain([
        ("Campaign", format!("{won} of {} levels won", shelf.levels.len()), Action::Go(Screen::Campaign)),
        ("The classic array", "The legend. It is not fair.".into(), classic),
        ("Watch the Dragon fall", "A real win, from life 10".into(), Action::WatchTheDragonFall),
        ("War", "How many rabbits does it take?".into(), Action::Go(Screen::War)),
        ("Lab", "Simulate, compare and balance".into(), Action::Go(Screen::Lab)),
    ]);
    for (index, (name, about, action)) in entries.enumerate() {
        let entry = entry(ui, name, &about);
        // The autosave is read a moment after the first frame, and takes the focus then.
        if index == 0 && (kit.is_new_screen || ui.memory(|memory| memory.focused().is_none()) && !kit.is_typing) {
            entry.request_focus();
        }
        if entry.clicked() {
            kit.act(action);
        }
    }
    ui.horizontal(|ui| {
        if widgets::keyed(ui, kit, "Open a file…", Key::O, false) {
            kit.act(Action::Ask(Errand::Open));
        }
        if ui.button("Make All Sad").clicked() {
            kit.act(Action::Go(Screen::Sad));
        }
        if ui.button("Quit").clicked() {
            kit.act(Action::Quit);
        }
    });
    ui.checkbox(&mut kit.settings.reduce_motion, "Reduce motion");
    let credit = "after Dwemthy's Array, by why the lucky stiff";
    ui.painter().with_clip_rect(screen).text(
        pos2(column.left(), screen.bottom() - 10.0),
        Align2::LEFT_BOTTOM,
        credit,
        theme::body(13.0),
        theme::MIST,
    );
}

fn entry(ui: &mut Ui, name: &str, about: &str) -> Response {
    let tile = widgets::tile(ui, vec2(WIDTH, 58.0), name, theme::GOLD, true);
    let left = tile.rect.left_center() + vec2(20.0, 0.0);
    widgets::paint_text(
        ui,
        (left + vec2(0.0, 3.0), Align2::LEFT_BOTTOM),
        name,
        theme::display(21.0),
        theme::PARCHMENT,
        (WIDTH - 40.0, 1),
    );
    widgets::paint_text(
        ui,
        (left + vec2(0.0, 5.0), Align2::LEFT_TOP),
        about,
        theme::body(13.0),
        theme::MIST,
        (WIDTH - 40.0, 1),
    );
    tile
}
