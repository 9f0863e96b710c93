//! The abilities of an episode, and what can be done with them.

use std::time::Duration;

use targeting_hosting::{Ability, AbilityOptions, AbilityPolicy, Activation, Affinity, PayAt, xy};
use targeting_tests::dice::Dice;

pub const NAMES: [&str; 4] = ["bolt", "mend", "slay", "storm"];
/// The one ability whose effect kills its target.
pub const SLAY: usize = 2;
pub const SHARED: [&str; 2] = ["global", "school"];
pub const IDS: [u64; 4] = [0, 1, 2, 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    Anything,
    Enemy,
    Point,
}

/// Times are in milliseconds, and everyone stands at a whole number on one line.
#[derive(Clone, Copy, Debug)]
pub struct Spell {
    pub aim: Aim,
    pub range: u64,
    pub leeway: u64,
    pub finish_leeway: Option<u64>,
    pub cost: u64,
    pub cast_time: u64,
    pub cooldown: u64,
    pub shared: [Option<u64>; 2],
    pub min_range: u64,
    pub channel_time: u64,
    pub channel_ticks: u64,
    pub charges: usize,
    pub pays_at_start: bool,
    pub while_casting: bool,
    pub judge_again: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub spells: [Spell; 4],
    pub instant_events: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    pub spell: usize,
    pub source: u64,
    pub target: Option<u64>,
    pub point: Option<u64>,
    pub payload: u64,
}

#[derive(Clone, Debug)]
pub enum Operation {
    /// Spawns the entity there, or else moves and revives it. Either way it gets this much mana.
    Place {
        id: u64,
        x: u64,
        mana: u64,
    },
    Kill(u64),
    Despawn(u64),
    Hide {
        entity: u64,
        observer: u64,
    },
    Activate(Request),
    Queue(Request),
    Interrupt(u64),
    SetCooldown {
        id: u64,
        name: &'static str,
        left: u64,
    },
    Tick(u64),
    Restore,
    /// The group is exported, despawned and imported again.
    HandOff(Vec<u64>),
}

impl Spell {
    fn draw(dice: &mut Dice) -> Self {
        Self {
            aim: dice.pick(&[Aim::Anything, Aim::Enemy, Aim::Enemy, Aim::Point]),
            range: dice.pick(&[4, 8]),
            leeway: dice.below(3),
            finish_leeway: dice.pick(&[None, None, Some(0), Some(3)]),
            cost: dice.pick(&[0, 10, 30]),
            cast_time: dice.pick(&[0, 100, 300, 500]),
            cooldown: dice.pick(&[0, 200, 600]),
            shared: [(); 2].map(|()| dice.pick(&[None, None, Some(0), Some(150), Some(400)])),
            min_range: dice.pick(&[0, 0, 2]),
            channel_time: dice.pick(&[0, 0, 300]),
            channel_ticks: dice.pick(&[1, 3]),
            charges: dice.pick(&[1, 1, 3]),
            pays_at_start: dice.one_in(3),
            while_casting: !dice.one_in(3),
            judge_again: !dice.one_in(4),
        }
    }

    pub fn shared_cooldowns(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        SHARED.into_iter().zip(self.shared).filter_map(|(name, time)| Some((name, time?)))
    }

    fn policy(&self) -> AbilityPolicy {
        let policy = match self.aim {
            Aim::Anything => AbilityPolicy::new().with_needs_target(false),
            Aim::Enemy => AbilityPolicy::new().with_targets([Affinity::Hostile]),
            Aim::Point => AbilityPolicy::new().with_needs_point(true),
        };
        let policy = policy.with_range(self.range as f32).with_range_leeway(self.leeway as f32);
        let policy =
            policy.with_min_range(self.min_range as f32).with_judge_again(self.judge_again);
        match self.finish_leeway {
            Some(leeway) => policy.with_finish_range_leeway(leeway as f32),
            None => policy,
        }
    }
}

impl Setup {
    pub fn draw(dice: &mut Dice) -> Self {
        Self { spells: [(); 4].map(|()| Spell::draw(dice)), instant_events: dice.one_in(2) }
    }

    pub fn options(&self) -> AbilityOptions {
        let mut options = AbilityOptions::default().with_instant_events(self.instant_events);
        for (name, spell) in NAMES.into_iter().zip(self.spells) {
            let mut ability = (Ability::new().with_policy(name))
                .with_cost("mana", spell.cost as f64)
                .with_cast_time(Duration::from_millis(spell.cast_time))
                .with_channel_time(Duration::from_millis(spell.channel_time))
                .with_channel_ticks(spell.channel_ticks as u32)
                .with_charges(spell.charges as u32)
                .with_pay_at(if spell.pays_at_start { PayAt::Start } else { PayAt::Finish })
                .with_while_casting(spell.while_casting)
                .with_cooldown(Duration::from_millis(spell.cooldown));
            for (shared, time) in spell.shared_cooldowns() {
                ability = ability.with_shared_cooldown(shared, Duration::from_millis(time));
            }
            options = options.with_policy(name, spell.policy()).with_ability(name, ability);
        }
        options
    }
}

impl Request {
    fn draw(dice: &mut Dice, setup: &Setup) -> Self {
        let spell = dice.below(4) as usize;
        // It is mostly aimed as its policy asks.
        let is_ground = setup.spells[spell].aim == Aim::Point;
        Self {
            spell,
            source: dice.pick(&IDS),
            target: (is_ground == dice.one_in(10)).then(|| dice.pick(&IDS)),
            point: (is_ground != dice.one_in(10)).then(|| dice.below(12)),
            payload: dice.below(1 << 40),
        }
    }

    pub fn activation(&self) -> Activation<u64> {
        let mut activation = Activation::new(NAMES[self.spell], self.source);
        if let Some(target) = self.target {
            activation = activation.on(target);
        }
        if let Some(x) = self.point {
            activation = activation.at(xy([x as f32, 0.0]));
        }
        activation.with_payload(self.payload)
    }
}

impl Operation {
    pub fn draw(dice: &mut Dice, setup: &Setup) -> Self {
        let (id, other) = (dice.pick(&IDS), dice.pick(&IDS));
        match dice.below(100) {
            0..22 => Self::Place { id, x: dice.below(12), mana: dice.pick(&[5, 40, 100]) },
            22..24 => Self::Kill(id),
            24..27 => Self::Despawn(id),
            27..29 => Self::Hide { entity: id, observer: other },
            29..58 => Self::Activate(Request::draw(dice, setup)),
            58..68 => Self::Queue(Request::draw(dice, setup)),
            68..70 => Self::Interrupt(id),
            70..75 => {
                let names = if dice.one_in(2) { &NAMES[..] } else { &SHARED[..] };
                Self::SetCooldown { id, name: dice.pick(names), left: dice.pick(&[0, 300]) }
            }
            75..95 => Self::Tick(dice.pick(&[0, 50, 100, 250])),
            95..97 => Self::Restore,
            _ => Self::HandOff(IDS.into_iter().filter(|_| dice.one_in(2)).collect()),
        }
    }
}
