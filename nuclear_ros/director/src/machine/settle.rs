//! Applies the stored packs until no group changes hands.

use super::choice::{Blocker, Choice};
use super::standing::Claim;
use super::{GroupId, Holder, Machine, ProviderId, Push, Request, Requester, Status};

/// A decision takes two or three rounds, and one more for each step of a knock-on effect.
const MAX_ROUNDS: usize = 32;

const MAX_ATTEMPTS: usize = 4;

impl Machine {
    /// Works out who should have what, and lists the actions that bring it about.
    pub(super) fn settle(&mut self) {
        for _ in 0..MAX_ATTEMPTS {
            if (0..MAX_ROUNDS).any(|_| !self.round()) {
                return self.commit();
            }
            // Choices can undo their own cause: a fallback's subtask frees what the preferred
            // provider needs, say. Releasing alone must come to an end, and breaks the circle by
            // leaving one side with nothing to win a tie with.
            self.only_releases = true;
            while self.round() {}
            self.only_releases = false;
            self.commit();
        }
    }

    fn round(&mut self) -> bool {
        self.hangs_on_an_answer = false;
        self.apply_below(None)
    }

    /// Applies a requester's pack, and the packs of the tasks that get to run. Returns whether any
    /// holder or push changed.
    fn apply_below(&mut self, requester: Requester) -> bool {
        let mut pack = std::mem::take(self.pack_mut(requester));
        let mut moved = false;
        // Root tasks do not depend on each other, so each is a pack by itself.
        let size = if requester.is_some() { pack.len() } else { 1 };
        for together in pack.chunks_mut(size.max(1)) {
            moved |= self.apply(requester, together);
            for request in &*together {
                let group = &self.groups[request.group];
                let runs = !matches!(request.status, Status::Waiting(_));
                if runs && !group.pack.is_empty() && group.is_held_by(requester) {
                    moved |= self.apply_below(Some(request.group));
                }
            }
        }
        *self.pack_mut(requester) = pack;
        moved
    }

    fn apply(&mut self, requester: Requester, pack: &mut [Request]) -> bool {
        if pack.iter().all(|it| self.is_undisturbed(requester, it)) {
            return false;
        }
        let stamp = self.next_number();
        let mut moved = false;

        // Required tasks run all together or not at all.
        let required = pack.partition_point(|request| !request.optional);
        let choices: Vec<_> = pack[..required]
            .iter()
            .map(|request| self.claim(requester, request, stamp))
            .collect();
        let first = |wanted: fn(&Choice) -> bool| {
            choices
                .iter()
                .position(wanted)
                .map(|index| pack[index].group)
        };
        let blocked = first(|choice| matches!(choice, Choice::Blocked(_)));
        let pushing = first(|choice| matches!(choice, Choice::Push { .. }));

        let mut choices = choices.into_iter();
        for request in &mut *pack {
            let choice = match (choices.next(), blocked) {
                (Some(Choice::Blocked(own)), _) => Choice::Blocked(own),
                (_, Some(sibling)) => Choice::Blocked(Blocker::Sibling(sibling)),
                (Some(choice), None) => choice,
                (None, None) => self.claim(requester, request, stamp),
            };
            moved |= self.carry_out(requester, request, choice, pushing, stamp);
        }

        for request in &*pack {
            let group = &mut self.groups[request.group];
            if group.placed_at != stamp && group.is_held_by(requester) {
                group.holder = None;
                group.lost_to_condition =
                    matches!(request.status, Status::Waiting(Blocker::Unmet { .. }));
                moved = true;
            }
        }
        moved
    }

    /// Chooses for one task, and keeps what it would use from the rest of its pack.
    fn claim(&mut self, requester: Requester, request: &Request, stamp: u64) -> Choice {
        if request.failed {
            return Choice::Blocked(Blocker::Failed);
        }
        let (choice, met_a_reservation) = self.choose(requester, request, stamp);
        self.hangs_on_an_answer |= met_a_reservation;
        if self.only_releases && !matches!(choice, Choice::Blocked(_)) {
            let group = &self.groups[request.group];
            let present = group
                .holder
                .as_ref()
                .filter(|_| group.is_held_by(requester))
                .map(|holder| holder.provider);
            if !matches!(choice, Choice::Usable { provider, .. } if present == Some(provider)) {
                return Choice::Blocked(Blocker::Contested);
            }
        }
        if let Choice::Usable { needs, .. } = &choice {
            for &group in needs.iter().chain([&request.group]) {
                self.groups[group].claimed_at = stamp;
            }
        }
        choice
    }

