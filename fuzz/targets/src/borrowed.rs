//! Source files of other crates, compiled here too. They are private there, or their crate is
//! `darwin`, which would bring the simulator with it.

#![allow(dead_code, unreachable_pub, unused_imports)]

#[path = "../../../nuclear_ros/codegen/src"]
pub(crate) mod codegen {
    pub(crate) mod catalogue;
    pub(crate) mod definition;
    pub(crate) mod error;
    pub(crate) mod hash;
    pub(crate) mod layout;
    pub(crate) mod parse;
    pub(crate) mod rust;
    pub(crate) mod source;
}

#[path = "../../../robot/src/game"]
pub(crate) mod game {
    pub(crate) mod packet;
    mod player;
    mod state;

    pub(crate) use player::Player;
    pub(crate) use state::{GameState, Phase, Score, Side};
}

#[path = "../../../robot/src/platform/goals.rs"]
pub(crate) mod platform;

#[path = "../../../robot/src/motion/script/mod.rs"]
pub(crate) mod script;

#[path = "../../../nuclear_ros/inspector/src/value/mod.rs"]
pub(crate) mod value;
