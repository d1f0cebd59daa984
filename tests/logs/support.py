import json

from tests.support import STRING, obj, run_json, write

MARKER = {"cache_control": {"type": "ephemeral"}}


def tool(name, note=""):
    """Long enough to be cached on its own."""
    text = f"{note}Look up the stored {name} record by its key. " + "It answers at once. " * 250
    return {"name": name, "description": text, "input_schema": obj("key", key=STRING)}


def claude(tools, *later, first="Hello.", system="Be brief.", model="claude-sonnet-5"):
    """A request with markers on its last tool and its last turn. Each of `later` is one more round."""
    messages = [{"role": "user", "content": first}]
    for text in later:
        messages += [{"role": "assistant", "content": "Yes."}, {"role": "user", "content": text}]
    messages[-1]["content"] = [{"type": "text", "text": messages[-1]["content"], **MARKER}]
    marked = [*tools[:-1], *(last | MARKER for last in tools[-1:])]
    return {"model": model, "system": system, "messages": messages, "tools": marked}


def write_log(name, *records):
    return write(name, "".join(json.dumps(record) + "\n" for record in records).encode())


def findings(*records, api="auto", status=None):
    return run_json("check", "--api", api, write_log("log.jsonl", *records), status=status)["findings"]
