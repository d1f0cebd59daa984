"""What a search can see of a target's tools and groups."""

from collections.abc import Iterator

from toolcat.catalog.model import Group
from toolcat.providers.payload import Function
from toolcat.schema.survey import Survey
from toolcat.search.ranking import Fields
from toolcat.util.data import as_list, as_object, as_text

NAME_WEIGHT, DESCRIPTION_WEIGHT, _ARGUMENT_WEIGHT = 2.0, 1.0, 0.3


def tool_document(function: Function) -> Fields:
    return (
        (function.name, NAME_WEIGHT),
        (function.description, DESCRIPTION_WEIGHT),
        (argument_text(function.schema), _ARGUMENT_WEIGHT),
    )


def group_document(group: Group) -> Fields:
    """Its tools are left out, since a model sees none of them until it has chosen the group."""
    return (group.name, NAME_WEIGHT), (group.description, DESCRIPTION_WEIGHT)


def argument_text(schema: Survey | None) -> str:
    """The names, descriptions and listed values of the arguments, however deep."""
    if schema is None:
        return ""
    if argument_text not in schema.derived:
        schema.derived[argument_text] = " ".join(_texts(schema))
    return as_text(schema.derived[argument_text])


def _texts(schema: Survey) -> Iterator[str]:
    for _, node in schema.nodes:
        yield from as_object(node.get("properties"))
        yield as_text(node.get("description"))
        yield from map(as_text, as_list(node.get("enum")))
