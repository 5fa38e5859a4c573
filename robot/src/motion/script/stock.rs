//! The maker's `motion_4096.bin`. The layout, and what the fields mean, are those of the `Action`
//! module in ROBOTIS's framework.

use std::path::Path;
use std::{fs, io};

use darwin_body::{Body, Joint, Joints, Mounting};

use super::{BadLength, Keyframe, Script};

const PAGES: usize = 256;
const PAGE_SIZE: usize = 512;
/// Of a page's header, and of each of the seven steps after it.
const BLOCK_SIZE: usize = 64;
const FILE_SIZE: usize = PAGES * PAGE_SIZE;

// Offsets in the header.
const REPEATS: usize = 15;
const SCHEDULE: usize = 16;
const STEP_COUNT: usize = 20;
const SPEED: usize = 22;
const NEXT_PAGE: usize = 25;
const SLOPES: usize = 32;

// Offsets in a step, after its positions.
const PAUSE: usize = 62;
const TIME: usize = 63;

// Flags in a position.
const UNCHANGED: u16 = 0x4000;
const TORQUE_OFF: u16 = 0x2000;

/// The schedule in which a step's time is a time. In any other it is a speed.
const BY_TIME: u8 = 10;
const NORMAL_SPEED: u16 = 32;
const TICK_SECONDS: f32 = 0.008;

/// The 256 pages of motions that come with every Darwin-OP.
#[derive(Clone)]
pub struct MotionFile(Box<[u8]>);

/// Why a [`MotionFile`], or a page of one, cannot be played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StockError {
    /// It could not be read.
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    /// It is a folder, a device or a pipe.
    #[error("it is not a plain file")]
    NotAFile,
    /// It has this many bytes.
    #[error("it has {0} bytes, not {FILE_SIZE}: it is cut short, or is no motion file")]
    Size(u64),
    /// No page in it has both steps and a good checksum.
    #[error("it has no sound page, so it is blank or is no motion file")]
    Foreign,
    /// It is for older firmware, whose counts mean other angles.
    #[error("its positions are all below 1024, as in motion_1024.bin: use motion_4096.bin")]
    LowResolution,
    /// This page has nothing to play.
    #[error("page {0} is empty")]
    Empty(u8),
    /// This page has that fault.
    #[error("page {0} is damaged: {1}")]
    Damaged(u8, &'static str),
    /// Following the links comes back to this page.
    #[error("page {0} leads back to itself, so the motion never ends")]
    Endless(u8),
    /// The motion that starts on this page is past a limit of [`Script`].
    #[error("page {0}, with its repeats and next pages, {1}")]
    TooLong(u8, BadLength),
}

impl MotionFile {
    /// Reads and checks the file at `path`.
    pub fn read(path: &Path) -> Result<Self, StockError> {
        match fs::metadata(path)? {
            about if !about.is_file() => Err(StockError::NotAFile),
            about if about.len() != FILE_SIZE as u64 => Err(StockError::Size(about.len())),
            _ => Self::from_bytes(fs::read(path)?),
        }
    }

