"""A small law in three states, and other texts that resemble it."""

HEAD = """# LEI Nº 100, DE 5 DE MAIO DE 2010

Dispõe sobre as feiras livres.

O Prefeito Municipal de {town} faz saber que a Câmara aprovou e ele sanciona a seguinte Lei:

"""
ORIGINAL = {
    "1º": "A feira livre funciona aos domingos, na praça.",
    "2º": "A barraca paga a taxa de 30 (trinta) reais.",
    "3º": "É proibido vender pássaros.\n\nParágrafo único. O fiscal apreende a gaiola.",
    "4º": "O feirante usa avental branco.",
    "5º": "Esta Lei entra em vigor na data de sua publicação.",
}
OF_2015 = ORIGINAL | {
    "2º": "A barraca paga a taxa de cinquenta reais. (Redação dada pela Lei nº 200, de 2015)"
}
OF_2020 = {
    **{number: OF_2015[number] for number in ("1º", "2º", "3º")},
    "2º": "A barraca paga a taxa de oitenta reais. (Redação dada pela Lei nº 300, de 10 de março de 2020)",
    "4º": "(Revogado pela Lei nº 300, de 10 de março de 2020)",
    "4º-A": "A barraca aceita cartão. (Incluído pela Lei nº 300, de 10 de março de 2020)",
    "5º": ORIGINAL["5º"],
}


def law(articles, town="Serra Alta", above=""):
    return (
        above
        + HEAD.format(town=town)
        + "\n\n".join(f"Art. {n} {text}" for n, text in articles.items())
        + "\n"
    )
