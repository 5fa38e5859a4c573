//! Finds the provider for one task, or the pushes that would make one usable, or why there is none.

use super::standing::{Claim, Lineage, branches, contest};
use super::{ConditionId, GroupId, Groups, Holder, Machine, ProviderId, Push, Request, Requester};
use smallvec::SmallVec;
use std::cell::OnceCell;
use std::cmp::Ordering;

/// Ladders can branch at every rung. A search that has tried this many gives up on the rest.
const MAX_RUNGS_TRIED: u32 = 10_000;

pub(super) enum Choice {
    Usable {
        provider: ProviderId,
        needs: Vec<GroupId>,
        /// The task runs already and has new data, and a stronger one has reserved something that it uses.
        deferred: bool,
        is_preferred: bool,
    },
    /// The task waits for `condition`, which these providers are to bring nearer.
    Push {
        condition: ConditionId,
        providers: Vec<ProviderId>,
    },
    Blocked(Blocker),
}

/// Why a task waits.
#[derive(Clone)]
pub(super) enum Blocker {
    NoProvider(GroupId),
    /// A branch that is at least as strong holds `group`.
    Held {
        group: GroupId,
        by: GroupId,
    },
    Reserved {
        group: GroupId,
        by: GroupId,
    },
    /// An earlier task of the same pack uses this group.
    Claimed(GroupId),
    /// This group needs itself, or is an ancestor of the task.
    Cycle(GroupId),
    Unmet {
        condition: ConditionId,
        pushing: Groups,
    },
    /// This required task of the same pack cannot run.
    Sibling(GroupId),
    /// The requester is about to replace its pack.
    Outdated(GroupId),
    /// Giving it a provider would undo the reason for giving it one.
    Contested,
    Failed,
}

/// A provider that is usable once its `wants` are met, which is now if there are none.
struct Candidate {
    provider: ProviderId,
    wants: Vec<Want>,
}

/// A condition that does not hold, and the shortest ways to it.
struct Want {
    condition: ConditionId,
    ladders: Vec<Ladder>,
}

struct Ladder {
    rungs: usize,
    /// The providers at its far end, which can run now.
    first: Vec<ProviderId>,
}

/// One task on whose standing groups are tried.
struct Claimant {
    claim: Claim,
    /// That of its request.
    serial: u64,
    lineage: OnceCell<Lineage>,
    /// The stamp of the pack that is being applied, if the task is in it.
    stamp: Option<u64>,
    /// The groups being tried, outermost first.
    path: Groups,
    needs: Vec<GroupId>,
    /// Whether its group is running for its requester.
    was_running: bool,
    /// Whether that is with this very request, so that no reservation can hold anything back.
    is_told: bool,
    deferred: bool,
    /// Whether only first providers have been chosen.
    is_preferred: bool,
}

struct Search<'a> {
    machine: &'a Machine,
    /// The task that is being placed.
    pusher: Claim,
    /// The rungs above the one that is being tried.
    climbing: SmallVec<[ProviderId; 4]>,
    rungs_tried: u32,
    met_a_reservation: bool,
}

impl Machine {
    /// `stamp` marks the groups that earlier tasks of the same pack have claimed.
    ///
    /// Also returns whether a reservation bore on the choice.
    pub(super) fn choose(
        &self,
        requester: Requester,
        request: &Request,
        stamp: u64,
    ) -> (Choice, bool) {
        let claim = Claim::of(requester, request);
        let mut claimant = Claimant::new(self, claim, request.task.serial, Some(stamp));
        let mut search = Search {
            machine: self,
            pusher: claim,
            climbing: SmallVec::new(),
            rungs_tried: 0,
            met_a_reservation: false,
        };
        let choice = match search.try_group(&mut claimant, claim.group) {
            Err(blocker) => Choice::Blocked(blocker),
            Ok(Candidate { provider, wants }) => match (wants.first(), self.plan(&wants)) {
                (Some(want), Some(ladder)) => Choice::Push {
                    condition: want.condition,
                    providers: ladder.first,
                },
                _ => Choice::Usable {
                    provider,
                    needs: claimant.needs,
                    deferred: claimant.deferred,
                    is_preferred: claimant.is_preferred,
                },
            },
        };
        (choice, search.met_a_reservation)
    }

