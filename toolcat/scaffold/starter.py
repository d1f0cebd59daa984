"""`toolcat init`: a small catalog to start from."""

from pathlib import Path

from toolcat.catalog.format import schema_text
from toolcat.importer.assemble import refuse_to_overwrite
from toolcat.source.trees import disk_tree
from toolcat.util.errors import UsageError
from toolcat.util.files import write_files

_SCHEMA_FILE = "catalog.schema.json"
_EDITOR_LINE = f"# yaml-language-server: $schema={_SCHEMA_FILE}\n"
_TARGETS = """\
version: 1

targets:
  openai:
    api: openai-responses
    model: gpt-5.6-terra
    defer: auto
  claude:
    api: anthropic
    model: claude-sonnet-5
    defer: auto
"""
_TOOLS = """\
groups:
  orders:
    description: Look up an order, or cancel one.
    tools: [get_order, cancel_order]

schemas:
  OrderId: {type: string, pattern: "^ord_[0-9]+$", description: The order's id.}

tools:
  get_order:
    description: Read an order's status and items.
    effect: read
    parameters:
      type: object
      properties:
        order_id: {$ref: "#/schemas/OrderId"}
      required: [order_id]

  cancel_order:
    description: Cancel an order that has not shipped.
    effect: destructive
    parameters:
      type: object
      properties:
        order_id: {$ref: "#/schemas/OrderId"}
        reason: {type: string, description: "Why, in the customer's words."}
      required: [order_id]
"""


def write_starter(folder: Path) -> list[Path]:
    if folder.exists() and (not folder.is_dir() or disk_tree(folder).files):
        raise UsageError(f"{folder} already holds a catalog; nothing was written")
    files = {
        folder / "targets.yaml": (_EDITOR_LINE + _TARGETS).encode(),
        folder / "orders.yaml": (_EDITOR_LINE + _TOOLS).encode(),
        folder / _SCHEMA_FILE: schema_text(),
    }
    refuse_to_overwrite(list(files))
    write_files(files)
    return list(files)
