"""Recordings against two other implementations: the packages `rosbags` and `mcap`."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from mcap.reader import make_reader
from mcap_ros2.decoder import DecoderFactory
from rosbags.highlevel import AnyReader
from rosbags.interfaces import QosDurability, QosReliability
from rosbags.rosbag2 import Reader, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

ROOT = Path(__file__).parents[2]
DARWIN = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "debug" / "darwin"
JAZZY = get_typestore(Stores.ROS2_JAZZY)
SECOND = 1_000_000_000


def darwin(folder, *arguments):
    """Runs it in the folder, and returns its log."""
    command = [DARWIN, "--transport", "none", *arguments]
    environment = {**os.environ, "XDG_CONFIG_HOME": str(folder)}
    result = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120
    )
    assert result.returncode == 0, result.stderr
    return result.stderr


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    (folder / "simulated_camera.yaml").write_text("{width: 160, height: 120}")
    darwin(folder, "soccer", "--fast", "--duration", "4", "--config", ".", "--record", "game.mcap")
    return folder / "game.mcap"


def read_all(path):
    with AnyReader([path]) as reader:
        topics = {}
        for connection, time, data in reader.messages():
            message = reader.deserialize(data, connection.msgtype)
            topics.setdefault(connection.topic, []).append((time, message))
        return topics


def test_rosbags_decodes_every_message_from_the_definitions_in_the_file(game):
    topics = read_all(game)
    names = "joint_states imu odom pose markers balls robot_description tf tf_static rosout"
    assert {f"/{name}" for name in names.split()} <= topics.keys()

    time, joints = topics["/joint_states"][-1]
    assert len(joints.name) == len(joints.position) == 20
    assert time == joints.header.stamp.sec * SECOND + joints.header.stamp.nanosec
    assert time - topics["/joint_states"][-126][0] == SECOND
    assert topics["/imu"][-1][1].linear_acceleration.z == pytest.approx(9.8, abs=1.5)


def test_each_frame_is_there_once_with_its_calibration(game):
    topics = read_all(game)
    assert "/camera/image_raw/compressed" not in topics
    images = [image for _, image in topics["/camera/image_raw"]]
    assert [it.header for it in images] == [it.header for _, it in topics["/camera/camera_info"]]
    assert (images[0].encoding, images[0].step, len(images[0].data)) == ("yuv422_yuy2", 320, 38400)


def test_mcap_checks_the_checksums_and_decodes_every_message(game):
    with game.open("rb") as file:
        reader = make_reader(file, validate_crcs=True, decoder_factories=[DecoderFactory()])
        summary = reader.get_summary()
        assert reader.get_header().profile == "ros2"
        assert {schema.encoding for schema in summary.schemas.values()} == {"ros2msg"}
        # rosbag2 refuses a file whose channels differ in this.
        assert {channel.message_encoding for channel in summary.channels.values()} == {"cdr"}
        assert sum(1 for _ in reader.iter_decoded_messages()) == summary.statistics.message_count


def test_the_metadata_record_serves_as_a_bags_own_and_has_the_qos_and_hashes(game, tmp_path):
    with game.open("rb") as file:
        records = {it.name: it.metadata for it in make_reader(file).iter_metadata()}
    lines = records["rosbag2"]["serialized_metadata"].splitlines()
    (tmp_path / "metadata.yaml").write_text("\n  ".join(["rosbag2_bagfile_information:", *lines]))
    (tmp_path / game.name).symlink_to(game)

    # It hashes each definition, and compares that with the hash that the metadata states.
    with AnyReader([tmp_path]) as bag, Reader(game) as file:
        assert (bag.message_count, bag.duration) == (file.message_count, file.duration)
        described = {it.topic: (it.msgcount, it.ext) for it in bag.connections}
        assert described == {it.topic: (it.msgcount, it.ext) for it in file.connections}
        imu = next(it for it in bag.connections if it.topic == "/imu")
        assert imu.digest == JAZZY.hash_rihs01("sensor_msgs/msg/Imu")

    [qos] = described["/tf_static"][1].offered_qos_profiles
    assert qos.durability == QosDurability.TRANSIENT_LOCAL
    assert qos.reliability == QosReliability.RELIABLE


def test_a_bag_that_rosbags_wrote_drives_the_robot(tmp_path):
    twist, vector, text = (
        JAZZY.types[name]
        for name in ["geometry_msgs/msg/Twist", "geometry_msgs/msg/Vector3", "std_msgs/msg/String"]
    )
    messages = {
        "/cmd_vel": twist(linear=vector(0.1, 0.0, 0.0), angular=vector(0.0, 0.0, 0.0)),
        "/chatter": text("hello"),
    }
    with Writer(tmp_path / "bag", version=9, storage_plugin=StoragePlugin.MCAP) as bag:
        for topic, message in messages.items():
            connection = bag.add_connection(topic, message.__msgtype__, typestore=JAZZY)
            data = JAZZY.serialize_cdr(message, message.__msgtype__)
            for tenth in range(71):
                bag.write(connection, 1_700_000_000 * SECOND + tenth * SECOND // 10, data)

    log = darwin(tmp_path, "replay", "bag/bag.mcap", "--report", "report.json")
    assert "skipping /chatter (std_msgs/msg/String)" in log
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["simulated_s"] == 7
    assert report["distance_m"] > 0.2