    /// While the required task `pushing` waits for a push, the rest of the pack may push too. What
    /// runs already goes on, since that is often what is being pushed, but nothing new starts.
    fn carry_out(
        &mut self,
        requester: Requester,
        request: &mut Request,
        choice: Choice,
        pushing: Option<GroupId>,
        stamp: u64,
    ) -> bool {
        let claim = Claim::of(requester, request);
        let is_held = self.groups[claim.group].is_held_by(requester);
        // A provider that is about to answer anew starts nothing from its old pack.
        let was_running = self.groups[claim.group].runs_for(requester);
        let outdated =
            requester.filter(|&parent| !was_running && self.groups[parent].awaits_answer());
        let (status, moved) = match (choice, pushing) {
            (Choice::Usable { .. }, _) if let Some(parent) = outdated => {
                self.await_answer(parent);
                (Status::Waiting(Blocker::Outdated(parent)), false)
            }
            (Choice::Blocked(blocker), _) => (Status::Waiting(blocker), false),
            (
                Choice::Push {
                    condition,
                    providers,
                },
                _,
            ) => {
                let moved = providers
                    .iter()
                    .fold(false, |moved, &provider| self.push(claim, provider) | moved);
                let pushing = providers
                    .iter()
                    .map(|&provider| self.providers[provider].group)
                    .collect();
                (
                    Status::Waiting(Blocker::Unmet { condition, pushing }),
                    moved,
                )
            }
            (Choice::Usable { .. }, Some(sibling)) if !is_held => {
                (Status::Waiting(Blocker::Sibling(sibling)), false)
            }
            (
                Choice::Usable {
                    provider,
                    needs,
                    deferred,
                    is_preferred,
                },
                _,
            ) => {
                let running = self.groups[claim.group].active.as_ref();
                let (status, serial) = match running.filter(|_| was_running) {
                    Some(active) if deferred || pushing.is_some() => {
                        (Status::Deferred, active.task.serial)
                    }
                    _ => (Status::Running, request.task.serial),
                };
                let holder = Holder {
                    claim,
                    provider,
                    serial,
                    needs,
                    is_preferred,
                };
                let moved = self.place(holder, stamp);
                (status, moved)
            }
        };
        self.hangs_on_an_answer |= matches!(status, Status::Waiting(Blocker::Outdated(_)));
        request.status = status;
        moved && !self.only_releases
    }

    /// Gives a group its holder. Returns whether that is a change, other than of data.
    fn place(&mut self, holder: Holder, stamp: u64) -> bool {
        let (id, has_needs) = (holder.claim.group, !holder.needs.is_empty());
        let old = self.groups[id].holder.as_ref();
        let has_same_needs = old.is_some_and(|old| old.needs == holder.needs);
        let is_same = |old: &Holder| old.claim == holder.claim && old.provider == holder.provider;
        let moved = !(has_same_needs && old.is_some_and(is_same));
        if !has_same_needs {
            for &need in &holder.needs {
                let users = &mut self.groups[need].needed_by;
                if !users.contains(&id) {
                    users.push(id);
                }
            }
        }
        let group = &mut self.groups[id];
        group.holder = Some(holder);
        group.placed_at = stamp;
        group.lost_to_condition = false;
        if has_needs && group.awaits_answer() {
            self.await_answer(id);
        }
        moved
    }

    /// Returns whether that changed the group's push.
    fn push(&mut self, pusher: Claim, provider: ProviderId) -> bool {
        let group = self.providers[provider].group;
        // Of two that push the same way, the stronger keeps the push.
        let suffices = |push: Push| push.provider == provider && !self.beats(pusher, push.pusher);
        let pushes =
            !self.binding_push(group).is_some_and(suffices) && self.may_push(pusher, provider);
        if pushes {
            self.groups[group].push = Some(Push { pusher, provider });
        }
        pushes
    }
}
