use nuclear_ros_core::Time;

/// Why a transform was not taken, or not found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TransformError {
    /// The transform is malformed, does not fit the tree, or is past a limit.
    #[error("the transform from {parent:?} to {child:?} is invalid: {reason}")]
    #[non_exhaustive]
    Invalid {
        /// Its `header.frame_id`.
        parent: String,
        /// Its `child_frame_id`.
        child: String,
        /// What is wrong with it.
        reason: String,
    },

    /// No transform names this frame.
    #[error("no transform names the frame {0:?}: check its spelling, and that it is published")]
    UnknownFrame(String),

    /// The frames are in different trees.
    #[error("no chain of transforms joins {target_frame:?} and {source_frame:?}")]
    #[non_exhaustive]
    Disconnected {
        /// The frame that the pose was asked for in.
        target_frame: String,
        /// The frame whose pose was asked for.
        source_frame: String,
    },

    /// A transform of the chain is not known for the time, or the chain has no time in common.
    #[error("the frame {frame:?} is not known {}: {}", when(*.requested), span(*.known))]
    #[non_exhaustive]
    OutOfRange {
        /// The child frame of that transform.
        frame: String,
        /// The time that was asked for, or `None` for the latest.
        requested: Option<Time>,
        /// The first and last times for which it is known.
        known: Option<(Time, Time)>,
    },

    /// The chain could not be worked out, because its numbers overflow for one.
    #[error("cannot work out the transform: {0}")]
    Arithmetic(String),
}

fn when(requested: Option<Time>) -> String {
    requested.map_or("when the rest of the chain is".to_owned(), |time| {
        format!("at {time}")
    })
}

fn span(known: Option<(Time, Time)>) -> String {
    known.map_or("it has no history".to_owned(), |(first, last)| {
        format!("its history runs from {first} to {last}")
    })
}
