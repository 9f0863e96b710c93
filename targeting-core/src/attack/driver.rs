//! A tick of auto-attack, handed out one attack at a time.

use core::time::Duration;

use selection_core::{EntityId, EntityState, Game, World, internal::time};

use super::{
    attacker::Turn,
    attackers::Attackers,
    decision::{Context, Decision},
    event::{Attack, AttackEvent, LossReason, Shot, TickReport},
    options::Weapon,
    reservations::Reservation,
    seams::{AttackAction, AttackSeams, Reload},
};

impl<Id: EntityId> Attackers<Id> {
    /// Lets `dt` pass, and picks who is evaluated: the longest-waiting first, up to the budget.
    pub fn begin_tick(&mut self, dt: Duration) {
        self.end_turn();
        self.locks.events.trim(self.options.max_unread_events);
        (self.tick_start, self.now) = (self.now, time::advanced(self.now, dt));
        self.reservations.expire(self.now);
        let budget = self.options.max_updates_per_tick as usize;
        let backlog = self.schedule.list_due(self.now, budget, &mut self.batch);
        self.report = TickReport { backlog, ..TickReport::default() };
    }

    /// The tick's next attack, chosen in the world as it is now. Carry it out before you ask again.
    pub fn next_attack<G: Game>(
        &mut self,
        world: &dyn World<Id>,
        seams: &AttackSeams<'_, Id, G>,
        game: &G::State<'_, '_>,
    ) -> Option<Attack<Id>> {
        let context = Context { world, seams, game };
        loop {
            let mut turn = match self.turn.take() {
                Some(turn) => turn,
                None => self.next_turn()?,
            };
            let attack = match world.entity(turn.attacker) {
                Some(state) if state.alive => self.take_turn(&context, &mut turn, state),
                // The game has not reported it, so do that now.
                Some(_) => {
                    self.kill(turn.attacker);
                    None
                }
                None => {
                    self.remove(turn.attacker);
                    None
                }
            };
            self.turn = Some(turn);
            if attack.is_some() {
                return attack;
            }
            self.end_turn();
        }
    }

    /// What the current tick has done so far.
    pub fn report(&self) -> TickReport {
        self.report
    }

    /// A whole tick, which passes each attack to `action`.
    pub fn tick<G: Game, W: World<Id>>(
        &mut self,
        dt: Duration,
        world: &mut W,
        seams: &AttackSeams<'_, Id, G>,
        action: &mut dyn AttackAction<Id, G, W>,
        game: &mut G::State<'_, '_>,
    ) -> TickReport {
        self.begin_tick(dt);
        while let Some(attack) = self.next_attack(world, seams, game) {
            action.attack(game, world, &attack);
        }
        self.report
    }

    /// Those still to be evaluated in this tick, the next one last.
    #[doc(hidden)] // For targeting-hosting.
    pub fn waiting(&self) -> &[Id] {
        &self.batch
    }

    fn next_turn(&mut self) -> Option<Turn<Id>> {
        loop {
            let attacker = self.batch.pop()?;
            if self
                .attackers
                .get(&attacker)
                .is_some_and(|it| it.due.is_some_and(|due| due <= self.now))
            {
                self.report.evaluated += 1;
                return Some(Turn::new(attacker));
            }
        }
    }

    fn end_turn(&mut self) {
        if let Some(Turn { attacker: id, .. }) = self.turn.take()
            && let Some(attacker) = self.attackers.get_mut(&id)
        {
            self.schedule.update(id, attacker);
        }
    }

    fn take_turn<G: Game>(
        &mut self,
        context: &Context<'_, '_, '_, Id, G>,
        turn: &mut Turn<Id>,
        state: EntityState<Id>,
    ) -> Option<Attack<Id>> {
        loop {
            let cap = self.options.max_attacks_per_tick;
            let attacker = self.attackers.get(&turn.attacker).filter(|it| it.attached)?;
            let at = turn.next_mount(attacker, self.now, cap)?;
            let decision =
                Decision::new(context, self, (turn.attacker, state), &attacker.mounts[at])?;
            let losses = decision.revise(&mut turn.plan, turn.fired);
            let Weapon { cooldown, expected_damage, reservation, .. } = *decision.weapon;

            let mount = &mut self.attackers.get_mut(&turn.attacker)?.mounts[at];
            for (target, why) in losses {
                self.locks.lose(turn.attacker, mount, target, LossReason::Rejected(why));
            }
            for &choice in &turn.plan[turn.fired..] {
                self.locks.acquire(turn.attacker, mount, choice);
            }
            let Some(&(target, rule)) = turn.plan.get(turn.fired) else {
                if turn.fired == 0 {
                    mount.looks_at = time::after(self.now, self.options.rescan);
                    turn.finish_weapon();
                }
                continue;
            };
            if turn.fired == 0 {
                turn.volleys += 1;
                let cooldown = context
                    .seams
                    .cadence
                    .cooldown(context.game, &Reload::new(turn.attacker, mount.slot, cooldown));
                mount.reload(
                    (self.tick_start, self.now),
                    time::nanos(cooldown),
                    turn.volleys >= cap,
                );
            }
            turn.fired += 1;
            let attack = Attack {
                attacker: turn.attacker,
                weapon: mount.slot,
                target,
                rule,
                shot: Shot(self.shots),
            };
            self.record(attack, expected_damage, reservation);
            return Some(attack);
        }
    }

    fn record(&mut self, attack: Attack<Id>, damage: f64, flight: Duration) {
        let Attack { attacker, target, shot, .. } = attack;
        if damage > 0.0 {
            self.reservations.insert(
                shot,
                Reservation { attacker, target, damage, until: time::after(self.now, flight) },
            );
        }
        self.shots = self.shots.wrapping_add(1);
        self.report.attacks += 1;
        self.locks.events.push(AttackEvent::Attacked(attack));
    }
}
