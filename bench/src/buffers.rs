//! Buffers that are recycled, as a camera driver's are, so that making them is not what is timed.

use std::hint::black_box;
use std::sync::{Arc, Mutex};

/// Lends out buffers of one size.
#[derive(Clone)]
pub(crate) struct Buffers {
    bytes: usize,
    spare: Arc<Mutex<Vec<Vec<u8>>>>,
}

impl Buffers {
    pub(crate) fn of_size(bytes: usize) -> Self {
        let spare = Arc::default();
        Self { bytes, spare }
    }

    pub(crate) fn take(&self) -> Buffer {
        let spare = self.spare.lock().unwrap().pop();
        Buffer {
            bytes: spare.unwrap_or_else(|| vec![1; self.bytes]),
            home: self.clone(),
        }
    }
}

/// Owns its bytes, and gives them back when dropped.
pub(crate) struct Buffer {
    bytes: Vec<u8>,
    home: Buffers,
}

impl Buffer {
    pub(crate) fn read_both_ends(&self) {
        black_box((self.bytes.first().copied(), self.bytes.last().copied()));
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let bytes = std::mem::take(&mut self.bytes);
        self.home.spare.lock().unwrap().push(bytes);
    }
}
