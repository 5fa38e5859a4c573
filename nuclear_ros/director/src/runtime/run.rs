//! One run of a Start, Provide or Stop reaction, from its trigger to its end.

use super::{Director, Event};
use crate::RunReason;
use crate::machine::{Answer, ProviderId, Ticket};
use nuclear_ros_core::Priority;
use nuclear_ros_core::extend::{Outbox, Outcome};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// Travels with the task as its memo. However the task ends, even if it is never made, the Director
/// hears of it exactly once.
pub(crate) struct Run {
    director: Arc<Director>,
    pub(crate) ticket: Ticket,
    priority: Priority,
    answer: Mutex<Option<Answer>>,
    // One thread at a time has the run. These spare most runs the lock.
    has_answer: AtomicBool,
    has_ended: AtomicBool,
}

impl Run {
    /// The run that another trigger makes of `provider`, if that is the active one.
    pub(crate) fn triggered(director: &Arc<Director>, provider: ProviderId) -> Option<Arc<Self>> {
        let mut books = director.books();
        let ticket = books.machine.ticket_of(provider)?;
        let priority = books.providers[provider].priority;
        let line = Some(books.line(ticket.group)).filter(|line| line.is_open())?;
        line.begin(priority, ticket.reason);
        Some(Self::new(director.clone(), ticket, priority))
    }

    pub(super) fn new(director: Arc<Director>, ticket: Ticket, priority: Priority) -> Arc<Self> {
        Arc::new(Self {
            director,
            ticket,
            priority,
            answer: Mutex::default(),
            has_answer: AtomicBool::new(false),
            has_ended: AtomicBool::new(false),
        })
    }

    /// Keeps the answer until the task has ended without a failure. Returns whether it is the first.
    pub(crate) fn answer(&self, answer: Answer) -> bool {
        self.has_answer.store(true, Relaxed);
        self.exchange_answer(Some(answer)).is_none()
    }

    pub(crate) fn end(&self, outcome: Option<&Outcome>, outbox: Option<&mut Outbox>) {
        self.has_ended.store(true, Relaxed);
        let (ticket, director) = (&self.ticket, &*self.director);
        let answer = match (outcome, ticket.reason) {
            (_, RunReason::Stopped) => None,
            (Some(Outcome::Failed(_)), _) => Some(Answer::Failed),
            (_, RunReason::Started) => None,
            (Some(Outcome::Completed), _) if self.has_answer.load(Relaxed) => {
                self.exchange_answer(None)
            }
            (Some(Outcome::Completed), _) => Some(Answer::Tasks(Vec::new(), None)),
            (_, RunReason::OtherTrigger) => None,
            _ => Some(Answer::Continue),
        };

        let mut books = director.books();
        if books.line(ticket.group).end(self.priority, ticket.reason) {
            books.events.push(Event::Resume(ticket.group));
        }
        if let Some(answer) = answer
            && !(books.events.is_empty() && books.machine.absorb(ticket, &answer))
        {
            books.events.push(Event::Answer(ticket.clone(), answer));
        }
        director.call_decider(books, outbox);
    }

    fn exchange_answer(&self, new: Option<Answer>) -> Option<Answer> {
        let mut answer = self.answer.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut answer, new)
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        if !*self.has_ended.get_mut() {
            self.end(None, None);
        }
    }
}
