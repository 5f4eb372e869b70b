"""Address an email and deliver it over SMTP."""

import os
import smtplib
import ssl
from contextlib import closing, suppress
from email.errors import MessageError, NonASCIILocalPartDefect, ObsoleteHeaderDefect
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import default as header_policy
from email.utils import formatdate, make_msgid
from typing import Any

import idna

from reportgen.errors import InputError, ReportgenError
from reportgen.settings.mail import PASSWORD_VARIABLE, ServerOptions

PORTS = {"starttls": 587, "tls": 465, "none": 25}
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
# The parser notes these for `Dr. Jane Doe <...>` and for `josé@...`, both of which can be sent.
_HARMLESS = (ObsoleteHeaderDefect, NonASCIILocalPartDefect)


def _addresses(text: str, option: str) -> tuple[Address, ...]:
    with suppress(ValueError, IndexError, AttributeError, MessageError):  # all raised by the header parser
        header: Any = header_policy.header_factory("To", text)
        whole = all(address.username and address.domain for address in header.addresses)
        sound = all(isinstance(defect, _HARMLESS) for defect in header.defects)
        if text.isprintable() and header.addresses and whole and sound:
            return tuple(map(_with_ascii_domain, header.addresses))
    raise InputError(f"{option} cannot be {text!r}: it should be an email address such as name@example.org.")


def _with_ascii_domain(address: Address) -> Address:
    """Every server takes this form. Python's own codec follows older rules, which turn ß into ss."""
    domain = address.domain if address.domain.isascii() else idna.encode(address.domain, uts46=True).decode()
    return Address(address.display_name, address.username, domain)


def address(message: EmailMessage, to: list[str], server: ServerOptions) -> None:
    if not to:
        raise InputError("Name the recipients with --to.")
    recipients = [recipient for text in to for recipient in _addresses(text, "--to")]
    sender = server.smtp_from or (server.smtp_user if "@" in (server.smtp_user or "") else None)
    if not sender:
        raise InputError("Name the sender with --smtp-from, in the config file or in REPORTGEN_SMTP_FROM.")
    author = _addresses(sender, "--smtp-from")[0]
    message["From"], message["To"] = author, recipients
    message["Date"] = formatdate(localtime=True)
    message["Message-ID"] = make_msgid(domain=author.domain)


def deliver(message: EmailMessage, server: ServerOptions) -> None:
    if not server.smtp_host:
        raise InputError(
            "Name the mail server with --smtp-host, in the config file or in REPORTGEN_SMTP_HOST."
        )
    security = server.smtp_security or ("tls" if server.smtp_port == PORTS["tls"] else "starttls")
    host, port = server.smtp_host, server.smtp_port or PORTS[security]
    password, context = _password(server, security), _tls_context(server)
    try:
        connection = (
            smtplib.SMTP_SSL(host, port, timeout=server.smtp_timeout, context=context)
            if security == "tls"
            else smtplib.SMTP(host, port, timeout=server.smtp_timeout)
        )
        with closing(connection):
            if security == "starttls":
                connection.starttls(context=context)
            if server.smtp_user:
                connection.login(server.smtp_user, password)
            refused = connection.send_message(message)
            with suppress(OSError):  # the message is already accepted
                connection.quit()
    except (OSError, UnicodeError) as error:
        raise ReportgenError(f"The mail server {host}:{port} {_failure(error, server)}") from None
    if refused:
        raise ReportgenError(
            f"The mail server {host}:{port} {_refusals(refused)}; the others were sent the report."
        )


def _password(server: ServerOptions, security: str) -> str:
    password = os.environ.get(PASSWORD_VARIABLE, "")
    if server.smtp_user and not password:
        raise InputError(f"Set {PASSWORD_VARIABLE} to the password of {server.smtp_user}.")
    if server.smtp_user and not (password + server.smtp_user).isascii():
        raise InputError(
            f"--smtp-user and {PASSWORD_VARIABLE} must be ASCII, which is all that smtplib sends."
        )
    if server.smtp_user and security == "none" and server.smtp_host not in THIS_MACHINE:
        raise InputError("--smtp-security none would send the password unencrypted; use starttls or tls.")
    return password


def _tls_context(server: ServerOptions) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=server.smtp_ca_file)
    except OSError as error:
        raise InputError(f"--smtp-ca-file {server.smtp_ca_file} cannot be used: {error.strerror}.") from None
    if server.smtp_ca_file:
        # From Python 3.13 this flag is on, and refuses the many private authorities that lack keyUsage.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def _reply(code: int, text: bytes | str) -> str:
    return f"{code} {text if isinstance(text, str) else text.decode(errors='replace')}"


def _refusals(refused: dict[str, tuple[int, bytes]]) -> str:
    replies = (f"{who} ({_reply(*reply)})" for who, reply in refused.items())
    return "refused the recipient " + ", ".join(replies)


def _failure(error: Exception, server: ServerOptions) -> str:
    # smtplib reports a time-out while reading as a disconnection.
    if isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError):
        return f"timed out after {server.smtp_timeout:g} seconds; check the port and --smtp-security."
    match error:
        case smtplib.SMTPAuthenticationError():
            # Only the code is shown, since a server's reply can repeat the password.
            return f"refused the login of {server.smtp_user} ({error.smtp_code}); check {PASSWORD_VARIABLE}."
        case smtplib.SMTPRecipientsRefused():
            return f"{_refusals(error.recipients)}; nothing was sent."
        case smtplib.SMTPResponseException():
            return f"refused the message ({_reply(error.smtp_code, error.smtp_error)})."
        case smtplib.SMTPNotSupportedError() if "SMTPUTF8" in str(error):
            return "takes only ASCII before the @ of an address (it lacks SMTPUTF8), so nothing was sent."
        case smtplib.SMTPNotSupportedError():
            return (
                f"lacks what is needed ({str(error).rstrip('.')}), so nothing was sent; see --smtp-security."
            )
        case ssl.SSLCertVerificationError():
            advice = (
                f"check that it was issued for this host, by the authority in {server.smtp_ca_file}"
                if server.smtp_ca_file
                else "see --smtp-ca-file"
            )
            return f"has a certificate that is not trusted ({error.verify_message}); {advice}."
    return f"could not be reached ({error}); check the host, the port and --smtp-security."
