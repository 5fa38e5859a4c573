"""Another node's services, called as the `ros2 service` and `ros2 param` commands call them."""

from typing import Any

from peer import Peer
from rcl_interfaces.srv import GetParameters, ListParameters, SetParameters
from rclpy.parameter import Parameter, parameter_value_to_python


class Remote:
    def __init__(self, peer: Peer, node: str) -> None:
        self.peer = peer
        self.node = node
        self.clients: dict[str, Any] = {}

    def call(self, service_type: type[Any], name: str, **fields: object) -> Any:  # noqa: ANN401
        if name not in self.clients:
            self.clients[name] = self.peer.node.create_client(service_type, f"{self.node}/{name}")
        client = self.clients[name]
        self.peer.until(client.service_is_ready)
        future = client.call_async(service_type.Request(**fields))
        self.peer.until(future.done)
        return future.result()

    def dump(self) -> dict[str, Any]:
        names = self.call(ListParameters, "list_parameters").result.names
        values = self.call(GetParameters, "get_parameters", names=names).values
        return dict(zip(names, map(parameter_value_to_python, values), strict=True))

    def set(self, name: str, value: object) -> str:
        """Returns the reason for a refusal, which is empty if there is none."""
        parameters = [Parameter(name, value=value).to_parameter_msg()]
        [result] = self.call(SetParameters, "set_parameters", parameters=parameters).results
        assert result.successful != bool(result.reason)
        return str(result.reason)
