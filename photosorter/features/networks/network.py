"""The default method: DINOv2-small."""

from photosorter.features.method import Encoder, Method, Vector
from photosorter.features.networks.dinov2 import Dinov2, compile_graph
from photosorter.features.networks.pooling import DTYPE, PARTS, pool
from photosorter.features.networks.zoom import zoomed
from photosorter.features.weights import Weights
from photosorter.photos.pixels import Pixels

# Time grows with the number of patches, and so does what can be seen of a small pet.
FIRST_LOOK, CLOSER_LOOK, OUTLINE = 121, 196, 432


def load(compiled: bytes) -> Encoder:
    network = Dinov2(compiled)

    def encode(pixels: Pixels) -> Vector:
        return pool(*network.tokens(pixels, FIRST_LOOK))

    def encode_region(pixels: Pixels, region: Vector) -> Vector:
        return encode(zoomed(pixels, network.tokens(pixels, FIRST_LOOK)[1], region))

    return Encoder(
        encode=encode,
        encode_region=encode_region,
        # Mirrored, so that its errors have less in common with the first look's.
        encode_closely=lambda pixels: pool(*network.tokens(pixels[:, ::-1], CLOSER_LOOK)),
        patches=lambda pixels: network.tokens(pixels, OUTLINE)[1],
    )


NETWORK = Method(
    name="network",
    version=2,
    side=320,
    dtype=DTYPE,
    parts=PARTS,
    load=load,
    weights=Weights(
        repository="facebook/dinov2-small",
        revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
        sha256="ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
        size=88_249_960,
    ),
    compile=compile_graph,
)
