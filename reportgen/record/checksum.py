"""A checksum that shows when a saved record has been edited. It is no signature: anyone can recompute it."""

import hashlib
import json


def checksum(record_json: str) -> str:
    """Of the content apart from its `checksum`, whatever the layout, key order or spelling of numbers."""
    content = json.loads(record_json, parse_int=float)
    content.pop("checksum", None)
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
