"""Finds the people in a chat: those whom it introduces, and those whose names need no introduction."""

import re
from collections.abc import Iterator

from lastro.privacy.findings import Finding
from lastro.privacy.introductions import mentions
from lastro.privacy.lexicon import lexicon
from lastro.privacy.names import Name, NameReader, Shape
from lastro.privacy.scan import Phrases, Scan
from lastro.privacy.words import WORDLIKE_NAMES, word_set

# After these, a word that is no ordinary one is a name, and so is a given name that is one.
_PERSON = Phrases(
    "mae, pai, filho, filha, marido, esposo, esposa, mulher, irmao, irma, tio, tia, avo, vo, neto, neta,"
    "sogro, sogra, primo, prima, cunhado, cunhada, sobrinho, sobrinha, genro, nora, namorado, namorada,"
    "noivo, noiva, vizinho, vizinha, amigo, amiga, colega, socio, socia, chefe, patrao, patroa, gerente,"
    "atendente, vendedor, vendedora, tecnico, motorista, entregador, motoboy, porteiro, sindico, corretor,"
    "corretora, contador, contadora, advogado, advogada, professor, professora, aluno, aluna, paciente,"
    "titular, dependente, moca, rapaz, dona, dna, sr, sra, dr, dra, doutor, doutora, nome, nome de,"
    "nome da, nome do, sobrenome, apelido, chama, chamo, chamam de, ass, sou o, sou a, aqui e o, aqui e a,"
    "aqui eh o, aqui eh a, falei com, falar com, fala com, falo com, falei c, fala c, falar c,"
    "atendido por, atendida por, atendido pela, atendida pela, atendido pelo, atendida pelo, procurar,"
    "procura, procure, enfermeiro, enfermeira, medico, medica, padrasto, madrasta, dependentes, ex,"
    "aos cuidados de, a/c, seu, fala, eai, e ai, avisa, avise, pagador, recebedor, testemunha",
    r"(?: del[ae]| completo)?[.,:]?(?: (?:eh?|era|se chama|chama|por))?(?: [oa]"
    r"| d[oa](?= \w+inh[oa]))? (?=[a-z])",
)
_ARTICLES = word_set("a o da do pra pro pela pelo com")
_CALLING = _ARTICLES - {"com"} | word_set(
    "p fala oi ola opa valeu vlw obg obrigado obrigada sou chamo chama nome dona seu sr sra dia tarde noite"
)
_DESCRIBING = word_set("de do da que")
_JOINED = re.compile(r"(?<![\w.@])[a-z\d]{1,30}(?:[._][a-z\d]{1,30}){1,5}\b(?!@)")
# Parts of how someone is called.
_FAMILIAR = word_set("dona seu")


def find_names(scan: Scan, known: frozenset[str]) -> tuple[list[Finding], frozenset[str]]:
    """Where people are named, and the words of their names with those already `known`."""
    reader = NameReader(scan, casual=True)
    candidates = [*reader.evident(), *_cued(reader), *_familiar(reader), *_spoken_of(reader)]
    names = [name for name in candidates if not reader.is_place(name) or _is_nicknamed(scan, name)]
    names += _joined_to(reader, names[:])
    words = known.union(
        word
        for name in names
        for index, word in zip(name.indexes, name.words, strict=True)
        if reader.shape(index) in (Shape.GIVEN, Shape.SURNAME, Shape.UNKNOWN) or word in WORDLIKE_NAMES
    )
    spans = [*((name.start, name.end) for name in names), *mentions(scan, words)]
    people = [Finding(_with_title(scan, start), end, "PESSOA") for start, end in spans]
    return [*people, *_user_names(scan, spans)], words


