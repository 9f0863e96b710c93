//! What must stay true of the public types. The compiler checks most of it.

use std::error::Error;

use targeting_hosting::{mock::*, *};

/// State that cannot cross threads, which a host only borrows.
type Local = Plain<std::rc::Rc<()>>;

macro_rules! each_is {
    ($($bounds:path),+ => $($type:ty,)*) => {
        const _: () = {
            const fn check<T: Send + Sync + std::fmt::Debug $(+ $bounds)+>() {}
            $(check::<$type>();)*
        };
    };
}

each_is! { Sized => Host<u64, Local>, HostBuilder<u64, Local>, Simulation<u64>, Harness<u64>, Selectors<u64>, Providers<u64>, }

each_is! { Clone =>
    SharedHost<u64, Local>, ThreatTables<u64>, Attackers<u64>, Selections<u64>, Abilities<u64>,
    SelectionMirror<u64>, RstarIndex<u64>, LinearScan<u64>, Shortlist<u64>, Checkpoint<u64>,
    Engagement<u64>,
}

each_is! { Clone, PartialEq =>
    HostEvent<u64>, MirrorEvent<u64>, Request<u64>, Update<u64>, Query<u64>, ProviderQuery<u64>,
    Candidates<u64>, Activation<u64>, ActivationResult<u64>, Explanation<u64>, HostSnapshot<u64>,
    Handoff<u64>, EntityState<u64>, AttackOrder<u64>, Approach<u64>, Stance,
}

each_is! { Clone, PartialEq, Default =>
    HostConfig, WorldOptions, ThreatOptions, TargetingOptions, Weapon, TargetSelectionOptions,
    AbilityOptions, Ability, AbilityPolicy, Requirement,
}

each_is! { Clone, PartialEq, Error =>
    BuildError<u64>, WorldError<u64>, RestoreError<u64>, BytesError, SharedError, ThreatError<u64>,
    ThreatOptionError, ThreatSnapshotError, TargetingError<u64>, SelectError<u64>, Refusal,
    UnsupportedVersion, QueryError<u64>, ActivationError<u64>, AbilityOptionError, OptionError,
    SnapshotError, GeometryError, IndexError<u64>, Nonconformance, AllianceError, MessageError,
    ForeignCheckpoint, EngagementError<u64>, EngagementOptionError,
}

/// Each seam and service is dyn-compatible, and has a mock.
macro_rules! mocked {
    ($($mock:ident: $trait:path,)*) => {$(
        const _: fn() -> Box<dyn $trait> = || Box::new($mock::new());
    )*};
}

mocked! {
    MockThreatService: ThreatService<u64>,
    MockSurroundings: Surroundings<u64>,
    MockWorld: World<u64>,
    MockSpatialIndex: SpatialIndex<u64>,
    MockTargetHostility: TargetHostility<u64>,
    MockVisibility: Visibility<u64>,
    MockLineOfSight: LineOfSight<u64>,
    MockTargetProvider: TargetProvider<u64>,
    MockAbilityCheck: AbilityCheck<u64>,
    MockAbilityStore: AbilityStore<u64>,
    MockAbilityEffect: AbilityEffect<u64, (), ()>,
    MockAbilityService: AbilityService<u64>,
    MockQueryService: QueryService<u64>,
    MockAttackAction: AttackAction<u64, (), ()>,
    MockAttackCadence: AttackCadence<u64>,
    MockFireGate: FireGate<u64>,
    MockEngagementService: EngagementService<u64>,
    MockThreatLink: ThreatLink<u64>,
    MockNoticeRadius: NoticeRadius<u64>,
    MockAnswersCall: AnswersCall<u64>,
    MockTargetHealth: TargetHealth<u64>,
    MockTargetOrders: TargetOrders<u64>,
    MockTargetSelector: TargetSelector<u64>,
    MockTargetingService: TargetingService<u64>,
    MockInterest: Interest<u64>,
    MockTargetPolicy: TargetPolicy<u64>,
    MockTargetSelectionService: TargetSelectionService<u64>,
    MockTargetSelectionClient: TargetSelectionClient<u64>,
    MockStats: Stats<u64>,
}

#[test]
fn types_that_hold_seams_print_their_names() {
    let builder = || Host::<u64>::builder().abilities(Default::default());
    let (mut host, mut providers) = (builder().build().unwrap(), Providers::<u64>::new());
    providers.insert("party", |_: &(), call: &ProviderCall<'_, u64>| {
        ProviderAnswer::failure("party", format!("{call:?}"))
    });
    host.spawn(1, EntityState::npc([0.0; 3])).unwrap();
    let printed = [
        (format!("{:?}", builder()), "HostBuilder"),
        (format!("{host:?}"), "Host(Simulation { entities: 1"),
        (format!("{:?}", host.threat_mut()), "ThreatEditor"),
        (format!("{:?}", host.targeting_mut()), "TargetingEditor"),
        (format!("{:?}", host.selection_mut(&())), "SelectionSession"),
        (format!("{:?}", host.abilities_mut(&mut ())), "Caster"),
        (
            format!(
                "{:?}",
                providers.run(&Query::provider(1, "party"), host.world(), &(), |_| true)
            ),
            "ProviderCall",
        ),
        (format!("{providers:?}"), "party"),
        (format!("{:?}", Selectors::<u64>::new()), "farthest"),
        (format!("{:?}", AttackSeams::<u64>::new()), "AttackSeams"),
        (format!("{:?}", SelectionSeams::<u64>::new()), "SelectionSeams"),
        (format!("{:?}", AbilitySeams::<u64>::new()), "AbilitySeams"),
        (format!("{:?}", Harness::new(builder().build().unwrap())), "Harness"),
        (format!("{:?}", SharedHost::new(host)), "SharedHost"),
    ];
    for (text, name) in printed {
        assert!(text.contains(name), "{text}");
    }
}
