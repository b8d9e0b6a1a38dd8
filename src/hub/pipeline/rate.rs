//! Rate limits. They protect the hub from a runaway client; they are not there to quiet a room.

use std::{
    hash::Hash,
    net::IpAddr,
    num::NonZeroU32,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock};
use quick_cache::sync::Cache;

use crate::{
    rules::PersonId,
    wire::{Code, Refusal},
    work::Share,
};

const REGISTRATIONS_PER_HOUR: u32 = 1000;
const PASSWORDS_PER_HOUR: u32 = 120;
const STARTS_PER_HOUR: u32 = 60;
/// To reception's model, which the operator pays for.
const QUESTIONS_PER_HOUR: u32 = 30;
const ALL_QUESTIONS_PER_HOUR: u32 = 300;
/// Callers that have gone quiet are forgotten after this many checks.
const CHECKS_PER_CLEANUP: u32 = 100_000;
const SHARES: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Caller {
    Participant(PersonId),
    Address(IpAddr),
}

impl Caller {
    pub fn of(who: Option<PersonId>, peer: IpAddr) -> Self {
        who.map_or(Self::Address(subscriber(peer)), Self::Participant)
    }
}

pub struct Rates {
    shares: Option<Cache<Caller, Arc<Share>>>,
    starts: Limit<IpAddr>,
    by_participant: Limit<PersonId>,
    by_address: Limit<IpAddr>,
    registrations: Limit<IpAddr>,
    passwords: Limit<IpAddr>,
    questions_by_participant: Limit<PersonId>,
    questions_by_address: Limit<IpAddr>,
    all_questions: Limit<()>,
}

impl Rates {
    pub fn new(requests_per_sec: u32) -> Self {
        let requests = NonZeroU32::new(requests_per_sec).map(Quota::per_second);
        let hourly = |count| requests.and(NonZeroU32::new(count)).map(Quota::per_hour);
        Self {
            shares: requests.map(|_| Cache::new(SHARES)),
            starts: Limit::new(hourly(STARTS_PER_HOUR), "new identities and devices an hour from one address"),
            by_participant: Limit::new(requests, "requests a second"),
            by_address: Limit::new(requests, "requests a second without a valid token"),
            registrations: Limit::new(hourly(REGISTRATIONS_PER_HOUR), "registrations an hour from one address"),
            passwords: Limit::new(hourly(PASSWORDS_PER_HOUR), "passwords an hour from one address"),
            questions_by_participant: Limit::new(hourly(QUESTIONS_PER_HOUR), "questions an hour"),
            questions_by_address: Limit::new(hourly(QUESTIONS_PER_HOUR), "questions an hour from one address"),
            all_questions: Limit::new(hourly(ALL_QUESTIONS_PER_HOUR), "questions an hour for the whole hub"),
        }
    }

    pub fn share_of(&self, caller: Caller) -> Option<Arc<Share>> {
        self.shares.as_ref()?.get_or_insert_with(&caller, || Ok::<_, ()>(Arc::default())).ok()
    }

    pub fn request_by(&self, who: PersonId) -> Result<(), Refusal> {
        self.by_participant.check(&who)
    }

    pub fn request_from(&self, peer: IpAddr) -> Result<(), Refusal> {
        self.by_address.check(&subscriber(peer))
    }

    pub fn registration_from(&self, peer: IpAddr) -> Result<(), Refusal> {
        self.registrations.check(&subscriber(peer))
    }

    pub fn start_from(&self, peer: IpAddr) -> Result<(), Refusal> {
        self.starts.check(&subscriber(peer))
    }

    /// The address counts with a token too, as identities are free.
    pub fn question(&self, who: Option<PersonId>, peer: IpAddr) -> Result<(), Refusal> {
        who.iter().try_for_each(|who| self.questions_by_participant.check(who))?;
        self.questions_by_address.check(&subscriber(peer))?;
        self.all_questions.check(&())
    }

    pub fn password_from(&self, peer: IpAddr) -> Result<(), Refusal> {
        self.passwords.check(&subscriber(peer))
    }
}

/// Whoever has one IPv6 address has its whole /64.
fn subscriber(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(address) => IpAddr::V6((address.to_bits() >> 64 << 64).into()),
    }
}

struct Limit<K: Hash + Eq + Clone> {
    limiter: Option<DefaultKeyedRateLimiter<K>>,
    unit: &'static str,
    checks: AtomicU32,
}

impl<K: Hash + Eq + Clone> Limit<K> {
    fn new(quota: Option<Quota>, unit: &'static str) -> Self {
        Self { limiter: quota.map(RateLimiter::keyed), unit, checks: AtomicU32::new(1) }
    }

    fn check(&self, key: &K) -> Result<(), Refusal> {
        let Some(limiter) = &self.limiter else { return Ok(()) };
        if self.checks.fetch_add(1, Ordering::Relaxed).is_multiple_of(CHECKS_PER_CLEANUP) {
            limiter.retain_recent();
        }
        limiter.check_key(key).map_err(|denied| {
            let detail = format!("The limit is {} {}. Nothing was done.", denied.quota().burst_size(), self.unit);
            let mut refusal = Code::RateLimited.because(detail);
            refusal.retry_after_secs = Some(denied.wait_time_from(limiter.clock().now()).as_secs() + 1);
            refusal
        })
    }
}