def _cued(reader: NameReader) -> Iterator[Name]:
    scan, lists = reader.scan, lexicon()
    for cue in _PERSON.found_in(scan):
        index = scan.index_from(cue.end())
        word, shape = scan.words[index], reader.shape(index)
        if shape is Shape.WORDLIKE:
            popular = word in lists.popular_wordlike and cue["phrase"] not in (
                "seu",
                "procurar",
                "procura",
                "fala",
            )
            full = word in lists.wordlike_given and len(reader.starting(index).words) > 1
            if popular or full or scan.written(index).istitle():
                yield reader.starting(index)
        elif shape not in (Shape.ORDINARY, Shape.INITIAL):
            yield reader.starting(index)
    # `a Rosa pediu`
    for index in scan.where(lists.popular_wordlike):
        if scan.written(index).istitle() and scan.word(index - 1) in _ARTICLES and scan.gaps[index] == " ":
            name = reader.starting(index)
            if all(reader.shape(each) is not Shape.ORDINARY for each in name.indexes):
                yield name


def _familiar(reader: NameReader) -> Iterator[Name]:
    """Nicknames, diminutives and odd spellings, where a person is spoken of or spoken to."""
    scan, lists = reader.scan, lexicon()
    for index in scan.where(reader.unknown):
        word, gap, capital = scan.words[index], scan.gaps[index], scan.written(index).istitle()
        spoken_of = gap == " " and scan.word(index - 1) in _ARTICLES
        spoken_to = gap == ", " and capital and scan.gaps[index + 1] != " "
        if (lists.is_variant(word) and (len(word) > 4 or spoken_of)) or (
            (spoken_of or spoken_to) and lists.is_nickname(word)
        ):
            yield reader.starting(index)


def _spoken_of(reader: NameReader) -> Iterator[Name]:
    """Words that may be names, where a person stands: `a rosa pediu`, `fala zeca`, `meu tio bigode`."""
    scan, lists = reader.scan, lexicon()
    for index in scan.where(lists.familiar):
        before = scan.word(index - 1) if scan.gaps[index] == " " else ""
        # `a clara do ovo`, `a flor que comprei`, `Lei Maria da Penha`
        described = scan.words[index] in lists.wordlike_given and scan.word(index + 1) in _DESCRIBING
        thing = described or (before == "da" and scan.word(index - 2) in lists.given)
        thing = thing and before in _ARTICLES
        said = before in ("e", "eh") and scan.word(index - 2) in ("aqui", "nome")
        if not thing and (said or before in _CALLING or before in lists.human_nouns):
            yield reader.starting(index)
    for verb in scan.where(lists.human_verbs):
        index = verb - 1 - (scan.word(verb - 1) in ("me", "ja", "nao", "n", "q", "que"))
        word = scan.word(index)
        if index < 0 or word in lists.human_nouns or word in lists.everyday or scan.gaps[index + 1] != " ":
            continue
        # A firm may call or promise too, and takes an article.
        if lists.may_open_a_name(word) or (word in reader.unknown and scan.words[verb] == "falando"):
            yield reader.starting(index)


def _is_nicknamed(scan: Scan, name: Name) -> bool:
    """A man may be called by his state: `o paraíba`."""
    return name.words[0] in lexicon().familiar and scan.word(name.indexes[0] - 1) == "o"


def _joined_to(reader: NameReader, names: list[Name]) -> Iterator[Name]:
    """What is listed with a person is another, unless it is only a word: `a cris e o dedé`."""
    scan, lists = reader.scan, lexicon()
    for name in names:
        index = name.indexes[-1] + 2
        if scan.word(index - 1) in ("e", "ou") and scan.gaps[index - 1] == scan.gaps[index] == " ":
            index += scan.word(index) in ("a", "o")
            word = scan.word(index)
            if word in lists.familiar or word in lists.given or word in lists.popular_wordlike:
                yield reader.starting(index)


def _user_names(scan: Scan, names: list[tuple[int, int]]) -> Iterator[Finding]:
    """Words joined by dots or underscores, of which one is a name: `tatah.oliveira`."""
    starts = {start for start, _ in names}
    for found in _JOINED.finditer(scan.text) if names else ():
        if not starts.isdisjoint(range(*found.span())) and not found[0].startswith(
            ("sr.", "sra.", "dr.", "dra.")
        ):
            yield Finding(*found.span(), "USUARIO")


def _with_title(scan: Scan, start: int) -> int:
    index = scan.index_from(start)
    titled = scan.word(index - 1) in _FAMILIAR and scan.gaps[index] == " "
    return scan.starts[index - 1] if titled else start
