//! The files of `robot/config` that are compiled in, so that each default is written once.

/// Gives a struct of settings the name and the text of its file, and a default that is read from it.
macro_rules! settings_file {
    ($settings:ty, $file:literal) => {
        impl $settings {
            /// The name of the configuration file.
            pub const FILE: &str = $file;
            /// The text of that file, as it is compiled in.
            pub const DEFAULTS: &str =
                include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../config/", $file));
        }

        impl Default for $settings {
            fn default() -> Self {
                let values: nuclear_ros::Configuration<Self> =
                    Self::DEFAULTS.parse().expect("the defaults are valid");
                Self::clone(&values)
            }
        }
    };
}

pub(crate) use settings_file;
