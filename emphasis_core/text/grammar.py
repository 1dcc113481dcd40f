"""The closed classes of words that roles, phrases and negation are told by."""

from emphasis_core.text.words import straighten


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def fold(word: str) -> str:
    """The form in which words are looked up and compared."""
    return straighten(word).casefold()


FUNCTION_WORDS = word_set("""
    a an the this that these those my your his her its our their some any each every all both no not
    i you he she it we they me him us them i'm i'll i've i'd it's we're you're that's there's let's
    who what which when where why how there here am is are was were be been has have had do does did
    will would can could shall should may might must and or but nor so yet if because while although
    though unless until as than then at by for from in into of on onto to with without about after
    before between during over under up out per through since only also just now never don't
""")
# What a title leaves in lower case, and what joins the parts of a name.
MINOR_WORDS = word_set("a an and as at but by for from in of on or the to with")
NAME_PARTICLES = word_set("of the de da di del della van von der la le du bin al")

NEGATIONS = {
    "en": word_set("""
        no not never none nothing nobody nowhere neither nor without cannot hardly
        dont cant wont isnt doesnt didnt
    """),
    "de": word_set("nicht nichts nie niemals niemand ohne kein keine keinen keinem keiner keines"),
    "es": word_set("no ni nunca jamás nada nadie ningún ninguna sin"),
    "fr": word_set("ne pas jamais rien aucun aucune ni sans"),
    "it": word_set("non né mai niente nulla nessun nessuno nessuna senza"),
    "nl": word_set("niet geen nooit niets niemand zonder"),
    "pt": word_set("não nem nunca jamais nada ninguém nenhum nenhuma sem"),
    "ru": word_set("не нет ни никогда нельзя без"),
    "zh": word_set("不 没 没有 别 勿 请勿 不要 不能 不是 不会 不可 禁止"),
}
