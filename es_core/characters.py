"""Folds the other widths and styles of a typed character to its plain form."""

import unicodedata


def plain(character: str, forms: tuple[str, ...]) -> str:
    """Only the Unicode decomposition `forms` are folded: all of NFKC would turn 2³ into 23."""
    if character.isspace():
        return " "
    if unicodedata.category(character) == "Cf":  # invisible marks that come along with a paste
        return ""
    if unicodedata.decomposition(character).startswith(forms):
        return unicodedata.normalize("NFKC", character)
    return character
