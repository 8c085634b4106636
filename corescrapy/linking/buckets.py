"""Which records share a key, once the changes of a batch are made."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import pairwise

from corescrapy.store.sketches import Sketches, StoredSketch
from corescrapy.works.keys import Key, Keys, KeyValues, bucket_size, by_name


class Buckets:
    """A bucket holds the records that have one key. A key that has outgrown its bucket is crowded, and links nothing.

    So whether two records are compared does not depend on which of them, or of any others, came first.
    """

    def __init__(self, sketches: Sketches, changed: Mapping[str, Keys], gone: Collection[str]) -> None:
        self._sketches = sketches
        self._outdated = {*changed, *gone}
        self._buckets: dict[Key, list[str]] = {}
        self._crowded: set[Key] = set()
        self.stored: dict[str, StoredSketch] = {}  # the unchanged records in them
        self.filed = dict(changed)  # for each changed record, the keys whose buckets had room for it
        self.alone = set(changed)  # those that share no key, as most do not
        self.newly_crowded: set[Key] = set()

        values = by_name(changed.values())
        self._read(values)
        for name, shared in self._shared(values).items():
            for record_id, keys in changed.items():
                if keys.get(name) in shared:
                    self._file(record_id, (name, keys[name]))
        self._crowded = sketches.crowded([key for key, bucket in self._buckets.items() if len(bucket) > 1])
        self.newly_crowded -= self._crowded
        self._crowded |= self.newly_crowded

    def load(self, keys: Collection[Keys]) -> None:
        """Those of unchanged records, before their `neighbours` are asked for."""
        unread = [{name: value for name, value in each.items() if (name, value) not in self._buckets} for each in keys]
        read = self._read(by_name(unread))
        self._crowded |= self._sketches.crowded([key for key in read if len(self._buckets[key]) > 1])

    def neighbours(self, keys: Keys) -> set[str]:
        return {other for key in keys.items() if key not in self._crowded for other in self._buckets.get(key, ())}

    def weakened_works(self) -> set[str | None]:
        """Those that a key which is now crowded may have held together."""
        works = set()
        for key in self.newly_crowded:
            sizes = Counter(self.stored[each].work for each in self._buckets[key] if each in self.stored)
            works |= {work for work, size in sizes.items() if size > 1}
        return works

    def _read(self, values: KeyValues) -> Collection[Key]:
        buckets, stored = self._sketches.under(values)
        self._buckets |= {key: [each for each in ids if each not in self._outdated] for key, ids in buckets.items()}
        self.stored |= {record_id: each for record_id, each in stored.items() if record_id not in self._outdated}
        return buckets

    def _shared(self, values: KeyValues) -> dict[str, set[int]]:
        """Those that a stored record has, or several of the changed ones."""
        shared = {name: {one for one, other in pairwise(found) if one == other} for name, found in values.items()}
        for name, value in self._buckets:
            shared[name].add(value)
        return shared

    def _file(self, record_id: str, key: Key) -> None:
        self.alone.discard(record_id)
        if len(bucket := self._buckets.setdefault(key, [])) < bucket_size(key):
            bucket.append(record_id)
        else:
            self.filed[record_id] = {name: value for name, value in self.filed[record_id].items() if name != key[0]}
            self.newly_crowded.add(key)
