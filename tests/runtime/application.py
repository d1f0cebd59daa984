"""Handlers of two applications, over a folder that stands for their database. As a program, one more worker."""

import json
import os
import sys
from pathlib import Path

from toolcat.runtime import Toolbox, current_call

ENTITIES = ("a", "b")


def version(id):
    return Path(os.environ["TEST_DATABASE"], id.lower()).stat().st_size


def get_in_shop(id):
    return ["shop", current_call().user, version(id)]


def get_in_hr(id):
    return ["hr", current_call().user, version(id)]


def put(id):
    with Path(os.environ["TEST_DATABASE"], id.lower()).open("a") as file:
        file.write("x")


def load(folder, application, store):
    get = {"shop": get_in_shop, "hr": get_in_hr}[application]
    names = json.loads(Path(folder, "manifest.json").read_bytes())["tools"]
    return Toolbox.load(folder, {name: put if name == "put" else get for name in names}, store=store)


def serve():
    from tests.runtime.application import load  # Under the name that the other processes know.

    boxes = {}
    for line in sys.stdin:
        folder, application, store, tool, id, user = json.loads(line)
        box = boxes[folder, application] = boxes.get((folder, application)) or load(folder, application, store)
        print(json.dumps([box.call(tool, {"id": id}, user=user), box.stats()[tool]["hits"]]), flush=True)


if __name__ == "__main__":
    serve()
