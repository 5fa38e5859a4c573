//! Between the values of a configuration and those of ROS.

use nuclear_ros_config::Value;
use nuclear_ros_interfaces::msg::rcl_interfaces::{ParameterType as Type, ParameterValue};

/// A value that ROS has no type for, such as a list of maps, becomes its YAML.
pub(super) fn to_ros(value: &Value) -> ParameterValue {
    exactly(value).unwrap_or_else(|| ParameterValue {
        r#type: Type::PARAMETER_STRING,
        string_value: value.to_string(),
        ..ParameterValue::default()
    })
}

pub(super) fn is_shown_as_yaml(value: &Value) -> bool {
    exactly(value).is_none()
}

/// Whether it is text, or a list of text.
pub(super) fn is_text(value: &Value) -> bool {
    match value {
        Value::List(items) => !items.is_empty() && all(items, text).is_some(),
        _ => matches!(value, Value::String(_)),
    }
}

fn exactly(value: &Value) -> Option<ParameterValue> {
    let mut ros = ParameterValue::default();
    match value {
        Value::Null => ros.r#type = Type::PARAMETER_NOT_SET,
        Value::Bool(value) => (ros.r#type, ros.bool_value) = (Type::PARAMETER_BOOL, *value),
        Value::Integer(_) => {
            (ros.r#type, ros.integer_value) = (Type::PARAMETER_INTEGER, integer(value)?);
        }
        Value::Float(value) => (ros.r#type, ros.double_value) = (Type::PARAMETER_DOUBLE, *value),
        Value::String(_) => (ros.r#type, ros.string_value) = (Type::PARAMETER_STRING, text(value)?),
        Value::List(items) => match items.first() {
            Some(Value::Bool(_)) => {
                ros.r#type = Type::PARAMETER_BOOL_ARRAY;
                ros.bool_array_value = all(items, boolean)?;
            }
            Some(Value::Integer(_)) if all(items, integer).is_some() => {
                ros.r#type = Type::PARAMETER_INTEGER_ARRAY;
                ros.integer_array_value = all(items, integer)?;
            }
            Some(Value::Integer(_) | Value::Float(_)) => {
                ros.r#type = Type::PARAMETER_DOUBLE_ARRAY;
                ros.double_array_value = all(items, float)?;
            }
            _ => {
                ros.r#type = Type::PARAMETER_STRING_ARRAY;
                ros.string_array_value = all(items, text)?;
            }
        },
        _ => return None,
    }
    Some(ros)
}

fn all<T>(items: &[Value], read: fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    items.iter().map(read).collect()
}

pub(super) fn boolean(value: &Value) -> Option<bool> {
    match *value {
        Value::Bool(value) => Some(value),
        _ => None,
    }
}

pub(super) fn integer(value: &Value) -> Option<i64> {
    match *value {
        Value::Integer(value) => value.try_into().ok(),
        _ => None,
    }
}

/// Takes an integer too, as far as that is exact.
pub(super) fn float(value: &Value) -> Option<f64> {
    match *value {
        Value::Float(value) => Some(value),
        Value::Integer(value) => Some(value as f64).filter(|&float| float as i128 == value),
        _ => None,
    }
}

/// A ROS string cannot hold a NUL.
pub(super) fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.contains('\0') => Some(text.clone()),
        _ => None,
    }
}

pub(super) fn from_ros(ros: &ParameterValue) -> Result<Value, String> {
    Ok(match ros.r#type {
        Type::PARAMETER_NOT_SET => Value::Null,
        Type::PARAMETER_BOOL => ros.bool_value.into(),
        Type::PARAMETER_INTEGER => ros.integer_value.into(),
        Type::PARAMETER_DOUBLE => ros.double_value.into(),
        Type::PARAMETER_STRING => ros.string_value.as_str().into(),
        Type::PARAMETER_BYTE_ARRAY => ros
            .byte_array_value
            .iter()
            .map(|&byte| i32::from(byte))
            .collect(),
        Type::PARAMETER_BOOL_ARRAY => ros.bool_array_value.iter().copied().collect(),
        Type::PARAMETER_INTEGER_ARRAY => ros.integer_array_value.iter().copied().collect(),
        Type::PARAMETER_DOUBLE_ARRAY => ros.double_array_value.iter().copied().collect(),
        Type::PARAMETER_STRING_ARRAY => ros.string_array_value.iter().cloned().collect(),
        other => return Err(format!("ROS has no parameter type {other}")),
    })
}
