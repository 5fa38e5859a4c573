"""Just enough CDR to talk to a node's services and standard topics with no ROS."""

import struct

HEADER = b"\x00\x01\x00\x00"


def pack(*fields: str | tuple[str, float]) -> bytes:
    """Each field is a string, or a format character of `struct` and a number."""
    body = bytearray()
    for field in fields:
        if isinstance(field, str):
            text = field.encode() + b"\0"
            body += bytes(-len(body) % 4) + struct.pack("<I", len(text)) + text
        else:
            code, number = field
            body += bytes(-len(body) % struct.calcsize(code)) + struct.pack(f"<{code}", number)
    return HEADER + bytes(body)


def unpack(payload: bytes, codes: str) -> list[str | float]:
    """The first fields of a message, by the format characters of `struct`. `s` is a string."""
    body, at = payload[len(HEADER) :], 0
    fields: list[str | float] = []
    for code in codes:
        number = struct.Struct("<I" if code == "s" else f"<{code}")
        at += -at % number.size
        [value] = number.unpack_from(body, at)
        at += number.size
        if code == "s":
            fields.append(body[at : at + value - 1].decode())
            at += value
        else:
            fields.append(value)
    return fields
