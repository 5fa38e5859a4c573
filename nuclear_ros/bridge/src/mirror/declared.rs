//! An export or import as the program asked for it.

use std::sync::Arc;

use nuclear_ros_core::extend::Output;
use nuclear_ros_core::{Message, Reactions};
use nuclear_ros_interfaces::{RosMessage, RosType};

use super::export::export;
use super::import::import;
use super::{Conversion, Live, Mirror};
use crate::{Bridge, Direction, Error, Topic};

type Bind = dyn Fn(&mut Reactions<Bridge>, &Mirror<'_>) -> Result<Live, Error> + Send + Sync;

pub(crate) struct Declared {
    pub(super) direction: Direction,
    pub(super) topic: Topic,
    pub(super) ros_type: &'static RosType,
    pub(super) bind: Box<Bind>,
}

impl Declared {
    pub(crate) fn export<M: Message, I: Send + 'static, R: RosMessage>(
        topic: Topic,
        conversion: impl Conversion<M, I, R>,
    ) -> Self {
        let conversion = Arc::new(conversion);
        Self {
            direction: Direction::Export,
            topic,
            ros_type: R::ROS_TYPE,
            bind: Box::new(move |reactions, mirror| export(reactions, mirror, conversion.clone())),
        }
    }

    pub(crate) fn import<R: RosMessage, O: Output>(
        topic: Topic,
        convert: impl Fn(R) -> O + Send + Sync + 'static,
    ) -> Self {
        let convert = Arc::new(convert);
        Self {
            direction: Direction::Import,
            topic,
            ros_type: R::ROS_TYPE,
            bind: Box::new(move |reactions, mirror| import(reactions, mirror, convert.clone())),
        }
    }
}
