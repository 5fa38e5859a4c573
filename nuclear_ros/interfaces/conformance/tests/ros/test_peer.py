"""ROS 2's side of the tests: reads lines of [function, arguments], prints results."""

import ast
import importlib
import io
import json
import os
import random
import struct
import sys
import tempfile
from pathlib import Path

from rclpy.serialization import deserialize_message, serialize_message
from rosidl_adapter import convert_to_idl
from rosidl_generator_type_description import generate_type_hash
from rosidl_parser import definition as idl
from rosidl_parser.parser import parse_idl_string

SHARES = [Path(p, "share") for p in os.environ["AMENT_PREFIX_PATH"].split(os.pathsep)]


def interface_files(root):
    return [*root.glob("msg/*.msg"), *root.glob("srv/*.srv")]


def type_name(file):
    return "/".join(file.with_suffix("").parts[-3:])


def installed_types(package):
    return [type_name(f) for share in SHARES for f in interface_files(share / package)]


def read_description(file):
    content = json.loads(file.read_text())
    hashes = {h["type_name"]: h["hash_string"] for h in content["type_hashes"]}
    message = content["type_description_msg"]
    types = [message["type_description"], *message["referenced_type_descriptions"]]
    for described in types:
        described["hash"] = hashes[described["type_name"]]
        for field in described["fields"]:
            del field["default_value"]
    return types


def installed_description(name):
    files = (share / f"{name}.json" for share in SHARES)
    return read_description(next(file for file in files if file.exists()))


def generate(folder, packages):
    """Describes the packages' types with the generators that colcon would run."""
    roots = {root.name: root for share in SHARES for root in share.iterdir()}
    descriptions = {}
    with tempfile.TemporaryDirectory() as scratch:
        for package in packages:
            source, output = Path(folder, package), Path(scratch, package)
            files = interface_files(source)
            idls = [convert_to_idl(source, package, f.relative_to(source), output) for f in files]
            arguments = {
                "package_name": package,
                "output_dir": str(output),
                "idl_tuples": [f"{output}:{f.relative_to(output)}" for f in idls],
                "include_paths": [f"{name}:{root}" for name, root in roots.items()],
            }
            arguments_file = Path(scratch, "arguments.json")
            arguments_file.write_text(json.dumps(arguments))
            for file in map(Path, generate_type_hash(arguments_file)):
                descriptions[type_name(file)] = read_description(file)
            roots[package] = output
    return descriptions


def declared_defaults(file):
    """The defaults in a .msg file, as they reach ROS's code generators."""
    file = Path(file)
    with tempfile.TemporaryDirectory() as scratch:
        root = file.parents[1]
        converted = convert_to_idl(root, root.name, file.relative_to(root), Path(scratch))
        content = parse_idl_string(converted.read_text(encoding="utf-8"))
    defaults = {}
    for member in content.get_elements_of_type(idl.Message)[0].structure.members:
        value = member.get_annotation_value("default")["value"]
        is_list = isinstance(member.type, idl.AbstractNestedType)
        defaults[member.name] = ast.literal_eval(value) if is_list else value
    return defaults


def message_class(name):
    package, kind, short = name.split("/")
    module = importlib.import_module(f"{package}.{kind}")
    service, _, part = short.partition("_")
    return getattr(getattr(module, service), part) if part else getattr(module, short)


def slots(message):
    return zip(message.get_fields_and_field_types(), message.SLOT_TYPES, strict=True)


def to_plain(value, slot=None):
    """The value as serde_json has it."""
    if slot is None or isinstance(slot, idl.NamespacedType):
        fields = {name: to_plain(getattr(value, name), s) for name, s in slots(value)}
        return fields or {"structure_needs_at_least_one_member": 0}
    if isinstance(slot, idl.AbstractNestedType):
        return [to_plain(element, slot.value_type) for element in value]
    if isinstance(slot, idl.AbstractGenericString):
        return value
    return {"octet": ord, "boolean": bool, "float": float32, "double": float}.get(
        slot.typename, int
    )(value)


def float32(value):
    return struct.unpack("f", struct.pack("f", value))[0]


def random_message(cls, rng):
    return cls(**{name: random_value(slot, rng) for name, slot in slots(cls)})


def random_value(slot, rng):
    if isinstance(slot, idl.NamespacedType):
        return random_message(message_class("/".join(slot.namespaced_name())), rng)
    if isinstance(slot, idl.AbstractNestedType):
        most = min(getattr(slot, "maximum_size", 3), 3)
        count = slot.size if isinstance(slot, idl.Array) else rng.randint(0, most)
        return [random_value(slot.value_type, rng) for _ in range(count)]
    if isinstance(slot, idl.AbstractGenericString):
        most = min(getattr(slot, "maximum_size", 36), 36) // 4
        return "".join(rng.choices('abc XYZ\n"é語😀', k=rng.randint(0, most)))
    match slot.typename:
        case "boolean":
            return rng.random() < 0.5
        case "octet":
            return rng.randbytes(1)
        case "float":
            return float32(rng.uniform(-1e6, 1e6))
        case "double":
            return rng.uniform(-1e12, 1e12)
        case integer:
            bits = int(integer.lstrip("uint"))
            lowest = 0 if integer.startswith("u") else -(1 << (bits - 1))
            return lowest + rng.getrandbits(bits)


def default(name):
    return to_plain(message_class(name)())


def sample(name, seed):
    message = random_message(message_class(name), random.Random(f"{name} {seed}"))
    return to_plain(message), list(serialize_message(message))


def decode(name, payload):
    return to_plain(deserialize_message(bytes(payload), message_class(name)))


if __name__ == "__main__":
    # rosidl reports its progress on the standard output.
    answers, sys.stdout = sys.stdout, io.StringIO()
    for line in sys.stdin:
        function, arguments = json.loads(line)
        print(json.dumps(globals()[function](*arguments)), file=answers, flush=True)
