"""“Improve this camera” on the demo, through a served portal: python -m benchmarks.improve.

The simulator fills in the labels, so the time is the product's alone. The demo's own analysis ends first.
"""

import json
import sys
import time
from collections.abc import Iterator
from typing import Any
from urllib.request import Request, urlopen

from benchmarks.figures import Figure, report
from benchmarks.product import product

PREPARE = """
from accounts.tokens import create_token
from portal.demo import prepare_demo
user = User.objects.create(username="ml", roles=["ml"])
print(prepare_demo().camera_id, create_token(user, "benchmark")[1])
"""
STEPS: dict[str, tuple[str, dict[str, bool]]] = {
    "Picking frames": ("pick", {}),
    "Pre-labelling, and filling in the simulator's labels": ("fill", {}),
    "Fine-tuning, and scoring both models": ("train", {"quick": True}),
}


def figures() -> Iterator[Figure]:
    with product() as crowdlens:
        camera, token = crowdlens.run("shell", "--command", PREPARE).lines[-1].split()
        with crowdlens.serve() as address:

            def call(path: str, body: object = None) -> Any:
                headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
                data = None if body is None else json.dumps(body).encode()
                with urlopen(Request(f"http://{address}/api/{path}", data, headers)) as reply:
                    return json.load(reply)

            def wait(name: str = "") -> None:
                while jobs := [job for job in call("jobs/")["results"] if job["state"] != "done"]:
                    if failed := [job for job in jobs if job["message"]]:
                        sys.exit(f"{failed[0]['title']}: {failed[0]['message']}")
                    if name and all(job["name"] != name for job in jobs):
                        return
                    time.sleep(0.5)

            wait()
            started = time.perf_counter()
            for title, (step, options) in STEPS.items():
                begun = time.perf_counter()
                answer = call(f"cameras/{camera}/improvement/{step}/", options)
                wait(answer.get("job", answer)["name"])
                yield Figure(f"{title}, s", time.perf_counter() - begun)
            run = call(f"runs/{answer['id']}/")
            call(f"models/{run['model']}/activate/", {"camera": int(camera), "confirmed": True})
            yield Figure("The whole path, s", time.perf_counter() - started, at_most=120)
            before = run["evaluations"][1]["scores"]["mae"]
            yield Figure("Count MAE on the held-out frames, before", before)
            yield Figure("The same, after", call(f"cameras/{camera}/accuracy/")["mae"], at_most=before)


if __name__ == "__main__":
    report(figures())
