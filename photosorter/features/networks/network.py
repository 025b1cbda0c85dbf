"""The default method: DINOv2-small."""

from photosorter.features.method import Encoder, Floats, Method, Vector
from photosorter.features.networks.dinov2 import Dinov2, compile_graph
from photosorter.features.networks.heads import Heads
from photosorter.features.networks.pooling import DTYPE, PARTS, pool
from photosorter.features.weights import Weights
from photosorter.knowledge import with_odds
from photosorter.photos.pixels import Pixels

# Time grows with the number of patches, and so does what can be seen of a small pet.
FIRST_LOOK, CLOSER_LOOK, OUTLINE = 121, 289, 432


def first_look(network: Dinov2, pixels: Pixels) -> tuple[Floats, Floats]:
    return network.tokens(pixels, FIRST_LOOK)


def closer_look(network: Dinov2, pixels: Pixels) -> tuple[Floats, Floats]:
    """Mirrored, so that its errors have less in common with the first look's."""
    return network.tokens(pixels[:, ::-1], CLOSER_LOOK)


def vector_from(heads: Heads, whole: Floats, patches: Floats) -> Vector:
    return with_odds(pool(whole, patches), heads.odds(whole, patches))


def load(compiled: bytes) -> Encoder:
    network, heads = Dinov2(compiled), Heads.shipped()
    return Encoder(
        encode=lambda pixels: vector_from(heads, *first_look(network, pixels)),
        encode_closely=lambda pixels: vector_from(heads, *closer_look(network, pixels)),
        patches=lambda pixels: network.tokens(pixels, OUTLINE)[1],
        people=heads.people,
    )


NETWORK = Method(
    name="network",
    version=3,
    side=320,
    dtype=DTYPE,
    parts=PARTS + 1,
    knows=True,
    load=load,
    weights=Weights(
        repository="facebook/dinov2-small",
        revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
        sha256="ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
        size=88_249_960,
    ),
    compile=compile_graph,
)
