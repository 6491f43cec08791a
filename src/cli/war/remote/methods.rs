//! The methods that are offered. Each only reads, and any other is refused.

use bevy::prelude::*;
use bevy_remote::builtin_methods as builtin;
use bevy_remote::schemas::SchemaTypesMetadata;
use bevy_remote::schemas::open_rpc::{MethodObject, OpenRpcDocument};
use bevy_remote::{BrpError, BrpRequest, BrpResponse, BrpResult, error_codes};
use serde_json::Value;

use super::query_budget::QueryBudget;
use crate::text::quoted;

type MethodHandler = fn(In<Option<Value>>, &mut World) -> BrpResult;

/// `+watch` methods aren't among them, since a war's systems don't mark components as changed.
const OFFERED: [(&str, MethodHandler); 7] = [
    (
        builtin::BRP_QUERY_METHOD,
        builtin::process_remote_query_request,
    ),
    (builtin::BRP_GET_COMPONENTS_METHOD, |params, world| {
        builtin::process_remote_get_components_request(params, world)
    }),
    (builtin::BRP_LIST_COMPONENTS_METHOD, |params, world| {
        builtin::process_remote_list_components_request(params, world)
    }),
    (builtin::BRP_GET_RESOURCE_METHOD, |params, world| {
        builtin::process_remote_get_resources_request(params, world)
    }),
    (builtin::BRP_LIST_RESOURCES_METHOD, |params, world| {
        builtin::process_remote_list_resources_request(params, world)
    }),
    (builtin::BRP_REGISTRY_SCHEMA_METHOD, |params, world| {
        world.init_resource::<SchemaTypesMetadata>();
        builtin::export_registry_types(params, world)
    }),
    (builtin::RPC_DISCOVER_METHOD, |_, _| discover()),
];

/// A response to each request of a batch, in order.
pub fn answer_all(requests: Vec<Value>, world: &mut World) -> Vec<BrpResponse> {
    let mut budget = QueryBudget::default();
    let respond = |request: Value| {
        let id = request.get("id").cloned().unwrap_or_default();
        BrpResponse::new(Some(id), answer(request, world, &mut budget))
    };
    requests.into_iter().map(respond).collect()
}

fn answer(request: Value, world: &mut World, budget: &mut QueryBudget) -> BrpResult {
    let BrpRequest { method, params, .. } = serde_json::from_value(request)
        .map_err(|error| brp_error(error_codes::INVALID_REQUEST, error.to_string()))?;
    let Some((_, handler)) = OFFERED.iter().find(|(name, _)| *name == method) else {
        let message = format!(
            "{} isn't offered: a war can only be read, by {}",
            quoted(&method),
            OFFERED.map(|(name, _)| name).join(", ")
        );
        return Err(brp_error(error_codes::METHOD_NOT_FOUND, message));
    };
    if method == builtin::BRP_QUERY_METHOD {
        let query = params.clone().map(builtin::parse).transpose()?;
        budget
            .spend(query, world)
            .map_err(|message| brp_error(error_codes::INVALID_PARAMS, message))?;
    }
    handler(In(params), world)
}

/// `bevy_remote`'s own lists methods that are registered as systems of the world.
fn discover() -> BrpResult {
    let methods = OFFERED.map(|(name, _)| MethodObject {
        name: name.into(),
        ..default()
    });
    let document = OpenRpcDocument {
        openrpc: "1.3.2".into(),
        info: default(),
        methods: methods.into(),
        servers: None,
    };
    serde_json::to_value(document).map_err(BrpError::internal)
}

pub fn brp_error(code: i16, message: String) -> BrpError {
    BrpError {
        code,
        message,
        data: None,
    }
}
