"""Finds what opens or names someone's account in a chat: passwords, user names, handles and private links."""

import re
from collections.abc import Iterator

from lastro.privacy.findings import Finding
from lastro.privacy.lexicon import lexicon
from lastro.privacy.scan import Phrases, Scan
from lastro.privacy.words import NOT_NAMES, word_set

_PASSWORD = Phrases(
    "senha, password, codigo de acesso, palavra chave, palavra-chave",
    r"(?:(?: [a-z.-]{1,12}){0,4}?(?: eh?| era|:|) (?!(?:19|20)\d\d\b)(?P<mixed>(?=\S{0,30}[\d@#$_])\S{4,40})"
    r"|(?: (?:d[aeo] [a-z-]{1,12}|nova|antiga|atual|provisoria|del[ae]))?"
    r"(?P<link> eh?:?| era| ?:|) (?P<word>[a-z]{4,30})\b)",
)
# Letters, a symbol and digits in one word, in a chat that speaks of passwords.
_STRONG_PASSWORD = re.compile(r"(?<!\S)[a-z]{3,20}(?:[@#$!*&]{1,3}\d{1,8}|\d{1,8}[@#$*&]{1,3})(?![\w@]|\.\w)")
# What people say about a password, as against what it is.
_ABOUT = re.compile(r".*(?:[ai]d[oa]|vel|ri[ao]|nte|ndo|[aei]r|ta|oes|ao)")
_QUALITIES = word_set(
    "forte fraca segura igual mesma outra nova antiga facil dificil pessoal longa unica minha"
)
_USER_NAME = Phrases(
    "login, usuario, user, username, nick, insta, instagram, ig, face, facebook, tiktok, twitter, telegram,"
    "skype, discord, perfil, rede, arroba, email, e-mail, gmail, hotmail, outlook",
    r"(?: (?:[dn][aeo] [a-z]{1,12}|del[ae]|la|aqui))?(?P<link> eh?:?| era| ?:|) "
    r"(?:o |arroba )?(?P<value>[a-z][\w.-]{2,40}(?<![.-]))",
)
_HANDLE = re.compile(r"@(?<![\w.]@)[a-z_][\w.]{1,40}(?<!\.)")
# In a document, `@silva2010` alone may be a bibliography's key.
_NAMED_HANDLE = Phrases(
    "perfil, perfis, conta, usuario, usuaria, pagina, rede, instagram, facebook, tiktok, twitter, telegram",
    rf"[^\n@]{{0,40}}(?P<handle>{_HANDLE.pattern})",
)
_PROFILE = re.compile(
    r"(?:instagram|facebook|fb|tiktok|twitter|linkedin)\.com/[\w@./-]{2,80}(?<!\.)|\b(?:bit\.ly"
    r"|t\.me|tinyurl\.com)/\w{2,40}"
)
# Whoever has the link to a shared file, a meeting or a chat can open it.
_SHARED = re.compile(
    r"https?://(?:[\w-]{1,40}\.){0,2}(?:(?:drive|docs|meet|photos)\.google|dropbox|onedrive|1drv|sharepoint"
    r"|wetransfer|we|icloud|mega|zoom|teams|wa|whatsapp)\.[a-z.]{2,20}/[^\s\"<>)\]]{1,500}(?<![.,;])"
)
# A page named for a law: `l8078compilado`, `lcp123`.
_LAW = re.compile(r"(?i)[a-z]{1,3}\d{3,5}(?:[a-z]{4,12})?")
_OPAQUE = re.compile(
    r"(?=[a-zA-Z]{0,60}\d)(?=\d{0,60}[a-zA-Z])(?![a-z]{3,}\d{1,4}$)[a-zA-Z\d]{6,}"
    r"|[A-Z]?(?:[a-z]{1,2}[A-Z]{1,3}){2}[a-zA-Z]*"
)


def account_details(scan: Scan) -> Iterator[Finding]:
    for found in _PASSWORD.found_in(scan):
        word = found["word"]
        if not word or not _is_about(word, declared=bool(found["link"])):
            yield Finding(*found.span("word" if word else "mixed"), "SENHA")
    if "senha" in scan.vocabulary:
        yield from (Finding(*found.span(), "SENHA") for found in _STRONG_PASSWORD.finditer(scan.plain))
    for found in _USER_NAME.found_in(scan):
        value = found["value"]
        joined = re.search(r"[._\d]", value) and not re.search(r"\.(?:com|br|gov)\b|^wi", value)
        if scan.plain.startswith(("@", " @", " arroba", " ponto"), found.end()):  # an address, found whole
            continue
        about = not found["link"] and _ABOUT.fullmatch(value)
        if joined or not (about or lexicon().is_ordinary(value.replace("-", ""))):
            yield Finding(*found.span("value"), "USUARIO")
    if "@" in scan.plain:
        yield from (Finding(*found.span(), "USUARIO") for found in _HANDLE.finditer(scan.plain))
    yield from _profiles(scan)


def accounts_in_document(scan: Scan) -> Iterator[Finding]:
    """Only the plainest, as a document's other links and codes are mostly citations."""
    for found in _PASSWORD.found_in(scan):
        if found["mixed"] and scan.plain.endswith((" e ", ": "), 0, found.start("mixed")):
            yield Finding(found.start("mixed"), found.end() - found[0].endswith((".", ",")), "SENHA")
    if "@" in scan.plain:
        yield from (Finding(*found.span("handle"), "USUARIO") for found in _NAMED_HANDLE.found_in(scan))
    if "://" in scan.plain:
        yield from (Finding(*found.span(), "LINK") for found in _SHARED.finditer(scan.plain))
    yield from _profiles(scan)


def _profiles(scan: Scan) -> Iterator[Finding]:
    if any(ending in scan.plain for ending in (".com/", ".ly/", ".me/")):
        yield from (Finding(*found.span(), "LINK") for found in _PROFILE.finditer(scan.plain))


def is_private_link(url: str) -> bool:
    """Whether it leads to a profile, or holds a random code, as a shared file's or a payment's does."""
    if _PROFILE.search(url.lower()):
        return True
    _, _, rest = url.partition("://")[2 if "://" in url else 0].partition("/")
    pieces = re.split(r"[^a-zA-Z\d]+", re.sub(r"%[\dA-Fa-f]{2}", "-", rest))
    return any(_OPAQUE.fullmatch(piece[:64]) and not _LAW.fullmatch(piece) for piece in pieces)


def _is_about(word: str, *, declared: bool) -> bool:
    about = not declared or word in NOT_NAMES or word in _QUALITIES or bool(_ABOUT.fullmatch(word))
    return about and lexicon().is_ordinary(word)
