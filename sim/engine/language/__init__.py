"""The card language: sentences are read once into a table of whole numbers, which one interpreter runs."""

from .machine import (
    FIRST_EVENT,
    HOW_MANY,
    NONE,
    TARGETED,
    TURN_ENDS,
    TURN_STARTS,
    WHETHER,
    WHICH_ANSWER,
    WHICH_OPTION,
    WHICH_PLAYER,
    Programs,
    Script,
    announce,
    give_answer,
    hold_answers,
    is_heard,
    is_modified,
    is_resolving,
    looping_cards,
    modifier_least,
    modifier_total,
    modifier_value,
    next_modifier,
    programs,
    script,
    start_card,
    use_up,
)
from .reading import Number, Problem, Reading, load
from .vocabulary import Vocabulary
from .words import Amount, Event, Idiom, Kind, Modifier, Named, Order, Property, Quantity, Remark, Test, Unit, Verb

__all__ = ['Amount', 'Event', 'FIRST_EVENT', 'HOW_MANY', 'Idiom', 'Kind', 'Modifier', 'NONE', 'Named', 'Number', 'Order', 'Problem', 'Programs', 'Property', 'Quantity', 'Reading', 'Remark', 'Script', 'TARGETED', 'TURN_ENDS', 'TURN_STARTS', 'Test', 'Unit', 'Verb', 'Vocabulary', 'WHETHER', 'WHICH_ANSWER', 'WHICH_OPTION', 'WHICH_PLAYER', 'announce', 'give_answer', 'hold_answers', 'is_heard', 'is_modified', 'is_resolving', 'load', 'looping_cards', 'modifier_least', 'modifier_total', 'modifier_value', 'next_modifier', 'programs', 'script', 'start_card', 'use_up']
