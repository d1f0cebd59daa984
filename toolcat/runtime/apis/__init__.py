"""What the loop helpers know of each API, in one module each."""

from toolcat.runtime.apis import anthropic, bedrock, gemini, gemini_interactions, openai_chat, openai_responses
from toolcat.runtime.apis.turns import Api

APIS: dict[str, Api] = {
    "anthropic": anthropic,
    "bedrock": bedrock,
    "gemini": gemini,
    "gemini-interactions": gemini_interactions,
    "openai-chat": openai_chat,
    "openai-responses": openai_responses,
}
