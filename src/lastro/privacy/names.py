"""Finds people's names by the words that they are made of, in any case, and tells where each ends."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from lastro.privacy.lexicon import lexicon
from lastro.privacy.scan import Scan
from lastro.privacy.words import NOT_NAMES, PARTICLES, word_set

_LONGEST = 9
_LINKS = PARTICLES | word_set("e d el al la le der den della dal dall bin ben")
_SPACE = re.compile(r"[^\S\n]{1,4}|[^\S\n]{0,2}\n[^\S\n]{0,8}(?:> ?)?|['’-]")
# Unlike `de`, these lead to no town or shop.
_FOREIGN_LINKS = word_set("el al van von der den bin ben")
_AFTER_INITIAL = re.compile(r"\.\s{0,2}")
# How many people must have a given name for it to count alone: with a capital, and without one.
_KNOWN, _WELL_KNOWN = 100, 1000
_FOREIGN_SURNAME = re.compile(
    r".{3,}(?:sk[iy]|ska|[ei]?[wv]icz|vich|czuk|chuk|enko|mann|berg|stein|moto|shita)"
)

COMPANY_WORDS = word_set("""
    ltda eireli epp cia companhia cooperativa associacao associados sociedade industria comercio servicos
    empreendimentos participacoes construtora construcoes incorporadora engenharia transportes seguros
    seguradora distribuidora alimentos holding editora editores consultoria tecnologia telecomunicacoes
    energia imoveis
""")
# Written with a capital beside a name, and no part of it.
BESIDE_A_NAME = (
    NOT_NAMES
    | COMPANY_WORDS
    | word_set("""
    relator relatora rel revisor revisora ministro ministra min desembargador desembargadora des desa juiz
    juiza presidente vogal conselheiro conselheira procurador procuradora promotor promotora defensor
    defensora prof professor professora diretor diretora secretario secretaria prefeito deputado senador
    exmo exma excelentissimo autor autora reu re apelante apelado apelada agravante agravado agravada
    recorrente recorrido recorrida embargante embargado embargada reclamante reclamado reclamada requerente
    requerido requerida impetrante impetrado paciente exequente executado executada interessado interessada
    interes testemunha testemunhas vitima advogados advogadas adv advs proc repdo repda repr outro outra
    outros outras espolio menor locador locadora locatario locataria fiador fiadora contratante contratado
    contratada vendedor vendedora comprador compradora outorgante outorgado outorgada representante
    assinatura brasileiro brasileira oab ssp ctps cnh nascido nascida tribunal turma secao vara comarca
    ministerio estado municipio uniao republica justica direito lei codigo art artigo ementa acordao voto
    relatorio decisao sentenca recurso processo clausula capitulo rua avenida curso manual tratado
    comentarios revista dje dj perito perita oficial delegado delegada escrivao pregoeiro tabeliao chefe
    coordenador governador vereador defensoria impte pacte julgado orgao origem advocacia contra versus
    residente portador sgt sargento ten tenente subtenente cel coronel maj major capitao
    """)
)


class Shape(Enum):
    """What a word may be."""

    GIVEN = auto()
    SURNAME = auto()
    WORDLIKE = auto()
    # In no list: a rare name, a brand or a typo.
    UNKNOWN = auto()
    INITIAL = auto()
    ORDINARY = auto()


_NAMES = (Shape.GIVEN, Shape.SURNAME)


@dataclass(frozen=True)
class Name:
    """The indexes of a name's words in a `Scan`, without its particles."""

    indexes: tuple[int, ...]
    words: tuple[str, ...]
    start: int
    end: int


