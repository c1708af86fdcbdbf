"""The conditions under which members and items exist. None stands for always."""


def all_of(*conditions: str | None) -> str | None:
    return _joined(" && ", [c for c in conditions if c])


def any_of(*conditions: str | None) -> str | None:
    return None if None in conditions else _joined(" || ", [c for c in conditions if c])


def _joined(operator: str, conditions: list[str]) -> str | None:
    distinct = list(dict.fromkeys(conditions))
    if len(distinct) < 2:
        return distinct[0] if distinct else None
    return operator.join(f"({condition})" for condition in distinct)
