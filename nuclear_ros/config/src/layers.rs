//! The folders that files are read from.

use std::env;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{self, Path, PathBuf};

/// The folders that a plant's configuration is read from. Give it to
/// [`Builder::provide`](nuclear_ros_core::Builder::provide), or leave the [default](Self::default).
///
/// Over the defaults that are compiled in come, with later ones winning:
///
/// 1. each folder, in the order given;
/// 2. `platform/NAME` in each folder;
/// 3. `host/NAME` in each folder;
/// 4. `role/NAME` in each folder;
/// 5. overrides from [`Settings`](crate::Settings).
///
/// Maps merge key by key, and anything else is replaced whole. No folder or file has to exist.
///
/// ```
/// use nuclear_ros::{PowerPlant, config::Layers};
///
/// let layers = Layers::for_program("darwin").platform("sim").role("soccer");
/// let builder = PowerPlant::builder().provide(layers);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Layers {
    roots: Vec<PathBuf>,
    platform: Option<String>,
    host: Option<String>,
    role: Option<String>,
    pub(crate) watched: bool,
}

impl Layers {
    /// No folder and no host, so that a test does not depend on the machine.
    pub fn empty() -> Self {
        Self {
            roots: Vec::new(),
            platform: None,
            host: None,
            role: None,
            watched: true,
        }
    }

    /// The installed folder, then the user's, `~/.config/NAME`, for this host. `XDG_CONFIG_HOME`
    /// takes the place of `~/.config`.
    ///
    /// A program that colcon installed in `PREFIX/lib/PACKAGE` has the installed folder
    /// `PREFIX/share/PACKAGE/config`. Any other has none.
    pub fn for_program(name: &str) -> Self {
        let chosen = env::var_os("XDG_CONFIG_HOME").map(PathBuf::from);
        let chosen = chosen.filter(|folder| folder.is_absolute());
        let home = chosen.or_else(|| Some(env::home_dir()?.join(".config")));
        let mut layers = Self::installed();
        layers.roots.extend(home.map(|home| home.join(name)));
        layers
    }

    /// Adds a folder above those so far.
    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.roots.push(folder.into());
        self
    }

    /// Reads `platform/NAME` in each folder: a kind of robot, or the simulator.
    pub fn platform(mut self, name: impl Into<String>) -> Self {
        self.platform = Some(name.into());
        self
    }

    /// Reads `host/NAME` in each folder, in place of this machine's name.
    pub fn host(mut self, name: impl Into<String>) -> Self {
        self.host = Some(name.into());
        self
    }

    /// Reads `role/NAME` in each folder: what the robot was started to do.
    pub fn role(mut self, name: impl Into<String>) -> Self {
        self.role = Some(name.into());
        self
    }

    /// Reads the files only at start-up and on [`Settings::reload`](crate::Settings::reload), for a
    /// run that must be repeatable.
    pub fn unwatched(mut self) -> Self {
        self.watched = false;
        self
    }

    /// Every folder that is read, lowest first.
    pub fn folders(&self) -> Vec<PathBuf> {
        let mut folders = self.roots.clone();
        let kinds = [
            ("platform", &self.platform),
            ("host", &self.host),
            ("role", &self.role),
        ];
        for (kind, name) in kinds {
            if let Some(name) = name {
                folders.extend(self.roots.iter().map(|root| root.join(kind).join(name)));
            }
        }
        folders
    }

    fn installed() -> Self {
        let mut layers = Self::empty();
        // The path that was run comes first: under `--symlink-install` it is a link into the build
        // folder, and `current_exe` gives that link's target.
        let as_run = OsStr::from_bytes(rustix::param::linux_execfn().to_bytes());
        let mut programs = [path::absolute(as_run), env::current_exe()]
            .into_iter()
            .flatten();
        layers
            .roots
            .extend(programs.find_map(|program| installed_folder(&program)));
        let system = rustix::system::uname();
        let name = system.nodename().to_string_lossy();
        layers.host(name.split('.').next().unwrap_or_default())
    }
}

impl Default for Layers {
    /// The [installed folder](Self::for_program), then `config` in the working folder, for this host.
    fn default() -> Self {
        Self::installed().folder("config")
    }
}

fn installed_folder(program: &Path) -> Option<PathBuf> {
    let package = program.parent()?;
    let lib = package.parent().filter(|lib| lib.ends_with("lib"))?;
    let share = lib.with_file_name("share");
    Some(share.join(package.file_name()?).join("config"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_program_in_a_package_has_an_installed_folder() {
        let folder = |program| installed_folder(Path::new(program));
        let expected = PathBuf::from("/ws/install/bot/share/bot/config");
        assert_eq!(folder("/ws/install/bot/lib/bot/walker"), Some(expected));
        assert_eq!(folder("/ws/target/debug/walker"), None);
    }
}
