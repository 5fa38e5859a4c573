//! The Director's rules, as a state machine with no threads, clock or callbacks.
//!
//! An event changes what is requested (`intake`). The machine then applies every stored pack again
//! and again until nothing moves (`settle`), `choice` picking a provider for each task and `standing`
//! deciding each contest. Only then does it compare the result with what is running (`commit`), and
//! list the [`Action`]s that close the gap. So a resource that changes hands several times within a
//! decision sees only the outcome, and no task has to remember what to watch.
//!
//! What is `intact` is checked and not searched. A pack that repeats its predecessor's shape skips
//! the decision altogether, and costs only its own length.

mod choice;
mod commit;
mod describe;
mod intact;
mod intake;
#[cfg(test)]
mod overtaking;
#[cfg(test)]
mod properties;
mod settle;
mod standing;

use crate::RunReason;
use choice::Blocker;
use nuclear_ros_core::Time;
use smallvec::SmallVec;
use standing::Claim;
use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

/// Identifies a task type, and the group of providers for it.
pub(crate) type GroupId = usize;
pub(crate) type ProviderId = usize;
pub(crate) type ConditionId = usize;

/// The group whose pack holds a task, or `None` for a root task.
pub(crate) type Requester = Option<GroupId>;

pub(crate) type Data = Arc<dyn Any + Send + Sync>;

type Groups = SmallVec<[GroupId; 4]>;

#[derive(Default)]
pub(crate) struct Machine {
    groups: Vec<Group>,
    providers: Vec<Provider>,
    conditions: Vec<Condition>,
    /// Strongest first, and then in order of arrival. Each is a pack of its own.
    roots: Vec<Request>,
    /// Groups whose provider has yet to answer, and has needs or an old pack that hang on that.
    awaited: Vec<GroupId>,
    /// Whether any task waits for one of those answers. If none does, they need no decision.
    hangs_on_an_answer: bool,
    /// Groups whose Stop is put off, parents first. Each has its requester, if that left with it.
    vacancies: Vec<(GroupId, Requester)>,
    /// Set when the plant shuts down, since a task that started then would never stop.
    is_closed: bool,
    /// Set while a decision that does not settle is being wound down.
    only_releases: bool,
    /// The source of serials, epochs and stamps.
    counter: u64,
    /// What the runtime is to do, in order.
    pub(crate) actions: Vec<Action>,
    /// Whether the tree may look different since this was last cleared.
    pub(crate) changed: bool,
}

#[derive(Default)]
struct Group {
    name: String,
    /// In order of preference.
    providers: Vec<ProviderId>,
    /// Who has the group, as the decision in progress stands.
    holder: Option<Holder>,
    /// What the runtime has been told is running.
    active: Option<Active>,
    /// The subtasks. They outlive a change of task or provider, until the next pack.
    pack: Vec<Request>,
    /// The last task, while its Stop is put off for a provider that is about to request the group.
    departed: Option<Ticket>,
    /// It binds only while its pusher is the stronger.
    push: Option<Push>,
    /// Groups whose holder needs this one, and perhaps some whose holder no longer does.
    needed_by: Groups,
    /// Whether it is in the machine's `awaited`.
    is_awaited: bool,
    /// Whether its last holder was released because a condition stopped holding.
    lost_to_condition: bool,
    /// Equals the current stamp if an earlier task of the pack being applied has claimed the group.
    claimed_at: u64,
    /// Likewise, if a task of that pack was given the group.
    placed_at: u64,
}

pub(crate) struct Provider {
    pub(crate) group: GroupId,
    pub(crate) name: String,
    pub(crate) needs: Vec<GroupId>,
    pub(crate) when: Vec<ConditionId>,
    pub(crate) enabled: bool,
}

struct Condition {
    /// As in `Stability ≥ Standing`.
    text: String,
    holds: bool,
    /// The providers that promise to make it hold.
    causes: Vec<ProviderId>,
}

/// A task's data. The serial tells apart two requests, even with equal data.
#[derive(Clone)]
pub(crate) struct Instance {
    pub(crate) serial: u64,
    pub(crate) data: Data,
}

/// A task in a pack.
pub(crate) struct Request {
    pub(crate) group: GroupId,
    priority: i32,
    optional: bool,
    name: Option<Cow<'static, str>>,
    pub(crate) task: Instance,
    status: Status,
    /// Its provider failed, and it is not tried again until it is requested anew.
    failed: bool,
}

