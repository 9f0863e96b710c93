//! A dense grid with cells as wide as the range, rebuilt each tick by a counting sort.

use targeting_hosting::Point;

use super::{
    Configuration,
    peer::{Method, Peer, with_methods},
};
use crate::crowd::{Crowd, Workload};

#[derive(Default)]
pub struct Grid<const K: usize> {
    lower: Point,
    /// Cells per unit.
    scale: f32,
    cells: [usize; 3],
    /// Where each team's each cell starts in `sorted`.
    starts: Vec<u32>,
    sorted: Vec<(Point, u32)>,
    cell_of: Vec<u32>,
}

pub(super) fn configurations(workload: &Workload) -> Vec<Configuration> {
    let mut all = with_methods(workload, "2D", &[Method::Scan], Grid::<2>::around);
    all.extend(with_methods(workload, "3D", &[Method::Scan], Grid::<3>::around));
    all
}

impl<const K: usize> Grid<K> {
    /// It is told the world's bounds up front. Whoever leaves them is kept in the outermost cells.
    pub fn around(crowd: &Crowd) -> Self {
        let along = |axis: usize| crowd.units().iter().map(move |unit| unit.position[axis]);
        let lower = [0, 1, 2].map(|axis| along(axis).fold(f32::MAX, f32::min));
        let scale = 1.0 / crowd.workload.range;
        let side = |axis| along(axis).fold(f32::MIN, f32::max) - lower[axis];
        let cells = [0, 1, 2]
            .map(|axis| if axis < K { ((side(axis) * scale) as usize).min(2047) + 1 } else { 1 });
        Self { lower, scale, cells, ..Self::default() }
    }

    fn locate(&self, point: Point) -> [usize; 3] {
        let cell = |axis: usize| {
            (((point[axis] - self.lower[axis]) * self.scale) as u32 as usize)
                .min(self.cells[axis] - 1)
        };
        [cell(0), cell(1), if K == 3 { cell(2) } else { 0 }]
    }

    fn number(&self, team: usize, [x, y, z]: [usize; 3]) -> usize {
        ((team * self.cells[2] + z) * self.cells[1] + y) * self.cells[0] + x
    }
}

impl<const K: usize> Peer for Grid<K> {
    const IS_3D: bool = K == 3;

    fn update(&mut self, crowd: &Crowd) {
        self.starts.clear();
        self.starts.resize(self.number(crowd.workload.teams, [0; 3]) + 1, 0);
        self.cell_of.resize(crowd.units().len(), 0);
        for (slot, unit) in crowd.units().iter().enumerate() {
            let cell = self.number(unit.team, self.locate(unit.position));
            self.cell_of[slot] = cell as u32;
            self.starts[cell] += 1;
        }
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.sorted.resize(crowd.units().len(), Default::default());
        for ((slot, unit), &cell) in (0..).zip(crowd.units()).zip(&self.cell_of) {
            let start = &mut self.starts[cell as usize];
            *start -= 1;
            self.sorted[*start as usize] = (unit.position, slot);
        }
    }

    fn within(
        &self,
        _: &Crowd,
        team: usize,
        origin: Point,
        radius: f32,
        mut visit: impl FnMut(usize, Point),
    ) {
        let [from, to] = [-radius, radius].map(|reach| self.locate(origin.map(|it| it + reach)));
        for z in from[2]..to[2] + 1 {
            for y in from[1]..to[1] + 1 {
                let [start, end] = [from[0], to[0] + 1]
                    .map(|x| self.starts[self.number(team, [x, y, z])] as usize);
                self.sorted[start..end]
                    .iter()
                    .for_each(|&(position, slot)| visit(slot as usize, position));
            }
        }
    }
}
