//! Runs that other triggers make can overtake those for new tasks, or be overtaken by them. On
//! threads that takes a race, so these tests drive the machine itself.

use super::*;

const PARENT: GroupId = 0;
const CHILD: GroupId = 1;

/// Each group has one provider, with the group's own number.
fn machine() -> Machine {
    let mut machine = Machine::default();
    for name in ["Parent", "Child"] {
        let group = machine.add_group(name.to_owned());
        machine.add_provider(Provider {
            group,
            name: name.to_owned(),
            needs: Vec::new(),
            when: Vec::new(),
            enabled: true,
        });
    }
    machine
}

fn request(group: GroupId) -> Request {
    Request::new(group, Arc::new(()), 0, false, None)
}

/// Requests the parent, and returns the ticket of its run.
fn ask(machine: &mut Machine) -> Ticket {
    machine.request_root(request(PARENT), &|_| true);
    match machine.actions.pop() {
        Some(Action::Provide(PARENT, ticket)) => ticket,
        _ => panic!("the parent does not run"),
    }
}

fn answer(machine: &mut Machine, ticket: &Ticket, answer: Answer) {
    if !machine.absorb(ticket, &answer) {
        machine.answer(ticket, answer, &|_| true);
    }
}

#[test]
fn a_late_pack_does_not_replace_the_answer_to_a_newer_task() {
    let mut machine = machine();
    let first = ask(&mut machine);
    answer(&mut machine, &first, Answer::Continue);
    let (late, second) = (machine.ticket_of(PARENT).unwrap(), ask(&mut machine));
    answer(
        &mut machine,
        &second,
        Answer::Tasks(vec![request(CHILD)], None),
    );
    answer(&mut machine, &late, Answer::Tasks(Vec::new(), None));
    assert!(machine.usage(Some(PARENT), CHILD).running);
}

#[test]
fn an_early_done_does_not_finish_a_task_that_has_yet_to_run() {
    let mut machine = machine();
    for _ in 0..2 {
        let (own, early) = (ask(&mut machine), machine.ticket_of(PARENT).unwrap());
        answer(&mut machine, &early, Answer::Done);
        assert!(!machine.is_idle());
        answer(&mut machine, &own, Answer::Continue);
    }
    let timely = machine.ticket_of(PARENT).unwrap();
    answer(&mut machine, &timely, Answer::Done);
    assert!(machine.is_idle());
}
