"""Reading and writing the tunnel file."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import ValidationError

from springline.core.errors import InputError
from springline.core.files import decode, read_bytes
from springline.core.quantities import QUANTITIES
from springline.tunnel.description import Tunnel, Value


def describe(tables: Mapping[str, Any]) -> Tunnel:
    """A tunnel from nested dictionaries, or an error that names each wrong field."""
    try:
        return Tunnel.model_validate(tables)
    except ValidationError as error:
        raise InputError(" ".join(map(_sentence, error.errors()))) from None


def _sentence(error: Any) -> str:
    plain = {"extra_forbidden": "is not a known key", "missing": "is missing"}
    cause = plain.get(error["type"], error["msg"].removeprefix("Value error, "))
    return f"{'.'.join(map(str, error['loc'])) or 'Tunnel file'}: {cause}."


def parse_tunnel(text: str) -> Tunnel:
    try:
        tables = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"The tunnel file is not valid TOML: {error}.") from None
    if not tables:
        raise InputError("The tunnel file is empty.")
    return describe(tables)


def to_toml(tunnel: Tunnel) -> str:
    return tomli_w.dumps({"direction": tunnel.direction} | tunnel.model_dump(exclude_defaults=True))


def read_case(path: str | Path) -> Tunnel:
    """Read a tunnel file as a case for `simulate` or `sensitivity`."""
    return parse_tunnel(decode(read_bytes(Path(path))))


def with_parameters(tunnel: Tunnel, values: Mapping[str, Value | None]) -> Tunnel:
    """A copy with parameters set by name, or removed with None, and checked as a file would be."""
    tables = tunnel.model_dump()
    homes = {name: table for table in ("stress", "rock", "excavation", "support") for name in tables[table]}
    for name, value in values.items():
        if name not in homes or name not in QUANTITIES:
            raise InputError(f"{name}: is not a number of [stress], [rock], [excavation] or [support].")
        tables[homes[name]][name] = value
    return describe(tables)
