"""Bringing a store's works up to date with the rules of this release."""

from corescrapy.store import Store

# Raise it with any change to corescrapy/works/ that may give other sketches, keys or verdicts.
RULES_VERSION = 3


def expire_old_links(store: Store) -> None:
    """Makes every record that other rules have linked due to be linked again."""
    store.sketches.expire_unless_made_by(RULES_VERSION)
