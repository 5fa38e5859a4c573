//! The parameters of the node itself, which belong to no configuration file.

use std::sync::Arc;

use nuclear_ros_config::__private::written::{Content, Node};
use nuclear_ros_config::Value;

use super::{Parameters, scalar, values};
use crate::Error;

/// A type that one of the node's own parameters can have.
pub(crate) trait Scalar: Into<Value> + Clone + 'static {
    const EXPECTED: &str;

    fn of(value: &Value) -> Option<Self>;
}

macro_rules! scalars {
    ($($type:ty: $read:ident, $expected:literal;)*) => {$(
        impl Scalar for $type {
            const EXPECTED: &str = $expected;

            fn of(value: &Value) -> Option<Self> {
                values::$read(value)
            }
        }
    )*};
}

scalars! {
    bool: boolean, "true or false";
    i64: integer, "an integer";
    f64: float, "a number";
    String: text, "text";
}

/// Hears each new value, in order, on a thread of the bridge's pool. It must not set parameters.
/// If it fails, the parameter keeps its old value. If another of the same set does, it hears the old one again.
pub(crate) type OnChange<T> = Box<dyn Fn(T) -> Result<(), Error> + Send + Sync>;

#[derive(Clone)]
pub(super) struct Own {
    pub(super) value: Value,
    pub(super) description: &'static str,
    /// Gives a value the parameter's type, or says what was expected.
    pub(super) conform: fn(&Value) -> Result<Value, &'static str>,
    pub(super) on_change: Option<Arc<OnChange<Value>>>,
}

impl Parameters {
    /// Declares a parameter of the node itself, and returns the value that it starts with: the command
    /// line's, or else `default`. With no `on_change` it is read-only.
    ///
    /// Call it before [`serve`](Self::serve), which gives the rest of the command line away.
    pub(crate) fn declare<T: Scalar>(
        &self,
        name: &str,
        description: &'static str,
        default: T,
        on_change: Option<OnChange<T>>,
    ) -> Result<T, Error> {
        let given = self.overrides.lock().remove(name);
        let value = given.map_or(Ok(default), |node| {
            T::of(&resolve(&node)).ok_or_else(|| {
                let (origin, expected) = (&node.origin, T::EXPECTED);
                Error::Parameter(format!("{origin}: {name} must be {expected}, found {node}"))
            })
        })?;
        let untyped = |on_change: OnChange<T>| -> Arc<OnChange<Value>> {
            Arc::new(Box::new(move |value| {
                T::of(&value).map_or(Ok(()), &on_change)
            }))
        };
        let own = Own {
            value: value.clone().into(),
            description,
            conform: |value| T::of(value).map(T::into).ok_or(T::EXPECTED),
            on_change: on_change.map(untyped),
        };
        self.own.lock().insert(name.to_owned(), own);
        Ok(value)
    }
}

fn resolve(node: &Node) -> Value {
    match &node.content {
        Content::Plain(text) => scalar::resolve(text),
        Content::Quoted(text) => text.as_str().into(),
        _ => Value::Null,
    }
}

#[cfg(test)]
mod tests {
    use nuclear_ros_core::PowerPlant;
    use parking_lot::Mutex;

    use super::*;
    use crate::RosArgs;

    #[test]
    fn it_starts_from_the_command_line_and_is_undone_unless_a_set_succeeds_whole() {
        let plant = PowerPlant::builder().build().unwrap();
        let (args, _) = RosArgs::split(["--ros-args", "-p", "rate:=010"]).unwrap();
        let parameters = Parameters::new(&args, &args.node_name("node").unwrap(), plant.handle());
        let heard = Arc::new(Mutex::new(Vec::new()));
        let hear = heard.clone();
        let on_change = Box::new(move |rate| {
            hear.lock().push(rate);
            Ok(())
        });
        assert_eq!(
            parameters.declare("rate", "", 1.0, Some(on_change)),
            Ok(8.0)
        );

        let rate = |value: Value| ("rate".to_owned(), value);
        let refusal = parameters.set(vec![rate("fast".into())]).unwrap_err();
        assert_eq!(refusal, "rate must be a number, found \"fast\"");
        let unknown = ("other".to_owned(), 1.into());
        parameters.set(vec![rate(3.into()), unknown]).unwrap_err();
        parameters.set(vec![rate(2.into())]).unwrap();
        assert_eq!(*heard.lock(), [3.0, 8.0, 2.0]);
        assert_eq!(parameters.get("rate").unwrap().value, Value::Float(2.0));
    }

    #[test]
    fn a_value_that_cannot_be_acted_on_is_refused_and_not_kept() {
        let (plant, args) = (PowerPlant::builder().build().unwrap(), RosArgs::default());
        let parameters = Parameters::new(&args, &args.node_name("node").unwrap(), plant.handle());
        let fail = Box::new(|_| Err(Error::Parameter("there is no clock".to_owned())));
        parameters.declare("follow", "", false, Some(fail)).unwrap();

        let refusal = parameters.set(vec![("follow".to_owned(), true.into())]);
        assert_eq!(refusal.unwrap_err(), "cannot set follow: there is no clock");
        assert_eq!(parameters.get("follow").unwrap().value, false.into());
    }
}
