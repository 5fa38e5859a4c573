//! The words by which a script means one joint, or several.

use std::sync::LazyLock;

use darwin_body::{Body, Joint, Limb, Side};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Sorted from the broadest to the narrowest, which is the order in which they are applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Name {
    All,
    Legs,
    Arms,
    Head,
    /// This joint of the left side, and its twin.
    Both(Joint),
    One(Joint),
}

impl Name {
    fn every() -> impl Iterator<Item = Self> {
        let left = Side::Left.arm().iter().chain(Side::Left.leg());
        [Self::All, Self::Legs, Self::Arms, Self::Head]
            .into_iter()
            .chain(left.copied().map(Self::Both))
            .chain(Joint::ALL.map(Self::One))
    }

    pub(super) fn text(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Legs => "legs",
            Self::Arms => "arms",
            Self::Head => "head",
            Self::Both(left) => left.name().trim_start_matches("left_"),
            Self::One(joint) => joint.name(),
        }
    }

    pub(super) fn joints(self) -> impl Iterator<Item = Joint> {
        Joint::ALL.into_iter().filter(move |&joint| {
            let is_in = |left: &[Joint]| left.contains(&joint) || left.contains(&twin(joint));
            match self {
                Self::All => true,
                Self::Legs => is_in(Side::Left.leg()),
                Self::Arms => is_in(Side::Left.arm()),
                Self::Head => is_in(Limb::Head.joints()),
                Self::Both(left) => is_in(&[left]),
                Self::One(one) => joint == one,
            }
        })
    }

    /// An angle for both sides is the left one's, and the right side mirrors it.
    pub(super) fn sign(self, joint: Joint) -> f32 {
        match self != Self::One(joint) && joint.name().starts_with("right_") {
            true => mirror_sign(joint),
            false => 1.0,
        }
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.text())
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        static KNOWN: LazyLock<Vec<&str>> =
            LazyLock::new(|| Name::every().map(Name::text).collect());
        let text = String::deserialize(deserializer)?;
        let name = Self::every().find(|name| name.text() == text);
        name.ok_or_else(|| de::Error::unknown_field(&text, &KNOWN))
    }
}

/// The same joint on the other side. One of the head is its own twin.
pub(super) fn twin(joint: Joint) -> Joint {
    match joint {
        Joint::HeadPan | Joint::HeadTilt => joint,
        // The servos are numbered right, left, right, left.
        _ => Joint::ALL[joint as usize ^ 1],
    }
}

/// A mirror keeps a pitch, and reverses a roll or a yaw.
pub(super) fn mirror_sign(joint: Joint) -> f32 {
    match Body::darwin().hinges[joint].axis.y.abs() > 0.5 {
        true => 1.0,
        false => -1.0,
    }
}
