//! The camera: panning, zooming, inertia and animated moves.

use std::ops::RangeInclusive;

use glam::DVec2;

use super::{Interpolated, TimedState, Timer};
use crate::geometry::{Rect, View};

/// The maximum distance of the window's centre from the origin along either axis, in board units.
const MAX_DISTANCE: f64 = 1e9;
const ZOOM_RANGE: RangeInclusive<f64> = 1e-5..=1e5;

const FLING_DECAY_PER_MS: f64 = 0.998;
/// The limits on a fling's speed, in pixels per second.
const MIN_FLING_SPEED: f64 = 60.0;
const MAX_FLING_SPEED: f64 = 8000.0;
const STOPPING_SPEED: f64 = 12.0;

/// The time constant of wheel zooming and scrolling: the seconds in which 63% of the remainder is covered.
const EASING_SECONDS: f64 = 0.035;
const FLIGHT_SECONDS: f64 = 0.32;
/// The picture runs this far ahead of an eased zoom, as a logarithm. It so skips the easing's long tail, in
/// which nothing would seem to move and everything would be blurred.
const ZOOM_LEAD: f64 = 0.012;
/// A wheel is spinning if its notches are closer than this many seconds. Tiles are drawn at the zoom of a
/// single notch at once, and at that of a spinning wheel only when it has paused for this long.
const WHEEL_PAUSE: f64 = 0.045;
/// The seconds for which a pinch must be still before tiles are drawn at its zoom.
const PINCH_PAUSE: f64 = 0.1;
/// The margin that keeps fitted content clear of the panels, if the window has room for it.
const FIT_MARGIN: DVec2 = DVec2::new(190.0, 72.0);

#[derive(Clone, Debug, Default, PartialEq)]
enum Motion {
    #[default]
    Still,
    Flinging {
        velocity: DVec2,
    },
    Scrolling {
        remaining: DVec2,
    },
    Zooming {
        anchor: DVec2,
        pixel: DVec2,
        target: f64,
        is_spinning: bool,
    },
    Pinching,
    Flying {
        from: View,
        to: View,
        timer: Timer,
    },
}

/// The view of the board and its motion. All pixels here are logical pixels.
#[derive(Clone, Debug)]
pub struct Camera {
    view: Interpolated<View>,
    motion: TimedState<Motion>,
    viewport: DVec2,
    /// Whether moves finish at once and flings are disabled.
    pub reduced_motion: bool,
    /// How many more pixels a margin has at the top of the window, where the strip of tabs may be.
    pub top_inset: f64,
}

impl Camera {
    pub fn new(viewport: DVec2) -> Self {
        Self {
            view: Interpolated::new(View::default()),
            motion: TimedState::default(),
            viewport,
            reduced_motion: false,
            top_inset: 0.0,
        }
    }

    /// Returns the view at the last tick, which is the one that input acts on.
    pub fn view(&self) -> View {
        self.view.current()
    }

    /// Returns the view to draw, a fraction `alpha` of the way between the last two ticks.
    pub fn view_at(&self, alpha: f64) -> View {
        let view = self.view.at(alpha);
        let Motion::Zooming { anchor, pixel, target, .. } = self.motion.state else { return view };
        let remaining = (target / view.zoom).ln();
        let shortened = remaining.signum() * (remaining.abs() - ZOOM_LEAD).max(0.0);
        self.clamped(View::pinned(anchor, pixel, target / shortened.exp()))
    }

    pub fn viewport(&self) -> DVec2 {
        self.viewport
    }

    pub fn visible(&self) -> Rect {
        self.view().visible(self.viewport)
    }

    pub fn is_resting(&self) -> bool {
        self.motion.state == Motion::Still && self.view.is_still()
    }

    /// Returns the view to draw at full resolution: the current one, or the target of an animation. Returns
    /// `None` while the user is still changing the zoom.
    pub fn settling_view(&self) -> Option<View> {
        match self.motion.state {
            Motion::Zooming { is_spinning: true, .. } if self.motion.time_in_state() < WHEEL_PAUSE => None,
            Motion::Zooming { anchor, pixel, target, .. } => Some(View::pinned(anchor, pixel, target)),
            Motion::Flying { to, .. } => Some(to),
            Motion::Pinching => None,
            _ => Some(self.view()),
        }
    }

    pub fn resize(&mut self, viewport: DVec2) {
        self.viewport = viewport;
    }

    pub fn jump_to(&mut self, view: View) {
        self.motion.enter(Motion::Still);
        self.view.snap(self.clamped(view));
    }

    pub fn stop(&mut self) {
        self.jump_to(self.view());
    }

    /// Moves the board with the pointer, exactly and at once.
    pub fn drag_by(&mut self, pixels: DVec2) {
        self.jump_to(panned(self.view(), pixels));
    }

    /// Zooms about `pixel` immediately, without easing.
    pub fn pinch(&mut self, pixel: DVec2, factor: f64) {
        let view = self.view();
        self.jump_to(View::pinned(view.to_board(pixel), pixel, clamp_zoom(view.zoom * factor)));
        self.motion.enter(Motion::Pinching);
    }

