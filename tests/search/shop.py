from tests.support import STRING, TARGETS, obj

_TOOLS = {
    "orders": {
        "get_order": "Get an order, and track its parcel.",
        "list_orders": "List a customer's orders.",
        "cancel_order": "Cancel an order.",
    },
    "billing": {
        "list_invoices": "List invoices.",
        "refund_invoice": "Refund an invoice.",
        "get_invoice": "Get an invoice.",
    },
}
_GROUPS = {"orders": "Orders, and tracking a parcel.", "billing": "Invoices and refunds."}


def shop(target="openai", questions=("Where is my parcel?",), **settings):
    """Six tools in two groups. `get_order` has the questions."""
    tools = {
        name: {"description": text, "parameters": obj("id", id=STRING)}
        for members in _TOOLS.values()
        for name, text in members.items()
    }
    tools["get_order"]["questions"] = list(questions)
    return {
        "targets": {target: TARGETS[target] | {"defer": "always"} | settings},
        "groups": {name: {"description": _GROUPS[name], "tools": list(members)} for name, members in _TOOLS.items()},
        "tools": tools,
    }


def crowded(catalog, count):
    rivals = {f"parcel_{index}": {"description": f"Parcel {index}: a parcel of parcels."} for index in range(count)}
    catalog["tools"] |= rivals
    catalog["groups"]["orders"]["tools"] += rivals
    return catalog
