//! Invariants of the machine, over random providers and random events. Runs answer late and in any
//! order between groups, as they do on threads.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::collections::VecDeque;

const GROUPS: usize = 7;
const CONDITIONS: usize = 3;

#[derive(Clone, Debug)]
struct Declared {
    group: GroupId,
    needs: Vec<GroupId>,
    when: Vec<ConditionId>,
    causes: Option<ConditionId>,
}

type Wish = (GroupId, i32, bool);

#[derive(Clone, Debug)]
enum Event {
    Request(Wish),
    Withdraw(GroupId),
    Flip(ConditionId, bool),
    Toggle(usize),
    /// The oldest run of the so-manieth group that has one ends.
    End(usize, Ending),
}

#[derive(Clone, Debug)]
enum Ending {
    Pack(Vec<Wish>),
    /// Asks for what it needs, and emits what it causes.
    AsDeclared,
    Done,
    Continue,
    Failed,
}

fn declared() -> impl Strategy<Value = Declared> {
    let few = |range| prop_oneof![Just(vec![]), prop::collection::vec(range, 1..3)];
    (
        0..GROUPS,
        few(0..GROUPS),
        few(0..CONDITIONS),
        prop::option::of(0..CONDITIONS),
    )
        .prop_map(|(group, needs, when, causes)| Declared {
            group,
            needs,
            when,
            causes,
        })
}

fn event() -> impl Strategy<Value = Event> {
    let wish = || (0..GROUPS, 0..3, prop::bool::weighted(0.3));
    let ending = prop_oneof![
        5 => prop::collection::vec(wish(), 0..4).prop_map(Ending::Pack),
        5 => Just(Ending::AsDeclared),
        1 => Just(Ending::Done),
        1 => Just(Ending::Continue),
        1 => Just(Ending::Failed),
    ];
    prop_oneof![
        5 => wish().prop_map(Event::Request),
        1 => (0..GROUPS).prop_map(Event::Withdraw),
        2 => (0..CONDITIONS, any::<bool>()).prop_map(|(condition, holds)| Event::Flip(condition, holds)),
        1 => any::<usize>().prop_map(Event::Toggle),
        14 => (any::<usize>(), ending).prop_map(|(which, ending)| Event::End(which, ending)),
    ]
}

fn request((group, priority, optional): Wish) -> Request {
    Request::new(group, Arc::new(()), priority, optional, None)
}

struct World {
    machine: Machine,
    declared: Vec<Declared>,
    enabled: Vec<bool>,
    started: [bool; GROUPS],
    runs: [VecDeque<(ProviderId, Ticket)>; GROUPS],
}

impl World {
    fn new(declared: Vec<Declared>) -> Self {
        let mut machine = Machine::default();
        (0..GROUPS).for_each(|group| _ = machine.add_group(format!("G{group}")));
        (0..CONDITIONS).for_each(|condition| _ = machine.add_condition(format!("C{condition}")));
        for (
            index,
            Declared {
                group,
                needs,
                when,
                causes,
            },
        ) in declared.iter().cloned().enumerate()
        {
            let name = format!("P{index}");
            let provider = machine.add_provider(Provider {
                group,
                name,
                needs,
                when,
                enabled: true,
            });
            causes.inspect(|&condition| machine.add_cause(condition, provider));
        }
        let enabled = vec![true; declared.len()];
        Self {
            machine,
            declared,
            enabled,
            started: [false; GROUPS],
            runs: Default::default(),
        }
    }

