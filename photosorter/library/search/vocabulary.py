"""What photos commonly show: a name for a group, and the English that the model is given."""

from functools import cache

import numpy as np

from photosorter.learn.vectors import Floats
from photosorter.message import Message
from photosorter.resource_files import RESOURCES

FILE = RESOURCES / "vocabulary.safetensors"
"""Made by training/vocabulary.py, since the text tower would take seconds over them."""
GROUP_NAMES = {
    Message.tr("Cats"): "a cat",
    Message.tr("Dogs"): "a dog",
    Message.tr("Birds"): "a bird",
    Message.tr("Horses"): "a horse",
    Message.tr("Cows"): "a cow",
    Message.tr("Sheep"): "a sheep",
    Message.tr("Farm animals"): "farm animals",
    Message.tr("Small pets"): "a pet rabbit or hamster",
    Message.tr("Wildlife"): "a wild animal",
    Message.tr("Fish"): "a fish",
    Message.tr("Underwater"): "sea life underwater",
    Message.tr("Insects"): "an insect",
    Message.tr("Reptiles"): "a reptile",
    Message.tr("People"): "people",
    Message.tr("Portraits"): "a person's face",
    Message.tr("Selfies"): "a selfie",
    Message.tr("Babies"): "a baby",
    Message.tr("Children"): "children playing",
    Message.tr("Weddings"): "a wedding",
    Message.tr("Parties"): "a party with friends",
    Message.tr("Birthdays"): "a birthday cake with candles",
    Message.tr("Christmas"): "christmas decorations",
    Message.tr("At the table"): "people eating at a table",
    Message.tr("Concerts"): "a concert",
    Message.tr("Musical instruments"): "a musical instrument",
    Message.tr("Sport"): "people playing sport",
    Message.tr("Skiing"): "skiing",
    Message.tr("Swimming"): "swimming in a pool",
    Message.tr("Hiking"): "people hiking",
    Message.tr("Camping"): "camping with a tent",
    Message.tr("Food"): "food",
    Message.tr("Drinks"): "drinks and bottles",
    Message.tr("Fruit and vegetables"): "fruit or vegetables",
    Message.tr("Flowers"): "flowers",
    Message.tr("Plants"): "potted plants",
    Message.tr("Gardens"): "a garden",
    Message.tr("Forests"): "a forest",
    Message.tr("Mountains"): "mountains",
    Message.tr("Snow and ice"): "snow and ice",
    Message.tr("Beaches"): "a beach",
    Message.tr("The sea"): "the sea",
    Message.tr("Lakes and rivers"): "a lake or a river",
    Message.tr("Waterfalls"): "a waterfall",
    Message.tr("Countryside"): "fields in the countryside",
    Message.tr("Deserts"): "a desert",
    Message.tr("Sunsets"): "a sunset",
    Message.tr("The sky"): "clouds in the sky",
    Message.tr("Night"): "a city at night",
    Message.tr("Fireworks"): "fireworks",
    Message.tr("Streets"): "a city street",
    Message.tr("Buildings"): "a building",
    Message.tr("Churches and castles"): "a church or a castle",
    Message.tr("Bridges"): "a bridge",
    Message.tr("Art"): "a painting or a statue",
    Message.tr("Cars"): "a car",
    Message.tr("Buses"): "a bus",
    Message.tr("Lorries"): "a truck",
    Message.tr("Trains"): "a train",
    Message.tr("Planes"): "an aeroplane",
    Message.tr("Boats"): "a boat",
    Message.tr("Bicycles"): "a bicycle",
    Message.tr("Motorbikes"): "a motorbike",
    Message.tr("Living rooms"): "a living room",
    Message.tr("Dining rooms"): "a dining room",
    Message.tr("Kitchens"): "a kitchen",
    Message.tr("Bedrooms"): "a bedroom",
    Message.tr("Bathrooms"): "a bathroom",
    Message.tr("Furniture"): "a piece of furniture",
    Message.tr("Computers and screens"): "a computer or a television",
    Message.tr("Clothes"): "clothes",
    Message.tr("Toys"): "a toy",
    Message.tr("Tools"): "a tool",
    Message.tr("Shops"): "a shop",
    Message.tr("Signs"): "a sign",
    Message.tr("Documents"): "a printed document",
    Message.tr("Receipts"): "a receipt",
    Message.tr("Handwriting"): "handwriting",
    Message.tr("Screenshots"): "a screenshot",
    Message.tr("Maps"): "a map",
    Message.tr("Drawings"): "a cartoon drawing",
}


@cache
def vectors() -> Floats:
    """(names, 768), in the order of `GROUP_NAMES`."""
    from safetensors.numpy import load

    stored = load(FILE.read_bytes())
    return np.array([stored[text] for text in GROUP_NAMES.values()], np.float32)
