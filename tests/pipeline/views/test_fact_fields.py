import json
from datetime import date

from lastro import Index
from lastro.pipeline.views.fact_fields import written_on
from lastro.pipeline.views.masked_hits import MaskedHits
from lastro.settings import load_settings
from lastro.vault.documents import Document
from lastro.vault.vault import Vault
from tests.facts.rulings import LEASE, STJ, act
from tests.user import done, edit, fields

LAW = act("LEI Nº 4.321, DE 1º DE ABRIL DE 2019")
PARTIES = "LOCADORA: Zuleide Quaresma Tupinambá, brasileira, viúva.\n\nLOCATÁRIO: Rui Matos, brasileiro."


def written(user, slug):
    vault = Vault(load_settings(user.vault))
    return written_on(Document(vault, vault.manifest(slug)).files)


def voice(user, word):
    hits = user.search(word, "--mode", "keyword")
    return next(hit["metadata"]["voice"] for hit in hits if word in hit["passage"])


def test_facts_and_voices_are_filters_with_one_set_of_names_for_texts_and_records(user):
    record = {
        "id": "7",
        "numeroProcesso": "1800333",
        "siglaClasse": "AgInt no REsp",
        "nomeOrgaoJulgador": "TERCEIRA TURMA",
        "ministroRelator": "CLARA DE ALENCAR",
        "dataDecisao": "20200204",
        "ementa": "CIVIL. LOCAÇÃO. MULTA.\n1. A multa é devida.",
        "decisao": "A Turma, por unanimidade, negou provimento.",
        "informacoesComplementares": "(VOTO VENCIDO) (MIN. JONAS PAIVA)\nA caução já bastava.",
    }
    user.drop("espelhos.json", json.dumps([record]))
    user.drop("acordao.md", STJ)
    user.drop("feiras.md", LAW)
    user.ingest()

    same = ("tribunal=STJ", "classe=REsp", "orgao_julgador=3ª Turma", "relator=Clara de Alencar")
    assert user.find("multa", *(part for each in same for part in ("--filter", each))) == [
        "acordao",
        "espelhos-7",
    ]
    assert user.find("multa", "--filter", "data_julgamento=2020-02-04") == ["espelhos-7"]
    assert user.find("multa", "--filter", "numero_processo=1.900.222", "--filter", "ano>=2021") == ["acordao"]
    assert user.find("multa", "--filter", "numero_norma=4.321", "--filter", "tipo_norma=lei") == ["feiras"]
    assert fields(user.chunk_files("feiras")[0])["ano"] == 2019
    assert written(user, "espelhos-7") == date(2020, 2, 4)

    assert [voice(user, word) for word in ("sobrado", "quiosque", "caução")] == [
        "quotation",
        "report",
        "dissent",
    ]
    assert user.find("autonomia", "--filter", "voice=holding") == []
    assert (
        "warning: This is a dissenting vote"
        in user.run("search", "autonomia", "-k", 1, "--mode", "keyword").out
    )
    assert done(user.ingest()) == {}
    user.check()


def test_a_persons_value_and_the_sources_own_are_never_overwritten(user):
    user.drop("feiras.md", f"---\nano: 2022\nnumero_norma: 4321-A\n---\n\n{LAW}")
    user.drop("acordao.md", STJ)
    user.ingest()
    law = fields(user.chunk_files("feiras")[0])
    assert (law["ano"], law["numero_norma"], law["tipo_norma"]) == (2022, "4321-A", "lei")
    assert (written(user, "feiras"), written(user, "acordao")) == (date(2022, 7, 1), date(2021, 3, 9))

    (vote,) = (path for path in user.chunk_files("acordao") if "sobrado" in path.read_text())
    edit(vote, '"Clara de Alencar"', '"Clara Alencar"')
    edit(vote, '"2021-03-09"', "2021-03-10")
    edit(vote, "A penalidade deve", "Nota minha, de várias palavras.\n\nA penalidade deve")
    user.ingest("--force")
    assert (fields(vote)["relator"], written(user, "acordao")) == ("Clara Alencar", date(2021, 3, 10))
    assert voice(user, "sobrado") == "quotation"
    assert done(user.ingest()) == {}


def test_a_fact_goes_when_the_source_no_longer_states_it(user):
    user.drop("feiras.md", LAW)
    user.ingest()
    user.drop("feiras.md", act("Regulamento das Feiras"))
    user.ingest()
    assert {(each["ano"], each.get("tipo_norma")) for each in map(fields, user.chunk_files("feiras"))} == {
        (None, None)
    }


def test_a_gazettes_acts_lend_each_other_nothing(user):
    second = act("DECRETO Nº 20, DE 3 DE JUNHO DE 2011").replace("feirante", "barqueiro")
    user.drop("diario.md", f"DIÁRIO OFICIAL DO MUNICÍPIO\n\n{LAW}\n{second}")
    user.ingest()
    found = [user.search(word, "--mode", "keyword")[0]["metadata"] for word in ("feirante", "barqueiro")]
    assert [(each["numero_norma"], each["ano"]) for each in found] == [("4321", 2019), ("20", 2011)]
    assert written(user, "diario") is None
    assert [each["provision"][-1].rpartition("-")[2] for each in found] == ["4321", "20"]


def test_parties_are_masked_and_erased_as_the_text_is(user):
    user.drop("galpao.md", LEASE.format(parties=PARTIES))
    user.ingest()
    assert user.find("farinha", "--filter", "partes=Zuleide Quaresma Tupinambá") == ["galpao"]

    settings = load_settings(user.vault)
    # The second has the index at hand, and none of the vault's files.
    for masker in MaskedHits(settings), MaskedHits(load_settings(user.home / "elsewhere")):
        with Index(settings) as index:
            hit, *_ = masker.search(index.search, query="trinta meses", mode="keyword")["hits"]
            assert not any(name in json.dumps(hit) for name in ("Zuleide", "Quaresma", "Matos"))
            assert masker.search(
                index.search, query="farinha", filters={"partes": hit["metadata"]["partes"][0]}
            )["hits"]

    user.run("erase", "galpao", "--yes")
    assert not any(b"Zuleide" in content for content in user.files().values())