    fn play(&mut self, event: Event) {
        if let Event::Toggle(which) = event {
            self.enabled[which % self.declared.len()] ^= true;
        }
        let (machine, is_enabled) = (&mut self.machine, &|provider: usize| self.enabled[provider]);
        match event {
            Event::Request(wish) => machine.request_root(request(wish), is_enabled),
            Event::Withdraw(group) => machine.withdraw_root(group, is_enabled),
            Event::Toggle(_) => machine.reconsider(is_enabled),
            Event::Flip(condition, holds) => {
                machine.set_condition(condition, holds);
                machine.reconsider(is_enabled);
            }
            Event::End(which, ending) => {
                let mut busy: Vec<_> = self
                    .runs
                    .iter_mut()
                    .filter(|runs| !runs.is_empty())
                    .collect();
                let Some(which) = which.checked_rem(busy.len()) else {
                    return;
                };
                let (provider, ticket) = busy[which].pop_front().unwrap();
                let declared = &self.declared[provider];
                let answer = match ending {
                    Ending::Pack(wishes) => {
                        Answer::Tasks(wishes.into_iter().map(request).collect(), None)
                    }
                    Ending::AsDeclared => {
                        if declared
                            .causes
                            .is_some_and(|condition| machine.set_condition(condition, true))
                        {
                            machine.reconsider(is_enabled);
                        }
                        Answer::Tasks(
                            declared
                                .needs
                                .iter()
                                .map(|&need| request((need, 0, false)))
                                .collect(),
                            None,
                        )
                    }
                    Ending::Done => Answer::Done,
                    Ending::Continue => Answer::Continue,
                    Ending::Failed => Answer::Failed,
                };
                if !machine.absorb(&ticket, &answer) {
                    machine.answer(&ticket, answer, is_enabled);
                }
            }
        }
        self.take_actions();
    }

    fn take_actions(&mut self) {
        for action in self.machine.actions.drain(..) {
            match action {
                Action::Start(ticket) => assert!(
                    !std::mem::replace(&mut self.started[ticket.group], true),
                    "started twice"
                ),
                Action::Stop(ticket) => assert!(
                    std::mem::take(&mut self.started[ticket.group]),
                    "stopped twice"
                ),
                Action::Provide(provider, ticket) => {
                    assert!(
                        self.started[ticket.group],
                        "a provider ran outside its Start and Stop"
                    );
                    self.runs[ticket.group].push_back((provider, ticket));
                }
                Action::Wait(..) => {}
            }
        }
    }

    /// Checks the tree below `requester`, and counts the requests that run in each group.
    fn check_pack(&self, requester: Requester, running: &mut [u32; GROUPS]) {
        let (machine, pack) = (&self.machine, self.machine.pack(requester));
        let waits = |request: &Request| matches!(request.status, Status::Waiting(_));
        for request in pack.iter().filter(|request| !waits(request)) {
            running[request.group] += 1;
            assert_eq!(running[request.group], 1, "a resource is held twice");
            let group = &machine.groups[request.group];
            let active = group
                .active
                .as_ref()
                .expect("a request runs in a group that is not active");
            assert_eq!(active.requester, requester);
            let is_newest = active.task.serial == request.task.serial;
            assert!(
                is_newest || matches!(request.status, Status::Deferred),
                "a new task was not run"
            );

            let provider = &machine.providers[active.provider];
            let is_pushed = machine
                .binding_push(request.group)
                .is_some_and(|push| push.provider == active.provider);
            assert!(self.enabled[active.provider]);
            assert!(
                is_pushed
                    || provider
                        .when
                        .iter()
                        .all(|&condition| machine.conditions[condition].holds)
            );
            self.check_pack(Some(request.group), running);
        }

        // What ran before a sibling began to push goes on, until the push has done its work.
        let is_pushing = |request: &Request| match &request.status {
            Status::Waiting(Blocker::Unmet { pushing, .. }) => !pushing.is_empty(),
            status => matches!(status, Status::Waiting(Blocker::Outdated(_))),
        };
        let required = || pack.iter().filter(|request| !request.optional);
        if requester.is_some() && required().any(waits) && !required().any(is_pushing) {
            assert!(
                pack.iter().all(waits),
                "a pack runs without a required task"
            );
        }
        // Elsewhere a task's siblings, or its ancestors', may rightly keep it from a free group.
        let parent = |&group: &GroupId| machine.groups[group].active.as_ref()?.requester;
        let stands_alone = std::iter::successors(requester, parent)
            .all(|group| machine.groups[group].pack.len() == 1);
        if !machine
            .awaited
            .iter()
            .any(|&group| machine.groups[group].awaits_answer())
            && stands_alone
        {
            for request in pack
                .iter()
                .filter(|request| waits(request) && !request.failed)
            {
                let root = requester.is_none().then_some(request);
                assert!(
                    !self.could_have(request.group, root, &mut Vec::new()),
                    "a runnable task waits"
                );
            }
        }
    }

