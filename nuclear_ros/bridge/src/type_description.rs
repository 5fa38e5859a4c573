//! `~/get_type_description`: tells other nodes what the types of this one's endpoints hold.

use std::collections::HashMap;
use std::sync::Arc;

use nuclear_ros_core::Reactions;
use nuclear_ros_interfaces::msg::type_description_interfaces::{
    Field, FieldType, IndividualTypeDescription, TypeDescription, TypeSource,
};
use nuclear_ros_interfaces::srv::type_description_interfaces::{
    GetTypeDescription, GetTypeDescriptionRequest, GetTypeDescriptionResponse,
};
use nuclear_ros_interfaces::{RosField, RosType};
use parking_lot::Mutex;

use crate::host::Host;
use crate::parameters::Parameters;
use crate::transport::{
    Client, Endpoint, Node, OnDemand, OnPayload, OnRequest, Publisher, Server, Subscription,
};
use crate::{Bridge, Error, Request, services};

/// The types that a node's endpoints have had, by hash.
#[derive(Clone, Default)]
pub(crate) struct TypesInUse(Arc<Mutex<HashMap<&'static str, &'static RosType>>>);

impl TypesInUse {
    /// Notes the type of each endpoint that `node` opens from now on.
    pub(crate) fn follow(&self, node: Box<dyn Node>) -> Box<dyn Node> {
        let types = self.clone();
        Box::new(Followed { node, types })
    }

    pub(crate) fn serve(
        self,
        host: &Arc<Host>,
        parameters: &Parameters,
        reactions: &mut Reactions<Bridge>,
    ) -> Result<(), Error> {
        let description = "Whether the node offers ~/get_type_description";
        if !parameters.declare("start_type_description_service", description, true, None)? {
            return Ok(());
        }
        let answer = move |request: Request<GetTypeDescription>| {
            let response = self.describe(&request);
            request.respond(response)
        };
        match services::serve(host, reactions, "~/get_type_description", answer) {
            // Humble has no such type.
            Err(error @ Error::TypeSupport { .. }) => {
                tracing::info!("the node does not describe its types: {error}");
                Ok(())
            }
            served => served,
        }
    }

    /// Like rcl, this goes by the hash alone, and has its reasons word for word.
    fn describe(&self, request: &GetTypeDescriptionRequest) -> GetTypeDescriptionResponse {
        let mut response = GetTypeDescriptionResponse::default();
        let Some(&own) = self.0.lock().get(request.type_hash.as_str()) else {
            let digits = request
                .type_hash
                .strip_prefix("RIHS01_")
                .unwrap_or_default();
            let is_hash =
                digits.len() == 64 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
            response.failure_reason = match is_hash {
                true => "Type not currently in use by this node".to_owned(),
                false => "Failed to parse type hash".to_owned(),
            };
            return response;
        };
        let referenced = own.referenced_types();
        response.successful = true;
        response.type_description = TypeDescription {
            type_description: description(own),
            referenced_type_descriptions: referenced.iter().copied().map(description).collect(),
        };
        if request.include_type_sources {
            response.type_sources = [own].into_iter().chain(referenced).map(source).collect();
        }
        response
    }

    fn note<'a>(&self, endpoint: &'a Endpoint) -> &'a Endpoint {
        let ros_type = endpoint.ros_type;
        self.0.lock().insert(ros_type.hash(), ros_type);
        endpoint
    }
}

fn description(ros_type: &RosType) -> IndividualTypeDescription {
    let field = |field: &RosField| Field {
        name: field.name().to_owned(),
        r#type: FieldType {
            type_id: field.type_id(),
            capacity: field.capacity().into(),
            string_capacity: field.string_capacity().into(),
            nested_type_name: field.nested().map_or("", RosType::name).to_owned(),
        },
        default_value: field.default_value().to_owned(),
    };
    IndividualTypeDescription {
        type_name: ros_type.name().to_owned(),
        fields: ros_type.fields().iter().map(field).collect(),
    }
}

fn source(ros_type: &RosType) -> TypeSource {
    // A service's own name has no underscore. Its request, response and event have no file.
    let (encoding, text) = match ros_type.kind() {
        "srv" if ros_type.short_name().contains('_') => ("implicit", ""),
        kind => (kind, ros_type.source()),
    };
    TypeSource {
        type_name: ros_type.name().to_owned(),
        encoding: encoding.to_owned(),
        raw_file_contents: text.to_owned(),
    }
}

struct Followed {
    node: Box<dyn Node>,
    types: TypesInUse,
}

impl Node for Followed {
    fn advertise(
        &self,
        topic: &Endpoint,
        on_demand: OnDemand,
    ) -> Result<Box<dyn Publisher>, Error> {
        self.node.advertise(self.types.note(topic), on_demand)
    }

    fn subscribe(
        &self,
        topic: &Endpoint,
        on_payload: OnPayload,
    ) -> Result<Box<dyn Subscription>, Error> {
        self.node.subscribe(self.types.note(topic), on_payload)
    }

    fn serve(&self, service: &Endpoint, on_request: OnRequest) -> Result<Box<dyn Server>, Error> {
        self.node.serve(self.types.note(service), on_request)
    }

    fn client(&self, service: &Endpoint) -> Result<Box<dyn Client>, Error> {
        self.node.client(self.types.note(service))
    }
}
