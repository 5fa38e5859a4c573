//! The value of `--inspector`.

use std::net::SocketAddr;
use std::str::FromStr;

use nuclear_ros::inspector::Inspector;

/// Where the inspector listens. It parses from `off`, a port on loopback, an IP address, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address {
    /// Nowhere.
    Off,
    /// Here, or on another port if this one is taken.
    At(SocketAddr),
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == "off" {
            return Ok(Self::Off);
        }
        let default = Inspector::DEFAULT_ADDRESS;
        let address = (text.parse())
            .or_else(|_| text.parse().map(|ip| SocketAddr::new(ip, default.port())))
            .or_else(|_| text.parse().map(|port| SocketAddr::new(default.ip(), port)));
        address
            .map(Self::At)
            .map_err(|_| "expected off, a port such as 9000, or an address such as 0.0.0.0:9000")
    }
}
