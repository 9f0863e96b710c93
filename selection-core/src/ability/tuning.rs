//! An ability's numbers for one activation, and the hook through which the game adjusts them.

use core::time::Duration;

use smallvec::SmallVec;

use super::definition::{Ability, AbilityPolicy};
use crate::game::Game;

/// The hook that adjusts an ability's numbers, for haste, ranks, talents and cooldown reduction.
///
/// A closure `|game, tuning| {}` implements it. It is called each time an activation is checked,
/// and must give the same numbers for the same state.
///
/// ```
/// use selection_core::{AbilitySeams, Tuning};
///
/// let haste = [0.0, 0.5];
/// let talents = |_: &(), tuning: &mut Tuning<'_, usize>| {
///     tuning.cast_time = tuning.cast_time.div_f64(1.0 + haste[tuning.source]);
///     let rank = tuning.payload as f64;
///     tuning.costs_mut().for_each(|(_, amount)| *amount += 5.0 * rank);
/// };
/// let seams = AbilitySeams::<usize>::new().with_tuning(&talents);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no `AbilityTuning` for this id type and game",
    label = "not a `AbilityTuning`",
    note = "on a host, give a closure `|game, tuning|` to `tuning_fn`, which infers its types"
)]
pub trait AbilityTuning<Id, G: Game = ()> {
    /// Changes whichever numbers differ for this source and payload.
    fn adjust(&self, game: &G::State<'_, '_>, tuning: &mut Tuning<'_, Id>);
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &mut Tuning<'_, Id>)> AbilityTuning<Id, G> for F {
    fn adjust(&self, game: &G::State<'_, '_>, tuning: &mut Tuning<'_, Id>) {
        self(game, tuning);
    }
}

/// The numbers of one activation, which your [`AbilityTuning`] hook may change.
///
/// A range or a cost below 0 counts as 0. A NaN leaves the ability's own value in place.
#[derive(Clone, Debug)]
pub struct Tuning<'a, Id> {
    /// The ability's name.
    pub ability: &'a str,
    /// The caster.
    pub source: Id,
    /// Your number from the activation.
    pub payload: u64,
    /// The cast time. Zero means that there is none.
    pub cast_time: Duration,
    /// The channel time. A channel that you cut to zero still applies all its ticks.
    pub channel_time: Duration,
    /// The ability's own cooldown, with any `cooldown_stat_id` already applied.
    pub cooldown: Duration,
    /// The range from the ability's policy, or `None` for unlimited range.
    pub range: Option<f32>,
    definition: &'a Ability,
    numbers: Numbers,
}

impl<'a, Id> Tuning<'a, Id> {
    /// Creates a value with the definition's own numbers and no range, for testing your hook.
    pub fn new(ability: &'a str, definition: &'a Ability, source: Id) -> Self {
        Self::of(ability, definition, source, Numbers::of(definition, &AbilityPolicy::new()))
    }

    /// Lists each cost's attribute, with its amount for you to change.
    pub fn costs_mut(&mut self) -> impl Iterator<Item = (&'a str, &mut f64)> {
        self.definition.costs().map(|(attribute, _)| attribute).zip(&mut self.numbers.costs)
    }

    /// Lists each shared cooldown's name, with its duration for you to change.
    pub fn shared_cooldowns_mut(&mut self) -> impl Iterator<Item = (&'a str, &mut Duration)> {
        self.definition.shared_cooldowns().map(|(name, _)| name).zip(&mut self.numbers.shared)
    }

    pub(super) fn of(
        ability: &'a str,
        definition: &'a Ability,
        source: Id,
        numbers: Numbers,
    ) -> Self {
        let Numbers { cast_time, channel_time, cooldown, range, .. } = numbers;
        let channel_time = channel_time.unwrap_or_default();
        Self {
            ability,
            source,
            payload: 0,
            cast_time,
            channel_time,
            cooldown,
            range,
            definition,
            numbers,
        }
    }

    /// The numbers as the game has left them, made valid.
    pub(super) fn into_numbers(self) -> Numbers {
        let Self { cast_time, channel_time, cooldown, range, definition, mut numbers, .. } = self;
        for (amount, (_, own)) in numbers.costs.iter_mut().zip(definition.costs()) {
            *amount = if amount.is_nan() { own } else { amount.max(0.0) };
        }
        let range = match range {
            Some(range) if range.is_nan() => numbers.range,
            range => range.map(|range| range.clamp(0.0, f32::MAX)),
        };
        let is_channel = numbers.channel_time.is_some() || !channel_time.is_zero();
        Numbers {
            cast_time,
            channel_time: is_channel.then_some(channel_time),
            cooldown,
            range,
            ..numbers
        }
    }
}

/// All that the game can adjust. The rules read these, and never the definition's own.
#[derive(Clone, Debug)]
pub(crate) struct Numbers {
    pub(crate) cast_time: Duration,
    /// `None` for an ability that is no channel.
    pub(crate) channel_time: Option<Duration>,
    pub(crate) cooldown: Duration,
    pub(crate) range: Option<f32>,
    /// In the order of the definition's costs.
    pub(crate) costs: SmallVec<[f64; 4]>,
    /// In the order of its shared cooldowns.
    pub(crate) shared: SmallVec<[Duration; 2]>,
}

impl Numbers {
    pub(crate) fn of(ability: &Ability, policy: &AbilityPolicy) -> Self {
        Self {
            cast_time: ability.cast_time,
            channel_time: Some(ability.channel_time).filter(|time| !time.is_zero()),
            cooldown: ability.cooldown,
            range: policy.range,
            costs: ability.costs().map(|(_, amount)| amount).collect(),
            shared: ability.shared_cooldowns().map(|(_, time)| time).collect(),
        }
    }

    pub(crate) fn is_instant(&self) -> bool {
        self.cast_time.is_zero() && self.channel_time.is_none()
    }

    /// Each cost that is above 0, with its attribute.
    pub(crate) fn costs_of<'a>(
        &'a self,
        ability: &'a Ability,
    ) -> impl Iterator<Item = (&'a str, f64)> {
        let costs =
            ability.costs().zip(&self.costs).map(|((attribute, _), &amount)| (attribute, amount));
        costs.filter(|&(_, amount)| amount > 0.0)
    }
}
