//! Keeps a tab's view on what another person sees.

use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashMap;

use crate::geometry::{Rect, View};
use crate::motion::Camera;
use crate::sharing::{Person, Role};
use crate::ui::Leader;

#[derive(Default)]
pub struct Following {
    leader: Option<Leader>,
    /// The leader's area that was last shown, and the window's size and view then. Any other view is the user's doing.
    shown: Option<(Rect, DVec2, View)>,
    /// How many times each person had brought everyone to their view, when they were last heard from.
    summons: FxHashMap<u64, u32>,
}

impl Following {
    pub fn leader(&self) -> Option<Leader> {
        self.leader
    }

    pub fn follow(&mut self, leader: Option<Leader>) {
        self.leader = leader;
        self.shown = None;
    }

    /// Starts following anyone who has just asked everyone to, and returns them.
    pub fn follow_summoner<'a>(&mut self, people: &'a [Arc<Person>]) -> Option<&'a Arc<Person>> {
        let summoners = people.iter().filter(|person| {
            let count = person.presence.summons;
            self.summons.insert(person.client, count).is_some_and(|before| count > before)
        });
        let summoner = summoners.max_by_key(|person| person.presence.role == Role::Host)?;
        self.follow(Some(Leader::of(summoner)));
        Some(summoner)
    }

    /// Returns the leader's area and the view that shows it, if the camera is not there. Moving the view ends following.
    pub fn next_view(&mut self, people: &[Arc<Person>], camera: &Camera) -> Option<(Rect, View)> {
        let size = camera.viewport();
        if self.shown.is_some_and(|(_, old_size, view)| old_size == size && view != camera.view()) {
            self.follow(None);
        }
        let leader = self.leader?;
        let area = people
            .iter()
            .filter(|person| Leader::of(person) == leader)
            .find_map(|person| person.presence.area_in_view())?;
        let is_shown = self.shown.is_some_and(|(old_area, old_size, _)| (old_area, old_size) == (area, size));
        (!is_shown)
            .then(|| (area, View::pinned(area.centre(), size / 2.0, (size / area.size()).min_element())))
    }

    pub fn note_shown(&mut self, area: Rect, camera: &Camera) {
        self.shown = Some((area, camera.viewport(), camera.view()));
    }
}
