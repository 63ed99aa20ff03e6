"""The design with its sheet, whose rows may be in columns or in words."""

from ....configs import SHEETS
from ... import GameDesign, Row, TextColumn, sheet
from .items import Items, describe_item, item_problems, terms_of_sale
from .parameters import Design
from .texts import item_as_columns, item_as_text, text_problems
from .words import VOCABULARY


def _defaults(item: Row) -> Row:
    category = item["category"] or "abilities"
    return {"category": category, "shelf": category, "weight": 1.0}


def _describe(item: Row, read_back: str) -> str:
    return f"{read_back} In the category {item['category']}; {terms_of_sale(item)}"


class Shop(GameDesign):
    items: Items = sheet(
        Items,
        SHEETS / "shop.csv",
        group="shop",
        problems=item_problems,
        describe=describe_item,
        used="bought",
        price="price",
        frequency="weight",
        assumed=True,
        text=TextColumn(
            VOCABULARY,
            held=lambda item: True,
            problems=text_problems,
            describe=_describe,
            replaces=("effect", "amount"),
            as_text=item_as_text,
            as_columns=item_as_columns,
            beside=("category",),
            optional=("shelf", "weight"),
            defaults=_defaults,
        ),
    )


class DesignWithShop(Design, Shop):
    pass
