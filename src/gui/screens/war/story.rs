//! A creature's story: the inspector's view of it, and its trail on the field.

use egui::{
    Align, Button, Color32, Frame, Layout, Margin, Panel, ProgressBar, Rect, RichText, ScrollArea,
    Sense, Ui, UiBuilder, vec2,
};

use super::lens::{Lens, cell_centre};
use super::running::RunningWar;
use super::wording::{creature_name, known_name};
use super::worker::{KnownCreature, Meeting, ToldLife};
use crate::battle::CreatureId;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{sides, theme, widgets};
use crate::survey::Population;
use crate::text::{grouped, plural, shortened};
use crate::war::Position;
use crate::war::lives::Leaving;

const SUMMARY_WIDTH: f32 = 470.0;
const ROW_HEIGHT: f32 = 21.0;
/// The meetings' columns, each with its share of the width.
const COLUMNS: [(&str, f32); 5] = [
    ("met", 0.3),
    ("at tick", 0.17),
    ("struck it", 0.14),
    ("was struck", 0.15),
    ("and", 0.24),
];

pub enum StoryRequest {
    Select(CreatureId),
    Seek(u64),
    Locate,
}

#[derive(Default)]
pub struct StoryView {
    typed_id: String,
    id_error: Option<String>,
}

impl StoryView {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        art: &mut Art,
        war: &RunningWar,
        selected: Option<CreatureId>,
    ) -> Option<StoryRequest> {
        let mut page = StoryPage {
            population: &war.population,
            request: None,
        };
        let life = war.life_of(selected);

        let summary = Panel::left("story").frame(Frame::NONE).resizable(false);
        summary.exact_size(SUMMARY_WIDTH).show_inside(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.horizontal(|ui| page.request = self.show_id_field(ui).map(StoryRequest::Select));
            match (selected, life, &war.story) {
                (Some(id), Some(life), _) => page.show_summary(ui, art, id, life),
                (Some(id), None, Some(story)) if story.id == id => {
                    let count = grouped(story.ids_given);
                    ui.label(format!(
                        "Nobody has the id {} yet: {count} have come onto the field.",
                        id.0
                    ));
                }
                (Some(_), None, _) => {}
                (None, ..) => {
                    ui.weak("Click a creature on the field, or the bones of one, or type its id.");
                }
            }
        });
        if let Some(life) = life {
            let margin = Margin {
                left: 12,
                ..Margin::ZERO
            };
            Frame::NONE
                .inner_margin(margin)
                .show(ui, |ui| page.show_meetings(ui, life));
        }
        page.request
    }

    fn show_id_field(&mut self, ui: &mut Ui) -> Option<CreatureId> {
        let mut chosen = None;
        if widgets::field(
            ui,
            "Find by id",
            &mut self.typed_id,
            "dead or living",
            110.0,
        ) {
            let id = widgets::whole("an id", &self.typed_id);
            self.id_error = id.clone().err();
            chosen = id.ok().map(CreatureId);
        }
        if let Some(error) = &self.id_error {
            widgets::error(ui, error);
        }
        chosen
    }
}

/// One frame of the view.
struct StoryPage<'a> {
    population: &'a Population,
    request: Option<StoryRequest>,
}

