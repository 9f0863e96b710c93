//! flat_spatial's sparse grid, which is 2D only.

use flat_spatial::{Grid, grid::GridHandle};
use targeting_hosting::Point;

use super::{
    Configuration,
    peer::{Method, Peer, project, with_methods},
};
use crate::crowd::{Crowd, Workload, dot, offset};

struct Grids {
    teams: Vec<Grid<u32, [f32; 2]>>,
    handles: Vec<GridHandle>,
}

pub(super) fn configurations(workload: &Workload) -> Vec<Configuration> {
    let of = |ranges: f32| {
        let cell = (workload.range * ranges) as i32;
        with_methods(
            workload,
            &format!("cells of {cell}"),
            &[Method::Scan, Method::Widening],
            move |crowd| {
                let mut teams: Vec<_> =
                    (0..crowd.workload.teams).map(|_| Grid::new(cell)).collect();
                let units = (0..).zip(crowd.units());
                let handles = units
                    .map(|(slot, unit)| teams[unit.team].insert(project(unit.position), slot))
                    .collect();
                Grids { teams, handles }
            },
        )
    };
    [0.5, 1.0, 2.0].into_iter().flat_map(of).collect()
}

impl Peer for Grids {
    const IS_3D: bool = false;

    fn update(&mut self, crowd: &Crowd) {
        for &(slot, old, new) in &crowd.replaced {
            self.teams[old.team].remove(self.handles[slot]);
            self.handles[slot] = self.teams[new.team].insert(project(new.position), slot as u32);
        }
        for &(slot, _) in &crowd.moved {
            let unit = &crowd.units()[slot];
            self.teams[unit.team].set_position(self.handles[slot], project(unit.position));
        }
        self.teams.iter_mut().for_each(Grid::maintain);
    }

    fn within(
        &self,
        crowd: &Crowd,
        team: usize,
        origin: Point,
        radius: f32,
        mut visit: impl FnMut(usize, Point),
    ) {
        let (grid, centre) = (&self.teams[team], project(origin));
        grid.query_visitor(
            centre.map(|it| it - radius),
            centre.map(|it| it + radius),
            |(handle, [x, y])| {
                let to = offset(origin, [x, y, origin[2]]);
                if dot(to, to) <= radius * radius
                    && let Some((_, &slot)) = grid.get(handle)
                {
                    visit(slot as usize, crowd.units()[slot as usize].position);
                }
            },
        );
    }
}
