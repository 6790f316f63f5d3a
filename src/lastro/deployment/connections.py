"""Keys and addresses from Airflow's connections. Only Airflow's own processes import this."""

import os
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from airflow.sdk import Connection
from airflow.sdk.exceptions import AirflowNotFoundException

from lastro.errors import UsageError
from lastro.llm import model_for
from lastro.settings import Settings, load_settings
from lastro.settings.llm import EMBEDDING_VARIABLES, PROVIDERS

# The connection `lastro_<name>`: the variables that its password, its host and its login stand for.
FIELDS: dict[str, tuple[str, ...]] = {
    **PROVIDERS,
    "embedding": EMBEDDING_VARIABLES,
    "qdrant": ("QDRANT_API_KEY", "QDRANT_URL"),
    "neo4j": ("NEO4J_PASSWORD", "NEO4J_URI", "NEO4J_USER"),
    "tavily": ("TAVILY_API_KEY",),
}
STORES = ("qdrant", "neo4j")


def connected_settings(roles: Collection[str] = ()) -> Settings:
    """The settings, with keys and addresses from the connections of the stores, the model and these roles."""
    plain = load_settings()
    names = set(STORES)
    if endpoint := plain.embedding.endpoint:
        names.add("embedding" if endpoint.provider == "compatible" else endpoint.provider)
    for role in roles:
        with suppress(UsageError):  # a wrong model fails only the stage that calls it
            names.add(model_for(plain, role).provider)
    variables: dict[str, str] = {}
    for name in names | ({"tavily"} if "coverage" in roles else set()):
        # Whole or not at all, so that a key never goes to an address that came from elsewhere.
        if not any(os.environ.get(variable) for variable in FIELDS[name][:2]):
            variables |= _variables(name)
    return load_settings(variables=variables) if variables else plain


def _variables(name: str) -> dict[str, str]:
    try:
        connection = Connection.get(f"lastro_{name}")
    except AirflowNotFoundException:
        return {}
    values = (
        connection.password,
        _address(connection, "bolt" if name == "neo4j" else "https"),
        connection.login,
    )
    return {variable: value for variable, value in zip(FIELDS[name], values, strict=False) if value}


def _address(connection: Connection, scheme: str) -> str | None:
    if not connection.host:
        return None
    host = (
        connection.host if "://" in connection.host else f"{connection.schema or scheme}://{connection.host}"
    )
    parts = urlsplit(host)
    if connection.port and not parts.port:
        return parts._replace(netloc=f"{parts.netloc}:{connection.port}").geturl()
    return host