class NameReader:
    """Reads the names of one text. A `casual` text is a chat, where capitals cannot be counted on."""

    def __init__(self, scan: Scan, *, casual: bool = False) -> None:
        self.scan = scan
        self._casual = casual
        self._lowered: dict[str, bool] = {}
        self._lexicon = lists = lexicon()
        self._shapes = dict.fromkeys(scan.vocabulary & lists.wordlike_given.keys(), Shape.WORDLIKE)
        self._shapes |= dict.fromkeys(scan.vocabulary & lists.wordlike_surnames, Shape.WORDLIKE)
        for word in lists.unlisted(scan.vocabulary):
            if word in lists.given:
                self._shapes[word] = Shape.GIVEN
            elif word in lists.surnames or _FOREIGN_SURNAME.fullmatch(word[-30:]):
                self._shapes[word] = Shape.SURNAME
            elif word not in BESIDE_A_NAME and not lists.is_ordinary(word):
                self._shapes[word] = Shape.UNKNOWN
        self.unknown = {word for word, shape in self._shapes.items() if shape is Shape.UNKNOWN}

    def shape(self, index: int) -> Shape:
        scan = self.scan
        word = scan.word(index)
        if len(word) == 1 and scan.written(index).isupper() and not scan.gaps[index][-1:].isdigit():
            dotted = scan.gaps[index + 1].startswith(".")
            if dotted or word not in "aeo" or len(scan.word(index + 1)) == 1:
                return Shape.INITIAL
        if len(word) == 1 and self._is_middle_initial(index):
            return Shape.INITIAL
        if word == "marco" and "ç" in scan.written(index).lower():
            return Shape.ORDINARY
        return self._shapes.get(word, Shape.ORDINARY)

    def is_foreign(self, index: int) -> bool:
        """Whether it always has a capital and is a word only in English. Beside a cue, that is a name."""
        scan, word = self.scan, self.scan.word(index)
        if not scan.written(index)[:1].isupper():
            return False
        english = word not in BESIDE_A_NAME and self._lexicon.is_only_english(word)
        return english and not self.is_used_as_word(word)

    def is_used_as_word(self, word: str) -> bool:
        """Whether the text has it anywhere in lower case."""
        if word not in self._lowered:
            self._lowered[word] = any(self.scan.written(i).islower() for i in self.scan.where([word]))
        return self._lowered[word]

    def widened(self, name: Name) -> Name:
        """With the initials and unlisted names that stand right before it: `H. W. Brandt`, `Sven Åke`."""
        indexes = list(name.indexes)
        while (first := indexes[0]) and len(indexes) < _LONGEST and "\n" not in self.scan.gaps[first]:
            if not self.scan.written(first - 1)[0].isupper() or self._next(first, -1) != first - 1:
                break
            if not (self.shape(first - 1) is Shape.INITIAL or self._is_set_off(first - 1)):
                break
            indexes.insert(0, first - 1)
        return name if indexes[0] == name.indexes[0] else self._name(indexes)

    def evident(self) -> Iterator[Name]:
        """The names that need no cue, as their words are names."""
        position = 0
        for index in self.scan.where(self._shapes) if self._shapes else ():
            if index >= position and self._may_open(index) and self._is_evident(name := self.starting(index)):
                position = name.indexes[-1] + 1
                yield name

    def starting(self, first: int) -> Name:
        """The name that begins with this word, and goes on for as long as its words may be a name's."""
        indexes = [first]
        capitals = self._stands_out(first)
        while len(indexes) < _LONGEST and (following := self._next(indexes[-1], 1)) is not None:
            if not self._continues(indexes[-1], following, capitals):
                break
            indexes.append(following)
        return self._name(indexes)

    def ending(self, last: int) -> Name | None:
        """The name that ends with this word, where what follows says that it is a person's."""
        scan, indexes, index = self.scan, list[int](), last
        while len(indexes) < _LONGEST:
            capital = scan.written(index)[:1].isupper()
            if not capital and indexes and not scan.written(indexes[0]).islower():
                break
            # A short word of grammar closes no phrase, so there it is a name: `LI NA, solteira`.
            beside = scan.word(index) in BESIDE_A_NAME and (index < last or len(scan.word(index)) != 2)
            if self.shape(index) is Shape.ORDINARY and (not capital or beside):
                break
            indexes.insert(0, index)
            if (previous := self._next(index, -1)) is None or scan.word(index - 1) == "e":
                break
            index = previous
        # A sentence's first word, or a heading's, has a capital too.
        while len(indexes) > 2 and self.shape(indexes[0]) is Shape.ORDINARY:
            indexes.pop(0)
        return self._name(indexes) if indexes else None

    def is_place(self, name: Name) -> bool:
        """`São Paulo`, `João Pessoa`, `Lei Maria da Penha`."""
        scan, first = self.scan, name.indexes[0]
        if name.words[0] in ("santa", "santo") and len(name.words) > 1:
            return True
        if scan.gaps[first] in (" ", "-", "\n") and scan.word(first - 1) in ("sao", "santa", "santo", "lei"):
            # `são` is a verb too: `os réus são João e Maria`.
            verb = scan.written(first - 1) == "são" and not scan.written(first).islower()
            return not verb and (len(name.words) <= 2 or scan.written(first - 1)[0].isupper())
        around = [word for word in scan.words[max(first - 3, 0) : first] if word not in PARTICLES][-1:]
        after = scan.word(name.indexes[-1] + 1)
        forms = (name.words, (*around, *name.words), (*name.words, after))
        return not self._lexicon.places.isdisjoint(forms)

    def _is_set_off(self, index: int) -> bool:
        """Whether its capital is no sentence's, and it is no title or role."""
        scan = self.scan
        amid = scan.gaps[index] == " " and scan.written(index - 1).islower()
        titled = scan.written(index).istitle() and scan.words[index] not in BESIDE_A_NAME
        alike = scan.gaps[index + 1] == " " and scan.written(index + 1).istitle()
        return self.is_foreign(index) or (amid and titled and alike)

    def _is_middle_initial(self, index: int) -> bool:
        """A letter with no capital or no dot, between a given name and more of the name: `ana p. costa`."""
        scan = self.scan
        if self._shapes.get(scan.word(index - 1)) not in _NAMES or scan.gaps[index] != " ":
            return False
        letter, after = scan.written(index), scan.gaps[index + 1]
        following = index + 1 + (scan.word(index + 1) in PARTICLES)
        shape = self._shapes.get(scan.word(following))
        if letter.isupper():
            return letter == "A" and after == " " and shape is Shape.SURNAME
        if not self._casual or letter in "aeo" or shape is None:
            return False
        # With no dot, these are short for `com`, `de`, `não`, `para` and `que`.
        return after == ". " or (after == " " and (letter not in "cdnpq" or following > index + 1))

    def _name(self, indexes: list[int]) -> Name:
        scan, last = self.scan, indexes[-1]
        dot = self.shape(last) is Shape.INITIAL and scan.gaps[last + 1].startswith(".")
        words = tuple(scan.words[index] for index in indexes)
        return Name(tuple(indexes), words, scan.starts[indexes[0]], scan.end(last) + dot)

    def _next(self, index: int, step: int) -> int | None:
        """The neighbouring word, past up to two particles, if only a space parts them."""
        scan = self.scan
        for _ in range(3):
            left = min(index, index + step)
            index += step
            if not scan.word(index):
                return None
            gap = scan.gaps[left + 1]
            after_initial = len(scan.words[left]) == 1 and _AFTER_INITIAL.fullmatch(gap)
            if not (gap == " " or after_initial or _SPACE.fullmatch(gap)):
                return None
            if scan.words[index] not in _LINKS or self.shape(index) is Shape.INITIAL:
                return index
        return None

    def _stands_out(self, first: int) -> bool:
        """Whether capitals mark the name. Amid other words in upper case, they mark nothing."""
        scan = self.scan
        if (written := scan.written(first)).isupper():
            return not self._casual and (not scan.written(first - 1).isupper() or ":" in scan.gaps[first])
        return written[0].isupper()

    def _continues(self, last: int, index: int, capitals: bool) -> bool:
        scan, shape = self.scan, self.shape(index)
        word, written, previous = scan.words[index], scan.written(index), scan.written(last)
        new_line = "\n" in "".join(scan.gaps[last + 1 : index + 1])
        if new_line and (self._casual or scan.gaps[index + 1].lstrip(" ").startswith(":")):
            return False
        if "e" in scan.words[last + 1 : index] or scan.gaps[index + 1].startswith("@"):
            return shape is Shape.SURNAME and self.shape(last) is not Shape.GIVEN
        if (word,) in self._lexicon.places and index > last + 1 and shape is not Shape.WORDLIKE:
            return False
        if shape in _NAMES or (scan.gaps[index] == "-" and previous.istitle() and shape is Shape.UNKNOWN):
            return True
        if written.islower() and not previous.islower():
            surname = word in self._lexicon.wordlike_surnames or len(previous) == 1
            return self._casual and (surname or shape is Shape.INITIAL)
        if shape is Shape.INITIAL:
            return not new_line and scan.gaps[index + 1][:1] != "/"
        if shape is Shape.WORDLIKE:
            return True
        if shape is Shape.UNKNOWN:
            if index > last + 1 and self._casual:  # `a sirlei de sorocaba`
                return written.istitle() or scan.words[index - 1] in _FOREIGN_LINKS
            return written.isupper() == previous.isupper() or len(previous) == 1 or len(word) > 5
        return not new_line and self._takes_word(last, index, capitals)

    def _takes_word(self, last: int, index: int, capitals: bool) -> bool:
        """Whether an ordinary word is the name's next part."""
        scan = self.scan
        word, written, previous = scan.words[index], scan.written(index), scan.written(last)
        # `Boa Morte`, `Bom Jesus`
        opens = word in ("boa", "bom") and index == last + 1 and scan.word(index + 1) not in BESIDE_A_NAME
        if word in BESIDE_A_NAME and not opens:
            return False
        if self._casual and index == last + 1 and len(word) > 3 and self._lexicon.is_only_english(word):
            return word not in self._lexicon.everyday
        if len(previous) == 1:
            return written.istitle() and self.is_foreign(index)
        if written.isupper() != previous.isupper():
            return False
        if index == last + 1 or scan.words[index - 1] in _FOREIGN_LINKS:
            return capitals
        # `Maria das Virgens`, `JOSÉ DO CÉU PINTO`: a given name alone is not yet a whole name.
        given = self.shape(last) is Shape.GIVEN or self._lexicon.may_open_a_name(scan.words[last])
        surnamed = scan.gaps[index + 1] == " " and self.shape(index + 1) in (*_NAMES, Shape.WORDLIKE)
        return given and written[0].isupper() and not self._casual and (capitals or surnamed)

    def _may_open(self, index: int) -> bool:
        scan, shape = self.scan, self.shape(index)
        if shape is Shape.WORDLIKE:
            surname = (
                scan.words[index] in self._lexicon.wordlike_surnames and scan.written(index)[0].isupper()
            )
            return surname or self._lexicon.may_open_a_name(scan.words[index])
        return shape is not Shape.ORDINARY

    def _is_evident(self, name: Name) -> bool:
        first, *rest = shapes = [self.shape(index) for index in name.indexes]
        written = self.scan.written(name.indexes[0])
        if not rest or (first in _NAMES and set(rest) == {Shape.ORDINARY}):
            return self._is_evident_alone(name.words[0], written, first)
        if first is Shape.GIVEN:
            return self._is_evident_alone(name.words[0], written, first) or rest[0] is not Shape.UNKNOWN
        if first is Shape.SURNAME:
            return True
        if written.islower():
            adjacent = name.indexes[1] == name.indexes[0] + 1
            surnames = sum(word in self._lexicon.wordlike_surnames for word in name.words[1:])
            full = first is Shape.UNKNOWN and adjacent and (surnames > 1 or Shape.SURNAME in rest)
            named = rest[0] is Shape.SURNAME or (adjacent and rest[0] is Shape.GIVEN)
            return named or full or self._is_pair(name)
        if rest[0] in _NAMES or (rest[0] is not Shape.ORDINARY and Shape.SURNAME in rest):
            return True
        if first is Shape.WORDLIKE:
            return self._is_pair(name) or (written.istitle() and shapes[1] is Shape.UNKNOWN)
        marked = written.istitle() or (self._stands_out(name.indexes[0]) and min(map(len, name.words)) > 4)
        foreign = first is Shape.UNKNOWN and written.istitle() and self.is_foreign(name.indexes[0] + 1)
        rare = marked and not self._casual and (rest[0] is Shape.UNKNOWN or foreign)
        return rare or (name.words[1] in self._lexicon.wordlike_surnames and name.words[1] != "brasil")

    def _is_pair(self, name: Name) -> bool:
        """`Rosa Dias`. In lower case it takes a third name, as two words may meet by chance."""
        lists = self._lexicon
        if name.words[0] not in lists.wordlike_given or name.words[1] not in lists.wordlike_surnames:
            return False
        return self.scan.written(name.indexes[0]).istitle() or any(map(lists.is_name, name.words[2:]))

    def _is_evident_alone(self, word: str, written: str, shape: Shape) -> bool:
        if shape is Shape.SURNAME:
            return self._casual or written[0].isupper()
        if shape is Shape.UNKNOWN:
            pet_name = written.istitle() and word[-4:-1] == "inh" and self._lexicon.is_variant(word)
            return pet_name or ((self._casual or written.istitle()) and self._lexicon.is_blend(word))
        if shape is not Shape.GIVEN:
            return False
        if written.islower() and not self._casual and word in self._lexicon.mostly_names:
            return False
        people = self._lexicon.given[word]
        if len(word) > 5 and (self._casual or written.istitle()):
            return True
        return people >= (_KNOWN if len(word) > 3 and (self._casual or written.istitle()) else _WELL_KNOWN)