    pub fn fling(&mut self, velocity: DVec2) {
        if velocity.length() >= MIN_FLING_SPEED && !self.reduced_motion {
            self.motion.enter(Motion::Flinging { velocity: velocity.clamp_length_max(MAX_FLING_SPEED) });
        }
    }

    /// Starts an eased scroll by `pixels`, in addition to any scroll in progress.
    pub fn scroll_by(&mut self, pixels: DVec2) {
        let unfinished =
            if let Motion::Scrolling { remaining } = self.motion.state { remaining } else { DVec2::ZERO };
        self.motion.enter(Motion::Scrolling { remaining: unfinished + pixels });
    }

    /// Starts an eased zoom by `factor` about `pixel`, in addition to any zoom in progress.
    pub fn zoom_by(&mut self, pixel: DVec2, factor: f64) {
        let view = self.view();
        let (anchor, zoom) = match self.motion.state {
            Motion::Zooming { anchor, pixel: same, target, .. } if same == pixel => (anchor, target),
            Motion::Zooming { target, .. } => (view.to_board(pixel), target),
            _ => (view.to_board(pixel), view.zoom),
        };
        // Zooming in and then out by the same notches must give exactly 100%, despite rounding.
        let target = if (zoom * factor - 1.0).abs() < 1e-9 { 1.0 } else { clamp_zoom(zoom * factor) };
        let is_spinning =
            matches!(self.motion.state, Motion::Zooming { .. }) && self.motion.time_in_state() < WHEEL_PAUSE;
        self.motion.enter(Motion::Zooming { anchor, pixel, target, is_spinning });
    }

    pub fn fly_to(&mut self, view: View) {
        let timer = Timer::new(if self.reduced_motion { 0.0 } else { FLIGHT_SECONDS });
        self.motion.enter(Motion::Flying { from: self.view(), to: self.clamped(view), timer });
    }

    pub fn centred_on(&self, point: DVec2, zoom: f64) -> View {
        View::pinned(point, self.viewport / 2.0, clamp_zoom(zoom))
    }

    pub fn fitting(&self, content: Rect) -> View {
        self.framing(content, FIT_MARGIN)
    }

    /// Returns the view that fits `content` below the top inset, with `margin` pixels around it.
    pub fn framing(&self, content: Rect, margin: DVec2) -> View {
        self.framing_below(self.top_inset, content, margin)
    }

    /// Returns the view that fits `content` in the whole window, for when no panels show.
    pub fn filling(&self, content: Rect) -> View {
        self.framing_below(0.0, content, DVec2::ZERO)
    }

    fn framing_below(&self, top: f64, content: Rect, margin: DVec2) -> View {
        let inset = DVec2::Y * top;
        let available = (self.viewport - 2.0 * margin - inset).max(self.viewport / 3.0);
        let zoom = clamp_zoom((available / content.size()).min_element());
        View::pinned(content.centre(), (self.viewport + inset) / 2.0, zoom)
    }

    /// Advances the motion by one tick, and then clamps the view to the board's limits.
    pub fn step(&mut self, dt: f64) {
        let (moved, finished) = self.integrate(dt);
        self.view.push(self.clamped(moved));
        if finished {
            if matches!(self.motion.state, Motion::Zooming { .. }) {
                // The picture is at the target already, and must not go back to the tick before.
                self.view.snap(self.view());
            }
            self.motion.enter(Motion::Still);
        }
    }

    /// Returns the view after `dt` seconds, and whether the motion has finished.
    fn integrate(&mut self, dt: f64) -> (View, bool) {
        let view = self.view();
        let eased = if self.reduced_motion { 1.0 } else { -(-dt / EASING_SECONDS).exp_m1() };
        self.motion.step(dt);
        let time_in_state = self.motion.time_in_state();
        match &mut self.motion.state {
            Motion::Still => (view, true),
            Motion::Pinching => (view, time_in_state >= PINCH_PAUSE),
            Motion::Flinging { velocity } => {
                *velocity *= FLING_DECAY_PER_MS.powf(dt * 1000.0);
                (panned(view, *velocity * dt), velocity.length() < STOPPING_SPEED)
            }
            Motion::Scrolling { remaining } => {
                let part = if remaining.length() < 0.5 { *remaining } else { *remaining * eased };
                *remaining -= part;
                (panned(view, part), *remaining == DVec2::ZERO)
            }
            Motion::Zooming { anchor, pixel, target, .. } => {
                let remaining = (*target / view.zoom).ln() * (1.0 - eased);
                let arrived = remaining.abs() < 0.001;
                let zoom = if arrived { *target } else { *target / remaining.exp() };
                (View::pinned(*anchor, *pixel, zoom), arrived)
            }
            Motion::Flying { from, to, timer } => {
                timer.step(dt);
                let t = timer.progress();
                (from.blend(*to, t * t * (3.0 - 2.0 * t)), timer.is_done())
            }
        }
    }

