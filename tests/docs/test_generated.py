from generate import REFERENCE, pages


def test_the_generated_pages_are_current() -> None:
    stale = [name for name, text in pages().items() if (REFERENCE / name).read_text() != text]
    assert not stale, "Run tests/docs/run --write, and commit the result."
