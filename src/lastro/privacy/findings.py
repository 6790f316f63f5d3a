"""A piece of personal data found in a text, and how overlapping ones are joined or replaced."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

# The word of each token, and the name under which a held-back pair lists it. Chats say NOME for PESSOA.
KINDS = {
    "CARTAO": "card",
    "CNPJ": "cnpj",
    "CONTA": "bank",
    "CPF": "cpf",
    "DOCUMENTO": "document",
    "EMAIL": "email",
    "ENDERECO": "address",
    "LINK": "link",
    "NASCIMENTO": "birth",
    "NOME": "name",
    "NUMERO": "number",
    "PESSOA": "name",
    "PIX": "pix",
    "PLACA": "plate",
    "PROCESSO": "lawsuit",
    "PROTOCOLO": "order",
    "RG": "rg",
    "SENHA": "password",
    "TELEFONE": "phone",
    "USUARIO": "handle",
}


@dataclass(frozen=True)
class Finding:
    """`text[start:end]` is personal. `kind` is the word of its token, such as `PESSOA` or `CPF`."""

    start: int
    end: int
    kind: str


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """Sorted, with overlapping findings joined. Of two with the same span, the earlier gives the kind."""
    joined: list[Finding] = []
    for finding in sorted(findings, key=lambda finding: (finding.start, -finding.end)):
        if joined and finding.start < (last := joined[-1]).end:
            joined[-1] = Finding(last.start, max(last.end, finding.end), last.kind)
        else:
            joined.append(finding)
    return joined


def replaced(text: str, findings: Iterable[Finding], replacement: Callable[[Finding], str]) -> str:
    """The text with each finding replaced. They must be sorted and must not overlap."""
    pieces, position = [], 0
    for finding in findings:
        pieces += [text[position : finding.start], replacement(finding)]
        position = finding.end
    return "".join(pieces) + text[position:]


def blanked(text: str, findings: Iterable[Finding]) -> str:
    """The text with `§` over the findings, so that no later pattern reads them and offsets stay valid."""
    return replaced(text, merged(findings), lambda finding: "§" * (finding.end - finding.start))