    /// A second opinion, written apart from the machine's own search. A group can be had if it is
    /// free, or if a required root task finds it under a root of lower priority.
    fn could_have(&self, group: GroupId, root: Option<&Request>, path: &mut Vec<GroupId>) -> bool {
        let machine = &self.machine;
        let parent = |&group: &GroupId| machine.groups[group].active.as_ref()?.requester;
        let top = std::iter::successors(Some(group), parent).last().unwrap();
        let is_weaker = |own: &Request| {
            machine
                .roots
                .iter()
                .any(|other| other.group == top && other.priority < own.priority)
        };
        let is_open = machine.groups[group].active.is_none()
            || root.is_some_and(|own| !own.optional && is_weaker(own));
        if !is_open || path.contains(&group) {
            return false;
        }
        path.push(group);
        let usable = self
            .declared
            .iter()
            .zip(&self.enabled)
            .any(|(provider, &enabled)| {
                enabled
                    && provider.group == group
                    && provider
                        .when
                        .iter()
                        .all(|&condition| machine.conditions[condition].holds)
                    && provider
                        .needs
                        .iter()
                        .all(|&need| self.could_have(need, root, path))
            });
        path.pop();
        usable
    }

    /// What is taken to be intact, and so is not searched, must be where a search would leave it.
    fn check_shortcuts(&mut self) {
        let holders = self
            .machine
            .groups
            .iter_mut()
            .flat_map(|group| &mut group.holder);
        holders.for_each(|holder| holder.is_preferred = false);
        self.machine.settle();
        assert!(self.machine.actions.is_empty(), "a search moves something");
    }

    fn check(&self) {
        let mut running = [0; GROUPS];
        self.check_pack(None, &mut running);
        for (index, group) in self.machine.groups.iter().enumerate() {
            assert_eq!(
                running[index] == 1 || group.departed.is_some(),
                self.started[index],
                "group {index} is started and not in the tree, or the reverse"
            );
            assert_eq!(group.active.is_some(), running[index] == 1);
            assert!(
                group.departed.is_none() || self.runs.iter().any(|runs| !runs.is_empty()),
                "a Stop is put off, and no answer is coming"
            );
        }
        for &reserver in &self.machine.awaited {
            assert!(
                !self.machine.groups[reserver].awaits_answer() || !self.runs[reserver].is_empty(),
                "a reservation has no run to end it"
            );
        }
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_tree_is_sound_after_every_event_and_empty_at_the_end(
        plain in prop::collection::vec(0..GROUPS, 0..GROUPS),
        mut declared in prop::collection::vec(declared(), 4..14),
        events in prop::collection::vec(event(), 1..200),
        // Not always, since the extra decisions could hide one that was missed.
        checks_shortcuts: bool,
    ) {
        declared.extend(plain.into_iter().map(|group| Declared { group, needs: vec![], when: vec![], causes: None }));
        let mut world = World::new(declared);
        for event in events {
            world.play(event);
            world.check();
            if checks_shortcuts {
                world.check_shortcuts();
            }
        }
        for group in 0..GROUPS {
            world.play(Event::Withdraw(group));
            world.check();
        }
        prop_assert_eq!(world.started, [false; GROUPS]);
        prop_assert!(world.machine.awaited.is_empty());
        for group in &world.machine.groups {
            prop_assert!(group.holder.is_none() && group.push.is_none() && group.pack.is_empty());
        }
    }
}