enum Status {
    Running,
    /// It keeps its group, but its provider is not given its newest data yet.
    Deferred,
    Waiting(Blocker),
}

struct Holder {
    claim: Claim,
    provider: ProviderId,
    /// That of its request, or of the running task if the request is deferred.
    serial: u64,
    /// Every group that the provider needs, directly or not.
    needs: Vec<GroupId>,
    /// Whether the first provider was chosen, here and for every need.
    is_preferred: bool,
}

struct Active {
    requester: Requester,
    provider: ProviderId,
    task: Instance,
    /// New with each change of requester or provider. An answer from another epoch is stale.
    epoch: u64,
    /// Where the task is in its pack.
    position: usize,
    /// That of the task when its provider was last given it.
    strength: (bool, i32),
    has_answered: bool,
    /// The serial of the newest task whose own run has ended. Other triggers can overtake that run.
    told: Option<u64>,
    /// The serial of the newest task that a pack has answered.
    answered: u64,
    /// The serial of the task that the provider said it was done with.
    done: Option<u64>,
    /// When to run the provider again, in timer time.
    wait: Option<Time>,
}

/// Binds a group to a provider that causes a condition, on another task's behalf.
#[derive(Clone, Copy, PartialEq)]
struct Push {
    pusher: Claim,
    provider: ProviderId,
}

/// Says which task a run was for, so that its answer can be judged.
#[derive(Clone)]
pub(crate) struct Ticket {
    pub(crate) group: GroupId,
    pub(crate) epoch: u64,
    pub(crate) task: Instance,
    pub(crate) reason: RunReason,
    /// The subtask whose end or failure is the reason.
    pub(crate) subtask: Option<GroupId>,
}

pub(crate) enum Action {
    /// Run all of the group's Start reactions.
    Start(Ticket),
    Provide(ProviderId, Ticket),
    /// Run all of the group's Stop reactions.
    Stop(Ticket),
    /// Call [`Machine::wake`] at this timer time.
    Wait(GroupId, Time),
}

/// How a run ended.
pub(crate) enum Answer {
    /// The complete new set of subtasks, and when to run again.
    Tasks(Vec<Request>, Option<Time>),
    Done,
    /// Nothing changes. Also the answer of a run that was dropped.
    Continue,
    Failed,
}

/// What a provider can know of a task type.
#[derive(Clone, Copy)]
pub(crate) struct Usage {
    pub(crate) requested: bool,
    pub(crate) running: bool,
    pub(crate) done: bool,
    pub(crate) failed: bool,
}

impl Request {
    pub(crate) fn new(
        group: GroupId,
        data: Data,
        priority: i32,
        optional: bool,
        name: Option<Cow<'static, str>>,
    ) -> Self {
        Self {
            group,
            priority,
            optional,
            name,
            task: Instance { serial: 0, data },
            status: Status::Waiting(Blocker::NoProvider(group)),
            failed: false,
        }
    }
}

/// # Declaring
impl Machine {
    pub(crate) fn add_group(&mut self, name: String) -> GroupId {
        self.groups.push(Group {
            name,
            ..Group::default()
        });
        self.groups.len() - 1
    }

    pub(crate) fn add_condition(&mut self, text: String) -> ConditionId {
        let causes = Vec::new();
        self.conditions.push(Condition {
            text,
            holds: false,
            causes,
        });
        self.conditions.len() - 1
    }

    pub(crate) fn add_provider(&mut self, provider: Provider) -> ProviderId {
        self.groups[provider.group]
            .providers
            .push(self.providers.len());
        self.providers.push(provider);
        self.providers.len() - 1
    }

    pub(crate) fn add_cause(&mut self, condition: ConditionId, provider: ProviderId) {
        self.conditions[condition].causes.push(provider);
    }

    /// Takes effect with the next decision.
    pub(crate) fn remove_provider(&mut self, provider: ProviderId) {
        self.providers[provider].enabled = false;
        let group = &mut self.groups[self.providers[provider].group];
        group.providers.retain(|&other| other != provider);
    }

    /// Takes effect with the next decision. Returns whether that is a change.
    pub(crate) fn set_condition(&mut self, condition: ConditionId, holds: bool) -> bool {
        std::mem::replace(&mut self.conditions[condition].holds, holds) != holds
    }
}

/// # Asking
impl Machine {
    /// Whether no task is requested.
    pub(crate) fn is_idle(&self) -> bool {
        self.roots.is_empty()
    }

