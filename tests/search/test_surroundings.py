from lastro.search.surroundings import surroundings
from lastro.stores.graph import Subgraph


def citing(slug, *articles):
    graph = Subgraph(slug)
    chunk = graph.add("Chunk", f"{slug}-1")
    graph.link(chunk, "PART_OF", graph.add("Document", slug))
    graph.link(block := graph.add("Block", f"blk_{slug}"), "PART_OF", chunk)
    graph.link(graph.add("Claim", f"claim_{slug}"), "ORIGINATES_FROM", block)
    for number in articles:
        graph.link(chunk, "CITA", article := graph.add("Article", f"lei-1:art-{number}"), verdict="valid")
        graph.link(article, "PART_OF", graph.add("Law", "lei-1"))
    graph.seal("f")
    return graph


def test_a_shared_node_is_there_only_if_a_document_in_view_leads_to_it(graph):
    graph.replace([citing("a", 1), citing("b", 1, 2), citing("c")])

    def around(id, documents):
        found = surroundings(graph, id, 10, documents)
        return found and {node["id"] for node in found.nodes} - {id}

    assert around("lei-1", None) == {"lei-1:art-1", "lei-1:art-2"}
    assert around("lei-1", {"a"}) == {"lei-1:art-1"}
    assert around("lei-1:art-1", None) == {"lei-1", "a-1", "b-1"}
    assert around("lei-1:art-1", {"a"}) == {"lei-1", "a-1"}
    assert around("a-1", {"a"}) == {"a", "blk_a", "lei-1:art-1"}
    assert (around("blk_a", None), around("blk_a", {"a"})) == ({"a-1", "claim_a"}, {"a-1"})
    for id, documents in ("lei-1:art-2", {"a"}), ("lei-1", {"c"}), ("b", {"a"}), ("a", set()), ("z", None):
        assert around(id, documents) is None
    assert surroundings(graph, "a-1", 10, None).edges[-1].properties == {"verdict": "valid"}
