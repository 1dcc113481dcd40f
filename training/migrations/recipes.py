"""Recipes as releases of formats 1 to 3 wrote them."""

from typing import Any

RETIRED_KEYS = {"label_weight": 0, "averaged_epochs": 1, "layer_decay": 1}
"""A member's, each with the value that turned it off."""


def upgrade_recipe(fields: dict[str, Any], *, only_if_off: bool = False) -> dict[str, Any]:
    def upgraded(member: Any) -> Any:
        if not isinstance(member, dict):
            return member
        retired = {k for k, off in RETIRED_KEYS.items() if not only_if_off or member.get(k) == off}
        return {key: value for key, value in member.items() if key not in retired}

    tables = (table for table in ("members", "teachers") if isinstance(fields.get(table), list))
    return (
        fields
        | {table: list(map(upgraded, fields[table])) for table in tables}
        | {table: upgraded(fields[table]) for table in fields.keys() & {"defaults"}}
    )
