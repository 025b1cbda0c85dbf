"""Every number that the learner leaves to choice. Odds are log odds, and likeness is a cosine."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    sure: float = 0.5
    """The odds from which a guess is sure. Higher lets fewer strays into an export."""
    unsure: float = -2.0
    """The odds from which a photo is shown as unsure. Lower leaves more to review."""
    strictest: float = 6.0
    """How far an album's strictness can move both."""
    settled: float = 4.0
    """The odds that an answer stands for. Higher spreads it further to photos like it."""
    slip: float = 3.0
    """The odds against an answer that call it a slip. Lower also doubts hard photos."""

    doubt: tuple[float, float] = (-3.5, 3.0)
    """Odds between these get a closer look. Wider finds more small subjects, and is slower."""
    worth_a_look: int = 3
    """With fewer examples, closer looks would not repay their time."""
    closer_share: float = 0.7
    """How much of the odds then comes from that look. The two err differently, so both count."""
    agreeing: float = 0.75
    """The share of an album's examples that must show a kind for it to be of that kind."""
    varied: tuple[float, float] = (0.17, 0.12)
    """Pets less alike than this stand for their whole kind: alone, and beside another album of
    that kind. Higher takes some breeds for it."""
    suspected: float = -1.0
    """The odds from which a person or a document counts as seen. Lower holds more photos back."""

    reach: float = 0.2
    """How fast an answer's pull fades with unlikeness. Higher reaches less alike photos."""
    slack: float = 0.1
    """How loosely answers are fitted. Lower follows each, slips too."""
    implied_slack: float = 1.0
    """The same for a no that is only implied, since albums can overlap."""
    common: float = 3.0
    """Lower discounts more of what all photos vary in, and magnifies noise."""
    rivalry: float = 1.4
    """The most odds that a thing loses to an album that it fits better. Higher parts bicycles from
    motorbikes, and leaves more unsure where albums overlap."""
    spreads: float = 4.0
    """How many times the examples' own spread a sure photo may lie from them."""
    least_spread: float = 0.08
    """The spread of one example, or of near copies. Higher makes more sure from one click."""
    plainly_out: float = 3.0
    """Without built-in knowledge: the deviations below the examples that teach a no."""

    neighbours: int = 10
    """More average out more of pose and light, and run small clusters together."""
    shrink_floor: float = 0.3
    """Lower shrinks more of what neighbours differ in, and magnifies noise."""
    close: tuple[float, float] = (0.55, 0.05)
    """The likeness at which a neighbour pulls as hard as a photo's own odds, and how fast that
    fades. Lower finds more of an album, then what is merely like it."""
    blend: float = 0.8
    """How far blending follows neighbours. More finds a pet's other poses, then its cousins."""

    compared: int = 400
    """The most photos, and the most answers, compared pair by pair: the time of a click."""
    stray_cost: tuple[float, float] = (2.0, 8.0)
    """How much more Review wants to catch a stray than to find a missed photo: in most albums,
    and in those of a whole kind, whose heads are too sure of a wolf where dogs are few."""


TUNING = Tuning()
