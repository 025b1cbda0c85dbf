"""Words for the owner that are made below the window, which translates them when it shows them."""

from typing import Self

_APART = "\x1f"


class Message(str):
    """English text that remembers the pattern and the values that it was made from."""

    pattern: str
    values: dict[str, object]

    @classmethod
    def tr(cls, pattern: str, /, **values: object) -> Self:
        """Under this name, Qt's `lupdate` collects the pattern. A value may be a message too."""
        message = cls(pattern.format(**values))
        message.pattern, message.values = pattern, values
        return message

    def with_values(self, **values: object) -> Self:
        return self.tr(self.pattern, **self.values | values)

    def stored(self) -> str:
        """As text for `from_stored`. The values must be plain words or numbers."""
        return _APART.join([self.pattern, *(f"{name}={v}" for name, v in self.values.items())])

    @classmethod
    def from_stored(cls, text: str) -> Self:
        pattern, *values = text.split(_APART)
        return cls.tr(pattern, **dict(each.split("=", 1) for each in values))
