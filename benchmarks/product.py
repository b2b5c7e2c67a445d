"""Runs the `crowdlens` command as its users do, in a home of its own."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

DATA = Path(
    os.environ.get("CROWDLENS_BENCHMARK_DATA", Path(__file__).resolve().parents[2] / "shared" / "data")
)


class Run(NamedTuple):
    lines: list[str]
    seconds: float
    peak_mb: float


@dataclass(frozen=True)
class Product:
    home: Path

    def run(self, *args: str | Path) -> Run:
        command = [Path(sys.executable).with_name("crowdlens"), *args]
        with tempfile.TemporaryFile("w+") as errors:
            started = time.perf_counter()
            env = os.environ | {"CROWDLENS_HOME": str(self.home)}
            with subprocess.Popen(
                command, env=env, stdout=subprocess.PIPE, stderr=errors, text=True
            ) as process:
                lines = list(process.stdout or [])
                _, status, usage = os.wait4(process.pid, 0)
            if status:
                errors.seek(0)
                sys.exit(f"crowdlens {args[0]} failed: {errors.read()}")
        return Run(lines, time.perf_counter() - started, usage.ru_maxrss / 1024)

    @contextmanager
    def serve(self) -> Iterator[str]:
        """Runs the portal on a free loopback port, and gives its host and port."""
        command = [Path(sys.executable).with_name("crowdlens"), "serve", "--port", "0"]
        env = os.environ | {"CROWDLENS_HOME": str(self.home)}
        with subprocess.Popen(list(map(str, command)), env=env, stdout=subprocess.PIPE, text=True) as process:
            try:
                welcome = next((line for line in process.stdout or [] if "http://" in line), None)
                yield welcome.split("/")[2] if welcome else sys.exit("crowdlens serve did not start.")
            finally:
                process.terminate()

    def analyse(self, video: Path, *options: str) -> Any:
        return json.loads("".join(self.run("analyse", video, "--json", *options).lines))

    def count(self, images: list[Path]) -> list[Any]:
        return [json.loads(line) for line in self.run("count", *images, "--json").lines]


@contextmanager
def product() -> Iterator[Product]:
    with tempfile.TemporaryDirectory() as home:
        yield Product(Path(home))
