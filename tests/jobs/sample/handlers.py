"""Small jobs whose results are log lines. A test holds one in mid-run by withholding its `gate` file."""

import os
import subprocess
import sys
import time
from pathlib import Path

from jobs.models import LogLine
from jobs.registry import Queue, handler
from vision.errors import BadInput


@handler("steps", queue=Queue.ANALYSIS)
@handler("quick_steps", queue=Queue.QUICK)
@handler("training_steps", queue=Queue.TRAINING)
def steps(job):
    job.log(f"pid {os.getpid()}")
    if job.args.get("with_child"):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        job.log(f"child {child.pid}")
    for step in range(job.checkpoint or 0, 4):
        job.progress(step / 4)
        while step == 2 and "gate" in job.args and not Path(job.args["gate"]).exists():
            time.sleep(0.02)
        with job.commit(checkpoint=step + 1):
            LogLine.objects.create(job_id=job.id, text=f"result {step}")


@handler("refuse", queue=Queue.QUICK)
def refuse(job):
    raise BadInput("notes.txt is not a video.")


@handler("break", queue=Queue.QUICK)
def break_in_commit(job):
    with job.commit(checkpoint=1):
        LogLine.objects.create(job_id=job.id, text="result 0")
        raise ZeroDivisionError("in the handler")


@handler("crash", queue=Queue.ANALYSIS)
def crash(job):
    os._exit(7)