    /// The push on `group`, if its pusher is in the tree and stronger than the group's own task.
    pub(super) fn binding_push(&self, group: GroupId) -> Option<Push> {
        let push = self.groups[group].push?;
        self.outranks_holder(push.pusher, group).then_some(push)
    }

    /// Whether `pusher` may bind the provider's group to it.
    pub(super) fn may_push(&self, pusher: Claim, provider: ProviderId) -> bool {
        let group = self.providers[provider].group;
        let outbids = |present: Push| {
            let (Some(own), Some(other)) = (self.lineage(pusher), self.lineage(present.pusher))
            else {
                return false;
            };
            // A subtask may change what its own ancestor pushed for.
            branches(&own, &other).1.is_empty() || contest(&own, &other).is_gt()
        };
        let present = self.binding_push(group);
        self.outranks_holder(pusher, group)
            && present.is_none_or(|present| present.provider == provider || outbids(present))
    }

    fn outranks_holder(&self, pusher: Claim, group: GroupId) -> bool {
        let holder = self.groups[group].holder.as_ref();
        holder.is_some_and(|holder| self.beats(pusher, holder.claim))
    }

    /// The pushes to make now for `wants`. The longest ladders go first, all together.
    fn plan(&self, wants: &[Want]) -> Option<Ladder> {
        let rungs = wants.iter().map(|want| want.ladders[0].rungs).max()?;
        let longest: Vec<_> = wants
            .iter()
            .filter(|want| want.ladders[0].rungs == rungs)
            .collect();
        let mut first = Vec::new();
        self.combine(&longest, &mut first)
            .then_some(Ladder { rungs, first })
    }

    /// Picks a ladder for each want, such that no group is pushed two ways.
    fn combine(&self, wants: &[&Want], chosen: &mut Vec<ProviderId>) -> bool {
        let Some((want, rest)) = wants.split_first() else {
            return true;
        };
        let before = chosen.len();
        want.ladders.iter().any(|ladder| {
            chosen.truncate(before);
            let clash = |a: ProviderId, b: ProviderId| {
                a != b && self.providers[a].group == self.providers[b].group
            };
            if ladder
                .first
                .iter()
                .any(|&new| chosen.iter().any(|&old| clash(new, old)))
            {
                return false;
            }
            chosen.extend(&ladder.first);
            self.combine(rest, chosen)
        })
    }
}

impl Claimant {
    fn new(machine: &Machine, claim: Claim, serial: u64, stamp: Option<u64>) -> Self {
        let group = &machine.groups[claim.group];
        Self {
            claim,
            serial,
            lineage: OnceCell::new(),
            stamp,
            path: Groups::new(),
            needs: Vec::new(),
            was_running: group.runs_for(claim.requester),
            is_told: group.runs(serial),
            deferred: false,
            is_preferred: true,
        }
    }

    fn lineage(&self, machine: &Machine) -> &Lineage {
        self.lineage.get_or_init(|| {
            machine
                .lineage(self.claim)
                .expect("only tasks in the tree are placed")
        })
    }

    /// A push binds the task that holds the group: not a rival for it, nor one that only needs it.
    fn push_on(&self, machine: &Machine, group: GroupId) -> Option<Push> {
        let holds_it =
            group == self.claim.group && machine.groups[group].is_held_by(self.claim.requester);
        holds_it.then(|| machine.binding_push(group))?
    }

    /// Checks that nothing stands between this task and `group`.
    fn reach(&mut self, machine: &Machine, group: GroupId) -> Result<(), Blocker> {
        if self.path.contains(&group) {
            return Err(Blocker::Cycle(group));
        }
        if self.stamp == Some(machine.groups[group].claimed_at) {
            return Err(Blocker::Claimed(group));
        }
        if !self.has_already(machine, group) {
            self.win(machine, group)?;
        }
        match self.reserver_of(machine, group) {
            Some(by) if !self.was_running => return Err(Blocker::Reserved { group, by }),
            reserver => self.deferred |= reserver.is_some(),
        }
        Ok(())
    }

