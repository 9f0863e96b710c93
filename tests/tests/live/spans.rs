//! A tick's spans, as a subscriber sees them.

use std::sync::{Arc, Mutex};

use tracing::{Subscriber, span};
use tracing_subscriber::{
    Layer, Registry,
    layer::{Context, SubscriberExt},
    registry::LookupSpan,
};

use crate::support::*;

/// The path of each span that was entered.
#[derive(Clone, Default)]
struct Paths(Arc<Mutex<Vec<String>>>);

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Paths {
    fn on_enter(&self, id: &span::Id, context: Context<'_, S>) {
        let names: Vec<_> =
            context.span_scope(id).unwrap().from_root().map(|span| span.name()).collect();
        self.0.lock().unwrap().push(names.join("/"));
    }
}

#[test]
fn each_stage_is_a_span_and_the_games_own_spans_lie_inside() {
    let text = "threat = {}
        engagement = {}
        abilities = {}
        target_selection.enabled = true
        targeting = { resolution = 'simultaneous', cooldown_seconds = 0 }";
    let builder = builder(text).action_fn(|_, _, _| tracing::info_span!("hit").in_scope(|| ()));
    let mut host = populate(builder, [mob(0.0), player(1.0)]);
    host.targeting_mut().attach(1).unwrap();

    let paths = Paths::default();
    // With only one subscriber, tracing asks the thread that first meets a span whether it is wanted,
    // and that may be another test's. With two it asks them both.
    let _second = tracing::Dispatch::new(Registry::default());
    tracing::subscriber::with_default(Registry::default().with(paths.clone()), || {
        host.tick(TICK, &mut ());
        host.par_tick(TICK, &mut ());
    });

    let stages = |tick: &str, in_weapons: &[&str]| {
        let before = ["", "/index", "/sides", "/threat", "/engagement", "/selection", "/abilities"];
        let all = [&before[..], &["/weapons"], in_weapons, &["/events"]].concat();
        all.iter().map(|stage| format!("{tick}{stage}")).collect::<Vec<_>>()
    };
    let plain = stages("tick", &["/weapons/hit"]);
    let parallel = stages("par_tick", &["/weapons/choose_on_pool", "/weapons/hit"]);
    assert_eq!(*paths.0.lock().unwrap(), [plain, parallel].concat());
}
