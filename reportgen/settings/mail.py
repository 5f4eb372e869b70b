"""Options for `reportgen send`. The password is no option: it comes from the environment only."""

from pathlib import Path
from typing import Literal

from reportgen.settings.base import Options, Repeated, option

PASSWORD_VARIABLE = "REPORTGEN_SMTP_PASSWORD"


class MailOptions(Options):
    to: Repeated[str] = option([], "the recipients", "ADDRESS")
    dry_run: bool = option(False, "show what would be sent, and connect to nothing")


class ServerOptions(Options):
    """Each is also read from the environment: smtp_host from REPORTGEN_SMTP_HOST, and so on."""

    smtp_from: str | None = option(None, "the sender (default: the user, if that is an address)", "ADDRESS")
    smtp_host: str | None = option(None, "the mail server", "HOST")
    smtp_port: int | None = option(
        None, "its port (default: 587; 465 for tls; 25 for none)", "N", ge=1, le=65535
    )
    smtp_user: str | None = option(
        None, f"the login, whose password is read from {PASSWORD_VARIABLE}", "NAME"
    )
    smtp_security: Literal["starttls", "tls", "none"] | None = option(
        None, "how the connection is encrypted (default: starttls; tls on port 465)"
    )
    smtp_ca_file: Path | None = option(
        None, "trust the certificates in this file instead of the system's", "FILE"
    )
    smtp_timeout: float = option(30, "how long to wait for the server", "SECONDS", gt=0, le=3600)