    /// Takes the needs of the provider that is being tried without a search, if it has them in hand
    /// already: whoever wins a group beats its subtasks too. Returns whether it could.
    fn inherit(&mut self, machine: &Machine, provider: ProviderId) -> bool {
        let is_clear = |&need: &GroupId| {
            !self.path.contains(&need)
                && self.stamp != Some(machine.groups[need].claimed_at)
                && self.reserver_of(machine, need).is_none()
                && self.ally_that_uses(machine, need).is_none()
        };
        let holder = machine
            .intact(machine.providers[provider].group)
            .filter(|holder| holder.provider == provider && holder.needs.iter().all(is_clear));
        holder
            .inspect(|holder| self.needs.extend(&holder.needs))
            .is_some()
    }

    /// Whether `group` is a need that this task's own subtasks hold. In a running tree most are.
    fn has_already(&self, machine: &Machine, group: GroupId) -> bool {
        let mut requester = self.claim.requester;
        let mut is_next =
            |&link: &GroupId| machine.groups[link].is_held_by(requester.replace(link));
        !self.path.is_empty() && self.path.iter().chain([&group]).all(&mut is_next)
    }

    fn win(&self, machine: &Machine, group: GroupId) -> Result<(), Blocker> {
        if let Some(holder) = &machine.groups[group].holder
            && !holder.claim.is(&self.claim)
            && let Some(other) = machine.lineage(holder.claim)
        {
            let rival = holder.claim.requester;
            let wins = match contest(self.lineage(machine), &other) {
                // A need is taken from a later task of the same pack.
                Ordering::Equal if group != self.claim.group => {
                    rival.is_some() && rival == self.claim.requester
                }
                // A tie goes to the task that was running before this decision, or else the older.
                Ordering::Equal => {
                    self.was_running
                        || !machine.groups[group].runs_for(rival) && self.serial < holder.serial
                }
                order => order.is_gt(),
            };
            if !wins {
                return Err(match branches(self.lineage(machine), &other).1.first() {
                    Some(head) => Blocker::Held {
                        group,
                        by: head.group,
                    },
                    None => Blocker::Cycle(group),
                });
            }
        }
        self.ally_that_uses(machine, group)
            .map_or(Ok(()), |by| Err(Blocker::Held { group, by }))
    }

    /// A task that is required beside one of this task's ancestors, and cannot do without `group`.
    /// Taking that from it would block their pack, and so remove this task too.
    fn ally_that_uses(&self, machine: &Machine, group: GroupId) -> Option<GroupId> {
        // Root tasks are not required of each other, so only a grandchild has allies.
        let parent = machine.groups[self.claim.requester?].holder.as_ref()?;
        parent.claim.requester?;
        let mut users = machine.groups[group]
            .needed_by
            .iter()
            .copied()
            .chain([group]);
        users.find(|&user| {
            let Some(Holder { claim, needs, .. }) = &machine.groups[user].holder else {
                return false;
            };
            let is_beside =
                |ancestor: &Claim| ancestor.requester == claim.requester && ancestor.group != user;
            !claim.optional
                && claim.requester.is_some()
                && claim.requester != self.claim.requester
                && Some(user) != self.claim.requester
                && self.lineage(machine).iter().any(is_beside)
                && (user == group || needs.contains(&group))
        })
    }

    /// The task, no weaker than this one, whose provider needs `group` and is about to request it.
    #[inline]
    fn reserver_of(&self, machine: &Machine, group: GroupId) -> Option<GroupId> {
        let users = machine.groups[group].needed_by.iter().copied();
        users.filter(|_| !self.is_told).find(|&user| {
            machine.groups[user].is_awaited
                && Some(user) != self.claim.requester
                && !self.path.contains(&user)
                && machine.groups[user].reserves(group)
                && self.yields_to(machine, user)
        })
    }

    fn yields_to(&self, machine: &Machine, reserver: GroupId) -> bool {
        let (own, Some(other)) = (self.lineage(machine), machine.holder_lineage(reserver)) else {
            return false;
        };
        let is_placed = machine.groups[self.claim.group].is_held_by(self.claim.requester);
        let is_ancestor = branches(own, &other).1.is_empty();
        !is_ancestor
            && match contest(own, &other) {
                // An equal that was placed earlier in this very decision is not turned out again.
                Ordering::Equal => self.was_running || !is_placed,
                order => order.is_lt(),
            }
    }
}

