"""The local web app that `tabletune open` starts."""
