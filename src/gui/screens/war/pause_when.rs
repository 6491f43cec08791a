//! The card on which the user says when a war is to pause itself.

use bevy::prelude::Resource;
use egui::{Align2, Area, ComboBox, Grid, Id, Order, Pos2, RichText, Ui};

use super::running::RunningWar;
use super::worker::PauseConditions;
use crate::gui::inspector::Inspector;
use crate::gui::look::{theme, widgets};
use crate::text::shortened;
use crate::war::chronicle::Milestone;

const WIDTH: f32 = 400.0;
/// Each as it reads after a regiment's name.
const MILESTONES: [(Milestone, &str); 6] = [
    (Milestone::Arrived, "arrives"),
    (Milestone::Engaged, "engages"),
    (Milestone::FirstLoss, "has its first loss"),
    (Milestone::Halved, "is halved"),
    (Milestone::Routed, "routs"),
    (Milestone::WipedOut, "is wiped out"),
];

#[derive(Resource, Default)]
pub struct PauseWhen {
    pub is_open: bool,
    pub uses_filter: bool,
    milestones: Vec<Milestone>,
    /// `None` is any.
    regiment: Option<usize>,
}

impl PauseWhen {
    /// For another scenario, whose regiments are others.
    pub fn forget_regiment(&mut self) {
        self.regiment = None;
    }

    pub fn conditions(&self, inspector: &Inspector) -> PauseConditions {
        let filter = if self.uses_filter {
            inspector.filter()
        } else {
            None
        };
        PauseConditions {
            filter: filter.cloned(),
            milestones: self.milestones.clone(),
            regiment: self.regiment,
        }
    }

    /// `corner` is its bottom right one.
    pub fn show(&mut self, ui: &Ui, corner: Pos2, war: &RunningWar, inspector: &mut Inspector) {
        let area = Area::new(Id::new("pause when"))
            .order(Order::Middle)
            .pivot(Align2::RIGHT_BOTTOM)
            .fixed_pos(corner);
        area.show(ui.ctx(), |ui| {
            widgets::card().show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.label(widgets::title("Pause when", 16.0).color(theme::GOLD));
                self.show_regiment(ui, war);
                self.show_milestones(ui);
                ui.separator();
                self.show_filter(ui, war, inspector);
            });
        });
    }

    fn show_regiment(&mut self, ui: &mut Ui, war: &RunningWar) {
        let count = war.armies.all().count();
        self.regiment.take_if(|regiment| *regiment >= count);
        let name_of = |regiment: Option<usize>| match regiment {
            Some(regiment) => shortened(&war.armies.name_at(regiment), 30),
            None => "any regiment".into(),
        };
        ui.horizontal(|ui| {
            let label = ui.weak("Watch");
            let list = ComboBox::from_id_salt("watched regiment").width(220.0);
            let list = list
                .selected_text(name_of(self.regiment))
                .show_ui(ui, |ui| {
                    for regiment in [None].into_iter().chain((0..count).map(Some)) {
                        ui.selectable_value(&mut self.regiment, regiment, name_of(regiment));
                    }
                });
            list.response.labelled_by(label.id);
        });
    }

    fn show_milestones(&mut self, ui: &mut Ui) {
        Grid::new("milestones").spacing([16.0, 2.0]).show(ui, |ui| {
            for row in MILESTONES.chunks(3) {
                for &(milestone, words) in row {
                    let mut is_chosen = self.milestones.contains(&milestone);
                    if ui.checkbox(&mut is_chosen, words).changed() {
                        self.milestones.retain(|&other| other != milestone);
                        self.milestones.extend(is_chosen.then_some(milestone));
                    }
                }
                ui.end_row();
            }
        });
    }

    fn show_filter(&mut self, ui: &mut Ui, war: &RunningWar, inspector: &mut Inspector) {
        ui.checkbox(
            &mut self.uses_filter,
            "a creature comes to match the inspector's filter",
        );
        ui.horizontal(|ui| inspector.show_filter(ui, &war.population.cast));
        if let Some(error) = inspector.filter_error() {
            widgets::error(ui, error);
        } else if self.uses_filter && inspector.filter().is_none() {
            ui.label(
                RichText::new("Type one, such as hero and life < 20.")
                    .small()
                    .color(theme::MIST),
            );
        }
    }
}