impl Search<'_> {
    /// The first provider that is usable now, or else the first that pushes could make so.
    fn try_group(&mut self, claimant: &mut Claimant, group: GroupId) -> Result<Candidate, Blocker> {
        let machine = self.machine;
        let reached = claimant.reach(machine, group);
        self.met_a_reservation |=
            claimant.deferred || matches!(reached, Err(Blocker::Reserved { .. }));
        reached?;

        let push = claimant.push_on(machine, group);
        let providers = push
            .iter()
            .map(|push| &push.provider)
            .chain(&machine.groups[group].providers);

        let (needs_before, deferred_before) = (claimant.needs.len(), claimant.deferred);
        let (mut pushable, mut first_blocker) = (None, None);
        for &provider in providers.filter(|&&provider| machine.providers[provider].enabled) {
            match self.try_provider(claimant, provider) {
                Ok(wants) if wants.is_empty() => {
                    claimant.is_preferred &= machine.groups[group].providers[0] == provider;
                    return Ok(Candidate { provider, wants });
                }
                Ok(wants) => _ = pushable.get_or_insert(Candidate { provider, wants }),
                Err(blocker) => _ = first_blocker.get_or_insert(blocker),
            }
            claimant.needs.truncate(needs_before);
            claimant.deferred = deferred_before;
        }
        pushable.ok_or(first_blocker.unwrap_or(Blocker::NoProvider(group)))
    }

    fn try_provider(
        &mut self,
        claimant: &mut Claimant,
        provider: ProviderId,
    ) -> Result<Vec<Want>, Blocker> {
        let machine = self.machine;
        let declared = &machine.providers[provider];
        let mut wants = Vec::new();
        let unmet = |condition| Blocker::Unmet {
            condition,
            pushing: Groups::new(),
        };

        // The target of a push is on its way to another state, so its own conditions are waived.
        let is_target = || {
            claimant
                .push_on(machine, declared.group)
                .is_some_and(|push| push.provider == provider)
        };
        for &condition in &declared.when {
            if !machine.conditions[condition].holds && !is_target() {
                wants.push(self.want(condition).ok_or(unmet(condition))?);
            }
        }

        claimant.path.push(declared.group);
        let has_all = declared.needs.is_empty() || claimant.inherit(machine, provider);
        let mut missing = declared.needs.iter().filter(|_| !has_all);
        let needs = missing.try_for_each(|&need| {
            if !claimant.needs.contains(&need) {
                wants.extend(self.try_group(claimant, need)?.wants);
                claimant.needs.push(need);
            }
            Ok(())
        });
        claimant.path.pop();
        needs?;

        match wants.first() {
            Some(want) if machine.plan(&wants).is_none() => Err(unmet(want.condition)),
            _ => Ok(wants),
        }
    }

    /// The shortest ladders to `condition`, if there are any.
    fn want(&mut self, condition: ConditionId) -> Option<Want> {
        let causes = self.machine.conditions[condition].causes.iter();
        let mut ladders: Vec<_> = causes
            .filter_map(|&provider| self.ladder_to(provider))
            .collect();
        let shortest = ladders.iter().map(|ladder| ladder.rungs).min()?;
        ladders.retain(|ladder| ladder.rungs == shortest);
        Some(Want { condition, ladders })
    }

    fn ladder_to(&mut self, provider: ProviderId) -> Option<Ladder> {
        let machine = self.machine;
        let declared = &machine.providers[provider];
        self.rungs_tried += 1;
        let is_open = declared.enabled
            && !self.climbing.contains(&provider)
            && self.rungs_tried < MAX_RUNGS_TRIED;
        if !(is_open && machine.may_push(self.pusher, provider)) {
            return None;
        }

        // It would run with its group's own task, so it is tried on that task's standing.
        let holder = machine.groups[declared.group].holder.as_ref()?;
        let mut owner = Claimant::new(machine, holder.claim, holder.serial, None);
        self.climbing.push(provider);
        let wants = self.try_provider(&mut owner, provider);
        self.climbing.pop();

        Some(match machine.plan(&wants.ok()?) {
            Some(below) => Ladder {
                rungs: below.rungs + 1,
                ..below
            },
            None => Ladder {
                rungs: 1,
                first: vec![provider],
            },
        })
    }
}
