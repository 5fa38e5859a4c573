"""All that a run found, as it is saved. The tables and the plots are made from this alone."""

import json
import os
import platform
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .cases import CASES


@dataclass(frozen=True)
class Repeat:
    """What one process measured, and how much of a core it used."""

    samples: list[float]
    lost: int = 0
    core_percent: float = 0


@dataclass
class Series:
    """The repeats of one variant under one load, or the reason why there are none that count."""

    case: str
    system: str
    variant: str
    loaded: bool = False
    repeats: list[Repeat] = field(default_factory=list)
    subscriber: str | None = None
    missing: str | None = None
    failure: str | None = None

    @property
    def counts(self) -> bool:
        """Repeats before a failure do not count: they would be the lucky ones."""
        return bool(self.repeats) and self.failure is None


@dataclass(frozen=True)
class Results:
    """One run."""

    machine: str
    series: list[Series]

    def save(self, path: Path) -> None:
        """Writes every sample, as JSON."""
        path.write_text(json.dumps(asdict(self)))

    @classmethod
    def read(cls, path: Path) -> "Results":
        """Raises `OSError`, or `ValueError` if the file is not one that `save` wrote."""
        try:
            saved = json.loads(path.read_bytes())
            series = [
                Series(**it | {"repeats": [Repeat(**repeat) for repeat in it["repeats"]]})
                for it in saved["series"]
            ]
            if unknown := {it.case for it in series} - CASES.keys():
                raise ValueError(f"there is no case {min(unknown)}")
            return cls(saved["machine"], series)
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"{path} is not the samples of a run: {error}") from error


def this_machine() -> str:
    """The hardware, and how busy it is."""
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    processor = model[1] if model else platform.machine()
    cores = len(os.sched_getaffinity(0))
    ros = f", ROS 2 {distro}" if (distro := os.environ.get("ROS_DISTRO")) else ""
    load = f"load average {os.getloadavg()[0]:.1f} at the start"
    return f"{processor}, {cores} cores, Linux {platform.release()}{ros}, {load}"
