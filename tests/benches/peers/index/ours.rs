//! Our index, through its public API.

use spatial_rstar::*;

use super::{
    Contender,
    answer::{Answer, KEPT},
};
use crate::crowd::{Crowd, Question, Unit};

struct Ours {
    index: RstarIndex<u64>,
    shortlist: Shortlist<u64>,
}

pub(super) fn build(crowd: &Crowd) -> Box<dyn Contender> {
    let mut ours = Ours { index: RstarIndex::new(), shortlist: Shortlist::new(KEPT) };
    crowd.units().iter().for_each(|unit| ours.insert(unit));
    Box::new(ours)
}

impl Ours {
    fn insert(&mut self, unit: &Unit) {
        self.index.insert(unit.id, unit.state().placement().expect("the numbers are valid"));
    }
}

impl Contender for Ours {
    fn update(&mut self, crowd: &Crowd) {
        for (_, old, new) in &crowd.replaced {
            self.index.remove(old.id);
            self.insert(new);
        }
        self.index.set_positions(&crowd.moves).expect("the moves are valid");
        self.index.tidy();
    }

    fn answer(&mut self, crowd: &Crowd, asker: &Unit) -> Answer {
        let (range, question, metric) =
            (crowd.workload.range, crowd.workload.question, Metric::default());
        let rivals = Filter::default().with_teams(Teams::RivalsOf(Team(asker.team as u32)));
        let search = |region: Result<_, _>| {
            Search::new(Zone(asker.zone), region.expect("the numbers are valid"), rivals)
        };
        let nearest = |search: &_| Answer::one(self.index.nearest(search).map(|found| found.id));
        if question == Question::Cone {
            return nearest(&search(Region::cone(
                asker.position,
                range,
                asker.heading,
                90.0,
                metric,
            )));
        }
        let search = search(Region::sphere(asker.position, range, metric));
        if question == Question::Nearest {
            return nearest(&search);
        }
        self.shortlist.reset(KEPT);
        self.index.search(&search, &mut self.shortlist);
        Answer::list(self.shortlist.matches(), self.shortlist.sorted().iter().map(|found| found.id))
    }
}
