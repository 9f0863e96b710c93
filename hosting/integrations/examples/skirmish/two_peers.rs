//! The battle between two real ggrs peers, over a network in memory that delays and loses packets.

use std::{
    cell::RefCell,
    collections::{BTreeMap, VecDeque},
    rc::Rc,
    thread,
    time::Duration,
};

use ggrs::{GgrsRequest, Message, NonBlockingSocket, P2PSession, PlayerType, SessionState};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::{
    army,
    commands::Command,
    field::FRAME,
    game::{Skirmish, built_in_config},
    rollback::{PREDICTION_WINDOW, SavedFrames, Session, session_builder},
};

const FRAMES: i32 = 400;
/// The peer that plays each team.
const PEER_OF_TEAM: [usize; 3] = [0, 1, 1];

struct Network {
    step: u32,
    loss: f64,
    dice: Pcg64,
    /// For each peer, the packets on their way to it and the step in which each arrives.
    packets: [VecDeque<(u32, Message)>; 2],
}

struct Socket {
    peer: usize,
    network: Rc<RefCell<Network>>,
}

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, &peer: &usize) {
        let Network { step, loss, dice, packets } = &mut *self.network.borrow_mut();
        if !dice.random_bool(*loss) {
            packets[peer].push_back((*step + dice.random_range(2..6), message.clone()));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let Network { step, packets, .. } = &mut *self.network.borrow_mut();
        let packets = &mut packets[self.peer];
        let arrived = packets.iter().take_while(|(arrival, _)| arrival <= step).count();
        packets.drain(..arrived).map(|(_, message)| (1 - self.peer, message)).collect()
    }
}

struct Peer {
    session: P2PSession<Session>,
    game: Skirmish,
    saved: SavedFrames,
    /// The inputs with which each frame was last played, and the checksum after it.
    played: BTreeMap<i32, (Vec<Command>, u128)>,
    longest_rollback: i32,
}

fn new_game() -> Skirmish {
    Skirmish::new(&built_in_config(), &army::generate()).unwrap()
}

impl Peer {
    fn new(peer: usize, network: &Rc<RefCell<Network>>) -> Self {
        // A busy machine must not look like a peer that has left.
        let mut builder =
            session_builder().unwrap().with_disconnect_timeout(Duration::from_secs(600));
        for (team, player) in PEER_OF_TEAM.into_iter().enumerate() {
            let kind = if player == peer { PlayerType::Local } else { PlayerType::Remote(player) };
            builder = builder.add_player(kind, team).unwrap();
        }
        let session =
            builder.start_p2p_session(Socket { peer, network: Rc::clone(network) }).unwrap();
        let game = new_game();
        Self {
            session,
            saved: SavedFrames::new(&game),
            game,
            played: BTreeMap::new(),
            longest_rollback: 0,
        }
    }

    fn frame(&self) -> i32 {
        (self.game.field.now.as_nanos() / FRAME.as_nanos()) as i32
    }

    fn step(&mut self) {
        let commands = self.game.script(self.session.current_frame() as u32);
        for team in self.session.local_player_handles() {
            self.session.add_local_input(team, commands[team]).unwrap();
        }
        for request in self.session.advance_frame().unwrap() {
            let before = self.frame();
            let inputs = match &request {
                GgrsRequest::AdvanceFrame { inputs } => {
                    Some(inputs.iter().map(|input| input.0).collect())
                }
                _ => None,
            };
            self.saved.serve(&mut self.game, request).unwrap();
            self.longest_rollback = self.longest_rollback.max(before - self.frame());
            self.played.extend(inputs.map(|inputs| (before, (inputs, self.game.checksum()))));
        }
    }
}

#[test]
fn two_peers_agree_with_a_straight_game_through_delay_and_loss() {
    let network =
        Network { step: 0, loss: 0.0, dice: Pcg64::seed_from_u64(1), packets: Default::default() };
    let network = Rc::new(RefCell::new(network));
    let mut peers = [0, 1].map(|peer| Peer::new(peer, &network));
    while peers.iter().any(|peer| peer.session.current_state() != SessionState::Running) {
        network.borrow_mut().step += 1;
        peers.iter_mut().for_each(|peer| peer.session.poll_remote_clients());
    }

    network.borrow_mut().loss = 0.15;
    // The second peer starts late, so the first fills its whole window before it learns of the other's first order.
    (0..10).for_each(|_| peers[0].step());
    // A frame is final once a whole window has been played after it.
    while peers.iter().any(|peer| peer.frame() <= FRAMES + PREDICTION_WINDOW as i32) {
        network.borrow_mut().step += 1;
        let before = peers.each_ref().map(Peer::frame);
        peers.iter_mut().for_each(Peer::step);
        if before == peers.each_ref().map(Peer::frame) {
            // Both wait for lost packets, which ggrs sends again by the wall's clock.
            thread::sleep(Duration::from_millis(5));
            assert!(network.borrow().step < 10_000, "the peers are stuck at frames {before:?}");
        }
    }

    assert_eq!(peers[0].longest_rollback, PREDICTION_WINDOW as i32);
    let mut straight = new_game();
    for frame in 0..FRAMES {
        let (inputs, checksum) = &peers[0].played[&frame];
        straight.advance(inputs.iter().copied()).unwrap();
        assert_eq!(straight.checksum(), *checksum, "frame {frame}");
        assert_eq!(peers[0].played[&frame], peers[1].played[&frame], "frame {frame}");
    }
    assert!(straight.field.tally.hits > 0);
}