    pub(crate) fn has_provider(&self, group: GroupId) -> bool {
        !self.groups[group].providers.is_empty()
    }

    /// A ticket for a run of `provider` that something else has triggered, if it is the active one.
    pub(crate) fn ticket_of(&self, provider: ProviderId) -> Option<Ticket> {
        let group = self.providers[provider].group;
        let active = self.groups[group].active.as_ref()?;
        (active.provider == provider).then(|| active.ticket(group, RunReason::OtherTrigger))
    }

    pub(crate) fn usage(&self, requester: Requester, group: GroupId) -> Usage {
        let active = self.groups[group].active.as_ref();
        let request = self
            .pack(requester)
            .iter()
            .find(|request| request.group == group);
        Usage {
            requested: request.is_some(),
            running: active.is_some_and(|active| active.requester == requester),
            done: active.is_some_and(|active| active.done.is_some()),
            failed: request.is_some_and(|request| request.failed),
        }
    }

    fn pack(&self, requester: Requester) -> &[Request] {
        requester.map_or(&self.roots, |group| &self.groups[group].pack)
    }

    fn pack_mut(&mut self, requester: Requester) -> &mut Vec<Request> {
        match requester {
            Some(group) => &mut self.groups[group].pack,
            None => &mut self.roots,
        }
    }

    fn await_answer(&mut self, group: GroupId) {
        if !std::mem::replace(&mut self.groups[group].is_awaited, true) {
            self.awaited.push(group);
        }
    }

    /// Strikes those that have answered, or left, from `awaited`. Returns whether there were any.
    fn forget_answered(&mut self) -> bool {
        let before = self.awaited.len();
        self.awaited.retain(|&group| {
            let group = &mut self.groups[group];
            group.is_awaited = group.awaits_answer();
            group.is_awaited
        });
        self.awaited.len() < before
    }

    fn next_number(&mut self) -> u64 {
        self.counter += 1;
        self.counter
    }
}

impl Group {
    /// Whether its provider has `need` reserved, provided that its task is in the tree.
    fn reserves(&self, need: GroupId) -> bool {
        let holder = self.holder.as_ref();
        self.is_awaited
            && self.awaits_answer()
            && holder.is_some_and(|holder| holder.needs.contains(&need))
    }

    /// Ends its task, and returns what was running.
    fn vacate(&mut self) -> Option<Active> {
        self.pack.clear();
        self.lost_to_condition = false;
        self.active.take()
    }

    fn is_held_by(&self, requester: Requester) -> bool {
        self.holder
            .as_ref()
            .is_some_and(|holder| holder.claim.requester == requester)
    }

    /// Whether its provider has been given the request with this serial.
    fn runs(&self, serial: u64) -> bool {
        let active = self.active.as_ref();
        active.is_some_and(|active| active.task.serial == serial)
    }

    fn runs_for(&self, requester: Requester) -> bool {
        self.active
            .as_ref()
            .is_some_and(|active| active.requester == requester)
    }

    /// Whether its provider, as the decision stands, has not answered since it got the group or its
    /// task grew stronger.
    fn awaits_answer(&self) -> bool {
        self.holder.as_ref().is_some_and(|holder| {
            let active = self.active.as_ref();
            !active.is_some_and(|active| {
                active.has_answered && active.continues_as(holder) && !active.is_raised_by(holder)
            })
        })
    }
}

impl Active {
    fn ticket(&self, group: GroupId, reason: RunReason) -> Ticket {
        let (epoch, task) = (self.epoch, self.task.clone());
        Ticket {
            group,
            epoch,
            task,
            reason,
            subtask: None,
        }
    }

    /// Notes the end of a run. Returns whether its pack is to be discarded for a newer task's.
    fn hear(&mut self, ticket: &Ticket, answer: &Answer) -> bool {
        let serial = ticket.task.serial;
        self.has_answered = true;
        if matches!(ticket.reason, RunReason::NewTask | RunReason::Pushed) {
            self.told = self.told.max(Some(serial));
        }
        if matches!(answer, Answer::Tasks(..)) {
            self.answered = self.answered.max(serial);
        }
        serial < self.answered
    }

    /// Whether the holder brings a new and stronger task.
    fn is_raised_by(&self, holder: &Holder) -> bool {
        holder.serial != self.task.serial && holder.claim.strength() > self.strength
    }

    fn continues_as(&self, holder: &Holder) -> bool {
        self.requester == holder.claim.requester && self.provider == holder.provider
    }
}
