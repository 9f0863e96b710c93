//! Edges, cones and bodies.

use crate::support::*;

fn cone(facing: Point, degrees: f32) -> Region {
    Region::cone(ORIGIN, 1e6, facing, degrees, Metric::default()).unwrap()
}

fn covers(region: Region, point: Point) -> bool {
    region.measure(point, 0.0).is_ok()
}

#[test]
fn exact_diagonals_and_perpendiculars_are_inside_whatever_the_rounding() {
    let mut dice = Dice::new(1);
    for _ in 0..2000 {
        let [x, y, scale] = [(); 3].map(|()| dice.below(999) as f32 + 1.0);
        let facing = [x, y, 0.0].map(|it| it * dice.clone().pick(&[1e-20, 0.1, 1.0, 1e30]));
        let scaled = |a: f32, b: f32| [a * scale / 1024.0, b * scale / 1024.0, 0.0];
        assert!(covers(cone(facing, 90.0), scaled(x - y, x + y)));
        assert!(covers(cone(facing, 180.0), scaled(y, -x)));
        assert!(!covers(cone(facing, 89.99), scaled(x - y, x + y)));
        assert!(!covers(cone(facing, 179.99), scaled(y, -x)));
    }
}

#[test]
fn cones_wider_than_a_half_turn_work() {
    let points = [[-1.0, 1.0, 0.0], [-1.0, 0.9, 0.0], at(-1.0)];
    assert_eq!(points.map(|it| covers(cone(at(1.0), 270.0), it)), [true, false, false]);
    assert_eq!(points.map(|it| covers(cone(at(1.0), 360.0), it)), [true; 3]);
}

#[test]
fn a_zero_facing_finds_only_what_is_at_distance_zero() {
    assert_eq!([ORIGIN, at(1.0)].map(|it| covers(cone(ORIGIN, 359.0), it)), [true, false]);
    assert!(covers(cone(ORIGIN, 360.0), at(1.0)));
}

#[test]
fn a_cone_hits_at_point_blank_range() {
    let beside = EntityState::npc([0.0, 0.3, 0.0]).with_team(Team(1)).with_body_radius(0.5);
    for (target, bodies, hit) in
        [(blue(0.0), false, true), (beside, true, true), (beside, false, false)]
    {
        let options =
            TargetingOptions::default().with_cone_degrees(90.0).with_count_body_radius(bodies);
        assert_eq!(hits(&mut turret(battle(options), [target]), TICK).len(), usize::from(hit));
    }
}

#[test]
fn a_body_that_reaches_into_a_cone_is_inside() {
    let metric = Metric::default().with_count_body_radius(true);
    let region = Region::cone(ORIGIN, 100.0, at(1.0), 60.0, metric).unwrap();
    // The cone's edge is 60° from +y, so a point 10 along +y is 8.66 from it.
    assert!(region.measure([0.0, 10.0, 0.0], 8.67).is_ok());
    assert_eq!(region.measure([0.0, 10.0, 0.0], 8.65), Err(Miss::OutsideCone));
    // Here the edge's own line passes through the body, but behind the apex.
    assert_eq!(region.measure([-8.66, -5.0, 0.0], 9.0), Err(Miss::OutsideCone));
    assert_eq!(region.measure(at(3.0), 4.0).map(|it| it.distance), Ok(0.0));
}

#[test]
fn a_huge_body_is_found_by_its_edge() {
    let crowd = (0..500).map(|nth| red(100.0 + nth as f32));
    let mut host =
        populate(builder(), [red(0.0), red(20.0).with_body_radius(30.0)].into_iter().chain(crowd));
    let query = Query::radius(1, ORIGIN, 10.0).without_source().counting_body_radius();
    for (x, expected) in [(20.0, vec![2]), (40.0, vec![2]), (41.0, vec![])] {
        host.set_position(2, at(x)).unwrap();
        assert_eq!(ids(&host.query(&query).unwrap()), expected);
    }
}

#[test]
fn a_planar_world_ignores_its_up_axis_for_range_cone_and_order() {
    for axis in [Axis::Y, Axis::Z] {
        let mut high = blue(2.0);
        high.position[axis as usize] = 50.0;
        for (planar, expected) in [(true, 2), (false, 3)] {
            let builder = battle(TargetingOptions::default().with_cone_degrees(10.0))
                .world(WorldOptions::default().with_up_axis(axis).with_planar(planar));
            let mut host = turret(builder, [high, blue(3.0)]);
            assert_eq!(hits(&mut host, TICK), [expected]);
            assert_eq!(ids(&host.query(&Query::radius(1, ORIGIN, 2.0).planar()).unwrap()), [1, 2]);
        }
    }
}

#[test]
fn a_trace_is_pruned_by_its_line_and_not_by_its_bounding_box() {
    let trace = Region::trace(ORIGIN, [1000.0, 1000.0, 0.0], 1.0, Metric::default()).unwrap();
    let touches = |x: f32, y: f32| trace.may_touch([x, y, 0.0], [x + 10.0, y + 10.0, 0.0]);
    assert_eq!(
        [touches(500.0, 505.0), touches(500.0, 520.0), touches(900.0, 100.0)],
        [true, false, false]
    );
    let sphere = Region::sphere(ORIGIN, 5.0, Metric::default()).unwrap();
    assert!(sphere.may_touch([-9.0, 4.0, 0.0], [-3.0, 9.0, 0.0]));
    assert!(!sphere.may_touch([-9.0, 4.0, 0.0], [-3.1, 9.0, 0.0]));
}

#[test]
fn a_body_touches_a_cone_exactly_when_trigonometry_says_so() {
    let (mut dice, metric) = (Dice::new(7), Metric::default().with_count_body_radius(true));
    for _ in 0..5000 {
        let (point, body, degrees) =
            (dice.point(10.0), dice.between(0.0, 9.0), dice.between(0.0, 359.0));
        let distance = Metric::default().distance(ORIGIN, point, 0.0);
        let spare = degrees / 2.0 + (body / distance).asin().to_degrees()
            - (point[1] / distance).acos().to_degrees();
        let inside = Region::cone(ORIGIN, 99.0, [0.0, 3.0, 0.0], degrees, metric)
            .unwrap()
            .measure(point, body)
            .is_ok();
        assert!(
            inside == (body >= distance || spare >= 0.0) || spare.abs() < 0.01,
            "{point:?}, {body}, {degrees}"
        );
    }
}
