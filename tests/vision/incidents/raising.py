import json
from dataclasses import asdict

from vision.incidents.alarms import Alarms
from vision.pipeline.watching import RULES


def raised(signs, samples, rate=1, level="normal"):
    """The incidents, as they ended, that `signs(t, sample)` leads to. The alarms are saved now and then."""
    alarms, found = Alarms(), {}
    for number, sample in enumerate(samples, 1):
        t = number / rate
        for one in alarms.step(t, 1 / rate, [sign for sign in signs(t, sample) if sign], RULES):
            if one.level == level:
                found[one.sign.kind, one.raised] = one
        if number % 17 == 0:
            alarms = Alarms.restored(json.loads(json.dumps(asdict(alarms))))
    return list(found.values())


def ramp(start, end, seconds):
    return [start + (end - start) * step / seconds for step in range(seconds)]


def kinds(incidents):
    return [one.sign.kind for one in incidents]
