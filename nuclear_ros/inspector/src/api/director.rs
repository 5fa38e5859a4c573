//! The Director's tree.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use nuclear_ros_director::{DirectorState, TaskState};
use serde_json::{Value, json};

use super::Site;

pub(crate) async fn answer(site: State<Arc<Site>>) -> Json<Value> {
    Json(tasks(&DirectorState::of(&site.plant).roots))
}

fn tasks(tasks: &[TaskState]) -> Value {
    tasks.iter().map(task).collect()
}

fn task(task: &TaskState) -> Value {
    json!({
        "task": task.task,
        "name": task.name,
        "priority": task.priority,
        "optional": task.optional,
        "provider": task.provider,
        "pushedBy": task.pushed_by,
        "done": task.done,
        "waiting": task.waiting,
        "subtasks": tasks(&task.subtasks),
    })
}
