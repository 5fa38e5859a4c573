//! The six parameter services.
//!
//! As in ROS's own nodes, one unknown name empties the answer to a question about several.

use std::collections::BTreeSet;
use std::sync::Arc;

use nuclear_ros_config::Value;
use nuclear_ros_core::Reactions;
use nuclear_ros_interfaces::RosService;
use nuclear_ros_interfaces::msg::rcl_interfaces::{
    self as msg, ListParametersResult, ParameterDescriptor, SetParametersResult,
};
use nuclear_ros_interfaces::srv::rcl_interfaces::*;

use super::values::{from_ros, is_shown_as_yaml, to_ros};
use super::{Parameter, Parameters};
use crate::host::Host;
use crate::services::serve;
use crate::{Bridge, Error, Request};

pub(super) fn bind(
    parameters: &Arc<Parameters>,
    host: &Arc<Host>,
    reactions: &mut Reactions<Bridge>,
) -> Result<(), Error> {
    let mut offer = Offer {
        parameters,
        host,
        reactions,
    };
    offer.service::<ListParameters>("~/list_parameters", |parameters, request| {
        let result = list(parameters.all().into_keys(), request);
        ListParametersResponse { result }
    })?;
    offer.service::<GetParameters>("~/get_parameters", |parameters, request| {
        let values = each(parameters, &request.names, |_, found| to_ros(&found.value));
        GetParametersResponse { values }
    })?;
    offer.service::<GetParameterTypes>("~/get_parameter_types", |parameters, request| {
        let types = each(parameters, &request.names, |_, found| {
            to_ros(&found.value).r#type
        });
        GetParameterTypesResponse { types }
    })?;
    offer.service::<DescribeParameters>("~/describe_parameters", |parameters, request| {
        let descriptors = each(parameters, &request.names, describe);
        DescribeParametersResponse { descriptors }
    })?;
    offer.service::<SetParameters>("~/set_parameters", |parameters, request| {
        let singly = request.parameters.chunks(1);
        let results = singly.map(|one| set(parameters, one)).collect();
        SetParametersResponse { results }
    })?;
    offer.service::<SetParametersAtomically>(
        "~/set_parameters_atomically",
        |parameters, request| {
            let result = set(parameters, &request.parameters);
            SetParametersAtomicallyResponse { result }
        },
    )
}

struct Offer<'a> {
    parameters: &'a Arc<Parameters>,
    host: &'a Arc<Host>,
    reactions: &'a mut Reactions<Bridge>,
}

impl Offer<'_> {
    fn service<S: RosService>(
        &mut self,
        name: &str,
        answer: fn(&Parameters, &S::Request) -> S::Response,
    ) -> Result<(), Error> {
        let parameters = self.parameters.clone();
        serve(
            self.host,
            self.reactions,
            name,
            move |request: Request<S>| {
                let response = answer(&parameters, &request);
                request.respond(response)
            },
        )
    }
}

fn each<T>(parameters: &Parameters, names: &[String], read: fn(&str, Parameter) -> T) -> Vec<T> {
    let found = names
        .iter()
        .map(|name| Some(read(name, parameters.get(name)?)));
    found.collect::<Option<_>>().unwrap_or_default()
}

fn describe(name: &str, parameter: Parameter) -> ParameterDescriptor {
    let constraints = match is_shown_as_yaml(&parameter.value) {
        true => "YAML, since ROS has no type for this value",
        false => "",
    };
    ParameterDescriptor {
        name: name.to_owned(),
        r#type: to_ros(&parameter.value).r#type,
        description: parameter.description,
        additional_constraints: constraints.to_owned(),
        read_only: parameter.is_read_only,
        dynamic_typing: parameter.value == Value::Null,
        ..ParameterDescriptor::default()
    }
}

fn set(parameters: &Parameters, wanted: &[msg::Parameter]) -> SetParametersResult {
    let values = wanted
        .iter()
        .map(|one| Ok((one.name.clone(), from_ros(&one.value)?)));
    let values = values.collect::<Result<_, String>>();
    let result = values.and_then(|values| parameters.set(values));
    SetParametersResult {
        successful: result.is_ok(),
        reason: result.err().unwrap_or_default(),
    }
}

/// The depth counts the parts of a name after its prefix.
fn list(
    names: impl Iterator<Item = String>,
    request: &ListParametersRequest,
) -> ListParametersResult {
    let is_near = |rest: &str| {
        request.depth == ListParametersRequest::DEPTH_RECURSIVE
            || (rest.matches('.').count() as u64) < request.depth
    };
    let is_under = |name: &str, prefix: &String| match name.strip_prefix(prefix) {
        Some(rest) => rest.is_empty() || rest.strip_prefix('.').is_some_and(is_near),
        None => false,
    };
    let names = Vec::from_iter(names.filter(|name| match &request.prefixes[..] {
        [] => is_near(name),
        prefixes => prefixes.iter().any(|prefix| is_under(name, prefix)),
    }));
    let prefixes = BTreeSet::from_iter(
        names
            .iter()
            .filter_map(|name| Some(name.rsplit_once('.')?.0)),
    );
    let prefixes = prefixes.into_iter().map(str::to_owned).collect();
    ListParametersResult { names, prefixes }
}
