//! One run of a Start, Provide or Stop reaction, from its trigger to its end.

use super::line::Order;
use super::{Director, Event};
use crate::RunReason;
use crate::machine::{Answer, ProviderId, Ticket};
use nuclear_ros_core::Priority;
use nuclear_ros_core::extend::{Outbox, Outcome};
use std::sync::{Arc, Mutex, PoisonError};

/// Travels with the task as its memo. However the task ends, even if it is never made, the Director
/// hears of it exactly once.
pub(crate) struct Run {
    director: Arc<Director>,
    pub(crate) ticket: Ticket,
    priority: Priority,
    progress: Mutex<Progress>,
}

enum Progress {
    Begun,
    Answered(Answer),
    Ended,
}

impl Run {
    pub(super) fn ordered(director: Arc<Director>, order: Order) -> Arc<Self> {
        Self::new(director, order.ticket, order.callee.priority)
    }

    /// The run that another trigger makes of `provider`, if that is the active one.
    pub(crate) fn triggered(director: &Arc<Director>, provider: ProviderId) -> Option<Arc<Self>> {
        let mut books = director.books();
        let ticket = books.machine.ticket_of(provider)?;
        let priority = books.providers[provider].priority;
        let line = Some(books.line(ticket.group)).filter(|line| line.is_open())?;
        line.begin(priority, ticket.reason);
        Some(Self::new(director.clone(), ticket, priority))
    }

    fn new(director: Arc<Director>, ticket: Ticket, priority: Priority) -> Arc<Self> {
        let progress = Mutex::new(Progress::Begun);
        Arc::new(Self {
            director,
            ticket,
            priority,
            progress,
        })
    }

    /// Keeps the answer until the task has ended without a failure. Returns whether it is the first.
    pub(crate) fn answer(&self, answer: Answer) -> bool {
        matches!(self.advance(Progress::Answered(answer)), Progress::Begun)
    }

    pub(crate) fn end(&self, outcome: Option<&Outcome>, outbox: Option<&mut Outbox>) {
        let (ticket, director) = (&self.ticket, &*self.director);
        let answer = match (self.advance(Progress::Ended), outcome, ticket.reason) {
            (Progress::Ended, ..) => return,
            (_, _, RunReason::Stopped) => None,
            (_, Some(Outcome::Failed(_)), _) => Some(Answer::Failed),
            (_, _, RunReason::Started) => None,
            (Progress::Answered(answer), Some(Outcome::Completed), _) => Some(answer),
            (Progress::Begun, Some(Outcome::Completed), _) => Some(Answer::Tasks(Vec::new(), None)),
            (_, _, RunReason::OtherTrigger) => None,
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

    fn advance(&self, to: Progress) -> Progress {
        std::mem::replace(
            &mut self.progress.lock().unwrap_or_else(PoisonError::into_inner),
            to,
        )
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.end(None, None);
    }
}
