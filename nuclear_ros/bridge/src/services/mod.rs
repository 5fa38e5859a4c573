//! Both ends of a service, over any transport.

mod call;
mod client;
mod request;
mod server;

use std::sync::Arc;
use std::time::Duration;

use nuclear_ros_core::extend::Output;
use nuclear_ros_core::{Binding, Inline, Priority, Reactions};
use nuclear_ros_interfaces::RosService;

pub use self::call::{Call, CallError, Reply};
pub use self::request::{Request, Response};
pub use self::server::Serves;
use crate::host::Host;
use crate::{Bridge, Error, mirror};

/// Binds a server or client of the bridge's own, once the node is open.
pub(crate) type Bind =
    Box<dyn FnOnce(&Arc<Host>, &mut Reactions<Bridge>) -> Result<(), Error> + Send + Sync>;

/// # Services
impl Bridge {
    /// Serves `name` with a conversion, so that no other reactor names a ROS type. It may return
    /// whatever a reaction may, with the [`Response`] among it.
    ///
    /// ```
    /// use nuclear_ros::bridge::{Bridge, Request};
    /// use nuclear_ros::srv::std_srvs::{Trigger, TriggerResponse};
    ///
    /// # #[derive(nuclear_ros::Message)] struct Kick;
    /// let bridge = Bridge::new("robot").serve("~/kick", |request: Request<Trigger>| {
    ///     let response = TriggerResponse { success: true, message: "kicking".into() };
    ///     (Kick, request.respond(response))
    /// });
    /// ```
    ///
    /// To answer from a reactor's state, bind one of its reactions with [`Serves::serves`].
    pub fn serve<S: RosService, O: Output>(
        mut self,
        name: impl Into<String>,
        convert: impl Fn(Request<S>) -> O + Send + Sync + 'static,
    ) -> Self {
        let name = name.into();
        self.services.push(Box::new(move |host, reactions| {
            serve(host, reactions, &name, convert)
        }));
        self
    }

    /// Sends each [`Call<S, T>`] to the service `name`, and emits one [`Reply<S, T>`] for it: the
    /// response, or why there was none within `timeout` on the plant's clock.
    ///
    /// ```
    /// use nuclear_ros::bridge::{Bridge, Call, Reply};
    /// use nuclear_ros::srv::std_srvs::{SetBool, SetBoolRequest};
    /// use nuclear_ros::Trigger;
    /// use std::time::Duration;
    ///
    /// let bridge = Bridge::new("robot").client::<SetBool, ()>("lamp/enable", Duration::from_secs(2));
    ///
    /// # struct Lights;
    /// impl Lights {
    ///     fn switch_on(&self) -> Call<SetBool> {
    ///         Call::new(SetBoolRequest { data: true })
    ///     }
    ///
    ///     fn check(&self, reply: Trigger<Reply<SetBool>>) {
    ///         if let Err(error) = &reply.result {
    ///             eprintln!("the lamp may still be off: {error}");
    ///         }
    ///     }
    /// }
    /// ```
    pub fn client<S: RosService, T: Send + Sync + 'static>(
        mut self,
        name: impl Into<String>,
        timeout: Duration,
    ) -> Self {
        let name = name.into();
        self.services.push(Box::new(move |host, reactions| {
            client::bind::<S, T>(host, reactions, &name, timeout)
        }));
        self
    }
}

/// Serves `name` from the bridge's pool, one request at a time.
pub(crate) fn serve<S: RosService, O: Output>(
    host: &Arc<Host>,
    reactions: &mut Reactions<Bridge>,
    name: &str,
    convert: impl Fn(Request<S>) -> O + Send + Sync + 'static,
) -> Result<(), Error> {
    let full_name = host.service::<S>(name)?.name;
    let binding = reactions.on(move |_: &Bridge, request: Request<S>| convert(request));
    in_background(binding, format!("serve {full_name}"))
        .declare(|declaration| server::declare(declaration, name.to_owned(), Some(host.clone())));
    Ok(())
}

/// Runs a reaction of the bridge in its pool, one task at a time.
pub(crate) fn in_background(binding: Binding<'_>, name: String) -> Binding<'_> {
    binding
        .named(name)
        .inline(Inline::Never)
        .priority(Priority::Low)
        .pool(mirror::POOL)
        .declare(|declaration| declaration.run_one_at_a_time())
}
