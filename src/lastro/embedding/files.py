"""Finds a model's files: in a folder, in the Hugging Face cache, or by downloading them."""

import os
from pathlib import Path

from lastro.errors import ModelUnavailableError
from lastro.messages import Message, cause_of, foreign

CONNECT_SECONDS = 5.0


class ModelFaultError(ModelUnavailableError):
    """A model's files are missing or unusable. The caller adds the cure, which differs for a reranker."""

    cause = ""


def unavailable(model: str, cause: str, cure: str = "") -> ModelUnavailableError:
    cure = cure or Message("model_files.another_model")
    fault = ModelFaultError(Message("stores.embedding_model_fault", model=model, cause=cause, cure=cure))
    fault.cause = cause
    return fault


def damaged(model: str, file: Path, error: Exception) -> ModelUnavailableError:
    return unavailable(
        model,
        Message("stores.model_file_unreadable", file=file, error=error),
        Message("stores.download_model_file_again"),
    )


def require(model: str, name: str) -> Path:
    """One of the model's files, which it cannot work without."""
    if (file := find(model, name)) is None:
        raise unavailable(model, Message("model_files.lacks", name=name))
    return file


def find(model: str, name: str) -> Path | None:
    """One of the model's files, or None if it has no such file. What is cached costs no request."""
    folder = Path(os.path.expanduser(model))  # noqa: PTH111 - Path.expanduser raises on an unknown user
    if model and os.path.isdir(folder):  # noqa: PTH112 - Path.is_dir raises on an overlong name
        return folder / name if (folder / name).is_file() else None

    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        cached = try_to_load_from_cache(model, name)
    except HFValidationError as error:
        raise unavailable(model, Message("model_files.bad_name")) from error
    if cached is None:
        return _download(model, name)
    # Anything but a path is the cache's record that the model has no such file.
    return Path(cached) if isinstance(cached, str) else None


def _download(model: str, name: str) -> Path | None:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import RemoteEntryNotFoundError, RepositoryNotFoundError

    try:
        # Offline, a download retries for minutes. This request is tried once.
        timeout = (CONNECT_SECONDS, constants.HF_HUB_ETAG_TIMEOUT)
        get_hf_file_metadata(hf_hub_url(model, "config.json"), timeout=timeout)  # type: ignore[arg-type]
        return Path(hf_hub_download(model, name))
    except RemoteEntryNotFoundError:
        return None
    except RepositoryNotFoundError as error:
        raise unavailable(
            model,
            Message("model_files.not_found"),
            Message("model_files.correct_name"),
        ) from error
    except Exception as error:  # The hub lets through the errors of whichever HTTP client it uses.
        reason = foreign(str(error).strip().partition("\n")[0].rstrip("."), cause_of(error))
        raise unavailable(
            model,
            Message("stores.model_not_downloaded", file=name, reason=reason),
            Message("stores.reach_hugging_face"),
        ) from error
