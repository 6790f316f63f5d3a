"""Finds personal data in documents and chats, so that it can be masked before a text leaves the machine."""

from lastro.privacy.documents import find_personal
from lastro.privacy.findings import Finding

__all__ = ["Finding", "find_personal"]
