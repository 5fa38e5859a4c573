//! From our defaults, the program's settings and rmw_zenoh's variables to one configuration.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use zenoh::Config;

use super::{ZenohSettings, cause_of};
use crate::{Error, Transport};

/// Where `rmw_zenohd` listens.
pub(super) const ROUTER: &str = "tcp/localhost:7447";

/// rmw_zenoh's own session configuration, except where a comment says why not.
const DEFAULTS: &[(&str, &str)] = &[
    ("mode", r#""peer""#),
    ("listen/endpoints", r#"["tcp/127.0.0.1:0"]"#),
    ("scouting/multicast/enabled", "false"),
    // Its gossip goes to routers only. Ours is left to reach peers, since the introducer is one.
    (
        "scouting/gossip/autoconnect_strategy",
        r#"{ peer: { to_router: "always", to_peer: "greater-zid" } }"#,
    ),
    // With no router, every start would otherwise wait half a second for one.
    ("open/return_conditions/connect_scouted", "false"),
    ("timestamping/enabled", "true"),
    ("queries_default_timeout", "600000"),
    ("transport/link/tx/lease", "60000"),
    ("transport/link/tx/keep_alive", "2"),
    // No shorter than the lease. A link that is closed sooner is never made again, since only a
    // peer whose lease has run out is introduced anew.
    (
        "transport/link/tx/queue/congestion_control/block/wait_before_close",
        "60000000",
    ),
    // rmw_zenoh's 50 ms is too short for 10 MB to cross even a gigabit link.
    (
        "transport/link/tx/queue/congestion_control/drop/max_wait_before_drop_fragments",
        "500000",
    ),
    // The most that Zenoh allows. With its 2, an export of a camera's frame keeps waiting for the
    // thread that writes.
    ("transport/link/tx/queue/size/data_low", "16"),
    // Room for such a frame. Past this, each batch is read into newly allocated memory.
    ("transport/link/rx/buffer_size", "1048576"),
];

/// Room for a message's key and attachment.
const ENVELOPE_BYTES: usize = 1 << 20;

/// Everything that opening a session needs.
pub(super) struct Configuration {
    pub(super) zenoh: Config,
    pub(super) domain_id: u32,
    pub(super) humble: bool,
    /// As `ZENOH_ROUTER_CHECK_ATTEMPTS`, where it is set.
    pub(super) router_checks: Option<i64>,
    /// Nobody chose where to listen or connect, so the session is to look for others on the machine.
    pub(super) is_local: bool,
}

impl Configuration {
    /// `defaults` are the caller's additions to ours, and `variable` reads the environment.
    pub(super) fn new(
        settings: &ZenohSettings,
        defaults: &[(&str, &str)],
        variable: impl Fn(&str) -> Option<OsString>,
    ) -> Result<Self, Error> {
        let variable = |name| variable(name).filter(|value| !value.is_empty());
        let text = |name| variable(name).map(|value| value.to_string_lossy().into_owned());

        let file = settings.file.clone();
        let file = file.or_else(|| variable("ZENOH_SESSION_CONFIG_URI").map(PathBuf::from));
        let mut zenoh = match &file {
            Some(file) => read(file)?,
            None => built_in(defaults)?,
        };
        let reach_before = reach(&zenoh);
        for (path, value) in &settings.overrides {
            set(&mut zenoh, path, value, "the Zenoh setting")?;
        }
        for entry in entries(&text("ZENOH_CONFIG_OVERRIDE").unwrap_or_default()) {
            let origin = "ZENOH_CONFIG_OVERRIDE's";
            let (path, value) = entry.split_once('=').ok_or_else(|| {
                unusable(
                    format_args!("{origin} `{entry}`"),
                    "write it as path=value;path=value",
                )
            })?;
            set(&mut zenoh, path.trim(), value, origin)?;
        }

        let (domain, checks) = ("ROS_DOMAIN_ID", "ZENOH_ROUTER_CHECK_ATTEMPTS");
        Ok(Self {
            is_local: file.is_none() && reach(&zenoh) == reach_before,
            zenoh,
            domain_id: match settings.domain_id {
                Some(domain_id) => domain_id,
                None => number(domain, text(domain), "a whole number, 0 or more")?.unwrap_or(0),
            },
            humble: settings
                .humble
                .unwrap_or_else(|| text("ROS_DISTRO").is_some_and(|name| name == "humble")),
            router_checks: number(checks, text(checks), "a whole number")?,
        })
    }

    pub(super) fn connect_to(&mut self, endpoints: &[&str]) -> Result<(), Error> {
        set(
            &mut self.zenoh,
            "connect/endpoints",
            &format!("{endpoints:?}"),
            "the default",
        )
    }
}

fn built_in(more: &[(&str, &str)]) -> Result<Config, Error> {
    let largest = (Transport::MAX_MESSAGE_BYTES + ENVELOPE_BYTES).to_string();
    let router = format!("[{ROUTER:?}]");
    let computed = [
        ("transport/link/rx/max_message_size", &*largest),
        ("connect/endpoints", &*router),
    ];
    let mut config = Config::default();
    for (path, value) in DEFAULTS.iter().chain(&computed).chain(more) {
        set(&mut config, path, value, "the default")?;
    }
    Ok(config)
}

fn read(file: &Path) -> Result<Config, Error> {
    Config::from_file(file).map_err(|error| {
        unusable(
            format_args!("the Zenoh configuration {}", file.display()),
            cause_of(&error),
        )
    })
}

/// The entries that decide whom a session meets.
fn reach(config: &Config) -> [Option<String>; 3] {
    ["mode", "listen/endpoints", "connect/endpoints"].map(|path| config.get_json(path).ok())
}

fn set(config: &mut Config, path: &str, value: &str, origin: &str) -> Result<(), Error> {
    let refused = |error| unusable(format_args!("{origin} `{path}`"), cause_of(&error));
    config.insert_json5(path, value).map_err(refused)
}

/// Splits at each `;` outside a string. One inside separates the options of an endpoint.
fn entries(list: &str) -> impl Iterator<Item = &str> {
    let (mut quote, mut escaped) = (None, false);
    let separates = move |character| {
        match (quote, character) {
            _ if escaped => escaped = false,
            (Some(_), '\\') => escaped = true,
            (Some(open), _) if character == open => quote = None,
            (None, '"' | '\'') => quote = Some(character),
            (None, ';') => return true,
            _ => {}
        }
        false
    };
    list.split(separates)
        .map(str::trim)
        .filter(|entry| !entry.is_empty())
}

fn number<T: FromStr>(name: &str, value: Option<String>, kind: &str) -> Result<Option<T>, Error> {
    let parse = |value: String| {
        let refused = |_| {
            unusable(
                format_args!("{name}={value}"),
                format_args!("it must be {kind}"),
            )
        };
        value.trim().parse().map_err(refused)
    };
    value.map(parse).transpose()
}

fn unusable(setting: impl Display, cause: impl Display) -> Error {
    Error::ZenohSetting {
        setting: setting.to_string(),
        cause: cause.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn given(settings: &ZenohSettings, variables: &[(&str, &str)]) -> Result<Configuration, Error> {
        let variable = |name: &str| {
            variables
                .iter()
                .find(|pair| pair.0 == name)
                .map(|pair| pair.1.into())
        };
        Configuration::new(settings, &[], variable)
    }

    fn entry(configuration: &Configuration, path: &str) -> String {
        configuration.zenoh.get_json(path).unwrap()
    }

    #[test]
    fn by_default_everything_stays_on_loopback() {
        let empty = ["ROS_DOMAIN_ID", "ZENOH_SESSION_CONFIG_URI"].map(|name| (name, ""));
        let plain = given(&ZenohSettings::new(), &empty).unwrap();
        assert_eq!(entry(&plain, "listen/endpoints"), r#"["tcp/127.0.0.1:0"]"#);
        assert_eq!(
            entry(&plain, "connect/endpoints"),
            r#"["tcp/localhost:7447"]"#
        );
        assert_eq!(entry(&plain, "scouting/multicast/enabled"), "false");
        assert_eq!(
            (plain.domain_id, plain.humble, plain.is_local),
            (0, false, true)
        );
    }

    #[test]
    fn the_program_outranks_the_environment_except_for_its_override() {
        let variables = [
            ("ROS_DOMAIN_ID", "7"),
            ("ROS_DISTRO", "humble"),
            ("ZENOH_CONFIG_OVERRIDE", " scouting/delay = 2; "),
        ];
        let plain = given(&ZenohSettings::new(), &variables).unwrap();
        assert_eq!(
            (plain.domain_id, plain.humble, plain.is_local),
            (7, true, true)
        );

        let settings = ZenohSettings::new().domain_id(3).humble(false);
        let settings = settings
            .set("scouting/delay", "1")
            .set("scouting/timeout", "1");
        let chosen = given(&settings, &variables).unwrap();
        assert_eq!((chosen.domain_id, chosen.humble), (3, false));
        assert_eq!(
            ["scouting/delay", "scouting/timeout"].map(|path| entry(&chosen, path)),
            ["2", "1"]
        );
    }

    #[test]
    fn choosing_endpoints_ends_the_search_of_the_machine() {
        let list = r#"mode="client";connect/endpoints=["tcp/127.0.0.1:1#a=b;c=d"]"#;
        let client = given(&ZenohSettings::new(), &[("ZENOH_CONFIG_OVERRIDE", list)]).unwrap();
        assert_eq!(
            entry(&client, "connect/endpoints"),
            r#"["tcp/127.0.0.1:1#a=b;c=d"]"#
        );
        assert!(!client.is_local);
    }

    #[test]
    fn a_file_replaces_the_defaults_however_it_was_saved() {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("plain.json5", "{ mode: 'client' }"),
            (
                "notepad.json5",
                "\u{feff}// Robot 1\r\n{\r\n\tmode: \"client\",\r\n}\r\n",
            ),
            ("notepad.yaml", "\u{feff}mode: client\r\n"),
        ] {
            let path = folder.path().join(name);
            std::fs::write(&path, text).unwrap();
            let variables = [("ZENOH_SESSION_CONFIG_URI", path.to_str().unwrap())];
            let read = given(&ZenohSettings::new(), &variables).unwrap();
            assert_eq!(entry(&read, "mode"), r#""client""#);
            assert_eq!(
                (&*entry(&read, "connect/endpoints"), read.is_local),
                ("[]", false)
            );
        }
    }

    #[test]
    fn a_bad_variable_is_refused_by_name() {
        for (name, value, expected) in [
            (
                "ROS_DOMAIN_ID",
                "-1",
                "ROS_DOMAIN_ID=-1: it must be a whole number, 0 or more",
            ),
            (
                "ZENOH_ROUTER_CHECK_ATTEMPTS",
                "many",
                "ZENOH_ROUTER_CHECK_ATTEMPTS=many",
            ),
            (
                "ZENOH_CONFIG_OVERRIDE",
                "client",
                "`client`: write it as path=value",
            ),
            ("ZENOH_CONFIG_OVERRIDE", "moed='peer'", "OVERRIDE's `moed`"),
            ("ZENOH_CONFIG_OVERRIDE", "mode='hub'", "hub"),
            (
                "ZENOH_SESSION_CONFIG_URI",
                "absent.json5",
                "absent.json5: No such file",
            ),
        ] {
            let error = given(&ZenohSettings::new(), &[(name, value)])
                .err()
                .unwrap()
                .to_string();
            assert!(
                error.contains(expected) && !error.contains(".rs:"),
                "{error}"
            );
        }
    }
}
