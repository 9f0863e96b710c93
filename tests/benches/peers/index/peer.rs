//! What all peers share: an index per team, and the ways to get a 3D answer from one.

use targeting_hosting::Point;

use super::{
    Configuration, Contender,
    answer::{Answer, CONE_COS, KEPT},
};
use crate::crowd::{Crowd, Question, Unit, Workload, dot, offset};

/// An index for each team. Entities are known by their slots.
pub trait Peer: 'static {
    /// Whether it measures with all three axes.
    const IS_3D: bool;

    fn update(&mut self, crowd: &Crowd);

    /// Visits at least everyone within `radius`.
    fn within(
        &self,
        crowd: &Crowd,
        team: usize,
        origin: Point,
        radius: f32,
        visit: impl FnMut(usize, Point),
    );

    /// The nearest by the index's own measure, if it has such a query.
    fn nearest(&self, _team: usize, _origin: Point) -> Option<usize> {
        None
    }
}

/// How the nearest is found.
#[derive(Clone, Copy, Debug)]
pub enum Method {
    /// By the index's own query. In 2D that gives a bound for a second look.
    Native,
    /// By looking at everyone in range.
    Scan,
    /// By looking at everyone within half the range, and farther only if need be.
    Widening,
}

/// A configuration for each of the methods that can answer the workload's question.
pub(super) fn with_methods<P: Peer>(
    workload: &Workload,
    name: &str,
    methods: &[Method],
    build: impl Fn(&Crowd) -> P + Copy + 'static,
) -> Vec<Configuration> {
    let fits = |method: &&Method| match method {
        Method::Native => workload.question == Question::Nearest,
        Method::Scan => true,
        Method::Widening => workload.question != Question::Area,
    };
    let configure = |&method: &Method| Configuration {
        name: format!("{name}, {method:?}").to_lowercase(),
        build: Box::new(move |crowd| {
            Box::new(Asking { peer: build(crowd), method, found: Vec::new() })
        }),
    };
    methods.iter().filter(fits).map(configure).collect()
}

/// The slot of the nearest hostile in range.
pub fn nearest_hostile<P: Peer>(
    peer: &P,
    method: Method,
    crowd: &Crowd,
    asker: &Unit,
) -> Option<usize> {
    let Workload { range, question, .. } = crowd.workload;
    let mut best = (range * range, None);
    let consider = |best: &mut (f32, Option<usize>), slot, position| {
        let to = offset(asker.position, position);
        let square = dot(to, to);
        if square <= best.0
            && (question != Question::Cone || dot(to, asker.heading) >= square.sqrt() * CONE_COS)
        {
            *best = (square, Some(slot));
        }
    };
    for team in rivals(crowd, asker) {
        let scan = |best: &mut _, radius| {
            peer.within(crowd, team, asker.position, radius, |slot, at| consider(best, slot, at))
        };
        match method {
            Method::Native => {
                let Some(slot) = peer.nearest(team, asker.position) else { continue };
                let position = crowd.units()[slot].position;
                consider(&mut best, slot, position);
                let [x, y, z] = offset(asker.position, position);
                if !P::IS_3D && z != 0.0 && x * x + y * y <= best.0 {
                    let radius = best.0.sqrt();
                    scan(&mut best, radius);
                }
            }
            Method::Scan => scan(&mut best, range),
            Method::Widening => {
                scan(&mut best, range / 2.0);
                let radius = best.0.sqrt();
                if radius > range / 2.0 {
                    scan(&mut best, radius);
                }
            }
        }
    }
    best.1
}

fn rivals(crowd: &Crowd, asker: &Unit) -> impl Iterator<Item = usize> {
    (0..crowd.workload.teams).filter(|&team| team != asker.team)
}

struct Asking<P> {
    peer: P,
    method: Method,
    /// The bits of a squared distance, and below them a slot.
    found: Vec<u64>,
}

impl<P: Peer> Contender for Asking<P> {
    fn update(&mut self, crowd: &Crowd) {
        self.peer.update(crowd);
    }

    fn answer(&mut self, crowd: &Crowd, asker: &Unit) -> Answer {
        let (range, id_of) = (crowd.workload.range, |slot: usize| crowd.units()[slot].id);
        if crowd.workload.question != Question::Area {
            return Answer::one(nearest_hostile(&self.peer, self.method, crowd, asker).map(id_of));
        }
        self.found.clear();
        for team in rivals(crowd, asker) {
            self.peer.within(crowd, team, asker.position, range, |slot, position| {
                let to = offset(asker.position, position);
                if dot(to, to) <= range * range {
                    self.found.push(u64::from(dot(to, to).to_bits()) << 32 | slot as u64);
                }
            });
        }
        let matches = self.found.len();
        if matches > KEPT {
            self.found.select_nth_unstable(KEPT);
            self.found.truncate(KEPT);
        }
        self.found.sort_unstable();
        // Nobody is replaced in the area workload, so a slot is an id.
        Answer::list(matches, self.found.iter().map(|&key| key & u64::from(u32::MAX)))
    }
}

/// The first `K` coordinates.
pub fn project<const K: usize>(point: Point) -> [f32; K] {
    std::array::from_fn(|axis| point[axis])
}
