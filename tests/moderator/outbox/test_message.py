from email.mime.image import MIMEImage

from hypothesis import example, given
from hypothesis import strategies as st

from moderator.outbox.message import Message

LINE = st.text(st.sampled_from('ab ,;.:\t"é'), max_size=100)
TEXT = st.text(st.sampled_from("From .\r\n\x0bé"), max_size=200)


@given(LINE, LINE, TEXT, st.binary(max_size=300), st.sampled_from(["\n", "\r\n"]))
@example("a " * 34 + "b", "a " * 36 + "b", "long line " * 120, b"", "\r\n")
def test_it_is_written_as_django_would_write_it(subject, header, text, png, linesep):
    message = Message(subject, text, "club@example.org", ["ann@example.org"], headers={"X": header})
    message.attach_alternative(text, "text/html")
    message.attach(MIMEImage(png, "png"))
    whole = message.message()

    assert whole.as_bytes(linesep=linesep) == type(whole).as_bytes(whole, linesep=linesep)