impl StoryPage<'_> {
    fn show_summary(&mut self, ui: &mut Ui, art: &mut Art, id: CreatureId, life: &ToldLife) {
        let cast = &self.population.cast;
        let cast_id = life.arrival.cast_id;
        ui.horizontal(|ui| {
            let picture = Picture::of_creature(&cast.scenario, cast.creature(cast_id));
            ui.add(art.image(ui, &picture, 34.0));
            ui.label(widgets::title(
                &creature_name(self.population, cast_id, id),
                18.0,
            ));
            ui.weak(format!(
                "of {}",
                shortened(&self.population.regiment(cast_id).name, 16)
            ));
            if ui.button("Go there").clicked() {
                self.request = Some(StoryRequest::Locate);
            }
        });

        ui.spacing_mut().interact_size.y = ROW_HEIGHT;
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.horizontal(|ui| {
            ui.label(format!("Came onto {} at", cell_name(life.arrival.position)));
            self.link_to_tick(
                ui,
                life.arrival.tick,
                format!("tick {}", grouped(life.arrival.tick)),
            );
        });
        ui.label(format!("Has {}.", plural(life.kills, "kill")));
        ui.horizontal_wrapped(|ui| self.show_ending(ui, life));
        show_tracing(ui, life);
    }

    fn show_ending(&mut self, ui: &mut Ui, life: &ToldLife) {
        let Some(ending) = life.ending else {
            ui.colored_label(theme::LEAF, "Still on the field.");
            return;
        };
        match (ending.cause, life.killer) {
            (Leaving::Fled, _) => ui.colored_label(theme::GOLD, "Fled"),
            (Leaving::Killed(_), None) => ui.colored_label(theme::CORAL, "Died by no enemy's hand"),
            (Leaving::Killed(_), Some(_)) => ui.colored_label(theme::CORAL, "Killed by"),
        };
        if let Some(killer) = life.killer {
            self.link_to_creature(ui, killer);
        }
        ui.label(format!("on {} at", cell_name(ending.position)));
        self.link_to_tick(ui, ending.tick, format!("tick {}", grouped(ending.tick)));
    }

    fn show_meetings(&mut self, ui: &mut Ui, life: &ToldLife) {
        if life.meetings.is_empty() {
            if life.traced_to.is_none() {
                ui.weak("It has neither struck nor been struck.");
            }
            return;
        }
        ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
        ui.spacing_mut().interact_size.y = ROW_HEIGHT;
        let width = ui.available_width() - 16.0;
        let (titles, _) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::hover());
        ui.painter().rect_filled(titles, 3, theme::DUSK);
        for ((title, _), mut cell) in COLUMNS.into_iter().zip(cells_of(ui, titles)) {
            cell.label(widgets::title(title, 12.0));
        }
        if life.meetings_left_out > 0 {
            let earlier = plural(life.meetings_left_out, "earlier meeting");
            ui.label(
                RichText::new(format!("{earlier} left out"))
                    .small()
                    .color(theme::MIST),
            );
        }

        let rows = ScrollArea::vertical()
            .id_salt("meetings")
            .auto_shrink(false);
        rows.show_rows(ui, ROW_HEIGHT, life.meetings.len(), |ui, visible| {
            for index in visible {
                let (row, _) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::hover());
                ui.painter()
                    .rect_filled(row, 3, [theme::NIGHT, theme::PLUM][index % 2]);
                self.show_meeting(cells_of(ui, row), &life.meetings[index]);
            }
        });
    }

    fn show_meeting(&mut self, cells: [Ui; COLUMNS.len()], meeting: &Meeting) {
        let [mut other, mut ticks, mut given, mut taken, mut outcome] = cells;
        self.link_to_creature(&mut other, meeting.other);

        let (first, last) = meeting.ticks.clone().into_inner();
        let span = if first == last {
            grouped(first)
        } else {
            format!("{}–{}", grouped(first), grouped(last))
        };
        self.link_to_tick(&mut ticks, first, span);

        if let Some([blows_given, blows_taken]) = meeting.blows {
            given.label(plural(blows_given, "time"));
            taken.label(plural(blows_taken, "time"));
        }
        match (meeting.has_killed_other, meeting.was_killed) {
            (true, true) => outcome.colored_label(theme::GOLD, "each killed the other"),
            (true, false) => outcome.colored_label(theme::LEAF, "killed it"),
            (false, true) => outcome.colored_label(theme::CORAL, "was killed by it"),
            (false, false) => return,
        };
    }

    fn link_to_creature(&mut self, ui: &mut Ui, known: KnownCreature) {
        let side = self.population.regiment(known.cast_id).side;
        let name = known_name(self.population, known);
        if link(ui, name, sides::colour(side, 0), "Its story") {
            self.request = Some(StoryRequest::Select(known.who.id));
        }
    }

    fn link_to_tick(&mut self, ui: &mut Ui, tick: u64, text: String) {
        if link(ui, text, theme::PARCHMENT, "Go back to it") {
            self.request = Some(StoryRequest::Seek(tick));
        }
    }
}

fn cells_of(ui: &mut Ui, row: Rect) -> [Ui; COLUMNS.len()] {
    let mut left = row.left() + 6.0;
    COLUMNS.map(|(_, share)| {
        let cell = row.with_min_x(left).with_max_x(left + share * row.width());
        left = cell.right();
        let builder = UiBuilder::new().max_rect(cell);
        let mut cell = ui.new_child(builder.layout(Layout::left_to_right(Align::Center)));
        cell.style_mut().override_font_id = Some(theme::body(13.0));
        cell
    })
}

fn link(ui: &mut Ui, text: String, colour: Color32, tip: &str) -> bool {
    let text = RichText::new(text).color(colour).underline();
    let button = ui.add(Button::new(text).frame(false).truncate());
    button.on_hover_text(tip).clicked()
}

fn cell_name(cell: Position) -> String {
    format!("cell {},{}", cell.x, cell.y)
}

fn show_tracing(ui: &mut Ui, life: &ToldLife) {
    match (&life.error, &life.tracing, life.traced_to) {
        (Some(error), ..) => widgets::error(ui, error),
        (_, Some(progress), _) => {
            let share = progress.done() as f32 / progress.total().max(1) as f32;
            let bar = ProgressBar::new(share).text("Replaying its trail and its blows");
            ui.add(bar.desired_width(320.0));
        }
        (_, None, Some(tick)) => {
            let tick = grouped(tick);
            ui.weak(format!(
                "Its trail and its blows go to tick {tick}. Pause for the rest."
            ));
        }
        (_, None, None) => {}
    }
}

/// From a dot where it came, to a cross if it died.
pub fn paint_trail(ui: &Ui, lens: Lens, life: &ToldLife) {
    let painter = ui.painter();
    let points: Vec<_> = life
        .trail
        .iter()
        .map(|&cell| lens.to_screen(cell))
        .collect();
    let strokes = [(4.5, theme::INK.gamma_multiply(0.8)), (2.0, Color32::WHITE)];
    // As separate strokes, since a path that doubles back grows spikes.
    for stroke in strokes {
        for step in points.windows(2) {
            painter.line_segment([step[0], step[1]], stroke);
        }
    }
    let start = lens.to_screen(cell_centre(life.arrival.position));
    painter.circle(start, 4.5, Color32::WHITE, (1.5, theme::INK));

    if let Some(ending) = life.ending
        && ending.cause != Leaving::Fled
    {
        let centre = lens.to_screen(cell_centre(ending.position));
        let arm = (0.3 * lens.zoom).max(4.5);
        for stroke in [(5.0, theme::INK), (2.5, theme::CORAL)] {
            for way in [vec2(arm, arm), vec2(arm, -arm)] {
                painter.line_segment([centre - way, centre + way], stroke);
            }
        }
    }
}
