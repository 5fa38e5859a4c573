//! The 33 bytes that go with every sample, request and reply.

use std::time::{Duration, SystemTime};

use zenoh::bytes::ZBytes;
use zenoh_ext::{z_deserialize, z_serialize};

use crate::transport::gaps::Gid;
use crate::transport::{Endpoint, Incident};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Attachment {
    /// Counts from 1. A reply has that of its request.
    pub(super) number: i64,
    /// Since 1970, by the sender's system clock.
    pub(super) sent_ns: i64,
    /// The publisher or client.
    pub(super) gid: Gid,
}

impl Attachment {
    pub(super) fn now(number: i64, gid: Gid) -> Self {
        Self {
            number,
            sent_ns: now_ns(),
            gid,
        }
    }

    /// Reads what came with a message to `endpoint`, or reports why the message is to be dropped.
    pub(super) fn received(bytes: Option<&ZBytes>, endpoint: &Endpoint) -> Option<Self> {
        Self::read(bytes)
            .map_err(|reason| endpoint.report(Incident::Refused(reason)))
            .ok()
    }

    fn read(bytes: Option<&ZBytes>) -> Result<Self, &'static str> {
        let bytes = bytes.ok_or("it has no attachment, so its sender is not a ROS node")?;
        let (number, sent_ns, gid) = z_deserialize(bytes).map_err(|_| {
            "its attachment is not rmw_zenoh's, or is that of a release before April 2025 (Jazzy) \
             or June 2025 (Humble)"
        })?;
        Ok(Self {
            number,
            sent_ns,
            gid,
        })
    }

    pub(super) fn to_bytes(self) -> ZBytes {
        z_serialize(&(self.number, self.sent_ns, self.gid))
    }

    pub(super) fn age(self) -> Duration {
        Duration::from_nanos(
            now_ns()
                .saturating_sub(self.sent_ns)
                .try_into()
                .unwrap_or(0),
        )
    }
}

fn now_ns() -> i64 {
    let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    since_1970.as_nanos().try_into().unwrap_or(i64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: Attachment = Attachment {
        number: 1,
        sent_ns: 1_000_000_000,
        gid: *b"0123456789abcdef",
    };
    const BYTES: &[u8] = b"\x01\0\0\0\0\0\0\0\0\xca\x9a\x3b\0\0\0\0\x100123456789abcdef";

    #[test]
    fn the_layout_is_rmw_zenohs() {
        assert_eq!(FIRST.to_bytes().to_bytes(), BYTES);
        assert_eq!(Attachment::read(Some(&BYTES.into())), Ok(FIRST));
    }

    #[test]
    fn a_short_or_lying_attachment_is_refused() {
        let lying_length = [&BYTES[..16], &[0xff; 8], &[0x7f]].concat();
        let short = (0..BYTES.len()).map(|length| BYTES[..length].to_vec());
        for bytes in short.chain([lying_length]) {
            assert!(Attachment::read(Some(&bytes.into())).is_err());
        }
    }
}
