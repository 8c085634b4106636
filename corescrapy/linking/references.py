"""Keeping citations in step with some changed records, whether these cite or are cited."""

from collections.abc import Collection, Mapping

from corescrapy.linking.tables import Tables
from corescrapy.store.citations import Citation
from corescrapy.store.sketches import StoredSketch
from corescrapy.store.tables import BATCH, chunks
from corescrapy.works.keys import Keys, by_name
from corescrapy.works.mentions import cited, mention_of


def update_citations(
    tables: Tables,
    before: Mapping[str, StoredSketch],
    changed: Mapping[str, StoredSketch],
    gone: Collection[str],
    keys: Collection[Keys],
    *,
    anew: bool,
) -> int:
    """`keys` are those of the changed records. Returns how many references have found their record."""
    had = {key: stored.sketch.references for key, stored in before.items()}
    rewritten = [key for key, stored in changed.items() if anew or stored.sketch.references != had.get(key)]
    tables.citations.remove([*rewritten, *gone])
    ids = tables.citations.concerning([*changed, *gone], keys)
    citing = tables.sketches.records([key for key in rewritten if changed[key].sketch.references])
    for some in chunks(citing, BATCH):
        tables.renew_lease()
        ids.update(tables.citations.add({r.id: map(mention_of, r.fulltext.references) for r, _ in some if r.fulltext}))
    return sum(_resolve(tables, citations) for citations in tables.citations.read(ids))


def _resolve(tables: Tables, citations: list[Citation]) -> int:
    tables.renew_lease()
    buckets, stored = tables.sketches.under(by_name([citation.mention.keys for citation in citations]))
    work_of = {key: each.work or key for key, each in stored.items()}
    found = {}
    for citation in citations:
        candidates = {key for named in citation.mention.keys.items() for key in buckets.get(named, ())}
        found[citation.id] = cited(citation.mention, [stored[key].sketch for key in candidates], work_of)
    tables.citations.point({each.id: found[each.id] for each in citations if found[each.id] != each.cited})
    return sum(1 for each in citations if found[each.id] and not each.cited)
