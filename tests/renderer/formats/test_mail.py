import io
from email import message_from_bytes, policy

import pytest
from PIL import Image

from reportgen.record.audit import Cover
from reportgen.renderer.charts import picture
from reportgen.renderer.formats.mail import compose
from reportgen.renderer.formats.suffixes import render
from reportgen.renderer.text.wording import wording
from tests.renderer import records

APPLE = "X-Uniform-Type-Identifier"


def draft(record, lang="en"):
    return message_from_bytes(render(record, [".eml"], lang)[".eml"], policy=policy.default)


def body(message, kind):
    return message.get_body((kind,)).get_content()


def test_the_draft_has_both_bodies_the_picture_and_the_attachments():
    record = records.record()
    message, files = draft(record), render(record, [".html", ".json"], "en")
    assert (message["Subject"], message["X-Unsent"]) == ("Release with limits: Audit of flawed.csv", "1")
    assert message[APPLE] == "com.apple.mail-draft"
    assert "25% as much" in body(message, "plain")
    assert "25% as much" in body(message, "html")
    (image,) = [part for part in message.walk() if part.get_content_type() == "image/png"]
    assert f'src="cid:{image["Content-ID"].strip("<>")}"' in body(message, "html")
    assert Image.open(io.BytesIO(image.get_content())).width == 800
    attached = {part.get_filename(): part.get_payload(decode=True) for part in message.iter_attachments()}
    assert attached == {"report.html": files[".html"], "audit.json": files[".json"]}


def test_the_body_uses_only_what_mail_clients_keep():
    html = body(draft(records.awkward_many()), "html")
    assert len(html.encode()) < 100_000
    assert not [each for each in ("<svg", "<style", "<script", "<b>", "data:", "class=") if each in html]


def test_a_composed_message_leaves_the_envelope_to_the_sender():
    message = compose(records.record(records.unusable()), "en")
    assert not {"From", "To", "Date", "Message-ID", "X-Unsent"} & set(message)
    assert "cid:" not in body(message, "html")


def test_the_email_carries_the_ranking():
    message = draft(records.five())
    assert message["Subject"].startswith("Release the table 'best':")
    for kind in ("plain", "html"):
        assert body(message, kind).index("1. best") < body(message, kind).index("5. broken")


@pytest.mark.parametrize(
    "title", ["A\r\nBcc: x@example.org", "A\u2028Bcc: x@example.org", "=?utf-8?q?A=0D=0ABcc:_x@example.org?="]
)
def test_a_line_break_in_a_title_adds_no_header(title):
    message = draft(records.record(records.unusable(), cover=Cover(title=title)))
    assert set(message) == {"Subject", "Content-Language", "MIME-Version", "Content-Type", "X-Unsent", APPLE}
    assert "x@example.org" in message["Subject"]
    assert message["Subject"].isprintable()


def test_in_chinese():
    message = draft(records.record(), "zh")
    assert message["Subject"] == "有条件发布：flawed.csv 审计报告"
    assert "决定：有条件发布" in body(message, "plain")


def test_a_name_that_the_font_lacks_is_a_number_in_the_picture_and_spelled_out_below():
    audited = records.candidate(features=["age", "迟付次数", "hours"])
    png = picture.scatter_png(wording("en"), audited, audited.comparisons[0])
    assert {"age", "(1)", "hours"} <= {text.get_text() for text in png.chart.figure.texts}
    assert "(1) 迟付次数" in body(draft(records.record(audited)), "html")