    fn clamped(&self, view: View) -> View {
        let centre = view.to_board(self.viewport / 2.0);
        if Rect::around(DVec2::ZERO, MAX_DISTANCE).contains(centre) && ZOOM_RANGE.contains(&view.zoom) {
            view
        } else if centre.is_finite() && view.zoom > 0.0 {
            self.centred_on(centre.clamp(DVec2::splat(-MAX_DISTANCE), DVec2::splat(MAX_DISTANCE)), view.zoom)
        } else {
            self.view()
        }
    }
}

fn clamp_zoom(zoom: f64) -> f64 {
    zoom.clamp(*ZOOM_RANGE.start(), *ZOOM_RANGE.end())
}

fn panned(view: View, pixels: DVec2) -> View {
    View { origin: view.origin - pixels / view.zoom, ..view }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use glam::dvec2;

    use super::*;
    use crate::motion::FixedStep;

    const DT: f64 = 1.0 / 120.0;

    fn camera() -> Camera {
        Camera::new(dvec2(800.0, 600.0))
    }

    fn settled(mut camera: Camera, mut frame: impl FnMut(&mut Camera)) -> View {
        for _ in 0..10_000 {
            frame(&mut camera);
        }
        assert!(camera.is_resting());
        camera.view()
    }

    fn flung() -> Camera {
        let mut camera = camera();
        camera.fling(dvec2(1500.0, -400.0));
        camera
    }

    #[test]
    fn a_fling_lands_in_one_place_at_any_frame_rate_where_a_variable_step_does_not() {
        let fixed = [30, 60, 144].map(|fps| {
            let mut step = FixedStep::new(60);
            settled(flung(), |camera| {
                for _ in 0..step.advance(Duration::from_secs(1) / fps) {
                    camera.step(step.seconds());
                }
            })
        });
        assert!(fixed[0].origin.x < -700.0);
        assert_eq!(fixed, [fixed[0]; 3]);

        let naive = [30.0, 144.0].map(|fps| settled(flung(), |camera| camera.step(1.0 / fps)));
        assert!(naive[0].origin.distance(naive[1].origin) > 10.0);
    }

    #[test]
    fn a_touch_stops_a_fling() {
        let mut camera = flung();
        camera.step(DT);
        camera.stop();
        assert_eq!(camera.view(), settled(camera.clone(), |camera| camera.step(DT)));
    }

    #[test]
    fn the_point_under_the_pointer_stays_still_between_ticks() {
        let mut camera = camera();
        let pointer = dvec2(610.0, 95.0);
        camera.zoom_by(pointer, 3.0);
        camera.zoom_by(pointer, 2.0);
        let view = settled(camera, |camera| {
            camera.step(DT);
            assert!(camera.view_at(0.4).to_screen(pointer).distance(pointer) < 1e-9);
        });
        assert_eq!(view.zoom, 6.0);
    }

    #[test]
    fn the_picture_reaches_a_notchs_zoom_within_an_eighth_of_a_second_and_stays_there() {
        let mut camera = camera();
        camera.zoom_by(dvec2(610.0, 95.0), 1.25);
        let mut zooms = Vec::new();
        settled(camera, |camera| {
            camera.step(DT);
            zooms.push(camera.view_at(0.5).zoom);
        });
        assert!(zooms.is_sorted() && zooms[0] < 1.1);
        assert!(zooms[14..].iter().all(|&zoom| zoom == 1.25), "{:?}", &zooms[14..30]);
    }

    #[test]
    fn scrolls_add_up_and_arrive() {
        let mut camera = camera();
        camera.scroll_by(dvec2(0.0, -100.0));
        camera.step(DT);
        camera.scroll_by(dvec2(0.0, -100.0));
        assert!(settled(camera, |camera| camera.step(DT)).origin.distance(dvec2(0.0, 200.0)) < 1e-9);
    }

    #[test]
    fn an_animated_move_ends_exactly_on_its_view_with_the_content_inside() {
        let mut camera = camera();
        let content = Rect::at(dvec2(5e6, -2e3), dvec2(40.0, 900.0));
        let fit = camera.fitting(content);
        camera.fly_to(fit);
        camera.step(DT);
        assert_ne!(camera.view(), fit);
        assert_eq!(settled(camera, |camera| camera.step(DT)), fit);
        assert!(fit.visible(dvec2(800.0, 600.0)).encloses(content));
    }

    #[test]
    fn the_view_stays_within_the_boards_limits() {
        let mut camera = camera();
        camera.pinch(DVec2::ZERO, 1e-30);
        camera.drag_by(dvec2(-1e9, 0.0));
        assert_eq!((camera.view().zoom, camera.visible().centre().x), (1e-5, MAX_DISTANCE));
        camera.jump_to(View { origin: DVec2::NAN, zoom: 0.0 });
        assert_eq!(camera.view().zoom, 1e-5);
    }

    #[test]
    fn reduced_motion_arrives_in_one_tick_and_never_coasts() {
        let mut camera = Camera { reduced_motion: true, ..camera() };
        camera.fling(dvec2(900.0, 0.0));
        assert!(camera.is_resting());
        camera.zoom_by(DVec2::ZERO, 4.0);
        camera.step(DT);
        assert_eq!(camera.view().zoom, 4.0);
    }
}
