"""The engine that plays every game. Private: games import what they need from `tabletune.sim`."""
