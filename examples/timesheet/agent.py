"""Claude with programmatic calling.

From this folder: `toolcat build catalog.yaml`, then `python agent.py "Who was under 70% in June 2026?"`.
"""

import sys

import anthropic

from toolcat.runtime import Toolbox, ToolCallError, input_total, next_request

MOST_TURNS = 50
HOURS = {"E001": ("Ada", 150.0), "E002": ("Grace", 96.5), "E003": ("Linus", 131.0)}


def list_employees():
    return [{"id": id, "name": name} for id, (name, _) in HOURS.items()]


def get_employee_hours(employee_id, month):
    if employee_id not in HOURS:
        raise ToolCallError(f"There is no employee {employee_id}.")
    name, hours = HOURS[employee_id]
    return {"name": name, "billable_hours": hours, "utilization": round(hours / 168, 2)}


def ask(question):
    handlers = {"list_employees": list_employees, "get_employee_hours": get_employee_hours}
    box = Toolbox.load("payloads", handlers, target="claude")
    client = anthropic.Anthropic()
    messages = [{"role": "user", "content": question}]
    request = {"model": box.about().model, "max_tokens": 4096, "messages": messages, **box.payload()}
    for _ in range(MOST_TURNS):
        response = client.messages.create(**request)
        print(input_total(response.usage), "input tokens", file=sys.stderr)
        # This carries the container's id, and resumes after `pause_turn`.
        request = next_request(box, request, response, session="example")
        if request is None:
            return "".join(block.text for block in response.content if block.type == "text")
    raise RuntimeError("the model did not finish")


if __name__ == "__main__":
    print(ask(sys.argv[1]))
