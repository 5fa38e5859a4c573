//! Finds the packets in one file, and steps over what is not one.

use super::packet::{Header, MARKER, MAX_PAYLOAD};
use super::window::{STEP, Window};
use super::{Error, Packet};
use memchr::memmem::Finder;
use std::io;
use std::path::{Path, PathBuf};

/// A file may be damaged in a million places. Only this many are logged one by one.
const LOGGED_PLACES: u64 = 10;

/// What has been skipped in a file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Damage {
    pub(crate) places: u64,
    pub(crate) bytes: u64,
    /// Where the first place starts.
    pub(crate) first: u64,
}

/// What lies at the reading position.
enum Found {
    Packet(Header),
    Junk(usize),
    End,
}

pub(super) struct Scanner {
    path: PathBuf,
    window: Window,
    marker: Finder<'static>,
    /// Whether the file has shown itself to be NBS, by how it starts or by a packet.
    is_recognised: bool,
    damage: Damage,
}

impl Scanner {
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let mut window = Window::open(path).map_err(Error::reading(path))?;
        let start = window.ahead(MARKER.len());
        let is_recognised = MARKER.starts_with(start.map_err(Error::reading(path))?);
        Ok(Self {
            path: path.to_owned(),
            window,
            marker: Finder::new(&MARKER),
            is_recognised,
            damage: Damage::default(),
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn is_compressed(&self) -> bool {
        self.window.is_compressed()
    }

    pub(super) fn damage(&self) -> Damage {
        self.damage
    }

    /// The next packet and its offset. It is not to be called again after the end.
    pub(super) fn next(&mut self) -> Result<Option<(u64, Packet)>, Error> {
        let expected = self.window.offset();
        loop {
            let offset = self.window.offset();
            match self.look().map_err(Error::reading(&self.path))? {
                Found::Packet(header) => {
                    self.is_recognised = true;
                    self.skipped(expected, offset - expected);
                    let packet = self.take(&header).map_err(Error::reading(&self.path))?;
                    return Ok(Some((offset, packet)));
                }
                // A file that has lost its start still has a header within one packet's length.
                Found::Junk(length) if self.is_recognised || offset <= MAX_PAYLOAD as u64 => {
                    self.window.advance(length);
                }
                Found::End if self.is_recognised => {
                    self.skipped(expected, offset - expected);
                    self.end();
                    return Ok(None);
                }
                Found::Junk(_) | Found::End => {
                    let path = self.path.clone();
                    return Err(Error::NotNbs { path });
                }
            }
        }
    }

    /// A length is believed if it leads to a marker or to the end of the file. If it does not, the
    /// packet may still be sound, with junk after it. But then another header inside it means that
    /// it was cut short, or that its length is wrong.
    fn look(&mut self) -> io::Result<Found> {
        let start = self.window.ahead(Header::SIZE)?;
        if start.is_empty() {
            return Ok(Found::End);
        }
        let Some(header) = Header::parse(start) else {
            return self.distance_to_header(STEP).map(Found::Junk);
        };
        let size = Header::SIZE + header.payload_length;
        let mut bytes = [0; 1 + MARKER.len()];
        let last_and_after = self.window.peek(size - 1, &mut bytes)?;
        if matches!(last_and_after, [_, after @ ..] if MARKER.starts_with(after)) {
            return Ok(Found::Packet(header));
        }
        Ok(match self.distance_to_header(size)? {
            distance if distance == size => Found::Packet(header),
            distance => Found::Junk(distance),
        })
    }

    /// How far it is to the next header, to the end of the file, or to `limit`: whichever is first.
    fn distance_to_header(&mut self, limit: usize) -> io::Result<usize> {
        let mut searched = 1;
        while searched < limit {
            let end = limit.min(searched + STEP);
            let bytes = self.window.ahead(end + Header::SIZE)?;
            let markers = self.marker.find_iter(&bytes[searched.min(bytes.len())..]);
            let mut starts = markers.map(|at| searched + at).take_while(|&at| at < end);
            if let Some(start) = starts.find(|&at| Header::parse(&bytes[at..]).is_some()) {
                return Ok(start);
            }
            if bytes.len() <= end {
                return Ok(bytes.len());
            }
            searched = end;
        }
        Ok(limit)
    }

    fn take(&mut self, header: &Header) -> io::Result<Packet> {
        let size = Header::SIZE + header.payload_length;
        // It is short only if the file has shrunk meanwhile.
        let payload = self.window.ahead(size)?.get(Header::SIZE..size);
        let payload = payload.ok_or(io::ErrorKind::UnexpectedEof)?;
        let packet = Packet::new(header.type_hash, header.time, payload);
        self.window.advance(size);
        Ok(packet)
    }

    fn skipped(&mut self, offset: u64, length: u64) {
        if length > 0 && self.count(offset, length) <= LOGGED_PLACES {
            let path = self.path.display();
            tracing::warn!("{path}: skipped {length} damaged bytes at byte {offset}");
        }
    }

    fn count(&mut self, offset: u64, length: u64) -> u64 {
        if self.damage.places == 0 {
            self.damage.first = offset;
        }
        self.damage.bytes += length;
        self.damage.places += 1;
        self.damage.places
    }

    fn end(&mut self) {
        if let Some(broken) = self.window.broken() {
            let (offset, unread) = (self.window.offset(), broken.unread);
            tracing::warn!(
                "{}: its gzip stream breaks at byte {offset} ({}), with {unread} compressed bytes unread",
                self.path.display(),
                broken.cause,
            );
            self.count(offset, unread);
        }
        let Damage { places, bytes, .. } = self.damage;
        if places > LOGGED_PLACES {
            let path = self.path.display();
            tracing::warn!("{path}: skipped {bytes} damaged bytes in all, in {places} places");
        }
    }
}
