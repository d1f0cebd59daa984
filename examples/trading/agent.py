"""OpenAI with deferred loading, and nothing stored on the server.

From the repository's top: `toolcat build`, then `python examples/trading/agent.py "BTC 시세 알려줘"`.
"""

import json
import sys
from pathlib import Path

import openai

from toolcat.runtime import Toolbox, current_call, guard_answer, input_total, next_request

MOST_TURNS = 20


def sample_desk(**arguments):
    """Stands in for the trading system: it reports what was asked of it, and by whom."""
    call = current_call()
    return {"tool": call.tool, "user": call.user, "arguments": arguments}


def ask(question):
    names = json.loads(Path("payloads/manifest.json").read_bytes())["tools"]
    box = Toolbox.load("payloads", dict.fromkeys(names, sample_desk), target="openai")
    client = openai.OpenAI()
    settings = {"model": box.about().model, "instructions": "답변은 한국어로 쓴다.", "store": False}

    def rewrite(answer, instruction):
        turns = [{"role": "assistant", "content": answer}, {"role": "developer", "content": instruction}]
        return client.responses.create(**settings, input=turns).output_text

    request = {**settings, "input": question, "include": ["reasoning.encrypted_content"], **box.payload()}
    for _ in range(MOST_TURNS):
        response = client.responses.create(**request)
        print(input_total(response.usage), "input tokens", file=sys.stderr)
        # This carries the search items and each call's namespace.
        request = next_request(box, request, response, user="trader-1", session="example")
        if request is None:
            break
    else:
        raise RuntimeError("the model did not finish")
    answer = response.output_text
    return guard_answer(answer, lambda instruction: rewrite(answer, instruction), ["Hangul", "Han", "Latin"])


if __name__ == "__main__":
    print(ask(sys.argv[1]))
