"""Some changed records, and the works that they leave, join or make."""

import time
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from corescrapy.linking.buckets import Buckets
from corescrapy.linking.naming import assign_ids
from corescrapy.linking.questions import update_questions
from corescrapy.linking.references import update_citations
from corescrapy.linking.sketching import SketchedRecord
from corescrapy.linking.tables import Tables
from corescrapy.store.membership import StoredWork
from corescrapy.store.sketches import StoredSketch
from corescrapy.works.grouping import Pair, group, heirs, pair
from corescrapy.works.judge import Verdict, judge, worth_judging
from corescrapy.works.keys import Keys, keys_of


class Batch:
    """Making one only reads and decides.

    All records that a chain of links joins to a changed one are grouped afresh. So the works are those that one run
    over the whole store would make, in whatever batches the records came.

    With `anew`, nothing that was written of these records and `works` is trusted.
    """

    def __init__(
        self,
        tables: Tables,
        ids: Collection[str],
        records: Iterable[SketchedRecord],
        *,
        anew: bool = False,
        works: Sequence[str] = (),
    ) -> None:
        self._tables, self._ids, self._anew = tables, ids, anew
        self._before = tables.sketches.get(ids)
        self._changed: dict[str, StoredSketch] = {}  # in what is compared
        self._steady: dict[str, StoredSketch] = {}  # changed only otherwise
        self._keys: dict[str, Keys] = {}
        self._work_ids: dict[str, str | None] = {}  # as the records themselves have them
        self._sort(records)
        self._gone = self._before.keys() - self._changed.keys() - self._steady.keys()
        self._buckets = Buckets(tables.sketches, self._keys, self._gone)

        self._members = dict(self._changed)  # the records to be grouped
        self._former: dict[str, StoredWork] = {}  # the works that they were in
        self._verdicts: dict[Pair, Verdict] = {}

        # One record's going may free the other versions of its work to join another, so they are compared anew too.
        left = (stored.work for key, stored in self._before.items() if key not in self._steady)
        self._take_in([*works, *left, *self._buckets.weakened_works()])
        # A server may still be writing these for the run that died.
        self._former |= {work: StoredWork(time.time(), [], None) for work in works if work not in self._former}
        self._compare_members()

        groups = group({key: stored.sketch for key, stored in self._members.items()}, self._verdicts)
        former = {key: stored.work for key, stored in self._members.items() if stored.work}
        self._works, self._closed = assign_ids(
            tables.membership, groups, self._former, heirs(groups, former, self._changed)
        )

    def involved(self) -> tuple[list[str], list[str]]:
        """The ids of the records and works that `write` may change."""
        return list({*self._ids, *self._members}), [*self._works, *self._closed]

    def write(self) -> Counter[str]:
        work_of = {version: work for work, each in self._works.items() for version in each.versions}
        moved = {key: work for key, work in work_of.items() if self._members[key].work != work}
        unmarked = {key: work_of[key] for key in self._changed if self._work_ids[key] != work_of[key]}
        with self._tables.store.batch():
            self._write_works()
            self._write_records(moved | unmarked)
        keys = [self._keys[key] for key in self._changed]
        return Counter(
            records=len(self._changed) + len(self._steady) + len(self._gone),
            joined=sum(len(self._works[work].versions) > 1 for work in moved.values()),
            doubtful=update_questions(self._tables, self._members, self._gone, self._verdicts),
            citations=update_citations(self._tables, self._before, self._changed, self._gone, keys, anew=self._anew),
        )

    def _sort(self, records: Iterable[SketchedRecord]) -> None:
        rulings = self._tables.sketches.rulings(self._ids)
        for sketch, keys, work_id, stamp in records:
            if sketch.id in rulings:
                sketch.together, sketch.apart = rulings[sketch.id]
                keys = keys_of(sketch)
            before = self._before.get(sketch.id)
            stored = StoredSketch(sketch, before.work if before else None, stamp)
            if before and before.sketch == sketch and work_id and not self._anew:
                self._steady[sketch.id] = stored
            else:
                self._changed[sketch.id], self._keys[sketch.id], self._work_ids[sketch.id] = stored, keys, work_id

    def _take_in(self, works: Iterable[str | None], ids: Iterable[str] = ()) -> None:
        """Adds the versions of these works, and these records, to the members."""
        found = self._tables.membership.get({work for work in works if work and work not in self._former})
        self._former |= found
        new = {*ids, *(key for work in found.values() for key in work.versions)} - self._members.keys() - self._gone
        self._members |= {key: self._steady.get(key, stored) for key, stored in self._tables.sketches.get(new).items()}

    def _compare_members(self) -> None:
        """Judges each against the records that share a key with it. One that fits becomes a member, with its work."""
        compared = set(self._buckets.alone)
        while waiting := self._members.keys() - compared:
            self._tables.renew_lease()
            unchanged = {key: keys_of(self._members[key].sketch) for key in waiting - self._keys.keys()}
            self._buckets.load(unchanged.values())
            self._keys |= unchanged
            known, fitting = self._buckets.stored | self._members, set[str]()
            for key in waiting:
                compared.add(key)
                for other in self._buckets.neighbours(self._keys[key]) - compared:
                    ends = pair(key, other)
                    sketches = known[ends[0]].sketch, known[ends[1]].sketch
                    if worth_judging(*sketches):
                        self._verdicts[ends] = judge(*sketches)
                        if self._verdicts[ends].reason:
                            fitting.add(other)
            self._take_in([known[key].work for key in fitting], fitting)

    def _write_works(self) -> None:
        membership, former = self._tables.membership, self._former
        altered = {
            work: each
            for work, each in self._works.items()
            if work not in former
            or former[work].versions != sorted(each.versions)
            or any(version in self._changed for version in each.versions)
        }
        membership.save(altered, {work: stored.born for work, stored in former.items()})
        membership.close(self._closed)
        membership.touch({stored.work for stored in self._steady.values() if stored.work})

    def _write_records(self, work_of: dict[str, str]) -> None:
        sketches, members = self._tables.sketches, self._members
        now = self._tables.membership.assign(work_of, {key: members[key].stamp for key in work_of})
        for key, work in work_of.items():
            members[key].work, members[key].stamp = work, now
        sketches.remove(self._gone)
        sketches.mark_crowded(self._buckets.newly_crowded)
        filed = ((members[key], keys) for key, keys in self._buckets.filed.items())
        sketches.save(filed, likely_new=not self._before)
        sketches.restamp([*self._steady.values(), *(members[key] for key in work_of if key not in self._changed)])
