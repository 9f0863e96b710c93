//! Whether a weapon that has chosen fires. Like choosing, this calls hooks and changes nothing.

use core::time::Duration;

use selection_core::{EntityId, Game, Status, World};
use targeting_support::time::Time;

use super::{
    search::TargetSearch,
    volley::{Choice, Volley},
    world::AttackWorld,
};
use crate::attack::{
    loadout::HoldReason,
    seams::{FireGate, Reload},
    weapon::{Traverse, Turret},
};

/// What a weapon does with the volley that it has chosen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decision {
    pub(crate) verdict: Verdict,
    /// Where a turret with a target points and turns from now on.
    pub(crate) turret: Option<Turret>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Verdict {
    /// It fires the volley's next shot.
    Fire {
        /// The cooldown that starts, if a volley does.
        cooldown: Option<Duration>,
        /// The damage that the shot reserves against its target.
        reserves: f64,
    },
    /// It starts this cooldown, and fires after its wind-up.
    WindUp { cooldown: Duration },
    /// Its wind-up is over, and it cannot land.
    Cancel,
    /// It has no shot now: it has no target, is reloading, or is held for this reason.
    Wait(Option<HoldReason>),
}

impl<Id: EntityId, G: Game, W: AttackWorld<Id>> TargetSearch<'_, '_, '_, Id, G, W> {
    #[inline]
    pub(crate) fn decide(&self, volley: &Volley<Id>, now: Time) -> Decision {
        let (seams, game) = (self.context.seams, self.context.view.game);
        if self.mount.is_winding_up() {
            let landing = volley.next().filter(|_| !self.is_stopped());
            let verdict = landing.map_or(Verdict::Cancel, |next| Verdict::Fire {
                cooldown: None,
                reserves: self.reserves(next),
            });
            return Decision { verdict, turret: None };
        }
        let Some(next) = volley.next() else {
            let hold = volley.is_waiting.then_some(HoldReason::OutOfReach);
            return Decision { verdict: Verdict::Wait(hold), turret: None };
        };
        // The cooldown, the turret and the gate count only at the start of a volley.
        if volley.fired > 0 {
            let verdict = match self.is_stopped() {
                true => Verdict::Wait(None),
                false => Verdict::Fire { cooldown: None, reserves: self.reserves(next) },
            };
            return Decision { verdict, turret: None };
        }
        let turret = Traverse::of(self.weapon).map(|traverse| self.turn_to(next, traverse, now));
        let is_gated = |gate: &dyn FireGate<Id, G>| {
            self.find(next.target, next.slot)
                .is_ok_and(|target| !gate.may_fire(game, &self.pair(&target)))
        };
        let verdict = if volley.is_tracking {
            Verdict::Wait(Some(HoldReason::OutOfReach))
        } else if turret.is_some_and(|turret| turret.angle != turret.goal) {
            Verdict::Wait(Some(HoldReason::Turning))
        } else if self.mount.ready_at > now {
            Verdict::Wait(None)
        } else if self.is_stopped() || seams.gate.is_some_and(is_gated) {
            Verdict::Wait(Some(HoldReason::Gated))
        } else {
            let reload = Reload::new(self.attacker.id, self.mount.slot, self.weapon.cooldown);
            let cooldown = seams.cadence.cooldown(game, &reload);
            match self.weapon.windup.is_zero() {
                true => Verdict::Fire { cooldown: Some(cooldown), reserves: self.reserves(next) },
                false => Verdict::WindUp { cooldown },
            }
        };
        Decision { verdict, turret }
    }

    #[inline]
    fn is_stopped(&self) -> bool {
        self.suffers(Status::DISARMED) || self.context.world.is_busy(self.attacker.id)
    }

    #[inline]
    fn reserves(&self, shot: Choice<Id>) -> f64 {
        if self.context.seams.health.is_none() {
            return self.weapon.expected_damage;
        }
        self.find(shot.target, shot.slot).map_or(0.0, |target| self.expected_damage(&target))
    }

    fn turn_to(&self, choice: Choice<Id>, traverse: Traverse, now: Time) -> Turret {
        let turret = self.mount.turret.as_deref().copied().unwrap_or(Turret::at_rest(now));
        let target = self.find(choice.target, choice.slot).ok();
        let up = self.context.view.world.up_axis();
        let bearing =
            target.and_then(|target| self.reach.muzzle.bearing_to(target.state.position, up));
        match bearing {
            Some(bearing) if self.mount.targets.first() == Some(&choice.target) => {
                turret.following(bearing, now, traverse)
            }
            Some(bearing) => turret.redirected(bearing, now, traverse),
            // Whatever is straight above needs no turn.
            None => turret.redirected(turret.angle_at(now, traverse), now, traverse),
        }
    }
}
