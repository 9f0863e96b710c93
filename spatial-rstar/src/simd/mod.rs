//! Distance tests on four points or boxes at a time.

mod lanes;
mod probe;

pub(crate) use self::{
    lanes::{
        CAPACITY, Lanes, NOWHERE, Quad, lane_mask, lane_of, lanes_within, last_tie, least_above,
        least_two, set_bits, sort_keys,
    },
    probe::{Bodies, Cone, Exact, OrientedBox, Probe, Sphere, square_bound},
};