    /// Checks a file's contents.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, StockError> {
        if bytes.len() != FILE_SIZE {
            return Err(StockError::Size(bytes.len() as u64));
        }
        let file = Self(bytes.into());
        let pages = (1..=u8::MAX).filter_map(|number| file.page(number).ok()?);
        let positions = pages
            .flat_map(Page::steps)
            .flat_map(|step| Joint::ALL.map(|joint| position(step, joint)));
        match positions.filter(|&count| count < TORQUE_OFF).max() {
            None => Err(StockError::Foreign),
            Some(..1024) => Err(StockError::LowResolution),
            Some(_) => Ok(file),
        }
    }

    /// The motion that starts on page `first`, with its repeats and the pages that it links to.
    ///
    /// Angles are clamped to the joints' limits, which the maker's motions pass by a few degrees.
    pub fn script(&self, first: u8) -> Result<Script, StockError> {
        let mut frames = Vec::new();
        let mut played = [false; PAGES];
        let mut number = first;
        while let Some(page) = self.page(number)? {
            if std::mem::replace(&mut played[usize::from(number)], true) {
                return Err(StockError::Endless(number));
            }
            for _ in 0..page.0[REPEATS] {
                frames.extend(page.steps().map(|step| page.keyframe(step)));
            }
            if frames.len() > Script::MOST_FRAMES {
                break;
            }
            number = page.0[NEXT_PAGE];
        }
        Script::new(frames).map_err(|length| match length {
            BadLength::Frames(0) => StockError::Empty(first),
            _ => StockError::TooLong(first, length),
        })
    }

    /// `None` for an empty page, and for page 0, which as a link means "none".
    fn page(&self, number: u8) -> Result<Option<Page<'_>>, StockError> {
        let page = Page(&self.0.as_chunks().0[usize::from(number)]);
        let sum = page.0.iter().copied().fold(0, u8::wrapping_add);
        let is_past_the_range = |step| {
            let positions = Joint::ALL.map(|joint| position(step, joint));
            positions
                .iter()
                .any(|count| count & (UNCHANGED | TORQUE_OFF) == 0 && *count > 4095)
        };
        let fault = match (page.0[STEP_COUNT], page.0[REPEATS], page.0[SPEED]) {
            _ if number == 0 => return Ok(None),
            _ if sum != u8::MAX && page.0.iter().any(|&byte| byte != 0) => "its checksum is wrong",
            (0, ..) | (_, 0, _) => return Ok(None),
            (8.., ..) => "it claims more than 7 steps",
            (.., 0) => "its speed is 0",
            _ if page.steps().any(is_past_the_range) => "a position is above 4095",
            _ => return Ok(Some(page)),
        };
        Err(StockError::Damaged(number, fault))
    }
}

#[derive(Clone, Copy)]
struct Page<'a>(&'a [u8; PAGE_SIZE]);

type Step = [u8; BLOCK_SIZE];

impl<'a> Page<'a> {
    fn steps(self) -> impl Iterator<Item = &'a Step> {
        let blocks = self.0.as_chunks().0.iter();
        blocks.skip(1).take(self.0[STEP_COUNT].into())
    }

    fn keyframe(self, step: &Step) -> Keyframe {
        // The maker's player multiplies a move's time by the speed, yet divides a pause by it.
        let speed = u16::from(self.0[SPEED]);
        let time = f32::from((u16::from(step[TIME]) * speed / NORMAL_SPEED).max(1));
        let pause = f32::from(u16::from(step[PAUSE]) * NORMAL_SPEED / speed);
        let (seconds, speed) = match self.0[SCHEDULE] {
            BY_TIME => (time * TICK_SECONDS, None),
            // There it is in 3/40 of a count a tick.
            _ => (0.0, Some(time * 0.075 * Mounting::STEP / TICK_SECONDS)),
        };
        let mut frame = Keyframe {
            seconds,
            speed,
            pause: pause * TICK_SECONDS,
            stiffness: Joints::from_fn(|joint| Some(self.stiffness(joint))),
            angles: Joints::default(),
        };
        for joint in Joint::ALL {
            match position(step, joint) {
                flags if flags & UNCHANGED != 0 => {}
                flags if flags & TORQUE_OFF != 0 => frame.stiffness[joint] = Some(0.0),
                count => {
                    let angle = Mounting::NOMINAL.angle(joint, count);
                    frame.angles[joint] = Some(Body::darwin().hinges[joint].clamp(angle));
                }
            }
        }
        frame
    }

    /// A slope of 5, in the upper four bits, is the normal gain, and each step up halves it.
    fn stiffness(self, joint: Joint) -> f32 {
        let slope = self.0[SLOPES + usize::from(joint.id())] >> 4;
        f32::from(((256u16 >> slope) << 2).min(254)) / 32.0
    }
}

fn position(step: &Step, joint: Joint) -> u16 {
    u16::from_le_bytes(step.as_chunks().0[usize::from(joint.id())])
}
