from pathlib import Path

import pytest

from soak.recording import discard_so_far, read_ending

WHOLE = (Path(__file__).parents[3] / "robot/tests/fixtures/format-1.mcap").read_bytes()


def test_a_file_whose_start_was_discarded_still_shows_how_it_ended(tmp_path):
    file, half = tmp_path / "game.mcap", len(WHOLE) // 2
    with file.open("wb", buffering=0) as writer:
        writer.write(WHOLE[:half])
        discard_so_far(file)
        writer.write(WHOLE[half:])
    assert file.read_bytes() == bytes(half) + WHOLE[half:]
    ending = read_ending(file)
    assert (ending.messages, ending.lost, ending.size) == (178, 0, len(WHOLE))


@pytest.mark.parametrize(
    "content",
    [b"", WHOLE[:-1], WHOLE[:-200] + bytes([WHOLE[-200] ^ 1]) + WHOLE[-199:]],
    ids=["empty", "cut short", "damaged summary"],
)
def test_a_file_that_was_not_closed_properly_has_no_ending(tmp_path, content):
    (tmp_path / "game.mcap").write_bytes(content)
    assert read_ending(tmp_path / "game.mcap") is None
