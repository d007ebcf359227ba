"""Names for actions, information sets and columns."""

from collections.abc import Sequence


def distinct(labels: Sequence[object]) -> tuple[str, ...]:
    """The labels as text, with a number in place of an empty one and after a repeated one."""
    texts = tuple(map(str, labels))
    taken = set(texts) - {""}
    if len(taken) == len(texts):
        return texts
    result: dict[str, None] = {}
    for position, text in enumerate(texts, 1):
        if not text or text in result:
            text = f"{text} #{position}".strip()
            while text in taken:
                text += "'"
            taken.add(text)
        result[text] = None
    return tuple(result)
