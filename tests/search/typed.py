from lastro.search.weighing import weigh
from lastro.settings import Settings


def query_keywords(text):
    """The vector of the words as they were typed."""
    return weigh(text, Settings(vault=".", search={"glossary": False})).keywords
