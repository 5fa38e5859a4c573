"""The game's MCAP file, which is too large to keep. The layout is that of https://mcap.dev/spec."""

import os
import struct
import subprocess
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from soak.verdict import Ending

MAGIC = b"\x89MCAP0\r\n"
FOOTER = struct.Struct("<BQQQI8s")
RECORD_HEAD = struct.Struct("<BQ")
FOOTER_OP, STATISTICS_OP, METADATA_INDEX_OP = 0x02, 0x0B, 0x0D
END_RECORD = "nuclear_ros.end"


def discard_so_far(file: Path) -> None:
    """Gives back the disk behind the writer, which only appends and so notices nothing."""
    if file.exists() and (size := file.stat().st_size):
        subprocess.run(["fallocate", "--punch-hole", "--length", str(size), file], check=True)


def read_ending(file: Path) -> Ending | None:
    """What the end of the file says, or None unless it has a footer and a sound summary."""
    with file.open("rb") as stream:
        summary = read_summary(stream)
        messages = lost = None
        for op, body in records(summary or b""):
            if op == STATISTICS_OP:
                (messages,) = struct.unpack_from("<Q", body)
            elif op == METADATA_INDEX_OP and next(strings(body[16:])) == END_RECORD:
                offset, length = struct.unpack_from("<QQ", body)
                stream.seek(offset + RECORD_HEAD.size + 4 + len(END_RECORD) + 4)
                table = strings(stream.read(offset + length - stream.tell()))
                lost = int(dict(zip(table, table, strict=True))["lost"])
    if messages is None or lost is None:
        return None
    return Ending(messages, lost, file.stat().st_size)


def read_summary(stream: BinaryIO) -> bytes | None:
    if stream.seek(0, os.SEEK_END) < FOOTER.size:
        return None
    stream.seek(-FOOTER.size, os.SEEK_END)
    op, _, start, _, crc, magic = FOOTER.unpack(stream.read())
    if (op, magic) != (FOOTER_OP, MAGIC) or start == 0:
        return None
    stream.seek(start)
    # The checksum covers all that comes before it, the start of the footer included.
    summary = stream.read()[: -4 - len(MAGIC)]
    return summary if zlib.crc32(summary) == crc else None


def records(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(data):
        op, length = RECORD_HEAD.unpack_from(data, at)
        at += RECORD_HEAD.size + length
        yield op, data[at - length : at]


def strings(data: bytes) -> Iterator[str]:
    while data:
        (length,) = struct.unpack_from("<I", data)
        yield data[4 : 4 + length].decode()
        data = data[4 + length :]
