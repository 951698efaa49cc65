"""usage: check_json.py SAMPLE keys|values ARGUMENT...

The command, run in a release's programs/, prints all that the release's JSON had.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from manual import output_of

TEXT_FOR_PEOPLE = {"formula", "condition", "reason"}


def losses(old: object, new: object, place: str, exact: bool) -> Iterator[str]:
    """An object may have gained keys. Unless `exact`, values need only keep their types."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            is_exact = key == "version" or (exact and key not in TEXT_FOR_PEOPLE)
            if key in new:
                yield from losses(value, new[key], f"{place}.{key}", is_exact)
            else:
                yield f"{place}.{key} is gone"
    elif isinstance(old, list) and isinstance(new, list):
        if len(new) != len(old) and (exact or not new):
            yield f"{place} had {len(old)} items, and has {len(new)}"
        for index, (one, other) in enumerate(zip(old, new, strict=False)):
            yield from losses(one, other, f"{place}[{index}]", exact)
    elif type(new) is not type(old) or (exact and new != old):
        yield f"{place} was {old!r}, and is {new!r}"


def main(path: str, what: str, *arguments: str) -> None:
    sample = Path(path)
    printed = output_of("kernelbind", *arguments, "--json", folder=sample.parents[1] / "programs")
    exact = {"keys": False, "values": True}[what]
    if lost := list(losses(json.loads(sample.read_text()), json.loads(printed), "", exact)):
        sys.exit("\n".join(f"{sample.name}: {each}" for each in lost))


if __name__ == "__main__":
    main(*sys.argv[1:])
