//! Weapons that choose on a rayon pool.

use parking_lot::Mutex;
use selection_core::{EntityId, Game};
use targeting_core::{Resolution, for_hosts::HostedAttackers};

use crate::{
    bridges::threat_may_drive, pieces::tick::Panics, seams::Seams, simulation::State,
    spans::in_span, threads::for_each_batch,
};

/// Works out each due weapon's first choice on the pool, unless a choice depends on the turns before it.
pub(crate) fn choose_on_pool<'w, 's, Id: EntityId, G: Game>(
    state: &mut State<Id>,
    seams: &Seams<Id, G>,
    game: &G::State<'w, 's>,
) where
    G::State<'w, 's>: Sync,
{
    let (attackers, inputs) = state.split_for_weapons();
    // With a visibility seam, each turn begins with a review of what the attacker's threat table can see.
    let reviews_sight =
        seams.visibility.is_some() && threat_may_drive(inputs.threat, inputs.watchers);
    if attackers.options().resolution() != Resolution::Simultaneous
        || seams.health.is_some()
        || reviews_sight
    {
        return;
    }
    let first_panic = Mutex::new(None);
    in_span!(
        "choose_on_pool",
        attackers.with_batches(|attackers, batches| {
            for_each_batch(batches, |batch| {
                // Lent seams are not `Sync`, so each batch borrows its own.
                let (attack_seams, mut panics) = (seams.for_weapons(), Panics::default());
                let context = inputs.context(seams, &attack_seams, game);
                if !panics.catch(|| attackers.precompute(&context, batch)) {
                    first_panic.lock().get_or_insert(panics);
                }
            });
        })
    );
    first_panic.into_inner().into_iter().for_each(Panics::pass_on);
}
