"""Delivery to a real SMTP server, on loopback."""

import socket
import ssl
from email import message_from_bytes, policy
from pathlib import Path

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509

PASSWORD = "correct horse"
SEND = "send audit.json --smtp-host 127.0.0.1 --smtp-user me@example.org --smtp-port"

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data is deprecated", "ignore:Requiring AUTH")


class Inbox:
    def __init__(self):
        self.received = []

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.received.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        return "250 OK"


@pytest.fixture
def serve(run, monkeypatch):
    monkeypatch.setenv("REPORTGEN_SMTP_PASSWORD", PASSWORD)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    securities = {
        "starttls": {"tls_context": context, "require_starttls": True, "auth_required": True},
        "tls": {"ssl_context": context, "auth_require_tls": False, "auth_required": True},
        "none": {"auth_require_tls": False},
    }
    started = []

    def check_login(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == PASSWORD.encode(), handled=False)

    def serve(security="starttls", **options):
        authority = trustme.CA()
        authority.issue_cert("127.0.0.1").configure_cert(context)
        authority.cert_pem.write_to_path("ca.pem")
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        started.append(
            Controller(
                Inbox(), "127.0.0.1", port, authenticator=check_login, **securities[security], **options
            )
        )
        started[-1].start()
        return port, started[-1].handler.received

    yield serve
    for controller in started:
        controller.stop()


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_the_report_arrives_over_tls_with_a_login(run, serve, security):
    port, received = serve(security)
    result = run(
        f"{SEND} {port} --smtp-security {security} --smtp-ca-file ca.pem --to a@example.org b@example.org"
    )
    [(recipients, message)] = received
    assert (result.status, recipients) == (0, ["a@example.org", "b@example.org"])
    assert message["Subject"] == "Release: Audit of good.csv"
    assert "X-Unsent" not in message
    assert any(part.get_filename().endswith(".html") for part in message.iter_attachments())
    assert PASSWORD not in result.out + result.err + message.as_string()


def test_the_server_comes_from_the_config_and_the_environment(run, serve, monkeypatch):
    port, received = serve()
    Path("audit.toml").write_text(
        'smtp_host = "127.0.0.1"\nsmtp_user = "me@example.org"\nsmtp_ca_file = "ca.pem"'
    )
    monkeypatch.setenv("REPORTGEN_SMTP_PORT", str(port))
    assert run("send audit.json --config audit.toml --to a@example.org").status == 0
    assert received[0][1]["From"] == "me@example.org"


@pytest.mark.parametrize(
    ("security", "password", "flags", "says"),
    [
        ("starttls", "wrong", "--smtp-ca-file ca.pem --to a@example.org", "refused the login"),
        (
            "starttls",
            PASSWORD,
            "--smtp-ca-file ca.pem --to nobody@example.org",
            "refused the recipient nobody",
        ),
        ("starttls", PASSWORD, "--to a@example.org", "not trusted"),
        ("none", PASSWORD, "--to a@example.org", "STARTTLS"),
    ],
)
def test_a_refusal_is_named_and_nothing_arrives(run, serve, monkeypatch, security, password, flags, says):
    port, received = serve(security)
    monkeypatch.setenv("REPORTGEN_SMTP_PASSWORD", password)
    result = run(f"{SEND} {port} {flags}")
    assert (result.status, received) == (3, [])
    assert says in result.err
    assert password not in result.err


def test_one_refused_recipient_of_two_is_a_failure_that_says_so(run, serve):
    port, received = serve()
    result = run(f"{SEND} {port} --smtp-ca-file ca.pem --to a@example.org nobody@example.org")
    assert (result.status, received[0][0]) == (3, ["a@example.org"])
    assert "the others were sent" in result.err


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("Dr. Jane Doe <a@example.org>", "a@example.org"),
        ("José Núñez <josé@example.org>", "josé@example.org"),
        ("a@straße.example", "a@xn--strae-oqa.example"),
    ],
)
def test_addresses_as_people_write_them(run, serve, written, sent):
    port, received = serve(enable_SMTPUTF8=not sent.isascii())
    assert run(f"{SEND} {port} --smtp-ca-file ca.pem --from", written, "--to", written).status == 0
    assert received[0][0] == [sent]


def test_a_server_without_smtputf8_is_named(run, serve):
    port, received = serve(enable_SMTPUTF8=False)
    result = run(f"{SEND} {port} --smtp-ca-file ca.pem --to josé@example.org")
    assert (result.status, received, "only ASCII before the @" in result.err) == (3, [], True)


def test_a_private_authority_needs_no_key_usage(run, serve, monkeypatch):
    add_extension, default_context = x509.CertificateBuilder.add_extension, ssl.create_default_context

    def without_key_usage(builder, extension, critical):
        return (
            builder if isinstance(extension, x509.KeyUsage) else add_extension(builder, extension, critical)
        )

    def as_from_python_3_13(*arguments, **keywords):
        context = default_context(*arguments, **keywords)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(x509.CertificateBuilder, "add_extension", without_key_usage)
    port, received = serve()
    monkeypatch.setattr(ssl, "create_default_context", as_from_python_3_13)
    assert run(f"{SEND} {port} --smtp-ca-file ca.pem --to a@example.org").status == 0
    assert len(received) == 1


def test_advice_that_was_followed_is_not_repeated(run, serve):
    port, _ = serve()
    trustme.CA().cert_pem.write_to_path("other.pem")
    assert (
        "by the authority in other.pem"
        in run(f"{SEND} {port} --smtp-ca-file other.pem --to a@example.org").err
    )


def test_a_silent_server_times_out(run, monkeypatch):
    monkeypatch.setenv("REPORTGEN_SMTP_PASSWORD", PASSWORD)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        result = run(f"{SEND} {silent.getsockname()[1]} --smtp-timeout 0.2 --to a@example.org")
    assert (result.status, "timed out" in result.err) == (3, True)


def test_a_dry_run_sends_nothing(run, serve):
    port, received = serve()
    result = run(f"{SEND} {port} --smtp-ca-file ca.pem --to a@example.org --dry-run")
    assert (result.status, received) == (0, [])
    assert "To: a@example.org" in result.out


@pytest.mark.parametrize("address", ["a@example.org\nBcc: b@example.org", "no-domain", "a@", "<", ""])
def test_a_bad_address_is_refused(run, address):
    result = run("send audit.json --dry-run --to", address)
    assert (result.status, "--to" in result.err) == (2, True)


def test_a_line_break_in_the_title_adds_no_header(run, serve):
    port, received = serve()
    run("render audit.json -o titled.json --title", "Audit\r\nBcc: b@example.org")
    run(f"{SEND.replace('audit.json', 'titled.json')} {port} --smtp-ca-file ca.pem --to a@example.org")
    [(recipients, message)] = received
    assert (recipients, message["Bcc"]) == (["a@example.org"], None)
