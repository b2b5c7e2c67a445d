"""The stored form of labels: compressed JSON, in which people that a later revision also has are left out."""

import zlib

import orjson

from vision.labels import Labels, Person


def pack(labels: Labels, against: Labels | None = None) -> bytes:
    """A run of people that `against` has too is stored as its [start, stop] there."""
    others = against["people"] if against else []
    places = {person["id"]: place for place, person in enumerate(others)}
    people: list[Person | list[int]] = []
    for person in labels["people"]:
        place = places.get(person["id"])
        if place is None or others[place] != person:
            people.append(person)
        elif people and isinstance(run := people[-1], list) and run[1] == place:
            run[1] += 1
        else:
            people.append([place, place + 1])
    return zlib.compress(orjson.dumps({**labels, "people": people}), 3)


def unpack(data: bytes | memoryview, against: Labels | None = None) -> Labels:
    labels = orjson.loads(zlib.decompress(data))
    if against:
        runs = (
            against["people"][slice(*row)] if isinstance(row, list) else [row] for row in labels["people"]
        )
        labels["people"] = [person for run in runs for person in run]
    return labels
