/// Why a message could not be put on the network.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SendError {
    /// Its `Serialize` failed, or it is nested too deeply for a peer to accept it.
    #[error("cannot encode {message} for the network: {cause}")]
    #[non_exhaustive]
    Encoding {
        /// The message's type.
        message: String,
        /// What went wrong.
        cause: String,
    },

    /// It is larger than [`NetworkNode::MAX_MESSAGE_BYTES`](super::NetworkNode::MAX_MESSAGE_BYTES).
    #[error(
        "cannot send {message} of {bytes} bytes: the network's largest message is {} bytes",
        super::NetworkNode::MAX_MESSAGE_BYTES
    )]
    #[non_exhaustive]
    TooLarge {
        /// The message's type.
        message: String,
        /// Its size, encoded.
        bytes: usize,
    },
}
