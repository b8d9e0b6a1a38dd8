//! What the clients and the faults share: the clock, where the nodes are, and the history being made.

use std::{
    cell::{Cell, RefCell},
    collections::HashSet,
    net::SocketAddr,
    time::{Duration, Instant},
};

use plenum::wire::Event;

use super::{
    history::{History, Member, Micros, Operation, Outcome, Request, Seq},
    text,
};
use crate::agents::Room;

const LOOK_INTERVAL: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Running,
    /// Writers finish what they began.
    Finishing,
    /// Nothing more is written, and pollers and subscribers take what is left.
    Draining,
}

#[derive(Default)]
pub struct Node {
    /// None while it is down, as its port may then be another program's.
    pub address: Cell<Option<SocketAddr>>,
    /// The start of the latest write that it committed.
    pub committed_micros: Cell<Micros>,
}

pub struct Place {
    pub room: Room,
    pub history: RefCell<History>,
    /// Known once the run is draining.
    pub final_head: Cell<Seq>,
    digests_shown: RefCell<HashSet<u64>>,
}

pub struct World {
    pub nodes: Vec<Node>,
    pub places: Vec<Place>,
    pub phase: Cell<Phase>,
    /// A third of the clients, by their number's remainder, stop in mid-request and read nothing.
    pub stalled_third: Cell<Option<u64>>,
    pub clients_stalled: Cell<u64>,
    pub operations: Cell<u64>,
    pub operations_ok: Cell<u64>,
    last_number: Cell<u32>,
    began: Instant,
}

impl World {
    pub fn new(nodes: usize, rooms: Vec<Room>) -> Self {
        let place = |room: Room| Place {
            history: RefCell::new(History { room: room.name.clone(), ..History::default() }),
            room,
            final_head: Cell::new(Seq::MAX),
            digests_shown: RefCell::default(),
        };
        Self {
            nodes: (0..nodes).map(|_| Node::default()).collect(),
            places: rooms.into_iter().map(place).collect(),
            phase: Cell::new(Phase::Running),
            stalled_third: Cell::new(None),
            clients_stalled: Cell::new(0),
            operations: Cell::new(0),
            operations_ok: Cell::new(0),
            last_number: Cell::new(0),
            began: Instant::now(),
        }
    }

    pub fn now_micros(&self) -> Micros {
        self.began.elapsed().as_micros() as Micros
    }

    /// For a text or a key.
    pub fn fresh_number(&self) -> u32 {
        self.last_number.update(|number| number + 1);
        self.last_number.get()
    }

    /// Records an operation before it is sent, so that it is there even if its client never returns.
    pub fn begin(&self, place: &Place, member: Member, node: usize, by_socket: bool, request: Request) -> usize {
        let (operations, outcome) = (&mut place.history.borrow_mut().operations, request.unanswered());
        let (node, start_micros) = (node as u8, self.now_micros());
        operations.push(Operation {
            member,
            node,
            by_socket,
            start_micros,
            end_micros: start_micros,
            request,
            outcome,
        });
        self.operations.update(|count| count + 1);
        operations.len() - 1
    }

    /// Without an outcome, it stays unanswered.
    pub fn end(&self, place: &Place, number: usize, outcome: Option<Outcome>) {
        let operation = &mut place.history.borrow_mut().operations[number];
        operation.end_micros = self.now_micros();
        if let Some(outcome) = outcome {
            self.operations_ok.update(|count| count + u64::from(matches!(outcome, Outcome::Ok(_))));
            operation.outcome = outcome;
            if operation.acknowledged().is_some() {
                self.nodes[operation.node as usize].committed_micros.update(|at| at.max(operation.start_micros));
            }
        }
    }
}

impl Place {
    /// Notes that a client was shown this event.
    pub fn show(&self, event: &Event) -> Seq {
        // An amended event is shown with another text than the log has.
        if !(event.cut || event.corrected || event.retracted)
            && self.digests_shown.borrow_mut().insert(text::digest_of(event))
        {
            self.history.borrow_mut().shown.push(text::entry(&self.room, event));
        }
        event.seq as Seq
    }
}

/// False if the patience ran out first.
pub async fn wait_until(patience: Duration, mut is_so: impl FnMut() -> bool) -> bool {
    let began = Instant::now();
    while !is_so() {
        if began.elapsed() > patience {
            return false;
        }
        tokio::time::sleep(LOOK_INTERVAL).await;
    }
    true
}
